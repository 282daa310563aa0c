package io.oceanid.source.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.NativeSession;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import com.mysql.cj.protocol.a.NativeMessageBuilder;
import com.mysql.cj.protocol.a.NativePacketPayload;
import com.mysql.cj.protocol.a.NativeProtocol;
import io.oceanid.types.Failure;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.value.Bytes;
import io.oceanid.types.value.Cells;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.ObjIntConsumer;

/** Streams a query's rows as bytes. After any exception the connection may be mid-result, and must be dropped. */
final class ResultCells {
    private static final int NULL = 0xFB;
    private static final int END = 0xFE;
    private static final int FULL_PACKET = 0xFF_FFFF;

    /** Takes one row, whose bytes are good only during the call. */
    interface Handler {
        void row(byte[] bytes, Cells cells);
    }

    private ResultCells() {}

    static void stream(Connection connection, String sql, int columns, Handler handler) throws SQLException {
        if (connection instanceof JdbcConnection bundled && bundled.getSession() instanceof NativeSession session) {
            try {
                fromPackets(session, sql, columns, handler);
            } catch (CJException e) {
                throw SQLExceptionsMapping.translateException(e);
            }
        } else {
            fromResultSet(connection, sql, columns, handler);
        }
    }

    /** With the bundled driver, cells are encoded from where they lie in the row's packet. JDBC would copy each. */
    private static void fromPackets(NativeSession session, String sql, int columns, Handler handler) {
        NativeProtocol protocol = session.getProtocol();
        NativeMessageBuilder messages =
                new NativeMessageBuilder(protocol.getServerSession().supportsQueryAttributes());
        protocol.sendCommand(messages.buildComQuery(null, session, sql.getBytes(UTF_8)), false, 0);
        int definitions = columns + (protocol.getServerSession().isEOFDeprecated() ? 0 : 1);
        for (int i = 0; i < definitions; i++) {
            protocol.checkErrorMessage(protocol.readMessage(null));
        }
        Cells cells = new Cells(columns);
        eachRow(protocol, (bytes, end) -> {
            int at = 0;
            for (int column = 0; column < columns; column++) {
                at = locateCell(bytes, at, end, column, cells);
            }
            requireWellFormed(at == end);
            handler.row(bytes, cells);
        });
    }

    /** Passes on the packet of each row and its length, up to the end of the result. */
    static void eachRow(NativeProtocol protocol, ObjIntConsumer<byte[]> rows) {
        NativePacketPayload packet = new NativePacketPayload(1024);
        while (true) {
            packet = protocol.readMessage(packet);
            protocol.checkErrorMessage(packet);
            byte[] bytes = packet.getByteBuffer();
            int length = packet.getPayloadLength();
            if ((bytes[0] & 0xFF) == END && length < FULL_PACKET) {
                return;
            }
            rows.accept(bytes, length);
        }
    }

    /** Finds a cell that begins with its length, and returns where the next one begins. */
    static int locateCell(byte[] bytes, int start, int end, int column, Cells cells) {
        requireWellFormed(start < end);
        long length = bytes[start] & 0xFF;
        int at = start + 1;
        if (length == NULL) {
            cells.set(column, 0, Cells.NULL);
            return at;
        }
        if (length > NULL) {
            int width = length == END ? Long.BYTES : (int) length - NULL + 1;
            requireWellFormed(width <= end - at);
            length = Bytes.little(bytes, at, width);
            at += width;
        }
        requireWellFormed(length >= 0 && length <= end - at);
        cells.set(column, at, (int) length);
        return at + (int) length;
    }

    static void requireWellFormed(boolean sound) {
        if (!sound) {
            throw new Failure(Failure.Kind.SOURCE_UNAVAILABLE, "The source sent a malformed row.", null);
        }
    }

    private static void fromResultSet(Connection connection, String sql, int columns, Handler handler)
            throws SQLException {
        // Closed only on success, since closing reads a streamed result to its end.
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        statement.setFetchSize(Integer.MIN_VALUE);
        ResultSet result = statement.executeQuery(sql);
        Cells cells = new Cells(columns);
        LineBuffer row = new LineBuffer(1024);
        while (result.next()) {
            row.truncate(0);
            for (int column = 0; column < columns; column++) {
                byte[] cell = result.getBytes(column + 1);
                cells.set(column, row.size(), cell == null ? Cells.NULL : cell.length);
                if (cell != null) {
                    row.append(cell);
                }
            }
            handler.row(row.array(), cells);
        }
        statement.close();
    }
}
