package io.oceanid.doris;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.DorisType;
import io.oceanid.types.sql.Quoting;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Compares earlier descriptions of many tables with information_schema. That spells types in its own way, so it is
 * never used to describe a table: one that it spells unexpectedly just counts as changed.
 */
record UnchangedTables(Connection connection, String database) {
    /** Doris goes through the whole database for each statement, but the answer has to fit in memory. */
    private static final int AT_ONCE = 500;

    Set<DorisTable> among(List<DorisTable> described) throws SQLException {
        Set<DorisTable> unchanged = new HashSet<>();
        for (List<DorisTable> some : Lists.partition(described, AT_ONCE)) {
            Map<String, DorisTable> byName = new HashMap<>();
            some.forEach(table -> byName.put(table.name(), table));
            compare(byName).forEach(name -> unchanged.add(byName.get(name)));
        }
        return unchanged;
    }

    private Set<String> compare(Map<String, DorisTable> tables) throws SQLException {
        String where = " WHERE TABLE_SCHEMA = " + Quoting.string(database) + " AND TABLE_NAME IN ("
                + tables.keySet().stream().map(Quoting::string).collect(Collectors.joining(", ")) + ")";
        Set<String> unchanged = new HashSet<>();
        DorisSql.forEachRow(
                connection, "SELECT TABLE_NAME, TABLE_COMMENT FROM information_schema.tables" + where, row -> {
                    DorisTable table = tables.get(row.getOrDefault("TABLE_NAME", ""));
                    if (table != null && table.comment().equals(row.getOrDefault("TABLE_COMMENT", ""))) {
                        unchanged.add(table.name());
                    }
                });

        Multiset<String> sameColumns = HashMultiset.create();
        String columns = "SELECT TABLE_NAME, COLUMN_NAME, ORDINAL_POSITION, COLUMN_TYPE, IS_NULLABLE, COLUMN_KEY"
                + " FROM information_schema.columns";
        DorisSql.forEachRow(connection, columns + where, row -> {
            String name = row.getOrDefault("TABLE_NAME", "");
            DorisTable table = tables.get(name);
            if (table != null && hasColumn(table, row)) {
                sameColumns.add(name);
            } else if (!row.getOrDefault("COLUMN_NAME", "").startsWith("__DORIS_")) {
                unchanged.remove(name);
            }
        });
        tables.values().stream()
                .filter(table ->
                        sameColumns.count(table.name()) != table.columns().size())
                .forEach(table -> unchanged.remove(table.name()));
        return unchanged;
    }

    private static boolean hasColumn(DorisTable table, Map<String, String> row) {
        int position = Integer.parseInt(row.getOrDefault("ORDINAL_POSITION", "0"));
        if (position < 1 || position > table.columns().size()) {
            return false;
        }
        DorisColumn column = table.columns().get(position - 1);
        String type = row.getOrDefault("COLUMN_TYPE", "");
        return column.name().equals(row.get("COLUMN_NAME"))
                && column.type()
                        .equals(type.equals("tinyint(1)") ? DorisType.of(DorisType.Kind.BOOLEAN) : TypeFit.parse(type))
                && column.nullable() == "yes".equalsIgnoreCase(row.get("IS_NULLABLE"))
                && table.uniqueKey()
                && row.getOrDefault("COLUMN_KEY", "").equals(column.key() ? "UNI" : "");
    }
}
