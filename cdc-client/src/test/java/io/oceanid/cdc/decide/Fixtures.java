package io.oceanid.cdc.decide;

import io.oceanid.cdc.spec.JobSpec;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.JobIdentity;
import io.oceanid.cdc.state.JobState;
import io.oceanid.cdc.state.OtherJobs;
import io.oceanid.doris.DorisTable;
import io.oceanid.doris.PartitionSize;
import io.oceanid.source.SourceSettings;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.binlog.StartOffset;
import io.oceanid.source.catalog.TableSummary;
import io.oceanid.types.Column;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.Shaping;
import io.oceanid.types.SourceType;
import io.oceanid.types.TableMapping;
import io.oceanid.types.TableModel;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The smallest job on which a rule can run. */
final class Fixtures {
    static final JobIdentity IDENTITY = new JobIdentity("key", "UTC", false, false);

    static final JobSpec SPEC = spec(null);

    private Fixtures() {}

    static JobSpec spec(@Nullable Duration checkInterval) {
        return new JobSpec(
                "shop",
                new SourceSettings(
                        false,
                        "jdbc:mysql://127.0.0.1",
                        null,
                        "oceanid",
                        "",
                        "shop",
                        SourceSettings.SslMode.DISABLE,
                        null,
                        null,
                        1,
                        9,
                        null),
                new JobSpec.Scope(List.of(), List.of(), Map.of()),
                StartOffset.Word.LATEST,
                new JobSpec.Snapshot(1000, 1, false, 0, "local"),
                new JobSpec.Target("mirror", Map.of(), true, 0, false),
                JobSpec.SchemaChangeBehavior.EVOLVE,
                JobSpec.OnTableError.PAUSE_TABLE,
                Duration.ofSeconds(10),
                Duration.ofMinutes(1),
                checkInterval,
                JobSpec.CheckRepair.MISSING);
    }

    static Checkpoint empty() {
        return Checkpoint.of(JobState.of(IDENTITY), List.of(), List.of());
    }

    static TableModel model(String table, String key) {
        SourceType type = new SourceType(SourceType.Kind.INT, 0, 0, false, "", List.of());
        return new TableModel(
                "shop", table, List.of(new Column(key, type, false, Column.Generated.NO, "")), List.of(key), "utf8mb4");
    }

    /** The answer of a Doris in which every table is just as the job would create it. */
    static Object answer(Question<?> question) {
        if (question instanceof Question.Describe describe) {
            List<DorisColumn> columns = TableMapping.of(model(describe.table(), "id"), Shaping.NONE, ZoneOffset.UTC)
                    .dorisColumns();
            return Optional.of(new DorisTable("mirror", describe.table(), true, columns, "", "", false));
        }
        if (question instanceof Question.Unchanged unchanged) {
            return Set.copyOf(unchanged.tables());
        }
        if (question instanceof Question.Summarize) {
            return TableSummary.NONE;
        }
        if (question instanceof Question.FullestPartition) {
            return PartitionSize.UNKNOWN;
        }
        if (question instanceof Question.WhoElseFeeds) {
            return OtherJobs.NONE;
        }
        return question instanceof Question.DorisId ? "1" : Optional.empty();
    }

    static BinlogPosition at(long offset) {
        return new BinlogPosition("log.1", offset, null, 0, 0, "source", 0, true);
    }
}
