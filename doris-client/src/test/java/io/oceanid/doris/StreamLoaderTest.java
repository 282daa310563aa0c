package io.oceanid.doris;

import static io.oceanid.doris.TestCluster.ID;
import static io.oceanid.doris.TestCluster.column;
import static io.oceanid.doris.TestCluster.load;
import static io.oceanid.types.Failure.Kind.NEEDS_PERSON;
import static io.oceanid.types.Failure.Kind.TOO_MANY_FILTERED_ROWS;
import static io.oceanid.types.Failure.Kind.TRANSIENT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import io.oceanid.sandbox.doris.DorisFrontend;
import io.oceanid.sandbox.doris.DorisVersion;
import io.oceanid.sandbox.doris.Faults;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.Failure;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StreamLoaderTest extends OnEachVersion {
    private static final List<DorisColumn> COLUMNS = List.of(ID, column("v", "varchar(4)"));
    private static final String GOOD = "{\"id\":1,\"v\":\"a\"}";
    private static final String TOO_LONG = "{\"id\":2,\"v\":\"客户\"}";

    private String table;
    private Faults faults;

    @BeforeEach
    void createTable() {
        table = cluster.create(COLUMNS);
        faults = cluster.standIn.faults();
    }

    private Load oneRow() {
        return load(table, COLUMNS, false, GOOD);
    }

    private static Doris impatient() {
        return new Doris(cluster.settings(cluster.standIn.password(), DorisSettings.Tls.NONE, null), TestCluster.BRIEF);
    }

    private void assertLoadedOnce() {
        assertThat(faults.pending()).isZero();
        assertThat(cluster.standIn.loads("db", table)).isEqualTo(1);
    }

    @Test
    void upsertsAndDeletes() {
        cluster.loader.load(load(table, COLUMNS, false, GOOD, "{\"id\":2,\"v\":\"b\"}"));
        cluster.loader.load(load(
                table,
                COLUMNS,
                false,
                "{\"id\":1,\"__DORIS_DELETE_SIGN__\":1}",
                "{\"id\":2,\"v\":\"c\",\"__DORIS_DELETE_SIGN__\":0}"));

        assertThat(cluster.contents(table)).containsExactly("c");
    }

    @Test
    void sendsALargeBodyAgainFromTheSameBuffers() {
        byte[] lines = IntStream.range(2, 40_000)
                .mapToObj(id -> "{\"id\":" + id + "}\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8);
        ByteBuffer direct = ByteBuffer.allocateDirect(100)
                .put((GOOD + "\n").getBytes(UTF_8))
                .flip();
        faults.tooManyVersions(1);

        cluster.loader.load(new Load(
                table, table, COLUMNS, Map.of(), false, true, false, List.of(direct, ByteBuffer.wrap(lines)), 39_999));

        assertThat(cluster.values("SELECT COUNT(*) FROM db." + table, 1)).containsExactly("39999");
    }

    @Test
    void matchesColumnsWhateverTheirCaseInDoris() {
        String quoted = cluster.create(List.of(ID, column("a\"b", "string")));
        List<DorisColumn> fed = List.of(ID, column("A\"b", "string"));
        Map<String, String> spellings =
                cluster.database.describe(quoted).orElseThrow().spellings(fed);

        cluster.loader.load(load(
                quoted,
                fed,
                spellings,
                false,
                "{\"id\":1,\"A\\\"b\":\"A\\\"b\"}",
                "{\"id\":2,\"A\\\"b\":\"\\\":\\\\\"}"));

        assertThat(cluster.contents(quoted)).containsExactly("A\"b", "\":\\");
    }

    @Test
    void carriesOddNames() {
        boolean modern = version == DorisVersion.V4;
        String name = modern ? "订单 a+b?#" : "a-b";
        List<DorisColumn> columns = List.of(ID, column(modern ? "客户, x`y=1.z" : "a b,c.d", "int"));
        cluster.database.tables().create(TestCluster.definition(name, columns));

        cluster.loader.load(
                load(name, columns, false, "{\"id\":1,\"" + columns.get(1).name() + "\":7}"));

        assertThat(cluster.contents(name)).containsExactly("7");
    }

    @Test
    void loadsATableWhoseColumnsWouldNotFitAHeader() {
        List<DorisColumn> columns = Stream.concat(
                        Stream.of(ID), IntStream.range(0, 50).mapToObj(i -> column("c".repeat(200) + i, "int")))
                .toList();
        String wide = cluster.create(columns);

        cluster.loader.load(
                load(wide, columns, false, "{\"id\":1,\"" + columns.get(1).name() + "\":7}"));

        assertThat(cluster.contents(wide)).containsExactly("7");
    }

    @Test
    void toleratesNoColumnThatFiltersEveryRow() throws SQLException {
        String demanding = cluster.createByHand(
                "(id INT NOT NULL, v VARCHAR(4), mine INT NOT NULL) UNIQUE KEY(id) DISTRIBUTED BY HASH(id)", "");

        assertFails(() -> cluster.loader.load(load(demanding, COLUMNS, true, GOOD)), NEEDS_PERSON, "column mine");
    }

    @Test
    void namesThePartitionThatARowLacks() throws SQLException {
        String range = "(id INT NOT NULL, v VARCHAR(4)) UNIQUE KEY(id) PARTITION BY RANGE(id) ";
        String gaps = range + "(PARTITION a VALUES [('0'), ('10')), PARTITION b VALUES [('20'), ('100')))";
        String days = "(id INT NOT NULL, v DATE NOT NULL) UNIQUE KEY(id, v) PARTITION BY RANGE(v) ";
        String list = "(id INT NOT NULL, v VARCHAR(4) NOT NULL) UNIQUE KEY(id, v) PARTITION BY LIST(v) ";

        addPartition(range + "()", GOOD, "LESS THAN MAXVALUE");
        addPartition(gaps, "{\"id\":-5}", "[('-2147483648'), ('0'))");
        addPartition(gaps, "{\"id\":10}", "[('10'), ('20'))");
        addPartition(gaps, "{\"id\":100}", "[('100'), (MAXVALUE))");
        addPartition(
                days + "(PARTITION a VALUES LESS THAN ('2026-01-01'))",
                "{\"id\":1,\"v\":\"2026-01-01\"}",
                "[('2026-01-01'), (MAXVALUE))");
        addPartition(list + "(PARTITION a VALUES IN ('it', 'b'))", "{\"id\":1,\"v\":\"it's\"}", "IN ('it\\'s')");
    }

    /** Has a row refused, runs the remedy as it stands, and loads the row. */
    private void addPartition(String layout, String row, String bounds) throws SQLException {
        String partitioned = cluster.createByHand(layout + " DISTRIBUTED BY HASH(id)", "");
        Failure refusal = Assertions.catchThrowableOfType(
                Failure.class, () -> cluster.loader.load(load(partitioned, COLUMNS, false, row)));
        String message = refusal.getMessage();
        assertThat(refusal.retryable()).isFalse();
        assertThat(message).contains("no partition for", " VALUES " + bounds + " in Doris.");

        cluster.sql(message.substring(message.indexOf("ALTER TABLE"), message.lastIndexOf(" in Doris.")));

        cluster.loader.load(load(partitioned, COLUMNS, false, row));
        assertThat(cluster.database.rows().hasRows(partitioned)).isTrue();
    }

    @Test
    void dropsATableWhoseLastLoadIsNotYetVisible() {
        faults.holdPublishing(true);
        faults.publishTimeout(1);
        cluster.loader.load(oneRow());

        cluster.database.tables().dropIfExists(table);

        assertThat(cluster.database.describe(table)).isEmpty();
    }

    @Test
    void settlesALostReplyUnderTheSameLabel() {
        faults.loseReplies(1);
        cluster.loader.load(oneRow());
        assertLoadedOnce();
    }

    @Test
    void sendsNothingAgainOnceItsGuardObjects() {
        StreamLoader guarded = cluster.doris
                .guardedBy(new WriteGuard() {
                    @Override
                    public void beforeWrite() {
                        throw new Failure(TRANSIENT, "not yours", null);
                    }

                    @Override
                    public void beforeRows() {}

                    @Override
                    public void afterChange(String changed) {}
                })
                .loader("db");
        faults.loseReplies(1);
        assertFails(() -> guarded.load(oneRow()), TRANSIENT, "not yours");
    }

    @Test
    void settlesAFailureThatHadCommitted() {
        faults.failAfterCommit(1);
        cluster.loader.load(oneRow());
        assertLoadedOnce();
    }

    @Test
    void takesPublishTimeoutForCommitted() {
        faults.publishTimeout(1);
        cluster.loader.load(oneRow());
        Awaitility.await().atMost(Duration.ofMinutes(1)).untilAsserted(this::assertLoadedOnce);
    }

    @Test
    void oneTableIsTriedPastItsTimeWhileOthersLoad() {
        String other = cluster.create(COLUMNS);
        Duration retries = Duration.ofMillis(400);
        DorisSettings settings = cluster.settings(cluster.standIn.password(), DorisSettings.Tls.NONE, null);
        try (Doris doris = new Doris(settings, new Timeouts(retries, Timeouts.DEFAULT.silence()))) {
            StreamLoader loader = doris.loader("db");
            // The pauses before the last of these attempts add up to at least 620 ms.
            faults.onlyTable(table).tooManyVersions(6);
            loader.load(oneRow(), new StreamLoader.Observer() {
                @Override
                public void overloaded() {
                    loader.load(load(other, COLUMNS, false, GOOD));
                }
            });
        }
        assertLoadedOnce();
    }

    @Test
    void backsOffWhileCompactionLags() {
        faults.tooManyVersions(3);
        AtomicInteger overloads = new AtomicInteger();
        cluster.loader.load(oneRow(), new StreamLoader.Observer() {
            @Override
            public void overloaded() {
                overloads.incrementAndGet();
            }
        });
        assertThat(overloads).hasValue(3);
        assertLoadedOnce();
    }

    @Test
    void neverTakesAnotherLoadsLabelForSuccess() {
        Load load = oneRow();
        assertThat(cluster.loader.fence(table, load.label()).fresh()).isTrue();

        assertFails(() -> cluster.loader.load(load), TRANSIENT, "Another load has used the label");
        assertThat(cluster.contents(table)).isEmpty();
    }

    @Test
    void aFenceStopsADelayedLoad() throws Exception {
        Faults.DelayedLoad delayed = faults.delayNextLoad();
        Load load = oneRow();
        CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
        Thread sender = new Thread(() -> {
            try {
                cluster.loader.load(load);
            } catch (Failure e) {
                interrupted.complete(Thread.currentThread().isInterrupted());
            }
        });
        sender.start();
        delayed.received().get(20, TimeUnit.SECONDS);
        sender.interrupt();

        assertThat(interrupted.get(10, TimeUnit.SECONDS)).isTrue();
        assertThat(cluster.loader.fence(table, load.label()).fresh()).isTrue();
        assertThat(delayed.release().get(20, TimeUnit.SECONDS)).isEqualTo("Label Already Exists");
        assertThat(cluster.contents(table)).isEmpty();
    }

    @Test
    void aFenceReportsACommittedLoad() {
        Load load = oneRow();
        cluster.loader.load(load);

        assertThat(cluster.loader.fence(table, load.label()).fresh()).isFalse();
    }

    @Test
    void fencesTablesWithASequenceColumn() throws SQLException {
        for (String property : List.of("type' = 'int'", "col' = 'n'")) {
            String sequenced = cluster.createByHand(
                    "(id INT NOT NULL, n INT) UNIQUE KEY(id) DISTRIBUTED BY HASH(id)",
                    ", 'function_column.sequence_" + property);

            assertThat(cluster.loader.fence(sequenced, sequenced).fresh()).isTrue();
            assertThat(cluster.loader.fence(sequenced, sequenced).fresh()).isFalse();
        }
    }

    @Test
    void asksForSmallerLoadsAndLeavesTheLabelFree() {
        faults.tooManySegments(1);
        Load load = load(table, COLUMNS, false, GOOD, "{\"id\":2}");

        assertThatThrownBy(() -> cluster.loader.load(load)).isInstanceOf(StreamLoader.TooLarge.class);
        assertThat(cluster.loader.fence(table, load.label()).fresh()).isTrue();
    }

    @Test
    void noticesRowsThatDorisDidNotCount() {
        assertFails(() -> cluster.loader.load(load(table, COLUMNS, false, GOOD, "")), NEEDS_PERSON, "1 of the 2 rows");
    }

    @Test
    void namesTheRowThatFailsALoad() {
        assertFails(
                () -> cluster.loader.load(load(table, COLUMNS, false, GOOD, TOO_LONG)),
                TOO_MANY_FILTERED_ROWS,
                "(stream load error): too many filtered rows (1 of 2)",
                "db." + table,
                "{\"id\":2}",
                "column v holds 6 bytes",
                "Correct the value at the source");
        assertThat(cluster.contents(table)).isEmpty();
    }

    @Test
    void namesAValueOverTheStringLimit() {
        List<DorisColumn> columns = List.of(ID, column("v", "string"));
        String texts = cluster.create(columns);
        faults.stringLimit(100);

        assertFails(
                () -> cluster.loader.load(load(texts, columns, false, "{\"id\":5,\"v\":\"" + "x".repeat(101) + "\"}")),
                TOO_MANY_FILTERED_ROWS,
                "{\"id\":5}",
                "column v",
                "STRING limit of 100",
                "string_type_length_soft_limit_bytes");
    }

    @Test
    void namesEachRowThatATolerantLoadLeavesOut() throws SQLException {
        String strict = cluster.createByHand(
                "(id INT NOT NULL, v TINYINT NOT NULL) UNIQUE KEY(id) DISTRIBUTED BY HASH(id)", "");
        String[] lines = IntStream.rangeClosed(1, 90)
                .mapToObj(id -> "{\"id\":" + id + ",\"v\":"
                        + List.of("127", "null", "128").get(id % 3) + "}")
                .toArray(String[]::new);

        LoadResult result = cluster.loader.load(load(strict, List.of(ID, column("v", "int")), true, lines));

        assertThat(result.filteredRows()).isEqualTo(60);
        assertThat(result.filtered())
                .extracting(FilteredRow::key)
                .hasSize(60)
                .startsWith("{\"id\":1}", "{\"id\":2}", "{\"id\":4}");
        assertThat(result.filtered().get(0).reason()).contains("column v is NULL");
        assertThat(result.filtered().get(1).reason()).contains("128", "TINYINT");
        assertThat(cluster.contents(strict)).hasSize(30);
    }

    @Test
    void accountsForFilteredRowsWhenTheReplyIsLost() {
        faults.loseReplies(1);

        LoadResult result = cluster.loader.load(load(table, COLUMNS, true, GOOD, TOO_LONG));

        assertThat(result.filteredRows()).isEqualTo(1);
        assertThat(result.filtered()).extracting(FilteredRow::key).containsExactly("{\"id\":2}");
        assertLoadedOnce();
    }

    @Test
    void quotesDorisOnWhatTheColumnsDoNotExplain() throws SQLException {
        String partitioned = cluster.createByHand(
                "(id INT NOT NULL DEFAULT '1', v VARCHAR(4)) UNIQUE KEY(id) PARTITION BY RANGE(id)"
                        + " (PARTITION p VALUES LESS THAN ('0')) DISTRIBUTED BY HASH(id)",
                "");

        assertFails(
                () -> cluster.loader.load(load(partitioned, COLUMNS, false, "{\"v\":\"a\"}")),
                TOO_MANY_FILTERED_ROWS,
                "Doris says: no partition");
    }

    @Test
    void doesNotRetryWhatNeedsAPerson() {
        assertFails(() -> cluster.loader.load(load("absent", COLUMNS, false, GOOD)), NEEDS_PERSON, "db.absent");
        try (Doris stranger = new Doris(cluster.settings("wrong-secret", DorisSettings.Tls.NONE, null))) {
            assertFails(() -> stranger.loader("db").load(oneRow()), NEEDS_PERSON, "password");
            assertFails(() -> stranger.database("db").exists(), NEEDS_PERSON, "password");
        }
    }

    @Test
    void givesUpOnAFaultThatLastsWithoutShowingThePassword() {
        faults.failLoads(1000, "[INTERNAL_ERROR]disk trouble");
        try (Doris doris = impatient()) {
            assertFails(() -> doris.loader("db").load(oneRow()), TRANSIENT, "disk trouble");
            faults.clear();
            faults.loseReplies(1);
            faults.down();
            assertThatThrownBy(() -> doris.loader("db").load(oneRow()))
                    .satisfies(error -> assertThat(Throwables.getStackTraceAsString(error))
                            .doesNotContain(cluster.standIn.password()));
            assertFails(() -> doris.database("db").exists(), TRANSIENT, "no connection to");
            faults.up();
            assertThat(doris.database("db").exists()).isTrue();
        }
    }

    @Test
    void noticesASilentStall() {
        faults.stall();
        try (Doris doris = impatient()) {
            assertFails(() -> doris.loader("db").load(oneRow()), TRANSIENT, "no answer in time");
        }
    }

    @Test
    void movesOnToAFrontendThatAnswers() {
        DorisFrontend dead = cluster.standIn.addFrontend();
        DorisSettings one = cluster.settings(cluster.standIn.password(), DorisSettings.Tls.NONE, null);
        List<DorisSettings.Frontend> both = List.of(
                new DorisSettings.Frontend(cluster.standIn.host(), dead.queryPort(), dead.httpPort()),
                one.frontends().get(0));
        try (Doris doris =
                new Doris(new DorisSettings(both, one.user(), one.password(), DorisSettings.Tls.NONE, null))) {
            assertThat(doris.database("db").exists()).isTrue();
            dead.down();

            doris.loader("db").load(oneRow());

            assertThat(doris.database("db").describe(table)).isPresent();
            assertLoadedOnce();
        }
    }

    @Test
    void servesAHundredJobsAtOnce() throws Exception {
        ExecutorService jobs = Executors.newFixedThreadPool(100);
        List<Callable<Boolean>> work = IntStream.range(0, 100)
                .<Callable<Boolean>>mapToObj(id -> () -> {
                    cluster.loader.load(load(table, COLUMNS, false, "{\"id\":" + id + "}"));
                    return cluster.database.exists();
                })
                .toList();
        try {
            for (Future<Boolean> job : jobs.invokeAll(work)) {
                assertThat(job.get()).isTrue();
            }
        } finally {
            jobs.shutdown();
        }
        assertThat(cluster.contents(table)).hasSize(100);
    }
}
