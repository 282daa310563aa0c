package io.oceanid.doris;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.Failure;
import io.oceanid.types.sql.Quoting;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Doris database: what its tables are like. {@link #tables} and {@link #rows} change them. */
public final class DorisDatabase {
    private static final Logger LOG = LoggerFactory.getLogger(DorisDatabase.class);

    record Described(DorisTable table, ShownTable shown) {}

    private final Doris doris;
    private final String name;
    private final Timeouts timeouts;

    DorisDatabase(Doris doris, String name, Timeouts timeouts) {
        this.doris = doris;
        this.name = name;
        this.timeouts = timeouts;
    }

    /**
     * As {@link Doris#query}, for work in this database. An error about a missing privilege includes the GRANT to run.
     */
    public <T> T query(String what, Doris.Work<T> work) {
        try {
            return doris.query(what, work);
        } catch (PrivilegeDenied denied) {
            throw new Failure(denied.kind(), denied.getMessage() + " " + grantRemedy(), denied.getCause());
        }
    }

    /** Names every privilege that a job needs, so that one GRANT is enough. */
    String grantRemedy() {
        return doris.grantRemedy(
                "SELECT_PRIV, LOAD_PRIV, CREATE_PRIV, ALTER_PRIV, DROP_PRIV", Quoting.name(name) + ".*");
    }

    public TableStatements tables() {
        return new TableStatements(doris, this, timeouts);
    }

    public RowStatements rows() {
        return new RowStatements(doris, this);
    }

    /** @throws Failure if it exists, and Doris hides it and its tables from the service account */
    public boolean exists() {
        return query("look for Doris database " + name, c -> {
            if (DorisSql.values(c, "SHOW DATABASES", 1).contains(name)) {
                return true;
            }
            // SHOW DATABASES omits a database that the account has no privilege on. SHOW TABLES needs no privilege, so
            // it tells a hidden database from a missing one.
            try {
                DorisSql.values(c, "SHOW TABLES FROM " + Quoting.name(name), 1);
            } catch (SQLException e) {
                if (SqlErrors.mentions(SqlErrors.text(e), List.of("unknown database"))) {
                    return false;
                }
                throw e;
            }
            throw new PrivilegeDenied("The service account has no privilege on Doris database " + name + ".", null);
        });
    }

    /** Whether Doris can query and load a table of this name, if it can create one. */
    public static boolean usable(String table) {
        return DorisTraits.usable(table);
    }

    /** Whether Doris ignores letter case in table names. */
    public boolean namesIgnoreCase() {
        return doris.traits().namesIgnoreCase();
    }

    public Set<String> tableNames() {
        return Set.copyOf(query(
                "list the tables of Doris database " + name,
                c -> DorisSql.values(c, "SHOW TABLES FROM " + Quoting.name(name), 1)));
    }

    /** The table's name as Doris lists it; empty if there is no such table. */
    Optional<String> listedName(String table) {
        return tableNames().stream()
                .filter(namesIgnoreCase() ? table::equalsIgnoreCase : table::equals)
                .findFirst();
    }

    /** Empty if there is no such table, or its name is not {@link #usable}. */
    public Optional<DorisTable> describe(String table) {
        Optional<DorisTable> found = usable(table) ? described(table).map(Described::table) : Optional.empty();
        if (found.isEmpty()) {
            // A hidden table must not be mistaken for a dropped one, so this throws if the database is hidden.
            exists();
        }
        return found;
    }

    /** The id that distinguishes a table from an earlier or later one of the same name. ALTER and TRUNCATE keep it. */
    public String id(DorisTable table) {
        String id = ids(" AND TABLE_NAME = " + Quoting.string(table.name())).get(table.name());
        if (id == null) {
            throw new Failure(Failure.Kind.TRANSIENT, label(table.name()) + " went away while it was read.", null);
        }
        return id;
    }

    /**
     * Every table's {@link #id}, by name. This costs no more than reading one id, since Doris always lists all tables
     * and then filters.
     */
    public Map<String, String> ids() {
        return ids("");
    }

    private Map<String, String> ids(String condition) {
        String sql = "SELECT TABLE_NAME, TABLE_ID FROM information_schema.metadata_name_ids WHERE DATABASE_NAME = "
                + Quoting.string(name) + condition;
        Map<String, String> ids = new HashMap<>();
        query("read the table ids of Doris database " + name, c -> DorisSql.rows(c, sql))
                .forEach(row -> ids.put(row.getOrDefault("TABLE_NAME", ""), row.getOrDefault("TABLE_ID", "")));
        return ids;
    }

    /** All columns but the generated ones. */
    public List<String> writableColumns(String table) {
        return columnsWithout(table, List.of("generated"))
                .map(row -> row.getOrDefault("Field", ""))
                .filter(column -> !column.startsWith("__DORIS_"))
                .toList();
    }

    private Stream<Map<String, String>> columnsWithout(String table, List<String> extras) {
        return query("describe " + label(table), c -> DorisSql.rows(c, "DESC " + qualified(table))).stream()
                .filter(row -> !SqlErrors.mentions(row.getOrDefault("Extra", ""), extras));
    }

    /** The columns that a loaded row cannot leave out. */
    List<String> requiredColumns(String table) {
        return columnsWithout(table, List.of("auto_increment", "generated"))
                .filter(row -> !"yes".equalsIgnoreCase(row.get("Null")) && !row.containsKey("Default"))
                .map(row -> row.getOrDefault("Field", ""))
                .toList();
    }

    Optional<Described> described(String table) {
        Optional<String> stored = namesIgnoreCase() ? listedName(table) : Optional.of(table);
        return stored.flatMap(found -> query("describe " + label(table), c -> {
            try {
                return read(c, found);
            } catch (SQLException e) {
                // Describing takes several statements, and the table can be dropped or swapped away between them.
                if (listing(c, found).isEmpty()) {
                    return Optional.empty();
                }
                throw e;
            }
        }));
    }

    /** Eight hex digits that change when someone alters the table's columns, indexes, partitions or properties. */
    public String layoutDigest(String table) {
        String layout = described(table).map(found -> found.shown().layout()).orElse("");
        return Hashing.crc32c().hashString(layout, UTF_8).toString();
    }

    private List<Map<String, String>> listing(Connection connection, String table) throws SQLException {
        return DorisSql.rows(
                connection,
                "SELECT TABLE_COMMENT, CREATE_TIME FROM information_schema.tables WHERE TABLE_SCHEMA = "
                        + Quoting.string(name) + " AND TABLE_NAME = " + Quoting.string(table));
    }

    private Optional<Described> read(Connection connection, String table) throws SQLException {
        List<Map<String, String>> listed = listing(connection, table);
        if (listed.isEmpty()) {
            return Optional.empty();
        }
        List<DorisColumn> columns = readColumns(connection, table);
        String comment = listed.get(0).getOrDefault("TABLE_COMMENT", "");
        String created = listed.get(0).getOrDefault("CREATE_TIME", "");
        ShownTable shown = new ShownTable(
                DorisSql.values(connection, "SHOW CREATE TABLE " + qualified(table), 2)
                        .get(0),
                comment);
        return Optional.of(new Described(
                new DorisTable(
                        name,
                        table,
                        shown.uniqueKey(),
                        columns,
                        comment,
                        created,
                        shown.sequenced(),
                        shown.partitions(columns)),
                shown));
    }

    private List<DorisColumn> readColumns(Connection connection, String table) throws SQLException {
        return DorisSql.rows(connection, "SHOW FULL COLUMNS FROM " + qualified(table)).stream()
                .map(row -> new DorisColumn(
                        row.getOrDefault("Field", ""),
                        TypeFit.parse(row.getOrDefault("Type", "")),
                        "yes".equalsIgnoreCase(row.get("Key")),
                        "yes".equalsIgnoreCase(row.get("Null")),
                        row.get("Default"),
                        row.getOrDefault("Comment", "")))
                .filter(column -> !column.name().startsWith("__DORIS_"))
                .toList();
    }

    /** The columns of a table that has to exist, in one statement. */
    List<DorisColumn> columns(String table) {
        try {
            return query("describe " + label(table), c -> readColumns(c, table));
        } catch (Failure e) {
            if (e.retryable()) {
                throw e;
            }
            // Only a whole description tells a dropped table from a hidden one.
            return existing(table).columns();
        }
    }

    /**
     * Those descriptions whose tables still have the same columns and comment. It takes two statements for each
     * 500 tables, and says nothing of their ids, partitions or properties.
     */
    public Set<DorisTable> unchanged(List<DorisTable> described) {
        return query("list the columns of Doris database " + name, c -> new UnchangedTables(c, name).among(described));
    }

    /**
     * Why this Doris cannot hold a table of these names, with the remedy; empty if it can.
     *
     * @param sourceTable the name by which the job's properties know the table
     */
    public Optional<String> nameProblem(String sourceTable, String table, List<DorisColumn> columns) {
        // On a problem, read the settings again: the user may have changed them since they were cached.
        return doris.traits()
                .nameProblem(sourceTable, table, columns)
                .flatMap(stale -> doris.freshTraits().nameProblem(sourceTable, table, columns));
    }

    /** The table's partitions if they are managed by hand; otherwise empty. */
    Optional<ManualPartitions> manualPartitions(String table) {
        return described(table).flatMap(found -> ManualPartitions.of(found.table(), found.shown()));
    }

    /**
     * The partition with the largest buckets. It is used only for advice, so it is {@link PartitionSize#UNKNOWN} if
     * Doris does not answer.
     */
    public PartitionSize fullestPartition(String table) {
        try {
            return PartitionSize.fullest(query(
                    "list the partitions of " + label(table),
                    c -> DorisSql.rows(c, "SHOW PARTITIONS FROM " + qualified(table))));
        } catch (Failure e) {
            LOG.info("{}", e.getMessage());
            return PartitionSize.UNKNOWN;
        }
    }

    DorisTable existing(String table) {
        return describe(table)
                .orElseThrow(() -> Failure.needsPerson(
                        label(table) + " no longer exists. RESUME JOB creates and loads it again."));
    }

    String name() {
        return name;
    }

    public String qualified(String table) {
        return Quoting.table(name, table);
    }

    String label(String table) {
        return "Doris table " + name + "." + table;
    }
}
