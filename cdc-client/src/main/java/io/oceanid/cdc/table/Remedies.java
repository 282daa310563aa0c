package io.oceanid.cdc.table;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.oceanid.cdc.JobSpec;
import io.oceanid.cdc.JobSpec.SchemaChangeBehavior;
import io.oceanid.cdc.checkpoint.Intent;
import io.oceanid.cdc.checkpoint.Ownership;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.checkpoint.TableDraft;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.source.binlog.StartOffset;
import io.oceanid.types.TableModel;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides what becomes of a table that Doris cannot follow row by row. The job destroys only what it owns; for any
 * other table it stores the harmless way on, and a question that keeps the job paused until a person accepts it.
 */
public final class Remedies {
    private static final Logger LOG = LoggerFactory.getLogger(Remedies.class);

    private final String job;
    private final SchemaChangeBehavior behavior;
    private final boolean streams;
    private final TableScope scope;
    private final Mappings mappings;
    private final Targets targets;
    private final RebuildLimit limit = new RebuildLimit(InstantSource.system());

    public Remedies(JobSpec spec, TableScope scope, Mappings mappings, Targets targets) {
        this.job = spec.name();
        this.behavior = spec.schemaChangeBehavior();
        this.streams = spec.offset() != StartOffset.Word.SNAPSHOT;
        this.scope = scope;
        this.mappings = mappings;
        this.targets = targets;
    }

    public RebuildLimit limit() {
        return limit;
    }

    public boolean ignoresSchemaChanges() {
        return behavior == SchemaChangeBehavior.IGNORE;
    }

    /** Why the job will not destroy the table's rows in Doris, as a clause; empty if it will. */
    public Optional<String> obstacle(TableState table) {
        if (ignoresSchemaChanges() && table.ownership() != Ownership.HANDED) {
            return Optional.of("schema_change_behavior is ignore");
        }
        return targets.notOwned(table);
    }

    /** @param after the model to stream on with if the table cannot be rebuilt; null if it is unknown */
    public void rebuild(TableDraft table, String reason, @Nullable TableModel after) {
        if (table.phase.synced()
                && !table.fed.isEmpty()
                && targets.find(table.target).isEmpty()) {
            // Dropping the Doris table may be a person's way to stop the mirror, so it is not made again unasked.
            table.leave(Phase.WAITING, reason);
            table.question = targets.gone(table.target);
            return;
        }
        Optional<String> obstacle = obstacle(table.state());
        if (obstacle.isEmpty() || table.fed.isEmpty()) {
            LOG.info("Job {} snapshots {} anew: {}", job, scope.qualified(table.name), reason);
            table.leave(Phase.WAITING, reason);
            askIfCautious(table, reason);
            return;
        }
        leaveDifferent(table, reason, obstacle.get());
        if (after == null
                || table.shadow != null
                || mappings.problem(table.state(), after).isPresent()) {
            table.leave(Phase.WAITING, reason);
            return;
        }
        table.model = after;
        if (!ignoresSchemaChanges()) {
            table.intents.add(Intent.of(Intent.Action.ADD_MISSING_COLUMNS));
        }
    }

    /** A logged row does not fit the table's model. A rebuild takes the model from the catalog, which helps only once. */
    public void mismatch(TableDraft table, String reason, long commitMicros) {
        if (limit.survivedRebuild(table.name, requireNonNull(table.model), commitMicros)) {
            stop(table, "its rows in the binlog cannot be read, even after a rebuild", reason);
        } else {
            rebuild(table, reason, null);
        }
    }

    /** Takes out a table that one more rebuild would not help, until it has another shape than its model. */
    void stop(TableDraft table, String why, String lastReason) {
        String problem = "Table " + scope.qualified(table.name) + " is stopped: " + why + " ("
                + CharMatcher.is('.').trimTrailingFrom(lastReason) + "). Doris table " + targets.qualified(table.target)
                + " gets no more changes. " + resync(table) + " tries again." + TableState.STOPPED;
        LOG.warn("Job {}: {}", job, problem);
        skip(table, problem);
    }

    private String resync(TableDraft table) {
        return "RESYNC JOB WHERE jobname = '" + job + "' AND tablename = '" + table.name + "'";
    }

    /**
     * The source changed under a snapshot. A table that cannot be rebuilt follows the binlog through the change with
     * what it has, and keeps its unfinished snapshot as the sign that it has to be reloaded after that.
     */
    public void snapshotOutrun(TableDraft table, String reason) {
        if (streams && table.shadow == null && obstacle(table.state()).isPresent()) {
            table.phase = Phase.CATCH_UP;
            table.settling = true;
        } else {
            rebuild(table, reason, null);
        }
    }

    public void truncate(TableDraft table) {
        String reason = "TRUNCATE emptied it";
        Optional<String> obstacle = table.shadow != null ? Optional.empty() : obstacle(table.state());
        if (obstacle.isPresent()) {
            leaveDifferent(table, reason, obstacle.get());
        } else {
            table.intents.add(Intent.of(Intent.Action.TRUNCATE));
            askIfCautious(table, reason);
        }
    }

    /** Always pauses: the writer has to be found, or each of its statements would cost a rebuild. */
    public void statementWrite(TableDraft table) {
        rebuild(table, "a write reached the binlog in statement format, without its rows", table.model);
        table.question = "Table " + scope.qualified(table.name)
                + " was written in statement format, so the binlog lacks the rows. Make every session use binlog_format=ROW. "
                + (table.phase == Phase.WAITING ? "RESUME JOB then snapshots the table anew." : table.question);
    }

    /** A table that {@code include_tables} names is too important to drop out without a pause. */
    public void skip(TableDraft table, String problem) {
        boolean news = table.phase != Phase.SKIPPED;
        table.leave(Phase.SKIPPED, problem);
        if (news && scope.named(table.name)) {
            table.question = problem + " RESUME JOB goes on, and takes the table up again once it can be synced.";
        }
    }

    /** Under {@code schema_change_behavior = pause}, holds back what the draft is about to do. */
    public void askIfCautious(TableDraft table, String reason) {
        if (behavior == SchemaChangeBehavior.PAUSE) {
            table.question = "Table " + scope.qualified(table.name) + " changed (" + reason
                    + "), and schema_change_behavior is pause. RESUME JOB applies the change to Doris.";
        }
    }

    /** Records that Doris differs from now on, and asks unless the job was told to ignore such things. */
    public void leaveDifferent(TableDraft table, String reason, String obstacle) {
        noteDifference(
                table,
                reason + ", and Doris table " + targets.qualified(table.target) + " was left as it is because "
                        + obstacle);
        if (!ignoresSchemaChanges()) {
            table.question = table.difference + " RESUME JOB goes on and accepts the difference.";
        }
    }

    public void noteDifference(TableDraft table, String reason) {
        boolean shared = !targets.sharers(table.state()).isEmpty() || targets.fedByAnotherJob(table.state());
        table.difference = "Table " + scope.qualified(table.name) + " may differ from Doris: " + reason + ". "
                + (shared
                        ? "CHECK JOB shows the rows; mend them in Doris by hand."
                        : resync(table) + " replaces the Doris table with a new copy.");
    }
}
