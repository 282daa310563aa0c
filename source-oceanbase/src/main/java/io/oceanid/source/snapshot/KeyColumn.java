package io.oceanid.source.snapshot;

import io.oceanid.source.SourceSql;
import io.oceanid.types.Column;
import io.oceanid.types.SourceType;
import io.oceanid.types.SourceType.Kind;
import io.oceanid.types.TypeChoice;
import io.oceanid.types.select.TableChanged;
import io.oceanid.types.sql.Quoting;
import io.oceanid.types.value.ChosenCells;
import io.oceanid.types.value.Identifiers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a key column, in SQL, with a value as it is written for Doris. */
record KeyColumn(Column column, @Nullable TypeChoice choice, ZoneId zone, boolean utcSession) {
    private static final DateTimeFormatter MICROS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final int MAX_LISTED_SET_MEMBERS = 8;
    private static final int EXACT_BITS_OF_A_DOUBLE = 53;

    String name() {
        return Quoting.name(column.name());
    }

    String equalTo(String value) {
        return storedAs(value).isPresent() ? in(List.of(value)) : operand() + " = " + literal(value);
    }

    String in(List<String> values) {
        return operand()
                + values.stream()
                        .flatMap(value -> Stream.concat(Stream.of(literal(value)), storedAs(value).stream()))
                        .collect(Collectors.joining(",", " IN (", ")"));
    }

    /** Whether one plain literal stands for a value, so that a list of rows can hold it with no conversion in doubt. */
    boolean hasPlainLiteral() {
        return switch (column.type().kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DATE, DATETIME -> true;
            case TIMESTAMP -> utcSession;
            case CHAR, VARCHAR -> column.type().charset().equals("utf8mb4");
            default -> false;
        };
    }

    /**
     * The second literal that is needed for an index lookup to find a {@linkplain StrayUuids stray UUID}; empty for any
     * other value.
     */
    private Optional<String> storedAs(String value) {
        return column.type().kind() == Kind.UUID
                ? Identifiers.bytes(Kind.UUID, value)
                        .flatMap(StrayUuids::storedAs)
                        .map(SourceSql::bytes)
                : Optional.empty();
    }

    /** The values that the server sorts above, or below, one. */
    String beyond(String value, boolean above) {
        SourceType type = column.type();
        int labels = type.labels().size();
        if (type.kind() == Kind.ENUM || (type.kind() == Kind.SET && labels <= MAX_LISTED_SET_MEMBERS)) {
            // These sort by number, and the servers use an index for their equalities only.
            long bound = Long.parseLong(literal(value));
            long count = type.kind() == Kind.ENUM ? labels + 1 : 1L << labels;
            String listed = (above ? LongStream.range(bound + 1, count) : LongStream.range(0, bound))
                    .mapToObj(Long::toString)
                    .collect(Collectors.joining(","));
            return listed.isEmpty() ? "FALSE" : name() + " IN (" + listed + ")";
        }
        return operand() + (above ? " > " : " < ") + literal(value);
    }

    /** A SET is compared with a number as a double. */
    private String operand() {
        boolean wideSet =
                column.type().kind() == Kind.SET && column.type().labels().size() > EXACT_BITS_OF_A_DOUBLE;
        return wideSet ? "CAST(" + name() + " AS UNSIGNED)" : name();
    }

    String literal(String inDoris) {
        SourceType type = column.type();
        String value = ChosenCells.toPlain(choice, type, inDoris)
                .orElseThrow(
                        () -> new TableChanged("Key column " + column.name() + " cannot hold " + inDoris + ".", null));
        return switch (type.kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL, YEAR -> new BigDecimal(value).toPlainString();
            case FLOAT -> approximate(Float.parseFloat(value));
            case DOUBLE -> approximate(Double.parseDouble(value));
            case BIT ->
                (type.length() == 1
                                ? new BigInteger(value)
                                : new BigInteger(1, Base64.getDecoder().decode(value)))
                        .toString();
            case TIMESTAMP ->
                instant(LocalDateTime.parse(value.replace(' ', 'T')).atZone(zone));
            case BINARY, VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB ->
                SourceSql.bytes(Base64.getDecoder().decode(value));
            // MariaDB prints some UUIDs that it would not read as text.
            case UUID ->
                Identifiers.bytes(Kind.UUID, value).map(SourceSql::bytes).orElseGet(() -> SourceSql.text(value));
            case ENUM -> Integer.toString(value.isEmpty() ? type.labels().indexOf("") + 1 : position(value) + 1);
            case SET ->
                value.isEmpty()
                        ? "0"
                        : Long.toUnsignedString(Arrays.stream(value.split(","))
                                .mapToLong(label -> 1L << position(label))
                                .sum());
            default -> SourceSql.text(value);
        };
    }

    private String instant(ZonedDateTime time) {
        return utcSession
                ? SourceSql.text(MICROS.format(time.withZoneSameInstant(ZoneOffset.UTC)))
                : String.format(Locale.ROOT, "FROM_UNIXTIME(%d.%06d)", time.toEpochSecond(), time.getNano() / 1000);
    }

    private int position(String label) {
        int position = column.type().labels().indexOf(label);
        if (position < 0) {
            throw new TableChanged("Key column " + column.name() + " no longer has the label " + label + ".", null);
        }
        return position;
    }

    /** An exponent makes the server read a literal as a double, and compare all its bits. */
    static String approximate(double value) {
        String text = Double.toString(value);
        return text.contains("E") ? text : text + "E0";
    }
}
