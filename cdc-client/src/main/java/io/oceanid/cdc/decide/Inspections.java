package io.oceanid.cdc.decide;

import io.oceanid.cdc.spec.Privilege;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.TableId;
import io.oceanid.doris.DorisTable;
import io.oceanid.types.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.slf4j.event.Level;

/**
 * Looks in rounds for changes that others have made to the job's Doris tables. A round begins with one listing of their
 * columns and comments, and describes anew only the tables that differ from their routes.
 *
 * <p>The listing lacks three things. A table with {@code partition_by} is always described, to count its partitions. A
 * table's size only gives advice, and Doris refuses the loads into a table that has gained a hidden sequence column, so
 * for those two it is enough that the tables take turns.
 */
final class Inspections {
    private static final int ROUNDS_PER_TURN = 60;

    private final DeciderState decider;
    private final Steps steps;
    private final Cursors cursors;
    private final Routes routes;
    private final BiConsumer<TableId, Failure> failed;
    private final Deque<TableId> left = new ArrayDeque<>();
    private List<DorisTable> toList = List.of();
    private Set<DorisTable> unchanged = Set.of();
    private boolean busy;
    private long round;

    Inspections(
            DeciderState decider, Steps steps, Cursors cursors, Routes routes, BiConsumer<TableId, Failure> failed) {
        this.decider = decider;
        this.steps = steps;
        this.cursors = cursors;
        this.routes = routes;
        this.failed = failed;
    }

    /** Does nothing while a round is under way. Of the feeds that load the same columns of one table, one is enough. */
    void beginRound() {
        if (!left.isEmpty()) {
            return;
        }
        Map<List<Object>, Route> chosen = new LinkedHashMap<>();
        for (Feed feed : decider.state.feeds().values()) {
            Route route = routes.of(feed.id());
            if (route != null && cursors.reading(feed).isPresent()) {
                chosen.putIfAbsent(
                        List.of(route.destination().name(), route.mapping().dorisColumns()), route);
            }
        }

        List<DorisTable> listed = new ArrayList<>();
        long turn = ++round;
        for (Route route : chosen.values()) {
            left.add(route.feed());
            if (turn++ % ROUNDS_PER_TURN != 0 && route.mapping().partitionColumn() == null && !isOutgrown(route)) {
                listed.add(route.destination());
            }
        }
        toList = List.copyOf(listed);
        unchanged = Set.of();
    }

    private boolean isOutgrown(Route route) {
        Feed feed = decider.state.feed(route.feed());
        return decider.state.target(feed.target()).layout().outgrownBuckets() > 0;
    }

    void abandonRound() {
        left.clear();
    }

    /** Starts the next step. They run one at a time, so that an urgent step never queues behind thousands of them. */
    void next() {
        while (!busy && !left.isEmpty()) {
            Feed feed = decider.state.feeds().get(left.element());
            if (feed == null || cursors.reading(feed).isEmpty()) {
                left.remove();
            } else if (toList.isEmpty()) {
                inspect(left.remove());
            } else {
                list(feed.id());
            }
        }
    }

    /** @param any a feed that lends its turn to the question */
    private void list(TableId any) {
        Question.Unchanged question = new Question.Unchanged(toList);
        toList = List.of();
        busy = true;
        steps.add(Step.besideLoads(any, (job, feed) -> {
                    unchanged = job.ask(question);
                    busy = false;
                })
                .onFailure(failure -> {
                    busy = false;
                    decider.log(Level.INFO, "Each Doris table is inspected by itself: " + failure.getMessage());
                }));
    }

    private void inspect(TableId id) {
        busy = true;
        steps.add(Step.besideLoads(id, (job, feed) -> {
                    Route route = routes.of(id);
                    if (route != null && !holds(job, feed, route)) {
                        feed.target().feeders.forEach(routes::doubt);
                    }
                    busy = false;
                })
                .onFailure(failure -> {
                    busy = false;
                    failed.accept(id, failure);
                }));
    }

    private boolean holds(RuleContext job, FeedDraft feed, Route route) {
        job.require(Privilege.LOAD);
        if (unchanged.contains(route.destination())) {
            return TargetCheck.passes(job, feed, route, route.destination());
        }
        Layouts.measure(job, feed);
        return job.describe(feed.destination())
                .filter(actual -> TargetCheck.passes(job, feed, route, actual))
                .isPresent();
    }
}
