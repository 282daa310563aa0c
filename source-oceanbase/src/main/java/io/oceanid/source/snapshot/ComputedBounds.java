package io.oceanid.source.snapshot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.oceanid.types.SourceType.Kind;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a table whose key is one integer, where its values lie close together, as AUTO_INCREMENT leaves them. The rows
 * in one short range are counted, and the next bounds follow by addition. Any other way of finding bounds has the
 * server scan the whole key, which adds a quarter or more to its work.
 *
 * <p>A range of integers cannot hold more rows than it has values, so a wrong guess never makes a split very large.
 */
final class ComputedBounds {
    private static final Set<Kind> INTEGERS = Set.of(Kind.MEDIUMINT, Kind.INT, Kind.BIGINT);
    private static final Pattern INTEGER = Pattern.compile("-?\\d+");

    /** Below this size, an exact bound costs no more than the queries here. */
    private static final int SMALLEST_SPLIT = 1024;

    /** At least one value in this many must be in use. */
    private static final int MAX_SPREAD = 4;

    /** A count is trusted for ever more splits, until a gap in the keys has left one of them empty. */
    private static final int FEWEST_SPLITS_PER_COUNT = 2;

    private static final int MOST_SPLITS_PER_COUNT = 32;

    private final TableSql table;
    private final boolean applies;
    private final Deque<KeyBound> ahead = new ArrayDeque<>();
    private @Nullable KeyBound last;
    private int splitsPerCount = FEWEST_SPLITS_PER_COUNT;

    /** For how many more splits the keys are taken to be too far apart. */
    private int sparseSplits;

    ComputedBounds(TableSql table) {
        this.table = table;
        List<KeyColumn> keys = table.keys();
        applies = table.readsInUtc()
                && keys.size() == 1
                && keys.get(0).choice() == null
                && INTEGERS.contains(keys.get(0).column().type().kind());
    }

    /** Empty if the bound has to be found in another way. */
    synchronized Optional<Split> splitAfter(@Nullable KeyBound after, int rows) {
        if (!applies
                || rows < SMALLEST_SPLIT
                || (after != null && !table.directions(after).isEmpty())) {
            return Optional.empty();
        }
        if (sparseSplits > 0) {
            sparseSplits--;
            return Optional.empty();
        }
        if ((ahead.isEmpty() || !Objects.equals(after, last)) && !plan(after, BigInteger.valueOf(rows))) {
            splitsPerCount = FEWEST_SPLITS_PER_COUNT;
            sparseSplits = MOST_SPLITS_PER_COUNT;
            return Optional.empty();
        }
        last = ahead.poll();
        return Optional.of(new Split(after, last));
    }

    /** Computes the next bounds, or none if one split is left. Returns false if the keys are too far apart. */
    private boolean plan(@Nullable KeyBound after, BigInteger rows) {
        ahead.clear();
        String rest = table.select(table.keyExpressions(), 0) + table.where(new Split(after, null)) + " ORDER BY "
                + table.keys().get(0).name();
        List<BigInteger> ends = integers("SELECT (" + rest + " LIMIT 1), (" + rest + " DESC LIMIT 1)", 2);
        if (ends.size() < 2) {
            return false;
        }
        BigInteger start = ends.get(0).subtract(BigInteger.ONE);
        BigInteger highest = ends.get(1);
        if (start.add(rows).compareTo(highest) >= 0) {
            return true;
        }
        Split counted = new Split(after, bound(start.add(rows)));
        BigInteger count = integers(table.select(List.of("COUNT(*)"), 0) + table.where(counted), 1)
                .get(0);
        if (count.multiply(BigInteger.valueOf(MAX_SPREAD)).compareTo(rows) < 0) {
            return false;
        }
        BigInteger width = rows.multiply(rows).divide(count.min(rows));
        if (after != null && new BigInteger(after.values().get(0)).add(rows).compareTo(start) <= 0) {
            splitsPerCount = FEWEST_SPLITS_PER_COUNT;
        }
        for (BigInteger next = start.add(width);
                ahead.size() < splitsPerCount && next.compareTo(highest) < 0;
                next = next.add(width)) {
            ahead.add(bound(next));
        }
        splitsPerCount = Math.min(MOST_SPLITS_PER_COUNT, 2 * splitsPerCount);
        return true;
    }

    /** The cells of a query's one row, less those that are NULL, or are no integer because the table has changed. */
    private List<BigInteger> integers(String sql, int columns) {
        List<BigInteger> found = new ArrayList<>();
        table.stream(sql, columns, true, (bytes, cells) -> {
            for (int i = 0; i < columns; i++) {
                String text = new String(bytes, cells.offset(i), Math.max(0, cells.length(i)), US_ASCII);
                if (INTEGER.matcher(text).matches()) {
                    found.add(new BigInteger(text));
                }
            }
        });
        return found;
    }

    private static KeyBound bound(BigInteger key) {
        return new KeyBound(List.of(key.toString()));
    }
}
