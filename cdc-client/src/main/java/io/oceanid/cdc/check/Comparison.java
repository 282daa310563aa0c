package io.oceanid.cdc.check;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.hash.HashCode;
import io.oceanid.cdc.cascade.Orphans;
import io.oceanid.cdc.decide.Check;
import io.oceanid.cdc.decide.Check.Difference;
import io.oceanid.cdc.keys.DorisRows;
import io.oceanid.cdc.keys.MergedKeys;
import io.oceanid.cdc.keys.PrintedKeys;
import io.oceanid.cdc.state.CheckCounts;
import io.oceanid.cdc.state.CheckProgress;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.work.Workers;
import io.oceanid.doris.Doris;
import io.oceanid.source.Source;
import io.oceanid.source.catalog.Reference;
import io.oceanid.source.snapshot.KeyBound;
import io.oceanid.source.snapshot.PageReader.Page;
import io.oceanid.source.snapshot.PlainReader;
import io.oceanid.source.snapshot.Split;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableMapping;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares one source table with its Doris table while both are written. A {@link DigestPass} says where rows may differ.
 * There each side is listed in its own order and the other probed by key, because neither server's order means anything
 * to the other.
 *
 * <p>OceanBase looks for each key of a probe in every partition, which is slow. So the source is probed only for those
 * Doris keys that did not turn up in the source's own pages.
 */
final class Comparison {
    private static final int PAGE_ROWS = 5000;

    /** How many of Doris's keys are gathered from a query that must not wait. */
    private static final int MAX_GATHERED_KEYS = 100_000;

    /** Rechecking waits for the stream, so suspects are gathered first. */
    private static final int MAX_SUSPECTS = 20_000;

    /** A row that changed and changed back can fool one recheck. */
    private static final int RECHECKS = 2;

    private static final int SHARERS_PER_SPOT_CHECK = 16;

    private static final Duration PROGRESS_EVERY = Duration.ofSeconds(5);

    /**
     * @param sharers the job's other tables that feed the same Doris table; their rows there are not extra
     * @param keepsExtra whether rows that the source lacks are in Doris on purpose, with no mark
     * @param maxRowsPerSecond 0 for no limit
     * @param resumable whether the job stores the comparison's progress
     * @param references the foreign keys by which an extra row may count as orphaned
     */
    record Subject(
            TableMapping mapping,
            String dorisDatabase,
            String dorisTable,
            List<TableMapping> sharers,
            long maxRowsPerSecond,
            boolean resumable,
            boolean keepsExtra,
            List<Reference> references) {}

    private final Subject subject;
    private final LiveTable live;
    private final @Nullable CheckProgress resumeAt;
    private final Source server;
    private final SourceSide source;
    private final DorisSide doris;
    private final Orphans orphans;
    private final Findings findings;
    private final Set<RowKey> suspects = new LinkedHashSet<>();
    private final long began = System.nanoTime();
    private long progressReported = began - PROGRESS_EVERY.toNanos();
    private long rowsRead;

    /** @param resumeAt null to begin at the top */
    Comparison(Source source, Doris doris, Subject subject, LiveTable live, @Nullable CheckProgress resumeAt) {
        this.subject = subject;
        this.live = live;
        this.resumeAt = resumeAt;
        server = source;
        Fingerprint fingerprint = new Fingerprint(subject.mapping(), source.dialect(), source.conversions());
        RowHasher hasher = new RowHasher(subject.mapping(), fingerprint);
        this.source = new SourceSide(source, subject.mapping(), fingerprint, hasher);
        DorisRows rows = new DorisRows(doris, subject.dorisDatabase(), subject.dorisTable(), subject.mapping());
        this.doris = new DorisSide(rows, subject.mapping(), fingerprint, hasher);
        orphans = new Orphans(source, rows, subject.mapping(), subject.references());
        findings = new Findings(this.doris.keyColumns(), resumeAt == null ? CheckCounts.ZERO : resumeAt.tally());
    }

    /**
     * Runs the comparison. It counts the differences that remain after a recheck, whether or not they are then
     * repaired.
     */
    Findings run(Function<Supplier<MergedScan>, MergedScan> scans, Workers workers) {
        if (!subject.sharers().isEmpty()) {
            return runMerged(scans.apply(this::scan));
        }
        if (resumeAt == null) {
            countKeysOutsideRanges();
        }
        if (resumeAt == null || resumeAt.upTo().equals(resumeAt.dorisUpTo())) {
            new DigestPass(source, doris, workers, new Ranges(), subject.resumable()).run(resumeBound());
        } else {
            Split rest = new Split(resumeAt.dorisUpTo(), null);
            pageSource(resumeAt.upTo(), rest.after(), key -> false, key -> {});
            // The sums of the keys are not stored, so every Doris key has to be looked for in the source.
            if (!subject.keepsExtra()) {
                pageDoris(rest, page -> findExtraKeys(page, key -> true));
            }
        }
        if (subject.keepsExtra()) {
            findings.note(
                    "Rows that only Doris has are not counted as Extra, since the job is lenient and has kept some.");
        }
        recheck();
        return findings;
    }

    private @Nullable KeyBound resumeBound() {
        return resumeAt == null ? null : resumeAt.upTo();
    }

    private final class Ranges implements DigestPass.Rows {
        @Override
        public void read(int rows) {
            live.compared(rows);
            pageDone(rows);
        }

        @Override
        public void count(long inSource, long inDoris) {
            findings.sourceRows += inSource;
            findings.targetRows += inDoris;
        }

        @Override
        public void compareBuckets(Split range, Digest.Buckets buckets, Consumer<Consumer<List<RowKey>>> sourceKeys) {
            if (buckets.isEmpty()) {
                return;
            }
            UnmatchedKeys unmatched = new UnmatchedKeys();
            doris.keysIn(range, buckets, texts -> keyOrCountImpossible(texts).ifPresent(unmatched::add));
            sourceKeys.accept(keys -> probeDoris(source.rows(keys), unmatched::remove));
            if (subject.keepsExtra() || unmatched.isEmpty()) {
                return;
            }
            List<List<String>> inDoubt = new ArrayList<>();
            doris.keysIn(range, buckets, texts -> {
                if (inDoubt.size() < MAX_GATHERED_KEYS
                        && PlainReader.keyOf(subject.mapping(), texts)
                                .filter(unmatched::mayContain)
                                .isPresent()) {
                    inDoubt.add(texts);
                }
            });
            if (inDoubt.size() < MAX_GATHERED_KEYS) {
                findExtraKeys(inDoubt, key -> true);
            } else {
                pageDoris(range, page -> findExtraKeys(page, unmatched::mayContain));
            }
        }

        @Override
        public void compareAll(Split range) {
            UnmatchedKeys unmatched = new UnmatchedKeys();
            pageDoris(range, page -> {
                findings.targetRows += page.size();
                page.forEach(texts -> keyOrCountImpossible(texts).ifPresent(unmatched::add));
            });
            if (range.upTo() == null) {
                pageSource(range.after(), range.after(), key -> false, unmatched::remove);
            } else {
                comparePage(source.fingerprintsIn(range), key -> false, unmatched::remove);
            }
            if (!subject.keepsExtra() && !unmatched.isEmpty()) {
                pageDoris(range, page -> findExtraKeys(page, unmatched::mayContain));
            }
        }

        @Override
        public void reached(KeyBound bound) {
            reportProgress(bound, bound);
        }
    }

    private MergedScan scan() {
        return new MergedScan(
                server,
                Stream.concat(Stream.of(subject.mapping()), subject.sharers().stream())
                        .toList(),
                pages -> pageDoris(DorisSide.WHOLE_TABLE, pages),
                this::pageDone);
    }

    private Findings runMerged(MergedScan scan) {
        Predicate<RowKey> inDoubt = key -> scan.isInDoubt(subject.mapping(), key);
        Consumer<Consumer<List<List<String>>>> candidates = pages -> scan.unclaimed(subject.mapping())
                .ifPresentOrElse(
                        keys -> Lists.partition(keys, PAGE_ROWS).forEach(pages),
                        () -> pageDoris(DorisSide.WHOLE_TABLE, pages));
        if (resumeAt == null) {
            countKeysOutsideRanges();
            findings.targetRows += scan.targetRows();
            candidates.accept(page -> page.forEach(this::keyOrCountImpossible));
        }
        pageSource(resumeBound(), null, inDoubt, key -> {});
        candidates.accept(page -> findExtraKeys(page, inDoubt));
        recheck();
        return findings;
    }

    /** As {@link #run}, for a sample of the rows. */
    Findings spot(Samples samples, Feed feed) {
        Samples.Sample sample = samples.next(feed, subject.mapping(), source, doris);
        Set<RowKey> keys = new LinkedHashSet<>(sample.changed());
        keys.addAll(sample.inSource());
        // In a merged table most of Doris's keys belong to the other feeds, and each of those would have to be queried.
        // So they are left out.
        if (subject.sharers().isEmpty()) {
            keys.addAll(sample.inDoris());
        }
        Map<RowKey, HashCode> rows = source.rows(keys);
        Map<RowKey, HashCode> loaded = doris.rows(keys);
        keys.stream()
                .filter(key -> !Objects.equals(rows.get(key), loaded.get(key)))
                .filter(key -> feed.allRows()
                        || loaded.containsKey(key)
                        || sample.changed().contains(key))
                .forEach(suspects::add);
        suspects.removeAll(heldBySharers(List.copyOf(Sets.difference(suspects, rows.keySet())))
                .keySet());
        // A few of the other feeds are asked for the same keys. A key that two feeds have counts as a difference, which
        // makes a full check due.
        List<Integer> some =
                IntStream.range(0, subject.sharers().size()).boxed().collect(Collectors.toList());
        Collections.shuffle(some);
        for (int sharer : Iterables.limit(some, SHARERS_PER_SPOT_CHECK)) {
            MergedKeys.heldBy(server, subject.sharers().get(sharer), subject.mapping(), rows.keySet())
                    .forEach(key -> findings.add(Difference.DIFFERENT, PrintedKeys.of(subject.mapping(), key), false));
        }
        pageDone(keys.size());
        recheck();
        return findings;
    }

    /**
     * Compares the source's rows from a bound to the end of the table, one by one.
     *
     * @param dorisUpTo as in {@link CheckProgress}
     * @param inBoth told of each key that Doris has too
     */
    private void pageSource(
            @Nullable KeyBound from,
            @Nullable KeyBound dorisUpTo,
            Predicate<RowKey> mayBeShared,
            Consumer<RowKey> inBoth) {
        KeyBound after = from;
        do {
            Page<Map.Entry<RowKey, HashCode>> page = source.fingerprintsAfter(after);
            comparePage(page, mayBeShared, inBoth);
            live.compared(page.rows().size());
            pageDone(page.rows().size());
            after = page.split().upTo();
            if (after != null) {
                reportProgress(after, dorisUpTo);
            }
        } while (after != null);
    }

    private void comparePage(
            Page<Map.Entry<RowKey, HashCode>> page, Predicate<RowKey> mayBeShared, Consumer<RowKey> inBoth) {
        Map<RowKey, HashCode> rows = new LinkedHashMap<>();
        page.rows().forEach(row -> rows.put(row.getKey(), row.getValue()));
        findings.sourceRows += rows.size();
        heldBySharers(rows.keySet().stream().filter(mayBeShared).toList()).forEach((key, sharer) -> {
            rows.remove(key);
            findings.add(Difference.DIFFERENT, PrintedKeys.of(subject.mapping(), key), false);
            findings.note(Check.SHARED_KEYS + sharer + ", and Doris holds one row for both.");
        });
        probeDoris(rows, inBoth);
    }

    private void probeDoris(Map<RowKey, HashCode> rows, Consumer<RowKey> inBoth) {
        Map<RowKey, HashCode> loaded = doris.rows(rows.keySet());
        rows.forEach((key, values) -> {
            if (loaded.containsKey(key)) {
                inBoth.accept(key);
            }
            if (!values.equals(loaded.get(key))) {
                suspects.add(key);
            }
        });
    }

    private void reportProgress(KeyBound upTo, @Nullable KeyBound dorisUpTo) {
        if (subject.resumable() && System.nanoTime() - progressReported >= PROGRESS_EVERY.toNanos()) {
            recheck();
            live.advanced(new CheckProgress(upTo, dorisUpTo, findings.tally()));
            progressReported = System.nanoTime();
        }
    }

    private void countKeysOutsideRanges() {
        doris.keysOutsideRanges(row -> {
            findings.targetRows++;
            if (row.contains(null)) {
                findings.count(Difference.EXTRA, 1, false);
                noteImpossibleKeys();
            } else {
                keyOrCountImpossible(row.stream().map(Objects::requireNonNull).toList());
            }
        });
    }

    private Optional<RowKey> keyOrCountImpossible(List<String> texts) {
        Optional<RowKey> key = PlainReader.keyOf(subject.mapping(), texts);
        if (key.isEmpty()
                && subject.sharers().stream()
                        .allMatch(sharer -> PlainReader.keyOf(sharer, texts).isEmpty())) {
            findings.add(Difference.EXTRA, texts, false);
            noteImpossibleKeys();
        }
        return key;
    }

    private void findExtraKeys(List<List<String>> page, Predicate<RowKey> inDoubt) {
        Set<RowKey> keys = new LinkedHashSet<>();
        page.forEach(texts ->
                PlainReader.keyOf(subject.mapping(), texts).filter(inDoubt).ifPresent(keys::add));
        keys.removeAll(MergedKeys.present(server, subject.mapping(), keys));
        keys.removeAll(heldBySharers(keys).keySet());
        suspects.addAll(keys);
    }

    private void pageDoris(Split range, Consumer<List<List<String>>> pages) {
        for (List<List<String>> page = doris.keysAfter(range, List.of(), PAGE_ROWS);
                !page.isEmpty();
                page = doris.keysAfter(range, page.get(page.size() - 1), PAGE_ROWS)) {
            pages.accept(page);
            pageDone(page.size());
        }
    }

    private void noteImpossibleKeys() {
        findings.note(
                "Doris holds keys that the source's key columns cannot. Delete those rows in Doris, or run RESYNC JOB.");
    }

    /** Those of the keys that another feeder of the Doris table has, each with that table's name. */
    private Map<RowKey, String> heldBySharers(Collection<RowKey> keys) {
        Map<RowKey, String> held = new HashMap<>();
        if (!keys.isEmpty()) {
            subject.sharers()
                    .forEach(sharer -> MergedKeys.heldBy(server, sharer, subject.mapping(), keys)
                            .forEach(key -> held.put(key, sharer.model().qualifiedName())));
        }
        return held;
    }

    private void pageDone(int rows) {
        if (suspects.size() >= MAX_SUSPECTS) {
            recheck();
        }
        rowsRead += rows;
        long minimumMillis = subject.maxRowsPerSecond() == 0 ? 0 : rowsRead * 1000 / subject.maxRowsPerSecond();
        Workers.pause(Duration.ofMillis(minimumMillis).minusNanos(System.nanoTime() - began));
        Workers.checkStopped();
    }

    /**
     * Compares the suspects again. One counts as different only if its source row did not change while the stream
     * caught up and Doris was read. A row that is being written is about to be replaced in Doris anyway.
     */
    private void recheck() {
        Map<RowKey, Difference> differing = new LinkedHashMap<>();
        for (int round = 0; round < RECHECKS && !suspects.isEmpty(); round++) {
            Map<RowKey, HashCode> before = source.rows(suspects);
            boolean confirmed = live.awaitCaughtUp();
            Map<RowKey, HashCode> loaded = doris.rows(suspects);
            Map<RowKey, HashCode> after = source.rows(suspects);
            suspects.removeIf(key -> !Objects.equals(before.get(key), after.get(key))
                    || (subject.keepsExtra() && !after.containsKey(key))
                    || Objects.equals(after.get(key), loaded.get(key)));
            differing.clear();
            suspects.forEach(key -> differing.put(
                    key,
                    !after.containsKey(key)
                            ? Difference.EXTRA
                            : loaded.containsKey(key) ? Difference.DIFFERENT : Difference.MISSING));
            if (!confirmed && !suspects.isEmpty()) {
                findings.note(
                        "The result is unconfirmed: the binlog was quiet, and a stalled one looks the same. A heartbeat_table settles that.");
            }
        }
        suspects.clear();
        if (!differing.isEmpty()) {
            orphans.among(Maps.filterValues(differing, Difference.EXTRA::equals).keySet())
                    .forEach(key -> differing.put(key, Difference.ORPHANED));
            Set<Difference> repaired = live.differing(differing);
            differing.forEach(
                    (key, kind) -> findings.add(kind, PrintedKeys.of(subject.mapping(), key), repaired.contains(kind)));
        }
    }
}
