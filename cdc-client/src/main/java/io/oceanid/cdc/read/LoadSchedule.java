package io.oceanid.cdc.read;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.decide.FeedFailure;
import io.oceanid.cdc.state.TargetId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the parts of one reader's batches are loaded, and when a batch may be reported. It has no thread, clock
 * or I/O.
 *
 * <ul>
 *   <li>A target has one turn at a time, which loads its waiting parts together. So a slow target gets larger loads,
 *       and the others go on without it.
 *   <li>The target with the oldest waiting part has the next turn.
 *   <li>A batch is finished once its parts are loaded and all earlier batches are finished.
 *   <li>A target that fails is left before the first batch that it has not loaded, and its later parts are dropped.
 * </ul>
 *
 * @param <B> what the caller keeps of a batch until it is finished
 * @param <P> one target's changes in one batch
 */
public final class LoadSchedule<B, P> {
    public record Part<P>(TargetId target, P changes, long bytes) {}

    /** Consecutive parts of one target, oldest first, and the batch of each. */
    public record Turn<B, P>(TargetId target, List<P> parts, List<B> batches, long bytes) {}

    /**
     * @param failed the targets that are left before this batch. The caller must take them off the reader before it
     *     adds another batch
     * @param left those, and the targets that were left before an earlier batch while this one was being read or loaded
     */
    public record Finished<B>(B batch, Map<TargetId, FeedFailure> failed, Set<TargetId> left) {}

    private final class Unfinished {
        final B batch;
        final long reportBytes;
        final Map<TargetId, FeedFailure> failed = new TreeMap<>();
        final Set<TargetId> left = new HashSet<>(leaving);
        int unloadedParts;

        Unfinished(B batch, long reportBytes) {
            this.batch = batch;
            this.reportBytes = reportBytes;
        }
    }

    /** @param number counts all parts in the order in which they came */
    private record Queued<U, P>(long number, U of, Part<P> part) {}

    private final int maxTurns;
    private final long turnBytes;
    private final Consumer<P> drop;
    private final Deque<Unfinished> batches = new ArrayDeque<>();
    private final Map<TargetId, Deque<Queued<Unfinished, P>>> waiting = new HashMap<>();
    private final Map<TargetId, List<Queued<Unfinished, P>>> loading = new HashMap<>();

    /** The targets that have parts waiting and no turn, by the number of the oldest. */
    private final NavigableMap<Long, TargetId> ready = new TreeMap<>();

    /** The targets that have failed in a batch that is not finished. */
    private final Set<TargetId> leaving = new HashSet<>();

    private long lastNumber;
    private long heldBytes;
    private long lastBatchBytes;

    /**
     * @param turnBytes the most that a turn takes, unless one part is larger
     * @param drop is given each part that will never be loaded
     */
    public LoadSchedule(int maxTurns, long turnBytes, Consumer<P> drop) {
        this.maxTurns = maxTurns;
        this.turnBytes = turnBytes;
        this.drop = drop;
    }

    /**
     * @param reportBytes what the batch holds besides its parts, until it is finished
     * @param unreadable the targets that failed while the batch was read
     */
    public void add(B batch, long reportBytes, List<Part<P>> parts, Map<TargetId, FeedFailure> unreadable) {
        Unfinished added = new Unfinished(batch, reportBytes);
        batches.add(added);
        unreadable.forEach((target, failure) -> {
            if (added.left.add(target)) {
                added.failed.put(target, failure);
                leaving.add(target);
            }
        });
        lastBatchBytes = reportBytes;
        for (Part<P> part : parts) {
            if (added.left.contains(part.target())) {
                drop.accept(part.changes());
            } else {
                waiting.computeIfAbsent(part.target(), any -> new ArrayDeque<>())
                        .add(new Queued<>(++lastNumber, added, part));
                added.unloadedParts++;
                lastBatchBytes += part.bytes();
                offer(part.target());
            }
        }
        heldBytes += lastBatchBytes;
    }

    private void offer(TargetId target) {
        Deque<Queued<Unfinished, P>> queue = waiting.get(target);
        if (queue != null && !loading.containsKey(target)) {
            ready.put(queue.element().number(), target);
        }
    }

    /** Begins the next turn; null if none can begin now. */
    public @Nullable Turn<B, P> start() {
        if (ready.isEmpty() || loading.size() == maxTurns) {
            return null;
        }
        TargetId target = ready.pollFirstEntry().getValue();
        Deque<Queued<Unfinished, P>> queue = requireNonNull(waiting.get(target));
        List<Queued<Unfinished, P>> taken = new ArrayList<>();
        long bytes = 0;
        do {
            bytes += queue.element().part().bytes();
            taken.add(queue.remove());
        } while (!queue.isEmpty() && bytes + queue.element().part().bytes() <= turnBytes);
        if (queue.isEmpty()) {
            waiting.remove(target);
        }
        loading.put(target, taken);
        return new Turn<>(
                target,
                taken.stream().map(queued -> queued.part().changes()).toList(),
                taken.stream().map(queued -> queued.of().batch).toList(),
                bytes);
    }

    /**
     * Ends a target's turn. None of its loads may still be open, unless the failure is {@link FeedFailure#slow}.
     *
     * @param failure null if all was loaded
     */
    public void end(TargetId target, @Nullable FeedFailure failure) {
        List<Queued<Unfinished, P>> turn = requireNonNull(loading.remove(target));
        turn.forEach(this::release);
        if (failure == null) {
            offer(target);
            return;
        }
        dropWaiting(target);
        leaving.add(target);
        Unfinished first = turn.get(0).of();
        batches.stream().dropWhile(batch -> !batch.equals(first)).forEach(batch -> {
            batch.left.add(target);
            batch.failed.remove(target);
        });
        first.failed.put(target, failure);
    }

    private void release(Queued<Unfinished, P> queued) {
        queued.of().unloadedParts--;
        heldBytes -= queued.part().bytes();
    }

    private void dropWaiting(TargetId target) {
        Deque<Queued<Unfinished, P>> queue = waiting.remove(target);
        if (queue != null) {
            queue.forEach(this::release);
            queue.forEach(queued -> drop.accept(queued.part().changes()));
        }
    }

    public boolean canFinish() {
        return !batches.isEmpty() && batches.element().unloadedParts == 0;
    }

    /** Takes out the oldest batch, which may now be reported. Only if {@link #canFinish}. */
    public Finished<B> finish() {
        Unfinished oldest = batches.remove();
        heldBytes -= oldest.reportBytes;
        leaving.removeAll(oldest.failed.keySet());
        return new Finished<>(oldest.batch, oldest.failed, oldest.left);
    }

    /** The oldest batch that is not finished, if there is one. */
    public @Nullable B oldest() {
        return batches.isEmpty() ? null : batches.element().batch;
    }

    /** Whether another batch like the last would stay within the limit. One may always be read while one loads. */
    public boolean hasRoom(long limitBytes) {
        return batches.size() <= 1 || heldBytes + lastBatchBytes <= limitBytes;
    }

    /** Drops the parts that are waiting. No batch may be finished after this. */
    public void abandon() {
        List.copyOf(waiting.keySet()).forEach(this::dropWaiting);
        ready.clear();
    }
}
