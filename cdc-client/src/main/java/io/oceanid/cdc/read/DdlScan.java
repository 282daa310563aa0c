package io.oceanid.cdc.read;

import io.oceanid.cdc.decide.DdlHistory;
import io.oceanid.cdc.decide.Question;
import io.oceanid.cdc.spec.TableScope;
import io.oceanid.cdc.state.Cursor;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.work.Workers;
import io.oceanid.schema.DdlParser;
import io.oceanid.schema.StatementText;
import io.oceanid.schema.TableChange;
import io.oceanid.schema.TableName;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.binlog.BinlogListener;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.binlog.BinlogStream;
import io.oceanid.source.binlog.Mark;
import io.oceanid.source.binlog.StartOffset;
import io.oceanid.source.binlog.Transaction;
import io.oceanid.source.catalog.Cascade;
import io.oceanid.source.catalog.Catalog;
import io.oceanid.types.Dialect;
import io.oceanid.types.Failure;
import io.oceanid.types.binlog.ParentRows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Collects from a stretch of the binlog, for each table, the changes of shape since it was last created. */
final class DdlScan implements BinlogListener {
    private final TableScope scope;
    private final Question.ScanDdl range;
    private final DdlParser parser;
    private final Map<TableId, List<DdlHistory.Entry>> entries = new HashMap<>();
    private final Map<TableId, BinlogPosition> createdAt = new HashMap<>();
    private final Set<TableId> replaced = new HashSet<>();
    private final List<TableId> justCreated = new ArrayList<>();
    private final Set<String> droppedDatabases = new HashSet<>();
    private long earliestMicros = Long.MAX_VALUE;
    private long lastMicros;

    private DdlScan(Dialect dialect, TableScope scope, Question.ScanDdl range) {
        this.scope = scope;
        this.range = range;
        parser = new DdlParser(dialect);
    }

    static DdlHistory run(Binlog binlog, Dialect dialect, TableScope scope, Question.ScanDdl range) {
        DdlScan scan = new DdlScan(dialect, scope, range);
        scan.read(binlog, () -> false);
        return new DdlHistory(scan.entries, scan.createdAt, scan.replaced);
    }

    /**
     * Compares the tables' times with that of the first transaction after the offset. They have whole seconds, and a
     * DDL is logged a little after its time, so the binlog is read until it is clearly later than all of them.
     *
     * @param alteredMicros as {@link Catalog#alteredMicros} gives them, read after the question's last position
     */
    static Set<TableId> unaltered(
            Binlog binlog,
            Dialect dialect,
            TableScope scope,
            Map<TableId, Long> alteredMicros,
            Question.UnalteredSince since) {
        if (alteredMicros.isEmpty() || alteredMicros.containsValue(0L)) {
            return Set.of();
        }
        long newest = Collections.max(alteredMicros.values());
        long clearlyLater = newest + Catalog.ddlDelayMicros(dialect);
        DdlScan scan = new DdlScan(dialect, scope, new Question.ScanDdl(since.offset(), since.until(), false));
        BooleanSupplier altered = () -> scan.earliestMicros < newest || !scan.entries.isEmpty();
        scan.read(binlog, () -> altered.getAsBoolean() || scan.lastMicros >= clearlyLater);
        return altered.getAsBoolean() ? Set.of() : alteredMicros.keySet();
    }

    /** Reads to the binlog's present end, or until it has read enough. */
    private void read(Binlog binlog, BooleanSupplier enough) {
        BinlogPosition from = range.whole() ? binlog.resolve(StartOffset.Word.EARLIEST) : range.offset();
        Mark now = binlog.mark();
        // The readers of the cursors have the numbers below this one.
        try (BinlogStream stream = binlog.open(from, Cursor.MAX + (range.whole() ? 1 : 0))) {
            for (long polls = 0; !enough.getAsBoolean(); polls++) {
                boolean read = stream.poll(this, Duration.ofMillis(50));
                if (!justCreated.isEmpty() && stream.atBoundary()) {
                    justCreated.forEach(name -> createdAt.put(name, stream.position()));
                    justCreated.clear();
                }
                if (!read || polls % 1024 == 0) {
                    Workers.checkStopped();
                    if (now.progressAt(stream.position()) != Mark.Progress.BEHIND) {
                        return;
                    }
                }
            }
        }
    }

    private void noteTime(Transaction transaction) {
        lastMicros = transaction.commitMicros();
        earliestMicros = Math.min(earliestMicros, lastMicros);
    }

    @Override
    public void statement(StatementText statement, Transaction transaction) {
        noteTime(transaction);
        if (transaction.isAfter(range.until())) {
            return;
        }
        for (TableChange change : parser.parse(statement)) {
            DdlHistory.Entry entry = new DdlHistory.Entry(change, transaction.isAfter(range.offset()));
            if (change instanceof TableChange.Renamed renamed && scope.isJobDatabase(renamed.newDatabase())) {
                add(renamed.newName(), entry);
            }
            if (scope.isJobDatabase(change.database())) {
                if (change instanceof TableChange.DatabaseDropped) {
                    droppedDatabases.add(scope.fold(change.database()));
                }
                add(change.name(), entry);
            }
        }
    }

    private void add(TableName table, DdlHistory.Entry entry) {
        TableId name = scope.fold(TableId.of(table));
        TableChange change = entry.change();
        if (change instanceof TableChange.Truncated || change instanceof TableChange.Written) {
            return;
        }
        List<DdlHistory.Entry> known = entries.computeIfAbsent(name, any -> new ArrayList<>());
        if (change instanceof TableChange.Created created) {
            boolean wasGone = !known.isEmpty() && known.get(known.size() - 1).change() instanceof TableChange.Dropped;
            if (created.ifNotExists() && !wasGone) {
                return;
            }
            if (!known.isEmpty() || droppedDatabases.contains(name.database())) {
                replaced.add(name);
            }
            known.clear();
            justCreated.add(name);
            if (created.creation().model("utf8mb4").isEmpty()) {
                // It may be a CREATE ... SELECT whose rows the binlog lacks.
                known.add(new DdlHistory.Entry(
                        new TableChange.Unreadable(table.database(), table.table()), entry.replayed()));
            }
        }
        known.add(entry);
    }

    @Override
    public BinlogListener.@Nullable Target target(TableName table, Transaction transaction) {
        noteTime(transaction);
        TableId name = scope.fold(TableId.of(table));
        // CREATE ... SELECT logs its rows in the CREATE's transaction, which the table would start after.
        if (justCreated.contains(name)
                && entries.getOrDefault(name, List.of()).size() == 1
                && transaction.isAfter(range.offset())) {
            add(table, new DdlHistory.Entry(new TableChange.Unreadable(table.database(), table.table()), true));
        }
        return null;
    }

    @Override
    public void untrusted(TableName table, String reason) {
        // No rows are read here; the replay meets the same trouble.
    }

    @Override
    public void failed(TableName table, Failure failure) {
        // No rows are read here.
    }

    @Override
    public void cascaded(TableName childTable, Cascade cascade, ParentRows rows, Transaction transaction) {
        // Nothing is watched.
    }
}
