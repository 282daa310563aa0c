package io.oceanid.source.binlog;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStream;
import com.google.common.io.ByteStreams;
import io.oceanid.types.Failure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

/** The events inside one of MySQL's compressed transactions, unpacked one at a time. */
final class CompressedPayload implements AutoCloseable {
    private static final int END_OF_HEADER = 0;
    private static final int COMPRESSION_FIELD = 2;
    private static final int ZSTD = 0;
    private static final int NONE = 255;

    private final InputStream in;
    private final long endOffset;
    private byte[] buffer = new byte[1 << 13];

    CompressedPayload(BinlogEvent event) {
        endOffset = event.logPosition();
        long compression = NONE;
        int at = event.body();
        while (event.packed(at) != END_OF_HEADER) {
            long field = event.packed(at);
            at += event.packedLength(at);
            long length = event.packed(at);
            at += event.packedLength(at);
            event.require(at, length);
            if (field == COMPRESSION_FIELD) {
                compression = event.packed(at);
            }
            at += (int) length;
        }
        if (compression != ZSTD && compression != NONE) {
            throw event.malformed("its compression type " + compression + " is not zstd");
        }
        try {
            InputStream packed = event.streamFrom(at + 1);
            // Without a pool, each stream allocates 128 KB, which costs far more than unpacking a small transaction.
            in = new BufferedInputStream(
                    compression == ZSTD ? new ZstdInputStream(packed, RecyclingBufferPool.INSTANCE) : packed);
        } catch (IOException e) {
            throw unreadable(e.toString());
        }
    }

    /** @return false after the last */
    boolean next(BinlogEvent event) {
        try {
            int first = in.read();
            if (first < 0) {
                return false;
            }
            buffer[0] = (byte) first;
            ByteStreams.readFully(in, buffer, 1, EventHeader.SIZE - 1);
            long size = EventHeader.eventSize(buffer, 0);
            if (size < EventHeader.SIZE) {
                throw unreadable("it holds an event of " + size + " bytes");
            }
            if (size > buffer.length) {
                byte[] larger = BinlogEvent.allocate(size);
                System.arraycopy(buffer, 0, larger, 0, EventHeader.SIZE);
                buffer = larger;
            }
            ByteStreams.readFully(in, buffer, EventHeader.SIZE, (int) size - EventHeader.SIZE);
            event.set(buffer, 0, (int) size);
            return true;
        } catch (IOException e) {
            throw unreadable(e.toString());
        }
    }

    @Override
    public void close() {
        try {
            in.close();
        } catch (IOException e) {
            throw unreadable(e.toString());
        }
    }

    private Failure unreadable(String why) {
        return BinlogEvent.damaged(
                "The compressed transaction that ends at offset " + endOffset + " cannot be unpacked: " + why + ".");
    }
}
