package io.oceanid.fe;

import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.sandbox.doris.DorisVersion;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What CHECK JOB reads, and that digests hide no difference. A page has 40,000 rows, so the large tables have two. */
class DigestCheckTest {
    private static final int ROWS = 45_000;

    @TempDir
    static Path folder;

    private static Rig rig;

    /**
     * @param sourceRows how many rows the source read from the table
     * @param lookedAtRows whether Doris was asked for anything but digests, bounds and the keys that are in no range
     */
    private record Checked(String result, long sourceRows, boolean lookedAtRows) {}

    @BeforeAll
    static void start() throws Exception {
        rig = new Rig(folder, DorisVersion.V4);
        rig.write("SET GLOBAL userstat = 1");
        rig.write("CREATE TABLE $DB.numbers (a INT, b INT, v INT, PRIMARY KEY (a, b))");
        rig.write("INSERT INTO $DB.numbers SELECT seq DIV 7, seq % 7, seq FROM $DB.seq_1_to_" + ROWS);
        // The source sorts k2 between K1 and K3, and Doris sorts it after both.
        rig.write("CREATE TABLE $DB.words (k VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY, v INT)");
        rig.write("INSERT INTO $DB.words SELECT CONCAT(IF(seq % 2, 'K', 'k'), seq), seq FROM $DB.seq_1_to_" + ROWS);
        rig.write("""
                CREATE TABLE $DB.types (id INT(4) ZEROFILL PRIMARY KEY, f FLOAT, d DOUBLE, n DECIMAL(6,2), big DECIMAL(65,2),
                  u BIGINT UNSIGNED, y YEAR, day DATE, at DATETIME(3), ts TIMESTAMP(2) NULL, tm TIME(1), one BIT(1), bits BIT(9),
                  e ENUM('z', 'a'), j JSON, g POINT, body BLOB, old VARCHAR(4) CHARACTER SET latin1, secret TEXT, id4 UUID)""");
        rig.write("""
                SET STATEMENT sql_mode = '' FOR INSERT INTO $DB.types VALUES
                  (1, 1.2345678, 0.1e0 + 0.2e0, -0.5, 1.5, 18446744073709551615, 0, '0000-00-00', '2026-01-01 00:00:00.5',
                    '2026-03-08 07:30:00.20', '-10:00:00.5', 1, 257, 'a', '{"a": "b, c"}', POINT(1.5, -2), X'00FF', 'é', 's',
                    '123e4567-e89b-12d3-a456-426655440000')""");
        rig.write(
                "INSERT INTO $DB.types (id, d) VALUES (2, NULL), (3, 0), (4, 8), (5, 7.999999999999999), (6, -5e-324)");
        rig.write("CREATE TABLE $DB.pairs (id INT PRIMARY KEY, a VARCHAR(9), b VARCHAR(9), d DOUBLE, j JSON)");
        rig.write("""
                INSERT INTO $DB.pairs (id, a, b, d) VALUES (1, 'x', '', 0), (2, 'y', '', 0), (3, 'p,1:q', 'r', 0), (4, NULL, '', 0),
                  (5, NULL, '', 0), (6, '', '', 0.3), (7, '', '', 1e-300), (8, '', '', 0)""");
        rig.write("INSERT INTO $DB.pairs (id, j) VALUES (9, '[1]'), (10, '\"same\"')");
        rig.write("CREATE TABLE $DB.wider (id INT PRIMARY KEY, n DECIMAL(6,2))");
        rig.write("INSERT INTO $DB.wider VALUES (1, 1.5), (2, 2.5)");
        rig.sql("CREATE TABLE $DB.wider (id INT, n DECIMAL(9,4)) UNIQUE KEY (id) DISTRIBUTED BY HASH (id) BUCKETS 1"
                + " PROPERTIES ('replication_num' = '1')");
        // Without a primary key to walk, the source reads between bounds that Doris suggests.
        rig.write("CREATE TABLE $DB.indexed (k INT NOT NULL UNIQUE, v INT)");
        rig.write("INSERT INTO $DB.indexed SELECT seq, seq FROM $DB.seq_1_to_" + 2 * ROWS);
        rig.write("CREATE TABLE $DB.filtered (id INT PRIMARY KEY, v INT)");
        rig.write("INSERT INTO $DB.filtered SELECT seq, NULLIF(seq % 20, 0) FROM $DB.seq_1_to_" + ROWS);
        rig.write("CREATE TABLE $DB.keyless (a INT, b VARCHAR(9))");
        rig.write("INSERT INTO $DB.keyless VALUES (1, 'x'), (1, 'x'), (2, NULL), (3, 'z')");
        String settings = ", 'table.types.hash_columns' = 'secret', 'hash_key' = 'a key that is long enough',"
                + " 'table.types.column_types' = 'j:json', 'table.pairs.column_types' = 'j:json',"
                + " 'table.filtered.where' = 'v > 0', 'table.keyless.key_columns' = '*'";
        rig.sql(rig.createJob("j", settings)
                .replace("'max_interval' = '1'", "'max_interval' = '1', 'check_interval' = '0'")
                .replace(rig.source.port() + "'", rig.source.port() + "?serverTimezone=America/New_York'"));
        rig.sql("WAIT JOB WHERE jobname = 'j'");
    }

    @AfterAll
    static void stop() throws SQLException {
        rig.close();
    }

    @Test
    void readsEachRowOnceAndOnlyTheDifferingOnesAgain() throws Exception {
        assertEqualByDigests("numbers", ROWS);

        // Row (5714, 2) is the first page's bound.
        rig.sql("UPDATE $DB.numbers SET v = 0 WHERE a = 5714 AND b = 2");
        rig.sql("DELETE FROM $DB.numbers WHERE a = 5714 AND b = 3");
        rig.sql("INSERT INTO $DB.numbers VALUES (-1, 0, 0), (5714, 9, 0), (9999, 0, 0)");
        Checked differing = check("numbers");

        assertThat(differing.result())
                .isEqualTo("45000|45002|1|3|1|(-1, 0), (5714, 2), (5714, 3), (5714, 9), (9999, 0)");
        assertThat(differing.lookedAtRows()).isTrue();
        assertThat(differing.sourceRows()).isLessThan(ROWS + 200);
    }

    @Test
    void needsNoOrderThatBothServersShare() throws Exception {
        assertEqualByDigests("words", ROWS);

        rig.sql("UPDATE $DB.words SET v = 0 WHERE k = 'k2'");
        rig.sql("DELETE FROM $DB.words WHERE k = 'K9999'");
        rig.sql("INSERT INTO $DB.words VALUES ('K2', 2), ('z', 0)");

        assertThat(check("words").result()).isEqualTo("45000|45001|1|2|1|K2, K9999, k2, z");
    }

    @Test
    void takesBoundsFromDorisWhileTheyFitTheSource() throws Exception {
        assertEqualByDigests("indexed", 2 * ROWS);

        rig.sql("DELETE FROM $DB.indexed WHERE k > 2");

        assertThat(check("indexed").result()).startsWith("90000|2|89998|0|0|3, 4, ");
    }

    @Test
    void readsEachRowOnceUnderAFilter() throws Exception {
        Checked equal = check("filtered");
        assertThat(equal.result()).isEqualTo("42750|42750|0|0|0|");
        assertThat(equal.lookedAtRows()).isFalse();
        assertThat(equal.sourceRows()).isBetween((long) ROWS, ROWS + 2L);

        rig.sql("INSERT INTO $DB.filtered VALUES (20, NULL), (44999, 0)");

        assertThat(check("filtered").result()).isEqualTo("42750|42751|0|1|1|20, 44999");
    }

    @Test
    void sumsATableWithoutAKeyWithItsHashesAndNumbers() throws Exception {
        assertEqualByDigests("keyless", 4);

        rig.sql("INSERT INTO $DB.keyless (_row_hash, _row_number, a, b) SELECT _row_hash, 3, a, b FROM $DB.keyless"
                + " WHERE _row_number = 2");
        rig.sql("DELETE FROM $DB.keyless WHERE _row_number = 2");
        assertThat(check("keyless").result()).startsWith("4|4|1|1|0|");

        rig.sql("REPAIR JOB WHERE jobname = 'j' AND tablename = 'keyless'");
        rig.sql("UPDATE $DB.keyless SET a = 5 - a, b = IF(a = 2, 'z', NULL) WHERE a > 1");
        assertThat(check("keyless").result()).startsWith("4|4|0|0|2|");
    }

    @Test
    void goesRowByRowIfDorisGivesNoDigest() throws Exception {
        rig.sql("INSERT INTO $DB.t VALUES (1, 'other'), (2, 'extra')");
        rig.doris.faults().refuseStatements(Pattern.compile("MD5\\("));
        try {
            assertThat(check("t").result()).isEqualTo("1|2|0|1|1|1, 2");
        } finally {
            rig.doris.faults().clear();
        }
    }

    @Test
    void spellsEveryTypeAsDorisDoes() throws Exception {
        // The first rows of a page are measured too, since this table has long columns.
        assertEqualByDigests("types", 6, 12);
    }

    @Test
    void tellsApartValuesThatMovedOrLookAlike() throws Exception {
        rig.sql("""
                INSERT INTO $DB.pairs (id, a, b, d) VALUES (1, 'y', '', 0), (2, 'x', '', 0), (3, 'p', 'q,1:r', 0), (4, '', NULL, 0),
                  (5, '~', '', 0), (6, '', '', 0.30000000000000004), (7, '', '', 2e-300), (8, '', '', NULL)""");
        rig.sql("INSERT INTO $DB.pairs (id, j) VALUES (9, '\"[1]\"')");

        assertThat(check("pairs").result()).isEqualTo("10|10|0|0|9|1, 2, 3, 4, 5, 6, 7, 8, 9");
    }

    @Test
    void comparesRowsThatDorisSpellsDifferently() throws Exception {
        rig.sql("UPDATE $DB.wider SET n = 2.5001 WHERE id = 2");

        assertThat(check("wider").result()).isEqualTo("2|2|0|0|1|2");
    }

    private static void assertEqualByDigests(String table, int rows) throws Exception {
        assertEqualByDigests(table, rows, rows);
    }

    private static void assertEqualByDigests(String table, int rows, long read) throws Exception {
        Checked checked = check(table);
        assertThat(checked.result()).isEqualTo(rows + "|" + rows + "|0|0|0|");
        assertThat(checked.lookedAtRows()).isFalse();
        // An index scan may touch a row beside its range.
        assertThat(checked.sourceRows()).isBetween(read, read + 2);
    }

    private static Checked check(String table) throws Exception {
        Path log = folder.resolve("doris/statements.jsonl");
        int sent = Files.readAllLines(log).size();
        long read = rowsRead(table);
        String result = rig.sql("CHECK JOB WHERE jobname = 'j' AND tablename = '" + table + "'")
                .get(0);
        List<String> statements = Files.readAllLines(log);
        return new Checked(
                result.substring(table.length() + 1),
                rowsRead(table) - read,
                statements.stream()
                        .skip(sent)
                        .filter(sql -> sql.contains("`" + table + "` WHERE"))
                        .anyMatch(sql -> !sql.matches(".*(COUNT\\(|RAND\\(|WHERE [^A-Z]* IS NULL).*")));
    }

    private static long rowsRead(String table) throws SQLException {
        try (Connection source = rig.source.connect()) {
            return Long.parseLong(rig.sql(
                            source,
                            "SELECT COALESCE(SUM(ROWS_READ), 0) FROM information_schema.TABLE_STATISTICS"
                                    + " WHERE TABLE_SCHEMA = '$DB' AND TABLE_NAME = '" + table + "'")
                    .get(0));
        }
    }
}
