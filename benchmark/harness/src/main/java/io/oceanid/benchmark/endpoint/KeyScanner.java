package io.oceanid.benchmark.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the key of each JSON line in a load that arrives in pieces. It parses as little as it can, because it shares
 * the CPU with the contender.
 */
final class KeyScanner {
    private static final byte[] OPENING = "{\"id\":".getBytes(UTF_8);
    private static final long ONES = 0x0101010101010101L;

    private final boolean keepsKeys;
    private final List<Long> keys = new ArrayList<>();
    private long rows;
    private long bytes;
    private long squares;
    private long key;
    /** How much of the opening has been read; one more than its length once the key has been. */
    private int progress;

    private boolean malformed;

    KeyScanner(boolean keepsKeys) {
        this.keepsKeys = keepsKeys;
    }

    /** Consumes the buffer. */
    void scan(ByteBuffer piece) {
        piece.order(ByteOrder.LITTLE_ENDIAN);
        bytes += piece.remaining();
        int at = piece.position();
        int end = piece.limit();
        while (at < end) {
            if (progress > OPENING.length) {
                at = lineEnd(piece, at, end);
                if (at < end) {
                    endLine();
                }
            } else {
                readKey(piece.get(at));
            }
            at++;
        }
        piece.position(end);
    }

    private void readKey(byte next) {
        if (progress < OPENING.length) {
            malformed |= next != OPENING[progress++];
        } else if (next >= '0' && next <= '9') {
            key = key * 10 + next - '0';
        } else {
            progress++;
        }
    }

    private static int lineEnd(ByteBuffer piece, int from, int end) {
        int at = from;
        for (; at <= end - Long.BYTES; at += Long.BYTES) {
            long word = piece.getLong(at) ^ ('\n' * ONES);
            long zeros = (word - ONES) & ~word & (ONES << 7);
            if (zeros != 0) {
                return at + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
            }
        }
        while (at < end && piece.get(at) != '\n') {
            at++;
        }
        return at;
    }

    private void endLine() {
        rows++;
        squares += key * key;
        if (keepsKeys) {
            keys.add(key);
        }
        key = 0;
        progress = 0;
    }

    /** Counts a last line that has no line end, and says whether every line began with its key. */
    boolean finish() {
        if (progress > OPENING.length) {
            endLine();
        }
        return !malformed && progress == 0;
    }

    long bytes() {
        return bytes;
    }

    long rows() {
        return rows;
    }

    long squares() {
        return squares;
    }

    List<Long> keys() {
        return keys;
    }
}
