package io.oceanid.cdc.check;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.HashCode;
import io.oceanid.cdc.TableCheck;
import io.oceanid.cdc.Workers;
import io.oceanid.cdc.check.Findings.Kind;
import io.oceanid.doris.Doris;
import io.oceanid.source.Source;
import io.oceanid.source.snapshot.KeyBound;
import io.oceanid.source.snapshot.PlainReader;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableMapping;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Compares one source table with its Doris table while both are written, and mends the rows that differ. Each side is
 * paged in its own order and the other probed by key, because neither server's order means anything to the other.
 *
 * <p>OceanBase looks for each key of a probe in every partition. So the source is probed only for those of Doris's keys
 * that its own pages may not have had.
 */
public final class Comparison {
    private static final int PAGE_ROWS = 5000;

    /** A page of a partitioned table opens every partition, which smaller pages would spend most of their time on. */
    private static final int SOURCE_PAGE_ROWS = 40_000;

    /** Rechecking waits for the stream, so suspects are gathered first. */
    private static final int MAX_SUSPECTS = 20_000;

    /** A row that changed and changed back can fool one recheck. */
    private static final int RECHECKS = 2;

    /**
     * @param sharers the job's other tables that feed the same Doris table; their rows there are not extra
     * @param maxRowsPerSecond 0 for no limit
     */
    public record Subject(
            TableMapping mapping,
            String dorisDatabase,
            String dorisTable,
            List<TableMapping> sharers,
            long maxRowsPerSecond) {}

    /** Which differences are mended. */
    public record Repair(boolean missing, boolean extra, boolean different) {
        public static final Repair NONE = new Repair(false, false, false);

        private boolean covers(Kind kind) {
            return switch (kind) {
                case MISSING -> missing;
                case EXTRA -> extra;
                case DIFFERENT -> different;
            };
        }
    }

    private final Subject subject;
    private final LiveTable live;
    private final Repair repair;
    private final LongConsumer progress;
    private final SourceSide source;
    private final DorisSide doris;
    private final Map<TableMapping, SourceSide> sharers = new LinkedHashMap<>();
    private final Findings findings;
    private final Set<RowKey> suspects = new LinkedHashSet<>();
    private final UnmatchedKeys unmatched = new UnmatchedKeys();
    private final long began = System.nanoTime();
    private long rowsRead;

    /** @param progress told how many more rows have been compared */
    public Comparison(
            Source source, Doris doris, Subject subject, LiveTable live, Repair repair, LongConsumer progress) {
        this.subject = subject;
        this.live = live;
        this.repair = repair;
        this.progress = progress;
        Fingerprint fingerprint = new Fingerprint(subject.mapping(), source.dialect());
        this.source = new SourceSide(source, subject.mapping(), fingerprint);
        this.doris = new DorisSide(doris, subject, fingerprint);
        subject.sharers()
                .forEach(sharer ->
                        sharers.put(sharer, new SourceSide(source, sharer, new Fingerprint(sharer, source.dialect()))));
        findings = new Findings(this.doris.keyColumns());
    }

    /** Counts the differences that outlast a recheck, mended or not. */
    public TableCheck run() {
        countDorisKeys();
        pageSource();
        if (!unmatched.isEmpty()) {
            findExtraKeys();
        }
        recheck();
        return findings.result(subject.mapping().model().name());
    }

    /** After {@link #run}, how many of the differences no repair can mend. */
    public long beyondRepair() {
        return findings.beyondRepair;
    }

    private void pageSource() {
        KeyBound after = null;
        do {
            SourceSide.Page page = source.pageAfter(after, SOURCE_PAGE_ROWS);
            Map<RowKey, HashCode> rows = page.rows();
            int size = rows.size();
            findings.sourceRows += size;
            heldBySharers(rows.keySet()).forEach((key, sharer) -> {
                rows.remove(key);
                findings.add(Kind.DIFFERENT, PrintedKeys.of(key));
                findings.beyondRepair++;
                findings.note(
                        "Some keys are also in table " + sharer
                                + ", and Doris holds one row for both. Give the tables separate targets, or keys that do not meet.");
            });
            Map<RowKey, HashCode> loaded = doris.rows(rows.keySet());
            rows.forEach((key, values) -> {
                if (loaded.containsKey(key)) {
                    unmatched.remove(key);
                }
                if (!values.equals(loaded.get(key))) {
                    suspects.add(key);
                }
            });
            progress.accept(size);
            pageDone(size);
            after = page.upTo();
        } while (after != null);
    }

    private void countDorisKeys() {
        long nullKeys = doris.rowsWithNullKeys();
        findings.targetRows += nullKeys;
        findings.count(Kind.EXTRA, nullKeys);
        impossibleKeys(nullKeys);
        pageDoris(page -> {
            findings.targetRows += page.size();
            for (List<String> texts : page) {
                Optional<RowKey> key = PlainReader.keyOf(subject.mapping(), texts);
                key.ifPresent(unmatched::add);
                if (key.isEmpty()
                        && sharers.keySet().stream()
                                .allMatch(sharer ->
                                        PlainReader.keyOf(sharer, texts).isEmpty())) {
                    findings.add(Kind.EXTRA, texts);
                    impossibleKeys(1);
                }
            }
        });
    }

    private void findExtraKeys() {
        pageDoris(page -> {
            Set<RowKey> keys = new LinkedHashSet<>();
            page.forEach(texts -> PlainReader.keyOf(subject.mapping(), texts)
                    .filter(unmatched::mayContain)
                    .ifPresent(keys::add));
            keys.removeAll(source.present(keys));
            keys.removeAll(heldBySharers(keys).keySet());
            suspects.addAll(keys);
        });
    }

    private void pageDoris(Consumer<List<List<String>>> pages) {
        for (List<List<String>> page = doris.keysAfter(List.of(), PAGE_ROWS);
                !page.isEmpty();
                page = doris.keysAfter(page.get(page.size() - 1), PAGE_ROWS)) {
            pages.accept(page);
            pageDone(page.size());
        }
    }

    private void impossibleKeys(long rows) {
        if (rows > 0) {
            findings.beyondRepair += rows;
            findings.note(
                    "Doris holds keys that the source's key columns cannot. Delete those rows in Doris, or RESYNC the table.");
        }
    }

    /** Those of the keys that another feeder of the Doris table has, each with that table's name. */
    private Map<RowKey, String> heldBySharers(Collection<RowKey> keys) {
        Map<RowKey, String> held = new HashMap<>();
        sharers.forEach((mapping, side) -> {
            Map<RowKey, RowKey> ours = new HashMap<>();
            keys.forEach(
                    key -> PlainReader.keyOf(mapping, PrintedKeys.of(key)).ifPresent(theirs -> ours.put(theirs, key)));
            side.present(ours.keySet())
                    .forEach(theirs -> held.put(
                            requireNonNull(ours.get(theirs)), mapping.model().name()));
        });
        return held;
    }

    private void pageDone(int rows) {
        if (suspects.size() >= MAX_SUSPECTS) {
            recheck();
        }
        rowsRead += rows;
        long earned = subject.maxRowsPerSecond() == 0 ? 0 : rowsRead * 1000 / subject.maxRowsPerSecond();
        Workers.pause(Duration.ofMillis(earned).minusNanos(System.nanoTime() - began));
        Workers.checkStopped();
    }

    /**
     * A suspect differs only if the source held still while the stream passed it and Doris was read. A row that is
     * being written is about to be replaced in Doris anyway.
     */
    private void recheck() {
        Map<RowKey, Kind> differing = new LinkedHashMap<>();
        for (int round = 0; round < RECHECKS && !suspects.isEmpty(); round++) {
            Map<RowKey, HashCode> before = source.rows(suspects);
            boolean confirmed = live.awaitCaughtUp();
            Map<RowKey, HashCode> loaded = doris.rows(suspects);
            Map<RowKey, HashCode> after = source.rows(suspects);
            suspects.removeIf(key -> !Objects.equals(before.get(key), after.get(key))
                    || Objects.equals(after.get(key), loaded.get(key)));
            differing.clear();
            suspects.forEach(key -> differing.put(
                    key,
                    !after.containsKey(key) ? Kind.EXTRA : loaded.containsKey(key) ? Kind.DIFFERENT : Kind.MISSING));
            if (!confirmed && !suspects.isEmpty()) {
                findings.note(
                        "The result is unconfirmed: the binlog was quiet, and a stalled one looks the same. A heartbeat_table settles that.");
            }
        }
        suspects.clear();
        differing.forEach((key, kind) -> findings.add(kind, PrintedKeys.of(key)));
        differing.values().removeIf(kind -> !repair.covers(kind));
        if (!differing.isEmpty()) {
            live.reread(differing.keySet());
        }
    }
}
