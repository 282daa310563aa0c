package io.oceanid.source.catalog;

import com.google.common.primitives.Longs;
import io.oceanid.schema.TableName;
import io.oceanid.types.Dialect;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A base table's row of information_schema.TABLES.
 *
 * @param engine in upper case
 * @param altered the time of the table's last DDL in epoch nanoseconds; 0 if the server does not keep it
 */
record TableListing(
        boolean versioned, String engine, String collation, long estimatedRows, long altered, TableSummary summary) {
    static final String MEMORY = "MEMORY";
    static final String MERGE = "MRG_MYISAM";

    private static final String VERSIONED = "SYSTEM VERSIONED";

    /** OceanBase lists the rows and the logs of materialized views as base tables. Its binlog has neither. */
    private static final Pattern INTERNAL = Pattern.compile("__mv_container_\\d+|mlog\\$_.*");

    static Map<TableName, TableListing> read(InformationSchema schema, Dialect dialect) throws SQLException {
        boolean oceanBase = dialect == Dialect.OCEANBASE;
        Map<TableName, TableListing> tables = schema.byTable();
        // MySQL 8 logs that a restart emptied a MEMORY table when the table is first opened, but not if it is opened
        // for statistics. So those are not read for it.
        UnaryOperator<String> statistic =
                name -> dialect == Dialect.MYSQL_8 ? "IF(ENGINE = 'MEMORY', 0, " + name + ")" : name;
        schema.select(
                        "TABLE_TYPE, TABLE_COLLATION, " + statistic.apply("TABLE_ROWS") + ", "
                                + alteredSql(dialect) + ", ENGINE, TABLE_COMMENT, "
                                + statistic.apply("DATA_LENGTH"),
                        "TABLES",
                        "AND TABLE_TYPE IN ('BASE TABLE', '" + VERSIONED + "')")
                .forEach((name, rows) -> {
                    var row = rows.get(0);
                    if (!oceanBase || !INTERNAL.matcher(name.table()).matches()) {
                        tables.put(
                                name,
                                new TableListing(
                                        row.get(1).equals(VERSIONED),
                                        row.get(5).toUpperCase(Locale.ROOT),
                                        row.get(2),
                                        Objects.requireNonNullElse(Longs.tryParse(row.get(3)), 0L),
                                        nanos(row.get(4)),
                                        new TableSummary(
                                                row.get(6),
                                                Objects.requireNonNullElse(Longs.tryParse(row.get(7)), 0L))));
                    }
                });
        return tables;
    }

    /**
     * MariaDB's InnoDB gives the ctime of the table's definition file, which on Linux every ALTER and RENAME sets.
     * MySQL 8 keeps its CREATE_TIME through a RENAME.
     */
    private static String alteredSql(Dialect dialect) {
        return switch (dialect) {
            case OCEANBASE -> "UNIX_TIMESTAMP(UPDATE_TIME)";
            case MARIADB ->
                "IF(ENGINE = 'InnoDB' AND @@version_compile_os LIKE '%inux%', UNIX_TIMESTAMP(CREATE_TIME), 0)";
            default -> "0";
        };
    }

    /** Reads a UNIX_TIMESTAMP, with 0 for NULL. */
    static long nanos(String seconds) {
        return seconds.isEmpty() ? 0 : new BigDecimal(seconds).movePointRight(9).longValue();
    }
}
