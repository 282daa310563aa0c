package io.oceanid.types.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.oceanid.types.LineBuffer;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
    private final Random random = new Random(7);

    @Test
    void doublesAreAsShortAsJacksonsAndFloatsKeepTheirBits() {
        for (int i = 0; i < 200_000; i++) {
            double value = switch (i % 4) {
                case 0 -> Math.scalb(random.nextDouble() - 0.5, random.nextInt(100) - 40);
                case 1 -> random.nextInt() / Math.pow(10, random.nextInt(16));
                case 2 -> Math.scalb(1.0, random.nextInt(100) - 40);
                default -> Math.nextDown(Math.pow(10, random.nextInt(30) - 12));
            };
            String text = written(out -> Floats.write(value, false, out));
            assertThat(Double.parseDouble(text)).isEqualTo(value);
            assertThat(digits(text)).isEqualTo(digits(NumberOutput.toString(value, true)));
            float single = (float) value;
            String shorter = written(out -> Floats.write(single, true, out));
            assertThat(Float.parseFloat(shorter)).isEqualTo(single).isEqualTo((float) Double.parseDouble(shorter));
        }
        assertThat(written(out -> Floats.write(12.34f, true, out))).isEqualTo("12.34");
    }

    @Test
    void integersAreWrittenAsTheJdkWritesThem() {
        for (int i = 0; i < 20_000; i++) {
            long value = i < 64
                    ? 1L << i
                    : i < 102 ? Digits.power((i - 64) / 2) - i % 2 : random.nextLong() >> random.nextInt(64);
            assertThat(written(out -> Digits.signed(value, out))).isEqualTo(Long.toString(value));
            assertThat(written(out -> Digits.unsigned(value, out))).isEqualTo(Long.toUnsignedString(value));
        }
    }

    @Test
    void paddingGivesTheLastDigitsAtEveryWidth() {
        for (int i = 0; i < 50_000; i++) {
            long value = i < 10_000 ? i * 10_001L : random.nextLong() >>> (1 + random.nextInt(63));
            int width = i < 10_000 ? 8 : 1 + random.nextInt(26);
            String all = "0".repeat(26) + value;
            assertThat(written(out -> Digits.padded(value, width, out))).isEqualTo(all.substring(all.length() - width));
        }
    }

    @Test
    void aFragmentOfAnyLengthIsAppendedWhole() {
        for (int length = 0; length <= 26; length++) {
            String text = "abcdefghijklmnopqrstuvwxyz".substring(0, length);
            Fragment fragment = new Fragment(text.getBytes(UTF_8));
            assertThat(written(out -> {
                        fragment.appendTo(out);
                        fragment.appendTo(out);
                    }))
                    .isEqualTo(text + text);
        }
    }

    @Test
    void anyPartOfAnArrayIsEscapedWithoutItsNeighbours() throws IOException {
        ObjectMapper json = new ObjectMapper();
        for (int i = 0; i < 20_000; i++) {
            byte[] bytes = new byte[random.nextInt(40)];
            for (int at = 0; at < bytes.length; at++) {
                bytes[at] = (byte) random.nextInt(128);
            }
            int offset = random.nextInt(bytes.length + 1);
            int length = random.nextInt(bytes.length - offset + 1);
            byte[] part = Arrays.copyOfRange(bytes, offset, offset + length);
            assertThat(json.readValue(written(out -> Strings.quote(bytes, offset, length, out)), String.class))
                    .isEqualTo(new String(part, UTF_8));
            String nested = written(out -> Strings.quoteNested(bytes, offset, length, out));
            assertThat(json.readValue('"' + nested + '"', String.class))
                    .isEqualTo(written(out -> Strings.quote(bytes, offset, length, out)));
            assertThat(json.readValue(written(out -> Strings.base64(bytes, offset, length, out)), byte[].class))
                    .isEqualTo(part);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"a b": [1, true, "x\\" , 1.0"]} | {"a b":[1,true,"x\\" , 1.0"]}
            ["a\037b"]                       | ["a\\u001fb"]
            [1.0, 1.50, -0.0, -0, 1e3]       | [1,1.5,0,0,1000]
            [18446744073709551615, 1e300]    | [18446744073709551615,1E+300]
            [1.2345678901234568e16]          | [12345678901234568.0]
            """)
    void jsonHasOneSpelling(String printed, String compact) {
        byte[] bytes = printed.getBytes(UTF_8);
        assertThat(written(out -> CompactJson.fromText(bytes, 0, bytes.length, out)))
                .isEqualTo(new String(Strings.escaped(compact), UTF_8));
    }

    @Test
    void aJsonNumberHasTheSameSpellingFromItsBitsAndFromEitherText() {
        for (int i = 0; i < 50_000; i++) {
            double value = switch (i % 4) {
                case 0 -> Math.scalb(random.nextDouble() - 0.5, random.nextInt(100) - 40);
                case 1 -> random.nextInt(200) * Math.pow(10, random.nextInt(40) - 20);
                // These often lie halfway between two shortest spellings.
                case 2 -> (float) Math.scalb(random.nextDouble(), random.nextInt(40) - 10);
                default -> Math.nextDown(Math.pow(10, random.nextInt(30) - 12));
            };
            BigDecimal shortest = new BigDecimal(NumberOutput.toString(value, true));
            String expected = written(out -> CompactJson.number(shortest, out));
            assertThat(written(out -> CompactJson.number(value, out))).isEqualTo(expected);
            String padded = shortest.setScale(Math.max(0, shortest.scale()) + 1).toPlainString();
            for (String text : List.of(padded, shortest.unscaledValue() + "e" + -shortest.scale())) {
                assertThat(written(out -> CompactJson.fromText(text.getBytes(UTF_8), 0, text.length(), out)))
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void instantsInAnyOrderGetTheirOwnOffsets() {
        ZoneId zone = ZoneId.of("Europe/Berlin");
        DateTimeFormatter quoted = DateTimeFormatter.ofPattern("\"uuuu-MM-dd HH:mm:ss\"", Locale.ROOT);
        WallClock clock = new WallClock(zone, 0, false);
        random.longs(20_000, -3_000_000_000L, 9_000_000_000L)
                .forEach(second -> assertThat(written(out -> clock.write(second, 0, out)))
                        .isEqualTo(quoted.format(Instant.ofEpochSecond(second).atZone(zone))));
    }

    private static int digits(String number) {
        return new BigDecimal(number).stripTrailingZeros().precision();
    }

    private static String written(Consumer<LineBuffer> writer) {
        LineBuffer out = new LineBuffer(0);
        writer.accept(out);
        return new String(out.array(), 0, out.size(), UTF_8);
    }
}
