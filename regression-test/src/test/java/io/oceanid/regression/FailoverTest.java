package io.oceanid.regression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jdi.VirtualMachine;
import io.oceanid.cli.Main;
import io.oceanid.regression.ServerPair.Member;
import io.oceanid.sandbox.doris.Faults;
import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.sandbox.source.SourceServer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Two servers on one job store. */
class FailoverTest {
    private static final Logger LOG = LoggerFactory.getLogger(FailoverTest.class);

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class OnAnyStore {
        ServerPair pair;

        abstract ServerPair open() throws Exception;

        @BeforeAll
        void openPair() throws Exception {
            pair = open();
        }

        @BeforeEach
        void startServers() {
            pair.start();
        }

        @AfterAll
        void closePair() throws IOException {
            pair.close();
        }

        JobFixture streaming(String name) throws SQLException {
            JobFixture job = new JobFixture(pair.stack, name);
            job.write("CREATE TABLE t (id INT PRIMARY KEY, v INT)");
            job.write("INSERT INTO t VALUES (1, 1)");
            job.create(Map.of());
            job.awaitStreaming();
            return job;
        }

        /** Finds the job's server, and has the other one answer from now on. */
        Member owner(JobFixture job) throws SQLException {
            String name = job.tables("Server").get(0).get(0);
            Member owner = pair.members.stream()
                    .filter(member -> member.name.equals(name))
                    .findFirst()
                    .orElseThrow();
            owner.other().serve();
            return owner;
        }

        void awaitTakeoverFrom(Member silent, JobFixture job) {
            long began = System.nanoTime();
            awaitRunningOn(silent.other(), job);
            LOG.info("Job {} ran again after {} ms", job.name(), (System.nanoTime() - began) / 1_000_000);
        }

        void awaitRunningOn(Member member, JobFixture job) {
            job.eventually(() -> {
                assertThat(job.tables("DISTINCT Server")).containsExactly(List.of(member.name));
                assertThat(job.column("Status")).isEqualTo("RUNNING");
            });
        }

        /** Until a server that was silent has ended its run of the job, and shows it as the other's. */
        void awaitGivenUp(Member woken, JobFixture job) {
            woken.serve();
            awaitRunningOn(woken.other(), job);
            job.eventually(() -> assertThat(woken.log()).contains("Job " + job.name() + " has stopped on this server"));
        }

        @Test
        void dorisEndsEqualAfterAFreezeAndAKillUnderWritesAndDdl() throws Exception {
            try (JobFixture job = new JobFixture(pair.stack, "under_load")) {
                Workload workload = new Workload(job, pair.stack.endpoints().source(), 9);
                job.create(Map.of());
                workload.start();
                try {
                    job.eventually(() -> assertThat(workload.transactions()).isGreaterThan(60));
                    Member frozen = owner(job);
                    frozen.process.signal("STOP");
                    awaitTakeoverFrom(frozen, job);
                    frozen.process.signal("CONT");
                    awaitGivenUp(frozen, job);

                    Member killed = owner(job);
                    killed.process.kill();
                    awaitTakeoverFrom(killed, job);
                } finally {
                    workload.stop();
                }
                job.awaitEqual();
            }
        }
    }

    @Nested
    class OnMariaDb extends OnAnyStore {
        @Override
        ServerPair open() throws Exception {
            return new ServerPair("failover-mariadb", dir -> SourceServer.start(SourceFlavour.MARIADB, dir));
        }

        @Test
        void tablesArePausedAndWaitedForThroughTheOtherServerAndAcrossATakeover() throws Exception {
            ExecutorService clients = Executors.newCachedThreadPool();
            try (JobFixture job = streaming("far_wait")) {
                Member owner = owner(job);
                String where = " JOB WHERE jobname = 'far_wait'";
                job.write("CREATE TABLE doc (id INT PRIMARY KEY, body LONGTEXT)");
                job.awaitCaughtUp("doc");
                job.run("PAUSE" + where + " AND tablename = 'doc'");
                assertThat(job.tables("Phase")).containsExactly(List.of("PAUSED"), List.of("STREAM"));
                job.command("RESUME");
                job.write("INSERT INTO doc VALUES (1, REPEAT('x', 11000000))");
                assertThatThrownBy(() -> job.awaitCaughtUp("")).hasMessageContainingAll("doc is paused", "body");
                assertThat(job.column("CONCAT(Status, ErrorMsg)"))
                        .startsWith("RUNNING")
                        .contains("body");
                job.write("UPDATE doc SET body = ''");
                job.run("RESUME" + where + " AND tablename = 'doc'");
                job.awaitCaughtUp("");

                Faults.DelayedLoad load = pair.sandbox.doris().faults().delayNextLoad();
                job.write("UPDATE t SET v = 2");
                load.received().get(2, TimeUnit.MINUTES);
                List<Future<List<List<String>>>> waits = Stream.generate(() -> clients.submit(() -> {
                            job.awaitCaughtUp("t");
                            return job.run("SELECT v FROM t");
                        }))
                        .limit(20)
                        .toList();
                assertThatThrownBy(() -> job.run("WAIT" + where + " TIMEOUT 2"))
                        .hasMessageContaining("Behind: far_wait.");
                assertThatThrownBy(() -> job.run("PAUSE" + where + " AND tablename = 'typo'"))
                        .hasMessageContaining("has no table");
                assertThat(waits).noneMatch(Future::isDone);
                owner.process.kill();
                for (Future<List<List<String>>> wait : waits) {
                    assertThat(wait.get()).containsExactly(List.of("2"));
                }
                load.release();
            } finally {
                clients.shutdownNow();
            }
        }

        @Test
        void aRenameThatHasReachedSomeShardsIsFinishedAfterATakeover() throws Exception {
            try (JobFixture job = new JobFixture(pair.stack, "sharded")) {
                job.write("CREATE TABLE t (id INT PRIMARY KEY, a INT)");
                job.write("CREATE DATABASE sharded_1");
                job.write("CREATE TABLE sharded_1.t LIKE t");
                job.write("INSERT INTO t VALUES (1, 1)");
                job.write("INSERT INTO sharded_1.t VALUES (1, 2)");
                job.create(Map.of("database", "sharded(_[0-9])?", "table.*.target_table", "t"));
                job.write("ALTER TABLE t CHANGE a b INT");
                job.awaitCaughtUp("");

                Member owner = owner(job);
                owner.process.kill();
                job.write("TRUNCATE sharded_1.t");
                job.write("INSERT INTO sharded_1.t VALUES (2, 3)");
                job.write("CREATE DATABASE sharded_2");
                job.write("CREATE TABLE sharded_2.t LIKE t");
                job.write("INSERT INTO sharded_2.t VALUES (1, 4)");
                job.write("ALTER TABLE sharded_1.t CHANGE a b INT");
                awaitTakeoverFrom(owner, job);

                job.awaitRows(
                        "SELECT _source, b FROM t ORDER BY 1",
                        List.of(List.of("sharded.t", "1"), List.of("sharded_1.t", "3"), List.of("sharded_2.t", "4")));
            }
        }

        @Test
        void aLoadOfAServerThatIsCutOffFromTheStoreCannotLandAfterTheTakeover() throws Exception {
            try (JobFixture job = streaming("late_load")) {
                Member cutOff = owner(job);
                Faults.DelayedLoad load = pair.sandbox.doris().faults().delayNextLoad();
                job.write("UPDATE t SET v = 2");
                load.received().get(2, TimeUnit.MINUTES);
                cutOff.toStore.refuse();
                job.write("UPDATE t SET v = 3");
                awaitTakeoverFrom(cutOff, job);
                job.awaitEqual();

                assertThat(load.release().get(2, TimeUnit.MINUTES)).isEqualTo("Label Already Exists");
                cutOff.toStore.resume();
                awaitGivenUp(cutOff, job);
                assertThat(job.run("SELECT v FROM t")).containsExactly(List.of("3"));
            }
        }

        @ParameterizedTest
        @ValueSource(strings = {"embedded", "flink"})
        void aSnapshotGoesOnElsewhereAndItsFrozenServerLoadsNothingMore(String runtime) throws Exception {
            String usual = pair.stack.runtime();
            pair.stack.useRuntime(runtime);
            try (JobFixture job = new JobFixture(pair.stack, "mid_snapshot_" + runtime)) {
                job.write("CREATE TABLE t (id INT PRIMARY KEY, v INT)");
                job.write("INSERT INTO t SELECT n, 1 FROM " + JobFixture.NUMBERS);
                Faults.DelayedLoad late = pair.sandbox.doris().faults().delayNextLoad();
                job.create(Map.of(
                        "snapshot_split_size",
                        "50",
                        "snapshot_parallelism",
                        "2",
                        "snapshot_max_rows_per_second",
                        "200"));
                late.received().get(2, TimeUnit.MINUTES);
                Member frozen = owner(job);
                frozen.process.signal("STOP");
                try {
                    assertThat(job.tables("Phase")).containsExactly(List.of("SNAPSHOT"));
                    job.write("UPDATE t SET v = 2");
                    job.write("DELETE FROM t WHERE id % 7 = 0");
                    awaitTakeoverFrom(frozen, job);
                    job.awaitStreaming();
                    job.awaitEqual();
                } finally {
                    frozen.process.signal("CONT");
                }
                assertThat(late.release().get(2, TimeUnit.MINUTES)).isEqualTo("Label Already Exists");
                awaitGivenUp(frozen, job);
                assertThat(job.run("SELECT v, COUNT(*) FROM t GROUP BY v")).containsExactly(List.of("2", "858"));
            } finally {
                pair.stack.useRuntime(usual);
            }
        }

        @Test
        void anOutageOfTheStorePausesTheJobAndBothServersSaySo() throws Exception {
            try (JobFixture job = streaming("outage")) {
                Member owner = owner(job);
                job.awaitStreaming();
                pair.members.forEach(member -> member.toStore.refuse());
                try {
                    job.write("UPDATE t SET v = 2");
                    job.eventually(() -> assertThat(job.column("ErrorMsg")).contains("last knew of the job"));
                    owner.serve();
                    job.awaitPaused("job store");
                } finally {
                    pair.members.forEach(member -> member.toStore.resume());
                }
                job.awaitEqual();
            }
        }

        /** Holds the job's server on its way to a TRUNCATE, until the other has sent it too and loaded a later row. */
        private Member wakeDuringTruncate(JobFixture job, Breakpoint where) throws Exception {
            Member held = owner(job);
            VirtualMachine debugger = where.hold(held.debugPort, () -> job.write("TRUNCATE t"));
            try {
                job.write("INSERT INTO t VALUES (2, 2)");
                awaitTakeoverFrom(held, job);
                job.awaitEqual();
            } finally {
                debugger.dispose();
            }
            awaitGivenUp(held, job);
            return held;
        }

        @Test
        void aWokenServerDoesNotSendTheTruncateThatItHadStored() throws Exception {
            try (JobFixture job = streaming("refused_ddl")) {
                Member woken = wakeDuringTruncate(job, new Breakpoint("io.oceanid.doris.TableStatements", "truncate"));
                assertThat(job.run("SELECT id FROM t")).containsExactly(List.of("2"));
                assertThat(woken.log()).doesNotContain("Job refused_ddl may have changed");
            }
        }

        @Test
        void dorisHangsUpOnATruncateThatWasPastItsProof() throws Exception {
            try (JobFixture job = streaming("hung_up")) {
                Member woken = wakeDuringTruncate(job, new Breakpoint("io.oceanid.doris.Ddl", "send"));
                assertThat(woken.log()).doesNotContain("Job hung_up may have changed");
                assertThat(job.run("SELECT id FROM t")).containsExactly(List.of("2"));
            }
        }

        @Test
        void aTruncateThatIsAnsweredAfterTheLeaseHasEndedRebuildsTheTable() throws Exception {
            try (JobFixture job = streaming("late_ddl")) {
                Member woken =
                        wakeDuringTruncate(job, new Breakpoint("io.oceanid.fe.scheduler.LeaseGuard", "afterChange"));
                job.eventually(() -> assertThat(woken.other().log()).contains("Job late_ddl loads [t] anew"));
                job.awaitStreaming();
                job.awaitEqual();
            }
        }
    }

    @Nested
    class OnOceanBase extends OnAnyStore {
        @Override
        ServerPair open() throws Exception {
            return new ServerPair("failover-oceanbase", dir -> SourceServer.start(SourceFlavour.OCEANBASE, dir));
        }

        @Test
        void theOtherServerShowsTheJobAndTakesEveryStatement() throws Exception {
            try (JobFixture job = streaming("elsewhere")) {
                Member owner = owner(job);
                job.eventually(() -> assertThat(job.column("EndOffset")).isNotEmpty());
                assertThat(job.run("SELECT TaskId FROM tasks('type' = 'insert') WHERE JobName = 'elsewhere'"))
                        .isNotEmpty();
                assertThatThrownBy(() -> job.create(Map.of())).hasMessageContaining("job name exist");
                assertThatThrownBy(() -> job.command("RESUME")).hasMessageContaining("same status");

                assertThat(job.run("EXPLAIN ALTER JOB elsewhere FROM " + job.sourceKind()
                                + " ('table.t.where' = 'id > 0') TO DATABASE elsewhere"))
                        .containsExactly(List.of("Table elsewhere.t is rebuilt, since its filter changes."));
                job.command("PAUSE");
                assertThat(job.column("Status")).isEqualTo("PAUSED");
                job.run("ALTER JOB elsewhere PROPERTIES ('max_interval' = '2')");
                assertThat(job.column("Properties")).contains("\"max_interval\":\"2\"");
                job.command("RESUME");

                job.run("INSERT INTO t (id, v) VALUES (9, 9)");
                assertThat(job.run("CHECK JOB WHERE jobname = 'elsewhere'").get(0))
                        .startsWith("t", "1", "2", "0", "1", "0");
                job.command("REPAIR");
                job.awaitEqual();
                job.run("INSERT INTO t (id, v) VALUES (8, 8)");
                job.command("RESYNC");
                job.awaitEqual();

                job.command("DROP");
                owner.serve();
                assertThat(job.run("SELECT Name FROM jobs('type' = 'insert') WHERE Name = 'elsewhere'"))
                        .isEmpty();
            }
        }

        @Test
        void aTableThatAJobOnTheOtherServerFeedsIsNotTruncated() throws Exception {
            try (JobFixture first = streaming("fed_twice");
                    JobFixture second = new JobFixture(pair.stack, "fed_too")) {
                owner(first);
                second.write("CREATE TABLE t (id INT PRIMARY KEY, v INT)");
                second.write("INSERT INTO t VALUES (2, 2)");
                second.create(Map.of("table.t.target_table", "t"), first.name());
                first.awaitRows("SELECT COUNT(*) FROM t", List.of(List.of("2")));
                assertThat(second.tables("Server")).isNotEqualTo(first.tables("Server"));

                first.write("TRUNCATE t");
                first.eventually(
                        () -> assertThat(first.tables("Problem").get(0).get(0)).contains("another job feeds it"));
                assertThat(first.run("SELECT v FROM t WHERE id = 2")).containsExactly(List.of("2"));
            }
        }

        @Test
        void aJobGoesOnAfterAnOrderlyStopAndAfterACopyEachWay() throws Exception {
            try (JobFixture job = streaming("copied")) {
                Member first = owner(job);
                Member second = first.other();
                first.process.close();
                awaitTakeoverFrom(first, job);
                assertThat(copy(first, "local")).as("while a server runs").isEqualTo(1);

                second.process.close();
                assertThat(copy(second, "local")).isZero();
                second.configure(false);
                second.process.start();
                job.write("INSERT INTO t VALUES (2, 2)");
                job.awaitEqual();
                job.run("PAUSE JOB WHERE jobname = 'copied'");

                second.process.close();
                second.configure(true);
                assertThat(copy(second, "shared")).as("over older jobs").isEqualTo(1);
                assertThat(copy(second, "shared", "--replace")).isZero();
                pair.start();
                assertThat(job.column("Status")).isEqualTo("PAUSED");
                job.command("RESUME");
                job.write("INSERT INTO t VALUES (3, 3)");
                job.awaitEqual();
            }
        }

        private int copy(Member member, String to, String... options) {
            return Main.commandLine()
                    .execute(Stream.concat(
                                    Stream.of("copy-store", "--config", member.config.toString(), "--to", to),
                                    Stream.of(options))
                            .toArray(String[]::new));
        }
    }
}
