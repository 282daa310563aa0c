package io.oceanid.source.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.source.values.Lines;
import io.oceanid.source.values.Scratch;
import io.oceanid.types.TableMapping;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyLookupTest {
    /** Each code has a twin in the other letter case, which OceanBase must not take for the same value of the list. */
    @ParameterizedTest
    @ValueSource(strings = {"id", "code", "code, id"})
    void oceanBaseFindsALongListOfKeysWithoutScanningTheTable(String key) throws Exception {
        try (Scratch scratch = new Scratch(SourceFlavour.OCEANBASE)) {
            scratch.run(
                    "CREATE TABLE t (id BIGINT, code VARCHAR(9) COLLATE utf8mb4_bin, v INT, PRIMARY KEY (" + key + "))",
                    "INSERT INTO t SELECT n, CONCAT(n DIV 2, IF(n % 2 = 0, 'a', 'A')), n"
                            + " FROM (SELECT ROW_NUMBER() OVER () n FROM TABLE(GENERATOR(2000))) numbers");
            TableMapping mapping = scratch.mapping("t");
            Lines whole = scratch.snapshot(mapping);

            Lines again = new Lines();
            new KeyReader(scratch.source, mapping).read(whole.keys(), again);
            assertThat(again.table).hasSize(2000).isEqualTo(whole.table);

            TableSql table = new TableSql(scratch.source, mapping);
            String sql = new KeyLookup(scratch.source, table, table.keyExpressions())
                    .query(
                            whole.keys().stream().map(table::values).toList(),
                            table.keys().size(),
                            List.of("v = 7"));
            assertThat(scratch.select("EXPLAIN " + sql).toString())
                    .contains("TABLE GET")
                    .doesNotContain("FULL SCAN");
        }
    }
}
