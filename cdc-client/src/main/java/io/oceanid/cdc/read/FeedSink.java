package io.oceanid.cdc.read;

import io.oceanid.cdc.cascade.RowsAhead;
import io.oceanid.cdc.decide.Command;
import io.oceanid.cdc.decide.Route;
import io.oceanid.cdc.load.Destination;
import io.oceanid.cdc.load.MetadataColumnWriter;
import io.oceanid.cdc.load.TableBatch;
import io.oceanid.cdc.state.TableId;
import io.oceanid.source.binlog.BinlogListener;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.binlog.Transaction;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.RowKey;
import io.oceanid.types.RowSink;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A feed in a reader: passes its rows to the batch that is being filled. */
final class FeedSink implements RowSink {
    /** What a key in a list costs besides its bytes. */
    private static final int KEY_OVERHEAD = 40;

    final Command.Join join;
    final Route route;
    final RowsAhead ahead = new RowsAhead();
    private final ChangeCollector collector;
    private final boolean merged;
    private final BinlogListener.Target target;
    private @Nullable Destination destination;
    private Batch.@Nullable Share share;
    private long memoryBefore;
    private long eventMicros;
    private boolean muted;
    private boolean setAside;
    private boolean passedOver;

    /** Transactions up to here are in Doris already; null once the reader is past them. */
    private @Nullable BinlogPosition start;

    FeedSink(Command.Join join, Route route, BinlogPosition start, ChangeCollector collector) {
        this.join = join;
        this.route = route;
        this.start = start;
        this.collector = collector;
        merged = !join.holders().isEmpty();
        target = new BinlogListener.Target(route.mapping(), this);
    }

    TableId id() {
        return route.feed();
    }

    boolean keyless() {
        return route.mapping().model().keyless();
    }

    /**
     * Whether the feed needs a transaction that concerns it. A feed that is set aside takes none, and reports the
     * first, so that it is read again from there.
     */
    boolean needs(Transaction transaction) {
        boolean needed = start == null || transaction.isAfter(start);
        if (needed && setAside && !passedOver) {
            passedOver = true;
            collector.passOver(this);
        }
        return needed && !setAside;
    }

    /**
     * Stops taking transactions: the feed has a notice, and the reader continues for the length of a {@link
     * ShardDdlWindow}.
     */
    void setAside() {
        setAside = true;
    }

    /** Tells the feed how far the reader has come, and returns whether that is past the feed's start. */
    boolean readerAt(Predicate<BinlogPosition> reached) {
        if (start != null && reached.test(start)) {
            start = null;
        }
        return start == null;
    }

    /** Skips everything up to here from now on, because the reader is about to go back. */
    void skipUpTo(BinlogPosition position) {
        if (start == null) {
            start = position;
        }
    }

    /** When the transaction of the latest row committed. */
    long eventMicros() {
        return eventMicros;
    }

    /** The feed's rows cannot be read any more, and it is about to leave the reader. */
    void mute() {
        muted = true;
    }

    BinlogListener.@Nullable Target target(Transaction transaction) {
        if (muted || !needs(transaction)) {
            return null;
        }
        eventMicros = transaction.commitMicros();
        return target;
    }

    private Batch.Share share() {
        if (share == null) {
            if (destination == null) {
                destination = PartLoader.destination(route);
            }
            share = collector.batch().share(join, route, destination);
        }
        return share;
    }

    /** Forgets the batch that was closed, so that the next row goes into the new one. */
    void batchClosed() {
        share = null;
    }

    @Override
    public LineBuffer buffer() {
        TableBatch rows = share().rows;
        memoryBefore = rows.memory();
        rows.at(eventMicros);
        return rows.buffer();
    }

    @Override
    public void upsert(int from, int keyEnd) {
        share().rows.upsert(from, keyEnd);
        added();
    }

    @Override
    public void delete(int from) {
        share().rows.delete(from);
        added();
    }

    @Override
    public void deleted(int from, int keyEnd) {
        if (merged) {
            // In a merged table only the key is kept. Another source table may have the key by now, and the deleted
            // row's values would overwrite its row.
            share().rows.lines().last().truncate(keyEnd);
            delete(from);
        } else {
            share().rows.deleted(from, keyEnd);
            added();
        }
    }

    @Override
    public void rereadWritten(int from) {
        share().rows.rereadWritten(from);
        added();
    }

    /** For a row that a rescan has found, which counts as copied now. */
    @Override
    public void put(RowKey key, byte @Nullable [] values) {
        TableBatch rows = share().rows;
        memoryBefore = rows.memory();
        rows.at(MetadataColumnWriter.now());
        rows.put(key, values);
        added();
    }

    /** For a key that no event has named. */
    @Override
    public void reread(RowKey key) {
        repair(key, true);
    }

    /**
     * @param mayBeGone false if the check found the row in the source. If it is gone now, a table that keeps deleted
     *     rows leaves that to the binlog's event
     */
    void repair(RowKey key, boolean mayBeGone) {
        TableBatch rows = share().rows;
        memoryBefore = rows.memory();
        rows.at(MetadataColumnWriter.now());
        LineBuffer out = rows.buffer();
        int start = out.size();
        out.append(key.bytes());
        if (mayBeGone) {
            rows.reread(start);
        } else {
            rows.rereadWritten(start);
        }
        added();
    }

    @Override
    public void evict(int from) {
        share().rows.evict(from);
        added();
    }

    @Override
    public void reread(int from) {
        share().rows.reread(from);
        added();
    }

    @Override
    public void vacate(int from, int keyEnd) {
        share().rows.vacate(from, keyEnd);
        added();
    }

    @Override
    public void mayHaveMoved() {
        share().rows.mayHaveMoved();
    }

    @Override
    public void mayBeWrapped(RowKey key) {
        share().mayBeWrapped.add(key);
        long bytes = (long) key.bytes().length + KEY_OVERHEAD;
        share().mayBeWrappedBytes += bytes;
        collector.batch().memory += bytes;
    }

    @Override
    public void dateNulled() {
        share().rows.dateNulled();
    }

    private void added() {
        Batch.Share current = share();
        current.lastEventMicros = eventMicros;
        if (merged) {
            current.part.order.add(current);
        }
        collector.batch().memory += current.rows.memory() - memoryBefore;
    }
}
