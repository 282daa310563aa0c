package io.oceanid.types.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.oceanid.types.LineBuffer;
import java.util.Arrays;
import java.util.HexFormat;

/** Writes JSON strings. */
public final class Strings {
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final String NAMED = "\b\f\n\r\t\"\\";
    private static final String NAMES = "bfnrt\"\\";
    private static final int LENGTH_SHIFT = Long.SIZE - Byte.SIZE;

    /** How each byte is written in a string. A spelling is up to seven bytes, with their number in the highest. */
    private static final long[] SPELLINGS = new long[256];

    /** The same for a string in a JSON document that is itself in a string, so that escapes are escaped again. */
    private static final long[] NESTED_SPELLINGS = new long[256];

    private static final String BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    /** The two Base64 digits of any twelve bits, the first in the low byte. */
    private static final char[] BASE64_PAIRS = new char[1 << 12];

    static {
        for (int c = 0; c < SPELLINGS.length; c++) {
            String once = spelling(c);
            SPELLINGS[c] = packed(once);
            NESTED_SPELLINGS[c] = packed(once.replace("\\", "\\\\").replace("\"", "\\\""));
        }
        for (int bits = 0; bits < BASE64_PAIRS.length; bits++) {
            BASE64_PAIRS[bits] = (char) (BASE64.charAt(bits >> 6) | BASE64.charAt(bits & 63) << Byte.SIZE);
        }
    }

    private Strings() {}

    private static String spelling(int c) {
        if (NAMED.indexOf(c) >= 0) {
            return "\\" + NAMES.charAt(NAMED.indexOf(c));
        }
        return c < ' ' ? "\\u00" + HexFormat.of().toHexDigits((byte) c) : Character.toString(c);
    }

    private static long packed(String spelling) {
        return Bytes.little(spelling.getBytes(ISO_8859_1), 0, spelling.length())
                | (long) spelling.length() << LENGTH_SHIFT;
    }

    /** The inside of a JSON string, for text that is written many times. */
    public static byte[] escaped(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        LineBuffer out = new LineBuffer(bytes.length);
        escape(bytes, 0, bytes.length, out);
        return Arrays.copyOf(out.array(), out.size());
    }

    /** Writes UTF-8 as a JSON string. */
    public static void quote(byte[] in, int offset, int length, LineBuffer out) {
        out.append('"');
        escape(in, offset, length, out);
        out.append('"');
    }

    /** Writes UTF-8 as a string of a JSON document that is itself in a JSON string. */
    public static void quoteNested(byte[] in, int offset, int length, LineBuffer out) {
        escapeByte((byte) '"', out);
        escape(in, offset, length, NESTED_SPELLINGS, out);
        escapeByte((byte) '"', out);
    }

    /** Turns a value that an encoder has written from {@code start} on into its bare text. A number stays as it is. */
    public static void unquoteTail(LineBuffer out, int start) {
        byte[] bytes = out.array();
        if (bytes[start] != '"') {
            return;
        }
        int to = start;
        for (int at = start + 1, end = out.size() - 1; at < end; ) {
            byte c = bytes[at++];
            if (c == '\\' && bytes[at] == 'u') {
                // Only control characters are written so.
                c = (byte) (Character.digit(bytes[at + 3], 16) << 4 | Character.digit(bytes[at + 4], 16));
                at += 5;
            } else if (c == '\\') {
                c = (byte) NAMED.charAt(NAMES.indexOf(bytes[at++]));
            }
            bytes[to++] = c;
        }
        out.truncate(to);
    }

    /** Writes UTF-8 as the inside of a JSON string. */
    public static void escape(byte[] in, int offset, int length, LineBuffer out) {
        escape(in, offset, length, SPELLINGS, out);
    }

    /** Copies eight bytes at a time, stopping only at what JSON escapes. */
    private static void escape(byte[] in, int offset, int length, long[] spellings, LineBuffer out) {
        int end = offset + length;
        int at = offset;
        // Some room for escapes saves a long value from being copied to a larger array at its first one.
        byte[] bytes = out.room(length + length / 8 + 2 * Long.BYTES);
        int distance = out.size() - at;
        while (at < end) {
            long word = wordAt(in, at, end);
            Bytes.putWord(bytes, at + distance, word);
            long special = special(word);
            if (special == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Long.numberOfTrailingZeros(special) / Byte.SIZE;
            if (at < end) {
                if (2 * Long.BYTES > bytes.length - distance - end) {
                    out.advanceTo(at + distance);
                    bytes = out.room(end - at + 2 * Long.BYTES);
                }
                long spelling = spellings[in[at]];
                Bytes.putWord(bytes, at++ + distance, spelling);
                distance += (int) (spelling >>> LENGTH_SHIFT) - 1;
            }
        }
        out.advanceTo(end + distance);
    }

    /**
     * Copies bytes up to the first that JSON escapes, and returns its offset, or the end.
     *
     * @param asciiOnly whether to stop at a byte above 127 too
     */
    static int copyPlain(byte[] in, int offset, int end, boolean asciiOnly, LineBuffer out) {
        byte[] bytes = out.room(end - offset + Long.BYTES);
        int distance = out.size() - offset;
        int at = offset;
        while (at < end) {
            long word = wordAt(in, at, end);
            Bytes.putWord(bytes, at + distance, word);
            long stops = special(word) | (asciiOnly ? word & HIGH_BITS : 0);
            if (stops != 0) {
                at += Long.numberOfTrailingZeros(stops) / Byte.SIZE;
                break;
            }
            at += Long.BYTES;
        }
        at = Math.min(at, end);
        out.advanceTo(at + distance);
        return at;
    }

    /** The word may include bytes past the value's end. When it is copied, they lie beyond the buffer's size. */
    private static long wordAt(byte[] in, int at, int end) {
        return at <= in.length - Long.BYTES ? Bytes.word(in, at) : Bytes.little(in, at, end - at);
    }

    /** The lowest bit that is set is in the first byte that JSON escapes. */
    private static long special(long word) {
        return ((word - ' ' * ONES) | ((word ^ '"' * ONES) - ONES) | ((word ^ '\\' * ONES) - ONES)) & ~word & HIGH_BITS;
    }

    static void escapeByte(byte b, LineBuffer out) {
        append(SPELLINGS[b & 0xFF], out);
    }

    static void escapeByteTwice(byte b, LineBuffer out) {
        append(NESTED_SPELLINGS[b & 0xFF], out);
    }

    /** Writes one character of a JSON string. */
    static void codePoint(int c, LineBuffer out) {
        long spelling;
        if (c < 0x80) {
            spelling = SPELLINGS[c];
        } else if (c < 0x800) {
            spelling = 2L << LENGTH_SHIFT | 0x80C0 | c >> 6 | (c & 63) << 8;
        } else if (c < 0x10000) {
            spelling = 3L << LENGTH_SHIFT | 0x8080E0 | c >> 12 | (c >> 6 & 63) << 8 | (c & 63) << 16;
        } else {
            spelling = 4L << LENGTH_SHIFT
                    | 0x808080F0L
                    | c >> 18
                    | (c >> 12 & 63) << 8
                    | (c >> 6 & 63) << 16
                    | (c & 63) << 24;
        }
        append(spelling, out);
    }

    private static void append(long spelling, LineBuffer out) {
        Bytes.putWord(out.room(Long.BYTES), out.size(), spelling);
        out.advanceTo(out.size() + (int) (spelling >>> LENGTH_SHIFT));
    }

    /** Writes bytes as a JSON string of Base64. The JDK's encoder takes no part of an array without a copy. */
    public static void base64(byte[] in, int offset, int length, LineBuffer out) {
        int digits = Math.toIntExact((length + 2L) / 3 * 4);
        byte[] bytes = out.room(Math.addExact(digits, 2 + Long.BYTES));
        int start = out.size();
        bytes[start] = '"';
        for (int done = 0, to = start + 1; done < length; done += 6, to += Long.BYTES) {
            long bits = Long.reverseBytes(Bytes.little(in, offset + done, Math.min(6, length - done)));
            Bytes.putWord(bytes, to, pair(bits, 0) | pair(bits, 1) | pair(bits, 2) | pair(bits, 3));
        }
        int end = start + 1 + digits;
        Arrays.fill(bytes, end - (3 - length % 3) % 3, end, (byte) '=');
        bytes[end] = '"';
        out.advanceTo(end + 1);
    }

    /** One of the four pairs of digits for a word's highest six bytes, in its place in a word of digits. */
    private static long pair(long bits, int index) {
        return (long) BASE64_PAIRS[(int) (bits >>> (52 - 12 * index)) & 0xFFF] << (Character.SIZE * index);
    }
}
