package io.oceanid.cdc.stream;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.checkpoint.TableDraft;
import io.oceanid.cdc.table.TableScope;
import io.oceanid.schema.DdlParser;
import io.oceanid.schema.StatementText;
import io.oceanid.schema.TableChange;
import io.oceanid.source.binlog.BinlogListener;
import io.oceanid.source.binlog.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Listens to a binlog stream: rows go to the open batch, and what changes a table waits for the next boundary. */
final class Intake implements BinlogListener {
    /** Something to do to a table's state once every row before it is loaded. */
    record Pending(String table, Consumer<TableDraft> change) {}

    private final TableScope scope;
    private final DdlParser parser;
    private final DdlFollower follower;
    private final CascadeChanges cascadeChanges;
    private final Runnable catalogChanged;
    private final Map<String, StreamTable> tables = new HashMap<>();
    private final List<Pending> pending = new ArrayList<>();
    private final Set<String> written = new HashSet<>();
    private Batch batch = new Batch();

    Intake(
            TableScope scope,
            DdlParser parser,
            DdlFollower follower,
            CascadeChanges cascadeChanges,
            Runnable catalogChanged) {
        this.cascadeChanges = cascadeChanges;
        this.scope = scope;
        this.parser = parser;
        this.follower = follower;
        this.catalogChanged = catalogChanged;
    }

    void put(StreamTable table) {
        tables.put(scope.fold(table.name()), table);
    }

    void remove(String table) {
        tables.remove(scope.fold(table));
    }

    @Nullable
    StreamTable table(String name) {
        return tables.get(scope.fold(name));
    }

    Collection<StreamTable> tables() {
        return tables.values();
    }

    Batch batch() {
        return batch;
    }

    Batch cut() {
        Batch full = batch;
        batch = new Batch();
        full.parts.keySet().forEach(name -> requireNonNull(table(name)).batchCut());
        return full;
    }

    boolean hasPending() {
        return !pending.isEmpty();
    }

    List<Pending> takePending() {
        List<Pending> taken = List.copyOf(pending);
        pending.clear();
        written.clear();
        return taken;
    }

    @Override
    public @Nullable Target target(String name, Transaction transaction) {
        StreamTable table = table(name);
        return table == null ? null : table.target(transaction);
    }

    @Override
    public void statement(StatementText statement, Transaction transaction) {
        long commitMicros = transaction.commitMicros();
        for (TableChange change : parser.parse(statement)) {
            for (String child : cascadeChanges.follow(change, statement)) {
                StreamTable table = table(child);
                if (table != null && table.needs(transaction)) {
                    batch.cascaded.putIfAbsent(table.name(), false);
                    batch.hidden.add(table.name());
                }
            }
            if (scope.isJobDatabase(change.database())) {
                boolean isWrite = change instanceof TableChange.Written;
                for (StreamTable table : affected(change)) {
                    if (table.needs(transaction) && (!isWrite || written.add(table.name()))) {
                        pending.add(new Pending(
                                table.name(), draft -> follower.follow(draft, change, statement, commitMicros)));
                    }
                }
                if (!isWrite) {
                    catalogChanged.run();
                }
            }
            if (change instanceof TableChange.Renamed renamed) {
                StreamTable table = scope.isJobDatabase(renamed.newDatabase()) ? table(renamed.newTable()) : null;
                if (table != null && table.needs(transaction)) {
                    pending.add(new Pending(table.name(), follower::replaced));
                }
                // OBBinlog strips database names, so any rename may have brought a table into the job's.
                catalogChanged.run();
            }
        }
    }

    private Collection<StreamTable> affected(TableChange change) {
        if (change instanceof TableChange.DatabaseDropped) {
            return tables();
        }
        return Stream.ofNullable(table(change.table())).toList();
    }

    @Override
    public void untrusted(String name, String reason) {
        mute(name, (table, draft) -> follower.untrusted(draft, reason));
    }

    @Override
    public void mismatched(String name, String reason) {
        mute(name, (table, draft) -> follower.mismatched(draft, reason, table.eventMicros()));
    }

    private void mute(String name, BiConsumer<StreamTable, TableDraft> change) {
        StreamTable table = table(name);
        if (table != null) {
            table.mute();
            pending.add(new Pending(table.name(), draft -> change.accept(table, draft)));
        }
    }

    @Override
    public void cascaded(String childTable, boolean movedKeys) {
        if (table(childTable) != null) {
            batch.cascaded.merge(childTable, movedKeys, Boolean::logicalOr);
        }
    }
}
