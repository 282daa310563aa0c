package io.oceanid.benchmark.data;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How a set of tables is generated: rows that are there beforehand, then a backlog of changes. The backlog touches each
 * key from 1 to {@link #rowsPerTable} of each table once, so that no contender has changes to merge.
 */
public enum Recipe {
    /** One table, in transactions of 1,000 rows. */
    MIXED(1, DatasetColumns.MIXED),
    /** Ten times the rows, in one transaction. */
    LARGE(1, DatasetColumns.MIXED),
    /** Transactions of two inserts, two updates and a delete, each a statement of its own on another table. */
    OLTP(10, DatasetColumns.MIXED),
    TABLES(1000, DatasetColumns.MIXED),
    /** Tables that a workload writes to as it runs. */
    BUSY_TABLES(500, DatasetColumns.MIXED),
    /** One table in 64 hash partitions, on OceanBase's engine. It has no backlog. */
    PARTITIONED(1, DatasetColumns.MIXED),
    /** Rows of 1 MB. */
    WIDE(1, DatasetColumns.WIDE);

    public static final String DATABASE = "bench";

    private static final int OLTP_CHANGES = 5;

    private final int tables;
    private final DatasetColumns columns;

    Recipe(int tables, DatasetColumns columns) {
        this.tables = tables;
        this.columns = columns;
    }

    public List<String> tables() {
        return IntStream.range(0, tables).mapToObj(Recipe::table).toList();
    }

    /** @param scale the rows of {@link #MIXED}, a multiple of 10,000 */
    public long rowsPerTable(long scale) {
        return switch (this) {
            case LARGE -> scale * 10;
            case WIDE -> scale / 2000;
            default -> scale / tables;
        };
    }

    public long transactions(long scale) {
        return this == OLTP ? scale / OLTP_CHANGES : rowsPerTable(scale) / rowsPerTransaction(scale) * tables;
    }

    private long rowsPerTransaction(long scale) {
        return switch (this) {
            case MIXED -> 1000;
            case WIDE -> 5;
            case BUSY_TABLES -> 1;
            default -> rowsPerTable(scale);
        };
    }

    /** A statement that inserts one row */
    public String insert(String table, long id) {
        return columns.insertOne(table, Long.toString(id));
    }

    /** Replaces the database with the tables as they are before the backlog. */
    public void seed(Statement sql, long scale) throws SQLException {
        useEmptyDatabase(sql);
        for (String table : tables()) {
            sql.execute(columns.create(table) + (this == PARTITIONED ? " PARTITION BY HASH (id) PARTITIONS 64" : ""));
            if (this == PARTITIONED) {
                sql.execute(columns.directLoad(table, rowsPerTable(scale)));
            } else if (this == OLTP) {
                sql.execute("SET STATEMENT sql_log_bin = 0 FOR " + columns.insertRange(table, 1, rowsPerTable(scale))
                        + " WHERE (seq - 1) % 5 >= 2");
            }
        }
    }

    static void useEmptyDatabase(Statement sql) throws SQLException {
        sql.execute("DROP DATABASE IF EXISTS " + DATABASE);
        sql.execute("CREATE DATABASE " + DATABASE);
        sql.execute("USE " + DATABASE);
    }

    public void writeBacklog(Statement sql, long scale) throws SQLException {
        if (this == OLTP) {
            sql.execute(oltpLoop(rowsPerTable(scale) / OLTP_CHANGES));
            return;
        }
        long step = rowsPerTransaction(scale);
        for (String table : tables()) {
            for (long first = 1; first <= rowsPerTable(scale); first += step) {
                sql.execute(columns.insertRange(table, first, first + step - 1));
            }
        }
    }

    /** A round is ten transactions, which change five keys of each table. */
    private String oltpLoop(long rounds) {
        StringBuilder loop = new StringBuilder("BEGIN NOT ATOMIC DECLARE k1, k2, k3, k4, k5 BIGINT; FOR r IN 0.."
                + (rounds - 1) + " DO SET k1 = r * 5 + 1, k2 = k1 + 1, k3 = k1 + 2, k4 = k1 + 3, k5 = k1 + 4;");
        for (int i = 0; i < tables; i++) {
            loop.append(String.join(
                    ";",
                    "START TRANSACTION",
                    columns.insertOne(table(i), "k1"),
                    "UPDATE " + table((i + 1) % tables) + " SET amount = amount + 1, status = 'paid' WHERE id = k3",
                    columns.insertOne(table((i + 2) % tables), "k2"),
                    "UPDATE " + table((i + 3) % tables) + " SET quantity = quantity + 1 WHERE id = k4",
                    "DELETE FROM " + table((i + 4) % tables) + " WHERE id = k5",
                    "COMMIT;"));
        }
        return loop.append("END FOR; END").toString();
    }

    private static String table(int number) {
        return "t" + number;
    }
}
