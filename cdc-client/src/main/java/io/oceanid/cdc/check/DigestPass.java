package io.oceanid.cdc.check;

import io.oceanid.cdc.check.Digest.Buckets;
import io.oceanid.cdc.check.RowHasher.Row;
import io.oceanid.cdc.work.Workers;
import io.oceanid.source.snapshot.KeyBound;
import io.oceanid.source.snapshot.PageReader.Page;
import io.oceanid.source.snapshot.Split;
import io.oceanid.types.RowKey;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parts of a table in which rows may differ. It reads the source page by page, and compares each page's
 * {@link Digest} with that of Doris's rows between the same two keys. A write then spoils only the bucket of its row, and
 * only if that page is read at that moment. A digest can show that rows are equal, but only {@link Rows} can find that
 * one differs.
 *
 * <p>Each server compares its keys with the bounds in its own order. The ranges cover all of Doris's keys in any order,
 * so if the orders disagree, digests differ and nothing is missed. When that happens to many rows, the rest of the table
 * is taken as one range, which needs no order.
 */
final class DigestPass {
    private static final int PAGE_BUCKETS = 8192;

    /** {@linkplain Buckets#areFew A few} of these still fit into one IN list, which Doris limits to 10,000 values. */
    private static final int TABLE_BUCKETS = 65_536;

    /** What the comparison does with the parts of the table. */
    interface Rows {
        /** So many more source rows have been read. */
        void read(int rows);

        /** Counts the rows of a range on both sides. */
        void count(long inSource, long inDoris);

        /**
         * Compares the rows in some buckets of a range.
         *
         * @param sourceKeys hands over the keys that the source has in those buckets, in pages
         */
        void compareBuckets(Split range, Buckets buckets, Consumer<Consumer<List<RowKey>>> sourceKeys);

        /** Counts and compares all rows of a range, which is one page or else the rest of the table. */
        void compareAll(Split range);

        /** Both sides have been compared up to this bound. */
        void reached(KeyBound bound);
    }

    private final SourceSide source;
    private final DorisSide doris;
    private final DorisBounds bounds;
    private final Workers workers;
    private final Rows rows;
    private final boolean resumable;

    /** @param resumable whether the check has to store its progress, which one digest of the table's rest cannot */
    DigestPass(SourceSide source, DorisSide doris, Workers workers, Rows rows, boolean resumable) {
        this.source = source;
        this.doris = doris;
        bounds = new DorisBounds(doris);
        this.workers = workers;
        this.rows = rows;
        this.resumable = resumable;
    }

    /** @param after null to begin at the top */
    void run(@Nullable KeyBound after) {
        Page<Row> page = source.hashesAfter(after, bounds);
        while (true) {
            Split range = page.split();
            if (!doris.canCompareWith(range.upTo())) {
                compareRest(page, next(page));
                return;
            }
            Future<Optional<Digest>> total = workers.submit(() -> doris.digest(range, 1));
            Page<Row> next = next(page);
            if (!comparePage(page, Workers.await(total))) {
                compareRest(page, next);
                return;
            }
            rows.read(page.rows().size());
            KeyBound upTo = range.upTo();
            if (next == null || upTo == null) {
                return;
            }
            rows.reached(upTo);
            page = next;
        }
    }

    private @Nullable Page<Row> next(Page<Row> page) {
        KeyBound upTo = page.split().upTo();
        return upTo == null ? null : source.hashesAfter(upTo, bounds);
    }

    /** Returns false, with nothing counted, if the page's range seems to mean other rows to Doris. */
    private boolean comparePage(Page<Row> page, Optional<Digest> total) {
        Split range = page.split();
        // If Doris has a row in the range, the bounds ascend in its order too, and no later range overlaps this one.
        boolean ascends = range.upTo() == null || doris.surelyOrdersLikeTheSource(range.upTo());
        if (!ascends && total.map(Digest::rows).orElse(0L) == 0) {
            return false;
        }
        if (total.isPresent() && digest(page, 1).differingFrom(total.get()).isEmpty()) {
            rows.count(page.rows().size(), total.get().rows());
            return true;
        }
        Optional<Digest> held = total.flatMap(answered -> doris.digest(range, PAGE_BUCKETS));
        Optional<Buckets> few = fewDiffering(digest(page, PAGE_BUCKETS), held);
        if (few.isPresent()) {
            rows.count(page.rows().size(), held.orElseThrow().rows());
            rows.compareBuckets(range, few.get(), pages -> pages.accept(keys(page, few.get())));
        } else if (ascends) {
            rows.compareAll(range);
        }
        return few.isPresent() || ascends;
    }

    /** Compares a page and all that follow it by one digest. If some of its buckets differ, they are read again. */
    private void compareRest(Page<Row> first, @Nullable Page<Row> second) {
        Split rest = new Split(first.split().after(), null);
        if (resumable) {
            rows.compareAll(rest);
            return;
        }
        Future<Optional<Digest>> asked = workers.submit(() -> doris.digest(rest, TABLE_BUCKETS));
        Digest read = digest(first, TABLE_BUCKETS);
        rows.read(first.rows().size());
        try {
            for (Page<Row> page = second; page != null; page = next(page)) {
                page.rows().forEach(read::add);
                rows.read(page.rows().size());
            }
        } catch (RuntimeException problem) {
            asked.cancel(true);
            throw problem;
        }
        Optional<Digest> held = Workers.await(asked);
        fewDiffering(read, held)
                .ifPresentOrElse(
                        few -> {
                            rows.count(read.rows(), held.orElseThrow().rows());
                            rows.compareBuckets(rest, few, pages -> {
                                for (Page<Row> page = first; page != null; page = next(page)) {
                                    pages.accept(keys(page, few));
                                    rows.read(page.rows().size());
                                }
                            });
                        },
                        () -> rows.compareAll(rest));
    }

    private static Optional<Buckets> fewDiffering(Digest read, Optional<Digest> held) {
        return held.map(read::differingFrom).filter(Buckets::areFew);
    }

    private static Digest digest(Page<Row> page, int buckets) {
        Digest digest = new Digest(buckets);
        page.rows().forEach(digest::add);
        return digest;
    }

    private static List<RowKey> keys(Page<Row> page, Buckets buckets) {
        return page.rows().stream().filter(buckets::hold).map(Row::key).toList();
    }
}
