package io.oceanid.source.snapshot;

import io.oceanid.source.Source;
import io.oceanid.source.catalog.Catalog;
import io.oceanid.types.Failure;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableModel;
import io.oceanid.types.sql.Quoting;
import io.oceanid.types.value.LineWriter;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a partitioned OceanBase table into splits. There, asking for the n-th key after a bound reads n keys from every
 * partition. So a long range of the table is scanned once instead, and the server sorts a random sample of its keys.
 * That works for any type of key and any distribution of rows.
 *
 * <p>Splits are still ranges of the whole table's key. Partitions affect only the cost, so they may change at any time.
 */
final class SampledBounds {
    /** A split's size then varies by about a sixth. */
    private static final int SAMPLES_PER_SPLIT = 32;

    private static final int SPLITS_PER_SCAN = 1024;

    /** What one scan should read at most, so that the first split is not long in coming. */
    private static final long ROWS_PER_SCAN = 16_000_000;

    /** The partition is gone, or the table has none any more. */
    private static final List<Integer> NO_PARTITION = List.of(1735, 1747);

    private final Source source;
    private final TableSql table;
    private final TableModel model;
    private final String order;
    private final Deque<KeyBound> ahead = new ArrayDeque<>();
    private @Nullable KeyBound last;
    private @Nullable List<String> partitions;

    /** The partition in which the end of the next scan is looked for. Those before it have too few rows left. */
    private int guide;

    SampledBounds(Source source, TableSql table, TableModel model) {
        this.source = source;
        this.table = table;
        this.model = model;
        order = table.keys().stream().map(KeyColumn::name).collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    /** False until a split has shown the table to be large, since only then is the catalog asked. */
    synchronized boolean knownToBeUnpartitioned() {
        return partitions != null && partitions.size() <= 1;
    }

    /** Whether {@link #splitAfter} would need no query. */
    synchronized boolean hasBoundAfter(@Nullable KeyBound after) {
        return !ahead.isEmpty() && Objects.equals(after, last);
    }

    /** Empty if the table has no partitions, or so few rows left that the exact bound is cheap. */
    synchronized Optional<Split> splitAfter(@Nullable KeyBound after, int rows) {
        if (!hasBoundAfter(after)) {
            ahead.clear();
            if (knownToBeUnpartitioned()) {
                return Optional.empty();
            }
            // Test whether more than one split is left. Without ORDER BY the query stops at the first row beyond a
            // split, and a small table then needs no query of the catalog.
            if (keys(table.select(table.keyExpressions(), 0) + table.where(new Split(after, null)) + " LIMIT " + rows
                            + ", 1")
                    .isEmpty()) {
                return Optional.of(new Split(after, null));
            }
            if (partitions == null) {
                partitions = Catalog.partitionsWithRows(source, model);
            }
            if (partitions.size() > 1) {
                sample(new Split(after, endOfScan(partitions, after, rows)), rows);
            }
        }
        last = ahead.poll();
        return last == null || last.equals(after) ? Optional.empty() : Optional.of(new Split(after, last));
    }

    /**
     * The key at which the next scan ends. It is found in a single partition, where that is cheap, by skipping that
     * partition's share of the scan's rows.
     */
    private @Nullable KeyBound endOfScan(List<String> names, @Nullable KeyBound after, int rows) {
        long share = Math.max(rows, Math.min(ROWS_PER_SCAN, (long) rows * SPLITS_PER_SCAN) / names.size());
        for (; guide < names.size(); guide++) {
            try {
                List<KeyBound> found = keys(table.select(table.keyExpressions(), 0) + " PARTITION ("
                        + Quoting.name(names.get(guide)) + ")" + table.where(new Split(after, null)) + order + " LIMIT "
                        + (share - 1) + ", 2");
                if (found.size() == 2) {
                    return found.get(0);
                }
            } catch (Failure e) {
                if (!NO_PARTITION.contains(TableSql.errorCode(e))) {
                    throw e;
                }
                guide = names.size();
            }
        }
        return null;
    }

    private void sample(Split scan, int rows) {
        int perSplit = Math.min(rows, SAMPLES_PER_SPLIT);
        int limit = perSplit * SPLITS_PER_SCAN;
        String where = table.where(scan);
        LineWriter writer = table.writer();
        int[] sampled = {0};
        table.streamSlowly(
                table.select(table.keyExpressions(), 0) + (where.isEmpty() ? " WHERE" : where + " AND") + " RAND() < "
                        + BigDecimal.valueOf((double) perSplit / rows).toPlainString() + order + " LIMIT " + limit,
                table.keys().size(),
                true,
                (bytes, cells) -> {
                    if (++sampled[0] % perSplit == 0) {
                        ahead.add(bound(writer.rowKey(bytes, cells)));
                    }
                });
        KeyBound end = scan.upTo();
        if (sampled[0] < limit && sampled[0] % perSplit == 0) {
            // The last bound may be the last key, and leave the next split empty.
            ahead.pollLast();
        }
        if (sampled[0] < limit && end != null) {
            ahead.add(end);
        }
    }

    private List<KeyBound> keys(String sql) {
        LineWriter writer = table.writer();
        List<KeyBound> found = new ArrayList<>();
        table.stream(sql, table.keys().size(), true, (bytes, cells) -> found.add(bound(writer.rowKey(bytes, cells))));
        return found;
    }

    private KeyBound bound(RowKey key) {
        return new KeyBound(List.copyOf(table.values(key)));
    }
}
