package io.oceanid.sandbox.oceanbase;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.util.Arrays;

/** Packs the engine's text of a decimal or a time into the binlog's form. */
final class Packed {
    /** What time_to_usec() gives for the zero TIMESTAMP. */
    private static final long ZERO_TIMESTAMP = -9_223_372_022_400_000_000L;

    private static final int GROUP = 9;

    private Packed() {}

    static byte[] bigEndian(long value, int width) {
        return Arrays.copyOfRange(Longs.toByteArray(value), Long.BYTES - width, Long.BYTES);
    }

    /** Groups of nine digits, counted from the point in both directions. A negative number has every bit flipped. */
    static byte[] decimal(String text, int precision, int scale) {
        BigDecimal value = new BigDecimal(text);
        String unscaled = value.abs().setScale(scale).unscaledValue().toString();
        String digits = "0".repeat(Math.max(0, precision - unscaled.length())) + unscaled;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int partial = (precision - scale) % GROUP;
        for (int at = 0; at < precision; ) {
            int count = at == 0 && partial > 0 ? partial : Math.min(GROUP, precision - at);
            out.writeBytes(bigEndian(Long.parseLong(digits.substring(at, at + count)), Math.min(4, (count + 1) / 2)));
            at += count;
        }
        byte[] bytes = out.toByteArray();
        bytes[0] ^= (byte) 0x80;
        for (int i = 0; value.signum() < 0 && i < bytes.length; i++) {
            bytes[i] = (byte) ~bytes[i];
        }
        return bytes;
    }

    static long date(String text) {
        long[] parts = numbers(text);
        return (parts[0] << 9) | (parts[1] << 5) | parts[2];
    }

    static byte[] datetime(String text, int digits) {
        long[] parts = numbers(text);
        long day = ((parts[0] * 13 + parts[1]) << 5) | parts[2];
        return withFraction((1L << 39) | (day << 17) | clock(parts, 3), 5, micros(text), digits);
    }

    /** A negative time is the complement of the whole, fraction included. */
    static byte[] time(String text, int digits) {
        int bytes = (digits + 1) / 2;
        long size = (clock(numbers(text), 0) << (8 * bytes)) | fraction(micros(text), bytes);
        return bigEndian((1L << (23 + 8 * bytes)) + (text.startsWith("-") ? -size : size), 3 + bytes);
    }

    /** Only the low 32 bits of the seconds are kept. */
    static byte[] timestamp(long epochMicros, int digits) {
        long micros = epochMicros == ZERO_TIMESTAMP ? 0 : epochMicros;
        return withFraction(Math.floorDiv(micros, 1_000_000L), 4, Math.floorMod(micros, 1_000_000L), digits);
    }

    private static byte[] withFraction(long whole, int width, long micros, int digits) {
        int bytes = (digits + 1) / 2;
        return bigEndian((whole << (8 * bytes)) | fraction(micros, bytes), width + bytes);
    }

    private static long fraction(long micros, int bytes) {
        return micros / (long) Math.pow(100, 3 - bytes);
    }

    private static long clock(long[] parts, int from) {
        return (parts[from] << 12) | (parts[from + 1] << 6) | parts[from + 2];
    }

    private static long micros(String text) {
        int point = text.indexOf('.');
        return point < 0 ? 0 : Long.parseLong((text.substring(point + 1) + "000000").substring(0, 6));
    }

    private static long[] numbers(String text) {
        return Splitter.onPattern("\\D")
                .omitEmptyStrings()
                .splitToStream(text)
                .mapToLong(Long::parseLong)
                .toArray();
    }
}
