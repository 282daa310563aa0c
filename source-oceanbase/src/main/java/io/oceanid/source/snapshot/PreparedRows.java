package io.oceanid.source.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.MysqlType;
import com.mysql.cj.NativeSession;
import com.mysql.cj.exceptions.CJCommunicationsException;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import com.mysql.cj.protocol.a.NativeConstants;
import com.mysql.cj.protocol.a.NativeConstants.IntegerDataType;
import com.mysql.cj.protocol.a.NativeConstants.StringSelfDataType;
import com.mysql.cj.protocol.a.NativeMessageBuilder;
import com.mysql.cj.protocol.a.NativePacketPayload;
import com.mysql.cj.protocol.a.NativeProtocol;
import io.oceanid.source.LockWaits;
import io.oceanid.types.select.CellForm;
import io.oceanid.types.select.CellForm.Kind;
import io.oceanid.types.value.Cells;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one query as a prepared statement, whose rows come in the binary protocol. The source then prints no integer,
 * floating-point number or time, which can be half of its work. After any exception the connection must be dropped.
 */
final class PreparedRows {
    private static final Logger LOG = LoggerFactory.getLogger(PreparedRows.class);

    /** Catalog, database, table and column, the last two also by their original names. */
    private static final int NAMES_IN_A_DEFINITION = 6;

    /** Between those and the type: the length of the rest, the charset and the column's length. */
    private static final int BYTES_BEFORE_TYPE = 7;

    /** A row begins with a zero byte and a bitmap of its NULLs, whose first two bits are unused. */
    private static final int FIRST_NULL_BIT = Byte.SIZE + 2;

    private final NativeProtocol protocol;
    private final NativeMessageBuilder messages = new NativeMessageBuilder(false);

    private PreparedRows(NativeProtocol protocol) {
        this.protocol = protocol;
    }

    /**
     * @param readable whether the handler can read a result with these columns
     * @return false if the query has to be sent as text instead. The handler has then had no row.
     */
    static boolean stream(
            Connection connection, String sql, Predicate<List<CellForm>> readable, ResultCells.Handler handler)
            throws SQLException {
        try {
            return connection instanceof JdbcConnection bundled
                    && bundled.getSession() instanceof NativeSession session
                    && new PreparedRows(session.getProtocol()).run(sql, readable, handler);
        } catch (CJException e) {
            throw SQLExceptionsMapping.translateException(e);
        }
    }

    private boolean run(String sql, Predicate<List<CellForm>> readable, ResultCells.Handler handler) {
        NativePacketPayload prepared = ask(messages.buildComStmtPrepare(null, sql.getBytes(UTF_8)));
        if (prepared == null) {
            return false;
        }
        prepared.setPosition(1);
        long id = prepared.readInteger(IntegerDataType.INT4);
        int columns = (int) prepared.readInteger(IntegerDataType.INT2);
        int parameters = (int) prepared.readInteger(IntegerDataType.INT2);
        definitions(parameters);
        definitions(columns);
        boolean read = execute(id, readable, handler);
        protocol.sendCommand(messages.buildComStmtClose(null, id), true, 0);
        return read;
    }

    private boolean execute(long id, Predicate<List<CellForm>> readable, ResultCells.Handler handler) {
        // No cursor is asked for, and the statement runs once.
        NativePacketPayload command = new NativePacketPayload(16);
        command.writeInteger(IntegerDataType.INT1, NativeConstants.COM_STMT_EXECUTE);
        command.writeInteger(IntegerDataType.INT4, id);
        command.writeInteger(IntegerDataType.INT1, 0);
        command.writeInteger(IntegerDataType.INT4, 1);
        NativePacketPayload result = ask(command);
        if (result == null) {
            return false;
        }
        result.setPosition(0);
        // Only these definitions count, since the table may have changed after the statement was prepared.
        List<CellForm> forms = definitions((int) result.readInteger(IntegerDataType.INT_LENENC));
        if (!readable.test(forms)) {
            LOG.debug("The columns of a prepared query came as {}.", forms);
            ResultCells.eachRow(protocol, (bytes, end) -> {});
            return false;
        }
        int[] widths = forms.stream().mapToInt(CellForm::width).toArray();
        Cells cells = new Cells(widths.length);
        ResultCells.eachRow(protocol, (bytes, end) -> {
            locate(bytes, end, widths, cells);
            handler.row(bytes, cells);
        });
        return true;
    }

    /**
     * Returns the first packet of the answer, or null if the server refused. A server or a proxy may have prepared
     * statements turned off, or have too many of them. Any other refusal will come again for the plain query, so only a
     * wait for a lock, which takes time, is not repeated.
     */
    private @Nullable NativePacketPayload ask(NativePacketPayload command) {
        try {
            return protocol.sendCommand(command, false, 0);
        } catch (CJException e) {
            if (e.getVendorCode() == 0
                    || e.getVendorCode() == LockWaits.TIMED_OUT
                    || e instanceof CJCommunicationsException) {
                throw e;
            }
            LOG.debug("The source refused a prepared query.", e);
            return null;
        }
    }

    private List<CellForm> definitions(int count) {
        List<CellForm> forms = new ArrayList<>();
        while (forms.size() < count) {
            NativePacketPayload definition = next();
            definition.setPosition(0);
            for (int i = 0; i < NAMES_IN_A_DEFINITION; i++) {
                definition.skipBytes(StringSelfDataType.STRING_LENENC);
            }
            definition.setPosition(definition.getPosition() + BYTES_BEFORE_TYPE);
            int type = (int) definition.readInteger(IntegerDataType.INT1);
            forms.add(form(type, (int) definition.readInteger(IntegerDataType.INT2)));
        }
        if (count > 0 && !protocol.getServerSession().isEOFDeprecated()) {
            next();
        }
        return forms;
    }

    private NativePacketPayload next() {
        NativePacketPayload packet = protocol.readMessage(null);
        protocol.checkErrorMessage(packet);
        return packet;
    }

    private static CellForm form(int type, int flags) {
        Kind integer = (flags & MysqlType.FIELD_FLAG_UNSIGNED) == 0 ? Kind.SIGNED : Kind.UNSIGNED;
        return switch (type) {
            case MysqlType.FIELD_TYPE_TINY -> new CellForm(integer, Byte.BYTES);
            case MysqlType.FIELD_TYPE_SHORT -> new CellForm(integer, Short.BYTES);
            case MysqlType.FIELD_TYPE_INT24, MysqlType.FIELD_TYPE_LONG -> new CellForm(integer, Integer.BYTES);
            case MysqlType.FIELD_TYPE_LONGLONG -> new CellForm(integer, Long.BYTES);
            case MysqlType.FIELD_TYPE_YEAR -> new CellForm(Kind.UNSIGNED, Short.BYTES);
            case MysqlType.FIELD_TYPE_DOUBLE -> new CellForm(Kind.DOUBLE, Double.BYTES);
            case MysqlType.FIELD_TYPE_DATE -> new CellForm(Kind.DATE, 0);
            case MysqlType.FIELD_TYPE_DATETIME, MysqlType.FIELD_TYPE_TIMESTAMP -> new CellForm(Kind.DATETIME, 0);
            case MysqlType.FIELD_TYPE_TIME -> new CellForm(Kind.TIME, 0);
            case MysqlType.FIELD_TYPE_VARCHAR, MysqlType.FIELD_TYPE_BIT -> new CellForm(Kind.BYTES, 0);
            // The codes from JSON up are DECIMAL, the text and binary types, and GEOMETRY.
            default -> new CellForm(type >= MysqlType.FIELD_TYPE_JSON ? Kind.BYTES : Kind.OTHER, 0);
        };
    }

    private static void locate(byte[] bytes, int end, int[] widths, Cells cells) {
        int at = (FIRST_NULL_BIT + widths.length + Byte.SIZE - 1) / Byte.SIZE;
        for (int column = 0; column < widths.length && at <= end; column++) {
            int bit = FIRST_NULL_BIT + column;
            if ((bytes[bit >> 3] >> (bit & 7) & 1) != 0) {
                cells.set(column, 0, Cells.NULL);
            } else if (widths[column] > 0) {
                cells.set(column, at, widths[column]);
                at += widths[column];
            } else {
                at = ResultCells.locateCell(bytes, at, end, column, cells);
            }
        }
        ResultCells.requireWellFormed(at == end);
    }
}
