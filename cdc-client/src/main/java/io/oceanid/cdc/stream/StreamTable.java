package io.oceanid.cdc.stream;

import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.cdc.load.Destination;
import io.oceanid.cdc.load.TableBatch;
import io.oceanid.cdc.table.TableServices;
import io.oceanid.source.binlog.BinlogListener;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.binlog.Transaction;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.RowKey;
import io.oceanid.types.RowSink;
import io.oceanid.types.TableMapping;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table in a stream: passes its rows to the batch that is being filled. */
final class StreamTable implements RowSink {
    /** What a key in a list costs besides its bytes. */
    private static final int KEY_OVERHEAD = 40;

    private final TableState state;
    private final TableServices services;
    private final Supplier<Batch> batches;
    private BinlogListener.@Nullable Target target;
    private @Nullable Destination destination;

    private Batch.@Nullable Part part;
    private long memoryBefore;
    private long eventMicros;
    private boolean muted;

    /** Transactions up to here are in Doris already; null once the stream is past them. */
    private @Nullable BinlogPosition start;

    StreamTable(TableState state, BinlogPosition start, TableServices services, Supplier<Batch> batches) {
        this.state = state;
        this.start = start;
        this.services = services;
        this.batches = batches;
    }

    String name() {
        return state.name();
    }

    boolean needs(Transaction transaction) {
        return start == null || transaction.isAfter(start);
    }

    /** Tells the table how far the stream has come, and answers whether that is past the table's start. */
    boolean streamAt(BinlogPosition position) {
        if (start != null && position.reached(start)) {
            start = null;
        }
        return start == null;
    }

    /** When the transaction of the latest row committed. */
    long eventMicros() {
        return eventMicros;
    }

    /** The table's rows cannot be read any more; it leaves the stream at the next boundary. */
    void mute() {
        muted = true;
    }

    BinlogListener.@Nullable Target target(Transaction transaction) {
        if (muted || !needs(transaction)) {
            return null;
        }
        eventMicros = transaction.commitMicros();
        return target();
    }

    private BinlogListener.Target target() {
        if (target == null) {
            target = new BinlogListener.Target(services.mappings().loaded(state), this);
        }
        return target;
    }

    private Batch.Part part() {
        if (part == null) {
            Batch current = batches.get();
            TableMapping mapping = target().mapping();
            Destination known =
                    destination != null ? destination : services.targets().destination(state, mapping);
            destination = known;

            part = current.parts.computeIfAbsent(name(), name -> new Batch.Part(mapping, known));
        }
        return part;
    }

    /** Lets go of a batch that was cut, so that the next row goes to the new one. */
    void batchCut() {

        part = null;
    }

    @Override
    public LineBuffer buffer() {
        TableBatch rows = part().rows;
        memoryBefore = rows.memory();
        return rows.buffer();
    }

    @Override
    public void upsert(int from, int keyEnd) {
        part().rows.upsert(from, keyEnd);
        added();
    }

    @Override
    public void delete(int from) {
        part().rows.delete(from);
        added();
    }

    @Override
    public void reread(int from) {
        part().rows.reread(from);
        added();
    }

    @Override
    public void mayBeWrapped(RowKey key) {
        part().mayBeWrapped.add(key);
        batches.get().memory += key.bytes().length + KEY_OVERHEAD;
    }

    @Override
    public void dateNulled() {
        part().rows.dateNulled();
    }

    private void added() {
        Batch.Part current = part();
        current.lastEventMicros = eventMicros;
        batches.get().memory += current.rows.memory() - memoryBefore;
    }
}
