package io.oceanid.cdc.load;

import io.oceanid.cdc.state.Counters;
import io.oceanid.cdc.work.SideBySide;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts merged lines into slices that are loaded side by side. Each key has one line, so no two slices share a key, and
 * Doris may commit them in any order.
 */
public final class Slices {
    /** Doris spends much of a smaller load's time on its transaction, and each load leaves a version to compact. */
    private static final long SMALLEST_BYTES = 4 << 20;

    /** One full batch is less than this, so a Doris that keeps up with the reader gets each in one load. */
    private static final long WORTH_CUTTING_BYTES = 12 << 20;

    /** One load's lines. */
    static final class Slice {
        private final List<ByteBuffer> body = new ArrayList<>();
        private byte @Nullable [] lastChunk;
        private long rows;
        private long bytes;

        private void add(byte[] chunk, int start, int end, int lines) {
            if (chunk == lastChunk && body.get(body.size() - 1).limit() == start) {
                body.get(body.size() - 1).limit(end);
            } else {
                body.add(ByteBuffer.wrap(chunk, start, end - start));
                lastChunk = chunk;
            }
            rows += lines;
            bytes += end - start;
        }

        List<ByteBuffer> body() {
            return body.stream().map(ByteBuffer::slice).toList();
        }

        long rows() {
            return rows;
        }
    }

    private final List<Slice> slices;
    private final long bytesEach;
    private int filling;

    private Slices(int count, long bytes) {
        slices = Stream.generate(Slice::new).limit(count).toList();
        bytesEach = bytes / count;
    }

    /**
     * Loads the lines of merged batches that share no key. If it throws, some slices may have committed, as when Doris
     * has asked for smaller loads.
     */
    public static Counters load(
            LoadSender sender, SideBySide sideBySide, Destination destination, List<TableBatch> batches) {
        List<ByteBuffer> body =
                batches.stream().flatMap(rows -> rows.body().stream()).toList();
        long bytes = body.stream().mapToLong(ByteBuffer::remaining).sum();
        long atOnce = bytes < WORTH_CUTTING_BYTES ? 1 : sender.tracker().loadsAtOnce();
        int count = (int) Math.max(Math.min(atOnce, bytes / SMALLEST_BYTES), bytes / Lines.LARGEST_LOAD_BYTES);
        if (count <= 1) {
            return sender.load(
                    destination,
                    true,
                    body,
                    batches.stream().mapToLong(TableBatch::mergedRows).sum());
        }
        return sideBySide
                .map(cut(batches, count, bytes), slice -> sender.load(destination, true, slice.body(), slice.rows()))
                .stream()
                .reduce(Counters.ZERO, Counters::plus);
    }

    static List<Slice> cut(List<TableBatch> batches, int count, long bytes) {
        Slices cut = new Slices(count, bytes);
        batches.forEach(rows -> rows.addTo(cut));
        return cut.slices;
    }

    void add(byte[] chunk, int start, int end, int lines) {
        while (filling < slices.size() - 1 && slices.get(filling).bytes >= bytesEach) {
            filling++;
        }
        slices.get(filling).add(chunk, start, end, lines);
    }

    /** Adds one of the lines of a row that has moved. They go into one slice, so that no query sees the row twice. */
    void addMoved(int keyHash, byte[] chunk, int start, int end) {
        slices.get(keyHash % slices.size()).add(chunk, start, end, 1);
    }
}
