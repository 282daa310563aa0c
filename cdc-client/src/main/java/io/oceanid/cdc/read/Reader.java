package io.oceanid.cdc.read;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.oceanid.cdc.decide.Command;
import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.load.Lines;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.Stage;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.cdc.work.Workers;
import io.oceanid.schema.TableName;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.binlog.BinlogStream;
import io.oceanid.source.binlog.PurgedPosition;
import io.oceanid.source.catalog.Cascade;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Replays the binlog from one cursor into the targets that it is given. It reads on while earlier batches
 * are loaded, for as long as its {@link LoadQueue} has room.
 */
final class Reader implements Workers.Task {
    /** How long past its time a batch waits for its last transaction to end. */
    private static final long BOUNDARY_GRACE_NANOS = Duration.ofMillis(100).toNanos();

    /** How often a position is reported while somebody waits for it. */
    private static final long PROMPT_REPORT_NANOS = Duration.ofMillis(50).toNanos();

    /** Reading the clock is a noticeable part of a one-row event. */
    private static final int EVENTS_PER_CLOCK_READ = 8;

    private static final Duration SLICE = Duration.ofMillis(25);

    private final Readers.Shared job;
    private final int cursor;
    private final ChangeCollector collector;
    private final LoadQueue loads;
    private final BlockingQueue<Command.ToReader> commands = new LinkedBlockingQueue<>();
    private final FlushTimer flushTimer = new FlushTimer(System::nanoTime);
    private volatile boolean stopping;
    private volatile boolean ended;
    private @Nullable BinlogStream stream;

    /** The position that is being verified or opened, or else the last that was reported. */
    private @Nullable BinlogPosition last;

    private long closedAt;
    private long rowsCounted;
    private long epoch;

    /** The epoch of the last read command, whether it has been carried out or not. */
    private long opening;

    private long reportedEpoch;
    private boolean waiting = true;
    private Map<TableName, List<Cascade>> watched = Map.of();

    Reader(Readers.Shared job, int cursor) {
        this.job = job;
        this.cursor = cursor;
        collector = new ChangeCollector(
                job.scope(),
                job.dialect(),
                job.catalog(),
                () -> requireNonNull(stream).position());
        loads = new LoadQueue(job.loader(), job.workers(), collector::remove);
    }

    void send(Command.ToReader command) {
        commands.add(command);
    }

    void stop() {
        stopping = true;
    }

    boolean hasEnded() {
        return ended;
    }

    @Override
    public void run() throws InterruptedException {
        try {
            while (!stopping) {
                Workers.checkStopped();
                BinlogStream open = stream;
                if (open == null || waiting || (!commands.isEmpty() && open.betweenTransactions())) {
                    carryOut(commands.poll(SLICE.toMillis(), TimeUnit.MILLISECONDS));
                } else {
                    advance(open);
                }
            }
            if (stream != null) {
                flush(null);
            }
        } catch (PurgedPosition purged) {
            loads.drain();
            job.inbox().post(new Event.Purged(cursor, opening, requireNonNull(last), purged));
        } finally {
            if (stream != null) {
                stream.close();
            }
            collector.batch().discard();
            ended = true;
            loads.close();
        }
    }

    private void carryOut(Command.@Nullable ToReader command) {
        if (command instanceof Command.Read read) {
            read(read);
        } else if (command instanceof Command.Release release) {
            Set<TargetId> targets = new HashSet<>(release.targets());
            while (commands.peek() instanceof Command.Release more) {
                targets.addAll(more.targets());
                commands.remove();
            }
            flush(targets);
        } else if (command instanceof Command.Reread reread) {
            collector.reread(reread);
        } else if (command instanceof Command.Close) {
            stopping = true;
        }
    }

    private void read(Command.Read read) {
        opening = read.epoch();
        if (stream != null && !read.joins().isEmpty()) {
            closeBatch(null);
        }
        BinlogPosition here = stream == null ? read.from() : stream.position();
        List<BinlogPosition> starts = read.joins().stream()
                .flatMap(join -> join.feeds().values().stream())
                .distinct()
                .toList();
        BinlogPosition from = starts.stream().reduce(here, BinlogPosition::earlierOf);
        if (stream == null || !from.equals(here) || (!starts.isEmpty() && !stream.betweenTransactions())) {
            collector.skipUpTo(here);
            open(from);
        }
        // Verify each start that seems to lie ahead. If the binlog was reset while no reader was open, an old position
        // can look like a later one.
        for (BinlogPosition start : starts) {
            if (!here.reached(start)) {
                last = start;
                job.binlog().requireSameStream(start);
            }
        }
        last = from;
        read.joins().forEach(collector::add);
        doubtCopiesFromBeforeARestart(read.joins());
        epoch = read.epoch();
        waiting = false;
    }

    /**
     * Requests a repair of the feeds whose copy began before the source last restarted. A copy sees rows that are newer
     * than its position, and relies on the binlog to bring their transactions. A source that was restored from a backup
     * or failed over in between may continue from that position without them.
     */
    private void doubtCopiesFromBeforeARestart(List<Command.Join> joins) {
        Checkpoint checkpoint = job.inbox().checkpoint();
        Supplier<Predicate<BinlogPosition>> beforeRestart = Suppliers.memoize(job.binlog()::beforeRestart);
        joins.forEach(join -> join.feeds().forEach((route, start) -> {
            Feed feed = checkpoint.feeds().get(route.feed());
            if (feed != null
                    && feed.stage() instanceof Stage.Following following
                    && following.goal() == Stage.Goal.CATCH_UP
                    && beforeRestart.get().test(start)) {
                collector.batch().cascaded.merge(feed.id(), Event.Cascaded.LOST_WRITES, Event.Cascaded::and);
            }
        }));
    }

    private void open(BinlogPosition from) {
        boolean first = stream == null;
        if (stream != null) {
            stream.close();
        }
        last = from;
        watched = job.catalog().cascades();
        stream = job.binlog().open(from, cursor);
        stream.watch(watched);
        rowsCounted = 0;
        if (first) {
            job.inbox().post(new Event.Connected(cursor, opening));
        }
    }

    /** Reads for a short while, and starts a load when one is due. */
    private void advance(BinlogStream binlog) {
        long deadline = System.nanoTime() + SLICE.toNanos();
        long grace = deadline + BOUNDARY_GRACE_NANOS;
        boolean commanded = !commands.isEmpty();
        boolean read = poll(binlog);
        for (int events = 1; read; events++, read = poll(binlog)) {
            boolean boundary = binlog.atBoundary();
            if (boundary && (collector.mustStop() || (commanded && binlog.betweenTransactions()))) {
                break;
            }
            if (Lines.enoughForALoad(collector.batch().memory)
                    || collector.batch().worthALoad()) {
                loads.drainUnlessSlow();
                closeBatch(null);
            }
            if ((boundary ? !collector.hasNotices() : events % EVENTS_PER_CLOCK_READ == 0)
                    && System.nanoTime() - (boundary ? deadline : grace) > 0) {
                break;
            }
        }
        boolean idle = loads.report();
        Batch batch = collector.batch();
        if (collector.hasNotices() && binlog.atBoundary()) {
            flush(Set.of());
        } else if ((idle && isAwaited(binlog, !read))
                || ((idle || !batch.hasCascades()) && flushTimer.takeTurn(batch.isEmpty(), !read))) {
            closeBatch(null);
        }
    }

    /** Whether an empty batch should be reported now, because the decider is waiting for the reader's position. */
    private boolean isAwaited(BinlogStream binlog, boolean dry) {
        return collector.batch().isEmpty()
                && System.nanoTime() - closedAt >= PROMPT_REPORT_NANOS
                && (reportedEpoch != epoch
                        || collector.batch().sawDdl
                        || (dry
                                && job.marked().getAsBoolean()
                                && !binlog.position().equals(last)));
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean poll(BinlogStream binlog) {
        Map<TableName, List<Cascade>> cascades = job.catalog().cascades();
        if (cascades != watched) {
            watched = cascades;
            binlog.watch(cascades);
        }
        return binlog.poll(collector, SLICE);
    }

    private void flush(@Nullable Set<TargetId> release) {
        closeBatch(release);
        loads.drain();
    }

    /** @param release null to read on; otherwise the reader stops, and lets go of these and of the targets with notices */
    private void closeBatch(@Nullable Set<TargetId> release) {
        if (collector.batch().hasCascades()) {
            loads.drain();
        }
        BinlogStream binlog = requireNonNull(stream);
        BinlogPosition position = binlog.position();
        Batch batch = collector.closeBatch(position);
        batch.sourceRows = binlog.rowsRead() - rowsCounted;
        rowsCounted = binlog.rowsRead();
        Event.Stop stop = release == null ? null : collector.stop(release);
        BinlogPosition reported = collector.decidedUpTo(position);
        waiting |= stop != null;
        flushTimer.batchClosed();
        closedAt = System.nanoTime();
        last = reported;
        reportedEpoch = epoch;
        loads.add(batch, new Batch.End(cursor, epoch, position, reported, stop));
    }
}
