package io.oceanid.source.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.source.Probe;
import io.oceanid.source.values.Lines;
import io.oceanid.source.values.Scratch;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.Failure;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableMapping;
import io.oceanid.types.select.TableChanged;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SplitsTest {
    private static final int SPLIT_SIZE = 3;

    /** A table's columns and key, and its rows. */
    private static final List<List<String>> KEYS = List.of(
            single(
                    "BIGINT",
                    "-9223372036854775808, -1, 1, 2, 3, 640000000000000000, 9223372036854775806, 9223372036854775807"),
            single(
                    "BIGINT(22) ZEROFILL",
                    "0, 1, 18446744073709551611, 18446744073709551612, 18446744073709551613, 18446744073709551614, 18446744073709551615"),
            single(
                    "DECIMAL(65,30)",
                    "-1.5, 0, 1.000000000000000000000000000001, 1.000000000000000000000000000002, 1, 1e34, 2"),
            single("FLOAT", "-1e38, 1.2345678, 1.2345679, 0.1, 0.03, 16777215, 16777214, 1e-40, 0"),
            single("FLOAT(7,3)", "0.001, 0.002, 0.1, 1.1, 1.101, 1.102, -7.7"),
            single("DOUBLE", "0.3e0, 0.1e0 + 0.2e0, -1.2345678901234567e-300, 1e308, 1, 2, 3"),
            single(
                    "VARCHAR(8) COLLATE utf8mb4_general_ci",
                    "'', '0', 'a', 'B', 'c', 'Z', '_', 'é', '''', '\\\\', '😀', 'd ', 'd\\t', '\"'"),
            single("CHAR(4) CHARACTER SET latin1", "'a', 'Å', 'ä', 'Ö', 'z', '€', 'b', ''"),
            single("VARCHAR(4) CHARACTER SET gbk COLLATE gbk_bin", "'测', '试', '啊', '座', 'a', 'A', '乗'"),
            single("VARCHAR(4) CHARACTER SET utf16", "'测', 'a', 'B', 'c', '😀', 'é', ''"),
            single("VARCHAR(4) CHARACTER SET utf8 COLLATE utf8_bin", "'测', 'a', 'A', 'c', 'ß', 'é', ''"),
            single("BINARY(2)", "X'0000', X'0001', X'0100', X'2020', X'2000', X'FFFF', X'27'"),
            single("VARBINARY(2)", "X'', X'00', X'0000', X'20', X'5C', X'FF', X'FF00'"),
            single(
                    "BIT(64)",
                    "0, 1, 255, 9223372036854775808, 18446744073709551613, 18446744073709551614, 18446744073709551615"),
            single("YEAR", "0, 1901, 1970, 2000, 2001, 2069, 2155"),
            single(
                    "DATE",
                    "'0001-01-01', '0050-01-01', '1582-10-10', '1970-01-01', '2024-02-29', '2024-03-01', '9999-12-31'"),
            single(
                    "TIME(6)",
                    "'-838:59:59', '-100:00:00', '-20:00:00', '-00:00:00.000001', '0', '9:00:00', '100:00:00', '838:59:59'"),
            single(
                    "TIMESTAMP(3) DEFAULT CURRENT_TIMESTAMP(3)",
                    "19700101000001, 19880601000000, 20260308020000, 20260308020000.001, 20260308020000.002, 20300101000000, 20380119031407"),
            single("ENUM('z', 'y', '3', '1', 'it''s', 'a', 'b')", "'nothing', 1, 2, 3, 4, 5, 6, 7"),
            single("SET('z', 'y', 'x')", "0, 1, 2, 3, 4, 5, 6, 7"),
            single(
                    IntStream.range(0, 64).mapToObj(i -> "'m" + i + "'").collect(Collectors.joining(",", "SET(", ")")),
                    "'', 'm0', 'm62', 'm0,m62', 'm63', 'm0,m63', 'm1,m63', 'm2,m63'"),
            List.of(
                    "k TEXT, PRIMARY KEY (k(3))",
                    "('aaa long'), ('aab'), ('B'), ('c'), ('ddd1'), ('e'), ('f'), ('GGGG')"),
            List.of(
                    "b DATETIME(6), a ENUM('z', 'y'), c BIT(1), PRIMARY KEY (a, b, c)",
                    "(20200101, 1, 0), (20200101, 1, 1), (20200101000000.000001, 1, 0), (20200102, 1, 0), (20190101, 2, 1), (20200101, 2, 0), (20200101, 2, 1)"),
            List.of(
                    "a VARCHAR(8) COLLATE utf8mb4_general_ci, b BIGINT UNSIGNED, c CHAR(2) COLLATE utf8mb4_bin, PRIMARY KEY (a, b, c)",
                    "('', 0, ''), ('0', 1, 'a'), ('B', 18446744073709551615, 'A'), ('B', 18446744073709551614, 'A'), ('é', 2, '😀'), ('''', 3, '\\\\'), ('d ', 9223372036854775808, '1'), ('d\\t', 4, '01')"),
            List.of(
                    "a BIGINT, b DATE, c DATETIME(6), d TIMESTAMP(3) DEFAULT CURRENT_TIMESTAMP(3), PRIMARY KEY (a, b, c, d)",
                    "(-9223372036854775808, '0001-01-01', '9999-12-31 23:59:59.999999', 19700101000001), (9223372036854775807, 99991231, 10000101, 20380119031407), (9223372036854775806, 15821010, 20200101, 19880601000000), (1, 20240229, 20200101, 20260308020000), (1, 20240229, 20200101, 20260308020000.001), (1, 20240229, 20200101000000.000001, 20260308020000), (1, 20240301, 20200101, 20260308020000)"),
            List.of(
                    "a INT, b INT, PRIMARY KEY (a, b DESC)",
                    "(1, 1), (1, 2), (1, 3), (1, 4), (1, 5), (2, 1), (2, 2), (3, 9)"));

    private static List<String> single(String type, String values) {
        return List.of("k " + type + " PRIMARY KEY", "(" + values.replace(", ", "), (") + ")");
    }

    @ParameterizedTest
    @EnumSource
    void everyKindOfKeySplitsEvenlyAndIsFoundAgain(SourceFlavour flavour) throws Exception {
        try (Scratch scratch = new Scratch(flavour).inZone("Asia/Shanghai")) {
            for (List<String> key : KEYS) {
                if (flavour == SourceFlavour.OCEANBASE && key.get(0).matches(".*(k\\(3\\)|DESC).*")) {
                    // OceanBase's primary keys take neither a prefix length nor DESC.
                    continue;
                }
                scratch.run(
                        "DROP TABLE IF EXISTS t",
                        "CREATE TABLE t (" + key.get(0) + ")",
                        "INSERT INTO t VALUES " + key.get(1));
                TableMapping mapping = scratch.mapping("t");
                Lines whole = scratch.snapshot(mapping);
                SnapshotReader reader = new SnapshotReader(scratch.source, mapping, 0);
                List<String> rows = new ArrayList<>();
                KeyBound after = null;
                do {
                    Split split = reader.splitAfter(after, SPLIT_SIZE);
                    Lines part = new Lines();
                    reader.read(split, part);
                    assertThat(part.calls)
                            .as("%s %s", key.get(0), split)
                            .hasSize(Math.min(SPLIT_SIZE, whole.calls.size() - rows.size()))
                            .isNotEmpty();
                    rows.addAll(part.calls);
                    after = split.upTo();
                } while (after != null);
                assertThat(rows)
                        .as(key.get(0))
                        .containsExactlyInAnyOrderElementsOf(whole.calls)
                        .hasSizeGreaterThan(2 * SPLIT_SIZE);
                assertThat(reader.readsBinary()).as(key.get(0)).isTrue();

                List<RowKey> paged = new ArrayList<>();
                new PageReader(scratch.source, mapping, List.of())
                        .eachPage(SPLIT_SIZE, (found, bytes, cells) -> found, paged::addAll);
                assertThat(paged).as(key.get(0)).containsExactlyInAnyOrderElementsOf(whole.keys());

                Lines again = new Lines();
                new KeyReader(scratch.source, mapping).read(whole.keys(), again);
                new KeyReader(scratch.source, mapping).read(whole.keys().subList(1, 2), again);
                assertThat(again.table).as(key.get(0)).isEqualTo(whole.table).hasSameSizeAs(rows);

                List<RowKey> printed = new ArrayList<>();
                for (String line : whole.table.values()) {
                    List<String> texts = new ArrayList<>();
                    for (DorisColumn column : mapping.dorisColumns()) {
                        texts.add(new ObjectMapper()
                                .readTree(line)
                                .get(column.name())
                                .asText());
                    }
                    printed.add(PlainReader.keyOf(mapping, texts).orElseThrow());
                }
                assertThat(printed).as(key.get(0)).isEqualTo(whole.keys());
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_5_7", "MYSQL_8_0"})
    void splitsScanARangeOfTheKeyAndSortNothing(SourceFlavour flavour) throws Exception {
        try (Scratch scratch = new Scratch(flavour)) {
            String digits = "(SELECT 1 n UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6)";
            for (String key : List.of("a, b, c", "b, c DESC, a", "c, b, a", "b(2), a, c")) {
                scratch.run(
                        "DROP TABLE IF EXISTS t",
                        "CREATE TABLE t (a ENUM('u', 'v', 'w', 'x', 'y', 'z'), b VARCHAR(9) CHARACTER SET gbk, c INT, v INT, PRIMARY KEY ("
                                + key + "), KEY (v))",
                        "INSERT INTO t SELECT w.n, CONCAT('测', x.n), y.n * 10 + z.n, 1 FROM " + digits + " w, " + digits
                                + " x, " + digits + " y, " + digits + " z");
                SnapshotReader reader = new SnapshotReader(scratch.source, scratch.mapping("t"), 0);
                Split split = reader.splitAfter(reader.splitAfter(null, 700).upTo(), 50);
                for (String sql : List.of(reader.query(split, 0), reader.boundQuery(split.after(), 50))) {
                    List<String> plan = scratch.select("EXPLAIN " + sql).get(0);
                    assertThat(plan)
                            .as(sql)
                            .contains("range", "PRIMARY")
                            .noneMatch(cell -> String.valueOf(cell).contains("filesort"));
                }
            }
        }
    }

    /** The keys run without gaps, with small ones, across a vast one, too far apart, and up to their type's ends. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "MARIADB   | BIGINT          | n",
                "MARIADB   | INT             | 3 * n - 9000",
                "MARIADB   | BIGINT          | IF(n < 3500, n, n + 1000000000000)",
                "MARIADB   | BIGINT          | IF(n < 2500, n, n * n)",
                "MARIADB   | BIGINT          | -9223372036854775808 + (n - 1)",
                "MYSQL_5_7 | BIGINT UNSIGNED | 18446744073709551615 - (n - 1)",
                "MYSQL_8_0 | INT             | 2 * n",
                "OCEANBASE | BIGINT          | IF(n < 3500, n, 2 * n + 1000000000000)"
            })
    void closeIntegerKeysAreCutByAddition(SourceFlavour flavour, String type, String key) throws Exception {
        int size = 1024;
        int count = 7000;
        try (Scratch scratch = new Scratch(flavour)) {
            boolean oceanBase = flavour == SourceFlavour.OCEANBASE;
            String values = IntStream.rangeClosed(1, 100)
                    .mapToObj(n -> "SELECT " + n + " d")
                    .collect(Collectors.joining(" UNION ALL ", "(", ")"));
            scratch.run(
                    "CREATE TABLE t (k " + type + " PRIMARY KEY)"
                            + (oceanBase ? " PARTITION BY HASH (k) PARTITIONS 4" : ""),
                    "INSERT " + (oceanBase ? "/*+ append enable_parallel_dml parallel(2) */" : "") + " INTO t SELECT "
                            + key
                            + " FROM (SELECT (a.d - 1) * 100 + b.d n FROM " + values + " a, " + values
                            + " b) numbers WHERE n <= " + count);
            TableMapping mapping = scratch.mapping("t");
            SnapshotReader reader = new SnapshotReader(scratch.source, mapping, 0);
            List<String> rows = new ArrayList<>();
            List<Split> splits = new ArrayList<>();
            KeyBound after = null;
            do {
                Split split = reader.splitAfter(after, size);
                Lines part = new Lines();
                reader.read(split, part);
                assertThat(part.calls).as("%s", split).hasSizeLessThan(2 * size);
                rows.addAll(part.calls);
                splits.add(split);
                after = split.upTo();
            } while (after != null);

            assertThat(rows).hasSize(count).doesNotHaveDuplicates();
            assertThat(splits).hasSizeLessThan(2 * count / size);
            assertThat(new ComputedBounds(new TableSql(scratch.source, mapping)).splitAfter(null, size))
                    .contains(splits.get(0));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSplitOfWideRowsHasFewer(SourceFlavour flavour) throws Exception {
        try (Scratch scratch = new Scratch(flavour)) {
            scratch.run(
                    "CREATE TABLE t (k INT PRIMARY KEY, a LONGBLOB, b MEDIUMTEXT, c JSON, d VARCHAR(5000))",
                    "INSERT INTO t (k, a, b) VALUES (1, REPEAT('x', 1048576), REPEAT('y', 1048576))",
                    "INSERT INTO t (k) VALUES (2)");
            SnapshotReader reader = new SnapshotReader(scratch.source, scratch.mapping("t"), 0);
            assertThat(reader.rowsThatFit(null, 40_960)).isEqualTo(512);
            assertThat(reader.rowsThatFit(null, 100)).isEqualTo(100);

            scratch.run("INSERT INTO t VALUES (3, 'x', 'y', '{\"z\": 1}', 'z')");
            for (String last : List.of("1", "3")) {
                assertThat(reader.rowsThatFit(new KeyBound(List.of(last)), 40_960))
                        .isEqualTo(40_960);
            }
        }
    }

    @Test
    void aPageOfWideRowsHasFewer() throws Exception {
        try (Scratch scratch = new Scratch(SourceFlavour.MARIADB)) {
            scratch.run(
                    "CREATE TABLE t (k INT PRIMARY KEY, v LONGBLOB)",
                    "INSERT INTO t SELECT seq, IF(seq <= 32, REPEAT('x', 1048576), '') FROM seq_1_to_2000");
            List<Integer> sizes = new ArrayList<>();
            new PageReader(scratch.source, scratch.mapping("t"), List.of("`v`"))
                    .eachPage(PageReader.PAGE_ROWS, (key, bytes, cells) -> key, page -> sizes.add(page.size()));
            assertThat(sizes).containsExactly(512, 1488);
        }
    }

    @Test
    void aKeyThatOnlyTheCollationFindsIsDeleted() throws Exception {
        try (Scratch scratch = new Scratch(SourceFlavour.MARIADB)) {
            scratch.run("CREATE TABLE t (k VARCHAR(9) PRIMARY KEY)", "INSERT INTO t VALUES ('A'), ('b ')");
            Lines lines = new Lines();
            new KeyReader(scratch.source, scratch.mapping("t"))
                    .read(
                            Stream.of("a", "b", "b ")
                                    .map(k -> new RowKey(("{\"k\":\"" + k + "\"").getBytes(UTF_8)))
                                    .toList(),
                            lines);
            assertThat(lines.calls)
                    .containsExactly("upsert {\"k\":\"b \"}", "delete {\"k\":\"a\"}", "delete {\"k\":\"b\"}");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL_5_7", "MYSQL_8_0"})
    void keysThatDorisPrintsFindTheirRowsAndImpossibleOnesFindNothing(SourceFlavour flavour) throws Exception {
        try (Scratch scratch = new Scratch(flavour)) {
            scratch.run(
                    "CREATE TABLE t (a DECIMAL(5,1), b DATETIME, c VARCHAR(3) CHARSET latin1, d ENUM('x'), v INT, PRIMARY KEY (a, b, c, d))",
                    "INSERT INTO t VALUES (1.5, '2020-01-02', 'é', 'x', 7), (1.5, '2020-01-02', '?', 'x', NULL)");
            TableMapping mapping = scratch.mapping("t");
            PlainReader reader = new PlainReader(scratch.source, mapping, List.of("v + 1"));
            List<PlainReader.Row> rows = new ArrayList<>();

            reader.read(
                    Stream.of("é", "测", "😀")
                            .map(c -> PlainReader.keyOf(mapping, List.of("1.500", "2020-01-02 00:00:00.000", c, "x"))
                                    .orElseThrow())
                            .toList(),
                    rows::add);
            assertThat(rows)
                    .singleElement()
                    .satisfies(row -> assertThat(row.cells()).containsExactly("8".getBytes(UTF_8)));

            rows.clear();
            reader.read(new Split(null, null), 100, rows::add);
            assertThat(rows)
                    .map(PlainReader.Row::key)
                    .containsExactlyInAnyOrderElementsOf(
                            scratch.snapshot(mapping).keys());
            assertThat(List.of(
                            List.of("1.55", "2020-01-02", "a", "x"),
                            List.of("one", "2020-01-02", "a", "x"),
                            List.of("1", "2020-02-30", "a", "x"),
                            List.of("1", "2020-01-02", "a", "y")))
                    .allMatch(texts -> PlainReader.keyOf(mapping, texts).isEmpty());
        }
    }

    @Test
    void manyKeysAreReadInBatches() throws Exception {
        try (Scratch scratch = new Scratch(SourceFlavour.MARIADB)) {
            scratch.run(
                    "CREATE TABLE t (a INT, b VARCHAR(700), PRIMARY KEY (a, b))",
                    "INSERT INTO t SELECT seq, REPEAT('x', seq % 700) FROM seq_1_to_2500");
            TableMapping mapping = scratch.mapping("t");
            Lines lines = scratch.snapshot(mapping);
            scratch.run("DELETE FROM t WHERE a % 3 = 0");
            new KeyReader(scratch.source, mapping).read(lines.keys(), lines);
            assertThat(lines.calls).hasSize(5000);
            assertThat(lines.table).isEqualTo(scratch.snapshot(mapping).table);
        }
    }

    @Test
    void keysThatWouldCollideInDorisPauseTheJob() throws Exception {
        try (Scratch scratch = new Scratch(SourceFlavour.MARIADB).inZone("Asia/Shanghai")) {
            Map<String, String> cases = Map.of(
                    "(k DATE PRIMARY KEY) SELECT '0000-00-00' k", "zero or impossible date",
                    "(k VARCHAR(2), l VARCHAR(2), PRIMARY KEY (k, l)) SELECT X'6102' k, 'b' l", "U+0002",
                    "(k CHAR(1) CHARSET cp1250 PRIMARY KEY) SELECT X'81' k", "no Unicode character",
                    "(k ENUM('', 'y') PRIMARY KEY) SELECT 'other' k", "empty ENUM value",
                    "(k TIMESTAMP PRIMARY KEY) SELECT '1990-09-15 17:30:00' k", "once repeated");
            for (var each : cases.entrySet()) {
                scratch.run("CREATE OR REPLACE TABLE t " + each.getKey());
                assertThatThrownBy(() -> scratch.snapshot(scratch.mapping("t")), each.getKey())
                        .isInstanceOfSatisfying(
                                Failure.class, e -> assertThat(e.retryable()).isFalse())
                        .hasMessageContainingAll(
                                "Column k of table " + scratch.name + ".t", each.getValue(), "RESUME JOB");
            }
        }
    }

    @Test
    void aColumnWhoseBinaryFormHasChangedIsReadAsText() throws Exception {
        try (Scratch scratch = new Scratch(SourceFlavour.MARIADB)) {
            for (String type : List.of("BIGINT UNSIGNED", "DOUBLE", "CHAR(20)")) {
                scratch.run("CREATE OR REPLACE TABLE t (id INT PRIMARY KEY, v BIGINT) SELECT 1 id, 200 v");
                SnapshotReader reader = new SnapshotReader(scratch.source, scratch.mapping("t"), 0);
                scratch.run("ALTER TABLE t MODIFY v " + type);
                Lines lines = new Lines();
                reader.read(new Split(null, null), lines);
                assertThat(lines.calls).as(type).containsExactly("upsert {\"id\":1,\"v\":200}");
                assertThat(reader.readsBinary()).as(type).isFalse();
            }
        }
    }

    @Test
    void aSnapshotClosesItsPreparedStatementsAndCanDoWithoutThem() throws Exception {
        try (Scratch scratch = new Scratch(SourceFlavour.MARIADB)) {
            scratch.run("CREATE TABLE t (id INT PRIMARY KEY, v DOUBLE) SELECT 1 id, 0.1 v");
            TableMapping mapping = scratch.mapping("t");
            Lines binary = scratch.snapshot(mapping);
            assertThat(Probe.of(scratch.source).rows("SHOW SESSION STATUS LIKE 'Com_stmt_close'"))
                    .containsExactly(List.of("Com_stmt_close", "1"));

            scratch.run("SET GLOBAL max_prepared_stmt_count = 0");
            try {
                assertThat(scratch.snapshot(mapping).calls).isEqualTo(binary.calls);
            } finally {
                scratch.run("SET GLOBAL max_prepared_stmt_count = DEFAULT");
            }
        }
    }

    @Test
    void aTableThatChangedUnderTheReaderSaysSo() throws Exception {
        try (Scratch scratch = new Scratch(SourceFlavour.MARIADB)) {
            for (String change : List.of(
                    "ALTER TABLE t DROP v",
                    "DROP TABLE t",
                    "ALTER TABLE t MODIFY v TEXT; UPDATE t SET v = '1,\"id\":2'")) {
                scratch.run("CREATE OR REPLACE TABLE t (id INT PRIMARY KEY, v INT) SELECT 1 id, 1 v");
                TableMapping mapping = scratch.mapping("t");
                scratch.run(change);
                assertThatThrownBy(() -> scratch.snapshot(mapping), change).isInstanceOf(TableChanged.class);
            }
        }
    }
}
