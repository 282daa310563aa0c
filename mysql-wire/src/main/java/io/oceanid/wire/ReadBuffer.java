package io.oceanid.wire;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A connection's input, from which a run of small packets can be passed on in one piece. */
final class ReadBuffer extends BufferedInputStream {
    private static final int HEADER = 4;

    ReadBuffer(InputStream in, int size) {
        super(in, size);
    }

    /**
     * Passes on the packets that lie whole in the buffer, up to the first that may be an EOF or an error. Call it only
     * between two packets.
     *
     * @param sequence the number that the first packet is to have
     * @return the number for the packet after the last
     */
    int passRows(OutputStream out, int sequence) throws IOException {
        int start = pos;
        int next = sequence;
        while (count - pos > HEADER) {
            int length = (buf[pos] & 0xFF) | (buf[pos + 1] & 0xFF) << 8 | (buf[pos + 2] & 0xFF) << 16;
            if (length == 0 || length > count - pos - HEADER || (buf[pos + HEADER] & 0xFF) >= 0xFE) {
                break;
            }
            buf[pos + 3] = (byte) next++;
            pos += HEADER + length;
        }
        out.write(buf, start, pos - start);
        return next;
    }
}
