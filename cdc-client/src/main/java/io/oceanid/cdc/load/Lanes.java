package io.oceanid.cdc.load;

import io.oceanid.cdc.state.LabelState;
import io.oceanid.cdc.work.Workers;
import io.oceanid.doris.LabelHolder;
import io.oceanid.doris.WriteGuard;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Hands out labels in such a way that any load of unknown outcome can be found again. A lane is a series of
 * consecutively numbered labels, used by one load at a time. It never gets more than {@link LabelState#REACH} labels
 * ahead of its stored number.
 *
 * <p>Each lane leaves labels to fence after a crash, so a run begins with few and gets more only when all are in use.
 */
public final class Lanes {
    /** The lanes of a job at full pace. The labels of five crashes at this number fit into the {@link LabelWatch}. */
    static final int BUSY = 64;

    /** Enough for the highest snapshot_parallelism besides. The labels of one crash at this number fit. */
    private static final int MOST = BUSY + 257;

    /** The lanes that a run begins with, besides one for each snapshot reader. */
    public static final int FOR_THE_STREAM = 4;

    /** Where the lanes' numbers are kept. */
    interface Store {
        LabelState stored();

        void saveSoon(LabelState labels);

        /** Returns once they are stored. */
        void save(LabelState labels);
    }

    private final String jobKey;
    private final long run;
    private final WriteGuard guard;
    private final LabelWatch watch;
    private final AtomicLongArray next;
    private final BlockingQueue<Integer> free = new LinkedBlockingQueue<>();
    private volatile int count;

    public Lanes(String jobKey, long run, int count, WriteGuard guard, LabelWatch watch) {
        this.guard = guard;
        this.watch = watch;
        this.jobKey = jobKey;
        this.run = run;
        this.count = count;
        next = new AtomicLongArray(Math.max(count, MOST));
        IntStream.range(0, count).forEach(free::add);
    }

    /**
     * Fences every label that an earlier run may have left open. A free label does not show where a lane stopped, since
     * Doris may have forgotten a load that committed under it. So all labels within reach are fenced. It then goes on
     * to the first free one, because a server that wrote format 1 had no limit on its reach.
     *
     * @param fence as {@link LabelWatch#takeOver}
     */
    static void settle(String jobKey, LabelState labels, Function<List<String>, List<Optional<LabelHolder>>> fence) {
        List<Integer> lanes = IntStream.range(0, labels.next().size()).boxed().toList();
        for (int ahead = 0; !lanes.isEmpty(); ahead++) {
            List<String> names = new ArrayList<>();
            for (int lane : lanes) {
                names.add(label(jobKey, labels.run(), lane, labels.next().get(lane) + ahead));
            }
            List<Optional<LabelHolder>> holders = fence.apply(names);
            if (ahead + 1 >= labels.reach()) {
                lanes = IntStream.range(0, lanes.size())
                        .filter(index ->
                                !holders.get(index).map(LabelHolder::fresh).orElse(true))
                        .mapToObj(lanes::get)
                        .toList();
            }
        }
    }

    private static String label(String jobKey, long run, int lane, long number) {
        return "oceanid_" + jobKey + "_" + run + "_" + lane + "_" + number;
    }

    /**
     * Takes a free lane, and checks that this server still owns the job. A sender that lost a reply cannot tell a new
     * owner's fence from its own load. But the check comes after the lane's previous load, so if it passes there was no
     * new owner then, and any later one will fence this label too.
     */
    int take(Store store) {
        int lane = freeLane();
        try {
            stayWithinReach(lane, store);
            guard.beforeWrite();
            return lane;
        } catch (RuntimeException refused) {
            free.add(lane);
            throw refused;
        }
    }

    private int freeLane() {
        Integer lane = pollOrGrow();
        try {
            return lane != null ? lane : free.take();
        } catch (InterruptedException interrupted) {
            throw Workers.stopped();
        }
    }

    /** Adds lanes if none is free, several at once because that takes a save. Null if there can be no more. */
    private synchronized @Nullable Integer pollOrGrow() {
        Integer lane = free.poll();
        if (lane != null || count == next.length()) {
            return lane;
        }
        int first = count;
        count = Math.min(first < BUSY ? Math.min(2 * first, BUSY) : first + FOR_THE_STREAM, next.length());
        IntStream.range(first + 1, count).forEach(free::add);
        return first;
    }

    /**
     * Stores the lanes' numbers before this lane runs out of reach. The save is started one load early, so a lane waits
     * only if the store is slower than Doris, or if it is new.
     */
    private void stayWithinReach(int lane, Store store) {
        List<Long> stored = store.stored().next();
        long left = lane < stored.size() ? stored.get(lane) + LabelState.REACH - next.get(lane) : 0;
        if (left <= 0) {
            store.save(labels());
        } else if (left == 1) {
            store.saveSoon(labels());
        }
    }

    String label(int lane) {
        return label(jobKey, run, lane, next.get(lane));
    }

    /**
     * Frees a lane, once no request is left under its label or the label is watched. A lane that is never given back is
     * stored as open.
     */
    void giveBack(int lane) {
        next.incrementAndGet(lane);
        free.add(lane);
    }

    public LabelState labels() {
        return watch.with(run, numbers(), LabelState.REACH);
    }

    /** The labels to store when no thread can start another load. */
    public LabelState finalLabels() {
        return watch.with(run, free.size() == count ? List.of() : numbers(), 1);
    }

    private List<Long> numbers() {
        return IntStream.range(0, count).mapToObj(next::get).toList();
    }
}
