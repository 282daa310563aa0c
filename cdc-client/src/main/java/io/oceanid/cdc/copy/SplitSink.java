package io.oceanid.cdc.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.oceanid.cdc.load.Lines;
import io.oceanid.cdc.load.MetadataColumnWriter;
import io.oceanid.cdc.load.RowHistory;
import io.oceanid.cdc.state.Counters;
import io.oceanid.source.snapshot.Split;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.WholeRowSink;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the splits that one reader reads into loads. The next load fills while earlier ones are in flight, and grows
 * while there is no room for it. An open result set holds a lock at the source, so the sink waits for the throttle and
 * for Doris between splits and not inside one.
 */
final class SplitSink implements WholeRowSink {
    private static final byte[] LINE_END = "}\n".getBytes(UTF_8);
    private static final int ROWS_PER_REPORT = 128;

    /**
     * A load is sent at this age even if it is small, so that a slow source still shows progress and a crash loses
     * little.
     */
    private static final Duration MAX_AGE = Duration.ofSeconds(2);

    /** The rows of one load. */
    record Part(Lines lines, List<Share> shares, Instant started) {}

    /** One table's rows in a load, and the splits whose last row is among them or was loaded before. */
    record Share(int table, Counters counters, List<Split> finished) {}

    private final TurnLoads loads;
    private final Consumer<Part> send;
    private final IntConsumer throttle;
    private final IntConsumer progress;
    private final int rowsPerPermitRequest;
    private Lines lines = new Lines();
    private List<Split> finished = new ArrayList<>();
    private List<Share> shares = new ArrayList<>();
    private @Nullable MetadataColumnWriter stamps;
    private int table;
    private long bytesInShares;
    private Instant started = Instant.now();
    private long rows;
    private long nulledDates;
    private long unthrottledRows;
    private int unreportedRows;
    private long sentBytes;
    private long bytesBeforeSplit;

    /** @param send starts the part as one of {@code loads} */
    SplitSink(TurnLoads loads, Consumer<Part> send, long maxRowsPerSecond, IntConsumer throttle, IntConsumer progress) {
        this.loads = loads;
        this.send = send;
        this.throttle = throttle;
        this.progress = progress;
        rowsPerPermitRequest = (int) ((maxRowsPerSecond + 49) / 50);
    }

    @Override
    public LineBuffer buffer() {
        return lines.next();
    }

    @Override
    public boolean hasRoom() {
        boolean full = Lines.enoughForALoad(lines.bytes());
        if ((full || lines.bytes() >= loads.preferredBytes()) && loads.hasRoom()) {
            send();
            return true;
        }
        return !full;
    }

    @Override
    public void awaitRoom() {
        if (!hasRoom()) {
            flush();
        }
    }

    @Override
    public void upsert(int start, int keyEnd) {
        if (stamps != null) {
            stamps.append(lines.last(), false);
        }
        lines.last().append(LINE_END);
        rows++;
        unthrottledRows++;
        if (++unreportedRows == ROWS_PER_REPORT) {
            reportProgress();
        }
    }

    private void reportProgress() {
        progress.accept(unreportedRows);
        unreportedRows = 0;
    }

    @Override
    public void dateNulled() {
        nulledDates++;
    }

    /** The rows of the split get the present time as their commit time. */
    void beginSplit(RowHistory history) {
        stamps = history.any() ? new MetadataColumnWriter(history) : null;
        if (stamps != null) {
            stamps.at(MetadataColumnWriter.now());
        }
    }

    void splitRead(Split split) {
        reportProgress();
        finished.add(split);
        long splitBytes = sentBytes + lines.bytes() - bytesBeforeSplit;
        bytesBeforeSplit += splitBytes;
        if (Instant.now().isAfter(started.plus(MAX_AGE))) {
            flush();
        } else if (Lines.enoughForALoad(lines.bytes() + 2 * splitBytes)) {
            // The next split may fill the load, and its rows would then have to wait in a file.
            loads.awaitRoom();
        }
        for (;
                rowsPerPermitRequest > 0 && unthrottledRows >= rowsPerPermitRequest;
                unthrottledRows -= rowsPerPermitRequest) {
            throttle.accept(rowsPerPermitRequest);
        }
    }

    /** The rows that follow are the next table's. */
    void tableRead() {
        closeShare();
        table++;
    }

    private void closeShare() {
        if (rows > 0 || !finished.isEmpty()) {
            shares.add(
                    new Share(table, new Counters(rows, lines.bytes() - bytesInShares, 0, nulledDates, 0), finished));
            bytesInShares = lines.bytes();
            finished = new ArrayList<>();
            rows = 0;
            nulledDates = 0;
        }
    }

    /** Sends what there is, once there is room for it. */
    void flush() {
        loads.awaitRoom();
        send();
    }

    private void send() {
        closeShare();
        if (!shares.isEmpty()) {
            sentBytes += lines.bytes();
            send.accept(new Part(lines, shares, started));
            lines = new Lines();
            shares = new ArrayList<>();
            bytesInShares = 0;
            started = Instant.now();
        }
    }

    void discard() {
        lines.discard();
    }
}
