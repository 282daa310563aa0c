package io.oceanid.types.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.oceanid.types.LineBuffer;
import io.oceanid.types.value.BadCell;
import io.oceanid.types.value.Bytes;
import io.oceanid.types.value.CellEncoder;
import io.oceanid.types.value.CompactJson;
import io.oceanid.types.value.Digits;
import io.oceanid.types.value.Strings;
import io.oceanid.types.value.Times;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** Writes MySQL's binary JSON in the spelling of {@link CompactJson}. Not thread-safe. */
final class BinaryJson implements CellEncoder {
    private static final int SMALL_OBJECT = 0;
    private static final int LARGE_OBJECT = 1;
    private static final int SMALL_ARRAY = 2;
    private static final int LARGE_ARRAY = 3;
    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int INT32 = 7;
    private static final int UINT32 = 8;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int OPAQUE = 15;

    private static final List<byte[]> LITERALS =
            Stream.of("null", "true", "false").map(word -> word.getBytes(UTF_8)).toList();
    private static final Base64.Encoder BASE64_LINES = Base64.getMimeEncoder(76, new byte[] {'\n'});

    /** MySQL nests 100 deep, and OceanBase can be set to 1024. */
    private static final int MAX_DEPTH = 1024;

    /** A decimal or a time, as the server would print it. */
    private final LineBuffer printed = new LineBuffer(0);

    private int end;

    /**
     * How many bytes may still be read. Without this limit, offsets that point at one value many times could produce a
     * huge document.
     */
    private long unread;

    @Override
    public void write(byte[] in, int offset, int length, LineBuffer out) {
        out.append('"');
        end = offset + length;
        unread = length;
        if (length == 0) {
            // What a NOT NULL column holds when it was given no value.
            out.append(LITERALS.get(0));
        } else {
            value(in, in[offset], offset + 1L, 0, out);
        }
        out.append('"');
    }

    private void value(byte[] in, int type, long at, int depth, LineBuffer out) {
        switch (type) {
            case SMALL_OBJECT, LARGE_OBJECT, SMALL_ARRAY, LARGE_ARRAY -> container(in, type, at, depth, out);
            case LITERAL -> {
                int literal = (int) read(in, at, 1);
                require(literal < LITERALS.size());
                out.append(LITERALS.get(literal));
            }
            case INT16, INT32, INT64 -> {
                int width = 2 << ((type - INT16) / 2);
                Digits.signed(Bytes.signedLittle(in, visit(at, width), width), out);
            }
            case UINT16, UINT32, UINT64 -> Digits.unsigned(read(in, at, 2 << ((type - UINT16) / 2)), out);
            case DOUBLE -> CompactJson.number(Double.longBitsToDouble(read(in, at, 8)), out);
            case STRING, OPAQUE -> sized(in, type, at, out);
            default -> throw BadCell.malformed("JSON");
        }
    }

    private void container(byte[] in, int type, long start, int depth, LineBuffer out) {
        require(depth < MAX_DEPTH);
        boolean object = type <= LARGE_OBJECT;
        int width = width(type);
        long count = read(in, start, width);
        long keyEntry = start + 2L * width;
        long valueEntry = firstValueEntry(type, start, count);
        out.append(object ? '{' : '[');
        for (long i = 0; i < count; i++, keyEntry += width + 2, valueEntry += width + 1) {
            if (i > 0) {
                out.append(',');
            }
            if (object) {
                int length = (int) read(in, keyEntry + width, 2);
                Strings.quoteNested(in, visit(start + read(in, keyEntry, width), length), length, out);
                out.append(':');
            }
            int member = (int) read(in, valueEntry, 1);
            value(in, member, valueAt(in, member, start, valueEntry, width), depth + 1, out);
        }
        out.append(object ? '}' : ']');
    }

    /** Whether a document has a double other than zero. A malformed one is left for {@link #write} to report. */
    boolean holdsDouble(byte[] in, int offset, int length) {
        end = offset + length;
        unread = length;
        try {
            return holdsDouble(in, in[offset], offset + 1L, 0);
        } catch (BadCell malformed) {
            return false;
        }
    }

    private boolean holdsDouble(byte[] in, int type, long start, int depth) {
        if (type < SMALL_OBJECT || type > LARGE_ARRAY) {
            return type == DOUBLE && Double.longBitsToDouble(read(in, start, Double.BYTES)) != 0;
        }
        require(depth < MAX_DEPTH);
        int width = width(type);
        long count = read(in, start, width);
        long valueEntry = firstValueEntry(type, start, count);
        for (long i = 0; i < count; i++, valueEntry += width + 1) {
            int member = (int) read(in, valueEntry, 1);
            if (holdsDouble(in, member, valueAt(in, member, start, valueEntry, width), depth + 1)) {
                return true;
            }
        }
        return false;
    }

    /** The bytes of a container's counts and offsets. */
    private static int width(int container) {
        return container == LARGE_OBJECT || container == LARGE_ARRAY ? 4 : 2;
    }

    private static long firstValueEntry(int container, long start, long count) {
        int width = width(container);
        return start + 2L * width + (container <= LARGE_OBJECT ? count * (width + 2) : 0);
    }

    /** A value that fits into its entry is stored there, instead of an offset. */
    private long valueAt(byte[] in, int type, long container, long entry, int width) {
        boolean inline = type >= LITERAL && type <= (width == 4 ? UINT32 : UINT16);
        return inline ? entry + 1 : container + read(in, entry + 1, width);
    }

    private void sized(byte[] in, int type, long start, LineBuffer out) {
        long at = start;
        int columnType = type == OPAQUE ? (int) read(in, at++, 1) : 0;
        long length = 0;
        long part = 0x80;
        for (int shift = 0; part >= 0x80; shift += 7) {
            require(shift < Integer.SIZE);
            part = read(in, at++, 1);
            length |= (part & 0x7F) << shift;
        }
        int from = visit(at, length);
        if (type == STRING) {
            Strings.quoteNested(in, from, (int) length, out);
        } else {
            opaque(in, columnType, from, (int) length, out);
        }
    }

    /** An SQL value that JSON has no type for, by its column type code. */
    private void opaque(byte[] in, int columnType, int at, int length, LineBuffer out) {
        printed.truncate(0);
        switch (columnType) {
            case 246 -> decimal(in, at, length, out);
            case 7, 10, 11, 12 -> {
                require(length == Long.BYTES);
                temporal(columnType, Bytes.little(in, at, length), printed);
                respell(out);
            }
            default -> {
                String base64 = BASE64_LINES.encodeToString(Arrays.copyOfRange(in, at, at + length));
                byte[] text = ("base64:type" + columnType + ":" + base64).getBytes(UTF_8);
                Strings.quoteNested(text, 0, text.length, out);
            }
        }
    }

    private void decimal(byte[] in, int at, int length, LineBuffer out) {
        require(length > 2);
        int digits = in[at];
        int scale = in[at + 1];
        require(scale >= 0 && scale <= digits && PackedDecimal.size(digits, scale) == length - 2);
        PackedDecimal.write(in, at + 2, digits, scale, printed);
        respell(out);
    }

    private void respell(LineBuffer out) {
        CompactJson.fromText(printed.array(), 0, printed.size(), out);
    }

    private static void temporal(int columnType, long packed, LineBuffer out) {
        require(packed != Long.MIN_VALUE);
        long whole = Math.abs(packed) >> 24;
        int micros = (int) Math.abs(packed) & 0xFF_FFFF;
        int months = (int) (whole >> 22);
        int rest = (int) whole;
        if (columnType == 11) {
            Times.time(packed < 0, rest >> 12 & 1023, rest >> 6 & 63, rest & 63, micros, 6, out);
            return;
        }
        int start = out.size();
        Times.anyDateTime(
                months / 13, months % 13, rest >> 17 & 31, rest >> 12 & 31, rest >> 6 & 63, rest & 63, micros, 6, out);
        if (columnType == 10) {
            out.truncate(start + "\"2000-01-01".length());
            out.append('"');
        }
    }

    private long read(byte[] in, long at, int length) {
        return Bytes.little(in, visit(at, length), length);
    }

    private int visit(long at, long length) {
        unread -= length;
        require(unread >= 0 && at + length <= end);
        return (int) at;
    }

    private static void require(boolean sound) {
        if (!sound) {
            throw BadCell.malformed("JSON");
        }
    }
}
