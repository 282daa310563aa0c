package io.oceanid.cdc.read;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.decide.FeedFailure;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.Counters;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** What the decider will be told of a closed batch. It is completed as the batch's parts are loaded. Thread-safe. */
public final class BatchReport {
    private final Event.Batch read;
    private final Map<Long, Optional<TargetId>> rereads;
    private final Checkpoint checkpoint;
    private final Map<TableId, Counters> loaded;
    private final Map<TableId, Event.Cascaded> cascaded;
    private final AtomicLong rowsForFilterRatio;

    /**
     * @param read the batch as it was closed, with no failures and no rereads
     * @param rereads the target of each request; empty for one whose feed the reader did not have
     * @param checkpoint from when the batch was closed. A later one may lack a feed that has failed since
     */
    public BatchReport(Event.Batch read, Map<Long, Optional<TargetId>> rereads, Checkpoint checkpoint) {
        this.read = read;
        this.rereads = rereads;
        this.checkpoint = checkpoint;
        loaded = new TreeMap<>(read.loaded());
        cascaded = new TreeMap<>(read.cascaded());
        rowsForFilterRatio = new AtomicLong(read.sourceRows());
    }

    /**
     * Adds the outcome of a turn that began with this batch. It belongs to the turn's first batch, because the
     * checkpoint must not pass any of the turn's rows without it.
     *
     * @param unreadable as {@link PartLoader#unreadable}
     */
    public synchronized void add(Map<TableId, Counters> sent, Set<TableId> unreadable) {
        sent.forEach((feed, counters) -> loaded.merge(feed, counters, Counters::plus));
        unreadable.forEach(feed -> cascaded.putIfAbsent(feed, new Event.Cascaded(false, false)));
    }

    /** Counts rows of a later batch with this one, which reports those of them that Doris has filtered. */
    void countWith(BatchReport later, long rows) {
        long before = later.rowsForFilterRatio.getAndUpdate(own -> Math.max(0, own - rows));
        rowsForFilterRatio.addAndGet(Math.min(rows, before));
    }

    long rowsForFilterRatio() {
        return rowsForFilterRatio.get();
    }

    /**
     * The event, without anything about the targets that have left the reader. Takes a {@link LoadSchedule.Finished}. It
     * has maps of its own, since a turn that was set aside adds its outcome later.
     */
    public synchronized Event.Batch event(Map<TargetId, FeedFailure> failed, Set<TargetId> left) {
        Predicate<TableId> passed =
                feed -> left.isEmpty() || !left.contains(checkpoint.feed(feed).target());
        loaded.keySet().removeIf(passed.negate());
        cascaded.keySet().removeIf(passed.negate());
        Event.Stop stop = read.stop();
        return new Event.Batch(
                read.cursor(),
                read.epoch(),
                read.position(),
                new TreeMap<>(loaded),
                read.sourceRows(),
                new TreeMap<>(cascaded),
                failed,
                new TreeMap<>(
                        Maps.transformValues(rereads, target -> target.isPresent() && !left.contains(target.get()))),
                read.sawDdl(),
                read.renames(),
                stop == null
                        ? null
                        : new Event.Stop(
                                Sets.difference(stop.released(), left).immutableCopy(),
                                stop.notices().stream()
                                        .filter(notice -> passed.test(notice.feed()))
                                        .toList(),
                                stop.before()));
    }
}
