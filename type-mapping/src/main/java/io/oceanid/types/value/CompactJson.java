package io.oceanid.types.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.oceanid.types.LineBuffer;
import java.math.BigDecimal;

/**
 * The canonical spelling of a JSON document: the server's member order, no spaces, and each number in a form that
 * depends only on its value, because the server's text does not distinguish a DECIMAL from a DOUBLE. A document goes to
 * Doris as a string, so everything here is written as the inside of one.
 */
public final class CompactJson {
    private static final int DIGITS_A_DOUBLE_KEEPS = 15;

    // Between these, a number is spelled without an exponent.
    private static final double SMALLEST_PLAIN = 1e-6;
    private static final double PLAIN_END = 1e15;
    private static final int MOST_ZEROS_AFTER_POINT = 5;

    private CompactJson() {}

    /** Respells the server's text. */
    public static void fromText(byte[] in, int offset, int length, LineBuffer out) {
        int end = offset + length;
        int at = offset;
        while (at < end) {
            byte b = in[at];
            if (b == '"') {
                at = string(in, at, end, out);
            } else if (b == '-' || isDigit(b)) {
                at = number(in, at, end, out);
            } else {
                if (b > ' ') {
                    Strings.escapeByte(b, out);
                }
                at++;
            }
        }
    }

    public static void number(double value, LineBuffer out) {
        double size = Math.abs(value);
        if (!Double.isFinite(value)) {
            throw BadCell.malformed("JSON");
        } else if (size >= PLAIN_END) {
            number(new BigDecimal(NumberOutput.toString(value, true)), out);
        } else if (size >= SMALLEST_PLAIN || size == 0) {
            Floats.writeTiesToEven(value, out);
        } else {
            out.append(NumberOutput.toString(value, true).replace(".0E", "E").getBytes(UTF_8));
        }
    }

    /** Defines the spelling of a number that had a fraction or an exponent. The other methods take shortcuts to it. */
    static void number(BigDecimal value, LineBuffer out) {
        BigDecimal bare = value.stripTrailingZeros();
        boolean whole = bare.scale() <= 0;
        String text = whole && bare.precision() - bare.scale() <= DIGITS_A_DOUBLE_KEEPS
                ? bare.toPlainString()
                // A long run of digits alone would read as an exact integer.
                : bare.toString() + (bare.scale() == 0 ? ".0" : "");
        out.append(text.getBytes(UTF_8));
    }

    private static int string(byte[] in, int start, int end, LineBuffer out) {
        Strings.escapeByte(in[start], out);
        int at = start + 1;
        while ((at = Strings.copyPlain(in, at, end, false, out)) < end) {
            byte b = in[at++];
            if (b == '"') {
                Strings.escapeByte(b, out);
                return at;
            } else if (b == '\\' && at < end) {
                Strings.escapeByte(b, out);
                Strings.escapeByte(in[at++], out);
            } else {
                // MySQL leaves the line ends of an opaque value's Base64 unescaped, and 5.7 also U+001F.
                Strings.escapeByteTwice(b, out);
            }
        }
        throw BadCell.malformed("JSON");
    }

    private static int number(byte[] in, int start, int end, LineBuffer out) {
        int first = in[start] == '-' ? start + 1 : start;
        int point = afterDigits(in, first, end);
        int at = point < end && in[point] == '.' ? afterDigits(in, point + 1, end) : point;
        if (point == first) {
            throw BadCell.malformed("JSON");
        }
        if (!endsNumber(in, at, end)) {
            return withExponent(in, start, end, out);
        }
        int last = at;
        while (last > point && (in[last - 1] == '0' || last - 1 == point)) {
            last--;
        }
        boolean belowOne = in[first] == '0';
        if (belowOne && last == first + 1) {
            out.append('0');
        } else if (last == point
                ? at > point && point - first > DIGITS_A_DOUBLE_KEEPS
                : belowOne && isTiny(in, point)) {
            number(new BigDecimal(new String(in, start, at - start, UTF_8)), out);
        } else {
            out.append(in, start, last - start);
        }
        return at;
    }

    /** For a number between -1 and 1 that is not zero. */
    private static boolean isTiny(byte[] in, int point) {
        int zeros = 0;
        while (in[point + 1 + zeros] == '0') {
            zeros++;
        }
        return zeros > MOST_ZEROS_AFTER_POINT;
    }

    private static int withExponent(byte[] in, int start, int end, LineBuffer out) {
        int at = start;
        while (!endsNumber(in, at, end)) {
            at++;
        }
        try {
            number(NumberInput.parseDouble(new String(in, start, at - start, UTF_8), true), out);
        } catch (NumberFormatException e) {
            throw BadCell.malformed("JSON");
        }
        return at;
    }

    private static boolean endsNumber(byte[] in, int at, int end) {
        return at == end || in[at] <= ' ' || in[at] == ',' || in[at] == ']' || in[at] == '}';
    }

    private static int afterDigits(byte[] in, int from, int end) {
        int at = from;
        while (at < end && isDigit(in[at])) {
            at++;
        }
        return at;
    }

    private static boolean isDigit(byte b) {
        return b >= '0' && b <= '9';
    }
}
