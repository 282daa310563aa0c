package io.oceanid.cdc.checkpoint;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.types.TableModel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One source table's part of a checkpoint.
 *
 * @param model the table's shape at its position
 * @param position the table's own position; null when it is the job's
 * @param settling true from the end of a snapshot until the stream has caught up with that moment
 * @param partitions its {@code KnownPartitions}; null when they are due to be learnt anew
 * @param excluded the present names of excluded columns that were renamed
 * @param lacking columns of the model that Doris has no more, or never got
 * @param partial whether rows were loaded without the lacking columns
 * @param targetId the Doris table's id, which tells it from a later one of the same name. Older checkpoints hold the
 *     table's printed creation time here, hence the stored name; the job's next start puts the id in its place
 * @param fed the Doris columns that the job has loaded; empty until it has loaded the table at all
 * @param snapshotted whether Doris is to have all of the table's rows, and not just those changed since an offset
 * @param shadow the table being built to replace the target
 * @param reason why the table is rebuilt, skipped or no longer synced
 * @param difference how Doris is known to differ from the source
 * @param question the message the job stays paused with until a person resumes it
 * @param cascades how many unlogged cascades, or other changes that may have hidden rows, no repair has covered yet
 * @param hiddenCascades how many of those are only suspected, from DDL, so that nothing tells whether they moved keys
 * @param check null until the present Doris table has been checked
 */
public record TableState(
        String name,
        String target,
        Phase phase,
        @Nullable TableModel model,
        @Nullable BinlogPosition position,
        @Nullable SnapshotProgress snapshot,
        boolean settling,
        @Nullable List<String> partitions,
        List<String> excluded,
        List<String> lacking,
        boolean partial,
        Ownership ownership,
        @JsonProperty("targetCreated") @Nullable String targetId,
        List<String> fed,
        boolean snapshotted,
        @Nullable String shadow,
        List<Intent> intents,
        String reason,
        String difference,
        String question,
        long cascades,
        long hiddenCascades,
        String lastCheck,
        @Nullable CheckResult check,
        Counters counters) {

    /** Ends the {@code reason} of a stopped table. It is stored, and is all that tells such a table from a skipped one. */
    public static final String STOPPED = " So does a change to the table's columns.";

    static TableState waiting(String name, String target) {
        return new TableState(
                name,
                target,
                Phase.WAITING,
                null,
                null,
                null,
                false,
                null,
                List.of(),
                List.of(),
                false,
                Ownership.NONE,
                null,
                List.of(),
                false,
                null,
                List.of(),
                "",
                "",
                "",
                0,
                0,
                "",
                null,
                Counters.ZERO);
    }

    /** Whether the table is skipped because rebuilding it did not help. */
    public boolean stopped() {
        return phase == Phase.SKIPPED && reason.endsWith(STOPPED);
    }

    /** The Doris table that loads go to. */
    public String destination() {
        return shadow == null ? target : shadow;
    }
}
