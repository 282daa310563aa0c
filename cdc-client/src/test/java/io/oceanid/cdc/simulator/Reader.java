package io.oceanid.cdc.simulator;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.decide.Command;
import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.source.binlog.BinlogPosition;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A cursor's reader. It follows {@code read.Reader} step by step, and goes on in a callback where that one blocks. */
final class Reader {
    private record Blocked(BooleanSupplier until, Runnable then) {}

    private final Run run;
    private final int cursor;
    private final Scheduler scheduler;
    private final Log log;
    private final ChangeCollector collector;
    private final LoadQueue loads;
    private final Queue<Command.ToReader> commands = new ArrayDeque<>();

    /** Where the stream was opened; null until it is. */
    private @Nullable BinlogPosition opened;

    private int at;
    private int reported;
    private long epoch;
    private long reportedEpoch;
    private boolean reportDue;
    private boolean waiting = true;
    private boolean awake;
    private boolean ended;

    /** What the reader waits for, and does then. Until then it only reports batches. */
    private @Nullable Blocked blocked;

    Reader(Run run, int cursor) {
        this.run = run;
        this.cursor = cursor;
        scheduler = run.job.world.scheduler;
        log = run.job.world.source.log;
        collector = new ChangeCollector(log);
        loads = new LoadQueue(run, cursor, this::wake);
    }

    void send(Command.ToReader command) {
        commands.add(command);
        wake();
    }

    /** An idle reader sends an empty batch now and then. */
    void reportAnyway() {
        reportDue = true;
        wake();
    }

    void wake() {
        boolean hasWork = blocked == null && (!commands.isEmpty() || (!waiting && (log.readable(at) || cutIsDue())));
        if (!awake && !ended && (hasWork || loads.canReport())) {
            awake = true;
            run.later(() -> {
                awake = false;
                step();
                wake();
            });
        }
    }

    private boolean cutIsDue() {
        return reportDue
                || at != reported
                || epoch != reportedEpoch
                || !collector.batch().isEmpty();
    }

    private void step() {
        if (ended) {
            return;
        } else if (blocked != null) {
            await(blocked.until(), blocked.then());
        } else if (scheduler.strikes(Fault.SOURCE_OUTAGE, 150)) {
            run.fail(Run.sourceIsDown());
        } else if (!commands.isEmpty() && (waiting || scheduler.percent(80))) {
            carryOut(commands.remove());
        } else if (!waiting) {
            advance();
        }
    }

    private void carryOut(Command.ToReader command) {
        if (command instanceof Command.Read read) {
            if (opened == null || read.joins().isEmpty()) {
                read(read);
            } else {
                closeBatch(null, () -> read(read));
            }
        } else if (command instanceof Command.Release release) {
            Set<TargetId> targets = new TreeSet<>(release.targets());
            while (commands.peek() instanceof Command.Release more) {
                targets.addAll(more.targets());
                commands.remove();
            }
            flush(targets, () -> {});
        } else if (command instanceof Command.Reread reread) {
            collector.reread(reread);
        } else {
            flush(null, () -> ended = true);
        }
    }

    private void read(Command.Read read) {
        BinlogPosition here = opened == null ? read.from() : position(at);
        BinlogPosition from = read.joins().stream()
                .flatMap(join -> join.feeds().values().stream())
                .reduce(here, BinlogPosition::earlierOf);
        if (opened == null || !from.equals(here)) {
            if (log.fileIndexOf(from) < log.oldest()) {
                await(loads::idle, () -> {
                    ended = true;
                    run.postLater(new Event.Purged(cursor, read.epoch(), from, Log.purged(from)));
                });
                return;
            } else if (opened == null) {
                run.post(new Event.Connected(cursor, read.epoch()));
            } else {
                scheduler.count(Milestone.READER_WENT_BACK, from);
            }
            collector.skipUpTo(here);
            opened = from;
            at = log.fileIndexOf(from);
        }
        read.joins().forEach(collector::add);
        epoch = read.epoch();
        waiting = false;
    }

    private BinlogPosition position(int index) {
        return log.streamed(requireNonNull(opened), index);
    }

    private void advance() {
        for (int left = 1 + scheduler.below(12); left > 0 && log.readable(at) && !collector.hasNotices(); left--) {
            // A stream leaves out what lies before its start SCN.
            if (at >= log.indexOf(requireNonNull(opened))) {
                collector.take(at);
            }
            at++;
        }
        loads.report(collector::remove);
        if (collector.hasNotices()) {
            flush(Set.of(), () -> {});
        } else if (cutIsDue()) {
            closeBatch(null, () -> {});
        }
    }

    private void flush(@Nullable Set<TargetId> release, Runnable then) {
        closeBatch(release, () -> await(loads::idle, then));
    }

    private void await(BooleanSupplier until, Runnable then) {
        loads.report(collector::remove);
        blocked = until.getAsBoolean() ? null : new Blocked(until, then);
        if (blocked == null) {
            then.run();
        }
    }

    private void closeBatch(@Nullable Set<TargetId> release, Runnable then) {
        BinlogPosition position = position(at);
        Batch batch = collector.closeBatch(position);
        Event.Stop stop =
                release == null ? null : collector.stop(release, collector.hasNotices() ? position(at - 1) : position);
        waiting |= stop != null;
        reported = at;
        reportedEpoch = epoch;
        reportDue = false;
        loads.add(batch.report(cursor, epoch, position, stop, run.checkpoint()), batch);
        await(loads::hasRoom, then);
    }
}
