package io.oceanid.types.select;

import io.oceanid.types.Column;
import io.oceanid.types.Conversions;
import io.oceanid.types.Dialect;
import io.oceanid.types.DorisType;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.SourceType;
import io.oceanid.types.TableMapping;
import io.oceanid.types.value.BadCell;
import io.oceanid.types.value.Bytes;
import io.oceanid.types.value.CellEncoder;
import io.oceanid.types.value.Digits;
import io.oceanid.types.value.EnumLabels;
import io.oceanid.types.value.Floats;
import io.oceanid.types.value.LineWriter;
import io.oceanid.types.value.StoredCells;
import io.oceanid.types.value.Times;
import io.oceanid.types.value.WallClock;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Encoders for the same expressions as {@link SelectCells}, when a prepared statement returns them. There integers,
 * floating-point numbers and times come in binary, and everything else as it does in text.
 */
public final class BinaryCells {
    private static final int DATE_BYTES = 4;
    private static final int DATETIME_BYTES = 7;
    private static final int TIME_BYTES = 8;
    private static final int MAX_TIME_HOURS = 999;

    private BinaryCells() {}

    /**
     * Whether the writer can read a result with these columns. Binary cells do not show their type, so the writer
     * would misread a column whose type has changed since the mapping was made.
     */
    public static boolean fit(TableMapping mapping, Dialect dialect, List<CellForm> result) {
        List<Column> columns = mapping.sourceColumns();
        int keys = mapping.keyColumns().size();
        return IntStream.range(0, columns.size())
                .allMatch(i -> result.get(i).kind() == expected(columns.get(i).type(), i < keys, dialect));
    }

    private static CellForm.Kind expected(SourceType type, boolean key, Dialect dialect) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT ->
                type.unsigned() ? CellForm.Kind.UNSIGNED : CellForm.Kind.SIGNED;
            case YEAR -> CellForm.Kind.UNSIGNED;
            case FLOAT, DOUBLE -> CellForm.Kind.DOUBLE;
            case DATE -> CellForm.Kind.DATE;
            case DATETIME -> CellForm.Kind.DATETIME;
            case TIMESTAMP -> dialect == Dialect.OCEANBASE ? CellForm.Kind.SIGNED : CellForm.Kind.DATETIME;
            case TIME -> CellForm.Kind.TIME;
            case ENUM, SET -> key ? CellForm.Kind.UNSIGNED : CellForm.Kind.BYTES;
            default -> CellForm.Kind.BYTES;
        };
    }

    /** As {@link SelectCells#writer}, for the rows of a result whose columns {@link #fit}. */
    public static LineWriter writer(TableMapping mapping, Dialect dialect, Conversions conversions) {
        return SelectCells.writer(mapping, (type, key) -> encoder(type, key, mapping.zone(), dialect, conversions));
    }

    private static CellEncoder encoder(
            SourceType type, boolean key, ZoneId zone, Dialect dialect, Conversions conversions) {
        int scale = type.scale();
        return switch (type.kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> StoredCells.integer(type);
            case YEAR -> (in, at, length, out) -> Digits.unsigned(Bytes.little(in, at, length), out);
            case FLOAT, DOUBLE -> {
                boolean single = type.kind() == SourceType.Kind.FLOAT;
                CellEncoder number = (in, at, length, out) -> {
                    double value = Double.longBitsToDouble(Bytes.little(in, at, length));
                    Floats.write(single ? (float) value : value, single, out);
                };
                yield key ? StoredCells.quoted(number) : number;
            }
            case DATE ->
                (in, at, length, out) -> {
                    if (hasDate(length)) {
                        Times.date(year(in, at), in[at + 2], in[at + 3], out);
                    }
                };
            case DATETIME -> (in, at, length, out) -> dateTime(in, at, length, scale, out);
            case TIMESTAMP -> {
                WallClock clock = new WallClock(zone, scale, key);
                yield dialect == Dialect.OCEANBASE
                        ? (in, at, length, out) ->
                                SelectCells.writeEpochMicros(Bytes.signedLittle(in, at, length), clock, key, out)
                        : (in, at, length, out) -> timestamp(in, at, length, clock, out);
            }
            case TIME -> (in, at, length, out) -> time(in, at, length, scale, out);
            case ENUM, SET -> key ? members(type) : SelectCells.encoder(type, false, zone, dialect, conversions);
            default -> SelectCells.encoder(type, key, zone, dialect, conversions);
        };
    }

    private static CellEncoder members(SourceType type) {
        EnumLabels labels = new EnumLabels(type, true);
        return (in, at, length, out) -> labels.write(Bytes.little(in, at, length), out);
    }

    /** A cell ends before the parts that are zero: the microseconds, the time of day, or the date too. */
    private static boolean hasDate(int length) {
        if (length != 0
                && length != DATE_BYTES
                && length != DATETIME_BYTES
                && length != DATETIME_BYTES + Integer.BYTES) {
            throw BadCell.malformed("date");
        }
        return length > 0;
    }

    private static void dateTime(byte[] in, int at, int length, int scale, LineBuffer out) {
        if (hasDate(length)) {
            Times.dateTime(
                    year(in, at),
                    in[at + 2],
                    in[at + 3],
                    part(in, at, length, 4),
                    part(in, at, length, 5),
                    part(in, at, length, 6),
                    micros(in, at, length, DATETIME_BYTES),
                    scale,
                    out);
        }
    }

    private static void timestamp(byte[] in, int at, int length, WallClock clock, LineBuffer out) {
        if (hasDate(length) && DorisType.holdsDate(year(in, at), in[at + 2], in[at + 3])) {
            long day = LocalDate.of(year(in, at), in[at + 2], in[at + 3]).toEpochDay();
            long minutes = (day * 24 + part(in, at, length, 4)) * 60 + part(in, at, length, 5);
            clock.write(minutes * 60 + part(in, at, length, 6), micros(in, at, length, DATETIME_BYTES), out);
        }
    }

    /** The cell has a sign, four bytes of days, and then hours, minutes, seconds and microseconds. */
    private static void time(byte[] in, int at, int length, int scale, LineBuffer out) {
        if (length != 0 && length != TIME_BYTES && length != TIME_BYTES + Integer.BYTES) {
            throw BadCell.malformed("TIME");
        }
        long hours = length == 0 ? 0 : Bytes.little(in, at + 1, Integer.BYTES) * 24 + part(in, at, length, 5);
        if (hours > MAX_TIME_HOURS) {
            throw BadCell.malformed("TIME");
        }
        Times.time(
                part(in, at, length, 0) != 0,
                (int) hours,
                part(in, at, length, 6),
                part(in, at, length, 7),
                micros(in, at, length, TIME_BYTES),
                scale,
                out);
    }

    private static int year(byte[] in, int at) {
        return (int) Bytes.little(in, at, Short.BYTES);
    }

    private static int part(byte[] in, int at, int length, int index) {
        return index < length ? in[at + index] & 0xFF : 0;
    }

    private static int micros(byte[] in, int at, int length, int index) {
        long micros = index < length ? Bytes.little(in, at + index, Integer.BYTES) : 0;
        if (micros >= SelectCells.MICROS_PER_SECOND) {
            throw BadCell.malformed("time");
        }
        return (int) micros;
    }
}
