package io.oceanid.cdc.read;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.oceanid.cdc.cascade.ParentChanges;
import io.oceanid.cdc.decide.Command;
import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.decide.FeedFailure;
import io.oceanid.cdc.decide.Route;
import io.oceanid.cdc.load.Destination;
import io.oceanid.cdc.load.Lines;
import io.oceanid.cdc.load.TableBatch;
import io.oceanid.cdc.state.Counters;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.schema.TableChange;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.catalog.ForeignKey;
import io.oceanid.types.RowKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The changes that a reader has read since it closed the previous batch, in one part for each target. Filled by the
 * reader's thread, then loaded by others.
 */
final class Batch {
    private static final long WORTH_A_LOAD_BYTES = 10L << 20;
    private static final long WORTH_A_TABLE_BYTES = 256L << 10;

    /** What a feed's changes cost in a batch, however few they are. */
    private static final long SHARE_OVERHEAD_BYTES = 3 << 10;

    private static final long REPORT_ENTRY_BYTES = 160;

    /**
     * Where a batch was closed.
     *
     * @param position the reader's
     * @param reported the position that may be stored, which is before any notice that has yet to be decided
     * @param stop null if the reader reads on
     */
    record End(int cursor, long epoch, BinlogPosition position, BinlogPosition reported, Event.@Nullable Stop stop) {}

    /** One target's changes. They commit before the position passes them, or the target is left behind. */
    static final class Part {
        final Command.Join join;
        final List<Share> shares = new ArrayList<>();

        /** In a merged target, the share of each change, in binlog order. */
        final List<Share> order = new ArrayList<>();

        Part(Command.Join join) {
            this.join = join;
        }

        /**
         * Drops all but the last row of each key that several feeds have written. Feeds are loaded one after another
         * and not in binlog order, so an older row could otherwise win. Likewise only the last delete is kept, which
         * decides whether the row is marked, and when.
         */
        void keepLastRows() {
            record Change(Share share, int row) {}
            Map<Share, Integer> rowsSeen = new HashMap<>();
            Map<RowKey, Change> lastRows = new HashMap<>();
            Map<RowKey, Change> lastDeletes = new HashMap<>();
            for (Share share : shares.size() > 1 ? order : List.<Share>of()) {
                int row = rowsSeen.merge(share, 1, Integer::sum) - 1;
                RowKey upserted = share.rows.upsertedKey(row);
                RowKey key = upserted != null ? upserted : share.rows.deletedKey(row);
                Map<RowKey, Change> last = upserted != null ? lastRows : lastDeletes;
                Change earlier = key == null ? null : last.put(key, new Change(share, row));
                if (earlier != null) {
                    earlier.share().rows.supersede(earlier.row());
                }
            }
        }

        /** Takes over the target's changes in the following batches, as if one batch had them all. */
        void append(List<Part> following) {
            Map<TableId, Share> byFeed = new HashMap<>();
            shares.forEach(share -> byFeed.put(share.route.feed(), share));
            for (Part later : following) {
                for (Share theirs : later.shares) {
                    Share own = byFeed.putIfAbsent(theirs.route.feed(), theirs);
                    if (own == null) {
                        shares.add(theirs);
                    } else {
                        own.rows.append(theirs.rows);
                        own.mayBeWrapped.addAll(theirs.mayBeWrapped);
                    }
                }
                later.order.forEach(theirs -> order.add(requireNonNull(byFeed.get(theirs.route.feed()))));
                later.shares.clear();
                later.order.clear();
            }
        }

        long rows() {
            return shares.stream().mapToLong(share -> share.rows.rows()).sum();
        }

        long memory() {
            return shares.stream().mapToLong(Share::memory).sum();
        }

        /** As {@link Lines#countWhileWaiting}. */
        void countWhileWaiting() {
            for (Share share : shares) {
                Lines lines = share.rows.lines();
                lines.countWhileWaiting(share.memory() - lines.bytes());
            }
        }

        void discard() {
            shares.forEach(share -> share.rows.lines().discard());
        }
    }

    /** One feed's changes. */
    static final class Share {
        final Part part;
        final Route route;
        final TableBatch rows;

        /**
         * The keys of rows whose TIMESTAMP values may have wrapped around in the binlog, and have to be checked at the
         * source.
         */
        final List<RowKey> mayBeWrapped = new ArrayList<>();

        long mayBeWrappedBytes;
        long lastEventMicros;

        Share(Part part, Route route, Destination destination) {
            this.part = part;
            this.route = route;
            this.rows = new TableBatch(destination);
        }

        long memory() {
            return SHARE_OVERHEAD_BYTES + rows.memory() + mayBeWrappedBytes;
        }
    }

    final Map<TargetId, Part> parts = new HashMap<>();
    final Map<TableId, Event.Cascaded> cascaded = new HashMap<>();

    /** The cascades whose rows are to be found before the batch is loaded, by child. */
    final Map<TableId, ParentChanges> parentChangesByChild = new HashMap<>();

    /** The child tables whose cascades are no longer traced in this batch. A repair is requested for each. */
    final Set<TableId> untracedChildren = new HashSet<>();

    /** Why the rows of a cascade could not be found, by child. */
    final Map<TableId, String> untraced = new HashMap<>();

    /** The reader's feeds that a cascade can pass through on its way to another row. */
    List<FeedSink> passedThrough = List.of();

    /** The targets that have an event that cannot be decoded. */
    final Map<TargetId, FeedFailure> failed = new HashMap<>();

    /** The rereads among the changes, by request; empty for one whose feed the reader does not have. */
    final Map<Long, Optional<TargetId>> rereads = new HashMap<>();

    private final Map<TableId, Share> shares = new HashMap<>();
    private final Map<TableId, Command.Join> children = new HashMap<>();

    final List<TableChange.Renamed> renames = new ArrayList<>();

    long memory;
    long sourceRows;
    boolean sawDdl;

    /**
     * Whether every feed is already suspected of a write that the binlog lacks, so that further such writes change
     * nothing.
     */
    boolean allInDoubt;

    /** Whether the batch is large enough to be closed. */
    boolean worthALoad() {
        return memory >= WORTH_A_LOAD_BYTES + parts.size() * WORTH_A_TABLE_BYTES;
    }

    boolean isEmpty() {
        return parts.isEmpty()
                && cascaded.isEmpty()
                && parentChangesByChild.isEmpty()
                && failed.isEmpty()
                && rereads.isEmpty();
    }

    /** Whether there are cascades to trace. */
    boolean hasCascades() {
        return !parentChangesByChild.isEmpty();
    }

    /** Roughly what remains of the batch once its parts are loaded, until it is reported. */
    long reportBytes() {
        long entries = 1L + shares.size() + cascaded.size() + passedThrough.size();
        for (FeedSink feed : passedThrough) {
            TableBatch rows = rows(feed.route);
            entries += rows == null ? 0 : rows.rereadCount();
        }
        return entries * REPORT_ENTRY_BYTES;
    }

    /** As {@link BatchReport} takes it. */
    Event.Batch event(End end) {
        return new Event.Batch(
                end.cursor(),
                end.epoch(),
                end.reported(),
                Map.copyOf(Maps.transformValues(
                        shares, share -> new Counters(share.rows.rows(), 0, 0, 0, share.lastEventMicros))),
                sourceRows,
                cascaded,
                Map.of(),
                Map.of(),
                sawDdl,
                List.copyOf(renames),
                end.stop());
    }

    /** For a cascade whose rows cannot be known. */
    void requestRepair(TableId child, boolean movedKeys, @Nullable String reason) {
        cascaded.merge(child, new Event.Cascaded(movedKeys, false), Event.Cascaded::and);
        untraced.putIfAbsent(child, String.valueOf(reason));
    }

    /** Null if the batch has no change of the feed. */
    @Nullable
    TableBatch rows(Route route) {
        Share share = shares.get(route.feed());
        return share == null ? null : share.rows;
    }

    Share share(Command.Join join, Route route, Destination destination) {
        return shares.computeIfAbsent(route.feed(), any -> {
            Part part = parts.computeIfAbsent(join.target(), target -> new Part(join));
            Share share = new Share(part, route, destination);
            part.shares.add(share);
            return share;
        });
    }

    /** Has rows of a cascade's child table read again. Called after the batch is closed. */
    void reread(Route child, Set<RowKey> keys) {
        Command.Join join = requireNonNull(children.get(child.feed()));
        Destination destination = PartLoader.destination(child);
        for (RowKey key : keys) {
            Share share = share(join, child, destination);
            share.rows.reread(key);
            if (!join.holders().isEmpty()) {
                share.part.order.add(share);
            }
        }
    }

    ParentChanges parentChanges(FeedSink child, List<ForeignKey> keys, Supplier<BinlogPosition> position) {
        children.put(child.id(), child.join);
        return parentChangesByChild.computeIfAbsent(
                child.id(), any -> new ParentChanges(child.route, keys, position.get()));
    }

    /** Forgets all that the batch has for a target. */
    void drop(Command.Join join) {
        Part part = parts.remove(join.target());
        if (part != null) {
            part.discard();
        }
        failed.remove(join.target());
        for (Route route : join.feeds().keySet()) {
            shares.remove(route.feed());
            cascaded.remove(route.feed());
            untraced.remove(route.feed());
            parentChangesByChild.remove(route.feed());
        }
        for (ParentChanges parentChanges : List.copyOf(parentChangesByChild.values())) {
            if (parentChanges.tables().stream().anyMatch(table -> join.feeds().containsKey(table.route()))) {
                parentChangesByChild.remove(parentChanges.child().feed());
                requestRepair(
                        parentChanges.child().feed(),
                        parentChanges.mayMoveKeys(),
                        "a table on the cascade's way has left the stream");
            }
        }
        rereads.replaceAll((request, target) -> target.filter(other -> !other.equals(join.target())));
    }

    void discard() {
        parts.values().forEach(Part::discard);
    }
}
