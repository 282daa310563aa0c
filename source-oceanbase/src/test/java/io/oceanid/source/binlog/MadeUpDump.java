package io.oceanid.source.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import com.google.common.primitives.Bytes;
import io.oceanid.types.Dialect;
import io.oceanid.types.Failure;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;

/** A dump of events that no server here can be made to write. */
final class MadeUpDump implements EarlierEvents {
    static final BinlogPosition START = new BinlogPosition("b.000001", 4, "", 0, 0, "server", 0, true);
    static final long SECOND = 1_700_000_000;

    final List<byte[]> events = new ArrayList<>();
    long offset = 4;
    int flags;

    MadeUpDump() {
        rotate("b.000001");
    }

    static ByteBuffer body(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }

    MadeUpDump rotate(String file) {
        add(4, Bytes.concat(body(8).putLong(4).array(), file.getBytes(UTF_8)));
        offset = 4;
        return add(
                15,
                body(58).putShort((short) 4)
                        .put(56, (byte) 19)
                        .put(57, (byte) 1)
                        .array());
    }

    MadeUpDump add(int type, byte[] body) {
        offset += 23 + body.length;
        events.add(event(type, body, 4));
        return this;
    }

    MadeUpDump heartbeat(String file, long position) {
        long kept = offset;
        offset = position;
        events.add(event(27, file.getBytes(UTF_8), 4));
        offset = kept;
        return this;
    }

    byte[] event(int type, byte[] body, int trailer) {
        int size = 19 + body.length + trailer;
        return body(size)
                .putInt((int) SECOND)
                .put((byte) type)
                .putInt(1)
                .putInt(size)
                .putInt((int) offset)
                .putShort((short) flags)
                .put(body)
                .array();
    }

    MadeUpDump gtid(long number, long lastCommitted, long sequence) {
        return add(
                33,
                body(42).putLong(17, number)
                        .putLong(26, lastCommitted)
                        .putLong(34, sequence)
                        .array());
    }

    MadeUpDump query(String sql) {
        return add(2, queryBody(sql));
    }

    static byte[] queryBody(String sql) {
        return Bytes.concat(new byte[14], sql.getBytes(UTF_8));
    }

    MadeUpDump ddl(long number, String sql) {
        return gtid(number, SECOND, number).query(sql);
    }

    MadeUpDump compressed(byte[]... inner) {
        return add(40, Bytes.concat(new byte[] {2, 1, 0, 0}, Zstd.compress(Bytes.concat(inner))));
    }

    /** The dump's packets, with each event's checksum computed over its present bytes. */
    byte[] packets() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (byte[] event : events) {
            CRC32 crc = new CRC32();
            crc.update(event, 0, event.length - 4);
            out.writeBytes(body(5).putInt(event.length + 1).array());
            out.write(event, 0, event.length - 4);
            out.writeBytes(body(4).putInt((int) crc.getValue()).array());
        }
        return out.toByteArray();
    }

    DumpStream stream(Dialect dialect, BinlogPosition from) {
        return stream(packets(), dialect, from);
    }

    /** A dump by GTID, begun when the binlog ended at {@code head}. */
    DumpStream streamByGtid(BinlogPosition from, BinlogPosition head) {
        return stream(packets(), Dialect.MYSQL_8, from, head);
    }

    DumpStream stream(byte[] packets, Dialect dialect, BinlogPosition from) {
        return stream(packets, dialect, from, null);
    }

    /** The connection ends after the last byte. */
    private DumpStream stream(byte[] packets, Dialect dialect, BinlogPosition from, BinlogPosition skipEnd) {
        InputStream in = new ByteArrayInputStream(packets);
        EventReader reader = new EventReader(
                (buffer, at, length, wait) -> in.read(buffer, at, Math.min(length, 50)), Dump.SILENCE_LIMIT);
        Events source = new Events() {
            @Override
            public boolean next(BinlogEvent event, int waitMillis) {
                try {
                    return reader.next(event, waitMillis);
                } catch (IOException e) {
                    throw new Failure(Failure.Kind.SOURCE_UNAVAILABLE, "ended", e);
                }
            }

            @Override
            public void close() {
                reader.close();
            }
        };
        EventScanner cursor = new EventScanner(source, dialect, new ServerIdentity("server", "1"));
        cursor.advance();
        return new DumpStream(
                cursor,
                new PositionTracker(cursor, from, dialect, skipEnd == null, skipEnd),
                from,
                new RowRouter(false, dialect, null, mapping -> false),
                (bytes, collation) -> new String(bytes, UTF_8),
                this,
                (count, insideTransaction) -> {});
    }

    @Override
    public EventScanner openAt(String file, long at) {
        throw new Failure(Failure.Kind.SOURCE_UNAVAILABLE, "no second dump", null);
    }

    @Override
    public List<String> filesUpTo(String file) {
        return List.of();
    }
}
