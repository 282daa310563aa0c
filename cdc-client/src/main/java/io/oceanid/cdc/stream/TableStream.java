package io.oceanid.cdc.stream;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.Workers;
import io.oceanid.cdc.checkpoint.Checkpoint;
import io.oceanid.cdc.checkpoint.Counters;
import io.oceanid.cdc.checkpoint.Edit;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.checkpoint.TableDraft;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.cdc.load.Lines;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.binlog.BinlogStream;
import io.oceanid.source.catalog.Cascade;
import io.oceanid.types.RowKey;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * Replays the binlog into a set of tables. One batch is loaded while the next is read, and a batch's position is
 * stored only when all its loads have committed. Used by one thread.
 */
final class TableStream implements AutoCloseable {

    /** How long past its time a batch waits for its last transaction to end. */
    private static final long BOUNDARY_GRACE_NANOS = Duration.ofMillis(100).toNanos();

    private static final long SLOW_BATCH_NANOS = Duration.ofMillis(250).toNanos();

    /** Reading the clock is a noticeable part of a one-row event. */
    private static final int EVENTS_PER_CLOCK_READ = 8;

    private static final Duration SLICE = Duration.ofMillis(25);

    private final Streams streams;
    private final Ledger ledger;
    private final Phase phase;
    private final Intake intake;
    private final CatalogRefresh refresh;
    private final BinlogStream binlog;
    private Future<?> inFlight = CompletableFuture.completedFuture(true);
    private final Cadence cadence = new Cadence(System::nanoTime);
    private long inFlightSince;
    private long rowsCounted;
    private Map<String, List<Cascade>> watched = Map.of();

    TableStream(Streams streams, Phase phase, Intake intake, CatalogRefresh refresh) {
        this.streams = streams;
        this.ledger = streams.ledger;
        this.phase = phase;
        this.intake = intake;
        this.refresh = refresh;
        Checkpoint checkpoint = ledger.current();
        BinlogPosition start = requireNonNull(checkpoint.job().position());
        for (TableState table : checkpoint.tablesIn(phase)) {
            start = start.earlierOf(checkpoint.positionOf(table));
            add(table, checkpoint);
        }
        binlog = streams.binlog.open(start, phase == Phase.STREAM ? 0 : 1);
    }

    private void add(TableState table, Checkpoint checkpoint) {
        intake.put(new StreamTable(table, checkpoint.positionOf(table), streams.tables, intake::batch));
    }

    boolean has(String table) {
        return intake.table(table) != null;
    }

    List<String> tables() {
        return intake.tables().stream().map(StreamTable::name).toList();
    }

    BinlogPosition position() {
        return binlog.position();
    }

    boolean atBoundary() {
        return binlog.atBoundary() && !intake.hasPending();
    }

    /** Reads for a short while, and starts a load when one is due. */
    void advance() {
        long deadline = System.nanoTime() + SLICE.toNanos();
        long grace = deadline + BOUNDARY_GRACE_NANOS;
        boolean read = poll();
        for (int events = 1; read; events++, read = poll()) {
            if (intake.hasPending() && binlog.atBoundary()) {
                applyPending();
                return;
            }
            if (Lines.enoughForALoad(intake.batch().memory) || (intake.batch().worthALoad() && dorisKeepsPace())) {
                cut();
            }
            boolean boundary = binlog.atBoundary();
            if ((boundary || events % EVENTS_PER_CLOCK_READ == 0)
                    && System.nanoTime() - (boundary ? deadline : grace) > 0) {
                break;
            }
        }
        if (intake.hasPending() && binlog.atBoundary()) {
            applyPending();
        } else if (inFlight.isDone() && cadence.takeTurn(intake.batch().isEmpty(), !read)) {
            cut();
        }
    }

    /** Waits for the batch in flight until it counts as slow, so that a short delay costs no memory. */
    private boolean dorisKeepsPace() {
        return Workers.endsWithin(inFlight, inFlightSince + SLOW_BATCH_NANOS - System.nanoTime());
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean poll() {
        Map<String, List<Cascade>> cascades = refresh.cascades();
        if (cascades != watched) {
            watched = cascades;
            binlog.watch(cascades);
        }
        return binlog.poll(intake, SLICE);
    }

    /** Reads these rows from the source again with the next batch, so that they take their turn among the changes. */
    void reread(String name, Collection<RowKey> keys, CompletableFuture<Boolean> loaded) {
        StreamTable table = requireNonNull(intake.table(name));
        keys.forEach(table::reread);
        intake.batch().waiters.add(loaded);
    }

    /** Loads and checkpoints all that was read. Only at a boundary, or to stop. */
    void flush() {
        cut();
        Workers.await(inFlight);
    }

    /** Changes tables between two transactions, with no load in flight, and follows them into their new state. */
    void change(Collection<String> tables, Runnable change) {
        flush();
        change.run();
        settle(tables);
    }

    private void cut() {
        Workers.await(inFlight);
        Batch batch = take();
        BinlogPosition position = binlog.position();
        List<String> read = tablesRead(position);
        inFlightSince = System.nanoTime();
        inFlight = streams.workers.submit(() -> commit(batch, position, read, edit -> {}));
    }

    /** The position after a statement and the statement's effects are stored together, or not at all. */
    private void applyPending() {
        Workers.await(inFlight);
        List<Intake.Pending> pending = intake.takePending();
        BinlogPosition position = binlog.position();
        commit(take(), position, tablesRead(position), edit -> {
            for (Intake.Pending item : pending) {
                TableDraft table = edit.table(item.table());
                if (table.phase == phase) {
                    item.change().accept(table);
                }
            }
        });
        settle(pending.stream().map(Intake.Pending::table).distinct().toList());
        refresh.request();
    }

    private void settle(Collection<String> tables) {
        for (String name : tables) {
            if (ledger.table(name).phase() == phase) {
                // Dropping the Doris table may be a person's way to stop the mirror, so it is not made again unasked.
                streams.tables.targets().describe(ledger.table(name).target());
                streams.tables.settle(name);
            }
            Checkpoint checkpoint = ledger.current();
            if (checkpoint.table(name).phase() == phase) {
                add(checkpoint.table(name), checkpoint);
            } else {
                intake.remove(name);
            }
        }
        ledger.raiseQuestions();
    }

    private Batch take() {
        Batch batch = intake.cut();
        batch.sourceRows = binlog.rowsRead() - rowsCounted;
        rowsCounted = binlog.rowsRead();
        cadence.cut();
        return batch;
    }

    private List<String> tablesRead(BinlogPosition position) {
        return intake.tables().stream()
                .filter(table -> table.streamAt(position))
                .map(StreamTable::name)
                .toList();
    }

    private boolean commit(Batch batch, BinlogPosition position, List<String> read, Consumer<Edit> effects) {
        try {
            Map<String, Counters> loaded = streams.loader.load(batch, position);
            ledger.commit(edit -> {
                streams.loader.account(edit, batch, loaded);
                move(edit, position, read);
                effects.accept(edit);
            });
            if (phase == Phase.STREAM) {
                streams.tasks.streamed(position, BatchLoader.total(batch, loaded));
            }
            batch.waiters.forEach(waiter -> waiter.complete(true));
            return true;
        } finally {
            batch.waiters.forEach(waiter -> waiter.complete(false));
        }
    }

    /** A stream that was opened early for one table takes the others along only once it has passed them. */
    private void move(Edit edit, BinlogPosition position, List<String> read) {
        boolean leads = phase == Phase.STREAM && position.reached(requireNonNull(edit.job().position));
        if (leads) {
            edit.job().position = position;
        }
        for (String name : read) {
            if (edit.base().table(name).position() != null) {
                edit.table(name).position = leads ? null : position;
            }
        }
    }

    @Override
    public void close() {
        binlog.close();
        intake.batch().waiters.forEach(waiter -> waiter.complete(false));
        intake.batch().discard();
    }
}
