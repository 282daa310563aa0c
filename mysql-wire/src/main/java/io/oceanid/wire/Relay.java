package io.oceanid.wire;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries commands to a server and its whole responses back, unchanged and a few kilobytes at a time. */
public final class Relay {
    /**
     * A row can be converted to the binary form only as a whole, so its size is limited, and large rows wait for
     * memory.
     */
    private static final int MAX_CONVERTED_ROW = 4 << 20;

    private static final MemoryBudget CONVERTING = MemoryBudget.heapDividedBy(16);
    private static final int COPIES_OF_A_ROW = 6;

    private final PacketChannel client;
    private final PacketChannel server;

    public Relay(PacketChannel client, PacketChannel server) {
        this.client = client;
        this.server = server;
    }

    /**
     * Relays the command that began with these bytes from the client's {@link PacketChannel#readStart}.
     *
     * @return the start of the response's last packet, empty if the command has none
     */
    public byte[] forward(byte[] start) throws IOException {
        server.resetSequence();
        client.copyTo(server, start);
        return response(CommandCode.of(start), false);
    }

    /** As {@link #forward}, for a whole packet: one from {@link PacketChannel#read}, or the caller's own. */
    public byte[] send(byte[] command) throws IOException {
        return send(command, false);
    }

    /** With {@code more}, the client is told that another result follows: the caller split a multi-statement query. */
    public byte[] send(byte[] command, boolean more) throws IOException {
        server.resetSequence();
        server.write(command);
        return response(CommandCode.of(command), more);
    }

    /** Answers the client's STMT_EXECUTE with the response to one plain query, its rows turned into the binary form. */
    public byte[] queryAsPrepared(String sql) throws IOException {
        server.resetSequence();
        server.send(CommandCode.query(sql));
        byte[] packet = server.read();
        if (!Reply.isOk(packet) && !Reply.isError(packet)) {
            List<ResultColumn> columns = new ArrayList<>();
            for (packet = server.read(); !endsList(packet); packet = server.read()) {
                columns.add(ResultColumn.parse(packet));
            }
            if (Reply.isEof(packet)) {
                packet = convertRows(ResultWriter.start(client, columns, true, Reply.status(packet)));
            }
        }
        client.send(packet);
        return packet;
    }

    private byte[] convertRows(ResultWriter writer) throws IOException {
        boolean fits = true;
        byte[] start;
        for (start = server.readStart(); !endsList(start); start = server.readStart()) {
            fits &= server.length() <= MAX_CONVERTED_ROW;
            if (fits) {
                convertRow(start, writer);
            }
            server.skipRest();
        }
        server.skipRest();
        return fits
                ? start
                : new ServerError(
                                1153,
                                "08S01",
                                "A row of this prepared statement has more than " + MAX_CONVERTED_ROW
                                        + " bytes. Send it as a plain query.")
                        .toPacket();
    }

    private void convertRow(byte[] start, ResultWriter writer) throws IOException {
        MemoryBudget.Share share =
                CONVERTING.take(server.length() == start.length ? 0 : (long) COPIES_OF_A_ROW * server.length());
        try (share) {
            var in = new PayloadReader(server.readAhead(start, MAX_CONVERTED_ROW));
            // A client that is slow to take the row must not hold the memory that relayed statements wait for.
            server.skipRest();
            List<byte @Nullable []> row = new ArrayList<>();
            while (in.remaining() > 0) {
                row.add(in.cell());
            }
            writer.row(row);
        }
    }

    private static boolean endsList(byte[] packet) {
        return Reply.isEof(packet) || Reply.isError(packet);
    }

    private byte[] response(int command, boolean more) throws IOException {
        server.flush();
        byte[] last = switch (command) {
            case CommandCode.QUIT, CommandCode.STMT_CLOSE, CommandCode.STMT_SEND_LONG_DATA -> new byte[0];
            case CommandCode.QUERY, CommandCode.STMT_EXECUTE, CommandCode.PROCESS_INFO -> results(more);
            case CommandCode.STMT_PREPARE -> prepared();
            case CommandCode.FIELD_LIST,
                    CommandCode.STMT_FETCH,
                    CommandCode.BINLOG_DUMP,
                    CommandCode.BINLOG_DUMP_GTID -> pass(passUntilEof());
            case CommandCode.CHANGE_USER -> {
                byte[] verdict = Upstream.authenticate(client, server);
                client.write(verdict);
                yield verdict;
            }
            default -> pass(next());
        };
        client.flush();
        return last;
    }

    private byte[] results(boolean more) throws IOException {
        byte[] last;
        boolean serverHasMore;
        do {
            last = next();
            if (CommandCode.of(last) == 0xFB) {
                upload(last);
                last = next();
            }
            if (!Reply.isOk(last) && !Reply.isError(last)) {
                pass(last);
                last = passUntilEof();
                // With a cursor the rows wait for STMT_FETCH.
                if (Reply.isEof(last) && (Reply.status(last) & Reply.CURSOR_EXISTS) == 0) {
                    finish(last, more);
                    last = passUntilEof();
                }
            }
            serverHasMore = !Reply.isError(last) && (Reply.status(last) & Reply.MORE_RESULTS) != 0;
            finish(last, more);
        } while (serverHasMore);
        return last;
    }

    /** LOAD DATA LOCAL INFILE: the client sends the file and ends with an empty packet. */
    private void upload(byte[] request) throws IOException {
        pass(request);
        client.flush();
        byte[] start;
        do {
            start = client.readStart();
            client.copyTo(server, start);
        } while (start.length > 0);
        server.flush();
    }

    private byte[] prepared() throws IOException {
        byte[] last = pass(next());
        if (Reply.isOk(last)) {
            var in = new PayloadReader(last).skip(5);
            for (int definitions : new int[] {in.int2(), in.int2()}) {
                if (definitions > 0) {
                    last = pass(passUntilEof());
                }
            }
        }
        return last;
    }

    /** Passes packets on up to an EOF or an error, which it returns unsent. */
    private byte[] passUntilEof() throws IOException {
        byte[] start = next();
        while (!endsList(start)) {
            pass(start);
            server.copyBufferedRowsTo(client);
            start = next();
        }
        return start;
    }

    private void finish(byte[] reply, boolean more) throws IOException {
        if (more && !Reply.isError(reply)) {
            Reply.announceMore(reply);
        }
        pass(reply);
    }

    private byte[] next() throws IOException {
        if (!server.hasInput()) {
            client.flush();
        }
        return server.readStart();
    }

    private byte[] pass(byte[] start) throws IOException {
        server.copyTo(client, start);
        return start;
    }
}
