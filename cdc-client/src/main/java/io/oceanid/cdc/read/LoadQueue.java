package io.oceanid.cdc.read;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.oceanid.cdc.decide.FeedFailure;
import io.oceanid.cdc.load.Lines;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.cdc.work.Workers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one reader's {@link LoadSchedule}, with a thread for each turn. Only the reader's thread calls it, and
 * batches are reported on that thread, so that a target that has failed leaves the reader before the decider learns of
 * it. Every call that reports throws if a turn has, as it does when Doris is unavailable.
 *
 * <p>A turn that is {@link SlowTurns set aside} ends in the schedule as if it had failed, while its loads go on. The
 * decider waits for them before it does anything else with the target, and its changes are then read again.
 */
final class LoadQueue {
    static final int MAX_TURNS = 64;

    private static final long SLOW_BATCH_NANOS = Duration.ofMillis(250).toNanos();
    private static final long LOOK_AGAIN_NANOS = Duration.ofMillis(250).toNanos();
    private static final long CLOSE_NANOS = Duration.ofSeconds(2).toNanos();

    private final BatchLoader loader;
    private final Workers workers;
    private final Consumer<TargetId> leave;
    private final LoadSchedule<BatchLoader.Closed, Batch.Part> schedule =
            new LoadSchedule<>(MAX_TURNS, Lines.turnBytes(), Batch.Part::discard);
    private final SlowTurns slow = new SlowTurns(Lines.turnBytes());
    private final Map<TargetId, Running> running = new HashMap<>();
    private boolean maySetAside;
    private @Nullable Throwable thrown;

    /** @param settled completes when the turn has ended and none of its loads is open; otherwise the run ends */
    private record Running(TableId feed, CompletableFuture<Boolean> settled) {}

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
            maySetAside = loader.maySetAside(end.cursor());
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
            Running started =
                    new Running(turn.parts().get(0).shares.get(0).route.feed(), new CompletableFuture<>());
            try {
                workers.background(() -> take(turn, started));
                running.put(turn.target(), started);
                slow.began(turn.target(), turn.bytes(), System.nanoTime());
            } catch (RejectedExecutionException stopped) {
                turn.parts().forEach(Batch.Part::discard);
                thrown = stopped;
            }
        }
    }

    private void take(LoadSchedule.Turn<BatchLoader.Closed, Batch.Part> turn, Running started) {
        try {
            FeedFailure failure = loader.load(turn);
            synchronized (this) {
                running.remove(turn.target());
                if (slow.ended(turn.target(), System.nanoTime())) {
                    schedule.end(turn.target(), failure);
                    startTurns();
                }
                notifyAll();
            }
            started.settled().complete(true);
        } catch (RuntimeException | Error problem) {
            synchronized (this) {
                running.remove(turn.target(), started);
                thrown = thrown == null ? problem : thrown;
                notifyAll();
            }
            // The reader may have ended while the turn was set aside.
            throw problem;
        }
    }

    private void setAsideASlowTurn() {
        TargetId target = maySetAside && thrown == null ? slow.setAside(System.nanoTime()) : null;
        if (target != null) {
            Running turn = requireNonNull(running.get(target));
            loader.setAside(target, turn.settled());
            schedule.end(target, FeedFailure.slow(turn.feed()));
            startTurns();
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
                        () -> {
                            setAsideASlowTurn();
                            return thrown != null || schedule.canFinish() || condition.getAsBoolean();
                        },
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
                TimeUnit.NANOSECONDS.timedWait(this, Math.min(left, LOOK_AGAIN_NANOS));
            } catch (InterruptedException interrupted) {
                throw Workers.stopped();
            }
        }
        return true;
    }

    /** Drops what is waiting. The turns that have begun get a moment to end, or the next run would have to fence them. */
    synchronized void close() {
        schedule.abandon();
        await(() -> running.isEmpty() || Thread.currentThread().isInterrupted(), CLOSE_NANOS);
    }
}
