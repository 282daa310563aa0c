package io.oceanid.cdc.read;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.decide.Failures;
import io.oceanid.cdc.decide.FeedFailure;
import io.oceanid.cdc.keys.RecentKeys;
import io.oceanid.cdc.load.Loader;
import io.oceanid.cdc.load.RowMoves;
import io.oceanid.cdc.state.Cursor;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.cdc.work.Inbox;
import io.oceanid.cdc.work.Workers;
import io.oceanid.source.Source;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.types.Failure;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The steps from a closed batch to its report. A {@link LoadQueue} says when each is taken. */
final class BatchLoader {
    /** How many of a job's turns query the source or Doris at once. Each query takes a connection. */
    private static final int QUERYING_AT_ONCE = 8;

    /** What remains of a batch besides its parts. */
    record Closed(BatchReport report, CaughtUpSource source, Runnable noteRowsAhead, long atNanos) {}

    /** Gives the source once its reads see a batch's transactions. */
    static final class CaughtUpSource implements Supplier<Source> {
        private final BinlogPosition position;
        private final Supplier<Source> visible;

        /** Once the source has failed to answer, each further part would only wait for it again. */
        private volatile @Nullable Failure outage;

        private CaughtUpSource(Source source, Binlog binlog, BinlogPosition position) {
            this.position = position;
            visible = Suppliers.memoize(() -> {
                binlog.awaitVisible(position);
                return source;
            });
        }

        @Override
        public Source get() {
            Failure earlier = outage;
            if (earlier != null) {
                throw earlier;
            }
            return visible.get();
        }
    }

    private final Source source;
    private final Binlog binlog;
    private final Loader loader;
    private final RowMoves moves;
    private final RecentKeys recent;
    private final CascadeRows cascadeRows;
    private final Workers workers;
    private final Inbox inbox;
    private final Semaphore querying = new Semaphore(QUERYING_AT_ONCE, true);
    private final Map<TargetId, Future<Boolean>> setAside = new ConcurrentHashMap<>();

    BatchLoader(
            Source source,
            Binlog binlog,
            Loader loader,
            RowMoves moves,
            RecentKeys recent,
            CascadeRows cascadeRows,
            Workers workers,
            Inbox inbox) {
        this.cascadeRows = cascadeRows;
        this.source = source;
        this.binlog = binlog;
        this.loader = loader;
        this.moves = moves;
        this.recent = recent;
        this.workers = workers;
        this.inbox = inbox;
    }

    /** Adds the rows of the batch's cascades to it, which takes a Doris that has all earlier batches and no later one. */
    Closed close(Batch batch, Batch.End end) {
        CaughtUpSource caughtUp = new CaughtUpSource(source, binlog, end.position());
        try {
            cascadeRows.add(batch, caughtUp);
        } catch (RuntimeException stopped) {
            batch.discard();
            throw stopped;
        }
        return new Closed(
                new BatchReport(batch.event(end), batch.rereads, inbox.checkpoint()),
                caughtUp,
                CascadeRows.noteRowsAhead(batch, binlog, end.position()),
                System.nanoTime());
    }

    /**
     * Loads a turn's parts as one, and returns null if all was loaded. No load is open then, unless it throws or {@link
     * Loader#requireSettled} does.
     */
    @Nullable
    FeedFailure load(LoadSchedule.Turn<Closed, Batch.Part> turn) {
        try {
            List<Long> rows = turn.parts().stream().map(Batch.Part::rows).toList();
            Batch.Part part = turn.parts().get(0);
            part.append(turn.parts().subList(1, rows.size()));
            part.shares.forEach(share -> recent.changed(
                    share.route.feed(), share.route.mapping().model(), share.rows.rows(), share.rows::key));
            // The last batch need not be the furthest, since the reader may have gone back for another target.
            CaughtUpSource caughtUp = turn.batches().stream()
                    .map(Closed::source)
                    .reduce((earlier, later) -> later.position.reached(earlier.position) ? later : earlier)
                    .orElseThrow();
            PartLoader load = new PartLoader(part, loader.sender(), workers, moves, caughtUp, querying);
            FeedFailure failed = load.run();
            if (failed == null) {
                BatchReport first = turn.batches().get(0).report();
                first.add(load.loaded(), load.unreadable());
                for (int later = 1; later < rows.size(); later++) {
                    first.countWith(turn.batches().get(later).report(), rows.get(later));
                }
            } else if (Failures.endsTheRun(failed.failure())) {
                caughtUp.outage = failed.failure();
            }
            return failed;
        } finally {
            turn.parts().forEach(Batch.Part::discard);
        }
    }

    /**
     * Only the main reader sets turns aside, and only for the sake of other targets. A further reader is where a slow
     * target gets on.
     */
    boolean maySetAside(int cursor) {
        return cursor == Cursor.MAIN && inbox.checkpoint().targets().size() > 1;
    }

    void setAside(TargetId target, Future<Boolean> turn) {
        setAside.put(target, turn);
        loader.releaseBudgetOfLoadsOlderThan(SlowTurns.LEAST.dividedBy(2));
    }

    /** Returns once the turn that was set aside has ended, and none of its loads can commit any more. */
    boolean awaitSetAside(TargetId target) {
        Workers.await(requireNonNull(setAside.remove(target)));
        try {
            loader.requireSettled();
        } catch (RuntimeException unsettled) {
            // Any other kind of failure would only pause the feed, and free its target for other steps.
            throw new Failure(Failure.Kind.TRANSIENT, Failures.of(unsettled).getMessage(), unsettled);
        }
        return true;
    }

    void report(LoadSchedule.Finished<Closed> finished) {
        loader.requireSettled();
        finished.batch().noteRowsAhead().run();
        BatchReport report = finished.batch().report();
        Event.Batch event = report.event(finished.failed(), finished.left());
        loader.countFiltered(event.total().withRows(report.rowsForFilterRatio()));
        // The next batch need not wait for the store. If that falls behind, the lanes run out of labels.
        inbox.post(event);
    }
}
