package io.oceanid.cdc.read;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.oceanid.cdc.decide.Command;
import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.decide.SourceTables;
import io.oceanid.cdc.spec.KeyColumns;
import io.oceanid.cdc.spec.TableScope;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.Stage;
import io.oceanid.cdc.state.TableId;
import io.oceanid.schema.TableName;
import io.oceanid.source.Probe;
import io.oceanid.source.Source;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.catalog.Cascade;
import io.oceanid.source.catalog.Catalog;
import io.oceanid.source.catalog.CatalogReading;
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.source.catalog.ReplacedRows;
import io.oceanid.source.catalog.TableSummary;
import io.oceanid.source.catalog.WriteReach;
import io.oceanid.types.TableModel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the source's catalog for a job, and keeps from each reading the cascades that readers watch for. Thread-safe. */
public final class CatalogReader {
    private final Source source;
    private final TableScope scope;
    private final Catalog catalog;
    private final ReplacedRows replacedRows;

    /** They change only when the source restarts, which ends the run. */
    private final Supplier<Binlog.Filters> filters;

    private final Object firstReading = new Object();
    private volatile @Nullable Map<TableName, List<Cascade>> cascades;
    private volatile Map<TableId, TableSummary> summaries = Map.of();
    private volatile String account = "";
    private long cascadesRead = System.nanoTime();

    public CatalogReader(Source source, TableScope scope) {
        this.source = source;
        this.scope = scope;
        catalog = catalogOf(table -> scope.contains(scope.id(table)));
        replacedRows = new ReplacedRows(source);
        filters = Suppliers.memoize(() -> new Binlog(source).filters());
    }

    private Catalog catalogOf(Predicate<TableName> synced) {
        return new Catalog(source, scope.databases(), synced, table -> KeyColumns.choice(scope, scope.id(table)));
    }

    SourceTables read() {
        long began = System.nanoTime();
        CatalogReading reading = catalog.read();
        return learnCascades(tables(reading.tables(), reading.locked()), began);
    }

    /** As {@link #read}, but throws if a table is locked. */
    SourceTables readAll() {
        long began = System.nanoTime();
        return learnCascades(tables(catalog.tables(), Set.of()), began);
    }

    private SourceTables tables(Map<TableName, CatalogTable> tables, Set<TableName> locked) {
        Map<TableId, CatalogTable> byId = new HashMap<>();
        tables.forEach((name, table) -> byId.put(scope.id(name), ifLogged(table)));
        return new SourceTables(byId, locked.stream().map(scope::id).collect(Collectors.toSet()));
    }

    Optional<CatalogTable> table(TableId table, boolean afterReplay) {
        Catalog exact = catalogOf(any -> true);
        return (afterReplay ? exact.tableAfterReplay(table.inSource()) : exact.table(table.inSource()))
                .map(this::ifLogged);
    }

    /**
     * Gives the table an obstacle if the source does not log its database. The preflight checks cover only the
     * databases that the job names, and not those that a pattern matches later.
     */
    private CatalogTable ifLogged(CatalogTable table) {
        TableModel model = table.model();
        if (!scope.databases().several()) {
            return table;
        }
        return filters.get()
                .omission(model.database(), source.namesIgnoreCase())
                .map(omission -> table.withObstacle(
                        "Table " + model.qualifiedName() + " cannot be synced. The source " + omission))
                .orElse(table);
    }

    /** {@link Catalog#alteredMicros} for the job's tables, named as the source compares names. */
    Map<TableId, Long> alteredMicros() {
        Map<TableId, Long> times = new HashMap<>();
        catalog.alteredMicros().forEach((name, micros) -> {
            if (scope.contains(scope.id(name))) {
                times.put(scope.fold(scope.id(name)), micros);
            }
        });
        return times;
    }

    List<TableId> views() {
        return catalog.views().stream().map(scope::id).sorted().toList();
    }

    /** The job's account in the source, as GRANT takes it. Known once a cascade has a parent that it cannot see. */
    String account() {
        return account;
    }

    void forgetRules() {
        catalog.forgetRules();
    }

    /** The first table's comment and the size of all, as of the last reading. */
    TableSummary summary(List<TableId> tables) {
        readOnce();
        Map<TableId, TableSummary> known = summaries;
        List<TableSummary> found = Lists.transform(tables, table -> known.getOrDefault(table, TableSummary.NONE));
        return new TableSummary(
                found.isEmpty() ? "" : found.get(0).comment(),
                found.stream().mapToLong(TableSummary::bytes).sum());
    }

    WriteReach writeReach() {
        return new WriteReach(source, scope.databases());
    }

    ReplacedRows.Finding compareRows(@Nullable List<String> partitions, CatalogTable table) {
        return replacedRows.compare(partitions, table);
    }

    /** By child table. The same object for as long as nothing changes. No reader runs without knowing them. */
    Map<TableName, List<Cascade>> cascades() {
        if (cascades == null) {
            readOnce();
        }
        return requireNonNull(cascades);
    }

    /** Reads the catalog unless it has been read. A run does that while it checks its tables, so that no reader waits for it. */
    public void readOnce() {
        synchronized (firstReading) {
            if (cascades == null) {
                read();
            }
        }
    }

    /** @param began the {@link System#nanoTime} at which the reading began; a slow one must not replace a later one */
    private synchronized SourceTables learnCascades(SourceTables tables, long began) {
        if (began - cascadesRead < 0) {
            return tables;
        }
        Map<TableName, List<Cascade>> known = cascades;
        if (known == null && !tables.locked().isEmpty()) {
            return readAll();
        }
        cascadesRead = began;
        summaries = Map.copyOf(Maps.transformValues(tables.byId(), CatalogTable::summary));
        Map<TableName, List<Cascade>> found = new HashMap<>(Maps.filterKeys(
                known == null ? Map.of() : known, name -> tables.locked().contains(TableId.of(name))));
        tables.byId().forEach((id, table) -> {
            if (!table.cascades().isEmpty()) {
                found.put(id.inSource(), table.cascades());
            }
        });
        if (!found.equals(known)) {
            if (found.values().stream().flatMap(List::stream).anyMatch(cascade -> cascade.parent() == null)) {
                account = Probe.of(source).account();
            }
            cascades = found;
        }
        return tables;
    }

    public Event.Refreshed refresh(Command.Refresh refresh, Supplier<Set<String>> dorisTables) {
        SourceTables tables = read();
        Map<TableId, ReplacedRows.Finding> rows = new HashMap<>();
        for (Feed feed : refresh.before().feeds().values()) {
            if (feed.stage() instanceof Stage.Following following && !feed.paused()) {
                tables.find(feed.id())
                        .filter(table -> table.obstacle() == null
                                && table.model().sameShape(following.shape().model()))
                        .ifPresent(table -> rows.put(
                                feed.id(), compareRows(following.shape().partitions(), table)));
            }
        }
        return new Event.Refreshed(refresh, tables, rows, refresh.listDoris() ? dorisTables.get() : null);
    }
}
