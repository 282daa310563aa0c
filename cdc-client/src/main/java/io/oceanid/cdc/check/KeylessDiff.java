package io.oceanid.cdc.check;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import io.oceanid.cdc.decide.Check.Difference;
import io.oceanid.cdc.keys.DorisRows;
import io.oceanid.source.Source;
import io.oceanid.source.snapshot.PlainReader;
import io.oceanid.source.snapshot.TableScan;
import io.oceanid.types.Failure;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.RowHash;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableMapping;
import io.oceanid.types.value.Cells;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * How a Doris table differs from one scan of a source table without a key. A row that the scan finds n times belongs in
 * Doris under its hash with the numbers 1 to n, and nothing else belongs there. That depends on no earlier state of
 * either side, so loading the difference is right after any crash or replay. For one thread.
 */
public final class KeylessDiff implements AutoCloseable {
    private static final long SORT_BYTES =
            Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 64);
    private static final long LOT_BYTES = SORT_BYTES / 2;

    /** The memory that a row takes in a group, besides its line. */
    private static final int ROW_OVERHEAD = 150;

    private static final int PAGE_ROWS = 10_000;

    /**
     * A group of rows that differ, large enough to be worth a load.
     *
     * @param values for each key that the scan has, what follows it in its line
     */
    public record Group(Map<RowKey, Difference> keys, Map<RowKey, byte[]> values) {}

    private final Source source;
    private final TableMapping mapping;
    private final Fingerprint fingerprint;
    private final HashedRows doris;
    private final BooleanSupplier published;
    private final LongConsumer scanned;
    private final IntConsumer progress;
    private RowCounts rows = new RowCounts(SORT_BYTES);
    private boolean withValues;
    private long sourceRows;
    private long targetRows;
    private long nulledDates;

    /**
     * @param published waits for queries to see the loads that have committed, and returns whether they do
     * @param scanned told how many milliseconds each scan took, whether or not it failed
     * @param progress told now and then how many more of the source's rows were read, which may be none. It throws to
     *     end the work
     */
    KeylessDiff(
            Source source,
            TableMapping mapping,
            DorisRows doris,
            BooleanSupplier published,
            LongConsumer scanned,
            IntConsumer progress) {
        this.source = source;
        this.mapping = mapping;
        this.published = published;
        this.scanned = scanned;
        this.progress = progress;
        fingerprint = new Fingerprint(mapping, source.dialect(), source.conversions());
        this.doris = new HashedRows(doris, mapping, fingerprint);
    }

    /**
     * Reads the source table to its end, as {@link TableScan#read} does, and asks nothing of Doris meanwhile.
     *
     * @param compareValues whether to also find the rows that someone has changed in Doris, and that still have the
     *     same hash
     */
    public boolean scan(boolean compareValues, boolean standby, long asOfScn) {
        withValues = compareValues;
        rows.close();
        rows = new RowCounts(SORT_BYTES);
        sourceRows = 0;
        nulledDates = 0;
        long began = System.nanoTime();
        try {
            boolean whole = new TableScan(source, mapping, withValues ? fingerprint.sourceExpressions() : List.of())
                    .read(standby, asOfScn, new Counter());
            progress.accept((int) (sourceRows % PAGE_ROWS));
            return whole;
        } finally {
            scanned.accept(Duration.ofNanos(System.nanoTime() - began).toMillis() + 1);
        }
    }

    /** Reads the source table to its end. If that shows Doris to be equal, there is no need for a {@link #scan}. */
    boolean digestsAgree() {
        awaitLoads();
        RowHasher hasher = new RowHasher(mapping, fingerprint);
        Digest held = doris.digest(hasher).orElse(null);
        if (held == null) {
            return false;
        }
        Summer summer = new Summer(hasher);
        new TableScan(source, mapping, hasher.sourceExpressions()).read(false, 0, summer);
        progress.accept((int) (sourceRows % PAGE_ROWS));
        boolean agree = summer.digest.differingFrom(held).isEmpty();
        targetRows = agree ? sourceRows : 0;
        return agree;
    }

    public boolean dorisHasRows() {
        awaitLoads();
        return !doris.after(null, false, 1).isEmpty();
    }

    /** Hands out the differences from the scan in the order of their keys. No query is open during a call. */
    public void differences(Consumer<Group> groups) {
        awaitLoads();
        Merge merge = new Merge(groups);
        rows.inOrder(merge::take);
        merge.end();
    }

    /** Doris can answer that a load has committed before queries see it, and a difference from older rows is wrong. */
    private void awaitLoads() {
        if (!published.getAsBoolean()) {
            throw new Failure(
                    Failure.Kind.TRANSIENT,
                    "Doris has yet to publish a load of table "
                            + mapping.model().qualifiedName() + ". Check its backends; the job tries again.",
                    null);
        }
    }

    TableMapping mapping() {
        return mapping;
    }

    long sourceRows() {
        return sourceRows;
    }

    long targetRows() {
        return targetRows;
    }

    public long nulledDates() {
        return nulledDates;
    }

    @Override
    public void close() {
        rows.close();
    }

    /** Takes each row of a scan as its line, under its hash. */
    private abstract class Lines implements TableScan.Sink {
        final LineBuffer line = new LineBuffer(1024);

        abstract void add(String hash, int keyEnd);

        @Override
        public LineBuffer buffer() {
            line.truncate(0);
            return line;
        }

        @Override
        public void upsert(int start, int keyEnd) {
            add(RowHash.of(line), keyEnd);
            if (++sourceRows % PAGE_ROWS == 0) {
                progress.accept(PAGE_ROWS);
            }
        }

        @Override
        public void dateNulled() {
            nulledDates++;
        }
    }

    /** Sums the rows of the scan. */
    private final class Summer extends Lines {
        private final Digest digest = new Digest(1);
        private final RowHasher hasher;

        Summer(RowHasher hasher) {
            this.hasher = hasher;
        }

        @Override
        public void plainCells(byte[] bytes, Cells cells) {
            hasher.begin(bytes, cells);
        }

        @Override
        void add(String hash, int keyEnd) {
            digest.add(0, 1, hasher.endWith(hash));
        }
    }

    /** Counts the rows of the scan. */
    private final class Counter extends Lines {
        private final int values = fingerprint.sourceExpressions().size();
        private long plainValues;

        @Override
        public void plainCells(byte[] bytes, Cells cells) {
            if (withValues) {
                plainValues = fingerprint
                        .ofSource(PlainReader.copies(bytes, cells, 0, values))
                        .asLong();
            }
        }

        @Override
        void add(String hash, int keyEnd) {
            rows.add(new RowCounts.Row(
                    hash,
                    Arrays.copyOf(line.array(), keyEnd),
                    Arrays.copyOfRange(line.array(), keyEnd, line.size()),
                    plainValues,
                    1));
        }
    }

    /** Doris's rows in the order of their keys. */
    private final class Pages extends AbstractIterator<List<HashedRows.Row>> {
        private HashedRows.@Nullable Row last;
        private boolean ended;

        @Override
        protected @Nullable List<HashedRows.Row> computeNext() {
            if (ended) {
                return endOfData();
            }
            progress.accept(0);
            List<HashedRows.Row> page = doris.after(last, withValues, PAGE_ROWS);
            targetRows += page.size();
            ended = page.size() < PAGE_ROWS;
            last = ended ? null : page.get(page.size() - 1);
            return page;
        }
    }

    /**
     * Walks both sides at once. A group holds only keys that Doris's pages have passed, so loading it changes no later
     * page.
     */
    private final class Merge {
        private final Consumer<Group> groups;
        private final PeekingIterator<HashedRows.Row> loaded =
                Iterators.peekingIterator(Iterators.concat(Iterators.transform(new Pages(), List::iterator)));
        private Group group = emptyGroup();
        private long lotBytes;

        Merge(Consumer<Group> groups) {
            this.groups = groups;
        }

        private static Group emptyGroup() {
            return new Group(new LinkedHashMap<>(), new HashMap<>());
        }

        void take(RowCounts.Row row) {
            for (long number = 1; number <= row.count(); number++) {
                RowKey key = RowHash.key(row.hash(), number, row.keyRest());
                HashedRows.Row found = null;
                while (loaded.hasNext() && !requireNonNull(loaded.peek()).isAfter(row.hash(), number)) {
                    HashedRows.Row next = requireNonNull(loaded.next());
                    if (next.key().equals(key)) {
                        found = next;
                    } else {
                        add(next.key(), Difference.EXTRA, null);
                    }
                }
                if (found == null || found.fingerprint() != row.fingerprint()) {
                    add(key, found == null ? Difference.MISSING : Difference.DIFFERENT, row.values());
                }
            }
        }

        void end() {
            loaded.forEachRemaining(extra -> add(extra.key(), Difference.EXTRA, null));
            flush();
        }

        private void add(RowKey key, Difference kind, byte @Nullable [] values) {
            group.keys().put(key, kind);
            lotBytes += key.bytes().length + ROW_OVERHEAD;
            if (values != null) {
                group.values().put(key, values);
                lotBytes += values.length;
            }
            if (lotBytes >= LOT_BYTES) {
                flush();
            }
        }

        private void flush() {
            if (!group.keys().isEmpty()) {
                groups.accept(group);
                group = emptyGroup();
                lotBytes = 0;
            }
        }
    }
}
