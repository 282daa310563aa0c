package io.oceanid.types.value;

import io.oceanid.types.Conversions;
import io.oceanid.types.Dialect;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.SourceType;
import java.util.Arrays;

/** Encoders for the types whose cells are the same bytes in a SELECT and in the binlog. */
public final class StoredCells {
    private StoredCells() {}

    /** The encoder for a text, binary, BIT, spatial, UUID, address or VECTOR column. */
    public static CellEncoder encoder(SourceType type, boolean key, Dialect dialect, Conversions conversions) {
        return switch (type.kind()) {
            case CHAR -> unpadded(Texts.encoder(type.charset(), key, conversions));
            case VARCHAR, TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT -> Texts.encoder(type.charset(), key, conversions);
            case BINARY -> padded(type.length(), Strings::base64);
            case UUID, INET4, INET6 -> identifier(type.kind());
            case VECTOR -> StoredCells::vector;
            case VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB -> Strings::base64;
            case BIT -> type.length() == 1 ? StoredCells::bit : Strings::base64;
            case GEOMETRY -> new Wkt(dialect, conversions);
            default -> throw new IllegalArgumentException(type.kind() + " has two forms");
        };
    }

    /** The encoder for little-endian integers of any width, as the binlog and a prepared statement give them. */
    public static CellEncoder integer(SourceType type) {
        if (!type.unsigned()) {
            return (in, at, length, out) -> Digits.signed(Bytes.signedLittle(in, at, length), out);
        }
        CellEncoder number = (in, at, length, out) -> Digits.unsigned(Bytes.little(in, at, length), out);
        return type.kind() == SourceType.Kind.BIGINT ? quoted(number) : number;
    }

    /** Wraps a number's encoder in quotes, for Doris types that a JSON number might not reach exactly. */
    public static CellEncoder quoted(CellEncoder number) {
        return (in, offset, length, out) -> {
            out.append('"');
            number.write(in, offset, length, out);
            out.append('"');
        };
    }

    private static void bit(byte[] in, int offset, int length, LineBuffer out) {
        if (length != 1 || (in[offset] & ~1) != 0) {
            throw BadCell.malformed("BIT(1)");
        }
        out.append((char) ('0' + in[offset]));
    }

    static CellEncoder identifier(SourceType.Kind kind) {
        return padded(Identifiers.size(kind), Identifiers.encoder(kind));
    }

    /** The server's own text would keep only six digits of each element. */
    private static void vector(byte[] in, int offset, int length, LineBuffer out) {
        if (length % Float.BYTES != 0) {
            throw BadCell.malformed("VECTOR");
        }
        out.append('"');
        out.append('[');
        for (int at = offset; at < offset + length; at += Float.BYTES) {
            if (at > offset) {
                out.append(',');
            }
            Floats.write(Float.intBitsToFloat((int) Bytes.little(in, at, Float.BYTES)), true, out);
        }
        out.append(']');
        out.append('"');
    }

    /** CHAR has no trailing spaces, whatever the writer's sql_mode left in the binlog. */
    private static CellEncoder unpadded(CellEncoder text) {
        return (in, offset, length, out) -> {
            text.write(in, offset, length, out);
            int end = out.size() - 1;
            while (out.array()[end - 1] == ' ') {
                end--;
            }
            out.truncate(end);
            out.append('"');
        };
    }

    /** The binlog leaves out the trailing zero bytes of BINARY, and of the types that it logs as BINARY. */
    private static CellEncoder padded(int size, CellEncoder encoder) {
        byte[] whole = new byte[size];
        return (in, offset, length, out) -> {
            if (length > size) {
                throw new BadCell(BadCell.Fault.MODEL, "more than " + size + " bytes");
            }
            System.arraycopy(in, offset, whole, 0, length);
            Arrays.fill(whole, length, size, (byte) 0);
            encoder.write(whole, 0, size, out);
        };
    }
}
