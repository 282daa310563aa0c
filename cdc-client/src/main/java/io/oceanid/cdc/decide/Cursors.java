package io.oceanid.cdc.decide;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.oceanid.cdc.state.Cursor;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.Moment;
import io.oceanid.cdc.state.Stage;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.Target;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.doris.DorisTable;
import io.oceanid.source.binlog.BinlogPosition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/**
 * Assigns targets to binlog readers. A target that cannot keep up, for whatever reason, is left at its position. When
 * it is ready again, the main reader goes back for it if the gap is small. Otherwise a further reader takes it until it
 * is near the main one.
 *
 * <p>A target that was left for its slow loads gets a further reader however small the gap, if there is one to spare.
 * The main reader would only leave it again, at the same position.
 *
 * <p>All the feeds of a target are read by one reader, so loads that can hold the same key never overlap.
 */
final class Cursors {
    /** The largest gap that the main reader goes back over. Reading it again takes only a moment. */
    private static final long NEAR_BYTES = 64 << 20;

    /**
     * The gap at which a further reader hands its targets to the main one. It is smaller than {@link #NEAR_BYTES},
     * because the main reader moves on during the handover.
     */
    private static final long MERGE_BYTES = 16 << 20;

    private static final long GO_BACK_EVERY_MILLIS = 1000;

    /** How long the other targets wait for one that is taking a step. Most steps take far less. */
    private static final long STEP_WAIT_MILLIS = 2000;

    private static final long START_WAIT_MILLIS = 10_000;

    private final DeciderState decider;
    private final Routes routes;
    private final Map<Integer, ReaderState> readers = new TreeMap<>();
    private final Map<TargetId, ReaderState> readerOf = new HashMap<>();
    private final Set<TargetId> releasing = new HashSet<>();

    /** The targets that were left for their slow loads, and have had no reader since. */
    private final Set<TargetId> slow = new HashSet<>();

    /** The targets that are ready for a reader, by the position from which they need one. */
    private final Map<BinlogPosition, Set<TargetId>> ready = new LinkedHashMap<>();

    private final Map<TargetId, BinlogPosition> readyAt = new HashMap<>();
    private long epoch;

    Cursors(DeciderState decider, Routes routes) {
        this.decider = decider;
        this.routes = routes;
    }

    /**
     * Restores the cursors at the start of a run. Only the main cursor is kept, and only if a feed is on it, since the
     * position of an unused cursor may have been purged.
     */
    void start() {
        List<Feed> onMain = decider.state.feeds().values().stream()
                .filter(feed -> PositionUpdates.isOn(feed, Cursor.MAIN))
                .toList();
        for (int cursor : decider.state.job().cursors().keySet()) {
            if (cursor != Cursor.MAIN || onMain.isEmpty()) {
                decider.edit(job -> PositionUpdates.removeCursor(
                        job.edit, cursor, decider.state.feeds().keySet()));
            }
        }
        Cursor main = decider.state.job().main();
        if (main != null) {
            ReaderState reader = open(Cursor.MAIN, main.position());
            onMain.forEach(feed -> {
                reader.absent.add(feed.id());
                reader.awaited.add(feed.target());
            });
            reader.waitUntil = Long.MAX_VALUE;
        }
    }

    ReaderState open(int cursor, BinlogPosition position) {
        decider.edit(job -> job.edit.cursors.putIfAbsent(cursor, new Cursor(position, Moment.NEVER)));
        ReaderState reader = new ReaderState(cursor, ++epoch, position);
        readers.put(cursor, reader);
        return reader;
    }

    boolean has(TargetId target) {
        return readerOf.containsKey(target);
    }

    boolean hasAny() {
        return !readerOf.isEmpty();
    }

    /** The cursor whose reader has the feed. */
    OptionalInt reading(Feed feed) {
        ReaderState reader = readerOf.get(feed.target());
        return reader != null
                        && requireNonNull(reader.members.get(feed.target())).contains(feed.id())
                ? OptionalInt.of(reader.cursor)
                : OptionalInt.empty();
    }

    /** Whether the main reader has connected, if there is one. */
    boolean connected() {
        ReaderState main = readers.get(Cursor.MAIN);
        return main == null || main.connected;
    }

    private List<Feed> readable(TargetId target) {
        return decider.feedIndex.readable.get(target).stream()
                .map(decider.state::feed)
                .toList();
    }

    /**
     * Makes a target that has no step to take available to the readers. If a reader has it with other feeds than are
     * now readable, it is released first.
     */
    void offer(TargetId target) {
        ReaderState reader = readerOf.get(target);
        if (reader != null) {
            if (!Iterables.elementsEqual(
                    decider.feedIndex.readable.get(target), requireNonNull(reader.members.get(target)))) {
                release(target);
            }
            return;
        }
        withdraw(target);
        stopAwaiting(target);
        readable(target).stream()
                .map(feed -> requireNonNull(decider.state.position(feed)))
                .distinct()
                .reduce(BinlogPosition::earlierOf)
                .ifPresent(position -> {
                    ready.computeIfAbsent(position, any -> new LinkedHashSet<>())
                            .add(target);
                    readyAt.put(target, position);
                    readers.values()
                            .forEach(waiting ->
                                    waiting.waitUntil = Math.min(waiting.waitUntil, decider.now + START_WAIT_MILLIS));
                });
    }

    /** Takes a target off the ready list, so that no reader gets it while it takes a step. */
    void withdraw(TargetId target) {
        BinlogPosition position = readyAt.remove(target);
        if (position != null && requireNonNull(ready.get(position)).remove(target)) {
            ready.remove(position, Set.of());
        }
    }

    void expectOnlyIfFollowing(TargetId target) {
        if (!decider.feedIndex.readable.containsKey(target)) {
            stopAwaiting(target);
        }
    }

    private void stopAwaiting(TargetId target) {
        readers.values().forEach(reader -> reader.awaited.remove(target));
    }

    void release(TargetId target) {
        release(requireNonNull(readerOf.get(target)), Set.of(target));
    }

    void wasSlow(TargetId target) {
        slow.add(target);
    }

    void releaseAll() {
        readers.values().forEach(reader -> release(reader, reader.members.keySet()));
    }

    private void release(ReaderState reader, Set<TargetId> targets) {
        Set<TargetId> fresh = new TreeSet<>(Sets.difference(targets, releasing));
        if (releasing.addAll(fresh)) {
            decider.send(new Command.Release(reader.cursor, fresh));
        }
    }

    /** @param mayJoin false to keep the ready targets waiting */
    void assign(boolean mayJoin) {
        Map<ReaderState, List<TargetId>> joins = mayJoin && !ready.isEmpty() ? match() : Map.of();
        for (ReaderState reader : List.copyOf(readers.values())) {
            List<TargetId> targets = joins.getOrDefault(reader, List.of());
            if (!reader.takesTargets(decider.now)) {
                continue;
            }
            if (reader.cursor != Cursor.MAIN && reader.members.isEmpty() && targets.isEmpty()) {
                remove(reader);
            } else if (reader.stopped || !targets.isEmpty()) {
                read(reader, targets);
            }
        }
    }

    private Map<ReaderState, List<TargetId>> match() {
        ReaderState main = readers.get(Cursor.MAIN);
        if (main == null) {
            main = open(
                    Cursor.MAIN,
                    ready.keySet().stream()
                            .reduce((one, other) -> one.reached(other) ? one : other)
                            .orElseThrow());
        }
        BinlogPosition front = requireNonNull(decider.state.job().main()).position();
        boolean mayGoBack = main.position.reached(front) && decider.now - main.wentBackAt >= GO_BACK_EVERY_MILLIS;
        Map<ReaderState, List<TargetId>> joins = new HashMap<>();
        List<BinlogPosition> far = new ArrayList<>();
        OptionalInt free = IntStream.range(0, Cursor.MAX)
                .filter(cursor -> !readers.containsKey(cursor))
                .findFirst();
        for (BinlogPosition position : ready.keySet()) {
            ReaderState reader = position.reached(main.position) ? main : approaching(position);
            if ((reader == null && !PositionUpdates.near(position, front, NEAR_BYTES))
                    || (free.isPresent() && !Collections.disjoint(requireNonNull(ready.get(position)), slow))) {
                far.add(position);
            } else if (reader != null || mayGoBack) {
                joins.computeIfAbsent(reader == null ? main : reader, any -> new ArrayList<>())
                        .addAll(requireNonNull(ready.get(position)));
            }
        }
        if (!far.isEmpty() && free.isPresent()) {
            List<TargetId> behind = far.stream()
                    .flatMap(position -> requireNonNull(ready.get(position)).stream())
                    .toList();
            decider.log(
                    Level.INFO,
                    "A further binlog reader starts, for " + behind.size() + " Doris table"
                            + (behind.size() == 1 ? "" : "s") + " far behind the others");
            ReaderState further = open(
                    free.getAsInt(),
                    far.stream().reduce(BinlogPosition::earlierOf).orElseThrow());
            further.slowUntil = Collections.disjoint(slow, behind) ? null : front;
            joins.put(further, behind);
        }
        return joins;
    }

    /** A reader other than the main one that is about to come to the position. */
    private @Nullable ReaderState approaching(BinlogPosition position) {
        return readers.values().stream()
                .filter(reader -> reader.cursor != Cursor.MAIN
                        && !reader.merging
                        && reader.slowUntil == null
                        && position.reached(reader.position)
                        && PositionUpdates.near(reader.position, position, NEAR_BYTES))
                .findFirst()
                .orElse(null);
    }

    private void read(ReaderState reader, List<TargetId> targets) {
        List<Command.Join> joins = new ArrayList<>();
        List<TableId> joined = new ArrayList<>();
        for (TargetId target : targets) {
            if (!requireNonNull(readyAt.get(target)).reached(reader.position)) {
                reader.wentBackAt = decider.now;
            }
            withdraw(target);
            slow.remove(target);
            List<Feed> feeds = readable(target);
            joins.add(join(target, feeds));
            reader.members.put(
                    target,
                    ImmutableSet.copyOf(decider.feedIndex.readable.get(target)).asList());
            readerOf.put(target, reader);
            feeds.forEach(feed -> joined.add(feed.id()));
        }
        // A feed can be on one cursor and join another, where the two are at the same position.
        decider.edit(job -> joined.stream()
                .filter(id -> !PositionUpdates.isOn(decider.state.feed(id), reader.cursor))
                .forEach(id -> job.edit.feed(id).stay()));
        reader.stopped = false;
        reader.awaited.clear();
        long next = ++epoch;
        if (!joined.isEmpty()) {
            reader.joining.add(new ReaderState.Joining(next, joined));
        }
        decider.send(new Command.Read(reader.cursor, next, reader.position, joins));
    }

    private Command.Join join(TargetId target, List<Feed> feeds) {
        Map<Route, BinlogPosition> from = new LinkedHashMap<>();
        feeds.forEach(feed -> from.put(routes.use(feed.id()), requireNonNull(decider.state.position(feed))));
        Target state = decider.state.target(target);
        // A feed that waits to be copied anew still has its rows in the target.
        List<Feed> holders = decider.state.feeders(target).stream()
                .filter(feed -> feed.stage() instanceof Stage.Started
                        || (feed.synced() && feed.hasFed() && feed.stage().model() != null))
                .filter(feed ->
                        state.shadowOf(feed.id()) == null && feed.columns().shard() == null)
                .toList();
        DorisTable table = from.keySet().stream()
                .filter(route -> state.shadowOf(route.feed()) == null)
                .map(Route::destination)
                .findFirst()
                .orElse(null);
        return new Command.Join(
                target,
                from,
                holders.size() < 2 || table == null
                        ? List.of()
                        : holders.stream()
                                .map(feed -> new Route(feed.id(), decider.mappings.loaded(feed), table))
                                .toList());
    }

    /** The reader that sent the event, or null if that reader has been closed. */
    @Nullable
    ReaderState sender(Event.FromReader event) {
        ReaderState reader = readers.get(event.cursor());
        return reader != null && event.epoch() >= reader.firstEpoch ? reader : null;
    }

    void batch(ReaderState reader, Event.Batch batch) {
        decider.edit(job -> PositionUpdates.move(job.edit, reader, batch));
        reader.position = batch.position();
        batch.failed().keySet().forEach(target -> detach(reader, target));
        Event.Stop stop = batch.stop();
        if (stop != null) {
            stop.released().forEach(target -> detach(reader, target));
            if (!reader.stopped) {
                reader.stopped = true;
                reader.waitUntil = decider.now + STEP_WAIT_MILLIS;
            }
            if (!reader.merging) {
                reader.awaited.addAll(stop.released());
            }
        }
        Cursor main = decider.state.job().main();
        if (reader.cursor != Cursor.MAIN
                && reader.joining.isEmpty()
                && (reader.slowUntil == null || reader.position.logReached(reader.slowUntil))
                && (main == null || PositionUpdates.near(reader.position, main.position(), MERGE_BYTES))) {
            reader.merging = true;
            release(reader, reader.members.keySet());
        }
    }

    private void detach(ReaderState reader, TargetId target) {
        for (TableId feed : requireNonNull(reader.members.remove(target))) {
            reader.ownPosition.remove(feed);
            reader.absent.add(feed);
        }
        readerOf.remove(target);
        releasing.remove(target);
        decider.touched.revisit(target);
    }

    /** Closes the reader and takes its cursor away. Its feeds stay where they are. */
    void remove(ReaderState reader) {
        List.copyOf(reader.members.keySet()).forEach(target -> detach(reader, target));
        readers.remove(reader.cursor);
        decider.edit(job -> PositionUpdates.removeCursor(job.edit, reader.cursor, reader.absent));
        decider.send(new Command.Close(reader.cursor));
    }
}
