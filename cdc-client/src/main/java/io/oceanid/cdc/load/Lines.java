package io.oceanid.cdc.load;

import io.oceanid.types.LineBuffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;

/** JSON lines in pooled chunks, on their way into a load. A line never spans chunks. */
public final class Lines {
    /** Large enough to keep Doris's version count low. */
    static final long LARGEST_LOAD_BYTES = 32 << 20;

    /** Enough for a table to keep a dozen loads open, each of a size that is worth its transaction. */
    private static final long LARGEST_TURN_BYTES = 96 << 20;

    private static final int SMALLEST_LOAD_BYTES = 256 << 10;
    private static final int CHUNK_BYTES = 64 << 10;
    private static final int CHUNK_FULL = CHUNK_BYTES - (4 << 10);

    /** Most tables of a wide job get only a few rows into a batch. */
    private static final int FIRST_CHUNK_BYTES = 2 << 10;

    /**
     * The memory limits for loads, derived from the heap that is available to them. Two turns fit even a small heap.
     */
    private record Budget(long loadBytes, long turnBytes, long allLoadsBytes, BlockingQueue<LineBuffer> pool) {
        static Budget of(long heapBytes) {
            long turn = Math.max(SMALLEST_LOAD_BYTES, Math.min(LARGEST_TURN_BYTES, heapBytes / 12));
            return new Budget(
                    Math.min(LARGEST_LOAD_BYTES, turn),
                    turn,
                    heapBytes / 3,
                    new ArrayBlockingQueue<>((int) (2 * turn / CHUNK_FULL) + 2));
        }
    }

    private static volatile Budget budget = Budget.of(Runtime.getRuntime().maxMemory());

    /** The size of the full chunks, with the room that a long line has left unused, and of all lines that wait. */
    private static final AtomicLong HELD_BYTES = new AtomicLong();

    private final List<LineBuffer> chunks = new ArrayList<>();
    private LineBuffer last = new LineBuffer(FIRST_CHUNK_BYTES);
    private long bytesBeforeLast;
    private long heldBytes;

    public Lines() {
        chunks.add(last);
    }

    /** For a JVM in which other class loaders have these classes too, and so only a part of the heap is theirs. */
    public static void confineTo(long heapBytes) {
        budget = Budget.of(heapBytes);
    }

    /** Whether this many bytes should be loaded before more are read. Loads get smaller when many jobs are busy. */
    public static boolean enoughForALoad(long bytes) {
        return bytes >= SMALLEST_LOAD_BYTES && (bytes >= budget.loadBytes() || isShort());
    }

    /** As {@link #enoughForALoad}, for lines that are loaded in {@link Slices}. */
    public static boolean enoughForATurn(long bytes) {
        return bytes >= SMALLEST_LOAD_BYTES && (bytes >= budget.turnBytes() || isShort());
    }

    /** The most that one Doris table is sent at once from the binlog. */
    public static long turnBytes() {
        return budget.turnBytes();
    }

    /** How much a binlog reader may hold now: one table's turn, and its next. */
    public static long queueBytes() {
        return 2 * (isShort() ? SMALLEST_LOAD_BYTES : budget.turnBytes());
    }

    private static boolean isShort() {
        return HELD_BYTES.get() >= budget.allLoadsBytes();
    }

    /**
     * The offset at which this many members end, in a line that continues after them. {@code start} is at the comma
     * before the first.
     */
    static int afterMembers(byte[] line, int start, int members) {
        int at = start;
        boolean quoted = false;
        for (int left = members; left > 0; ) {
            byte next = line[++at];
            if (next == '\\') {
                at++;
            } else if (next == '"') {
                quoted = !quoted;
            } else if (next == ',' && !quoted) {
                left--;
            }
        }
        return at;
    }

    /**
     * Whether a sender may start one more load besides those that it has in flight. It leaves room for two more to
     * fill, so that loads in flight do not make the next ones shrink.
     */
    public static boolean roomForAnotherLoad(long bytesInFlight) {
        return Math.max(bytesInFlight, HELD_BYTES.get()) + 2 * budget.loadBytes() <= budget.allLoadsBytes();
    }

    /** The chunk for the next line. */
    public LineBuffer next() {
        if (last.size() >= CHUNK_FULL) {
            bytesBeforeLast += last.size();
            heldBytes += last.array().length;
            HELD_BYTES.addAndGet(last.array().length);
            LineBuffer pooled = budget.pool().poll();
            last = pooled != null ? pooled : new LineBuffer(CHUNK_BYTES);
            chunks.add(last);
        }
        return last;
    }

    /**
     * Counts the last chunk towards the limit for all jobs too, and this many bytes that are held with the lines. Lines
     * that wait for their load need this, or any number of small ones could pile up unnoticed.
     */
    public void countWhileWaiting(long bytesBesides) {
        long more = last.array().length + bytesBesides;
        heldBytes += more;
        HELD_BYTES.addAndGet(more);
    }

    /** Takes over the chunks of other lines, which are left empty, and returns the index of the first. */
    int append(Lines later) {
        int first = chunks.size();
        chunks.addAll(later.chunks);
        bytesBeforeLast = bytes() + later.bytesBeforeLast;
        last = later.last;
        heldBytes += later.heldBytes;
        later.heldBytes = 0;
        later.discard();
        return first;
    }

    /** The chunk that the last line went into. */
    public LineBuffer last() {
        return last;
    }

    int lastIndex() {
        return chunks.size() - 1;
    }

    byte[] chunk(int index) {
        return chunks.get(index).array();
    }

    public long bytes() {
        return bytesBeforeLast + last.size();
    }

    public List<ByteBuffer> all() {
        return chunks.stream()
                .map(chunk -> ByteBuffer.wrap(chunk.array(), 0, chunk.size()).slice())
                .toList();
    }

    /** Gives the chunks to the next user. Only for lines that no request is still reading. */
    public void recycle() {
        for (LineBuffer chunk : chunks) {
            if (chunk.array().length == CHUNK_BYTES) {
                chunk.truncate(0);
                budget.pool().offer(chunk);
            }
        }
        discard();
    }

    /** Leaves the chunks to the garbage collector. Harmless after {@link #recycle}. */
    public void discard() {
        HELD_BYTES.addAndGet(-heldBytes);
        heldBytes = 0;
        bytesBeforeLast = 0;
        chunks.clear();
    }
}
