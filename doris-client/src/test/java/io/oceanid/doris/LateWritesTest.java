package io.oceanid.doris;

import static io.oceanid.doris.TestCluster.ID;
import static io.oceanid.doris.TestCluster.column;
import static io.oceanid.doris.TestCluster.load;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.oceanid.sandbox.doris.DorisOptions;
import io.oceanid.sandbox.doris.DorisVersion;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.Failure;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What keeps a write from landing long after it was allowed. */
class LateWritesTest {
    private static final List<DorisColumn> COLUMNS = List.of(ID, column("v", "int"));
    private static final String ROW = "{\"id\":1,\"v\":7}";

    private static TestCluster cluster;

    private final String table = cluster.create(COLUMNS);
    private final List<String> changed = new CopyOnWriteArrayList<>();

    @BeforeAll
    static void start(@TempDir Path dir) throws SQLException {
        cluster = new TestCluster(dir, DorisVersion.V4, DorisOptions.defaults());
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private Doris guardedBy(Runnable beforeWrite) {
        return cluster.doris.guardedBy(new WriteGuard() {
            @Override
            public void beforeWrite() {
                beforeWrite.run();
            }

            @Override
            public void afterChange(String name) {
                changed.add(name);
            }
        });
    }

    @Test
    void theGuardIsAskedWhenDorisHasBegunTheLoadAndHasNoRows() {
        Load load = load(table, COLUMNS, false, ROW);
        Doris guarded = guardedBy(() -> {
            if ("PREPARE".equals(cluster.standIn.labels("db").get(load.label()))) {
                throw Failure.needsPerson("not yours");
            }
        });

        assertThatThrownBy(() -> guarded.loader("db").load(load)).hasMessage("not yours");

        assertThat(cluster.loader.fence(table, load.label()).fresh()).isTrue();
        assertThat(cluster.contents(table)).isEmpty();
    }

    @Test
    void anObserverCanWithholdTheRowsToo() {
        StreamLoader.Observer tooOld = new StreamLoader.Observer() {
            @Override
            public void beforeRows() {
                throw Failure.needsPerson("too old");
            }
        };

        assertThatThrownBy(() -> cluster.loader.load(load(table, COLUMNS, false, ROW), tooOld))
                .hasMessage("too old");
        assertThat(cluster.contents(table)).isEmpty();
    }

    @Test
    void onlyAnAttemptOfUnknownOutcomeIsReported() {
        AtomicInteger unanswered = new AtomicInteger();
        StreamLoader.Observer counting = new StreamLoader.Observer() {
            @Override
            public void unanswered() {
                unanswered.incrementAndGet();
            }
        };
        cluster.standIn.faults().tooManyVersions(1);
        cluster.loader.load(load(table, COLUMNS, false, ROW), counting);
        assertThat(unanswered).hasValue(0);

        cluster.standIn.faults().loseReplies(1);
        cluster.loader.load(load(table, COLUMNS, false, ROW), counting);
        assertThat(unanswered).hasValue(1);
    }

    @Test
    void aFenceTellsOneHolderFromAnother() {
        LabelHolder first = cluster.loader.fence(table, "held");
        assertThat(cluster.loader.fence(table, "held")).isEqualTo(new LabelHolder(first.transaction(), false, true));

        cluster.standIn.faults().holdPublishing(true);
        cluster.standIn.faults().publishTimeout(1);
        LabelHolder second = cluster.loader.fence(table, "unpublished");
        assertThat(second.transaction()).isGreaterThan(first.transaction());
        assertThat(second.visible()).isFalse();
        assertThat(cluster.loader.fence(table, "unpublished"))
                .isEqualTo(new LabelHolder(second.transaction(), false, false));
        cluster.standIn.faults().clear();
    }

    @Test
    void dorisHangsUpOnASenderThatFreezesAfterItsGuardAgreed() {
        cluster.loader.load(load(table, COLUMNS, false, ROW));
        long began = System.nanoTime();
        Doris frozen = guardedBy(() -> {
            List<String> before = sessions();
            await().atMost(Duration.ofMinutes(1)).until(() -> !sessions().containsAll(before));
        });

        assertThatThrownBy(() -> frozen.database("db").tables().truncate(table))
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(failure.retryable()).isTrue());

        assertThat(System.nanoTime() - began)
                .as("the wait for a statement that may be on its way")
                .isGreaterThanOrEqualTo(Ddl.WINDOW.toNanos());
        assertThat(cluster.contents(table)).containsExactly("7");
        assertThat(changed).isEmpty();
    }

    private static List<String> sessions() {
        return cluster.values("SHOW PROCESSLIST", 2);
    }
}
