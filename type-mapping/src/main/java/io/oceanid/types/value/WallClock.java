package io.oceanid.types.value;

import io.oceanid.types.LineBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Writes one TIMESTAMP column as wall time in the job's zone. Not thread-safe. */
public final class WallClock {
    private static final int DAY = 86_400;

    /** A zone's stretches are remembered for spans of 12 days, and 136 years of those have a slot each. */
    private static final int SPAN_BITS = 20;

    private static final int SLOTS = 4096;

    /** Threads share the slots without a lock. A stretch is immutable, and one that is lost is looked up again. */
    private static final Map<ZoneId, @Nullable Stretch[]> KNOWN = new ConcurrentHashMap<>();

    /** The time between two of a zone's transitions, in epoch seconds. */
    private record Stretch(long from, long until, long repeatedUntil, int offset) {
        boolean holds(long epochSecond) {
            return epochSecond >= from && epochSecond < until;
        }
    }

    private final ZoneRules rules;
    private final @Nullable Stretch[] known;
    private final int scale;
    private final boolean key;

    /** The stretch in which the last value fell. */
    private Stretch stretch = new Stretch(0, 0, 0, 0);

    // The last value's day.
    private long day;
    private LocalDate date = LocalDate.EPOCH;

    public WallClock(ZoneId zone, int scale, boolean key) {
        rules = zone.getRules();
        known = KNOWN.computeIfAbsent(zone, any -> new Stretch[SLOTS]);
        this.scale = scale;
        this.key = key;
    }

    /** Writes nothing if the wall time is outside the years 0 to 9999. */
    public void write(long epochSecond, int micros, LineBuffer out) {
        if (!stretch.holds(epochSecond)) {
            moveTo(epochSecond);
        }
        if (key && epochSecond < stretch.repeatedUntil()) {
            throw new BadCell(BadCell.Fault.KEY, "an instant from an hour that the job's zone once repeated");
        }
        long local = epochSecond + stretch.offset();
        long today = Math.floorDiv(local, DAY);
        if (today != day) {
            day = today;
            date = LocalDate.ofEpochDay(today);
        }
        int second = Math.floorMod(local, DAY);
        Times.dateTime(
                date.getYear(),
                date.getMonthValue(),
                date.getDayOfMonth(),
                second / 3600,
                second / 60 % 60,
                second % 60,
                micros,
                scale,
                out);
    }

    private void moveTo(long epochSecond) {
        int slot = (int) (epochSecond >> SPAN_BITS) & (SLOTS - 1);
        Stretch found = known[slot];
        if (found == null || !found.holds(epochSecond)) {
            found = lookUp(epochSecond);
            known[slot] = found;
        }
        stretch = found;
    }

    private Stretch lookUp(long epochSecond) {
        Instant instant = Instant.ofEpochSecond(epochSecond);
        ZoneOffsetTransition before = rules.previousTransition(instant.plusSeconds(1));
        ZoneOffsetTransition after = rules.nextTransition(instant);
        long from = before == null ? Long.MIN_VALUE : before.toEpochSecond();
        return new Stretch(
                from,
                after == null ? Long.MAX_VALUE : after.toEpochSecond(),
                before != null && before.isOverlap()
                        ? from - before.getDuration().toSeconds()
                        : from,
                rules.getOffset(instant).getTotalSeconds());
    }
}
