package io.oceanid.cdc.stream;

import io.oceanid.cdc.JobSpec;
import io.oceanid.cdc.Workers;
import io.oceanid.cdc.checkpoint.Checkpoint;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.cdc.table.TargetCheck;
import io.oceanid.source.catalog.Cascade;
import io.oceanid.source.catalog.Catalog;
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.types.Failure;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the catalog, and looks at the Doris tables, beside the stream: on a schedule, and soon after any DDL. */
public final class CatalogRefresh {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogRefresh.class);
    private static final Duration MIN_PAUSE = Duration.ofMillis(200);

    /** However slow the catalog is, and however much DDL there is, reading it takes a fifth of the time at most. */
    private static final int PAUSE_PER_READING = 4;

    /**
     * @param before the checkpoint as the reading began
     * @param doubtfulTargets tables whose Doris table needs a closer look
     */
    record Reading(Checkpoint before, Map<String, CatalogTable> catalog, List<String> doubtfulTargets) {}

    private final JobSpec spec;
    private final Catalog catalog;
    private final Ledger ledger;
    private final TargetCheck targetCheck;
    private final Semaphore requests = new Semaphore(0);
    private final AtomicReference<@Nullable Reading> latest = new AtomicReference<>();
    private volatile Map<String, List<Cascade>> cascades = Map.of();
    private long cascadesRead = System.nanoTime();

    public CatalogRefresh(JobSpec spec, Catalog catalog, Ledger ledger, TargetCheck targetCheck) {
        this.spec = spec;
        this.catalog = catalog;
        this.ledger = ledger;
        this.targetCheck = targetCheck;
    }

    /** Reads once before returning, so that no stream runs without knowing the cascades. */
    void start(Workers workers) {
        read(false);
        workers.background(this::keepReading);
    }

    void request() {
        requests.release();
    }

    @Nullable
    Reading take() {
        return latest.getAndSet(null);
    }

    /** By child table. The same object for as long as nothing changes. */
    Map<String, List<Cascade>> cascades() {
        return cascades;
    }

    private void keepReading() throws InterruptedException {
        long interval = spec.tableRefreshInterval().toNanos();
        long due = System.nanoTime() + interval;
        while (true) {
            requests.tryAcquire(Math.max(0, due - System.nanoTime()), TimeUnit.NANOSECONDS);
            requests.drainPermits();
            long began = System.nanoTime();
            boolean scheduled = began - due >= 0;
            long sourceNanos = 0;
            try {
                sourceNanos = read(scheduled);
                if (scheduled) {
                    due = System.nanoTime() + interval;
                }
            } catch (Failure failure) {
                if (!failure.retryable()) {
                    throw failure;
                }
                LOG.warn(
                        "Job {} could not refresh its tables, and will try again: {}",
                        spec.name(),
                        failure.getMessage());
                request();
                TimeUnit.SECONDS.sleep(5);
            }
            TimeUnit.NANOSECONDS.sleep(Math.max(MIN_PAUSE.toNanos(), PAUSE_PER_READING * sourceNanos));
        }
    }

    /** Reads the catalog on the calling thread, and leaves the Doris tables alone. */
    Reading readNow() {
        return new Reading(ledger.current(), readCascades(), List.of());
    }

    /** Reads the catalog on the calling thread, for its cascades. */
    Map<String, CatalogTable> readCascades() {
        long began = System.nanoTime();
        Map<String, CatalogTable> tables = catalog.tables();
        learnCascades(tables, began);
        return tables;
    }

    /**
     * Also for the control loop, which has to know a table's cascades before the table is streamed.
     *
     * @param began the {@link System#nanoTime} at which the reading began; a slow one must not replace a later one
     */
    public synchronized void learnCascades(Map<String, CatalogTable> tables, long began) {
        if (began - cascadesRead < 0) {
            return;
        }
        cascadesRead = began;
        Map<String, List<Cascade>> found = new HashMap<>();
        tables.forEach((name, table) -> {
            if (!table.cascades().isEmpty()) {
                found.put(name, table.cascades());
            }
        });
        if (!found.equals(cascades)) {
            cascades = found;
        }
    }

    /** Returns how many nanoseconds the source took. */
    private long read(boolean checkTargets) {
        Checkpoint before = ledger.current();
        long began = System.nanoTime();
        Map<String, CatalogTable> tables = readCascades();
        long sourceNanos = System.nanoTime() - began;
        List<String> doubtful = !checkTargets
                ? List.of()
                : before.tablesIn(Phase.STREAM).stream()
                        .filter(table -> !targetCheck.passes(table))
                        .map(TableState::name)
                        .toList();
        latest.updateAndGet(untaken -> new Reading(
                before,
                tables,
                untaken == null
                        ? doubtful
                        : Stream.concat(untaken.doubtfulTargets().stream(), doubtful.stream())
                                .distinct()
                                .toList()));
        return sourceNanos;
    }
}
