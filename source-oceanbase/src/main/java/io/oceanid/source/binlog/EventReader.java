package io.oceanid.source.binlog;

import com.github.shyiko.mysql.binlog.network.ServerException;
import com.github.shyiko.mysql.binlog.network.protocol.ErrorPacket;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Splits a dump's packets into events, in place in one buffer, and verifies their checksums. */
final class EventReader implements AutoCloseable {
    /** Where the bytes come from. */
    interface Wire {
        /** @return 0 if nothing came within the wait, -1 at the end */
        int read(byte[] buffer, int at, int length, int waitMillis) throws IOException;
    }

    private static final int PACKET_HEADER = 4;
    private static final int FULL_PACKET = 0xFFFFFF;
    private static final int SPOOL_ABOVE = 4 << 20;

    /**
     * Every sound event leaves a CRC32 in the same state. These four bytes, little-endian, and the zero that marks an
     * event's packet take it from there to its initial state.
     */
    private static final int RESET_CRC = 0x2AC0_D92F;

    private final Wire wire;
    private Duration silenceLimit;
    private final CRC32 crc = new CRC32();
    private byte[] buffer = new byte[1 << 18];
    private int next;
    private int limit;

    /** How many bytes from {@link #next} on have passed {@link #verifyFollowing}. */
    private int verified;

    private long lastHeard = System.nanoTime();
    private volatile @Nullable Spool spool;

    /** The login asked for CRC32, which holds until the first file says otherwise. */
    private boolean checksums = true;

    EventReader(Wire wire, Duration silenceLimit) {
        this.wire = wire;
        this.silenceLimit = silenceLimit;
    }

    void silenceLimit(Duration limit) {
        silenceLimit = limit;
    }

    /** @return false if no whole event came within the wait */
    boolean next(BinlogEvent event, int waitMillis) throws IOException {
        if (verified == 0) {
            return verifyNext(event, waitMillis);
        }
        int start = next + PACKET_HEADER + 1;
        int end = start + (int) EventHeader.eventSize(buffer, start);
        verified -= end - next;
        next = end;
        event.set(buffer, start, end - EventChecksum.SIZE);
        return true;
    }

    private boolean verifyNext(BinlogEvent event, int waitMillis) throws IOException {
        close();
        if (!fill(PACKET_HEADER + 1, waitMillis)) {
            return false;
        }
        int length = packetLength(next);
        if (length > SPOOL_ABOVE) {
            spool(event);
            return true;
        }
        if (!fill(PACKET_HEADER + length, waitMillis)) {
            return false;
        }
        int start = next + PACKET_HEADER + 1;
        int end = start + length - 1;
        next = end;
        if (buffer[start - 1] != 0 && length > 0) {
            throw endOfDump(start, end);
        }
        requireSize(
                end - start < EventHeader.SIZE ? EventHeader.SIZE : EventHeader.eventSize(buffer, start), end - start);
        event.set(buffer, start, end);
        if (event.type() == EventType.FORMAT_DESCRIPTION) {
            readChecksumSetting(event, start, end);
        } else if (checksums) {
            if (end - start < EventHeader.SIZE + EventChecksum.SIZE
                    || !EventChecksum.matches(crc, buffer, start, end)) {
                throw event.malformed("its checksum is wrong");
            }
            event.set(buffer, start, end - EventChecksum.SIZE);
            verifyFollowing();
        }
        return true;
    }

    /**
     * Verifies the ordinary events that follow in the buffer with one computation, since starting a CRC32 costs more
     * than a small event's bytes do. {@link #crc} has just passed a sound event, and each packet header is replaced
     * by {@link #RESET_CRC}. One damaged event leaves the result wrong whatever follows it. The headers are then put
     * back, so that the events before it are still delivered and the error names the right one.
     */
    private void verifyFollowing() {
        int end = next;
        while (isOrdinaryEvent(end)) {
            end = replaceHeader(end, RESET_CRC);
        }
        crc.update(buffer, next, end - next);
        if (EventChecksum.matches(crc)) {
            verified = end - next;
            return;
        }
        for (int at = next; at < end; ) {
            at = replaceHeader(at, (int) EventHeader.eventSize(buffer, at + PACKET_HEADER + 1) + 1);
        }
    }

    /** Whether the buffer has a whole packet here, with one event that does not change how checksums are read. */
    private boolean isOrdinaryEvent(int packet) {
        int start = packet + PACKET_HEADER + 1;
        if (limit - start < EventHeader.SIZE) {
            return false;
        }
        int size = packetLength(packet) - 1;
        return buffer[start - 1] == 0
                && size >= EventHeader.SIZE + EventChecksum.SIZE
                && size <= limit - start
                && size == EventHeader.eventSize(buffer, start)
                && EventHeader.type(buffer, start) != EventType.FORMAT_DESCRIPTION;
    }

    /** Returns where the next packet starts. */
    private int replaceHeader(int packet, int header) {
        for (int i = 0; i < PACKET_HEADER; i++) {
            buffer[packet + i] = (byte) (header >>> (i * Byte.SIZE));
        }
        int start = packet + PACKET_HEADER + 1;
        return start + (int) EventHeader.eventSize(buffer, start);
    }

    private void readChecksumSetting(BinlogEvent event, int start, int end) {
        event.require(event.body(), 2 + 50 + 4 + 1 + 1 + EventChecksum.SIZE);
        int algorithm = EventChecksum.algorithm(buffer, end);
        if (event.number(event.body(), 2) != 4
                || event.byteAt(event.body() + 56) != EventHeader.SIZE
                || algorithm > EventChecksum.CRC32_ALGORITHM) {
            throw event.malformed("it describes a format other than version 4 with CRC32 or no checksum");
        }
        checksums = algorithm == EventChecksum.CRC32_ALGORITHM;
        if (checksums && !EventChecksum.matches(crc, buffer, start, end)) {
            // MySQL computes this event's checksum with the file-in-use flag cleared, as it will be once the file is
            // closed.
            EventHeader.flipFileInUse(buffer, start);
            if (!EventChecksum.matches(crc, buffer, start, end)) {
                throw event.malformed("its checksum is wrong");
            }
        }
    }

    private IOException endOfDump(int start, int end) throws IOException {
        if (buffer[start - 1] != (byte) 0xFF || end - start < 3) {
            return new EOFException("the server ended the dump");
        }
        return serverError(Arrays.copyOfRange(buffer, start - 1, end));
    }

    static ServerException serverError(byte[] packet) throws IOException {
        ErrorPacket error = new ErrorPacket(Arrays.copyOfRange(packet, 1, packet.length));
        return new ServerException(error.getErrorMessage(), error.getErrorCode(), error.getSqlState());
    }

    private void spool(BinlogEvent event) throws IOException {
        await(PACKET_HEADER + 1 + EventHeader.SIZE);
        long size = EventHeader.eventSize(buffer, next + PACKET_HEADER + 1);
        Spool whole = new Spool();
        spool = whole;
        int length = FULL_PACKET;
        for (int marker = 1; length == FULL_PACKET && whole.size() <= size; marker = 0) {
            await(PACKET_HEADER);
            length = packetLength(next);
            next += PACKET_HEADER + marker;
            for (int left = length - marker; left > 0; ) {
                await(1);
                int part = Math.min(left, limit - next);
                whole.append(buffer, next, part);
                next += part;
                left -= part;
            }
        }
        requireSize(size, whole.size());
        boolean intact = !checksums || whole.stripChecksum();
        event.setSpooled(whole);
        if (!intact) {
            throw event.malformed("its checksum is wrong");
        }
    }

    private static void requireSize(long claimed, long sent) {
        if (claimed != sent) {
            throw BinlogEvent.damaged("The source sent " + sent + " bytes for a binlog event of " + claimed + ".");
        }
    }

    private int packetLength(int packet) {
        return (int) EventHeader.int32(buffer, packet) & FULL_PACKET;
    }

    private void await(int count) throws IOException {
        while (limit - next < count) {
            fill(count, 1000);
        }
    }

    private boolean fill(int count, int waitMillis) throws IOException {
        while (limit - next < count) {
            if (next > 0 || count > buffer.length) {
                byte[] target = count > buffer.length ? new byte[Integer.highestOneBit(count) * 2] : buffer;
                System.arraycopy(buffer, next, target, 0, limit - next);
                buffer = target;
                limit -= next;
                next = 0;
            }
            int read = wire.read(buffer, limit, buffer.length - limit, waitMillis);
            if (read < 0) {
                throw new EOFException("the server closed the connection");
            }
            // Silence is judged only after an empty read: while nobody polls, heartbeats wait in the socket.
            if (read == 0) {
                if (System.nanoTime() - lastHeard > silenceLimit.toNanos()) {
                    throw new SocketTimeoutException(
                            "nothing came for " + silenceLimit.toSeconds() + " seconds, not even a heartbeat");
                }
                return false;
            }
            limit += read;
            lastHeard = System.nanoTime();
        }
        return true;
    }

    /** Frees the last event's temporary file. */
    @Override
    public void close() {
        Spool last = spool;
        if (last != null) {
            spool = null;
            last.close();
        }
    }
}
