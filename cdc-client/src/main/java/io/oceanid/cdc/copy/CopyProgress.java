package io.oceanid.cdc.copy;

import io.oceanid.cdc.state.Splits;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts how many of a source table's rows a copy has passed, including those that are not loaded yet. The figure is only
 * shown to people: it is never stored, and no decision rests on it.
 */
final class CopyProgress {
    private final boolean throttled;
    private final boolean filtered;
    private final AtomicLong counted;
    private volatile int smallestSplit;
    private volatile long fullSplits;
    private volatile long atLeast;

    CopyProgress(boolean throttled, boolean filtered, int splitSize, Splits resumed) {
        this.throttled = throttled;
        this.filtered = filtered;
        smallestSplit = splitSize;
        counted = new AtomicLong(resumed.rows());
        loaded(resumed);
    }

    /** Called by one thread at a time. */
    void cut(int rows) {
        smallestSplit = Math.min(smallestSplit, rows);
    }

    void read(int rows) {
        if (!throttled) {
            counted.addAndGet(rows);
        }
    }

    /** A throttled reader takes a split in one burst and then waits, so its rows are counted as the throttle admits them. */
    void admitted(int rows) {
        counted.addAndGet(rows);
    }

    /** Readers on Flink report only their loads, and the rows that a filter leaves out reach no reader. */
    void loaded(Splits splits) {
        fullSplits = Math.max(fullSplits, splits.finishedSplits() - (splits.allCut() ? 1 : 0));
        atLeast = Math.max(atLeast, throttled ? 0 : splits.rows());
    }

    long rows() {
        return Math.max(Math.max(counted.get(), atLeast), filtered ? fullSplits * smallestSplit : 0);
    }
}
