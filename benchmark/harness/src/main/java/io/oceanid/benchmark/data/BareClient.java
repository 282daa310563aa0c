package io.oceanid.benchmark.data;

import io.oceanid.sandbox.Loopback;
import io.oceanid.wire.CommandCode;
import io.oceanid.wire.PacketChannel;
import io.oceanid.wire.PayloadReader;
import io.oceanid.wire.PayloadWriter;
import io.oceanid.wire.Reply;
import io.oceanid.wire.ServerError;
import io.oceanid.wire.Upstream;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Takes rows and binlog events off the wire, and decodes nothing. */
public final class BareClient implements AutoCloseable {
    /** Where an event's type is in its packet, after the status byte and the timestamp. */
    public static final int EVENT_TYPE = 5;

    public static final int XID_EVENT = 16;

    private static final int STOP_AT_END = 1;
    private static final int SERVER_ID = 5600;

    private final Upstream server;

    public BareClient(int port, String user, String password) throws IOException {
        server = Upstream.connect(Loopback.HOST, port, Duration.ofSeconds(10));
        server.login(user, password, Recipe.DATABASE);
    }

    /** Passes on each row's packet, and returns how many there were. */
    public long select(String sql, Consumer<byte[]> rows) throws IOException {
        send(CommandCode.query(sql));
        readToEnd(columnDefinition -> true);
        return readToEnd(row -> {
            rows.accept(row);
            return true;
        });
    }

    /** Counts the rows of a prepared statement. They come in binary, which costs the server less than text. */
    public long countPrepared(String sql) throws IOException {
        send(new PayloadWriter().int1(CommandCode.STMT_PREPARE).text(sql).toBytes());
        int id = new PayloadReader(ServerError.check(server.channel().read()))
                .skip(1)
                .int4();
        readToEnd(columnDefinition -> true);
        // No cursor is asked for, and the statement runs once.
        send(new PayloadWriter()
                .int1(CommandCode.STMT_EXECUTE)
                .int4(id)
                .int1(0)
                .int4(1)
                .toBytes());
        readToEnd(columnDefinition -> true);
        return readToEnd(row -> true);
    }

    /** Passes on each event's packet, until the binlog ends or {@code events} answers false. */
    public void dump(String file, long position, Predicate<byte[]> events) throws IOException {
        server.query("SET @master_binlog_checksum = @@global.binlog_checksum, @mariadb_slave_capability = 4");
        send(new PayloadWriter()
                .int1(CommandCode.BINLOG_DUMP)
                .integer(position, Integer.BYTES)
                .int2(STOP_AT_END)
                .int4(SERVER_ID)
                .text(file)
                .toBytes());
        readToEnd(events);
    }

    private void send(byte[] command) throws IOException {
        server.channel().resetSequence();
        server.channel().send(command);
    }

    private long readToEnd(Predicate<byte[]> more) throws IOException {
        PacketChannel channel = server.channel();
        for (long count = 0; ; count++) {
            byte[] packet = ServerError.check(channel.read());
            if (Reply.isEof(packet) || !more.test(packet)) {
                return count;
            }
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
