package io.oceanid.cdc.copy;

import com.google.common.base.Suppliers;
import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.report.OffsetJson;
import io.oceanid.cdc.state.Splits;
import io.oceanid.cdc.state.TableId;
import io.oceanid.source.Source;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.snapshot.KeyBound;
import io.oceanid.source.snapshot.SnapshotReader;
import io.oceanid.source.snapshot.Split;
import io.oceanid.types.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One table's copy in progress: cuts splits as workers ask for them, and knows which are still open. */
final class TableCopy {
    static final Comparator<TableCopy> SMALLEST_FIRST =
            Comparator.comparingLong(TableCopy::size).thenComparing(TableCopy::feed);

    private final TableId feed;
    private final CopyAssignment assignment;
    private final Supplier<SnapshotReader> reader;
    private final Splits resumed;
    private final CopyProgress progress;

    /** Held while the source looks for a bound, which must not hold up a checkpoint. */
    private final Object cutLock = new Object();

    private final Deque<Split> unread;
    private final List<Split> open;
    private @Nullable KeyBound cutUpTo;
    private boolean allCut;
    private boolean readable;
    private long finishedSplits;
    private long rows;
    private long rowsCut;
    private boolean stopped;
    private @Nullable Failure failure;

    TableCopy(TableId feed, CopyAssignment assignment, Source source, Splits resumed, int splitSize) {
        this.feed = feed;
        this.assignment = assignment;
        reader = Suppliers.memoize(() -> assignment.reader(source));
        this.resumed = resumed;
        progress = new CopyProgress(
                assignment.maxRowsPerSecond() > 0, assignment.shaping().where() != null, splitSize, resumed);
        unread = new ArrayDeque<>(resumed.open());
        open = new ArrayList<>(resumed.open());
        cutUpTo = resumed.cutUpTo();
        allCut = resumed.allCut();
        finishedSplits = resumed.finishedSplits();
        rows = resumed.rows();
        rowsCut = rows;
    }

    CopyProgress progress() {
        return progress;
    }

    TableId feed() {
        return feed;
    }

    CopyAssignment assignment() {
        return assignment;
    }

    /**
     * The table's size in rows, by which copies are ordered. The source's estimate can be far too low, so it is raised
     * as splits are cut. It rises in powers of two, so that two tables seldom change places in the order.
     */
    synchronized long size() {
        return rowsCut <= resumed.estimatedRows() ? resumed.estimatedRows() : 2 * Long.highestOneBit(rowsCut);
    }

    synchronized boolean hasUnreadSplits() {
        return !stopped && failure == null && (!allCut || !unread.isEmpty());
    }

    /** The next split to read; null if there is none. */
    @Nullable
    Split nextSplit(Binlog binlog, int maxRows) {
        synchronized (cutLock) {
            if (!readable) {
                binlog.awaitSnapshotReadable(resumed.watermark());
                readable = true;
            }
            KeyBound after;
            synchronized (this) {
                if (!hasUnreadSplits()) {
                    return null;
                }
                if (!unread.isEmpty()) {
                    return unread.remove();
                }
                after = cutUpTo;
            }
            int size = reader.get().rowsThatFit(after, maxRows);
            Split split = reader.get().splitAfter(after, size);
            progress.cut(size);
            synchronized (this) {
                open.add(split);
                cutUpTo = split.upTo();
                allCut = split.upTo() == null;
                rowsCut += allCut ? 0 : size;
            }
            return split;
        }
    }

    /** Takes back splits that their reader did not finish. */
    synchronized void readAgain(List<Split> splits) {
        unread.addAll(splits);
    }

    /** Reports under the lock, so that progress is stored in the order in which it was made. */
    synchronized void loaded(SplitCoordinator.Loaded part, Consumer<Event> report) {
        String finished =
                part.finished().isEmpty() ? "" : OffsetJson.splits(assignment.model(), finishedSplits, part.finished());
        open.removeAll(part.finished());
        finishedSplits += part.finished().size();
        rows += part.counters().rows();
        Splits splits = new Splits(
                resumed.watermark(), List.copyOf(open), cutUpTo, allCut, finishedSplits, rows, resumed.estimatedRows());
        progress.loaded(splits);
        report.accept(
                new Event.SplitsLoaded(feed, splits, part.counters(), finished, part.oneInstant(), part.millis()));
    }

    synchronized void stop() {
        stopped = true;
    }

    synchronized boolean stopped() {
        return stopped;
    }

    synchronized void fail(Failure why) {
        if (!stopped && failure == null) {
            failure = why;
        }
    }

    synchronized Event.CopyEnded ended() {
        return new Event.CopyEnded(feed, allCut && open.isEmpty(), failure);
    }
}
