package io.oceanid.sandbox.oceanbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.oceanid.wire.PayloadWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** Builds MySQL's binary JSON from the engine's text, as OBBinlog does. Decimals become doubles, and times strings. */
final class BinaryJson {
    private static final JsonFactory PARSERS = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();
    private static final int OBJECT = 0;
    private static final int ARRAY = 2;
    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int INT32 = 7;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int LARGEST_EXPONENT = 308;

    private record Value(int type, byte[] bytes) {
        /** A value that fits stands in its container's entry, in place of an offset. */
        boolean inlined(int width) {
            return type >= LITERAL && type <= INT32 && bytes.length <= width;
        }
    }

    private BinaryJson() {}

    static byte[] of(byte[] text) throws IOException {
        try (JsonParser parser = PARSERS.createParser(text)) {
            parser.nextToken();
            Value value = value(parser);
            return new PayloadWriter().int1(value.type()).bytes(value.bytes()).toBytes();
        }
    }

    private static Value value(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> container(parser, OBJECT);
            case START_ARRAY -> container(parser, ARRAY);
            case VALUE_NULL -> scalar(LITERAL, 0, 1);
            case VALUE_TRUE -> scalar(LITERAL, 1, 1);
            case VALUE_FALSE -> scalar(LITERAL, 2, 1);
            case VALUE_NUMBER_INT -> integer(parser.getBigIntegerValue());
            case VALUE_NUMBER_FLOAT -> inexactDouble(parser.getText());
            default -> string(parser.getText().getBytes(UTF_8));
        };
    }

    private static Value scalar(int type, long bits, int width) {
        return new Value(type, new PayloadWriter().integer(bits, width).toBytes());
    }

    private static Value integer(BigInteger number) {
        int bits = number.bitLength();
        if (bits > 64 || (bits == 64 && number.signum() < 0)) {
            return inexactDouble(number.toString());
        }
        int type = bits < 16 ? INT16 : bits < 32 ? INT32 : bits < 64 ? INT64 : UINT64;
        return scalar(type, number.longValue(), bits < 16 ? 2 : bits < 32 ? 4 : 8);
    }

    /** OBBinlog's parser rounds twice: the digits to a double, and then their product with a power of ten. */
    private static Value inexactDouble(String text) {
        BigDecimal number = new BigDecimal(text);
        double size = number.unscaledValue().abs().doubleValue();
        int scale = number.scale();
        if (scale > LARGEST_EXPONENT) {
            size /= powerOfTen(LARGEST_EXPONENT);
            scale -= LARGEST_EXPONENT;
        }
        size = scale > 0 ? size / powerOfTen(scale) : size * powerOfTen(-scale);
        return scalar(DOUBLE, Double.doubleToLongBits(text.startsWith("-") ? -size : size), 8);
    }

    private static double powerOfTen(int exponent) {
        return Double.parseDouble("1e" + exponent);
    }

    private static Value string(byte[] text) {
        PayloadWriter out = new PayloadWriter();
        int length = text.length;
        for (; length > 0x7F; length >>= 7) {
            out.int1(length | 0x80);
        }
        return new Value(STRING, out.int1(length).bytes(text).toBytes());
    }

    private static Value container(JsonParser parser, int smallType) throws IOException {
        List<byte[]> keys = new ArrayList<>();
        List<Value> values = new ArrayList<>();
        while (!parser.nextToken().isStructEnd()) {
            if (parser.hasToken(JsonToken.FIELD_NAME)) {
                keys.add(parser.getText().getBytes(UTF_8));
            } else {
                values.add(value(parser));
            }
        }
        byte[] small = layout(keys, values, 2);
        return small.length <= 0xFFFF ? new Value(smallType, small) : new Value(smallType + 1, layout(keys, values, 4));
    }

    /** The count, the size, an entry for each key and for each value, and then what the entries point at. */
    private static byte[] layout(List<byte[]> keys, List<Value> values, int width) {
        PayloadWriter entries = new PayloadWriter();
        PayloadWriter data = new PayloadWriter();
        int offset = 2 * width + keys.size() * (width + 2) + values.size() * (1 + width);
        for (byte[] key : keys) {
            entries.integer(offset, width).int2(key.length);
            data.bytes(key);
            offset += key.length;
        }
        for (Value value : values) {
            entries.int1(value.type());
            if (value.inlined(width)) {
                entries.bytes(value.bytes()).zeros(width - value.bytes().length);
            } else {
                entries.integer(offset, width);
                data.bytes(value.bytes());
                offset += value.bytes().length;
            }
        }
        return new PayloadWriter()
                .integer(values.size(), width)
                .integer(offset, width)
                .bytes(entries.toBytes())
                .bytes(data.toBytes())
                .toBytes();
    }
}
