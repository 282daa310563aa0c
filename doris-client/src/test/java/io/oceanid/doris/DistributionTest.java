package io.oceanid.doris;

import static io.oceanid.doris.TestCluster.ID;
import static io.oceanid.doris.TestCluster.column;
import static io.oceanid.doris.TestCluster.definition;
import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.types.DorisColumn;
import io.oceanid.types.Partitioning;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DistributionTest extends OnEachVersion {
    private static final long GB = 1L << 30;
    private static final DorisColumn CREATED = new DorisColumn("created", TypeFit.parse("date"), true, false, null, "");
    private static final List<DorisColumn> PLAIN = List.of(ID, column("v", "int"));

    private static String shown(String table) {
        return cluster.values("SHOW CREATE TABLE db." + table, 2).get(0);
    }

    private static String shadowOf(String table, List<DorisColumn> columns, Distribution distribution) {
        String shadow = table + "_next";
        cluster.database
                .tables()
                .createShadow(
                        definition(shadow, columns).with("", distribution),
                        table,
                        cluster.database.describe(table).orElseThrow().columns());
        return shadow;
    }

    @Test
    void aShadowIsSizedAnewUnlessAPersonChoseItsBuckets() throws SQLException {
        cluster.database.tables().create(definition("sized", PLAIN).with("", new Distribution(null, false, 0, 100)));
        cluster.sql(
                "CREATE TABLE db.guessed (id INT NOT NULL, v INT) UNIQUE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS AUTO"
                        + " PROPERTIES ('replication_num' = '1', 'estimate_partition_size' = '2G')");
        Distribution grown = new Distribution(null, false, 0, 100 * GB);

        String resized = shadowOf("sized", PLAIN, grown);
        String chosen = shadowOf(resized, PLAIN, new Distribution(null, false, 7, 100 * GB));

        assertThat(cluster.database.fullestPartition("sized").buckets()).isOne();
        assertThat(cluster.database.fullestPartition(resized).buckets()).isBetween(4, 20);
        assertThat(shown(shadowOf(chosen, PLAIN, grown))).contains("BUCKETS 7").doesNotContain("estimate");
        assertThat(shown(shadowOf("guessed", PLAIN, grown))).contains("\"estimate_partition_size\" = \"2G\"");
    }

    @Test
    void aShadowCanGoWithoutThePartitionsThatTheJobMade() throws SQLException {
        Distribution.Ranges months = new Distribution.Ranges("created", Partitioning.Unit.MONTH, false);
        cluster.database
                .tables()
                .create(definition("monthly", List.of(ID, CREATED)).with("", new Distribution(months, false, 2, 0)));
        cluster.sql("INSERT INTO db.monthly VALUES (1, '2026-01-01'), (2, '2026-01-31'), (3, '9999-12-31')");

        String flat = shadowOf("monthly", List.of(ID, column("created", "date")), new Distribution(null, true, 0, 0));

        assertThat(cluster.database.describe("monthly").orElseThrow().partitions())
                .isEqualTo(new Partitions(List.of("created"), "month", 2, List.of("id")));
        assertThat(cluster.database.describe(flat).orElseThrow().partitions())
                .isEqualTo(new Partitions(List.of(), "", 0, List.of("id")));
    }

    @Test
    void theFullestPartitionIsTheOneWithTheLargestBuckets() {
        assertThat(PartitionSize.fullest(List.of(
                        Map.of("Buckets", "10", "ReplicationNum", "3", "DataSize", "90.000 GB"),
                        Map.of("Buckets", "2", "ReplicationNum", "3", "DataSize", "66.000 GB"),
                        Map.of("Buckets", "1", "ReplicationNum", "3", "DataSize", "0.000 "))))
                .isEqualTo(new PartitionSize(2, 22 * GB));
    }

    @Test
    void aChangedCommentArrivesWithoutEscapes() {
        String table = cluster.create(PLAIN);
        for (String text : List.of("it's", "say \"q\"", "a''b \"\" 中 \\", "")) {
            cluster.database
                    .tables()
                    .comment(table, new Comments(Comments.marked(text, "oceanid:job1"), Map.of("v", text)));

            DorisTable changed = cluster.database.describe(table).orElseThrow();
            assertThat(changed.comment()).endsWith("oceanid:job1");
            assertThat(List.of(
                            Comments.unmarked(changed.comment(), "oceanid:other"),
                            changed.columns().get(1).comment()))
                    .allMatch(stored -> Comments.alike(stored, text));
        }
    }
}
