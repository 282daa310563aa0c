package io.oceanid.cdc.simulator;

import io.oceanid.cdc.decide.FeedFailure;
import io.oceanid.cdc.read.BatchReport;
import io.oceanid.cdc.read.LoadSchedule;
import io.oceanid.cdc.state.Cursor;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries out the real {@link LoadSchedule}, as {@code read.LoadQueue} does. A row counts as one byte. */
final class LoadQueue {
    private final Run run;
    private final int cursor;
    private final Scheduler scheduler;
    private final Runnable turnEnded;
    private final LoadSchedule<BatchReport, Batch.Part> schedule;
    private final int limit;

    LoadQueue(Run run, int cursor, Runnable turnEnded) {
        this.cursor = cursor;
        this.run = run;
        this.turnEnded = turnEnded;
        scheduler = run.job.world.scheduler;
        int turnRows = scheduler.pick(List.of(2, 10, 100));
        schedule = new LoadSchedule<>(scheduler.pick(List.of(1, 2, 64)), turnRows, part -> {});
        limit = 2 * turnRows;
    }

    void add(BatchReport report, Batch batch) {
        schedule.add(report, 1, batch.parts(), batch.failed);
        startTurns();
    }

    private void startTurns() {
        for (var turn = schedule.start(); turn != null; turn = schedule.start()) {
            take(turn);
        }
    }

    private void take(LoadSchedule.Turn<BatchReport, Batch.Part> turn) {
        Batch.Part part = turn.parts().get(0);
        turn.parts().stream().skip(1).forEach(later -> {
            scheduler.count(Milestone.PARTS_LOADED_AS_ONE, turn.target());
            part.append(later);
        });
        BatchReport first = turn.batches().get(0);
        if (!first.equals(schedule.oldest())) {
            scheduler.count(Milestone.TARGET_WENT_AHEAD, turn.target());
        }
        Set<TableId> unreadable = new TreeSet<>();
        CompletableFuture<Boolean> settled = new CompletableFuture<>();
        TableId feed = part.shares().keySet().iterator().next();
        if (cursor == Cursor.MAIN) {
            run.after(100 + scheduler.below(2000), () -> {
                if (!settled.isDone()) {
                    scheduler.count(Milestone.TARGET_SET_ASIDE, turn.target());
                    run.setAside.put(turn.target(), settled);
                    end(turn.target(), FeedFailure.slow(feed));
                }
            });
        }
        Consumer<Optional<FeedFailure>> done = failure -> {
            if (failure.isEmpty()) {
                first.add(Map.of(), unreadable);
            }
            settled.complete(true);
            if (!settled.equals(run.setAside.get(turn.target()))) {
                end(turn.target(), failure.orElse(null));
            }
        };
        run.later(new PartLoader(run, part, unreadable::add, done)::loadNextShare);
    }

    private void end(TargetId target, @Nullable FeedFailure failure) {
        schedule.end(target, failure);
        startTurns();
        turnEnded.run();
    }

    boolean canReport() {
        return schedule.canFinish();
    }

    /** @param leave takes a target off the reader */
    void report(Consumer<TargetId> leave) {
        while (schedule.canFinish()) {
            LoadSchedule.Finished<BatchReport> finished = schedule.finish();
            if (finished.left().size() > finished.failed().size()) {
                scheduler.count(Milestone.BATCH_READ_PAST_A_FAILURE, finished.left());
            }
            finished.failed().keySet().forEach(leave);
            run.post(finished.batch().event(finished.failed(), finished.left()));
        }
    }

    boolean idle() {
        return schedule.oldest() == null;
    }

    boolean hasRoom() {
        return schedule.hasRoom(limit);
    }
}
