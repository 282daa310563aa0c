package io.oceanid.types.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.oceanid.types.LineBuffer;

/** Writes FLOAT and DOUBLE values in few digits that give back the same bits. Minus zero is written as 0. */
public final class Floats {
    private static final int MIN_EXPONENT = -30;
    private static final int MAX_EXPONENT = 49;
    private static final long HIDDEN_BIT = 1L << 52;
    private static final int BITS_THAT_FLOAT_LACKS = 29;
    private static final long[] FIVES = new long[27];

    static {
        FIVES[0] = 1;
        for (int i = 1; i < FIVES.length; i++) {
            FIVES[i] = FIVES[i - 1] * 5;
        }
    }

    private Floats() {}

    /** @param single whether the value is a FLOAT, so that fewer digits identify it */
    public static void write(double value, boolean single, LineBuffer out) {
        write(value, single, false, out);
    }

    /** Writes a DOUBLE with the digits of {@link NumberOutput}, which of two equally near last digits takes the even. */
    static void writeTiesToEven(double value, LineBuffer out) {
        write(value, false, true, out);
    }

    private static void write(double value, boolean single, boolean tiesToEven, LineBuffer out) {
        int exponent = Math.getExponent(value);
        if (value == 0) {
            out.append('0');
        } else if (exponent >= MIN_EXPONENT && exponent <= MAX_EXPONENT) {
            if (value < 0) {
                out.append('-');
            }
            long significand = (Double.doubleToRawLongBits(value) & (HIDDEN_BIT - 1)) | HIDDEN_BIT;
            plain(significand, exponent, single, tiesToEven, out);
        } else if (Double.isFinite(value)) {
            out.append(NumberOutput.toString(value, true).getBytes(UTF_8));
        } else {
            throw BadCell.malformed("floating-point");
        }
    }

    /**
     * Scales the value and the midpoints to its neighbours to integers of 17 or 18 digits, exactly, then drops digits
     * for as long as some integer still lies between the midpoints.
     */
    private static void plain(long significand, int exponent, boolean single, boolean tiesToEven, LineBuffer out) {
        int decimals = 16 - ((exponent * 1233) >> 12);
        int shift = 54 - exponent - decimals;
        long quarters = significand * 4;
        long above = single ? 2L << BITS_THAT_FLOAT_LACKS : 2;
        long below = significand == HIDDEN_BIT ? above / 2 : above;
        // For a FLOAT, stay a little inside the midpoints, because a reader may round to a double first.
        long margin = single ? 4 : 0;
        long five = FIVES[decimals];
        long low = scale(quarters - below + margin, five, shift);
        long high = scale(quarters + above - margin, five, shift);
        if (Long.numberOfTrailingZeros(quarters + above - margin) >= shift) {
            high--;
        }
        long doubled = scale(quarters, five, shift - 1);
        for (; decimals >= 4 && high / 10_000 > low / 10_000; decimals -= 4) {
            high /= 10_000;
            low /= 10_000;
            doubled /= 10_000;
        }
        for (; decimals > 0 && high / 10 > low / 10; decimals--) {
            high /= 10;
            low /= 10;
            doubled /= 10;
        }
        long nearest = (doubled + 1) / 2;
        // A value has as many decimal places as binary ones, and the last is a 5. If only that was dropped, it is a
        // tie.
        if (tiesToEven && 52 - exponent - Long.numberOfTrailingZeros(significand) == decimals + 1) {
            nearest &= ~1L;
        }
        long digits = Math.max(low + 1, Math.min(high, nearest));
        int width = Math.max(Digits.count(digits), decimals + 1);
        byte[] bytes = out.room(width + 1 + Digits.SPILL);
        int end = Digits.put(digits, width, bytes, out.size());
        if (decimals > 0) {
            System.arraycopy(bytes, end - decimals, bytes, end - decimals + 1, decimals);
            bytes[end++ - decimals] = '.';
        }
        out.advanceTo(end);
    }

    private static long scale(long value, long factor, int shift) {
        return Math.multiplyHigh(value, factor) << (Long.SIZE - shift) | (value * factor) >>> shift;
    }
}
