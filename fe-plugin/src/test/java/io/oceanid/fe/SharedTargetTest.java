package io.oceanid.fe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.oceanid.sandbox.doris.DorisOptions;
import io.oceanid.sandbox.doris.DorisStandIn;
import io.oceanid.sandbox.doris.DorisVersion;
import io.oceanid.sandbox.doris.Faults;
import io.oceanid.sandbox.doris.Hold;
import io.oceanid.sandbox.source.SharedSources;
import io.oceanid.sandbox.source.SourceFlavour;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job never destroys the rows that another job has loaded into its table. */
class SharedTargetTest {
    @TempDir
    Path folder;

    private static void startFirstJob(Rig rig) throws SQLException {
        rig.write("CREATE TABLE $DB.theirs (id INT PRIMARY KEY, v VARCHAR(20))");
        rig.write("INSERT INTO $DB.theirs VALUES (2, 'two')");
        rig.sql(rig.createJob("j", ", 'include_tables' = 't'"));
        rig.expect("SELECT Phase FROM job_tables()", "STREAM");
    }

    private static void startSecondJob(Rig rig, String target) throws SQLException {
        rig.sql(rig.createJob("k", ", 'include_tables' = 'theirs', 'table.theirs.target_table' = '" + target + "'"));
        rig.expect("SELECT Phase FROM job_tables('job' = 'k')", "STREAM");
    }

    @Test
    void namesThatDifferInCaseAreOneTableWhereDorisIgnoresCase() throws Exception {
        DorisStandIn doris = DorisStandIn.start(
                folder.resolve("doris"),
                DorisVersion.V4,
                DorisOptions.defaults().withLowerCaseTableNames(2));
        try (Rig rig = new Rig(folder, doris, SharedSources.get(SourceFlavour.MARIADB), "", "")) {
            startFirstJob(rig);
            startSecondJob(rig, "T");

            rig.sql("REPAIR JOB WHERE jobname = 'j'");
            assertThat(rig.sql("SELECT id FROM $DB.t ORDER BY id")).containsExactly("1", "2");
            rig.write("TRUNCATE $DB.t");
            rig.expectStatus("PAUSED", "another job feeds it too");
        }
    }

    @Test
    void twoJobsShareATableOnlyIfTheSecondNamesIt() throws Exception {
        try (Rig rig = new Rig(folder, DorisVersion.V4)) {
            startFirstJob(rig);

            rig.refused(rig.root(), rig.createJob("k", ", 'include_tables' = 't'"))
                    .hasMessageContaining("table.t.target_table");
            rig.sql(rig.createJob("k", ", 'include_tables' = 't', 'table.t.target_table' = 't'"));
        }
    }

    /** Sends a statement, and returns once it waits for a statement to Doris that is held. */
    private static FutureTask<List<String>> sendUntilHeld(Rig rig, String sql, Hold held) throws SQLException {
        Connection connection = rig.connect("root", rig.doris.password(), "");
        var statement = new FutureTask<>(() -> rig.sql(connection, sql));
        new Thread(statement).start();
        Rig.eventually(() -> assertThat(held.reached()).isTrue());
        return statement;
    }

    @Test
    void anAlterJobDoesNotGetATableThatAnotherJobTookDuringItsChecks() throws Exception {
        try (Rig rig = new Rig(folder, DorisVersion.V4)) {
            startFirstJob(rig);
            rig.write("CREATE TABLE $DB.unhurried LIKE $DB.t");
            rig.sql("CREATE TABLE $DB.unhurried LIKE $DB.t");
            rig.sql("PAUSE JOB WHERE jobname = 'j'");

            // A listing has shown "theirs" to be missing by the time this table is described.
            Hold held = rig.doris.faults().holdStatement(Pattern.compile("unhurried"));
            var alter = sendUntilHeld(
                    rig, "ALTER JOB j FROM MYSQL ('include_tables' = 't,theirs,unhurried') TO DATABASE $DB", held);
            try {
                rig.sql(rig.createJob("k", ", 'include_tables' = 'theirs'"));
            } finally {
                held.release();
            }

            assertThatThrownBy(alter::get).hasMessageContaining("table.theirs.target_table");
            assertThat(rig.sql("SELECT TableName FROM job_tables('job' = 'j')")).containsExactly("t");
        }
    }

    @Test
    void aLaterTableStaysOutOfTheTableOfAJobThatIsBeingCreated() throws Exception {
        try (Rig rig = new Rig(folder, DorisVersion.V4)) {
            rig.sql(rig.createJob("j", ""));
            rig.write("CREATE DATABASE $DB_other");
            rig.write("CREATE TABLE $DB_other.late AS SELECT 2 AS id");
            rig.write("ALTER TABLE $DB_other.late ADD PRIMARY KEY (id)");

            Hold held = rig.doris.faults().holdStatement(Pattern.compile("CREATE TABLE.*`late`"));
            var create = sendUntilHeld(rig, rig.createJob("k", "").replace("'$DB'", "'$DB_other'"), held);
            try {
                rig.write("CREATE TABLE $DB.late (PRIMARY KEY (id)) AS SELECT 1 AS id");
                rig.expect("SELECT Name FROM " + Rig.JOBS + " WHERE FailedTaskCount > 0", "j");
            } finally {
                held.release();
            }
            create.get();

            rig.expect("SELECT Phase FROM job_tables('job' = 'j') WHERE Problem LIKE '%another job loads%'", "SKIPPED");
            rig.expect("SELECT id FROM $DB.late", "2");
        }
    }

    @Test
    void ofJobsThatAreCreatedAtOnceOnlyOneGetsTheTable() throws Exception {
        try (Rig rig = new Rig(folder, DorisVersion.V4)) {
            // With the table in place, no CREATE TABLE fails for the jobs that come second.
            rig.sql("CREATE TABLE $DB.t (id INT, v VARCHAR(80)) UNIQUE KEY (id) DISTRIBUTED BY HASH (id) BUCKETS 1"
                    + " PROPERTIES ('replication_num' = '1')");
            List<FutureTask<String>> creates = new ArrayList<>();
            for (String job : List.of("a", "b", "c", "d")) {
                Connection connection = rig.connect("root", rig.doris.password(), "");
                creates.add(new FutureTask<>(() -> {
                    try {
                        rig.sql(connection, rig.createJob(job, ""));
                        return "created";
                    } catch (SQLException refused) {
                        return refused.getMessage();
                    }
                }));
            }
            creates.forEach(create -> new Thread(create).start());

            assertThat(creates)
                    .map(FutureTask::get)
                    .containsOnlyOnce("created")
                    .allMatch(outcome -> outcome.equals("created") || outcome.contains("which another job loads"));
            assertThat(rig.sql("SELECT Name FROM " + Rig.JOBS)).hasSize(1);
        }
    }

    @Test
    void theRowsOfADroppedJobStayUntilTheTableIsHandedOver() throws Exception {
        try (Rig rig = new Rig(folder, DorisVersion.V4)) {
            startFirstJob(rig);
            startSecondJob(rig, "t");
            rig.sql("DROP JOB WHERE jobname = 'k'");
            rig.stop();
            rig.start();

            rig.sql("REPAIR JOB WHERE jobname = 'j'");
            assertThat(rig.sql("SELECT id FROM $DB.t ORDER BY id")).containsExactly("1", "2");
            rig.write("TRUNCATE $DB.t");
            rig.expectStatus("PAUSED", "a job that has been dropped");

            rig.sql("RESYNC JOB WHERE jobname = 'j' AND tablename = 't'");
            rig.expect("SELECT Phase, Problem FROM job_tables()", "STREAM|");
            rig.write("INSERT INTO $DB.t VALUES (3, 'three')");
            rig.write("TRUNCATE $DB.t");
            rig.write("INSERT INTO $DB.t VALUES (4, 'four')");
            rig.expect("SELECT id FROM $DB.t", "4");
        }
    }

    @Test
    void aRepairThatIsUnderWayStopsDeletingOnceAnotherJobFeedsTheTable() throws Exception {
        try (Rig rig = new Rig(folder, DorisVersion.V4)) {
            startFirstJob(rig);
            rig.sql("INSERT INTO $DB.t VALUES (2, 'two')");
            // A repair waits for the stream before it believes a difference, so a held load holds the repair.
            Faults.DelayedLoad held = rig.doris.faults().delayNextLoad(false);
            rig.write("UPDATE $DB.t SET v = 'uno'");
            held.received().get();
            Connection other = rig.connect("root", rig.doris.password(), "");
            FutureTask<List<String>> repair = new FutureTask<>(() -> rig.sql(other, "REPAIR JOB WHERE jobname = 'j'"));
            new Thread(repair).start();
            rig.expect(
                    "SELECT COUNT(*) FROM tasks('type' = 'insert') WHERE RunningOffset LIKE '%check%' AND LoadStatistic NOT LIKE '%cannedRows\":0,%'",
                    "1");

            startSecondJob(rig, "t");
            held.release().get();

            assertThat(repair.get()).singleElement().asString().startsWith("t|1|2|0|1|0|");
            assertThat(rig.sql("SELECT id FROM $DB.t ORDER BY id")).containsExactly("1", "2");
        }
    }
}
