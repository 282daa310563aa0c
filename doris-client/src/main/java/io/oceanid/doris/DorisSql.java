package io.oceanid.doris;

import com.google.common.primitives.Floats;
import io.oceanid.schema.AlterStep;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.DorisType;
import io.oceanid.types.Failure;
import io.oceanid.types.sql.Quoting;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Writes column definitions by Doris's rules, which differ from clause to clause, and reads small results. */
final class DorisSql {
    private DorisSql() {}

    static String names(List<String> names) {
        return names.stream().map(Quoting::name).collect(Collectors.joining(", "));
    }

    /** Doris deletes every backslash from a column's comment, so its full-width form is written instead. */
    static String columnComment(String text) {
        return Quoting.ddlString(text.replace('\\', '＼'));
    }

    static String column(DorisColumn column, boolean markKey) {
        String value = column.defaultValue();
        return Quoting.name(column.name()) + " " + column.type().sql()
                + (markKey && column.key() ? " KEY" : "")
                + (column.nullable() ? " NULL" : " NOT NULL")
                + (value == null ? "" : " DEFAULT " + defaultValue(column.type(), value))
                + (column.comment().isEmpty() ? "" : " COMMENT " + columnComment(column.comment()));
    }

    private static String defaultValue(DorisType type, String value) {
        boolean temporal = type.kind() == DorisType.Kind.DATE || type.kind() == DorisType.Kind.DATETIME;
        if (temporal && value.matches("CURRENT_(DATE|TIMESTAMP(\\(\\d\\))?)")) {
            return value;
        }
        if (!AlterStep.canBeDefault(value)) {
            throw Failure.needsPerson("Doris cannot take " + Quoting.string(value) + " as a default value.");
        }
        // Doris refuses a FLOAT's default unless its text, read as a DOUBLE, is exactly a FLOAT.
        Float single = type.kind() == DorisType.Kind.FLOAT ? Floats.tryParse(value) : null;
        if (single != null && Double.compare(single, Double.parseDouble(value)) != 0) {
            return quotedDefault(Double.toString(single));
        }
        return quotedDefault(value);
    }

    /**
     * Doris stores a default exactly as it was written between its quotes, including escapes. So it is put back between
     * quotes of a kind that it fits, without further escaping.
     */
    static String quotedDefault(String text) {
        boolean fitsDoubleQuotes = !text.replaceAll("(?s)\\\\.|\"\"", "").contains("\"");
        return !text.contains("\"") || (text.contains("'") && fitsDoubleQuotes) ? "\"" + text + "\"" : "'" + text + "'";
    }

    static boolean execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql);
        }
    }

    /** Each row by column label; a NULL is left out. */
    static List<Map<String, String>> rows(Connection connection, String sql) throws SQLException {
        List<Map<String, String>> rows = new ArrayList<>();
        forEachRow(connection, sql, rows::add);
        return rows;
    }

    /** As {@link #rows}, for a result that would take too much memory as maps. */
    static void forEachRow(Connection connection, String sql, Consumer<Map<String, String>> action)
            throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            ResultSetMetaData meta = result.getMetaData();
            while (result.next()) {
                Map<String, String> row = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
                for (int i = 1; i <= meta.getColumnCount(); i++) {
                    String value = result.getString(i);
                    if (value != null) {
                        row.put(meta.getColumnLabel(i), value);
                    }
                }
                action.accept(row);
            }
        }
    }

    /** One column of every row. */
    static List<String> values(Connection connection, String sql, int column) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (result.next()) {
                values.add(Objects.toString(result.getString(column), ""));
            }
            return values;
        }
    }
}
