package io.oceanid.cdc.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.types.Column;
import io.oceanid.types.Dialect;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.Shaping;
import io.oceanid.types.SourceTypes;
import io.oceanid.types.TableMapping;
import io.oceanid.types.TableModel;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The spellings of what only OceanBase and MySQL print. */
class SpellingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            json      | {"a": [1.0, 10.50], "b": 100} | 22:{"a":[1,10.5],"b":100}
            json      | ["1.0, \\" b: 2.0]", 1.50e10]  | 27:["1.0, \\" b: 2.0]",1.50e10]
            json      | 20.0                          | 2:20
            timestamp | 86400000000                   | 1970-01-02 08:00:00
            timestamp | -500000                       | 1970-01-01 07:59:59.5
            timestamp | 253402300799000000            | ~
            """)
    void aValueIsSpelledAsDorisHoldsIt(String type, String printed, String spelled) {
        Column key = column("k", "int");
        Column value = column("v", type);
        TableMapping mapping = TableMapping.of(
                new TableModel("shop", "t", List.of(key, value), List.of("k"), "utf8mb4"),
                Shaping.NONE,
                ZoneOffset.ofHours(8));
        byte[] cell = printed.getBytes(UTF_8);
        LineBuffer out = new LineBuffer(0);

        Spelling.of(value, mapping, new Fingerprint(mapping, Dialect.OCEANBASE, null))
                .write(cell, 0, cell.length, out);

        assertThat(new String(out.array(), 0, out.size(), UTF_8)).isEqualTo(spelled);
    }

    private static Column column(String name, String type) {
        return new Column(
                name,
                SourceTypes.of(type, List.of(), false, "binary", Dialect.OCEANBASE),
                false,
                Column.Generated.NO,
                "");
    }
}
