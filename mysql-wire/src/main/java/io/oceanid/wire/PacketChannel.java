package io.oceanid.wire;

import com.google.common.io.ByteStreams;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One MySQL connection as a sequence of packets. Writes are buffered until {@link #flush}. For one thread at a time. */
public final class PacketChannel implements Closeable {
    /** A frame of exactly this size is continued by the next one. */
    public static final int MAX_FRAME = 0xFFFFFF;

    /** How much of a packet {@link #readStart} reads. Any OK or EOF packet's status lies within it. */
    public static final int START = 8 * 1024;

    private static final int BUFFER = 16 * 1024;
    private static final MemoryBudget READ_AHEAD = MemoryBudget.heapDividedBy(16);

    /** How long a peer may be silent while others wait for the memory that its packet holds. */
    private static final Duration READ_AHEAD_TIMEOUT = Duration.ofSeconds(10);

    private static final byte[] NOTHING = {};
    private static final byte[] QUIT_PACKET = {1, 0, 0, 0, CommandCode.QUIT};

    private final Socket socket;
    private InputStream in;
    private OutputStream out;
    private int sequence;
    private boolean secure;

    /** The length of the frame that is being read, and how much of it is still to come. */
    private int frameLength;

    private int unread;

    /** What {@link #readAhead} has read of the frame. */
    private byte[] ahead = NOTHING;

    private volatile MemoryBudget.@Nullable Share aheadShare;

    /** Reads are unbuffered until {@link #bufferReads}, so that the start of a TLS handshake is not swallowed. */
    public PacketChannel(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        in = socket.getInputStream();
        out = new BufferedOutputStream(socket.getOutputStream(), BUFFER);
    }

    /** Connects, with {@code timeout} also as the read timeout. */
    public static PacketChannel connect(String host, int port, Duration timeout) throws IOException {
        var socket = new Socket();
        try {
            socket.connect(new InetSocketAddress(host, port), (int) timeout.toMillis());
            var channel = new PacketChannel(socket);
            channel.readTimeout(timeout);
            return channel;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    void bufferReads() {
        in = new ReadBuffer(in, BUFFER);
    }

    void acceptTls(SSLContext context) throws IOException {
        secure((SSLSocket) context.getSocketFactory().createSocket(socket, null, true));
    }

    void connectTls(SSLContext context, String host, boolean verifyHost) throws IOException {
        var tls = (SSLSocket) context.getSocketFactory().createSocket(socket, host, socket.getPort(), true);
        if (verifyHost) {
            SSLParameters parameters = tls.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            tls.setSSLParameters(parameters);
        }
        secure(tls);
    }

    private void secure(SSLSocket tls) throws IOException {
        tls.startHandshake();
        in = tls.getInputStream();
        out = new BufferedOutputStream(tls.getOutputStream(), BUFFER);
        secure = true;
    }

    public boolean isSecure() {
        return secure;
    }

    public InetAddress peer() {
        return socket.getInetAddress();
    }

    /** Zero waits for ever. */
    public void readTimeout(Duration timeout) throws IOException {
        socket.setSoTimeout((int) timeout.toMillis());
    }

    /** Call before writing a command. Replies number themselves from the last frame read. */
    public void resetSequence() {
        sequence = 0;
    }

    /** Reads one whole packet, up to the protocol's 1 GiB. Throws {@link EOFException} when the peer has gone. */
    public byte[] read() throws IOException {
        return read(1 << 30);
    }

    /**
     * Reads one whole packet. One larger than {@code limit} is a {@link ServerError}, and leaves the channel unusable.
     */
    public byte[] read(int limit) throws IOException {
        byte[] frame = readFrame(limit);
        if (frame.length < MAX_FRAME) {
            return frame;
        }
        var whole = new ByteArrayOutputStream();
        whole.writeBytes(frame);
        while (frame.length == MAX_FRAME) {
            frame = readFrame(limit - whole.size());
            whole.writeBytes(frame);
        }
        return whole.toByteArray();
    }

    private byte[] readFrame(int limit) throws IOException {
        int length = readHeader();
        if (length > limit) {
            throw new ServerError(1153, "08S01", "Got a packet bigger than the limit of " + limit + " bytes");
        }
        return readExactly(length);
    }

    private int readHeader() throws IOException {
        var header = new PayloadReader(readExactly(4));
        int length = (int) header.integer(3);
        sequence = header.int1() + 1;
        return length;
    }

    private void nextFrame() throws IOException {
        frameLength = readHeader();
        unread = frameLength;
    }

    /**
     * Reads a packet, or the first {@link #START} bytes of a larger one. The rest stays with the peer, for {@link #copyTo}
     * or {@link #skipRest}.
     */
    public byte[] readStart() throws IOException {
        nextFrame();
        byte[] start = new byte[Math.min(START, frameLength)];
        readInto(start, 0, start.length);
        return start;
    }

    /** The length of the packet that {@link #readStart} began, or {@link #MAX_FRAME} if it has that many bytes or more. */
    public int length() {
        return frameLength;
    }

    /**
     * Returns up to {@code limit} bytes of the packet that began with {@code start}. Call it at most once per packet.
     * The memory comes from a budget that all connections share and wait for. It is freed by {@link #copyTo} or {@link
     * #skipRest}, so the caller must not keep the bytes through a long wait.
     */
    public byte[] readAhead(byte[] start, int limit) throws IOException {
        int length = Math.min(limit, frameLength);
        if (length <= start.length) {
            return start;
        }
        aheadShare = READ_AHEAD.take(length);
        int timeout = socket.getSoTimeout();
        readTimeout(READ_AHEAD_TIMEOUT);
        ahead = Arrays.copyOf(start, length);
        readInto(ahead, start.length, length);
        socket.setSoTimeout(timeout);
        return ahead;
    }

    /** In slices, since the JDK keeps for each thread a native buffer as large as its largest read or write. */
    private void readInto(byte[] bytes, int from, int to) throws IOException {
        for (int at = from; at < to; at += BUFFER) {
            int slice = Math.min(BUFFER, to - at);
            if (in.readNBytes(bytes, at, slice) < slice) {
                throw new EOFException("the peer closed the connection");
            }
            unread -= slice;
        }
    }

    private byte[] readExactly(int length) throws IOException {
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException("the peer closed the connection");
        }
        return bytes;
    }

    /** Writes one packet of any size. */
    public void write(byte[] payload) throws IOException {
        int offset = 0;
        int length;
        do {
            length = Math.min(MAX_FRAME, payload.length - offset);
            writeHeader(length);
            out.write(payload, offset, length);
            offset += length;
        } while (length == MAX_FRAME);
    }

    /** Writes one packet of {@code length} bytes from a stream, through a small buffer. */
    public void write(InputStream payload, long length) throws IOException {
        long left = length;
        int frame;
        do {
            frame = (int) Math.min(MAX_FRAME, left);
            writeHeader(frame);
            if (ByteStreams.limit(payload, frame).transferTo(out) < frame) {
                throw new EOFException("the payload has fewer than " + length + " bytes");
            }
            left -= frame;
        } while (frame == MAX_FRAME);
    }

    /** Writes one packet and flushes. */
    public void send(byte[] payload) throws IOException {
        write(payload);
        flush();
    }

    /** Copies the packet that began with {@code start} to {@code target}, through a small buffer. */
    public void copyTo(PacketChannel target, byte[] start) throws IOException {
        target.writeHeader(frameLength);
        target.out.write(start);
        for (int at = start.length; at < ahead.length; at += BUFFER) {
            target.out.write(ahead, at, Math.min(BUFFER, ahead.length - at));
        }
        passRest(target);
    }

    /** Copies the rows of a result that have already been read from the socket. It never waits for the peer. */
    void copyBufferedRowsTo(PacketChannel target) throws IOException {
        if (in instanceof ReadBuffer buffer) {
            target.sequence = buffer.passRows(target.out, target.sequence);
        }
    }

    /** Discards what is left of the packet that {@link #readStart} began, if anything is. */
    public void skipRest() throws IOException {
        passRest(null);
    }

    private void passRest(@Nullable PacketChannel target) throws IOException {
        ahead = NOTHING;
        releaseAhead();
        byte[] buffer = unread == 0 ? NOTHING : new byte[BUFFER];
        while (unread > 0) {
            int slice = Math.min(BUFFER, unread);
            readInto(buffer, 0, slice);
            if (target != null) {
                target.out.write(buffer, 0, slice);
            }
            if (unread == 0 && frameLength == MAX_FRAME) {
                nextFrame();
                if (target != null) {
                    target.writeHeader(frameLength);
                }
            }
        }
    }

    private void releaseAhead() {
        MemoryBudget.Share share = aheadShare;
        if (share != null) {
            share.close();
            aheadShare = null;
        }
    }

    private void writeHeader(int length) throws IOException {
        out.write(new byte[] {(byte) length, (byte) (length >> 8), (byte) (length >> 16), (byte) sequence++});
    }

    public void flush() throws IOException {
        out.flush();
    }

    /** Whether a read can start without waiting. */
    public boolean hasInput() throws IOException {
        return in.available() > 0;
    }

    /** Whether a logged-in peer has closed the connection, or has sent COM_QUIT. Takes a millisecond and consumes nothing. */
    public boolean peerHasLeft() {
        try {
            int timeout = socket.getSoTimeout();
            socket.setSoTimeout(1);
            try {
                in.mark(QUIT_PACKET.length);
                byte[] next = in.readNBytes(QUIT_PACKET.length);
                return next.length < QUIT_PACKET.length || Arrays.equals(next, QUIT_PACKET);
            } finally {
                in.reset();
                socket.setSoTimeout(timeout);
            }
        } catch (IOException e) {
            return !(e instanceof SocketTimeoutException);
        }
    }

    /** Closes the connection at once. Any thread may call it. */
    @Override
    public void close() {
        releaseAhead();
        try {
            socket.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(PacketChannel.class).debug("Closing a connection failed", e);
        }
    }
}
