package io.oceanid.doris;

import io.oceanid.types.DorisColumn;
import io.oceanid.types.Failure;
import io.oceanid.types.Shaping;
import io.oceanid.types.sql.Quoting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The SQL that counts and changes the rows which the tables of one Doris database already have. */
public final class RowStatements {
    private static final Logger LOG = LoggerFactory.getLogger(RowStatements.class);

    private final Doris doris;
    private final DorisDatabase database;

    RowStatements(Doris doris, DorisDatabase database) {
        this.doris = doris;
        this.database = database;
    }

    /** The condition that picks a shard's rows. */
    public static String rowsOf(Shaping.Shard shard) {
        return Quoting.name(shard.column()) + " = " + Quoting.string(shard.value());
    }

    public boolean hasRows(String table) {
        return hasRows(table, "");
    }

    /** Whether any row holds a value other than the column's default. */
    public boolean hasValues(String table, DorisColumn column, Shaping.@Nullable Shard among) {
        String value = column.defaultValue();
        String quoted = Quoting.name(column.name());
        String filled = value == null
                ? quoted + " IS NOT NULL"
                : quoted + " IS NULL OR " + quoted + " <> " + Quoting.string(value);
        return hasRows(table, " WHERE " + (among == null ? filled : rowsOf(among) + " AND (" + filled + ")"));
    }

    private boolean hasRows(String table, String where) {
        String sql = "SELECT 1 FROM " + database.qualified(table) + where + " LIMIT 1";
        return !database.query("read " + database.label(table), c -> DorisSql.values(c, sql, 1))
                .isEmpty();
    }

    /** Empty if Doris fails to count them, as it may in a very large table. */
    public OptionalLong countRows(String table, Shaping.@Nullable Shard among) {
        String sql =
                "SELECT COUNT(*) FROM " + database.qualified(table) + (among == null ? "" : " WHERE " + rowsOf(among));
        try {
            return OptionalLong.of(Long.parseLong(
                    database.query("count the rows of " + database.label(table), c -> DorisSql.values(c, sql, 1))
                            .get(0)));
        } catch (Failure e) {
            LOG.info("{}", e.getMessage());
            return OptionalLong.empty();
        }
    }

    /**
     * Deletes the rows that meet a condition, by loading their keys with the delete sign. A DELETE would take no label,
     * so nothing could keep it from committing late, and Doris refuses one while it rewrites the table.
     */
    public void deleteRows(String table, String label, String condition) {
        Map<String, String> values = new LinkedHashMap<>();
        database.columns(table).stream()
                .filter(column -> column.key() || !column.nullable())
                .forEach(column -> values.put(column.name(), Quoting.name(column.name())));
        values.put(Load.DELETE_SIGN, "1");
        insertSelect(table, label, values, database.qualified(table), condition);
    }

    /** Sets a column to NULL in a shard's rows. An UPDATE would take no label. */
    public void emptyColumn(String table, String label, String column, Shaping.Shard among) {
        Map<String, String> values = new LinkedHashMap<>();
        database.writableColumns(table)
                .forEach(name -> values.put(name, name.equalsIgnoreCase(column) ? "NULL" : Quoting.name(name)));
        insertSelect(
                table,
                label,
                values,
                database.qualified(table),
                rowsOf(among) + " AND " + Quoting.name(column) + " IS NOT NULL");
    }

    /**
     * Writes rows that Doris already has, under a label that it shares with Stream Load.
     *
     * @param values for each column that is written, an expression over the rows that are read
     * @param from a {@link DorisDatabase#qualified} name, or a join of such
     */
    public void insertSelect(String into, String label, Map<String, String> values, String from, String condition) {
        Ddl.run(
                doris,
                database.name(),
                "change rows of " + database.label(into),
                "INSERT INTO " + database.qualified(into) + " WITH LABEL " + Quoting.name(label) + " ("
                        + DorisSql.names(List.copyOf(values.keySet())) + ") SELECT "
                        + String.join(", ", values.values())
                        + " FROM " + from + " WHERE " + condition,
                () -> {});
    }
}
