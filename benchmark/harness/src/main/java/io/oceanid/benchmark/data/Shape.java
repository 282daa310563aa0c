package io.oceanid.benchmark.data;

import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.sandbox.source.SourceServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A kind of row, whose cost is compared with that of the ordinary row. As in {@link DatasetColumns}, # is the row's
 * number.
 *
 * @param change if not empty, the backlog consists of this statement and not of the inserts. It runs once for each
 *     thousand rows, and # is the number of the first
 */
public record Shape(String name, String definitions, String values, String change) {
    public static final String TABLE = "t";
    public static final Shape ORDINARY =
            new Shape("ordinary", DatasetColumns.MIXED.definitions, DatasetColumns.MIXED.values, "");

    private static final String KEY = "id BIGINT PRIMARY KEY, ";
    private static final String PROSE = "CONCAT(SHA1(#), ' \"größe\" of the parcel\\n')";
    private static final String CHINESE = "CONCAT('订单', #, '已在杭州打包，明天送到客户手中。')";
    private static final String THOUSAND = " WHERE id BETWEEN # AND # + 999";
    private static final int MOST_ROWS_AT_ONCE = 1000;
    private static final int TRANSACTION_BYTES = 512 << 10;

    /** A table, and what was logged for it. */
    public record Generated(long rows, Dataset.Backlog backlog) {}

    /** MariaDB stores JSON as text and has no gb18030, so those shapes need MySQL. */
    public static List<Shape> on(SourceFlavour flavour) {
        return flavour == SourceFlavour.MARIADB ? onMariaDb() : onMySql();
    }

    private static List<Shape> onMariaDb() {
        return List.of(
                ORDINARY,
                of("text_4kb", "MEDIUMTEXT", "REPEAT(" + PROSE + ", 64)"),
                of("text_64kb", "MEDIUMTEXT", "REPEAT(" + PROSE + ", 1024)"),
                of("text_1mb", "MEDIUMTEXT", "REPEAT(" + PROSE + ", 16384)"),
                of("binary_4kb", "MEDIUMBLOB", "REPEAT(UNHEX(SHA2(#, 512)), 64)"),
                of("binary_1mb", "MEDIUMBLOB", "REPEAT(UNHEX(SHA2(#, 512)), 16384)"),
                of("escapes", "TEXT", "REPEAT(CONCAT('\"\\\\\\t', CHAR(1 + # % 7 USING ascii), '\\n\"', # % 10), 150)"),
                of("gbk", "TEXT CHARACTER SET gbk", "REPEAT(" + CHINESE + ", 20)"),
                of("latin1", "TEXT CHARACTER SET latin1", "REPEAT(" + PROSE + ", 16)"),
                of("utf16", "TEXT CHARACTER SET utf16", "REPEAT(" + CHINESE + ", 20)"),
                new Shape(
                        "columns_300",
                        KEY + join(300, i -> "column_" + i + (i % 3 == 0 ? " VARCHAR(10)" : " INT")),
                        "#, " + join(300, i -> i % 7 == 0 ? "NULL" : "# * " + i),
                        ""),
                new Shape(
                        "numbers",
                        KEY + "d DECIMAL(65,30), e DECIMAL(38,10), f FLOAT, g DOUBLE, h DOUBLE, b BIT(40)",
                        "#, # * 7919e20 / 7, # * 104729 / 7, RAND(#), RAND(#) * 1e6, RAND(#) * 1e-20, # * 7919",
                        ""),
                new Shape(
                        "times_and_labels",
                        KEY + join(8, i -> "t" + i + " TIMESTAMP(3) NULL") + ", s SET('red','green','blue','black')",
                        "#, " + join(8, i -> "FROM_UNIXTIME(1 + CRC32(# * 8 + " + i + ") / 3)") + ", # % 16",
                        ""),
                of(
                        "spatial",
                        "GEOMETRY",
                        "LINESTRING(" + join(20, i -> "POINT(120 + RAND(# + " + i + "), 30 + # / 1e6)") + ")"),
                new Shape(
                        "string_keys",
                        "id VARCHAR(200), part VARCHAR(40), day DATE, n INT, PRIMARY KEY (id, part, day)",
                        "CONCAT('https://example.com/shop/orders/', LPAD(#, 100, '0')), MD5(#), '2024-01-01', #",
                        ""),
                ORDINARY.changed("changed_keys", "UPDATE t SET id = id + 1000000000" + THOUSAND),
                ORDINARY.changed("hot_keys", "UPDATE t SET customer = # WHERE id <= 1000"));
    }

    private static List<Shape> onMySql() {
        Shape small = of(
                "json_small",
                "JSON",
                "JSON_OBJECT('order', #, 'paid', true, 'total', # / 100, 'note', " + PROSE
                        + ", 'tags', JSON_ARRAY('new', 'gift'))");
        return List.of(
                ORDINARY,
                of("gb18030", "TEXT CHARACTER SET gb18030", "REPEAT(CONCAT(" + CHINESE + ", '😀'), 20)"),
                small,
                of("json_large", "JSON", array("'{\"sku\": \"A-', #, '\", \"tags\": [\"a\", \"b\"], \"n\": 3}'", 2000)),
                of("json_deep", "JSON", "CONCAT(REPEAT('{\"a\": [', 45), #, REPEAT(']}', 45))"),
                of("json_numbers", "JSON", array("RAND(#), ',', # / 100", 100)),
                small.changed(
                        "json_partial",
                        "SET binlog_row_value_options = PARTIAL_JSON;"
                                + " UPDATE t SET v = JSON_REPLACE(v, '$.paid', false)" + THOUSAND),
                ORDINARY.changed(
                        "compressed", "SET binlog_transaction_compression = ON; UPDATE t SET customer = 0" + THOUSAND));
    }

    private static Shape of(String name, String type, String value) {
        return new Shape(name, KEY + "v " + type, "#, " + value, "");
    }

    private Shape changed(String newName, String statement) {
        return new Shape(newName, definitions, values, statement);
    }

    private static String array(String element, int times) {
        return "CONCAT('[', REPEAT(CONCAT(" + element + ", ','), " + times + "), '0]')";
    }

    private static String join(int count, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(", "));
    }

    /** Replaces the database with one whose {@link #TABLE} has this shape, and a backlog of about that many bytes. */
    public Generated generate(SourceServer server, long bytes) throws SQLException {
        try (Connection connection = server.connect();
                Statement sql = connection.createStatement()) {
            Recipe.useEmptyDatabase(sql);
            sql.execute("CREATE TABLE numbers (n INT PRIMARY KEY)");
            sql.execute("INSERT INTO numbers VALUES " + join(MOST_ROWS_AT_ONCE, i -> "(" + i + ")"));
            sql.execute("CREATE TABLE " + TABLE + " (" + definitions + ") CHARACTER SET utf8mb4");
            // An update logs each row twice.
            long wanted = change.isEmpty() ? bytes : bytes / 2;
            Dataset.Backlog start = Dataset.head(sql);
            long before = Dataset.binlogBytes(sql);
            long rows = 0;
            for (long logged = 0; logged < wanted; logged = Dataset.binlogBytes(sql) - before) {
                long step = Math.min(MOST_ROWS_AT_ONCE, rows == 0 ? 1 : 1 + TRANSACTION_BYTES * rows / logged);
                sql.execute("INSERT INTO " + TABLE + " SELECT " + values.replace("#", "(n + " + (rows + 1) + ")")
                        + " FROM numbers WHERE n < " + step);
                rows += step;
            }
            if (!change.isEmpty()) {
                start = Dataset.head(sql);
                before = Dataset.binlogBytes(sql);
                for (long first = 1; first <= rows; first += MOST_ROWS_AT_ONCE) {
                    sql.execute(change.replace("#", Long.toString(first)));
                }
            }
            return new Generated(
                    rows, new Dataset.Backlog(start.file(), start.position(), Dataset.binlogBytes(sql) - before));
        }
    }
}
