package io.oceanid.cdc.decide;

import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.Shape;
import io.oceanid.cdc.state.Stage;
import io.oceanid.cdc.state.TableId;
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.source.catalog.ReplacedRows;
import io.oceanid.types.Failure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/**
 * Has the source's catalog read on a schedule and soon after any DDL. A reading finds new tables, and changes that the
 * binlog did not show. The {@link Inspections} of the Doris tables keep the same schedule.
 */
final class CatalogWatch {
    private static final long MIN_PAUSE_MILLIS = 200;
    private static final long RETRY_MILLIS = 5000;

    /**
     * Pausing for four times as long as each reading took keeps catalog reads to a fifth of the time, however slow they
     * are.
     */
    private static final int PAUSE_PER_READING = 4;

    /**
     * The catalog showed another shape than the feed has. DDL that the feed has not read yet may explain that, so
     * nothing is done until the feed has caught up. The suspicion ends only when a reading finds the feed in order.
     */
    private record Suspicion(Optional<CatalogTable> seen, long since) {
        /** No difference is known, but no reading has confirmed the feed yet. */
        static final Suspicion UNTIL_NEXT_READING = new Suspicion(Optional.empty(), Long.MAX_VALUE);
    }

    private record Waiter(Event.SyncCatalog event, long since) {}

    private final DeciderState decider;
    private final Steps steps;
    private final Inspections inspections;
    private final TraitWatch traits;
    private final CommentWatch comments;
    private final UnreadRenames renames;
    private final Map<TableId, Suspicion> suspicions = new LinkedHashMap<>();
    private final Set<TableId> reconsidering = new HashSet<>();
    private final List<Waiter> waiters = new ArrayList<>();
    private Set<TableId> lockedAtLastReading = Set.of();
    private boolean reading;
    private long wantedAt = -1;
    private long notBefore;
    private long due;
    private long lastReading;

    CatalogWatch(DeciderState decider, Steps steps, Cursors cursors, Routes routes) {
        this.decider = decider;
        this.steps = steps;
        inspections = new Inspections(decider, steps, cursors, routes, this::failed);
        traits = new TraitWatch(decider);
        comments = new CommentWatch(decider, steps, this::request);
        renames = new UnreadRenames(decider);
    }

    void start() {
        due = decider.now + decider.spec.tableRefreshInterval().toMillis();
    }

    /** Asks for a reading that begins after now. */
    void request() {
        wantedAt = decider.now;
        traits.outdated();
    }

    void sync(Event.SyncCatalog event) {
        waiters.add(new Waiter(event, decider.now));
        request();
    }

    void tick() {
        traits.tick();
        if (decider.now >= due) {
            start();
            request();
            inspections.beginRound();
        }
        if (!reading && wantedAt < 0 && renames.anyDue()) {
            request();
        }
        if (!reading && wantedAt >= 0 && decider.now > wantedAt && decider.now >= notBefore) {
            reading = true;
            wantedAt = -1;
            decider.send(new Command.Refresh(
                    decider.now,
                    decider.state,
                    decider.state.feeds().values().stream().anyMatch(Feed::hasLeft)));
        }
    }

    void failed(Failure failure) {
        reading = false;
        if (failure.retryable()) {
            decider.log(Level.WARN, "The tables could not be refreshed, which is tried again: " + failure.getMessage());
            notBefore = decider.now + RETRY_MILLIS;
            request();
        } else {
            decider.send(new Command.Fail(failure));
        }
    }

    void refreshed(Event.Refreshed event) {
        reading = false;
        lastReading = event.refresh().atMillis();
        lockedAtLastReading = event.tables().locked();
        notBefore = decider.now + Math.max(MIN_PAUSE_MILLIS, PAUSE_PER_READING * (decider.now - lastReading));
        renames.read(event.tables());
        List<TableId> candidates = new ArrayList<>();
        decider.edit(job -> {
            decider.state.feeds().values().forEach(feed -> compare(job, feed, event));
            if (!job.spec.snapshotOnly()) {
                candidates.addAll(Discovery.admit(job, event, renames.waiting()));
            }
        });
        traits.read(event.tables());
        comments.read(event.tables());
        if (wantedAt >= 0) {
            traits.outdated();
        }
        if (!event.tables().locked().isEmpty()) {
            request();
        }
        if (!suspicions.isEmpty()) {
            decider.send(new Command.MarkNow());
        }
        for (TableId id : candidates) {
            if (decider.state.feeds().containsKey(id) && reconsidering.add(id)) {
                steps.add(Step.besideLoads(id, (job, feed) -> {
                            Discovery.reconsider(job, feed, event.tables());
                            reconsidering.remove(id);
                        })
                        .onFailure(failure -> {
                            reconsidering.remove(id);
                            // The table may be back in the source. Only the next reading can admit it, so the waiters
                            // wait for that one.
                            waiters.replaceAll(waiter -> new Waiter(waiter.event(), decider.now));
                            failed(id, failure);
                        }));
            }
        }
    }

    /** Nothing waits for these steps, so a transient failure is simply retried at the next reading. */
    private void failed(TableId id, Failure failure) {
        if (failure.retryable()) {
            decider.log(
                    Level.WARN,
                    "Table " + id + " could not be refreshed, which is tried again: " + failure.getMessage());
            inspections.abandonRound();
            due = Math.min(due, decider.now + RETRY_MILLIS);
        } else if (decider.state.feeds().containsKey(id)) {
            decider.edit(job -> Failures.pause(job, job.edit.feed(id), failure));
        }
    }

    private static boolean watched(@Nullable Feed feed) {
        return feed != null
                && feed.stage() instanceof Stage.Following following
                && following.modelAt() == null
                && !feed.paused();
    }

    private void compare(RuleContext job, Feed feed, Event.Refreshed event) {
        Feed before = event.refresh().before().feeds().get(feed.id());
        if (!watched(feed)) {
            return;
        }
        Shape shape = ((Stage.Following) feed.stage()).shape();
        if (before == null
                || !(before.stage() instanceof Stage.Following was)
                || !was.shape().equals(shape)
                || before.paused()
                || event.tables().locked().contains(feed.id())) {
            suspicions.putIfAbsent(feed.id(), Suspicion.UNTIL_NEXT_READING);
            request();
            return;
        }
        Optional<CatalogTable> seen = event.tables().find(feed.id());
        Suspicion earlier = suspicions.get(feed.id());
        if (event.rows().get(feed.id()) instanceof ReplacedRows.Kept kept && !kept.doubtful()) {
            suspicions.remove(feed.id());
            if (!Objects.equals(kept.partitions(), shape.partitions())) {
                ModelCheck.note(job.edit.feed(feed.id()), kept);
            }
        } else if (earlier == null
                || earlier.equals(Suspicion.UNTIL_NEXT_READING)
                || !ModelCheck.same(earlier.seen(), seen)) {
            suspicions.put(feed.id(), new Suspicion(seen, decider.now));
        }
    }

    /** The feeds that are under suspicion, and so may need a {@link #suspicionStep}. */
    Set<TableId> suspects() {
        suspicions.keySet().removeIf(id -> !watched(decider.state.feeds().get(id)));
        return suspicions.keySet();
    }

    /**
     * The step that resolves a suspicion, or null until the feed has read the binlog past the time at which it arose.
     */
    @Nullable
    Step suspicionStep(Feed feed) {
        Suspicion suspicion = suspicions.get(feed.id());
        if (suspicion == null || !watched(feed) || decider.state.passed(feed).millis() <= suspicion.since()) {
            return null;
        }
        return Step.exclusive(feed.id(), (job, draft) -> {
            ModelCheck.judge(job, draft, suspicion.seen());
            suspicions.replace(feed.id(), suspicion, Suspicion.UNTIL_NEXT_READING);
            request();
        });
    }

    /** Whether the catalog was read after this time, and the feed is under no suspicion. */
    boolean confirmsModel(TableId feed, long since) {
        return lastReading > since && !suspicions.containsKey(feed);
    }

    void inspectNext() {
        inspections.next();
    }

    /** @param wanted null for any table */
    private boolean mayYetJoin(TableId table, @Nullable TableId wanted) {
        Feed feed = decider.state.feeds().get(table);
        return decider.mappings.scope().contains(table)
                && (wanted == null || wanted.equals(table))
                && (feed == null || feed.hasLeft());
    }

    void answerWaiters() {
        waiters.removeIf(waiter -> {
            TableId table = waiter.event().table();
            boolean done = lastReading > waiter.since()
                    && reconsidering.isEmpty()
                    && renames.waiting().stream().noneMatch(waiting -> mayYetJoin(waiting, table))
                    && lockedAtLastReading.stream().noneMatch(locked -> mayYetJoin(locked, table))
                    && (table == null ? suspects().isEmpty() : !suspects().contains(table));
            if (done) {
                decider.send(new Command.Reply(waiter.event().request(), true));
            }
            return done;
        });
    }
}
