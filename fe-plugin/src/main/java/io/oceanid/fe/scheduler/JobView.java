package io.oceanid.fe.scheduler;

import io.oceanid.cdc.decide.AdvisedStatements;
import io.oceanid.cdc.report.JobReport;
import io.oceanid.cdc.spec.Excerpts;
import io.oceanid.fe.store.JobDefinition;
import io.oceanid.fe.store.JobStatus;
import io.oceanid.fe.store.JobStatus.Problem;
import io.oceanid.fe.store.JobStatus.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job at one moment, as users are shown it. */
public record JobView(
        JobDefinition job,
        JobStatus status,
        JobReport report,
        @Nullable Staleness staleness) {
    public static JobView of(Job job) {
        JobStatus status = job.status();
        JobReport report = job.report();
        return new JobView(
                job.definition(),
                status,
                status.state() == State.FINISHED ? report.finished() : report,
                job.staleness());
    }

    /**
     * The status of a job that is paused because all its tables are. It has no problem of its own, unlike a job that a
     * person has paused.
     */
    static JobStatus pausedWithItsTables(JobStatus status) {
        return status.to(State.PAUSED, null);
    }

    /** ErrorMsg, which begins with the age of the view if that is stale. */
    public @Nullable Problem error() {
        Problem own = ownError();
        if (staleness == null) {
            return own;
        }
        String stale = staleness.notice() + " " + staleness.reason();
        return own == null
                ? new Problem(JobStatus.Code.INTERNAL_ERR, stale)
                : new Problem(own.code(), stale + " Last error: " + own.msg());
    }

    /** The job's problem, or else that of its tables. */
    public @Nullable Problem ownError() {
        Problem own = status.problem();
        if (own != null) {
            boolean needsPerson = own.code() == JobStatus.Code.CANNOT_RESUME_ERR;
            return new Problem(own.code(), advise(needsPerson ? AdvisedStatements.withWayOn(own.msg()) : own.msg()));
        }
        JobReport.TableError ofTables = report.tableError();
        boolean paused = status.state() == State.PAUSED;
        // A paused job does not show the code of a transient fault, because that code would suggest that it is
        // retrying.
        if (ofTables != null && !(paused && ofTables.failure().retryable())) {
            return Problem.of(ofTables.failure());
        }
        return paused
                ? new Problem(
                        JobStatus.Code.MANUAL_PAUSE_ERR,
                        "Job paused because each of its tables is. job_tables() says by whom.")
                : null;
    }

    /** Whether the job is paused for a cause that RESUME JOB cannot end, such as a purged position. */
    public boolean needsResync() {
        Problem own = status.problem();
        return own != null && AdvisedStatements.resyncsAll(own.msg());
    }

    /** Why a wait for a paused job fails. It leaves out the cause of the pause, which not every account may see. */
    public String cannotCatchUp() {
        return "Job " + job.name() + " is paused, so it will not catch up before "
                + AdvisedStatements.spell(needsResync() ? "RESYNC" : "RESUME", job.name()) + ".";
    }

    /** Completes the statements in a message about the whole job, and says what a RESYNC would cost besides. */
    public String advise(String message) {
        return AdvisedStatements.forJob(message, job.name())
                + (AdvisedStatements.resyncsAll(message) ? resyncWarning() : "");
    }

    /** What follows the advice to RESYNC every table; empty if the job owns them all. */
    public String resyncWarning() {
        List<String> foreign = report.tables().stream()
                .filter(table -> table.inDoris() && !table.owned())
                .map(JobReport.Table::targetTable)
                .distinct()
                .toList();
        return foreign.isEmpty()
                ? ""
                : " A RESYNC also hands the job these Doris tables, which it does not own, and can delete"
                        + " the rows there that the source lacks: " + Excerpts.names(foreign) + ".";
    }
}
