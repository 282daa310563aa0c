package io.oceanid.cdc.stream;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.oceanid.cdc.checkpoint.Intent;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.checkpoint.TableDraft;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.cdc.table.Discovery;
import io.oceanid.cdc.table.TableServices;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.binlog.Mark;
import io.oceanid.source.catalog.Catalog;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableModel;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The stream that sets the job's position, and all that happens between its transactions. Used by one thread. */
public final class MainStream implements AutoCloseable {
    private record Reread(String table, TableModel model, Collection<RowKey> keys, CompletableFuture<Boolean> loaded) {}

    private final Streams streams;
    private final Ledger ledger;
    private final TableServices tables;
    private final CatalogRefresh refresh;
    private final ModelCheck modelCheck;
    private final @Nullable Discovery discovery;
    private final Queue<Reread> rereads = new ConcurrentLinkedQueue<>();

    /** For each settling table, a moment after its snapshot. */
    private final Map<String, Mark> marks = new HashMap<>();

    private @Nullable TableStream stream;
    private boolean started;

    /** @param discovers whether new tables join the job */
    public MainStream(Streams streams, Catalog catalog, CatalogRefresh refresh, boolean discovers) {
        this.streams = streams;
        this.ledger = streams.ledger;
        this.tables = streams.tables;
        this.refresh = refresh;
        modelCheck = new ModelCheck(ledger, streams.binlog, catalog, streams.replacedRows, tables.remedies(), refresh);
        discovery = discovers ? new Discovery(ledger, tables) : null;
    }

    /** Opens the stream, so that a position that is gone shows before the job counts as running. */
    public void connect() {
        if (stream != null) {
            return;
        }
        if (!started) {
            started = true;
            refresh.start(streams.workers);
        }
        stream = streams.open(Phase.STREAM);
        Supplier<Mark> now = Suppliers.memoize(streams.binlog::mark);
        marks.keySet()
                .removeIf(name -> !ledger.current().tables().containsKey(name)
                        || !ledger.table(name).settling());
        for (TableState table : ledger.current().tablesIn(Phase.STREAM)) {
            if (table.settling()) {
                marks.computeIfAbsent(table.name(), name -> now.get());
            }
        }
    }

    /** Streams for a short while. */
    public void advance() {
        withStream(open -> {
            open.advance();
            for (Reread reread = rereads.poll(); reread != null; reread = rereads.poll()) {
                if (open.has(reread.table())
                        && reread.model()
                                .sameShape(requireNonNull(
                                        ledger.table(reread.table()).model()))) {
                    open.reread(reread.table(), reread.keys(), reread.loaded());
                } else {
                    reread.loaded().complete(false);
                }
            }
            marks.keySet().removeIf(name -> !open.has(name));
        });
    }

    /** Does what has come due, if the stream is between transactions. */
    public void tend() {
        withStream(open -> {
            if (!open.atBoundary()) {
                return;
            }
            CatalogRefresh.Reading reading = refresh.take();
            if (reading != null) {
                follow(open, reading);
            }
            modelCheck.judge(open);
            finishSettling(open);
            marks.keySet().removeIf(name -> !open.has(name));
            if (ledger.current().tablesIn(Phase.STREAM).stream().anyMatch(table -> !open.has(table.name()))) {
                open.flush();
                close();
            }
        });
    }

    /** Loads and checkpoints what was read, and answers whether that ends between transactions. */
    public boolean flush() {
        TableStream open = stream;
        if (open == null) {
            return false;
        }
        withStream(TableStream::flush);
        return stream != null && open.atBoundary();
    }

    /** From any thread. The result tells whether the rows were loaded; if not, the table has left the stream. */
    public Future<Boolean> reread(String table, TableModel model, Collection<RowKey> keys) {
        Reread reread = new Reread(table, model, keys, new CompletableFuture<>());
        rereads.add(reread);
        return reread.loaded();
    }

    private void withStream(Consumer<TableStream> work) {
        connect();
        try {
            work.accept(requireNonNull(stream));
        } catch (ShapeOutrun outrun) {
            close();
            marks.remove(outrun.table());
            outrun.rebuild(ledger, tables.remedies());
        }
    }

    private void follow(TableStream open, CatalogRefresh.Reading reading) {
        modelCheck.compare(reading);
        List<String> doubtful =
                reading.doubtfulTargets().stream().filter(open::has).toList();
        if (!doubtful.isEmpty()) {
            open.change(doubtful, () -> {});
        }
        if (discovery != null) {
            discovery.admit(reading.catalog(), reading.before());
        }
    }

    private void finishSettling(TableStream open) {
        if (marks.isEmpty()) {
            return;
        }
        BinlogPosition position = open.position();
        Map<String, Mark.Progress> caughtUp = new HashMap<>();
        marks.forEach((name, mark) -> {
            Mark.Progress progress = mark.progressAt(position);
            if (progress != Mark.Progress.BEHIND && open.has(name)) {
                caughtUp.put(name, progress);
            }
        });
        if (discovery == null) {
            holdBackSuspects(caughtUp.keySet());
        }
        if (caughtUp.isEmpty()) {
            return;
        }
        marks.keySet().removeAll(caughtUp.keySet());
        List<String> unfinished = caughtUp.keySet().stream()
                .filter(name -> ledger.table(name).shadow() != null
                        || ledger.table(name).snapshot() != null)
                .toList();
        open.change(
                unfinished,
                () -> ledger.commit(edit -> caughtUp.forEach((name, progress) -> {
                    TableDraft table = edit.table(name);
                    table.settling = false;
                    if (table.snapshot != null) {
                        modelCheck.reload(table);
                    } else if (table.shadow == null) {
                        table.reason = "";
                        if (discovery == null && progress == Mark.Progress.UNCONFIRMED) {
                            // The job ends here, so no later commit will settle the doubt.
                            table.lastCheck = "catch-up unconfirmed";
                        }
                    } else {
                        table.intents.add(Intent.of(Intent.Action.SWAP));
                        table.lastCheck = "rebuilt at " + Instant.now().truncatedTo(ChronoUnit.SECONDS)
                                + (progress == Mark.Progress.UNCONFIRMED ? ", catch-up unconfirmed" : "");
                    }
                })));
        caughtUp.keySet().stream()
                .filter(name -> ledger.table(name).phase() == Phase.STREAM)
                .forEach(tables.remedies().limit()::finished);
    }

    /** The job ends once its tables have settled, so no later refresh would find rows replaced under a snapshot. */
    private void holdBackSuspects(Set<String> caughtUp) {
        if (!caughtUp.stream().allMatch(modelCheck::suspects)) {
            modelCheck.compare(refresh.readNow());
        }
        caughtUp.removeIf(modelCheck::suspects);
    }

    /** Closes the connection. The next call opens another, from the checkpoint. */
    @Override
    public void close() {
        if (stream != null) {
            stream.close();
            stream = null;
        }
    }
}
