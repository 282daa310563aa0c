package io.oceanid.cdc.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.Preconditions;
import com.google.common.base.Strings;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.math.IntMath;
import com.google.common.primitives.Doubles;
import io.oceanid.types.Column;
import io.oceanid.types.Conversions;
import io.oceanid.types.Dialect;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.SourceType;
import io.oceanid.types.TableMapping;
import io.oceanid.types.TypeChoice;
import io.oceanid.types.sql.Quoting;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reduces a row's values to a hash that is the same on both sides when the values are. It shares no code with the
 * encoders that load rows: the source converts its own values to text, so a fault in an encoder shows as a difference.
 */
final class Fingerprint {
    private static final Pattern WKT_TOKEN = Pattern.compile("[A-Z]{2,}|[-\\d][-+\\d.eE]*");

    /** Java's year 0 is a leap year, and Doris's is not. */
    private static final LocalDate MISSING_LEAP_DAY = LocalDate.of(0, 2, 29);

    private static final int NANO_DIGITS = 9;

    private final List<Column> columns;
    private final List<DorisColumn> mirrored;
    private final IdentityHashMap<Column, ExpectedHash> hashed = new IdentityHashMap<>();
    private final IdentityHashMap<Column, TypeChoice> choices = new IdentityHashMap<>();
    private final ZoneId zone;

    /** OceanBase holds instants that it fails to print in UTC. */
    private final boolean timestampsAsMicros;

    Fingerprint(TableMapping mapping, Dialect dialect, Conversions conversions) {
        timestampsAsMicros = dialect == Dialect.OCEANBASE;
        columns = mapping.sourceColumns()
                .subList(mapping.keyColumns().size(), mapping.sourceColumns().size());
        mirrored = mapping.mirroredColumns()
                .subList(mapping.keyColumns().size(), mapping.sourceColumns().size());
        zone = mapping.zone();
        mapping.sourceColumns().forEach(column -> choices.computeIfAbsent(column, mapping::choice));
        columns.stream()
                .filter(mapping.shaping()::hashes)
                .forEach(column -> hashed.put(column, new ExpectedHash(column, mapping, dialect, conversions)));
    }

    /** What to select from the source, for the columns after the key. */
    List<String> sourceExpressions() {
        return columns.stream().map(this::sourceExpression).toList();
    }

    String sourceExpression(Column column) {
        String name = Quoting.name(column.name());
        SourceType type = column.type();
        return switch (type.kind()) {
            case FLOAT, DOUBLE -> name + " + 0e0";
            case BIT -> type.length() == 1 ? name + " + 0" : name;
            case TIMESTAMP -> timestampsAsMicros ? "TIME_TO_USEC(" + name + ")" : name;
            case GEOMETRY -> hashed.containsKey(column) ? name : "ST_AsText(" + name + ")";
            default -> type.charset().isEmpty() || binary(type) ? name : "CONVERT(" + name + " USING utf8mb4)";
        };
    }

    /**
     * The expressions to select from Doris. A plain select would lose digits: Doris 4 prints only 7 of a FLOAT and 16
     * of a DOUBLE.
     */
    List<String> dorisExpressions() {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> {
                    Column column = columns.get(i);
                    String name = Quoting.name(mirrored.get(i).name());
                    if (hashed.containsKey(column)) {
                        return name;
                    }
                    String number = "CAST(" + name + " AS DOUBLE)";
                    String printed = "CAST(" + number + " AS STRING)";
                    String lost = "CAST(" + number + " - CAST(" + printed + " AS DOUBLE) AS STRING)";
                    return switch (column.type().kind()) {
                        case FLOAT -> number;
                        case DOUBLE -> "CONCAT(" + printed + ", ' ', COALESCE(" + lost + ", '0'))";
                        default -> name;
                    };
                })
                .toList();
    }

    HashCode ofSource(List<byte @Nullable []> cells) {
        List<@Nullable String> texts = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            byte[] cell = cells.get(i);
            texts.add(cell == null ? null : expectedInDoris(columns.get(i), cell));
        }
        return ofDoris(texts);
    }

    HashCode ofDoris(List<@Nullable String> texts) {
        Hasher hasher = Hashing.murmur3_128().newHasher();
        for (int i = 0; i < columns.size(); i++) {
            String text = texts.get(i);
            String normal = text == null || hashed.containsKey(columns.get(i)) ? text : normal(columns.get(i), text);
            if (normal == null) {
                hasher.putInt(-1);
            } else {
                hasher.putInt(normal.length()).putUnencodedChars(normal);
            }
        }
        return hasher.hash();
    }

    static boolean binary(SourceType type) {
        return switch (type.kind()) {
            case BINARY, VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB -> true;
            case BIT -> type.length() > 1;
            default -> false;
        };
    }

    /** @param cell the value of the column's {@link #sourceExpression} */
    @Nullable
    String expectedInDoris(Column column, byte[] cell) {
        ExpectedHash hash = hashed.get(column);
        return hash == null ? unhashed(column, cell) : hash.of(cell, () -> unhashed(column, cell));
    }

    private @Nullable String unhashed(Column column, byte[] cell) {
        SourceType type = column.type();
        if (choices.get(column) == TypeChoice.UUID && cell.length == 2 * Long.BYTES) {
            ByteBuffer halves = ByteBuffer.wrap(cell);
            return new UUID(halves.getLong(), halves.getLong()).toString();
        }
        if (binary(type) && choices.get(column) == TypeChoice.NUMBER) {
            return new BigInteger(1, cell).toString();
        }
        if (binary(type)) {
            return Base64.getEncoder().encodeToString(cell);
        }
        if (type.kind() == SourceType.Kind.VECTOR) {
            float[] elements = new float[cell.length / Float.BYTES];
            ByteBuffer.wrap(cell).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(elements);
            return Arrays.toString(elements);
        }
        String text = new String(cell, UTF_8);
        try {
            return switch (type.kind()) {
                case DATE, DATETIME -> heldByDoris(time(text)) ? text : null;
                case TIMESTAMP -> Objects.toString(wallTime(cell, 0, cell.length), null);
                default -> text;
            };
        } catch (DateTimeException | NumberFormatException zeroOrImpossible) {
            return null;
        }
    }

    /** A TIMESTAMP in the job's zone, from its {@link #sourceExpression}; null if Doris cannot hold it. */
    @Nullable
    LocalDateTime wallTime(byte[] cell, int offset, int length) {
        try {
            Instant instant = timestampsAsMicros
                    ? Instant.EPOCH.plus(Long.parseLong(new String(cell, offset, length, UTF_8)), ChronoUnit.MICROS)
                    : instantInUtc(cell, offset, length);
            LocalDateTime wall = LocalDateTime.ofInstant(instant, zone);
            return heldByDoris(wall) ? wall : null;
        } catch (DateTimeException | IllegalArgumentException zeroOrNoTime) {
            return null;
        }
    }

    /** Reads the fields by their places, since a formatter would take as long as all else that a check does to a row. */
    private static Instant instantInUtc(byte[] cell, int at, int length) {
        int seconds = "2000-01-01 00:00:00".length();
        Preconditions.checkArgument(length >= seconds);
        int fraction = Math.max(0, length - seconds - 1);
        return LocalDateTime.of(
                        digits(cell, at, 4),
                        digits(cell, at + 5, 2),
                        digits(cell, at + 8, 2),
                        digits(cell, at + 11, 2),
                        digits(cell, at + 14, 2),
                        digits(cell, at + 17, 2),
                        digits(cell, at + seconds + 1, fraction) * IntMath.pow(10, NANO_DIGITS - fraction))
                .toInstant(ZoneOffset.UTC);
    }

    private static int digits(byte[] cell, int from, int count) {
        int number = 0;
        for (int at = from; at < from + count; at++) {
            Preconditions.checkArgument(cell[at] >= '0' && cell[at] <= '9');
            number = number * 10 + cell[at] - '0';
        }
        return number;
    }

    private static boolean heldByDoris(LocalDateTime time) {
        return time.getYear() >= 0
                && time.getYear() <= 9999
                && !time.toLocalDate().equals(MISSING_LEAP_DAY);
    }

    /** Null for a document that a VARIANT cannot tell from NULL. */
    private @Nullable String normal(Column column, String text) {
        TypeChoice choice = choices.get(column);
        try {
            if (choice == TypeChoice.JSON || choice == TypeChoice.VARIANT) {
                return choice == TypeChoice.JSON
                        ? JsonDocuments.inJson(text)
                        : Strings.emptyToNull(JsonDocuments.inVariant(text));
            }
            return switch (column.type().kind()) {
                case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL, YEAR ->
                    new BigDecimal(text).stripTrailingZeros().toString();
                // Adding zero turns minus zero, which Doris need not keep, into zero.
                case FLOAT -> Float.toString((float) Double.parseDouble(text) + 0f);
                case DOUBLE -> Double.toString(restored(text) + 0d);
                case DATE, DATETIME, TIMESTAMP -> time(text).toString();
                case JSON -> JsonDocuments.inString(text);
                case VECTOR ->
                    JsonDocuments.parse(text)
                            .valueStream()
                            .map(element -> Float.toString(element.floatValue() + 0f))
                            .collect(Collectors.joining(","));
                case GEOMETRY ->
                    WKT_TOKEN
                            .matcher(text)
                            .results()
                            .map(token -> coordinate(token.group()))
                            .collect(Collectors.joining(" "));
                default -> text;
            };
        } catch (NumberFormatException | DateTimeException | JsonProcessingException notOfItsType) {
            return text;
        }
    }

    /** A DOUBLE as printed, plus what printing lost if that follows a space. */
    private static double restored(String text) {
        String[] parts = text.split(" ", 2);
        double printed = Double.parseDouble(parts[0]);
        if (Double.isInfinite(printed)) {
            // At 16 digits the largest DOUBLE rounds up out of range.
            return Math.copySign(Double.MAX_VALUE, printed);
        }
        return parts.length == 1 ? printed : printed + Double.parseDouble(parts[1]);
    }

    private static LocalDateTime time(String text) {
        return text.contains(":")
                ? LocalDateTime.parse(text.replace(' ', 'T'))
                : LocalDate.parse(text).atStartOfDay();
    }

    private static String coordinate(String token) {
        Double number = Doubles.tryParse(token);
        return number == null ? token : Double.toString(number + 0d);
    }
}
