package io.oceanid.cdc.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.types.TableModel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RebuildLimitTest {
    private static final TableModel ONE = new TableModel("shop", "t", List.of(), List.of("a"), "utf8mb4");
    private static final TableModel OTHER = new TableModel("shop", "t", List.of(), List.of("b"), "utf8mb4");

    private Instant now = Instant.parse("2027-01-01T00:00:00Z");
    private final RebuildLimit limit = new RebuildLimit(() -> now);

    @Test
    void rebuildsThatNeverFinishSlowDownAndThenStop() {
        Instant began = now;
        int starts = 0;
        while (starts < 100 && startWhenDue(ONE)) {
            starts++;
        }

        assertThat(starts).isEqualTo(RebuildLimit.MAX_UNFINISHED);
        assertThat(Duration.between(began, now)).isBetween(Duration.ofMinutes(8), Duration.ofMinutes(9));
    }

    @Test
    void rebuildsThatFinishOrFindANewShapeAreNeverHeldUp() {
        Instant began = now;
        for (int i = 0; i < 50; i++) {
            assertThat(startWhenDue(ONE)).isTrue();
            limit.finished("t");
        }
        for (int i = 0; i < 50; i++) {
            assertThat(startWhenDue(i % 2 == 0 ? ONE : OTHER)).isTrue();
        }

        assertThat(now).isEqualTo(began);
    }

    @Test
    void aMismatchSurvivesOnlyInARowWrittenSinceTheFirst() {
        assertThat(mismatch(now)).isFalse();
        startWhenDue(ONE);

        assertThat(mismatch(now.minusSeconds(5))).isFalse();
        assertThat(mismatch(now)).isTrue();
    }

    @Test
    void aMismatchIsNewAfterAnotherShapeOrADay() {
        assertThat(mismatch(now)).isFalse();
        startWhenDue(OTHER);
        assertThat(mismatch(now)).isFalse();

        now = now.plus(Duration.ofHours(25));
        assertThat(mismatch(now)).isFalse();
    }

    private boolean mismatch(Instant committed) {
        return limit.survivedRebuild("t", ONE, committed.toEpochMilli() * 1000);
    }

    private boolean startWhenDue(TableModel model) {
        while (!limit.isDue("t")) {
            now = now.plusSeconds(1);
        }
        return limit.tryStart("t", model);
    }
}
