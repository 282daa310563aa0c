package io.oceanid.doris;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The rule that finds how many loads a cluster takes at once. It has no clock and no lock.
 *
 * <p>Loads are judged in rounds, each of as many loads as the limit. A round's pace is that of its median load, so a
 * few slow tables do not count as a slow cluster. While the pace stays within twice the best one seen, the limit grows.
 * Otherwise it is halved, as it is when Doris says that it is overloaded. Until that first happens, it grows by doubling.
 */
public final class LoadLimit {
    /** Each load in flight leaves labels to fence after a crash, and takes one of a backend's HTTP workers. */
    public static final int MOST = 64;

    static final int LEAST = 4;

    /** As many loads as one snapshot reader can hold, so that a lone copy need not wait for the limit to grow. */
    static final int FIRST = 24;

    /** A pace is a load's time divided by this model's. It only makes loads of different sizes comparable. */
    private static final double MODEL_MILLIS = 300;

    private static final double MODEL_BYTES_PER_MILLI = 25_000;

    /** Loads at this pace are quick whatever came before, since a few milliseconds double by chance. */
    private static final double ALWAYS_QUICK = 0.75;

    private final List<Double> paces = new ArrayList<>();
    private int limit = FIRST;
    private long round;
    private long firstRoundSinceBackOff;
    private int mostInFlight;
    private int lastInFlight;
    private int overloadedAt;
    private double bestPace = Double.POSITIVE_INFINITY;

    int limit() {
        return limit;
    }

    /**
     * Returns the round that the load belongs to.
     *
     * @param inFlight with this load
     */
    long began(int inFlight) {
        lastInFlight = inFlight;
        mostInFlight = Math.max(mostInFlight, inFlight);
        return round;
    }

    /** A load of an earlier round says nothing about the present limit. */
    void ended(long itsRound, long bytes, long millis) {
        if (itsRound == round) {
            paces.add(millis / (MODEL_MILLIS + bytes / MODEL_BYTES_PER_MILLI));
            if (paces.size() >= limit) {
                Collections.sort(paces);
                judge(paces.get(paces.size() / 2));
            }
        }
    }

    /** Doris has too many versions or transactions. Loads that were in flight together count once. */
    void overloaded(long itsRound) {
        if (itsRound >= firstRoundSinceBackOff) {
            overloadedAt = used();
            backOff();
        }
    }

    private void judge(double pace) {
        // If so few loads are slow, their number is not the cause. The cluster or the work has changed.
        bestPace = used() <= LEAST ? pace : Math.min(bestPace, pace);
        if (pace > Math.max(ALWAYS_QUICK, 2 * bestPace)) {
            backOff();
            return;
        }
        // A limit that is far from being used has not been tested.
        if (2 * used() > limit) {
            // Compaction needs time to catch up, so the way back to an overload is slow.
            int step = firstRoundSinceBackOff == 0 ? limit : limit < overloadedAt ? 1 : limit / 4;
            limit = Math.min(MOST, limit + step);
        }
        nextRound();
    }

    private int used() {
        return Math.min(limit, Math.max(mostInFlight, lastInFlight));
    }

    private void backOff() {
        limit = Math.max(LEAST, used() / 2);
        nextRound();
        firstRoundSinceBackOff = round;
    }

    private void nextRound() {
        round++;
        paces.clear();
        mostInFlight = 0;
    }
}
