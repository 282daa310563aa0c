package io.oceanid.fe.proxy;

import io.oceanid.cdc.report.JobReport;
import io.oceanid.cdc.spec.Excerpts;
import io.oceanid.fe.scheduler.JobView;
import io.oceanid.fe.scheduler.JobWait;
import io.oceanid.fe.scheduler.Staleness;
import io.oceanid.fe.store.JobStatus;
import java.util.List;
import java.util.function.Predicate;

/**
 * The texts that replace a job's messages when the caller has only SELECT. A message can quote the source's address and
 * user, an excluded column, or a key that a row policy hides, so no part of it is passed on.
 */
final class Redaction {
    private static final String DETAILS = " An account with LOAD_PRIV on the database sees why.";

    private Redaction() {}

    static String error(JobView view) {
        Staleness stale = view.staleness();
        return stale == null
                ? ownError(view)
                : stale.notice() + (view.ownError() == null ? DETAILS : " " + ownError(view));
    }

    private static String ownError(JobView view) {
        String paused = names(view.report().tables(), JobReport.Table::paused);
        return "Job " + view.job().name()
                + (view.status().state() == JobStatus.State.PAUSED ? " is paused." : " has an error.")
                + (paused.isEmpty() ? "" : " Paused tables: " + paused + ".") + DETAILS;
    }

    static String runtimeMessage(List<JobReport.Table> tables) {
        String names = names(tables, table -> !table.problem().isEmpty());
        return names.isEmpty() ? "" : "Tables with a problem: " + names + "." + DETAILS;
    }

    static String problem(JobReport.Table table) {
        return table.problem().isEmpty()
                ? ""
                : "Table " + table.name() + (table.paused() ? " is paused." : " may differ from its source.") + DETAILS;
    }

    /** Why a wait has failed. */
    static String failure(JobWait wait) {
        JobView view = wait.view();
        if (wait.timedOut()) {
            return wait.behind(view);
        }
        String job = "Job " + view.job().name();
        String paused = names(wait.tables(view), JobReport.Table::paused);
        if (view.status().state() == JobStatus.State.PAUSED && !view.status().retrying()) {
            return view.cannotCatchUp() + (view.needsResync() ? view.resyncWarning() : "") + DETAILS;
        }
        return paused.isEmpty()
                ? job + " cannot be waited for: it was dropped, or does not sync that table." + DETAILS
                : job + " will not catch up by itself, since these tables are paused: " + paused + "." + DETAILS;
    }

    private static String names(List<JobReport.Table> tables, Predicate<JobReport.Table> chosen) {
        return Excerpts.names(tables.stream()
                .filter(JobReport.Table::inDoris)
                .filter(chosen)
                .map(JobReport.Table::name)
                .toList());
    }
}
