package io.oceanid.sandbox.doris;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Values as Doris prints them. */
final class Printer {
    private static final DateTimeFormatter MICROS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    private Printer() {}

    static String text(Object value, ColumnType type) {
        if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        }
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof LocalDateTime time) {
            return MICROS.format(time).substring(0, width(type));
        }
        boolean floating = value instanceof Float || value instanceof Double;
        return floating && Double.isFinite(((Number) value).doubleValue())
                ? floating(value.toString())
                : value.toString();
    }

    /** Characters in a DATE or DATETIME(p). */
    static int width(ColumnType type) {
        return type.is(ColumnType.Kind.DATE) ? 10 : type.scale() == 0 ? 19 : 20 + type.scale();
    }

    private static String floating(String java) {
        BigDecimal value = new BigDecimal(java).stripTrailingZeros();
        if (value.signum() == 0) {
            return java.startsWith("-") ? "-0" : "0";
        }
        int exponent = value.precision() - value.scale() - 1;
        return exponent >= -4 && exponent < 16
                ? value.toPlainString()
                : value.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    /** Doris does not escape a backtick in a name. */
    static String name(String name) {
        return "`" + name + "`";
    }

    /** Doris escapes the double quotes of a comment, even when it puts single ones around it. */
    static String comment(String text, String quote) {
        return "COMMENT " + quote + text.replace("\"", "\\\"") + quote;
    }

    static String names(List<Column> columns) {
        return columns.stream().map(column -> name(column.name())).collect(Collectors.joining(", ", "(", ")"));
    }

    static String quoted(String text, String quote) {
        return quote + text.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote;
    }

    static String properties(Map<String, String> properties, String separator) {
        return properties.entrySet().stream()
                .map(entry -> quoted(entry.getKey(), "\"") + " = " + quoted(entry.getValue(), "\""))
                .collect(Collectors.joining(separator));
    }
}
