package io.oceanid.cdc.read;

import com.google.common.base.Throwables;
import io.oceanid.cdc.decide.FeedFailure;
import io.oceanid.cdc.load.Lines;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.cdc.work.Workers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one reader's {@link LoadSchedule}, with a thread for each turn. Only the reader's thread calls it, and
 * batches are reported on that thread, so that a target that has failed leaves the reader before the decider learns of
 * it. Every call that reports throws if a turn has, as it does when Doris is unavailable.
 */
final class LoadQueue {
    static final int MAX_TURNS = 64;

    private static final long SLOW_BATCH_NANOS = Duration.ofMillis(250).toNanos();
    private static final long CLOSE_NANOS = Duration.ofSeconds(2).toNanos();

    private final BatchLoader loader;
    private final Workers workers;
    private final Consumer<TargetId> leave;
    private final LoadSchedule<BatchLoader.Closed, Batch.Part> schedule =
            new LoadSchedule<>(MAX_TURNS, Lines.turnBytes(), Batch.Part::discard);
    private int running;
    private @Nullable Throwable thrown;

    /** @param leave takes a target off the reader */
    LoadQueue(BatchLoader loader, Workers workers, Consumer<TargetId> leave) {
        this.loader = loader;
        this.workers = workers;
        this.leave = leave;
    }

    /**
     * Starts loading a batch, and returns once there is room for the next. The queue must be idle if the batch {@link
     * Batch#hasCascades has cascades}.
     */
    void add(Batch batch, Batch.End end) {
        BatchLoader.Closed closed = loader.close(batch, end);
        List<LoadSchedule.Part<Batch.Part>> parts = batch.parts.values().stream()
                .map(part -> new LoadSchedule.Part<>(part.join.target(), part, part.memory()))
                .toList();
        batch.parts.values().forEach(Batch.Part::countWhileWaiting);
        long reportBytes = batch.reportBytes();
        synchronized (this) {
            schedule.add(closed, reportBytes, parts, batch.failed);
            startTurns();
        }
        reportUntil(() -> schedule.hasRoom(Lines.queueBytes()), Long.MAX_VALUE);
    }

    private void startTurns() {
        while (thrown == null) {
            LoadSchedule.Turn<BatchLoader.Closed, Batch.Part> turn = schedule.start();
            if (turn == null) {
                return;
            }
            try {
                workers.background(() -> take(turn));
                running++;
            } catch (RejectedExecutionException stopped) {
                turn.parts().forEach(Batch.Part::discard);
                thrown = stopped;
            }
        }
    }

    private void take(LoadSchedule.Turn<BatchLoader.Closed, Batch.Part> turn) {
        try {
            FeedFailure failure = loader.load(turn);
            synchronized (this) {
                schedule.end(turn.target(), failure);
                startTurns();
            }
        } catch (RuntimeException | Error problem) {
            synchronized (this) {
                thrown = thrown == null ? problem : thrown;
            }
        } finally {
            synchronized (this) {
                running--;
                notifyAll();
            }
        }
    }

    /** Reports the batches that are loaded, and returns whether that was all of them. */
    boolean report() {
        return reportUntil(this::idle, 0);
    }

    /** Returns once every batch is reported. */
    void drain() {
        reportUntil(this::idle, Long.MAX_VALUE);
    }

    /**
     * As {@link #drain}, but gives up once a batch has been loading for so long that Doris counts as slow. A Doris that
     * is quick gains nothing from batches that pile up.
     */
    void drainUnlessSlow() {
        BatchLoader.Closed oldest;
        synchronized (this) {
            oldest = schedule.oldest();
        }
        if (oldest != null) {
            reportUntil(this::idle, oldest.atNanos() + SLOW_BATCH_NANOS - System.nanoTime());
        }
    }

    private boolean idle() {
        return schedule.oldest() == null;
    }

    private boolean reportUntil(BooleanSupplier condition, long nanos) {
        long began = System.nanoTime();
        while (true) {
            LoadSchedule.Finished<BatchLoader.Closed> finished;
            synchronized (this) {
                boolean met = await(
                        () -> thrown != null || schedule.canFinish() || condition.getAsBoolean(),
                        nanos - (System.nanoTime() - began));
                if (thrown != null) {
                    Throwables.throwIfUnchecked(thrown);
                }
                if (!schedule.canFinish()) {
                    return met;
                }
                finished = schedule.finish();
            }
            finished.failed().keySet().forEach(leave);
            loader.report(finished);
        }
    }

    private synchronized boolean await(BooleanSupplier condition, long nanos) {
        long began = System.nanoTime();
        while (!condition.getAsBoolean()) {
            long left = nanos - (System.nanoTime() - began);
            if (left <= 0) {
                return false;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException interrupted) {
                throw Workers.stopped();
            }
        }
        return true;
    }

    /** Drops what is waiting. The turns that have begun get a moment to end, or the next run would have to fence them. */
    synchronized void close() {
        schedule.abandon();
        await(() -> running == 0 || Thread.currentThread().isInterrupted(), CLOSE_NANOS);
    }
}
