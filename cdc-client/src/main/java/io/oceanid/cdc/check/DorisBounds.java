package io.oceanid.cdc.check;

import io.oceanid.source.snapshot.KeyBound;
import io.oceanid.source.snapshot.PageReader;
import io.oceanid.source.snapshot.Split;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Suggests the bounds of a source table's pages from a random sample of its keys in Doris. A partitioned source table
 * would have to read all its keys to find them, while Doris reads only its key columns.
 */
final class DorisBounds implements PageReader.Guide {
    /** A page's size then varies by about a sixth, and is hardly ever twice what was asked for. */
    private static final int SAMPLES_PER_PAGE = 32;

    /** Each query scans the rest of the table, so it should serve many pages. */
    private static final int PAGES_PER_QUERY = 1024;

    private final DorisSide doris;
    private final Deque<KeyBound> ahead = new ArrayDeque<>();
    private @Nullable KeyBound last;
    private boolean sampledToTheEnd;

    DorisBounds(DorisSide doris) {
        this.doris = doris;
    }

    @Override
    public Optional<Split> splitAfter(@Nullable KeyBound after, int rows) {
        boolean known = Objects.equals(after, last) && (sampledToTheEnd || !ahead.isEmpty());
        if (!known && !sample(after, rows)) {
            return Optional.empty();
        }
        last = ahead.poll();
        sampledToTheEnd &= last != null;
        return Optional.of(new Split(after, last));
    }

    private boolean sample(@Nullable KeyBound after, int rows) {
        ahead.clear();
        int limit = SAMPLES_PER_PAGE * PAGES_PER_QUERY;
        int[] sampled = {0};
        boolean answered = doris.sampleKeys(after, (double) SAMPLES_PER_PAGE / rows, limit, key -> {
            if (++sampled[0] % SAMPLES_PER_PAGE == 0) {
                doris.boundAt(key).ifPresent(ahead::add);
            }
        });
        sampledToTheEnd = sampled[0] < limit;
        return answered;
    }
}
