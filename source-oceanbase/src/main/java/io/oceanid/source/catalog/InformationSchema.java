package io.oceanid.source.catalog;

import io.oceanid.source.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Queries information_schema for one database, or some tables of it.
 *
 * @param tables null for every table
 */
record InformationSchema(
        Connection connection,
        boolean ignoreCase,
        String database,
        @Nullable Set<String> tables) {
    /**
     * A row of PARTITIONS.
     *
     * @param names of the partition and the subpartition, as far as the table has them
     * @param created in epoch nanoseconds; 0 if unknown
     */
    record Partition(List<String> names, long created) {
        String leaf() {
            return names.isEmpty() ? Storage.WHOLE_TABLE : names.get(names.size() - 1);
        }
    }

    /**
     * The rows of a view by table, each led by the server's spelling of the database.
     *
     * @param rest more conditions, from AND on, and any ORDER BY
     */
    Map<String, List<List<String>>> select(String columns, String view, String rest) throws SQLException {
        String schema = view.equals("REFERENTIAL_CONSTRAINTS") ? "CONSTRAINT_SCHEMA" : "TABLE_SCHEMA";
        String sql = "SELECT TABLE_NAME, " + schema + ", " + columns + " FROM information_schema." + view + " WHERE "
                + schema + " = " + Sql.text(database) + tableCondition() + " " + rest;
        Map<String, List<List<String>>> byTable = new TreeMap<>();
        for (List<String> row : Sql.rows(connection, sql)) {
            // Some views compare names without case, or without accents, on a server that tells them apart.
            if (same(row.get(1), database)
                    && (tables == null || tables.stream().anyMatch(table -> same(row.get(0), table)))) {
                byTable.computeIfAbsent(row.get(0), name -> new ArrayList<>()).add(row.subList(1, row.size()));
            }
        }
        return byTable;
    }

    /** @param timed whether to read creation times, for which a table without partitions has a row too */
    Map<String, List<Partition>> partitions(boolean timed) throws SQLException {
        Map<String, List<Partition>> byTable = new TreeMap<>();
        select(
                        "PARTITION_NAME, SUBPARTITION_NAME, " + (timed ? "UNIX_TIMESTAMP(CREATE_TIME)" : "0"),
                        "PARTITIONS",
                        (timed ? "" : "AND PARTITION_NAME IS NOT NULL ")
                                + "ORDER BY PARTITION_ORDINAL_POSITION, SUBPARTITION_ORDINAL_POSITION")
                .forEach((table, rows) -> byTable.put(
                        table,
                        rows.stream()
                                .map(row -> new Partition(
                                        Stream.of(row.get(1), row.get(2))
                                                .filter(name -> !name.isEmpty())
                                                .toList(),
                                        Listing.nanos(row.get(3))))
                                .toList()));
        return byTable;
    }

    InformationSchema scoped(String otherDatabase, @Nullable Set<String> otherTables) {
        return new InformationSchema(connection, ignoreCase, otherDatabase, otherTables);
    }

    /** MySQL 5.7 and MariaDB open every table of the database unless one is named with an equals sign. */
    private String tableCondition() {
        if (tables == null) {
            return "";
        }
        String names = tables.stream().map(Sql::text).collect(Collectors.joining(", "));
        return tables.size() == 1 ? " AND TABLE_NAME = " + names : " AND TABLE_NAME IN (" + names + ")";
    }

    private boolean same(String found, String wanted) {
        return ignoreCase ? found.equalsIgnoreCase(wanted) : found.equals(wanted);
    }
}
