package io.oceanid.cdc;

import io.oceanid.cdc.checkpoint.Checkpoint;
import io.oceanid.cdc.checkpoint.Intent;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.cdc.load.Loader;
import io.oceanid.cdc.snapshot.SnapshotStage;
import io.oceanid.cdc.stream.CatalogRefresh;
import io.oceanid.cdc.stream.CatchUp;
import io.oceanid.cdc.stream.History;
import io.oceanid.cdc.stream.MainStream;
import io.oceanid.cdc.stream.Streams;
import io.oceanid.cdc.table.StartPoint;
import io.oceanid.cdc.table.TableServices;
import io.oceanid.cdc.table.TableStarter;
import io.oceanid.source.Source;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.binlog.StartOffset;
import io.oceanid.source.catalog.Catalog;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Moves a job's tables from phase to phase, and drives the main stream, on the run's own thread. */
final class ControlLoop implements AutoCloseable {
    private static final long TEND_INTERVAL_NANOS = Duration.ofMillis(50).toNanos();

    private final JobSpec spec;
    private final Source source;
    private final Binlog binlog;
    private final Ledger ledger;
    private final TableServices tables;
    private final Workers workers;
    private final TableStarter starter;
    private final SnapshotStage snapshots;
    private final CatchUp catchUp;
    private final MainStream stream;
    private final boolean snapshotOnly;

    ControlLoop(
            JobSpec spec,
            Source source,
            Binlog binlog,
            Ledger ledger,
            TableServices tables,
            Loader loader,
            Workers workers,
            Tasks tasks) {
        this.spec = spec;
        this.source = source;
        this.binlog = binlog;
        this.ledger = ledger;
        this.tables = tables;
        this.workers = workers;
        snapshotOnly = spec.offset() == StartOffset.Word.SNAPSHOT;
        Catalog catalog = new Catalog(source, tables.scope()::contains);
        CatalogRefresh refresh = new CatalogRefresh(spec, catalog, ledger, tables.targetCheck());
        Supplier<StartPoint> startPoints = () -> {
            long began = System.nanoTime();
            StartPoint point = StartPoint.take(catalog, binlog);
            refresh.learnCascades(point.tables(), began);
            return point;
        };
        starter = new TableStarter(
                ledger,
                startPoints,
                tables.mappings(),
                tables.eligibility(),
                tables.targets(),
                tables.shadows(),
                tables.remedies());
        snapshots = new SnapshotStage(spec, source, binlog, ledger, tables, loader, workers, tasks);
        Streams streams = new Streams(source, binlog, ledger, tables, loader, workers, tasks, refresh);
        catchUp = new CatchUp(streams);
        stream = new MainStream(streams, catalog, refresh, !snapshotOnly);
    }

    MainStream stream() {
        return stream;
    }

    /** Finishes what the last run left half done, and checks every table. */
    void recover() {
        new History(binlog, source.dialect(), ledger, tables).rewindModels();
        ledger.current().tables().keySet().forEach(tables::settle);
        // With no table depending on it, the position may be one that the source has purged.
        Checkpoint checkpoint = ledger.current();
        if (checkpoint.tablesIn(Phase.STREAM).isEmpty()) {
            ledger.commit(edit -> edit.job().position = null);
        } else {
            stream.connect();
        }
    }

    /** Returns true when the job has finished, or false once it is told to stop. */
    boolean run(BooleanSupplier stopping) {
        long nextTend = System.nanoTime();
        while (!stopping.getAsBoolean()) {
            workers.raiseFailure();
            boolean streaming = ledger.current().job().position() != null;
            if (streaming) {
                stream.advance();
            } else {
                Workers.pause(Duration.ofMillis(20));
            }
            if (System.nanoTime() - nextTend >= 0) {
                if (tend(streaming)) {
                    return true;
                }
                nextTend = System.nanoTime() + TEND_INTERVAL_NANOS;
            }
        }
        stream.flush();
        return false;
    }

    private boolean tend(boolean streaming) {
        if (streaming) {
            stream.tend();
        }
        ledger.raiseQuestions();
        tables.shadows().dropAbandoned();
        starter.startWaiting().forEach(tables::settle);
        snapshots.admit();
        if (!streaming) {
            return all(table -> table.phase() == Phase.CATCH_UP) && endFirstSnapshot();
        }
        catchUp.admit();
        return snapshotOnly && all(table -> table.phase() == Phase.STREAM && !table.settling()) && stream.flush();
    }

    private boolean all(Predicate<TableState> condition) {
        return ledger.current().tables().values().stream()
                .filter(table -> table.phase().synced())
                .allMatch(condition);
    }

    /** Returns whether that finishes the job. */
    private boolean endFirstSnapshot() {
        Checkpoint checkpoint = ledger.current();
        List<TableState> loaded = checkpoint.tablesIn(Phase.CATCH_UP);
        if (snapshotOnly && (spec.snapshot().skipBackfill() || checkpoint.job().oneInstant())) {
            for (TableState table : loaded) {
                ledger.commitTable(table.name(), draft -> {
                    draft.settling = false;
                    draft.reason = "";
                    if (draft.shadow != null) {
                        draft.intents.add(Intent.of(Intent.Action.SWAP));
                    }
                });
                tables.intents().apply(table.name());
            }
            return all(table -> table.phase() == Phase.CATCH_UP);
        }
        // No stream was open to see the binlog start anew between two watermarks, and only the earliest is resumed
        // from.
        List<BinlogPosition> watermarks =
                loaded.stream().map(checkpoint::positionOf).distinct().toList();
        if (watermarks.size() > 1) {
            watermarks.forEach(binlog::requireSameStream);
        }
        BinlogPosition start =
                Optional.ofNullable(checkpoint.earliestPosition()).orElseGet(binlog::lowWatermark);
        ledger.commit(edit -> {
            edit.job().position = start;
            loaded.forEach(table -> edit.table(table.name()).phase = Phase.STREAM);
        });
        return false;
    }

    @Override
    public void close() {
        stream.close();
    }
}
