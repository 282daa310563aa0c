package io.oceanid.types.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.oceanid.types.Charsets;
import io.oceanid.types.CodePage;
import io.oceanid.types.Conversions;
import io.oceanid.types.LineBuffer;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;

/** Encoders for text in a column's own charset. */
final class Texts {
    private Texts() {}

    static CellEncoder encoder(String charset, boolean key, Conversions conversions) {
        return switch (charset) {
            case "utf8mb3", "utf8mb4" -> Strings::quote;
            case "ucs2" -> fixed(2);
            case "utf16" -> wide(StandardCharsets.UTF_16BE, key);
            case "utf16le" -> wide(StandardCharsets.UTF_16LE, key);
            case "utf32" -> fixed(4);
            default -> new Legacy(charset, key, conversions);
        };
    }

    private static CellEncoder wide(Charset charset, boolean key) {
        return (in, offset, length, out) -> {
            String text = new String(in, offset, length, charset);
            if (key && !ByteBuffer.wrap(in, offset, length).equals(charset.encode(text))) {
                throw notUnicode(charset.name());
            }
            byte[] bytes = text.getBytes(UTF_8);
            Strings.quote(bytes, 0, bytes.length, out);
        };
    }

    /**
     * For charsets with one fixed-width unit per code point. The JDK's decoder would drop a leading U+FEFF, and replace
     * a surrogate that the server keeps.
     */
    private static CellEncoder fixed(int width) {
        return (in, offset, length, out) -> {
            out.append('"');
            for (int at = offset; at + width <= offset + length; at += width) {
                int c = (int) Bytes.big(in, at, width);
                Strings.codePoint(Character.isValidCodePoint(c) ? c : '?', out);
            }
            out.append('"');
        };
    }

    private static BadCell notUnicode(String charset) {
        return new BadCell(BadCell.Fault.KEY, charset + " bytes that have no Unicode character of their own");
    }

    /** Follows the server's own tables, which differ from the JDK's in latin1, gbk, sjis and more. */
    private static final class Legacy implements CellEncoder {
        private final String charset;
        private final boolean key;
        private final CodePage first;
        private final int maxBytes;

        /** True of all but a few charsets, such as swe7, which has letters in place of brackets. */
        private final boolean keepsAscii;

        Legacy(String charset, boolean key, Conversions conversions) {
            this.charset = charset;
            this.key = key;
            first = conversions.codePage(charset);
            maxBytes = Charsets.maxBytes(charset);
            keepsAscii = IntStream.range(' ', 0x80).allMatch(c -> c == '\\' || first.codePoint((byte) c) == c);
        }

        @Override
        public void write(byte[] in, int offset, int length, LineBuffer out) {
            int end = offset + length;
            out.append('"');
            for (int at = offset; at < end; at++) {
                if (keepsAscii && in[at] >= ' ') {
                    at = Strings.copyPlain(in, at, end, true, out);
                    if (at == end) {
                        break;
                    }
                }
                CodePage page = first;
                int last = at;
                int c = page.codePoint(in[last]);
                while (c == CodePage.NONE && last + 1 < Math.min(end, at + maxBytes)) {
                    page = page.after(in[last++]);
                    c = page.codePoint(in[last]);
                }
                if (key && (c & CodePage.ONE_WAY) != 0) {
                    throw notUnicode(charset);
                }
                if (c == CodePage.NONE) {
                    out.append('?');
                } else {
                    Strings.codePoint(c & ~CodePage.ONE_WAY, out);
                    at = last;
                }
            }
            out.append('"');
        }
    }
}
