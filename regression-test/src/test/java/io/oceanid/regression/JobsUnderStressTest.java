package io.oceanid.regression;

import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.sandbox.ChildProcesses;
import io.oceanid.sandbox.doris.DorisVersion;
import io.oceanid.sandbox.doris.Faults;
import io.oceanid.sandbox.source.FaultProxy;
import io.oceanid.sandbox.source.Installer;
import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.sandbox.source.SourceServer;
import io.oceanid.sandbox.stack.Endpoints.Endpoint;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What a job meets in production and a SQL file cannot stage. Both sides ignore letter case in table names here. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class JobsUnderStressTest {
    private Stack stack;

    @BeforeAll
    void start() {
        stack = Stack.sandbox(
                "stress",
                dir -> SourceServer.start(
                        SourceFlavour.MARIADB, dir, "--lower-case-table-names=1", "--max-connections=1000"),
                DorisVersion.V4);
    }

    @AfterAll
    void stop() throws IOException {
        stack.close();
    }

    private JobFixture streaming(String name, Map<String, String> properties) throws SQLException {
        JobFixture job = new JobFixture(stack, name);
        job.write("CREATE TABLE t (id INT PRIMARY KEY, v INT)");
        job.write("INSERT INTO t VALUES (1, 1)");
        job.create(properties);
        job.awaitStreaming();
        return job;
    }

    @Test
    void namesMatchInAnyLetterCaseWhereTheSourceSaysSo() throws SQLException {
        try (JobFixture job = streaming("folded", Map.of("include_tables", "T", "database", "FOLDED"))) {
            job.write("ALTER TABLE Folded.T ADD COLUMN w INT DEFAULT 3");
            job.write("INSERT INTO T VALUES (2, 2, 2)");
            job.awaitEqual();
            job.write("TRUNCATE FOLDED.T");
            job.awaitEqual();
        }
    }

    @Test
    void theChangesThatGatherBehindAHeldLoadArriveInOrder() throws Exception {
        try (JobFixture job = new JobFixture(stack, "own_pace")) {
            job.write("CREATE TABLE slow (id INT PRIMARY KEY, v INT, pad TEXT)");
            job.write("CREATE TABLE quick (id INT PRIMARY KEY, v INT)");
            job.write("INSERT INTO quick VALUES (1, 0)");
            job.create(Map.of());
            job.awaitStreaming();
            Faults faults = stack.sandbox().doris().faults();
            try {
                Faults.DelayedLoad held = faults.onlyTable("slow").delayNextLoad();
                job.write("INSERT INTO slow VALUES (0, 0, '')");
                held.received().get(2, TimeUnit.MINUTES);
                // Over 12 MB remain of these changes, so they are loaded in slices.
                List<String> changes = List.of(
                        "INSERT INTO slow SELECT seq, 1, REPEAT('x', 15000) FROM seq_1_to_1000",
                        "DELETE FROM slow WHERE id % 10 = 0",
                        "UPDATE slow SET v = 2 WHERE id % 7 = 0");
                for (int step = 1; step <= changes.size(); step++) {
                    job.write(changes.get(step - 1));
                    job.write("UPDATE quick SET v = " + step);
                    job.awaitRows("SELECT v FROM quick", List.of(List.of(Integer.toString(step))));
                }
                held.release().get(2, TimeUnit.MINUTES);
                job.awaitEqual();
            } finally {
                faults.clear();
            }
        }
    }

    @Test
    void aPurgedPositionPausesTheJobUntilResync() throws SQLException {
        try (JobFixture job = streaming("purged", Map.of())) {
            job.command("PAUSE");
            job.write("DELETE FROM t");
            job.write("INSERT INTO t VALUES (2, 2)");
            purgeEverything(job);
            job.command("RESUME");
            job.awaitPaused("RESYNC JOB");
            assertThat(job.run("SELECT id FROM t")).containsExactly(List.of("1"));
            job.command("RESYNC");
            job.awaitEqual();
        }
    }

    @Test
    void aJobOnQuietTablesMovesOnAndOutlivesAPurge() throws SQLException {
        try (JobFixture job = streaming("quiet", Map.of("include_tables", "t"))) {
            job.write("CREATE TABLE busy (id INT PRIMARY KEY)");
            job.write("FLUSH BINARY LOGS");
            job.write("INSERT INTO busy VALUES (1)");
            String file = job.write("SHOW MASTER STATUS").get(0).get(0);
            job.eventually(() -> assertThat(job.column("CurrentOffset")).contains(file));
            job.command("PAUSE");
            job.write("PURGE BINARY LOGS TO '" + file + "'");
            job.write("INSERT INTO t VALUES (2, 2)");
            job.command("RESUME");
            job.awaitEqual("t");
        }
    }

    /** MariaDB keeps a file until its engines have no more need of it. */
    private static void purgeEverything(JobFixture job) throws SQLException {
        job.write("FLUSH BINARY LOGS");
        String newest = job.write("SHOW MASTER STATUS").get(0).get(0);
        job.eventually(() -> {
            job.write("PURGE BINARY LOGS TO '" + newest + "'");
            assertThat(job.write("SHOW BINARY LOGS")).hasSize(1);
        });
    }

    @Test
    void aSilentlyStalledStreamIsReportedAndThenRecovers() throws Exception {
        try (FaultProxy network = FaultProxy.to(stack.endpoints().source().port());
                JobFixture job = streaming(
                        "stalled", Map.of("jdbc_url", JobFixture.url(network.host() + ":" + network.port())))) {
            network.stall();
            job.write("INSERT INTO t VALUES (2, 2)");
            job.awaitPaused("GET_REMOTE_DATA_ERROR");
            network.resume();
            job.awaitEqual();
        }
    }

    @Test
    void aHundredJobsRunBesideOneThatFails() throws SQLException {
        try (JobFixture failing = streaming("failing", Map.of());
                JobFixture many = new JobFixture(stack, "many")) {
            failing.run("DROP TABLE t");
            failing.write("INSERT INTO t VALUES (2, 2)");
            Endpoint source = stack.endpoints().source();
            for (int i = 0; i < 100; i++) {
                many.write("CREATE TABLE t" + i + " (id INT PRIMARY KEY)");
            }
            for (int i = 0; i < 100; i++) {
                many.run("CREATE JOB many_" + i + " ON STREAMING FROM MYSQL (jdbc_url = '" + source.jdbcUrl()
                        + "', user = '" + source.user() + "', password = '" + source.password()
                        + "', 'database' = 'many', include_tables = 't" + i
                        + "') TO DATABASE many ('table.create.properties.replication_num' = '1')");
                many.write("INSERT INTO t" + i + " VALUES (" + i + ")");
            }
            failing.awaitStatus("PAUSED");
            many.awaitRows(
                    IntStream.range(0, 100)
                            .mapToObj(i -> "SELECT id FROM t" + i)
                            .collect(Collectors.joining(" UNION ALL ", "SELECT COUNT(*), SUM(id) FROM (", ") loaded")),
                    List.of(List.of("100", "4950")));
            many.awaitRows(
                    "SELECT COUNT(*) FROM jobs('type' = 'insert') WHERE Name LIKE 'many%' AND Status = 'RUNNING' AND FailedTaskCount = 0",
                    List.of(List.of("100")));
            for (int i = 0; i < 100; i++) {
                many.run("DROP JOB WHERE jobname = 'many_" + i + "'");
            }
        }
    }

    @Test
    void aTableThatAnotherJobFeedsIsNotTruncated() throws SQLException {
        try (JobFixture first = streaming("first_feeder", Map.of());
                JobFixture second = new JobFixture(stack, "second_feeder")) {
            second.write("CREATE TABLE t (id INT PRIMARY KEY, v INT)");
            second.write("INSERT INTO t VALUES (7, 7)");
            Endpoint source = stack.endpoints().source();
            second.run("CREATE JOB second_feeder ON STREAMING FROM MYSQL ('table.t.target_table' = 't', jdbc_url = '"
                    + source.jdbcUrl()
                    + "', user = '" + source.user() + "', password = '" + source.password()
                    + "', 'database' = 'second_feeder', 'offset' = 'initial') TO DATABASE first_feeder");
            first.awaitRows("SELECT COUNT(*) FROM t", List.of(List.of("2")));
            first.write("TRUNCATE t");
            first.awaitPaused("another job");
            assertThat(first.run("SELECT id FROM t WHERE id = 7")).hasSize(1);
        }
    }

    @Test
    void checkRaisesNoFalseAlarmUnderWrites() throws SQLException {
        try (JobFixture job = new JobFixture(stack, "checked")) {
            Workload workload = new Workload(job, stack.endpoints().source(), 7);
            job.create(Map.of("include_tables", "plain,pair"));
            job.awaitStreaming();
            workload.start();
            try {
                for (int i = 0; i < 3; i++) {
                    assertThat(job.run("CHECK JOB WHERE jobname = 'checked'"))
                            .hasSize(2)
                            .allSatisfy(row -> assertThat(row.subList(3, 6)).containsOnly("0"));
                }
            } finally {
                workload.stop();
            }
            assertThat(workload.transactions()).isPositive();
        }
    }

    @Test
    void ptOnlineSchemaChangeAltersATableUnderWrites() throws Exception {
        Installer.installPerconaToolkit();
        try (JobFixture job = new JobFixture(stack, "online")) {
            Workload workload = new Workload(job, stack.endpoints().source(), 11);
            job.create(Map.of());
            job.awaitEqual();
            Endpoint source = stack.endpoints().source();
            workload.start();
            try {
                ChildProcesses.run(
                        List.of(
                                "pt-online-schema-change",
                                "--execute",
                                "--no-version-check",
                                "--recursion-method=none",
                                "--chunk-size=100",
                                "--sleep=0.2",
                                "--alter=ADD COLUMN score DOUBLE NOT NULL DEFAULT 0.5, MODIFY v BIGINT",
                                "h=" + source.host() + ",P=" + source.port() + ",u=" + source.user() + ",p="
                                        + source.password() + ",D=online,t=plain"),
                        Map.of(),
                        Stack.folder("pt-osc").resolve("log"));
                job.write("UPDATE plain SET score = 2 WHERE id > 990");
            } finally {
                workload.stop();
            }
            job.awaitEqual("plain", "pair");
            assertThat(job.run("SHOW TABLES")).noneMatch(row -> row.get(0).startsWith("_"));
        }
    }
}
