package io.oceanid.fe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.oceanid.sandbox.doris.DorisVersion;
import io.oceanid.sandbox.doris.Hold;
import io.oceanid.sandbox.source.FaultProxy;
import io.oceanid.wire.CommandCode;
import io.oceanid.wire.Upstream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LifeCycleTest {
    private static final String PAUSE = "PAUSE JOB WHERE jobname = 'j'";
    private static final String RESUME = "RESUME JOB WHERE jobname = 'j'";
    private static final String ROWS = "SELECT id FROM $DB.t ORDER BY id";

    private Rig rig;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        rig = new Rig(folder, DorisVersion.V2_1);
    }

    @AfterEach
    void stop() throws SQLException {
        rig.close();
    }

    @Test
    void aJobKeepsItsStateAndItsAlterationsAcrossRestarts() throws Exception {
        rig.sql(rig.createJob("j", ""));
        rig.expect(ROWS, "1");
        rig.refused(rig.root(), RESUME).hasMessageContaining("Can't change job status to the same status");
        rig.refused(rig.root(), "ALTER JOB j PROPERTIES ('max_interval' = '2')")
                .hasMessageContaining("Only PAUSED job can be altered");
        rig.refused(rig.root(), "CANCEL TASK WHERE jobname = 'j' AND taskid = 1")
                .hasMessageContaining("not support cancel task by id");
        rig.stop();
        rig.write("INSERT INTO $DB.t VALUES (2, '')");
        rig.start();
        rig.expect(ROWS, "1", "2");

        rig.sql(PAUSE);
        rig.refused(rig.root(), PAUSE).hasMessageContaining("same status");
        rig.refused(rig.root(), "CHECK JOB WHERE jobname = 'j'").hasMessageContaining("only a RUNNING job");
        rig.sql("ALTER JOB j PROPERTIES ('max_interval' = '2')");
        rig.stop();
        rig.start();
        rig.expectStatus("PAUSED", "MANUAL_PAUSE_ERR");
        assertThat(rig.sql("SELECT Properties, CanceledTaskCount FROM " + Rig.JOBS))
                .containsExactly("{\"max_interval\":\"2\"}|1");
        rig.sql(RESUME);
        rig.write("DELETE FROM $DB.t WHERE id = 1");
        rig.expect(ROWS, "2");

        rig.sql("DROP JOB WHERE jobname = 'j'");
        rig.stop();
        rig.start();
        rig.refused(rig.root(), RESUME).hasMessageContaining("job not exist, jobName: j");
        assertThat(rig.sql(ROWS)).containsExactly("2");
    }

    @Test
    void aSourceOutageIsRetriedUntilItEndsOrTheJobIsPaused() throws Exception {
        try (FaultProxy proxy = FaultProxy.to(rig.source.port())) {
            rig.sql(rig.createJob("j", "").replace(":" + rig.source.port(), ":" + proxy.port()));
            rig.expect(ROWS, "1");
            proxy.refuse();
            proxy.cut();
            rig.expectStatus("PAUSED", "GET_REMOTE_DATA_ERROR");
            proxy.resume();
            rig.expect("SELECT Status, ErrorMsg, FailedTaskCount > 0 FROM " + Rig.JOBS, "RUNNING||1");

            proxy.refuse();
            proxy.cut();
            rig.expectStatus("PAUSED", "GET_REMOTE_DATA_ERROR");
            rig.sql(PAUSE);
            rig.expectStatus("PAUSED", "MANUAL_PAUSE_ERR", "Last error");
            assertThat(Thread.getAllStackTraces().keySet())
                    .map(Thread::getName)
                    .doesNotContain(
                            "job-" + rig.sql("SELECT Id FROM " + Rig.JOBS).get(0));
        }
    }

    @Test
    void theAdministratorSeesPausesAndDropsJobsWhileDorisIsDown() throws Exception {
        rig.sql(rig.createJob("j", ""));
        rig.expect(ROWS, "1");
        rig.doris.faults().down();
        assertThatThrownBy(() -> rig.connect("root", rig.doris.password(), ""))
                .hasMessageContaining("Doris, which verifies logins, does not answer");
        assertThatThrownBy(() -> rig.connect("keeper", "wrong", "")).hasMessageContaining("Access denied");
        Connection keeper = rig.administrator();
        rig.sql(keeper, PAUSE);
        assertThat(
                        rig.sql(
                                keeper,
                                "SELECT Name, Status FROM jobs(\"type\"=\"insert\") WHERE Name = \"j\" AND Id > 2 AND FailedTaskCount < '100'"))
                .containsExactly("j|PAUSED");
        rig.refused(keeper, "DROP DATABASE $DB").hasMessageContaining("never reaches Doris");

        rig.sql(keeper, "DROP JOB WHERE jobname = 'j'");
        assertThat(rig.sql(keeper, "SHOW WARNINGS").toString()).contains("retried");
        rig.stop();
        assertThat(storedJobs()).containsExactly("1");
        rig.doris.faults().up();
        rig.start();
        assertThat(rig.sql("SELECT Name FROM " + Rig.JOBS)).isEmpty();
        Rig.eventually(() -> assertThat(storedJobs()).containsExactly("0"));
    }

    private List<String> storedJobs() throws SQLException {
        try (Connection store =
                DriverManager.getConnection("jdbc:sqlite:" + rig.config().resolveSibling("data/jobs.db"))) {
            return rig.sql(store, "SELECT COUNT(*) FROM job_records");
        }
    }

    @Test
    void aFailedCreateLeavesNoJobAndNoTable() throws Exception {
        rig.refused(rig.root(), rig.createJob("j", "").replace("num' = '1'", "num' = '3'"))
                .hasMessageContaining("replication");
        assertThat(rig.sql("SHOW TABLES FROM $DB")).isEmpty();
        assertThat(storedJobs()).containsExactly("0");
    }

    @Test
    void aCreateJobOutlivesASessionThatDorisClosesBeforeItsCreateTable() throws Exception {
        Hold held = rig.doris.faults().holdStatement(Pattern.compile("wait_timeout = 2"));
        Connection creator = rig.connect("root", rig.doris.password(), "");
        var create = new FutureTask<>(() -> rig.sql(creator, rig.createJob("j", "")));
        new Thread(create).start();
        try (Connection doris = rig.doris.connect()) {
            Rig.eventually(() -> assertThat(held.reached()).isTrue());
            List<String> sessions = rig.sql(doris, "SHOW PROCESSLIST").stream()
                    .filter(session -> session.contains("|" + rig.database + "|"))
                    .toList();
            assertThat(sessions).isNotEmpty();
            for (String session : sessions) {
                rig.sql(doris, "KILL " + Splitter.on('|').splitToList(session).get(1));
            }
        } finally {
            held.release();
        }
        create.get();
        assertThat(rig.sql(creator, "SHOW TABLES FROM $DB")).containsExactly("t");
    }

    @Test
    void aFinishedJobRunsAgainOnResync() throws Exception {
        rig.sql(rig.createJob("j", "").replace("'initial'", "'snapshot'"));
        rig.expectStatus("FINISHED");
        rig.write("UPDATE $DB.t SET id = 5");
        rig.refused(rig.root(), RESUME).hasMessageContaining("RESYNC JOB");
        rig.sql("RESYNC JOB WHERE jobname = 'j'");
        rig.expect(ROWS, "5");
    }

    @Test
    void aFilteredRowCanBeLookedUpByKey() throws Exception {
        rig.sql(
                "CREATE TABLE $DB.t (id INT NOT NULL, v VARCHAR(4)) UNIQUE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 1 PROPERTIES ('replication_num' = '1')");
        rig.write("INSERT INTO $DB.t VALUES (2, 'far too long'), (3, '')");
        rig.sql(rig.createJob("j", "").replace("num' = '1'", "num' = '1', 'load.max_filter_ratio' = '0.9'"));
        rig.expect(
                "SELECT TableName, Reason LIKE '%too long%' FROM job_filtered_rows('job'='j') WHERE RowKey LIKE '%2%'",
                "t|1");
        rig.expect(ROWS, "1", "3");
    }

    @Test
    void aCheckEndsWhenItsClientLeaves() throws Exception {
        rig.write("INSERT INTO $DB.t SELECT seq, '' FROM $DB.seq_2_to_100000");
        // Starting at the latest position leaves every row to a check that the throttle makes last 100 s.
        rig.sql(rig.createJob("j", ", 'snapshot_max_rows_per_second' = '1000'").replace("'initial'", "'latest'"));
        String checks = "SELECT COUNT(*) FROM tasks('type'='insert') WHERE RunningOffset LIKE '%check%'";
        try (Upstream client = Upstream.connect("127.0.0.1", rig.port(), Duration.ofSeconds(30))) {
            client.login("root", rig.doris.password(), "");
            client.channel().resetSequence();
            client.channel().send(CommandCode.query("CHECK JOB WHERE jobname = 'j'"));
            rig.expect(checks, "1");
        }
        rig.expect(checks, "0");
        rig.expectStatus("RUNNING");
    }

    @Test
    void aJobOfManyTablesListsThemAll() throws Exception {
        rig.source.execute(IntStream.range(0, 100)
                .mapToObj(i -> "CREATE TABLE " + rig.database + ".heap" + i + " (v INT) ENGINE=MEMORY")
                .toArray(String[]::new));
        rig.sql(rig.createJob("j", ""));
        assertThat(rig.sql("SELECT COUNT(DISTINCT TableName) FROM job_tables('job'='j')"))
                .containsExactly("101");
    }
}
