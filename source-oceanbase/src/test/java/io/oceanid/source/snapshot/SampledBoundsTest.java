package io.oceanid.source.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.source.values.Lines;
import io.oceanid.source.values.Scratch;
import io.oceanid.types.TableMapping;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SampledBoundsTest {
    private static final int ROWS = 6000;

    /** Splits of 4 rows take several scans, and splits of 200 a true sample. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a VARCHAR(40) PRIMARY KEY | KEY (a) PARTITIONS 4 | TO_BASE64(UNHEX(MD5(n))) | 200",
                "a INT, b INT, PRIMARY KEY (a, b) | HASH (a) PARTITIONS 4 | FLOOR(LOG2(n)), n | 200",
                "a BIGINT PRIMARY KEY | HASH (a) PARTITIONS 4 | n * n | 4"
            })
    void splitsHoldEveryRowOnceEvenIfThePartitionsChange(String key, String partitioning, String values, int size)
            throws Exception {
        try (Scratch scratch = new Scratch(SourceFlavour.OCEANBASE)) {
            scratch.run(
                    "CREATE TABLE t (" + key + ") PARTITION BY " + partitioning,
                    "INSERT /*+ append enable_parallel_dml parallel(2) */ INTO t SELECT " + values
                            + " FROM (SELECT ROW_NUMBER() OVER () n FROM TABLE(GENERATOR(" + ROWS + "))) numbers");
            TableMapping mapping = scratch.mapping("t");
            SnapshotReader reader = new SnapshotReader(scratch.source, mapping, 0);
            List<String> rows = new ArrayList<>();
            List<Integer> sizes = new ArrayList<>();
            KeyBound after = null;
            do {
                Split split = reader.splitAfter(after, size);
                Lines part = new Lines();
                reader.read(split, part);
                rows.addAll(part.calls);
                sizes.add(part.calls.size());
                after = split.upTo();
                if (sizes.size() == 1) {
                    scratch.run("ALTER TABLE t PARTITION BY KEY (a) (PARTITION other, PARTITION names)");
                }
            } while (after != null);

            assertThat(rows).hasSize(ROWS).doesNotHaveDuplicates();
            assertThat(sizes).allMatch(each -> each > 0 && each < 3 * size).hasSizeLessThan(2 * ROWS / size);
        }
    }
}
