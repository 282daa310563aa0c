package io.oceanid.cdc.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.oceanid.cdc.keys.PrintedKeys;
import io.oceanid.types.Column;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.SourceType;
import io.oceanid.types.TableMapping;
import io.oceanid.types.TypeChoice;
import io.oceanid.types.value.Cells;
import java.time.LocalDateTime;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How one column's values are spelled for a {@link RowHasher}, from the source's text and by Doris's SQL. Like
 * {@link Fingerprint}, it shares no code with the encoders that load rows.
 *
 * <p>Different values must never have one spelling. The reverse is harmless: if Doris spells an equal value differently,
 * as in an existing table with more fraction digits, the digests differ and the fingerprints decide.
 */
final class Spelling {
    private static final char NULL = '~';
    private static final int MAX_LONG_LENGTH = 20;
    private static final int MICRO_DIGITS = 6;

    /** Enough to make a whole number of any double that is at least a half. */
    private static final int FRACTION_BITS = 54;

    /**
     * Moves the step from one exponent to the next away from the powers of two. Right beside one, two libraries may round
     * a logarithm to different sides.
     */
    private static final double EXPONENT_SHIFT = 0.3;

    private static final double LN_2 = Math.log(2);

    private enum Form {
        NUMBER,
        DATE,
        TIMESTAMP,

        /** Doris 4 prints only 16 digits of a DOUBLE, so it is spelled as an exact integer and a power of two. */
        FLOATING,

        /** This and the forms below begin with their length, since they can hold commas. */
        TEXT,
        DOCUMENT,

        /** A document in Doris's own JSON type. */
        JSON,

        /** Doris holds a text that is computed from the value, such as its Base64 or its HMAC. */
        DERIVED
    }

    private final Form form;
    private final Column column;
    private final Fingerprint fingerprint;
    private final LineBuffer scratch = new LineBuffer(0);

    private Spelling(Form form, Column column, Fingerprint fingerprint) {
        this.form = form;
        this.column = column;
        this.fingerprint = fingerprint;
    }

    static Spelling of(Column column, TableMapping mapping, Fingerprint fingerprint) {
        return new Spelling(form(column, mapping), column, fingerprint);
    }

    private static Form form(Column column, TableMapping mapping) {
        TypeChoice choice = mapping.choice(column);
        if (mapping.shaping().hashes(column)) {
            return Form.DERIVED;
        }
        if (choice != null && choice.isDocument()) {
            return choice == TypeChoice.JSON ? Form.JSON : Form.DOCUMENT;
        }
        return switch (column.type().kind()) {
            // Doris holds the widest DECIMALs as text, which could be made to look like NULL or like several values.
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL, YEAR ->
                PrintedKeys.numeric(mapping.mirroredColumns()
                                .get(mapping.sourceColumns().indexOf(column)))
                        ? Form.NUMBER
                        : Form.TEXT;
            case DATE, DATETIME -> Form.DATE;
            case TIMESTAMP -> Form.TIMESTAMP;
            // In a key, Doris holds these as text.
            case FLOAT, DOUBLE -> mapping.keyColumns().contains(column) ? Form.DERIVED : Form.FLOATING;
            case JSON -> Form.DOCUMENT;
            default ->
                column.type().charset().isEmpty() || Fingerprint.binary(column.type()) ? Form.DERIVED : Form.TEXT;
        };
    }

    String inDoris(String name) {
        String text = "CAST(" + name + " AS STRING)";
        return switch (form) {
            case NUMBER, DATE, TIMESTAMP -> "IFNULL(" + text + ", '" + NULL + "')";
            case FLOATING -> floatingInDoris(name);
            case TEXT, DOCUMENT, DERIVED -> withLengthInDoris(text);
            case JSON -> jsonInDoris(name, text);
        };
    }

    private static String withLengthInDoris(String text) {
        return "IFNULL(CONCAT(CAST(LENGTH(" + text + ") AS STRING), ':', " + text + "), '" + NULL + "')";
    }

    /**
     * Doris casts a document that is one value as it would that value, so "[1]" could pass for [1], or null for NULL.
     * Such a document, unless it is null, gets a spelling that no source has.
     */
    private static String jsonInDoris(String name, String text) {
        String type = "JSON_TYPE(" + name + ", '$')";
        return "CASE WHEN " + name + " IS NULL THEN '" + NULL + "' WHEN " + type + " IN ('object', 'array') THEN "
                + withLengthInDoris(text) + " WHEN " + type + " = 'null' THEN '4:null' ELSE 'scalar' END";
    }

    /** NaN and the infinities, which no source has, come out as NULL or with an exponent that no number has. */
    private static String floatingInDoris(String name) {
        String value = "CAST(" + name + " AS DOUBLE)";
        String exponent = "FLOOR(LOG2(ABS(" + value + ")) + " + EXPONENT_SHIFT + ")";
        String whole = value + " / POW(2, " + exponent + ") * " + (1L << FRACTION_BITS);
        return "CASE WHEN " + name + " IS NULL THEN '" + NULL + "' WHEN " + value
                + " = 0 THEN '0' ELSE CONCAT(CAST(CAST(" + whole + " AS BIGINT) AS STRING), 'p', CAST(CAST(" + exponent
                + " AS BIGINT) AS STRING)) END";
    }

    /** @param length {@link Cells#NULL} for NULL */
    void write(byte[] cell, int offset, int length, LineBuffer out) {
        if (length == Cells.NULL) {
            out.append(NULL);
            return;
        }
        switch (form) {
            case NUMBER -> number(cell, offset, length, out);
            case DATE -> date(cell, offset, length, out);
            case TIMESTAMP -> timestamp(fingerprint.wallTime(cell, offset, length), out);
            case FLOATING -> floating(new String(cell, offset, length, ISO_8859_1), out);
            case TEXT -> text(cell, offset, length, out);
            case DOCUMENT, JSON -> document(cell, offset, length, out);
            case DERIVED -> derived(Arrays.copyOfRange(cell, offset, offset + length), out);
        }
    }

    /** Leaves out the zeros that ZEROFILL puts in front. */
    private static void number(byte[] cell, int offset, int length, LineBuffer out) {
        int zeros = 0;
        while (zeros < length - 1 && cell[offset + zeros] == '0' && cell[offset + zeros + 1] != '.') {
            zeros++;
        }
        out.append(cell, offset + zeros, length - zeros);
    }

    /** Doris holds NULL for a date whose month or day is zero. */
    private static void date(byte[] cell, int offset, int length, LineBuffer out) {
        int month = offset + "2000-".length();
        int day = offset + "2000-01-".length();
        if (length >= "2000-01-01".length() && (isZero(cell, month) || isZero(cell, day))) {
            out.append(NULL);
        } else {
            out.append(cell, offset, length);
        }
    }

    private static boolean isZero(byte[] cell, int twoDigits) {
        return cell[twoDigits] == '0' && cell[twoDigits + 1] == '0';
    }

    private void timestamp(@Nullable LocalDateTime time, LineBuffer out) {
        if (time == null) {
            out.append(NULL);
            return;
        }
        digits(time.getYear() / 100, out);
        digits(time.getYear() % 100, out);
        digitsAfter('-', time.getMonthValue(), out);
        digitsAfter('-', time.getDayOfMonth(), out);
        digitsAfter(' ', time.getHour(), out);
        digitsAfter(':', time.getMinute(), out);
        digitsAfter(':', time.getSecond(), out);
        int micros = time.getNano() / 1000;
        int scale = Math.min(MICRO_DIGITS, column.type().scale());
        if (scale > 0 || micros > 0) {
            out.append('.');
        }
        for (int place = 0, unit = 100_000; place < scale || micros > 0; place++, unit /= 10) {
            out.append((char) ('0' + micros / unit));
            micros %= unit;
        }
    }

    private static void digitsAfter(char separator, int belowHundred, LineBuffer out) {
        out.append(separator);
        digits(belowHundred, out);
    }

    private static void digits(int belowHundred, LineBuffer out) {
        out.append((char) ('0' + belowHundred / 10));
        out.append((char) ('0' + belowHundred % 10));
    }

    private void floating(String printed, LineBuffer out) {
        double parsed;
        try {
            parsed = NumberInput.parseDouble(printed, true);
        } catch (NumberFormatException retypedAheadOfTheStream) {
            out.append('?');
            return;
        }
        double value = column.type().kind() == SourceType.Kind.FLOAT ? (float) parsed : parsed;
        if (value == 0) {
            out.append('0');
            return;
        }
        int exponent = (int) Math.floor(Math.log(Math.abs(value)) / LN_2 + EXPONENT_SHIFT);
        whole((long) Math.scalb(value, FRACTION_BITS - exponent), out);
        out.append('p');
        whole(exponent, out);
    }

    private static void whole(long number, LineBuffer out) {
        out.advanceTo(NumberOutput.outputLong(number, out.room(MAX_LONG_LENGTH), out.size()));
    }

    private static void text(byte[] cell, int offset, int length, LineBuffer out) {
        whole(length, out);
        out.append(':');
        out.append(cell, offset, length);
    }

    /** Leaves out what the source prints and Doris does not hold: a space after a comma or colon, and the zero of 1.50. */
    private void document(byte[] cell, int offset, int length, LineBuffer out) {
        scratch.truncate(0);
        int end = offset + length;
        int copied = offset;
        boolean inString = false;
        for (int at = offset; at < end; at++) {
            if (cell[at] == '\\') {
                at++;
            } else if (cell[at] == '"') {
                inString = !inString;
            } else if (!inString && cell[at] == ' ' && at > offset && (cell[at - 1] == ',' || cell[at - 1] == ':')) {
                scratch.append(cell, copied, at - copied);
                copied = at + 1;
            } else if (!inString && cell[at] == '.') {
                int stop = at + 1;
                while (stop < end && cell[stop] >= '0' && cell[stop] <= '9') {
                    stop++;
                }
                if (stop == end || ",]}".indexOf(cell[stop]) >= 0) {
                    scratch.append(cell, copied, endOfSignificantDigits(cell, at, stop) - copied);
                    copied = stop;
                }
            }
        }
        scratch.append(cell, copied, end - copied);
        text(scratch.array(), 0, scratch.size(), out);
    }

    /** The point itself if the fraction has only zeros. */
    private static int endOfSignificantDigits(byte[] cell, int point, int stop) {
        int end = stop;
        while (cell[end - 1] == '0') {
            end--;
        }
        return end == point + 1 ? point : end;
    }

    private void derived(byte[] cell, LineBuffer out) {
        String expected = fingerprint.expectedInDoris(column, cell);
        if (expected == null) {
            out.append(NULL);
        } else {
            byte[] bytes = expected.getBytes(UTF_8);
            text(bytes, 0, bytes.length, out);
        }
    }
}
