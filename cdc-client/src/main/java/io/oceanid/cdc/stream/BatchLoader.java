package io.oceanid.cdc.stream;

import com.google.common.base.Suppliers;
import io.oceanid.cdc.Workers;
import io.oceanid.cdc.checkpoint.Counters;
import io.oceanid.cdc.checkpoint.Edit;
import io.oceanid.cdc.load.Loader;
import io.oceanid.cdc.load.TableBatch;
import io.oceanid.source.Source;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.catalog.Catalog;
import io.oceanid.source.snapshot.KeyReader;
import io.oceanid.types.Failure;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableModel;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Loads a batch: different Doris tables side by side, and each one's loads in turn. */
public final class BatchLoader {
    /** How many loads one batch has in flight. */
    public static final int PARALLEL_LOADS = 4;

    private final Source source;
    private final Binlog binlog;
    private final Loader loader;
    private final Workers workers;

    public BatchLoader(Source source, Binlog binlog, Loader loader, Workers workers) {
        this.source = source;
        this.binlog = binlog;
        this.loader = loader;
        this.workers = workers;
    }

    /**
     * Returns, once no load is in flight, what each table loaded.
     *
     * @param position the stream's, at the cut
     */
    Map<String, Counters> load(Batch batch, BinlogPosition position) {
        Queue<List<Batch.Part>> byDorisTable = new ConcurrentLinkedQueue<>(batch.parts.values().stream()
                .collect(Collectors.groupingBy(
                        part -> part.rows.destination().table().toLowerCase(Locale.ROOT)))
                .values());
        Map<String, Counters> loaded = new ConcurrentHashMap<>();

        Supplier<Source> caughtUp = Suppliers.memoize(() -> {
            binlog.awaitVisible(position);
            return source;
        });
        List<Future<Boolean>> running = new ArrayList<>();
        for (int count = Math.min(PARALLEL_LOADS, byDorisTable.size()); count > 0; count--) {
            running.add(workers.submit(() -> {
                for (List<Batch.Part> parts = byDorisTable.poll(); parts != null; parts = byDorisTable.poll()) {
                    parts.forEach(part -> loaded.put(part.mapping.model().name(), load(part, caughtUp)));
                }
                return true;
            }));
        }
        try {
            Workers.awaitAll(running);
        } finally {
            batch.discard();
        }
        return loaded;
    }

    /** Puts a loaded batch into a checkpoint's edit. An update counts once for the job, whatever it loaded. */
    void account(Edit edit, Batch batch, Map<String, Counters> loaded) {
        loaded.forEach((table, counters) -> edit.table(table).loaded(counters));
        loader.account(edit, total(batch, loaded));
        batch.cascaded.forEach((child, movedKeys) -> {
            edit.table(child).cascades++;
            // A row under a new key cannot be told from one that is older than the offset, so all are owed from now on.
            edit.table(child).snapshotted |= movedKeys;
        });
        batch.hidden.forEach(child -> edit.table(child).hiddenCascades++);
    }

    static Counters total(Batch batch, Map<String, Counters> loaded) {
        return loaded.values().stream().reduce(Counters.ZERO, Counters::plus).withRows(batch.sourceRows);
    }

    /** @param caughtUp gives the source once its reads see the batch's transactions */
    private Counters load(Batch.Part part, Supplier<Source> caughtUp) {
        Counters read = new Counters(part.rows.rows(), 0, 0, 0, part.lastEventMicros);
        RereadSink sink = new RereadSink(part.rows, this::send);
        try {
            if (!part.mayBeWrapped.isEmpty()) {
                new KeyReader(caughtUp.get(), part.mapping)
                        .wrapped(new LinkedHashSet<>(part.mayBeWrapped))
                        .forEach(part.rows::reread);
            }
            List<RowKey> keys = part.rows.merge();
            if (!keys.isEmpty()) {
                new KeyReader(caughtUp.get(), part.mapping).read(keys, sink);
            }
            return read.plus(sink.finish().withRows(0));
        } catch (Failure failure) {
            TableModel model = part.mapping.model();
            if (failure.kind() != Failure.Kind.TRANSIENT
                    && new Catalog(source)
                            .table(model.name())
                            .filter(now -> now.model().sameShape(model))
                            .isEmpty()) {
                throw new ShapeOutrun(model.name(), failure);
            }
            throw failure;
        } finally {
            sink.discard();
        }
    }

    private Counters send(TableBatch rows) {
        Counters sent = loader.load(rows.destination(), true, rows.body(), rows.mergedRows());
        rows.lines().recycle();
        return sent.plus(new Counters(0, 0, 0, rows.nulledDates(), 0));
    }
}
