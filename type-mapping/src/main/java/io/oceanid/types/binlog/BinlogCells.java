package io.oceanid.types.binlog;

import io.oceanid.types.Conversions;
import io.oceanid.types.Dialect;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.SourceType;
import io.oceanid.types.value.BadCell;
import io.oceanid.types.value.Bytes;
import io.oceanid.types.value.CellEncoder;
import io.oceanid.types.value.Digits;
import io.oceanid.types.value.EnumLabels;
import io.oceanid.types.value.Floats;
import io.oceanid.types.value.StoredCells;
import io.oceanid.types.value.Times;
import io.oceanid.types.value.WallClock;
import java.time.ZoneId;

/** Chooses the encoder for a column's cells in row images. */
record BinlogCells(ZoneId zone, Dialect dialect, Conversions conversions) {
    private static final long DATETIME_BIAS = 0x80_0000_0000L;

    CellEncoder encoder(SourceType type, ColumnStorage storage, boolean key) {
        int scale = storage.scale();
        return switch (storage.form()) {
            case TINY, SHORT, INT24, LONG, LONGLONG -> StoredCells.integer(type);
            case DECIMAL ->
                (in, at, length, out) -> {
                    out.append('"');
                    PackedDecimal.write(in, at, storage.length(), scale, out);
                    out.append('"');
                };
            case FLOAT, DOUBLE -> {
                CellEncoder number = type.kind() == SourceType.Kind.FLOAT
                        ? (in, at, length, out) -> Floats.write(single(in, at, length), true, out)
                        : (in, at, length, out) ->
                                Floats.write(Double.longBitsToDouble(Bytes.little(in, at, length)), false, out);
                yield key ? StoredCells.quoted(number) : number;
            }
            case YEAR -> (in, at, length, out) -> Digits.unsigned(in[at] == 0 ? 0 : 1900 + (in[at] & 0xFF), out);
            case DATE ->
                (in, at, length, out) -> {
                    int date = (int) Bytes.little(in, at, length);
                    Times.date(date >> 9, date >> 5 & 15, date & 31, out);
                };
            case TIME -> (in, at, length, out) -> time(in, at, length, scale, out);
            case DATETIME -> (in, at, length, out) -> dateTime(in, at, length, scale, out);
            case TIMESTAMP -> {
                WallClock clock = new WallClock(zone, scale, key);
                yield (in, at, length, out) -> timestamp(
                        clock, Bytes.big(in, at, 4), micros(Bytes.big(in, at + 4, length - 4), length - 4), out);
            }
            case OLD_TIME -> BinlogCells::oldTime;
            case OLD_DATETIME -> BinlogCells::oldDateTime;
            case OLD_TIMESTAMP -> {
                WallClock clock = new WallClock(zone, 0, key);
                yield (in, at, length, out) -> timestamp(clock, Bytes.little(in, at, length), 0, out);
            }
            case ENUM, SET -> {
                EnumLabels labels = new EnumLabels(type, key);
                yield (in, at, length, out) -> labels.write(Bytes.little(in, at, length), out);
            }
            case JSON -> new BinaryJson();
            case BIT, CHAR, VARCHAR, BLOB, GEOMETRY, VECTOR -> StoredCells.encoder(type, key, dialect, conversions);
            // Rows with such values are read again, so only a key gets here.
            case COMPRESSED, OTHER ->
                (in, at, length, out) -> {
                    throw new BadCell(
                            BadCell.Fault.BYTES, "a key in a storage format that ALTER TABLE ... FORCE must replace");
                };
        };
    }

    /** The value of a FLOAT column, which OBBinlog may log as a DOUBLE. */
    static float single(byte[] in, int at, int length) {
        long bits = Bytes.little(in, at, length);
        return length == Float.BYTES ? Float.intBitsToFloat((int) bits) : (float) Double.longBitsToDouble(bits);
    }

    /** On MySQL, 0 is the zero date. On OceanBase it is the epoch, and the zero date is one more value that wraps. */
    private void timestamp(WallClock clock, long epochSecond, int micros, LineBuffer out) {
        if (epochSecond != 0 || micros != 0 || dialect == Dialect.OCEANBASE) {
            clock.write(epochSecond, micros, out);
        }
    }

    /** The clock and its fraction are one biased big-endian number, so a negative time borrows from the seconds. */
    private static void time(byte[] in, int at, int length, int scale, LineBuffer out) {
        int fractionBits = (length - 3) * Byte.SIZE;
        long value = Bytes.big(in, at, length) - (1L << (length * Byte.SIZE - 1));
        long magnitude = Math.abs(value);
        int clock = (int) (magnitude >> fractionBits);
        int micros = micros(magnitude & ((1L << fractionBits) - 1), length - 3);
        Times.time(value < 0, clock >> 12, clock >> 6 & 63, clock & 63, micros, scale, out);
    }

    private static void dateTime(byte[] in, int at, int length, int scale, LineBuffer out) {
        long packed = Bytes.big(in, at, 5) - DATETIME_BIAS;
        if (packed < 0) {
            throw BadCell.malformed("DATETIME");
        }
        int months = (int) (packed >> 22);
        int rest = (int) packed;
        int micros = micros(Bytes.big(in, at + 5, length - 5), length - 5);
        Times.dateTime(
                months / 13,
                months % 13,
                rest >> 17 & 31,
                rest >> 12 & 31,
                rest >> 6 & 63,
                rest & 63,
                micros,
                scale,
                out);
    }

    /** Each byte of a fraction stands for two digits. */
    private static int micros(long fraction, int bytes) {
        return (int) (fraction * Digits.power(6 - 2 * bytes));
    }

    private static void oldTime(byte[] in, int at, int length, LineBuffer out) {
        int value = (int) Bytes.signedLittle(in, at, length);
        int clock = Math.abs(value);
        Times.time(value < 0, clock / 10_000, clock / 100 % 100, clock % 100, 0, 0, out);
    }

    private static void oldDateTime(byte[] in, int at, int length, LineBuffer out) {
        long digits = Bytes.little(in, at, length);
        if (digits < 0 || digits >= Digits.power(14)) {
            throw BadCell.malformed("DATETIME");
        }
        int date = (int) (digits / 1_000_000);
        int clock = (int) (digits % 1_000_000);
        Times.dateTime(
                date / 10_000, date / 100 % 100, date % 100, clock / 10_000, clock / 100 % 100, clock % 100, 0, 0, out);
    }
}
