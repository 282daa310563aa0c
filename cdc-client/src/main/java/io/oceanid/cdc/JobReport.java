package io.oceanid.cdc;

import io.oceanid.cdc.checkpoint.AppliedChange;
import io.oceanid.cdc.checkpoint.CheckResult;
import io.oceanid.cdc.checkpoint.Checkpoint;
import io.oceanid.cdc.checkpoint.JobState;
import io.oceanid.cdc.checkpoint.Ownership;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.checkpoint.SnapshotProgress;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.binlog.BinlogPosition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A job as {@code jobs()} and {@code job_tables()} show it.
 *
 * @param currentOffset JSON; empty if there is none yet
 * @param endOffset JSON; empty if unknown
 * @param lastSourceEvent Unix seconds; 0 if there was none
 * @param lag null while there is no stream to measure
 * @param changes the last few that Doris has carried out, oldest first
 * @param runtimeMessage names each table that is skipped or differs from its source
 */
public record JobReport(
        String currentOffset,
        String endOffset,
        long scannedRows,
        long loadBytes,
        long filteredRows,
        long lagBytes,
        long lastSourceEvent,
        String runtimeMessage,
        List<Table> tables,
        @Nullable Lag lag,
        Probes probes,
        List<AppliedChange> changes) {
    private static final int PROBLEMS_SPELLED_OUT = 10;

    /**
     * How long the main stream has been behind the source.
     *
     * @param confirmed false if only a quiet stream, which may be a stalled one, says that it is not behind
     */
    public record Lag(long seconds, boolean confirmed) {
        static Lag since(long millis) {
            return new Lag(Math.max(0, System.currentTimeMillis() - millis) / 1000, true);
        }
    }

    /** This run's requests for the source's newest position. */
    public record Probes(long count, long failed, long millis) {
        public static final Probes NONE = new Probes(0, 0, 0);
    }

    public record Snapshot(long rows, long estimatedRows) {}

    /**
     * @param progress percent of the snapshot
     * @param snapshot null unless one is under way
     */
    public record Table(
            String name,
            String targetTable,
            String phase,
            int progress,
            long rows,
            long nulledDates,
            boolean owned,
            @Nullable Instant lastEvent,
            String lastCheck,
            String problem,
            @Nullable Snapshot snapshot,
            @Nullable CheckResult check) {}

    public JobReport withTables(List<Table> others) {
        return new JobReport(
                currentOffset,
                endOffset,
                scannedRows,
                loadBytes,
                filteredRows,
                lagBytes,
                lastSourceEvent,
                runtimeMessage,
                others,
                lag,
                probes,
                changes);
    }

    /** The report of a job that is not running. */
    public static JobReport of(Checkpoint checkpoint) {
        return of(checkpoint, null);
    }

    static JobReport of(Checkpoint checkpoint, @Nullable LagProbe probe) {
        Binlog.Lag lag = probe == null ? null : probe.last();
        JobState job = checkpoint.job();
        BinlogPosition position = job.position();
        Map<String, Long> feeders = checkpoint.tables().values().stream()
                .filter(table -> table.phase().synced() || !table.fed().isEmpty())
                .collect(Collectors.groupingBy(TableState::target, Collectors.counting()));
        List<Table> tables = checkpoint.tables().values().stream()
                .map(table -> table(table, feeders.getOrDefault(table.target(), 0L) == 1))
                .toList();
        long lagBytes = position == null || lag == null ? -1 : position.reached(lag.head()) ? 0 : lag.bytes();
        return new JobReport(
                position == null ? job.lastSplits() : Offsets.binlog(position),
                lag == null ? "" : Offsets.binlog(lag.head()),
                job.counters().rows(),
                job.counters().bytes(),
                job.counters().filteredRows(),
                lagBytes,
                position == null ? 0 : position.commitMicros() / 1_000_000,
                runtimeMessage(tables),
                tables,
                lag(job, probe),
                probe == null ? Probes.NONE : probe.probes(),
                job.changes());
    }

    private static @Nullable Lag lag(JobState job, @Nullable LagProbe probe) {
        if (job.position() == null) {
            return null;
        }
        if (probe != null) {
            return probe.lag();
        }
        return job.caughtUpMillis() == 0 ? null : Lag.since(job.caughtUpMillis());
    }

    private static String runtimeMessage(List<Table> tables) {
        List<Table> troubled =
                tables.stream().filter(table -> !table.problem().isEmpty()).toList();
        String message = troubled.stream()
                .limit(PROBLEMS_SPELLED_OUT)
                .map(Table::problem)
                .collect(Collectors.joining(" "));
        if (troubled.size() <= PROBLEMS_SPELLED_OUT) {
            return message;
        }
        return message + " See job_tables() for "
                + troubled.stream().skip(PROBLEMS_SPELLED_OUT).map(Table::name).collect(Collectors.joining(", ")) + ".";
    }

    private static Table table(TableState table, boolean soleFeeder) {
        long micros = table.counters().lastEventMicros();
        SnapshotProgress snapshot = table.snapshot();
        return new Table(
                table.name(),
                table.target(),
                phase(table),
                progress(table),
                table.counters().rows(),
                table.counters().nulledDates(),
                soleFeeder && table.ownership() != Ownership.NONE,
                micros == 0 ? null : Instant.ofEpochMilli(micros / 1000),
                table.lastCheck(),
                problem(table),
                snapshot == null ? null : new Snapshot(snapshot.rows(), snapshot.estimatedRows()),
                table.check());
    }

    private static String phase(TableState table) {
        if (table.phase().synced()
                && (table.shadow() != null
                        || (table.phase() == Phase.WAITING && !table.fed().isEmpty()))) {
            return "REBUILD";
        }
        return switch (table.phase()) {
            case WAITING -> Phase.SNAPSHOT.name();
            case STREAM -> (table.settling() ? Phase.CATCH_UP : Phase.STREAM).name();
            default -> table.phase().name();
        };
    }

    private static int progress(TableState table) {
        SnapshotProgress snapshot = table.snapshot();
        if (snapshot != null) {
            return (int) Math.min(99, 100 * snapshot.rows() / Math.max(1, snapshot.estimatedRows()));
        }
        return table.phase() == Phase.WAITING || table.fed().isEmpty() ? 0 : 100;
    }

    private static String problem(TableState table) {
        if (!table.question().isEmpty()) {
            return table.question();
        }
        String subject = "Table " + table.name();
        List<String> problems = new ArrayList<>();
        if (table.phase() == Phase.SKIPPED) {
            problems.add(table.reason());
        } else if (!table.phase().synced()) {
            problems.add(subject + " is no longer synced: " + table.reason() + ". Doris table " + table.target()
                    + " keeps its rows; drop it there if it is not needed.");
        } else if (!table.reason().isEmpty()) {
            problems.add(subject + " is being loaded anew: " + table.reason() + ".");
        }
        if (!table.difference().isEmpty()) {
            problems.add(table.difference());
        }
        if (table.cascades() > 0 && table.phase().synced()) {
            problems.add(
                    subject
                            + " awaits a repair: rows may have changed without a binlog event, as through a foreign key or around DDL.");
        }
        if (table.counters().filteredRows() > 0) {
            problems.add(subject + " had " + table.counters().filteredRows()
                    + " rows rejected by Doris. job_filtered_rows() lists them; mend the cause, then REPAIR JOB.");
        }
        return String.join(" ", problems);
    }
}
