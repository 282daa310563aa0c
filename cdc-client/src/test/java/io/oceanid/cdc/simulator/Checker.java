package io.oceanid.cdc.simulator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.oceanid.cdc.decide.Check;
import io.oceanid.cdc.decide.Command;
import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.decide.OutOfStep;
import io.oceanid.cdc.decide.Rescans;
import io.oceanid.cdc.spec.Mappings;
import io.oceanid.cdc.state.CheckCounts;
import io.oceanid.cdc.state.CheckProgress;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.Target;
import io.oceanid.source.snapshot.KeyBound;
import io.oceanid.types.Failure;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableMapping;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Compares tables as {@code check.Checker} and {@code Comparison} do: in two pages, with a recheck of each suspect. */
final class Checker {
    private static final int FIRST_PAGE_KEYS = 3;
    private static final KeyBound FIRST_PAGE = new KeyBound(List.of("2"));

    private final Run run;
    private final World world;
    private final Mappings mappings;

    /** The differences behind each open repair request. */
    private final Map<Long, Map<RowKey, Check.Difference>> found = new HashMap<>();

    Checker(Run run) {
        this.run = run;
        world = run.job.world;
        mappings = new Mappings(run.job.spec, run.job.identity);
    }

    void unasked(Check check) {
        if (check.isRescan()) {
            run.scans.requireRested(check);
        }
        new Comparison(check, failure -> run.post(new Event.CheckFailed(check, failure))).start();
    }

    /** CHECK JOB or REPAIR JOB. */
    void onRequest(Feed feed, Check.Purpose purpose) {
        if (Check.possible(run.checkpoint(), feed)) {
            if (purpose == Check.Purpose.CHECK_JOB && feed.repairs().adopting()) {
                world.checkedWhileAdopting.add(feed.id());
            }
            new Comparison(Check.of(purpose, run.checkpoint(), feed.id()), failure -> {}).start();
        }
    }

    /** Checks a repair before it runs. Reading an extra key again deletes its row, so the job must own the table. */
    void repairing(Command.Reread reread, long decidingSince) {
        Target target =
                run.checkpoint().target(run.checkpoint().feed(reread.feed()).target());
        Table table = world.doris.find(target.name());
        Map<RowKey, Check.Difference> kinds = requireNonNull(found.remove(reread.request()));
        boolean deletes = reread.keys().stream().anyMatch(key -> kinds.get(key) == Check.Difference.EXTRA);
        world.scheduler.count(deletes ? Milestone.EXTRA_ROW_DELETED : Milestone.ROW_REPAIRED, reread.feed());
        if (deletes && table != null && !table.has(Table.SOURCE)) {
            Ownership.requireOwned(run.job, table, target.id(), decidingSince, reread);
        }
    }

    private final class Comparison {
        private final Check check;
        private final Consumer<Failure> failed;
        private final TableMapping mapping;
        private final SourceTable source;
        private final Set<Integer> suspects = new TreeSet<>();
        private CheckCounts tally;

        /** For a table that has no key, the lines of its scan. */
        private Map<RowKey, byte[]> lines = Map.of();

        Comparison(Check check, Consumer<Failure> failed) {
            this.check = check;
            this.failed = failure -> {
                endTurn();
                failed.accept(failure);
            };
            mapping = mappings.loaded(check.feed());
            source = world.source.table(check.feed().id());
            CheckProgress progress = check.resumeAt();
            tally = progress == null ? CheckCounts.ZERO : progress.tally();
        }

        void start() {
            if (check.feed().keyless()) {
                TableId id = check.feed().id();
                run.scans.inTurn(
                        id,
                        () -> step(() ->
                                run.scans.scan(id, mapping, rows -> whenPassed(() -> compareScan(rows)), failed)));
                return;
            }
            if (check.resumeAt() != null) {
                world.scheduler.count(Milestone.CHECK_RESUMED, check);
                step(this::secondPage);
                return;
            }
            step(() -> {
                page(source.keys.stream().filter(key -> key < FIRST_PAGE_KEYS).toList());
                recheck(2, () -> {
                    run.post(new Event.CheckAdvanced(check, new CheckProgress(FIRST_PAGE, null, tally)));
                    step(this::secondPage);
                });
            });
        }

        private void secondPage() {
            page(source.keys.stream().filter(key -> key >= FIRST_PAGE_KEYS).toList());
            inDoris().keySet().stream()
                    .filter(key -> !source.rows.containsKey(key) && !heldBySharer(key))
                    .forEach(suspects::add);
            recheck(2, this::report);
        }

        private void report() {
            run.request(request -> new Event.Compared(request, check, tally, List.of()), this::replied);
        }

        /** As {@code KeylessComparison}. */
        private void compareScan(Map<Integer, Row> rows) {
            boolean lags = run.checkpoint().feed(check.feed().id()).repairs().pending() > 0
                    && check.purpose() != Check.Purpose.REPAIR_JOB;
            Map<RowKey, Check.Difference> differing = new LinkedHashMap<>();
            run.scans
                    .differences(rows, check.target().name(), mapping, Rescans.comparesValues(run.job.spec, check))
                    .forEach((key, kind) -> {
                        if (!lags || check.isRescan() || kind == Check.Difference.DIFFERENT) {
                            differing.put(rowKey(key), kind);
                        }
                    });
            lines = rows.entrySet().stream()
                    .collect(Collectors.toMap(row -> rowKey(row.getKey()), row -> Scans.line(row.getValue())));
            if (differing.isEmpty()) {
                report();
            } else {
                world.scheduler.count(Milestone.RESCANNED, check);
                repair(differing, this::report);
            }
        }

        private static RowKey rowKey(Integer key) {
            return new RowKey(new byte[] {key.byteValue()});
        }

        private void endTurn() {
            if (check.feed().keyless()) {
                run.scans.endTurn(check.feed().id());
            }
        }

        /** Goes on once the feed's stream has passed the end that the log has now. */
        private void whenPassed(Runnable then) {
            long since = run.marks.demand();
            run.await(
                    () -> !check.stillValid(run.checkpoint())
                            || run.checkpoint()
                                            .passed(run.checkpoint()
                                                    .feed(check.feed().id()))
                                            .millis()
                                    > since,
                    () -> step(then));
        }

        private void replied(Object reply) {
            if (reply instanceof Failure failure) {
                failed.accept(failure);
            } else {
                endTurn();
            }
        }

        private void step(Runnable action) {
            run.later(() -> {
                try {
                    if (!check.stillValid(run.checkpoint())) {
                        throw new OutOfStep("The table changed its shape during the check.");
                    }
                    action.run();
                } catch (Failure failure) {
                    failed.accept(failure);
                }
            });
        }

        private Map<Integer, Row> inDoris() {
            Table table = world.doris.existing(check.target().name());
            if (!mapping.dorisColumns().stream().allMatch(column -> table.has(column.name()))) {
                throw Failure.needsPerson("Doris table " + table.name + " lacks a column.");
            }
            return Maps.transformValues(table.rows(mapping.shaping().shard()), row -> row.asRead(mapping));
        }

        private boolean heldBySharer(int key) {
            return check.sharers().stream()
                    .anyMatch(sharer -> world.source.table(sharer.id()).rows.containsKey(key));
        }

        private void page(List<Integer> keys) {
            Map<Integer, Row> loaded = inDoris();
            source.select(mapping, keys).forEach((key, row) -> {
                if (heldBySharer(key)) {
                    count(Check.Difference.DIFFERENT, false);
                } else if (!row.equals(loaded.get(key))) {
                    suspects.add(key);
                }
            });
        }

        private void recheck(int rounds, Runnable then) {
            if (suspects.isEmpty()) {
                then.run();
                return;
            }
            Map<Integer, Row> before = source.select(mapping, suspects);
            whenPassed(() -> {
                Map<Integer, Row> loaded = inDoris();
                Map<Integer, Row> after = source.select(mapping, suspects);
                suspects.removeIf(key -> !Objects.equals(before.get(key), after.get(key))
                        || Objects.equals(after.get(key), loaded.get(key)));
                if (rounds > 1 || suspects.isEmpty()) {
                    recheck(rounds - 1, then);
                    return;
                }
                Map<RowKey, Check.Difference> differing = new LinkedHashMap<>();
                suspects.forEach(key -> differing.put(
                        rowKey(key),
                        !after.containsKey(key)
                                ? Check.Difference.EXTRA
                                : loaded.containsKey(key) ? Check.Difference.DIFFERENT : Check.Difference.MISSING));
                suspects.clear();
                repair(differing, then);
            });
        }

        private void repair(Map<RowKey, Check.Difference> differing, Runnable then) {
            if (check.isSpot()) {
                // A sample leaves out the rows that are older than a table's offset.
                differing.values().stream()
                        .filter(kind ->
                                kind != Check.Difference.MISSING || check.feed().allRows())
                        .forEach(kind -> count(kind, false));
                then.run();
                return;
            }
            run.request(
                    request -> {
                        found.put(request, differing);
                        return new Event.Differing(request, check, differing, lines);
                    },
                    reply -> {
                        if (!(reply instanceof Optional<?> repaired)) {
                            replied(reply);
                        } else if (repaired.isEmpty()) {
                            run.after(200, () -> step(() -> repair(differing, then)));
                        } else {
                            differing.values().forEach(kind -> count(kind, ((Set<?>) repaired.get()).contains(kind)));
                            then.run();
                        }
                    });
        }

        private void count(Check.Difference kind, boolean repaired) {
            int missing = kind == Check.Difference.MISSING ? 1 : 0;
            int left = repaired ? 0 : 1;
            tally = new CheckCounts(
                    0,
                    0,
                    tally.missing() + missing,
                    tally.extra() + (kind == Check.Difference.EXTRA ? 1 : 0),
                    tally.different() + (kind == Check.Difference.DIFFERENT ? 1 : 0),
                    tally.leftMissing() + left * missing,
                    tally.leftWrong() + left * (1 - missing));
        }
    }
}
