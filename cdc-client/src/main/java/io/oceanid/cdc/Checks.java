package io.oceanid.cdc;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.check.Comparison;
import io.oceanid.cdc.check.LiveTable;
import io.oceanid.cdc.checkpoint.CheckResult;
import io.oceanid.cdc.checkpoint.Checkpoint;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.cdc.stream.MainStream;
import io.oceanid.cdc.table.TableServices;
import io.oceanid.doris.Doris;
import io.oceanid.source.Source;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.binlog.Mark;
import io.oceanid.types.Failure;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableMapping;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when tables are compared with their source and what may be mended, and records the results. */
final class Checks {
    private static final Logger LOG = LoggerFactory.getLogger(Checks.class);

    /** What a scheduled check asks of the source, unless the job's snapshots are held to less. */
    private static final long SCHEDULED_ROWS_PER_SECOND = 20_000;

    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration SWAP_WAIT = Duration.ofSeconds(15);

    private final JobSpec spec;
    private final Source source;
    private final Doris doris;
    private final Binlog binlog;
    private final Ledger ledger;
    private final TableServices tables;
    private final MainStream stream;
    private final Workers workers;

    Checks(
            JobSpec spec,
            Source source,
            Doris doris,
            Binlog binlog,
            Ledger ledger,
            TableServices tables,
            MainStream stream,
            Workers workers) {
        this.spec = spec;
        this.source = source;
        this.doris = doris;
        this.binlog = binlog;
        this.ledger = ledger;
        this.tables = tables;
        this.stream = stream;
        this.workers = workers;
    }

    /** CHECK JOB and REPAIR JOB. */
    List<TableCheck> onRequest(@Nullable String table, boolean repair, LongConsumer progress) {
        List<TableState> chosen = ledger.current().syncedTables(table);
        AtomicLong compared = new AtomicLong();
        Future<List<TableCheck>> work;
        try {
            work = workers.submit(() -> chosen.stream()
                    .map(state -> {
                        awaitSteady(state.name());
                        boolean owned = repair
                                && tables.targets()
                                        .notOwned(ledger.table(state.name()))
                                        .isEmpty();
                        return compare(
                                state.name(),
                                new Comparison.Repair(repair, owned, repair),
                                spec.snapshot().maxRowsPerSecond(),
                                rows -> progress.accept(compared.addAndGet(rows)));
                    })
                    .toList());
        } catch (RejectedExecutionException ended) {
            throw stopped();
        }
        try {
            return Workers.await(work);
        } catch (CancellationException ended) {
            throw stopped();
        } finally {
            work.cancel(true);
        }
    }

    private Failure stopped() {
        return Failure.needsPerson("Job " + spec.name() + " stopped during the check. Try again once it is RUNNING.");
    }

    /** Repairs after cascades, and the scheduled checks, each on a thread of its own. */
    void keepChecking() {
        Duration interval = spec.checkInterval();
        if (interval != null) {
            workers.background(() -> checkEvery(interval));
        }
        while (true) {
            long began = System.nanoTime();
            for (TableState table : ledger.current().tables().values()) {
                if (table.cascades() > 0 && steady(table)) {
                    repairUnasked(table.name(), spec.snapshot().maxRowsPerSecond());
                }
            }
            // Each repair scans the whole child table, so cascades that come meanwhile share the next one.
            Workers.pause(Duration.ofNanos(System.nanoTime() - began).plusMillis(250));
        }
    }

    private void checkEvery(Duration interval) {
        long limit = spec.snapshot().maxRowsPerSecond();
        long rate = limit == 0 ? SCHEDULED_ROWS_PER_SECOND : Math.min(limit, SCHEDULED_ROWS_PER_SECOND);
        while (true) {
            Workers.pause(Duration.ofMillis(Math.max(
                    1000,
                    ledger.current().job().lastScheduledCheckMillis()
                            + interval.toMillis()
                            - System.currentTimeMillis())));
            for (String name : ledger.current().tables().keySet()) {
                if (Optional.ofNullable(ledger.current().tables().get(name))
                        .filter(Checks::steady)
                        .isPresent()) {
                    repairUnasked(name, rate);
                }
            }
            ledger.commit(edit -> edit.job().lastScheduledCheckMillis = System.currentTimeMillis());
        }
    }

    private void repairUnasked(String name, long rate) {
        try {
            Optional<String> notOwned = tables.targets().notOwned(ledger.table(name));
            if (notOwned.isPresent()) {
                tables.targets().requireReadable(ledger.table(name).target());
            }
            TableState table = judgeHiddenCascades(ledger.table(name), rate);
            boolean cascaded = table.cascades() > 0;
            boolean mend = notOwned.isEmpty() && (cascaded || table.snapshotted());
            // The rows that an ignored TRUNCATE left are there because the user wants them.
            boolean keepsExtra = tables.remedies().ignoresSchemaChanges()
                    && (!cascaded || !table.difference().isEmpty());
            TableCheck result = compare(
                    name,
                    new Comparison.Repair(mend && table.snapshotted(), mend && !keepsExtra, mend),
                    rate,
                    rows -> {});
            ledger.commitTable(name, draft -> {
                draft.cascades -= Math.min(draft.cascades, table.cascades());
                // DDL may have come during the repair, which has then deleted the evidence.
                if (draft.hiddenCascades > 0) {
                    draft.snapshotted |= result.extra() > 0;
                    draft.cascades = Math.max(1, draft.cascades);
                }
                if (cascaded
                        && notOwned.isPresent()
                        && table.difference().isEmpty()
                        && result.extra() + result.different() > 0) {
                    tables.remedies()
                            .leaveDifferent(
                                    draft,
                                    "rows changed without a binlog event, as through a foreign key or around DDL",
                                    notOwned.get());
                }
            });
        } catch (Failure failure) {
            Workers.checkStopped();
            LOG.warn(
                    "Job {} could not check {}: {}", spec.name(), tables.scope().qualified(name), failure.getMessage());
            ledger.commitTable(name, draft -> draft.lastCheck = "failed at " + now() + ": " + failure.getMessage());
            Workers.pause(Duration.ofSeconds(2));
        }
    }

    /**
     * A row that only Doris has may live on under a new key, which cannot be told from the rows that are older than the
     * offset. All are then owed, and that is stored before a repair deletes the row.
     */
    private TableState judgeHiddenCascades(TableState table, long rate) {
        if (table.hiddenCascades() == 0) {
            return table;
        }
        boolean moved = !table.snapshotted()
                && comparison(table, Comparison.Repair.NONE, rate, rows -> {})
                                .run()
                                .extra()
                        > 0;
        ledger.commitTable(table.name(), draft -> {
            draft.hiddenCascades -= Math.min(draft.hiddenCascades, table.hiddenCascades());
            draft.snapshotted |= moved;
        });
        return ledger.table(table.name());
    }

    private Comparison comparison(TableState table, Comparison.Repair repair, long rate, LongConsumer progress) {
        LiveTable live = new Live(table);
        List<TableMapping> sharers = tables.targets().sharers(table).stream()
                .filter(other -> other.phase().synced() && other.model() != null)
                .map(tables.mappings()::loaded)
                .toList();
        Comparison.Subject subject = new Comparison.Subject(
                tables.mappings().loaded(table), spec.target().database(), table.target(), sharers, rate);
        return new Comparison(source, doris, subject, live, repair, progress);
    }

    private TableCheck compare(String name, Comparison.Repair repair, long rate, LongConsumer progress) {
        TableState table = ledger.table(name);
        Comparison comparison = comparison(table, repair, rate, progress);
        TableCheck result = comparison.run();
        long unmendedMissing = repair.missing() ? 0 : result.missing();
        long unmended = comparison.beyondRepair()
                + unmendedMissing
                + (repair.extra() ? 0 : result.extra())
                + (repair.different() ? 0 : result.different());
        // Without a snapshot the older rows were never promised, so missing ones neither raise nor clear a problem.
        long wrong = unmended - (table.snapshotted() ? 0 : unmendedMissing);
        String counts =
                result.missing() + " missing, " + result.extra() + " extra, " + result.different() + " different";
        ledger.commitTable(name, draft -> {
            draft.lastCheck = (repair.equals(Comparison.Repair.NONE) ? "checked at " : "repaired at ") + now() + ": "
                    + counts + result.notes().stream().map(note -> ". " + note).collect(Collectors.joining());
            draft.check = new CheckResult(
                    System.currentTimeMillis(), result.missing(), result.extra(), result.different(), wrong);
            if (wrong > 0 && draft.difference.isEmpty()) {
                draft.difference =
                        "Table " + tables.scope().qualified(name) + " differs from Doris: a check found rows " + counts
                                + ". REPAIR JOB mends them, but for extra rows in a table that the job does not own.";
            } else if (unmended == 0
                    && draft.lacking.isEmpty()
                    && draft.question.isEmpty()
                    && draft.difference.equals(table.difference())) {
                draft.difference = "";
                draft.counters = draft.counters.withFilteredRows(Math.max(
                        0, draft.counters.filteredRows() - table.counters().filteredRows()));
            }
        });
        return result;
    }

    private static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS);
    }

    private static boolean steady(TableState table) {
        return table.phase() == Phase.STREAM
                && table.shadow() == null
                && table.snapshot() == null
                && table.intents().isEmpty();
    }

    /** A table that has just been loaded is about to join the stream; one that is still loading is not waited for. */
    private void awaitSteady(String name) {
        long deadline = System.nanoTime() + SWAP_WAIT.toNanos();
        while (!steady(ledger.table(name))) {
            if (System.nanoTime() - deadline > 0) {
                throw Failure.needsPerson(
                        "Table " + tables.scope().qualified(name)
                                + " is still being loaded. Check it when job_tables() shows it as STREAM, or name another table.");
            }
            Workers.pause(POLL);
        }
    }

    private final class Live implements LiveTable {
        private final TableState began;

        Live(TableState began) {
            this.began = began;
        }

        @Override
        public boolean awaitCaughtUp() {
            Mark mark = binlog.mark();
            while (true) {
                Checkpoint checkpoint = ledger.current();
                Mark.Progress progress = mark.progressAt(checkpoint.positionOf(unchanged(checkpoint)));
                if (progress != Mark.Progress.BEHIND) {
                    return progress == Mark.Progress.CAUGHT_UP;
                }
                Workers.pause(POLL);
            }
        }

        @Override
        public void reread(Collection<RowKey> keys) {
            TableState table = unchanged(ledger.current());
            if (!Workers.await(stream.reread(table.name(), requireNonNull(table.model()), keys))) {
                throw changed();
            }
        }

        private TableState unchanged(Checkpoint checkpoint) {
            TableState table = checkpoint.tables().get(began.name());
            if (table == null
                    || !steady(table)
                    || !requireNonNull(table.model()).sameShape(requireNonNull(began.model()))) {
                throw changed();
            }
            return table;
        }

        private Failure changed() {
            return Failure.needsPerson("Table " + tables.scope().qualified(began.name())
                    + " changed its shape during the check. Try again when job_tables() shows it as STREAM.");
        }
    }
}
