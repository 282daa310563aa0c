package io.oceanid.cdc.table;

import io.oceanid.types.TableModel;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps a table from being rebuilt in a loop. It counts only while the table keeps its shape, since a new shape gives
 * a rebuild something new to find. The counts last for one run of the job. Thread-safe.
 */
public final class RebuildLimit {
    /** With the pauses between them, so many take over eight minutes, which lets a burst of DDL pass. */
    static final int MAX_UNFINISHED = 12;

    private static final int WITHOUT_PAUSE = 3;

    /** A rebuild did cure a mismatch that stays away for this long. */
    private static final Duration MISMATCH_MEMORY = Duration.ofDays(1);

    private record Unfinished(TableModel model, int count, Instant nextStart) {}

    private record Mismatch(TableModel model, Instant seen) {}

    private final InstantSource clock;
    private final Map<String, Unfinished> unfinished = new HashMap<>();
    private final Map<String, Mismatch> mismatches = new HashMap<>();

    RebuildLimit(InstantSource clock) {
        this.clock = clock;
    }

    /** Notes that a row does not fit the model, and answers whether a rebuild has been tried for that already. */
    synchronized boolean survivedRebuild(String table, TableModel model, long commitMicros) {
        Instant now = clock.instant();
        Mismatch first = mismatches.get(table);
        if (first == null
                || !first.model().sameShape(model)
                || first.seen().plus(MISMATCH_MEMORY).isBefore(now)) {
            mismatches.put(table, new Mismatch(model, now));
            return false;
        }
        // A watermark without a cut can replay rows that are older than the rebuild. MySQL logs whole seconds.
        return commitMicros / 1_000_000 >= first.seen().getEpochSecond();
    }

    /** Whether the pause after the table's last unfinished start is over. */
    synchronized boolean isDue(String table) {
        Unfinished last = unfinished.get(table);
        return last == null || !clock.instant().isBefore(last.nextStart());
    }

    /** Notes that the table starts a snapshot, unless too many have come to nothing. */
    synchronized boolean tryStart(String table, TableModel model) {
        mismatches.computeIfPresent(table, (name, first) -> first.model().sameShape(model) ? first : null);
        Unfinished last = unfinished.remove(table);
        int count = last != null && last.model().sameShape(model) ? last.count() + 1 : 1;
        if (count > MAX_UNFINISHED) {
            return false;
        }
        long pause = count < WITHOUT_PAUSE || count == MAX_UNFINISHED ? 0 : 1L << (count - WITHOUT_PAUSE);
        unfinished.put(table, new Unfinished(model, count, clock.instant().plusSeconds(pause)));
        return true;
    }

    /** The table has caught up after its snapshot, and its rows are in place. */
    public synchronized void finished(String table) {
        unfinished.remove(table);
    }
}
