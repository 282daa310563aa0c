package io.oceanid.cdc.read;

import io.oceanid.cdc.state.TargetId;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a reader stops waiting for a turn, and sets its target aside. A turn is slow only beside quicker ones:
 * if Doris is slow for every table, going on without one of them gains nothing. Times are in nanoseconds.
 */
final class SlowTurns {
    static final Duration LEAST = Duration.ofSeconds(5);
    static final int MOST_ASIDE = 16;

    private static final int TIMES_THE_LAST_TURN = 3;

    /** The next oldest turn may only have waited for the slow one's places in the budget, so it gets time to end. */
    private static final Duration BETWEEN = Duration.ofSeconds(1);

    private record Turn(long since, long bytes) {}

    private final long mostBytes;

    /** Oldest first. */
    private final Map<TargetId, Turn> awaited = new LinkedHashMap<>();

    private final Map<TargetId, Turn> aside = new HashMap<>();
    private long lastTook;
    private @Nullable Long lastSetAside;

    /** @param mostBytes no further turn is set aside while those that are hold this much */
    SlowTurns(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    void began(TargetId target, long bytes, long now) {
        awaited.put(target, new Turn(now, bytes));
    }

    /** Returns false if the turn was set aside. */
    boolean ended(TargetId target, long now) {
        aside.remove(target);
        Turn turn = awaited.remove(target);
        if (turn != null) {
            lastTook = now - turn.since();
        }
        return turn != null;
    }

    /** Sets the oldest turn aside if it is slow, and returns its target. */
    @Nullable
    TargetId setAside(long now) {
        if (awaited.isEmpty() || (lastSetAside != null && now - lastSetAside < BETWEEN.toNanos())) {
            return null;
        }
        Map.Entry<TargetId, Turn> oldest = awaited.entrySet().iterator().next();
        if (now - oldest.getValue().since() < Math.max(LEAST.toNanos(), TIMES_THE_LAST_TURN * lastTook)
                || aside.size() == MOST_ASIDE
                || aside.values().stream().mapToLong(Turn::bytes).sum() >= mostBytes) {
            return null;
        }
        TargetId target = oldest.getKey();
        aside.put(target, oldest.getValue());
        awaited.remove(target);
        lastSetAside = now;
        return target;
    }
}
