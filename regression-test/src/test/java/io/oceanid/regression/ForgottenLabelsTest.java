package io.oceanid.regression;

import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.sandbox.doris.DorisStandIn;
import io.oceanid.sandbox.doris.DorisVersion;
import io.oceanid.sandbox.doris.Faults;
import io.oceanid.sandbox.source.SourceFlavour;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A load is held back on its way to Doris, and Doris forgets labels meanwhile. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ForgottenLabelsTest {
    private static final String REFUSED = "Label Already Exists";

    private Stack stack;
    private DorisStandIn doris;

    @BeforeAll
    void start() {
        stack = Stack.sandbox("forgotten-labels", SourceFlavour.MARIADB, DorisVersion.V4);
        doris = stack.sandbox().doris();
    }

    @AfterEach
    void clearFaults() {
        doris.faults().clear();
    }

    @AfterAll
    void stop() throws IOException {
        stack.close();
    }

    /** Tables t10, t11 and so on, with a row each. */
    private JobFixture streaming(String name, int tables) throws SQLException {
        JobFixture job = new JobFixture(stack, name);
        for (int i = 10; i < 10 + tables; i++) {
            job.write("CREATE TABLE t" + i + " (id INT PRIMARY KEY, v INT)");
            job.write("INSERT INTO t" + i + " VALUES (1, 1)");
        }
        job.create(Map.of("snapshot_parallelism", "1", "check_repair", "all"));
        job.awaitStreaming();
        return job;
    }

    private void forgetEveryLabel() {
        doris.faults().labelLimit(0);
        doris.sweepLabels();
        doris.faults().labelLimit(2000);
    }

    @Test
    void theOpenLabelIsFencedThoughThoseBeforeItAreForgotten() throws Exception {
        try (JobFixture job = streaming("while_down", 30)) {
            Faults.DelayedLoad late = doris.faults().onlyTable("t39").delayNextLoad();
            // One batch has many loads for each lane, and the last is held back.
            job.write("BEGIN");
            for (int i = 10; i < 40; i++) {
                job.write("UPDATE t" + i + " SET v = 2");
            }
            job.write("COMMIT");
            late.received().get(2, TimeUnit.MINUTES);
            stack.server().kill();
            forgetEveryLabel();
            job.write("UPDATE t39 SET v = 3");
            stack.killServer();
            job.awaitEqual();

            assertThat(late.release().get(1, TimeUnit.MINUTES)).isEqualTo(REFUSED);
        }
    }

    @Test
    void aSplitIsReadAgainThoughTheLoadsAfterItsOpenOneHaveCommitted() throws Exception {
        try (JobFixture job = new JobFixture(stack, "overtaken")) {
            // Each table is one split of two loads.
            for (String table : List.of("a", "b")) {
                job.write("CREATE TABLE " + table + " (id INT PRIMARY KEY, v TEXT)");
                job.write("INSERT INTO " + table + " SELECT n, REPEAT('x', 9000) FROM " + JobFixture.NUMBERS);
            }
            Faults.DelayedLoad late = doris.faults().delayNextLoad();
            job.create(Map.of("snapshot_parallelism", "1", "check_interval", "off"));
            late.received().get(2, TimeUnit.MINUTES);
            job.eventually(() ->
                    assertThat(job.tables("Phase")).containsExactlyInAnyOrder(List.of("SNAPSHOT"), List.of("STREAM")));
            job.awaitRows(
                    "SELECT COUNT(*) > 1000 FROM (SELECT id FROM a UNION ALL SELECT id FROM b) loaded",
                    List.of(List.of("1")));

            stack.killServer();
            job.awaitEqual();

            assertThat(late.release().get(1, TimeUnit.MINUTES)).isEqualTo(REFUSED);
        }
    }

    @Test
    void aFenceThatIsForgottenIsTakenAgainWithNoRepair() throws Exception {
        try (JobFixture job = streaming("taken_again", 1)) {
            Faults.DelayedLoad late = doris.faults().delayNextLoad();
            job.write("UPDATE t10 SET v = 2");
            String label = late.received().get(2, TimeUnit.MINUTES);
            job.write("UPDATE t10 SET v = 3");
            stack.killServer();
            job.awaitEqual();
            job.run("INSERT INTO t10 (id, v) VALUES (9, 9)");

            forgetEveryLabel();
            job.eventually(() -> assertThat(doris.labels(job.name())).containsEntry(label, "VISIBLE"));

            assertThat(late.release().get(1, TimeUnit.MINUTES)).isEqualTo(REFUSED);
            job.write("UPDATE t10 SET v = 4");
            // Row 9 is only in Doris, so its survival shows that no repair ran.
            job.awaitRows("SELECT v FROM t10 ORDER BY id", List.of(List.of("4"), List.of("9")));
        }
    }

    @Test
    void aFirstAttemptThatLandsLongAfterItsRetryIsRepaired() throws Exception {
        try (JobFixture job = streaming("came_through", 1)) {
            Faults.DelayedLoad late = doris.faults().delayNextLoad(true);
            job.write("UPDATE t10 SET v = 2");
            late.received().get(2, TimeUnit.MINUTES);
            job.awaitEqual();
            job.write("UPDATE t10 SET v = 3");
            job.awaitEqual();

            // The server is held still, or it might take the label again before the load comes.
            stack.server().signal("STOP");
            try {
                forgetEveryLabel();
                assertThat(late.release().get(1, TimeUnit.MINUTES)).isEqualTo("Success");
            } finally {
                stack.server().signal("CONT");
            }

            job.awaitEqual();
        }
    }
}
