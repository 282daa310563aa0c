package io.oceanid.doris;

import static io.oceanid.doris.TestCluster.ID;
import static io.oceanid.doris.TestCluster.column;
import static io.oceanid.doris.TestCluster.definition;
import static io.oceanid.types.Failure.Kind.NEEDS_PERSON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oceanid.sandbox.doris.DorisOptions;
import io.oceanid.sandbox.doris.DorisVersion;
import io.oceanid.schema.AlterStep;
import io.oceanid.schema.AlterStep.Action;
import io.oceanid.types.DorisColumn;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DorisDatabaseTest extends OnEachVersion {
    private static final DorisColumn V = column("v", "int");
    private static final AlterStep WIDEN = new AlterStep(Action.MODIFY, "v", column("v", "bigint"));

    private static DorisTable describe(String table) {
        return cluster.database.describe(table).orElseThrow();
    }

    private static String shown(String table) {
        return cluster.values("SHOW CREATE TABLE db." + table, 2).get(0);
    }

    private static String tableWithARow() throws SQLException {
        String table = cluster.create(List.of(ID, V));
        cluster.sql("INSERT INTO db." + table + " VALUES (1, 5)");
        return table;
    }

    @Test
    void describesWhatItCreated() {
        List<DorisColumn> columns = new ArrayList<>(List.of(ID));
        for (String type :
                "boolean tinyint smallint bigint largeint decimal(38,9) float double date datetime datetime(6) varchar(65533) string"
                        .split(" ")) {
            columns.add(column("c" + columns.size(), type));
        }
        columns.add(new DorisColumn(
                "select", TypeFit.parse("varchar(9)"), false, true, "it's", "it's \"客户\"'',\n) {d '1'} -- ;"));

        DorisTable table = describe(cluster.create(columns));

        assertThat(table.columns()).isEqualTo(columns);
        assertThat(table.comment()).isEqualTo("oceanid:job1");
        assertThat(table.createTime()).isNotEmpty();
        assertThat(table.misfit(columns)).isEmpty();
        assertThat(cluster.database.tableNames()).contains(table.name());
        assertThat(cluster.database.unchanged(List.of(table))).containsExactly(table);
        assertThat(cluster.database.describe(table.name().toUpperCase(Locale.ROOT)))
                .isEmpty();
        assertFails(
                () -> cluster.database.tables().create(definition(table.name(), columns)),
                NEEDS_PERSON,
                "already exists");
    }

    @Test
    void twoStatementsFindTheTablesThatHaveChanged() throws Exception {
        List<DorisTable> tables = new ArrayList<>();
        for (String change : List.of(
                "TRUNCATE TABLE %s",
                "ALTER TABLE %s ADD COLUMN w INT",
                "ALTER TABLE %s DROP COLUMN v",
                "ALTER TABLE %s RENAME COLUMN v w",
                "ALTER TABLE %s MODIFY COLUMN v VARCHAR(10)",
                "ALTER TABLE %s MODIFY COMMENT 'mine'",
                "DROP TABLE %s")) {
            DorisTable table = describe(cluster.create(List.of(ID, column("u", "int"), column("v", "varchar(9)"))));
            cluster.sql(change.replace("%s", "db." + table.name()));
            tables.add(table);
        }

        assertThat(cluster.statementsOf(
                        () -> assertThat(cluster.database.unchanged(tables)).containsExactly(tables.get(0))))
                .filteredOn(sql -> sql.contains("'db'"))
                .hasSize(2);
    }

    @Test
    void aTableOfAnotherModelInItsPlaceCountsAsChanged() throws Exception {
        String columns = "(id INT, v INT) %s KEY(id) DISTRIBUTED BY HASH(id)";
        DorisTable unique = describe(cluster.createByHand(columns.formatted("UNIQUE"), ""));
        assertThat(cluster.database.unchanged(List.of(unique))).containsExactly(unique);

        String duplicate = cluster.createByHand(columns.formatted("DUPLICATE"), "");
        cluster.sql("DROP TABLE db." + unique.name());
        cluster.sql("ALTER TABLE db." + duplicate + " RENAME " + unique.name());

        assertThat(cluster.database.unchanged(List.of(unique))).isEmpty();
    }

    @Test
    void aLightChangeReadsItsTableTwiceAndLeavesNoShortTimeout() throws Exception {
        String table = cluster.create(List.of(ID));
        assertThat(cluster.statementsOf(() -> describe(table)))
                .filteredOn(sql -> sql.contains(table))
                .hasSize(3);

        assertThat(cluster.statementsOf(
                        () -> cluster.database.tables().alter(table, new AlterStep(Action.ADD, "v", V))))
                .filteredOn(sql -> sql.contains(table))
                .hasSize(4);
        assertThat(describe(table).columns()).containsExactly(ID, V);
        assertThat(cluster.values("SELECT @@wait_timeout", 1)).containsExactly("28800");
    }

    @Test
    void keepsACommentsBackslashFromEndingIt() {
        String table = cluster.create(List.of(ID, new DorisColumn("v", V.type(), false, true, null, "C:\\")));

        assertThat(describe(table).columns().get(1).comment()).isEqualTo("C:＼");
    }

    @Test
    void saysHowToFitTheReplicasToTheCluster() {
        assertFails(
                () -> cluster.database.tables().create(new TableDefinition("three", List.of(ID), Map.of(), "")),
                NEEDS_PERSON,
                "table.create.properties.replication_num");
    }

    @Test
    void foreseesExactlyTheNamesThatDorisCannotCreateQueryOrLoad() {
        for (String name : List.of(
                "客户",
                "a b",
                "x`y",
                "mv_a",
                "__doris_shadow_a",
                "1a",
                "_a",
                "a$b",
                "a%",
                "a/b",
                "a\\b",
                "a.b",
                "a ",
                "a(b)",
                "a".repeat(65))) {
            for (TableDefinition table : List.of(
                    definition(name, List.of(ID)),
                    definition(TestCluster.newName(), List.of(ID, column(name, "int"))))) {
                boolean foreseen = cluster.database
                        .nameProblem("t", table.name(), table.columns())
                        .isPresent();
                Throwable refusal = Assertions.catchThrowable(() -> {
                    cluster.database.tables().create(table);
                    cluster.contents(table.name());
                    cluster.loader.load(TestCluster.load(table.name(), List.of(ID), false, "{\"id\":1}"));
                });

                assertThat(foreseen).as("%s: %s", table, refusal).isEqualTo(refusal != null);
            }
        }
    }

    @Test
    void acceptsAUnicodeNameOnceTheRemedyIsApplied(@TempDir Path dir) throws SQLException {
        try (TestCluster own = new TestCluster(dir, version, DorisOptions.defaults())) {
            own.sql("SET GLOBAL enable_unicode_name_support = false");
            assertThat(own.database.nameProblem("orders", "订单", List.of(ID)).orElseThrow())
                    .contains("`订单`", "SET GLOBAL enable_unicode_name_support = true", "table.orders.target_table");

            own.sql("SET GLOBAL enable_unicode_name_support = true");

            assertThat(own.database.nameProblem("orders", "订单", List.of(ID))).isEmpty();
            own.database.tables().create(definition("订单", List.of(ID)));
        }
    }

    @Test
    void neverAdvisesASettingThatAnotherNameUndoes(@TempDir Path dir) throws SQLException {
        List<DorisColumn> both = List.of(ID, column("客户", "int"), column("a b", "int"));
        try (TestCluster own = new TestCluster(dir, version, DorisOptions.defaults())) {
            own.sql("SET GLOBAL enable_unicode_name_support = false");
            String advice = own.database.nameProblem("t", "t", both).orElseThrow();
            own.sql("SET GLOBAL enable_unicode_name_support = true");
            Optional<String> afterwards = own.database.nameProblem("t", "t", both);

            if (version == DorisVersion.V4) {
                assertThat(advice).contains("SET GLOBAL");
                assertThat(afterwards).isEmpty();
            } else {
                assertThat(advice).contains("`客户`", "upgrade to Doris 4").doesNotContain("SET GLOBAL");
                assertThat(afterwards.orElseThrow()).contains("`a b`").doesNotContain("SET GLOBAL");
            }
        }
    }

    @Test
    void aMissingPrivilegeComesWithItsGrant() throws SQLException {
        String table = cluster.create(List.of(ID));
        cluster.sql("CREATE USER reader IDENTIFIED BY 'pw'");
        cluster.sql("GRANT SELECT_PRIV ON db.* TO reader");
        DorisSettings root = cluster.settings("", DorisSettings.Tls.NONE, null);
        try (Doris doris = new Doris(new DorisSettings(root.frontends(), "reader", "pw", root.tls(), null))) {
            DorisDatabase database = doris.database("db");
            assertThat(database.tables()
                            .tryCreate(List.of(new TableDefinition("t", List.of(ID), Map.of(), "m")), "trial"))
                    .isFalse();
            String remedy = Assertions.catchThrowable(() -> database.tables().truncate(table))
                    .getMessage();
            String grant = remedy.substring(remedy.indexOf("GRANT "), remedy.length() - 1);
            assertFails(() -> doris.loader("db").fence(table, "denied"), NEEDS_PERSON, grant);

            cluster.sql(grant);

            database.tables().truncate(table);
            doris.loader("db").fence(table, "granted");
        }
    }

    @Test
    void tellsAHiddenDatabaseFromAMissingOne() throws SQLException {
        String table = cluster.create(List.of(ID));
        cluster.sql("CREATE USER service IDENTIFIED BY 'pw'");
        cluster.sql("GRANT GRANT_PRIV ON *.*.* TO service");
        DorisSettings root = cluster.settings("", DorisSettings.Tls.NONE, null);
        try (Doris doris = new Doris(new DorisSettings(root.frontends(), "service", "pw", root.tls(), null))) {
            assertThat(doris.database("absent").exists()).isFalse();
            assertFails(() -> doris.database("db").describe(table), NEEDS_PERSON, "no privilege");
            String remedy =
                    Assertions.catchThrowable(doris.database("db")::exists).getMessage();

            cluster.sql(remedy.substring(remedy.indexOf("GRANT "), remedy.length() - 1));

            assertThat(doris.database("db").describe(table)).isPresent();
        }
    }

    @Test
    void addsAFloatWhoseDefaultHasNoExactBinaryForm() throws SQLException {
        String table = tableWithARow();
        AlterStep add =
                new AlterStep(Action.ADD, "f", new DorisColumn("f", TypeFit.parse("float"), false, true, "0.1", ""));

        assertThat(cluster.database.tables().alter(table, add)).isTrue();
        assertThat(cluster.database
                        .rows()
                        .hasValues(table, describe(table).column("f").orElseThrow(), null))
                .isFalse();
        assertThat(cluster.database.tables().alter(table, new AlterStep(Action.MODIFY, "f", column("f", "double"))))
                .isTrue();
        assertThat(Double.parseDouble(
                        cluster.values("SELECT f FROM db." + table, 1).get(0)))
                .isEqualTo((double) 0.1f);
    }

    @Test
    void dropsAColumnBesideAMaterializedView() throws SQLException {
        String table = cluster.createByHand(
                "(id INT, j INT, v INT) UNIQUE KEY(id, j) DISTRIBUTED BY HASH(id)",
                ", 'enable_unique_key_merge_on_write' = 'false'");
        try (Connection connection = cluster.standIn.connect()) {
            DorisSql.execute(connection, "USE db");
            DorisSql.execute(connection, "CREATE MATERIALIZED VIEW by_j AS SELECT j AS j1, id AS id1 FROM " + table);
        }

        assertThat(cluster.database.tables().alter(table, new AlterStep(Action.DROP, "v", V)))
                .isTrue();
    }

    @Test
    void leavesNothingInTheRecycleBin() throws SQLException {
        String table = tableWithARow();
        String bin = "SHOW CATALOG RECYCLE BIN WHERE Name = '" + table + "'";

        cluster.database.tables().truncate(table);
        assertThat(cluster.values(bin, 1)).isEmpty();
        cluster.database.tables().swap(table, tableWithARow());
        assertThat(cluster.values(bin, 1)).isEmpty();
        cluster.database.tables().dropIfExists(table);
        // Doris lists even a forced drop until it has erased the table, but with no DropTime.
        assertThat(cluster.values(bin, 6)).allMatch(String::isEmpty);
    }

    @Test
    void aShadowKeepsQuotesInDefaultsAndIndexComments() throws SQLException {
        String table = cluster.createByHand("""
                (id INT NOT NULL, a VARCHAR(9) DEFAULT 'a"b', b VARCHAR(9) DEFAULT "it's", c VARCHAR(9) DEFAULT 'a""b',
                 INDEX `order` (a) USING INVERTED COMMENT "it's \\"mine\\"")
                UNIQUE KEY(id) COMMENT 'oceanid:job1' DISTRIBUTED BY HASH(id) BUCKETS 1""", "");
        String before = shown(table);

        cluster.database.tables().createShadow(definition("quoted", List.of(ID)), table, List.of(ID));
        cluster.database.tables().swap(table, "quoted");

        assertThat(shown(table)).isEqualTo(before);
    }

    @Test
    void readsARowThatIsOverMaxAllowedPacket() {
        String large = "x".repeat(1 << 20);

        List<String> read = cluster.doris.query(
                "read",
                connection -> DorisSql.values(
                        connection,
                        "SELECT CONCAT(" + String.join(", ", Collections.nCopies(17, "v")) + ") FROM (SELECT '" + large
                                + "' AS v) t",
                        1));

        assertThat(read.get(0).length())
                .isGreaterThan(Integer.parseInt(
                        cluster.values("SELECT @@max_allowed_packet", 1).get(0)));
    }

    @Test
    void findsATableInAnyCaseWhereDorisIgnoresCase(@TempDir Path dir) throws SQLException {
        try (TestCluster own =
                new TestCluster(dir, version, DorisOptions.defaults().withLowerCaseTableNames(1))) {
            own.database.tables().create(definition("Orders", List.of(ID, V)));

            assertThat(own.database.namesIgnoreCase()).isTrue();
            assertThat(own.database.tables().alter("ORDERS", WIDEN)).isTrue();
        }
    }

    @Test
    void seesAnotherModelAndASequenceColumn() throws SQLException {
        String duplicate = cluster.createByHand(
                "(id INT, v INT) DUPLICATE KEY(id) COMMENT 'a\\nUNIQUE KEY(id)' DISTRIBUTED BY HASH(id)", "");
        String sequenced = cluster.createByHand(
                "(id INT, v INT) UNIQUE KEY(id) DISTRIBUTED BY HASH(id)", ", 'function_column.sequence_col' = 'v'");

        assertThat(describe(duplicate).misfit(List.of(ID, V)).orElseThrow()).contains("not a Unique Key table");
        assertThat(describe(sequenced).misfit(List.of(ID, V)).orElseThrow()).contains("sequence column");
    }

    @Test
    void appliesEachStepOnceHoweverOftenItIsAsked() throws SQLException {
        String table = tableWithARow();
        DorisColumn added = new DorisColumn("w", TypeFit.parse("varchar(9)"), false, true, "\"x\"", "it's");
        for (AlterStep step : List.of(
                new AlterStep(Action.ADD, "w", added),
                WIDEN,
                new AlterStep(Action.DROP, "v", V),
                new AlterStep(Action.RENAME, "w", column("v", "varchar(9)")),
                new AlterStep(Action.MODIFY, "v", column("v", "string")))) {
            assertThat(cluster.database.tables().alter(table, step))
                    .as("%s", step)
                    .isTrue();
            assertThat(cluster.database.tables().alter(table, step))
                    .as("%s again", step)
                    .isTrue();
        }

        assertThat(describe(table).columns())
                .containsExactly(ID, new DorisColumn("v", TypeFit.parse("string"), false, true, "\"x\"", "it's"));
        assertThat(cluster.contents(table)).containsExactly("\"x\"");
    }

    @Test
    void lengthensAKey() {
        String table =
                cluster.create(List.of(new DorisColumn("k", TypeFit.parse("varchar(4)"), true, false, null, ""), V));
        DorisColumn longer = new DorisColumn("k", TypeFit.parse("varchar(8)"), true, false, null, "");

        assertThat(cluster.database.tables().alter(table, new AlterStep(Action.MODIFY, "k", longer)))
                .isTrue();
        assertThat(describe(table).columns()).containsExactly(longer, V);
    }

    @Test
    void answersFalseWhenAStepCannotBeExact() throws SQLException {
        String table = tableWithARow();
        DorisColumn otherDefault = new DorisColumn("v", V.type(), false, true, "7", "");

        assertThat(cluster.database
                        .tables()
                        .alter(table, new AlterStep(Action.MODIFY, "v", column("v", "decimal(12,2)"))))
                .isFalse();
        assertThat(cluster.database.tables().alter(table, new AlterStep(Action.ADD, "v", otherDefault)))
                .isFalse();
        assertThat(cluster.database.tables().alter(table, new AlterStep(Action.RENAME, "id", V)))
                .isFalse();
        cluster.standIn.faults().cancelSchemaChanges(1);
        assertThat(cluster.database.tables().alter(table, WIDEN)).isFalse();
        assertThat(describe(table).columns()).containsExactly(ID, V);
    }

    @Test
    void awaitsAJobThatBeganBeforeARestart() throws Exception {
        String table = tableWithARow();
        cluster.standIn.faults().holdSchemaChanges(true);
        cluster.sql("ALTER TABLE db." + table + " MODIFY COLUMN v BIGINT");

        CompletableFuture<Boolean> altered =
                CompletableFuture.supplyAsync(() -> cluster.database.tables().alter(table, WIDEN));
        CompletableFuture<Void> truncated =
                CompletableFuture.runAsync(() -> cluster.database.tables().truncate(table));
        await().atMost(Duration.ofMinutes(1))
                .during(Duration.ofMillis(300))
                .until(() -> !altered.isDone() && !truncated.isDone());
        cluster.standIn.faults().holdSchemaChanges(false);

        assertThat(altered.get(20, TimeUnit.SECONDS)).isTrue();
        truncated.get(20, TimeUnit.SECONDS);
        assertThat(cluster.contents(table)).isEmpty();
    }

    @Test
    void aShadowKeepsWhatUsersAdded() throws SQLException {
        String table = cluster.createByHand("""
                (id INT NOT NULL, day DATE NOT NULL, v INT, gone INT, mine DATETIME DEFAULT CURRENT_TIMESTAMP COMMENT 'say "hi"',
                 INDEX by_v (v) USING INVERTED, INDEX by_gone (gone) USING INVERTED)
                UNIQUE KEY(id, day) COMMENT 'it\\'s ours oceanid:job0'
                PARTITION BY RANGE(day) (PARTITION p1 VALUES LESS THAN ('2030-01-01'), PARTITION p2 VALUES LESS THAN ('2040-01-01'))
                DISTRIBUTED BY HASH(id) BUCKETS 7""", ", 'bloom_filter_columns' = 'v, gone', 'compression' = 'zstd'");
        DorisColumn day = new DorisColumn("day", TypeFit.parse("date"), true, false, null, "");
        List<DorisColumn> wanted = List.of(ID, day, column("v", "bigint"));
        DorisColumn mine = describe(table).column("mine").orElseThrow();

        cluster.database
                .tables()
                .createShadow(definition("shadow", wanted), table, List.of(ID, day, V, column("gone", "int")));
        cluster.database.tables().swap(table, "shadow");

        assertThat(describe(table).columns())
                .startsWith(ID, day, wanted.get(2))
                .endsWith(mine)
                .hasSize(4);
        assertThat(describe(table).comment()).isEqualTo("it's ours oceanid:job1");
        assertThat(shown(table))
                .contains("by_v", "PARTITION p2", "HASH(`id`) BUCKETS 7", "\"bloom_filter_columns\" = \"v\"")
                .containsIgnoringCase("zstd")
                .doesNotContain("gone");
        assertThat(cluster.database.tableNames()).doesNotContain("shadow");
    }

    @Test
    void aShadowIsDistributedByItsNewKey() {
        String table = cluster.create(List.of(ID, V));
        String shadow = TestCluster.newName();
        DorisColumn key = new DorisColumn("v", V.type(), true, false, null, "");

        cluster.database
                .tables()
                .createShadow(definition(shadow, List.of(key, column("id", "int"))), table, List.of(ID, V));

        assertThat(shown(shadow)).contains("UNIQUE KEY(`v`)", "HASH(`v`)");
    }

    @Test
    void saysWhatAShadowCannotKeep() throws SQLException {
        String indexed = cluster.createByHand(
                "(id INT, v INT, INDEX by_v (v) USING INVERTED) UNIQUE KEY(id) DISTRIBUTED BY HASH(id)", "");
        String partitioned = cluster.createByHand(
                "(id INT NOT NULL, v INT) UNIQUE KEY(id) PARTITION BY RANGE(id) (PARTITION p VALUES LESS THAN ('9')) DISTRIBUTED BY HASH(id)",
                "");
        TableDefinition renamed = definition("refused", List.of(ID, column("w", "date")));
        TableDefinition rekeyed = definition(
                "refused", List.of(new DorisColumn("v", V.type(), true, false, null, ""), column("id", "int")));

        assertFails(
                () -> cluster.database.tables().createShadow(renamed, indexed, List.of(ID, V)),
                NEEDS_PERSON,
                "cannot keep INDEX",
                "by_v");
        assertFails(
                () -> cluster.database.tables().createShadow(rekeyed, partitioned, List.of(ID, V)),
                NEEDS_PERSON,
                "cannot keep",
                "partition");
        assertThat(cluster.database.tableNames()).doesNotContain("refused");
    }

    @Test
    void aShadowTakesTheNameOfATableThatIsGone() {
        String table = cluster.create(List.of(ID));
        cluster.database.tables().dropIfExists(table);
        cluster.database.tables().dropIfExists(table);

        cluster.database.tables().createShadow(definition("heir", List.of(ID, V)), table, List.of(ID));
        cluster.database.tables().swap(table, "heir");

        assertThat(describe(table).columns()).containsExactly(ID, V);
    }
}
