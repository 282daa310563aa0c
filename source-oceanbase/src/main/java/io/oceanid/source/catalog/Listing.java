package io.oceanid.source.catalog;

import com.google.common.primitives.Longs;
import io.oceanid.types.Dialect;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A base table's row of information_schema.TABLES.
 *
 * @param database as the server spells it
 * @param altered on OceanBase, the time of the table's last DDL in epoch nanoseconds; else 0
 */
record Listing(String database, boolean versioned, String collation, long estimatedRows, long altered) {
    private static final String VERSIONED = "SYSTEM VERSIONED";

    /** OceanBase lists the rows and the logs of materialized views as base tables. Its binlog has neither. */
    private static final Pattern INTERNAL = Pattern.compile("__mv_container_\\d+|mlog\\$_.*");

    static Map<String, Listing> read(InformationSchema schema, Dialect dialect) throws SQLException {
        boolean oceanBase = dialect == Dialect.OCEANBASE;
        Map<String, Listing> tables = new TreeMap<>();
        schema.select(
                        "TABLE_TYPE, TABLE_COLLATION, TABLE_ROWS, " + (oceanBase ? "UNIX_TIMESTAMP(UPDATE_TIME)" : "0"),
                        "TABLES",
                        "AND TABLE_TYPE IN ('BASE TABLE', '" + VERSIONED + "')")
                .forEach((name, rows) -> {
                    var row = rows.get(0);
                    if (!oceanBase || !INTERNAL.matcher(name).matches()) {
                        tables.put(
                                name,
                                new Listing(
                                        row.get(0),
                                        row.get(1).equals(VERSIONED),
                                        row.get(2),
                                        Objects.requireNonNullElse(Longs.tryParse(row.get(3)), 0L),
                                        nanos(row.get(4))));
                    }
                });
        return tables;
    }

    /** Reads a UNIX_TIMESTAMP, with 0 for NULL. */
    static long nanos(String seconds) {
        return seconds.isEmpty() ? 0 : new BigDecimal(seconds).movePointRight(9).longValue();
    }
}
