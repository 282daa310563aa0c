package io.oceanid.cdc.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.cdc.state.TargetId;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlowTurnsTest {
    private static final long SECOND = 1_000_000_000;
    private static final long LEAST = SlowTurns.LEAST.toNanos();
    private static final TargetId A = new TargetId("a");
    private static final TargetId B = new TargetId("b");

    private final SlowTurns turns = new SlowTurns(100);

    @Test
    void theOldestTurnIsSetAsideAndTheNextGetsTimeToEnd() {
        turns.began(A, 1, 0);
        turns.began(B, 1, 0);
        assertThat(turns.setAside(LEAST - 1)).isNull();
        assertThat(turns.setAside(LEAST)).isEqualTo(A);
        assertThat(turns.setAside(LEAST + SECOND / 2)).isNull();
        assertThat(turns.ended(B, LEAST + SECOND / 2)).isTrue();
        assertThat(turns.ended(A, 30 * SECOND)).isFalse();
    }

    @Test
    void aTurnIsNotSlowIfTheOthersTakeAsLong() {
        turns.began(A, 1, 0);
        turns.ended(A, 10 * SECOND);
        turns.began(B, 1, 10 * SECOND);
        assertThat(turns.setAside(35 * SECOND)).isNull();
        assertThat(turns.setAside(40 * SECOND)).isEqualTo(B);
    }

    @Test
    void aTurnThatWasSetAsideDoesNotExcuseTheNext() {
        turns.began(A, 1, 0);
        turns.setAside(LEAST);
        turns.ended(A, 30 * SECOND);
        turns.began(A, 1, 30 * SECOND);
        assertThat(turns.setAside(30 * SECOND + LEAST)).isEqualTo(A);
    }

    @Test
    void theBytesThatAreSetAsideAreBounded() {
        turns.began(A, 100, 0);
        turns.began(B, 1, 0);
        turns.setAside(LEAST);
        assertThat(turns.setAside(2 * LEAST)).isNull();
        turns.ended(A, 2 * LEAST);
        assertThat(turns.setAside(2 * LEAST)).isEqualTo(B);
    }

    @Test
    void soIsTheirNumber() {
        IntStream.range(0, 64).forEach(table -> turns.began(new TargetId("t" + table), 1, 0));
        assertThat(IntStream.range(1, 64)
                        .mapToObj(look -> turns.setAside(look * LEAST))
                        .filter(Objects::nonNull))
                .hasSize(SlowTurns.MOST_ASIDE);
    }
}
