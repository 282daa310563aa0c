package io.oceanid.source.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.oceanid.schema.TableName;
import io.oceanid.source.Databases;
import io.oceanid.source.LockWaits;
import io.oceanid.source.Probe;
import io.oceanid.source.SlowQueries;
import io.oceanid.source.Source;
import io.oceanid.source.SourceSql;
import io.oceanid.source.TableLocked;
import io.oceanid.source.standby.Tenant;
import io.oceanid.types.Column;
import io.oceanid.types.Dialect;
import io.oceanid.types.SourceType;
import io.oceanid.types.SourceTypes;
import io.oceanid.types.TableMapping;
import io.oceanid.types.TableModel;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The job's databases as the server describes them now, which may be ahead of the binlog. Thread-safe. */
public final class Catalog {
    private static final int ATTEMPTS = 3;

    /** Short, because it takes up to three waits to tell which table is locked. */
    private static final int LOCK_WAIT_SECONDS = 1;

    private final Source source;
    private final Databases databases;
    private final Predicate<TableName> synced;
    private final Function<TableName, KeyChoice> keyChoices;
    private final Tenant tenant;
    private final boolean oceanBase;
    private Map<TableName, CatalogTable> lastReading = Map.of();
    private volatile Grants lastGrants = new Grants(List.of(), Map.of());

    /**
     * The rules of foreign keys that were read from SHOW CREATE TABLE. They are cached, since each costs a statement.
     */
    private volatile Map<List<?>, ForeignKeys.Rules> shownRules = new ConcurrentHashMap<>();

    /** What {@link Obstacles} has found out while SHOW GRANTS gave these rows. */
    private record Grants(List<List<String>> shown, Map<String, Boolean> grantedByTable) {}

    /** For the one database that the source's settings name, or to look up single tables of any. */
    public Catalog(Source source) {
        this(source, Databases.namedIn(source), table -> true);
    }

    /**
     * @param synced the tables whose rows will be read. On OceanBase it takes a query for each table to get its column
     *     order and labels right, so that is done only for these.
     */
    public Catalog(Source source, Databases databases, Predicate<TableName> synced) {
        this(source, databases, synced, table -> KeyChoice.ANY);
    }

    public Catalog(
            Source source,
            Databases databases,
            Predicate<TableName> synced,
            Function<TableName, KeyChoice> keyChoices) {
        this.source = source;
        this.keyChoices = keyChoices;
        this.databases = databases;
        this.synced = synced;
        tenant = new Tenant(Probe.of(source));
        oceanBase = source.dialect() == Dialect.OCEANBASE;
    }

    /**
     * Every base table by name. OceanBase's views can take minutes on a cluster, so there only the list of tables is
     * read each time, and the rest for the tables that DDL has touched since the last call.
     */
    public CatalogReading read() {
        if (!oceanBase) {
            return lookUp(null, Map.of());
        }
        synchronized (this) {
            CatalogReading reading = lookUp(null, lastReading);
            lastReading = Map.copyOf(reading.tables());
            return reading;
        }
    }

    /**
     * As {@link #read}, for a caller that cannot do without any table.
     *
     * @throws TableLocked if one cannot be described now
     */
    public Map<TableName, CatalogTable> tables() {
        return complete(read());
    }

    /** Forgets the cached rules after DDL, which may have given a foreign key other rules under its old name. */
    public void forgetRules() {
        // A reading that is under way keeps the old map, so it cannot put an old rule into the new one.
        shownRules = new ConcurrentHashMap<>();
    }

    /**
     * Finds a table in any letter case if the server would.
     *
     * @throws TableLocked if it cannot be described now
     */
    public Optional<CatalogTable> table(TableName name) {
        return complete(lookUp(name, Map.of())).values().stream().findFirst();
    }

    private Map<TableName, CatalogTable> complete(CatalogReading reading) {
        if (!reading.locked().isEmpty()) {
            throw TableLocked.of(reading.locked().iterator().next().toString(), null);
        }
        return reading.tables();
    }

    /** As {@link #table}, but surely no older than the binlog, which on an OceanBase standby runs ahead of reads. */
    public Optional<CatalogTable> tableAfterReplay(TableName name) {
        if (oceanBase) {
            tenant.awaitReplayed();
        }
        return table(name);
    }

    /** The table's subpartitions, or else its partitions, on the server that snapshots are read from. */
    public static List<String> partitionsWithRows(Source source, TableModel table) {
        return source
                .querySnapshot(
                        "read the partitions of " + table.qualifiedName(),
                        SlowQueries.allowedIn(connection -> new InformationSchema(connection, source.namesIgnoreCase())
                                .ofTables(Set.of(new TableName(table.database(), table.name())))
                                .partitions(false)))
                .values()
                .stream()
                .flatMap(List::stream)
                .map(InformationSchema.Partition::leaf)
                .toList();
    }

    /** The names of all tables and views, which opens none of them. */
    public Set<TableName> names() {
        return source.query(
                "list the tables of database " + source.settings().database(),
                SlowQueries.allowedIn(connection ->
                        scope(connection, null).select("0", "TABLES", "").keySet()));
    }

    public Set<TableName> views() {
        return source.query(
                "list the views of database " + source.settings().database(),
                SlowQueries.allowedIn(LockWaits.limitedIn(
                        source.dialect(),
                        LOCK_WAIT_SECONDS,
                        connection -> scope(connection, null)
                                .select("0", "TABLES", "AND TABLE_TYPE = 'VIEW'")
                                .keySet())));
    }

    /**
     * When each table was last created, altered or renamed, in epoch microseconds, truncated to the second. It is 0
     * where the server does not keep that. A table that is locked is left out.
     */
    public Map<TableName, Long> alteredMicros() {
        Map<TableName, TableListing> tables = source.query(
                "list the tables of database " + source.settings().database(),
                SlowQueries.allowedIn(LockWaits.limitedIn(
                        source.dialect(),
                        LOCK_WAIT_SECONDS,
                        connection -> TableListing.read(scope(connection, null), source.dialect()))));
        return Maps.transformValues(tables, table -> table.altered() / 1000);
    }

    /** How much later than its time in {@link #alteredMicros} a DDL may be in the binlog. */
    public static long ddlDelayMicros(Dialect dialect) {
        return dialect == Dialect.OCEANBASE ? TableStorage.DDL_DELAY / 1000 : TimeUnit.SECONDS.toMicros(2);
    }

    private InformationSchema scope(Connection connection, @Nullable TableName only) throws SQLException {
        InformationSchema schema = new InformationSchema(connection, source.namesIgnoreCase());
        return only != null
                ? schema.ofTables(Set.of(only))
                : schema.ofDatabases(Databases.shown(connection).stream()
                        .filter(databases::contains)
                        .toList());
    }

    private CatalogReading lookUp(@Nullable TableName only, Map<TableName, CatalogTable> earlier) {
        String database = only == null ? source.settings().database() : only.database();
        long seen = oceanBase ? tenant.visibleScn() : 0;
        Source.Work<CatalogReading> work = connection -> describe(scope(connection, only), earlier, seen);
        return source.query(
                "read the catalog of database " + database,
                SlowQueries.allowedIn(LockWaits.limitedIn(source.dialect(), LOCK_WAIT_SECONDS, work)));
    }

    private CatalogReading describe(InformationSchema schema, Map<TableName, CatalogTable> earlier, long seen)
            throws SQLException {
        CatalogReading found = new CatalogReading(schema.byTable(), new LinkedHashSet<>());
        Map<TableName, TableListing> changed = schema.byTable();
        TableListing.read(schema, source.dialect())
                .forEach((name, listing) -> Optional.ofNullable(earlier.get(name))
                        .flatMap(table -> unchanged(table, listing, seen))
                        .ifPresentOrElse(table -> found.tables().put(name, table), () -> changed.put(name, listing)));
        if (!changed.isEmpty()) {
            boolean few = !found.tables().isEmpty() && changed.size() <= InformationSchema.MAX_NAMED_TABLES;
            describe(few ? schema.ofTables(changed.keySet()) : schema, changed, seen, found);
        }
        // A table that was locked between two queries has a description with parts missing.
        found.tables().keySet().removeIf(schema::isLocked);
        found.locked().addAll(schema.lockedTables());
        return found;
    }

    /** An earlier reading brought up to date, if no DDL can have come since. */
    private static Optional<CatalogTable> unchanged(CatalogTable earlier, TableListing listing, long seen) {
        TableStorage storage = requireNonNull(earlier.storage());
        if (listing.altered() == 0
                || listing.altered() != storage.altered()
                || storage.mayBeAlteredAfter(storage.seen())) {
            return Optional.empty();
        }
        return Optional.of(new CatalogTable(
                earlier.model(),
                listing.estimatedRows(),
                earlier.partitions(),
                earlier.cascades(),
                new TableStorage(storage.created(), storage.altered(), seen),
                earlier.obstacle(),
                earlier.traits(),
                listing.summary()));
    }

    private void describe(
            InformationSchema schema, Map<TableName, TableListing> tables, long seen, CatalogReading found)
            throws SQLException {
        UniqueIndexes indexes = UniqueIndexes.read(schema);
        Map<TableName, List<List<String>>> columns;
        // DDL between two queries could pair columns with another key, or with none.
        for (int attempt = 1; ; attempt++) {
            columns = schema.select(
                    "COLUMN_NAME, COLUMN_TYPE, CHARACTER_SET_NAME, IS_NULLABLE, EXTRA, COLUMN_COMMENT,"
                            + " COLUMN_DEFAULT IS NULL, COLUMN_DEFAULT, COLLATION_NAME",
                    "COLUMNS",
                    "ORDER BY ORDINAL_POSITION");
            UniqueIndexes before = indexes;
            indexes = UniqueIndexes.read(schema);
            if (indexes.parts().equals(before.parts()) || attempt == ATTEMPTS) {
                break;
            }
        }
        var partitions = schema.partitions(oceanBase);
        ForeignKeys foreignKeys = new ForeignKeys(schema, shownRules);
        Obstacles obstacles = new Obstacles(schema, source.dialect(), grantedByTable(schema));
        for (var entry : tables.entrySet()) {
            TableName name = entry.getKey();
            TableListing table = entry.getValue();
            List<List<String>> columnRows = columns.get(name);
            if (columnRows == null) {
                continue;
            }
            UniqueIndexes.Key key =
                    indexes.keyOf(name, table, () -> columns(columnRows, table, List.of()), keyChoices.apply(name));
            List<Column> declared = columns(columnRows, table, key.columns());
            if (oceanBase && synced.test(name)) {
                declared = new OceanBaseColumns(schema.connection(), name.database(), name.table()).corrected(declared);
            }
            String obstacle = synced.test(name) ? obstacles.of(name, table).orElse(null) : null;
            List<InformationSchema.Partition> parts = partitions.getOrDefault(name, List.of());
            // OceanBase logs the rows that a cascade changes.
            Optional<List<Cascade>> cascades =
                    oceanBase ? Optional.of(List.of()) : foreignKeys.cascadesInto(name, key.columns());
            if (cascades.isEmpty()) {
                found.locked().add(name);
                continue;
            }
            found.tables()
                    .put(
                            name,
                            new CatalogTable(
                                    new TableModel(
                                            name.database(),
                                            name.table(),
                                            declared,
                                            key.columns(),
                                            SourceTypes.charsetOfCollation(table.collation()),
                                            key.uniqueIndex()),
                                    table.estimatedRows(),
                                    parts.stream()
                                            .flatMap(part -> part.names().stream())
                                            .distinct()
                                            .toList(),
                                    cascades.get(),
                                    oceanBase ? new TableStorage(creationTimes(parts), table.altered(), seen) : null,
                                    obstacle,
                                    new Traits(
                                            collations(columnRows, key.columns()),
                                            PartitionBounds.read(
                                                    parts,
                                                    declared.stream()
                                                            .filter(column -> key.columns()
                                                                    .contains(column.name()))
                                                            .toList()),
                                            Reference.of(
                                                    name,
                                                    key.columns(),
                                                    cascades.get().isEmpty()
                                                            ? List.of()
                                                            : cascades.get()
                                                                    .get(0)
                                                                    .keys())),
                                    table.summary()));
        }
    }

    /**
     * The cache of which databases are granted table by table. Finding that out takes a statement for each database, so
     * with several the answers are kept until the grants change.
     */
    private Map<String, Boolean> grantedByTable(InformationSchema schema) throws SQLException {
        if (oceanBase || !databases.several() || !schema.coversWholeDatabases()) {
            return new HashMap<>();
        }
        List<List<String>> shown = SourceSql.rows(schema.connection(), "SHOW GRANTS");
        Grants known = lastGrants;
        if (!known.shown().equals(shown)) {
            known = new Grants(shown, new ConcurrentHashMap<>());
            lastGrants = known;
        }
        return known.grantedByTable();
    }

    private static List<String> collations(List<List<String>> columnRows, List<String> key) {
        return columnRows.stream()
                .filter(row -> key.contains(row.get(1)) && !row.get(9).isEmpty())
                .map(row -> row.get(9))
                .toList();
    }

    private static Map<String, Long> creationTimes(List<InformationSchema.Partition> partitions) {
        Map<String, Long> created = new HashMap<>();
        partitions.forEach(partition -> created.put(partition.leaf(), partition.created()));
        return Map.copyOf(created);
    }

    private List<Column> columns(List<List<String>> rows, TableListing table, List<String> key) {
        List<Column> columns = new ArrayList<>();
        for (List<String> row : rows) {
            SourceType type = ColumnTypeParser.parse(row.get(2), row.get(3), source.dialect());
            boolean counts = row.get(5).toLowerCase(Locale.ROOT).contains("auto_increment");
            // OBBinlog logs every column, so nothing needs a key's default there.
            String keyDefault = oceanBase || !key.contains(row.get(1))
                    ? null
                    : ColumnDefaults.parse(type, row.get(7).equals("1") ? null : row.get(8), source.dialect())
                            .orElse(null);
            columns.add(new Column(
                    row.get(1), type, row.get(4).equals("YES"), generated(row.get(5)), row.get(6), counts, keyDefault));
        }
        if (table.versioned()) {
            columns.add(new Column("ROW END", TableMapping.ROW_END, false, Column.Generated.STORED, ""));
        }
        return List.copyOf(columns);
    }

    private static Column.Generated generated(String extra) {
        String words = extra.toUpperCase(Locale.ROOT);
        if (words.contains("VIRTUAL")) {
            return Column.Generated.VIRTUAL;
        }
        return words.contains("STORED") || words.contains("PERSISTENT") ? Column.Generated.STORED : Column.Generated.NO;
    }
}
