package io.oceanid.types.select;

import com.fasterxml.jackson.core.io.NumberInput;
import io.oceanid.types.Column;
import io.oceanid.types.Conversions;
import io.oceanid.types.Dialect;
import io.oceanid.types.DorisType;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.SourceType;
import io.oceanid.types.TableMapping;
import io.oceanid.types.binlog.ObBinlogLimits;
import io.oceanid.types.value.BadCell;
import io.oceanid.types.value.CellEncoder;
import io.oceanid.types.value.CompactJson;
import io.oceanid.types.value.EnumLabels;
import io.oceanid.types.value.Floats;
import io.oceanid.types.value.LineWriter;
import io.oceanid.types.value.StoredCells;
import io.oceanid.types.value.Strings;
import io.oceanid.types.value.Times;
import io.oceanid.types.value.WallClock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** What to select for each type, and the encoder for the text that comes back. The session's zone is UTC, and its character_set_results is NULL, so that text comes as it is stored. */
public final class SelectCells {
    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final int DATETIME_LENGTH = "2000-01-01 00:00:00".length();
    private static final int MAX_DOUBLE_LENGTH = 400;
    static final int MICROS_PER_SECOND = 1_000_000;

    private SelectCells() {}

    /** A writer for rows whose cells are the {@link #expression}s of the mapping's source columns, in order. */
    public static LineWriter writer(TableMapping mapping, Dialect dialect, Conversions conversions) {
        return writer(mapping, (type, key) -> encoder(type, key, mapping.zone(), dialect, conversions));
    }

    /** @param encoder chooses by a column's type, and by whether it is in the key */
    static LineWriter writer(TableMapping mapping, BiFunction<SourceType, Boolean, CellEncoder> encoder) {
        List<Column> columns = mapping.sourceColumns();
        int keys = mapping.keyColumns().size();
        List<CellEncoder> encoders = IntStream.range(0, columns.size())
                .mapToObj(i -> encoder.apply(columns.get(i).type(), i < keys))
                .toList();
        int[] cellOf = IntStream.range(0, columns.size()).toArray();
        return new LineWriter(mapping, cellOf, encoders, (bad, found) -> new TableChanged(found, null));
    }

    public static String expression(SourceType type, boolean key, String quotedName, Dialect dialect) {
        return switch (type.kind()) {
            // A bare FLOAT is printed with six digits, and FLOAT(M,D) and DOUBLE(M,D) with D decimals.
            case FLOAT, DOUBLE -> quotedName + " + 0e0";
            // In UTC, the last hours of 9999 in a western zone lie in a year that OceanBase fails to print.
            case TIMESTAMP -> dialect == Dialect.OCEANBASE ? "TIME_TO_USEC(" + quotedName + ")" : quotedName;
            case ENUM, SET ->
                key ? "CAST(" + quotedName + " AS UNSIGNED)" : "CONVERT(" + quotedName + " USING utf8mb4)";
            case UUID, INET4, INET6 -> "CAST(" + quotedName + " AS BINARY)";
            default -> quotedName;
        };
    }

    public static CellEncoder encoder(
            SourceType type, boolean key, ZoneId zone, Dialect dialect, Conversions conversions) {
        int scale = type.scale();
        return switch (type.kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, YEAR -> number(0);
            case BIGINT -> type.unsigned() ? StoredCells.quoted(number(0)) : number(0);
            case DECIMAL -> StoredCells.quoted(number(scale));
            case FLOAT, DOUBLE -> {
                CellEncoder number = floating(type.kind() == SourceType.Kind.FLOAT);
                yield key ? StoredCells.quoted(number) : number;
            }
            case DATE ->
                (in, at, length, out) -> {
                    require(length == DATE_LENGTH, "DATE");
                    Times.date(year(in, at), pair(in, at + 5), pair(in, at + 8), out);
                };
            case DATETIME -> dateTime(scale);
            case TIMESTAMP -> {
                WallClock clock = new WallClock(zone, scale, key);
                yield dialect == Dialect.OCEANBASE ? epochMicros(clock, key) : timestamp(clock);
            }
            case TIME -> time(scale);
            case ENUM, SET -> key ? members(new EnumLabels(type, true)) : Strings::quote;
            case JSON -> SelectCells::json;
            default -> StoredCells.encoder(type, key, dialect, conversions);
        };
    }

    /** Copies digits, less the zeros that ZEROFILL and the year 0000 put in front. */
    private static CellEncoder number(int scale) {
        return (in, offset, length, out) -> {
            int end = offset + length;
            int point = scale == 0 ? end : end - scale - 1;
            byte[] bytes = out.room(length);
            int to = out.size();
            int at = offset;
            if (length > 0 && in[at] == '-') {
                bytes[to++] = in[at++];
            }
            require(at < point && (scale == 0 || in[point] == '.'), "number");
            while (at < point - 1 && in[at] == '0') {
                at++;
            }
            for (; at < end; at++) {
                byte b = in[at];
                require((b >= '0' && b <= '9') || at == point, "number");
                bytes[to++] = b;
            }
            out.advanceTo(to);
        };
    }

    private static CellEncoder floating(boolean single) {
        char[] text = new char[MAX_DOUBLE_LENGTH];
        return (in, offset, length, out) -> {
            require(length <= text.length, "floating-point");
            for (int i = 0; i < length; i++) {
                text[i] = (char) in[offset + i];
            }
            try {
                double value = NumberInput.parseDouble(text, 0, length, true);
                Floats.write(single ? (float) value : value, single, out);
            } catch (NumberFormatException e) {
                throw BadCell.malformed("floating-point");
            }
        };
    }

    private static CellEncoder dateTime(int scale) {
        return (in, at, length, out) -> {
            require(length >= DATETIME_LENGTH, "DATETIME");
            int micros = micros(in, at + DATETIME_LENGTH, at + length);
            Times.dateTime(
                    year(in, at),
                    pair(in, at + 5),
                    pair(in, at + 8),
                    pair(in, at + 11),
                    pair(in, at + 14),
                    pair(in, at + 17),
                    micros,
                    scale,
                    out);
        };
    }

    private static CellEncoder timestamp(WallClock clock) {
        return (in, at, length, out) -> {
            require(length >= DATETIME_LENGTH, "TIMESTAMP");
            int year = year(in, at);
            int month = pair(in, at + 5);
            int day = pair(in, at + 8);
            if (!DorisType.holdsDate(year, month, day)) {
                return;
            }
            long hours = LocalDate.of(year, month, day).toEpochDay() * 24 + pair(in, at + 11);
            long seconds = (hours * 60 + pair(in, at + 14)) * 60 + pair(in, at + 17);
            clock.write(seconds, micros(in, at + DATETIME_LENGTH, at + length), out);
        };
    }

    private static CellEncoder epochMicros(WallClock clock, boolean key) {
        return (in, at, length, out) -> {
            long micros = length > 0 && in[at] == '-' ? -unsigned(in, at + 1, length - 1) : unsigned(in, at, length);
            writeEpochMicros(micros, clock, key, out);
        };
    }

    /** The zero date comes as an instant long before the year 0, for which the clock writes nothing. */
    static void writeEpochMicros(long micros, WallClock clock, boolean key, LineBuffer out) {
        long second = Math.floorDiv(micros, MICROS_PER_SECOND);
        int start = out.size();
        clock.write(second, Math.floorMod(micros, MICROS_PER_SECOND), out);
        // Refuse such a key: if the row reached Doris, no delete in the binlog would ever match it.
        if (key && out.size() > start && (second < 0 || second >= ObBinlogLimits.TIMESTAMP_END.getEpochSecond())) {
            throw new BadCell(
                    BadCell.Fault.KEY,
                    Instant.ofEpochSecond(second) + ", which OBBinlog logs as an instant between 1970 and 2106");
        }
    }

    private static CellEncoder time(int scale) {
        return (in, offset, length, out) -> {
            int end = offset + length;
            boolean negative = length > 0 && in[offset] == '-';
            int at = negative ? offset + 1 : offset;
            require(end - at >= "00:00:00".length(), "TIME");
            int hours = pair(in, at);
            if (in[at + 2] != ':') {
                hours = hours * 10 + digit(in[at++ + 2]);
            }
            require(end - at >= "00:00:00".length() && in[at + 2] == ':', "TIME");
            Times.time(negative, hours, pair(in, at + 3), pair(in, at + 6), micros(in, at + 8, end), scale, out);
        };
    }

    private static CellEncoder members(EnumLabels labels) {
        return (in, offset, length, out) -> labels.write(unsigned(in, offset, length), out);
    }

    private static void json(byte[] in, int offset, int length, LineBuffer out) {
        out.append('"');
        CompactJson.fromText(in, offset, length, out);
        out.append('"');
    }

    private static long unsigned(byte[] in, int offset, int length) {
        long value = 0;
        for (int i = 0; i < length; i++) {
            value = value * 10 + digit(in[offset + i]);
        }
        return value;
    }

    /** Reads what follows the seconds: nothing, or a point and up to six digits. */
    private static int micros(byte[] in, int point, int end) {
        int micros = 0;
        if (point < end) {
            for (int at = point + 1; at <= point + 6; at++) {
                micros = micros * 10 + (at < end ? digit(in[at]) : 0);
            }
        }
        return micros;
    }

    private static int year(byte[] in, int at) {
        return pair(in, at) * 100 + pair(in, at + 2);
    }

    private static int pair(byte[] in, int at) {
        return digit(in[at]) * 10 + digit(in[at + 1]);
    }

    private static int digit(byte b) {
        require(b >= '0' && b <= '9', "date or number");
        return b - '0';
    }

    private static void require(boolean sound, String type) {
        if (!sound) {
            throw BadCell.malformed(type);
        }
    }
}
