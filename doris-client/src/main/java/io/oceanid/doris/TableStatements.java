package io.oceanid.doris;

import io.oceanid.schema.AlterStep;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.Failure;
import io.oceanid.types.sql.Quoting;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The DDL of one Doris database. Every method that changes a table returns when the change is complete. */
public final class TableStatements {
    private static final Logger LOG = LoggerFactory.getLogger(TableStatements.class);
    private static final Set<String> ENDED = Set.of("FINISHED", "CANCELLED");

    private final Doris doris;
    private final DorisDatabase database;
    private final Timeouts timeouts;

    TableStatements(Doris doris, DorisDatabase database, Timeouts timeouts) {
        this.doris = doris;
        this.database = database;
        this.timeouts = timeouts;
    }

    public String createSql(TableDefinition definition) {
        return TableLayout.of(definition).sql(database.qualified(definition.name()));
    }

    /** Fails if the table exists. */
    public void create(TableDefinition definition) {
        execute("create " + database.label(definition.name()), createSql(definition), () -> {});
    }

    /**
     * Fails where {@link #create} would fail, but leaves no table behind. Doris has no dry run, and what it accepts
     * depends on its backends and on settings that only an administrator can read. So each table is created under
     * another name and then dropped.
     *
     * @return false, having tried nothing, if the service account could not drop a table again
     */
    public boolean tryCreate(List<TableDefinition> definitions, String trialName) {
        try {
            dropIfExists(trialName);
        } catch (Failure e) {
            if (SqlErrors.denied(e.getMessage())) {
                return false;
            }
            throw e;
        }
        for (TableDefinition definition : definitions) {
            try {
                execute(
                        "create " + database.label(definition.name()),
                        TableLayout.of(definition).sql(database.qualified(trialName)),
                        () -> {});
            } finally {
                dropIfExists(trialName);
            }
        }
        return true;
    }

    /**
     * Creates a shadow that keeps what users added to the original: indexes, properties, partitioning and columns.
     *
     * @param synced the original's columns that the job writes; the others were added by users
     * @throws Failure if something cannot be kept
     */
    public void createShadow(TableDefinition shadow, String original, List<DorisColumn> synced) {
        DorisDatabase.Described found = database.described(original).orElse(null);
        if (found == null) {
            create(shadow);
            return;
        }
        refuseRollups(found.table().name());
        TableLayout layout = new ShadowLayout(shadow, found.table(), found.shown(), synced).layout();
        try {
            execute("create " + database.label(shadow.name()), layout.sql(database.qualified(shadow.name())), () -> {});
        } catch (Failure e) {
            if (!SqlErrors.refused(e) || e.getMessage().contains("already exists")) {
                throw e;
            }
            throw ShadowLayout.cannotKeep(
                    original, "one of its partitions, indexes, columns or properties (" + e.getMessage() + ")");
        }
    }

    /** Fails if the table has rollups. SHOW CREATE TABLE leaves them out, so a swap would lose them unnoticed. */
    private void refuseRollups(String table) {
        List<String> indexes = database.query(
                "list the rollups of " + database.label(table),
                c -> DorisSql.values(c, "DESC " + database.qualified(table) + " ALL", 1));
        for (String index : indexes) {
            if (!index.isEmpty() && !index.equalsIgnoreCase(table)) {
                throw ShadowLayout.cannotKeep(table, "its rollup or materialized view " + index);
            }
        }
    }

    /** Fails if the name is taken. */
    public void rename(String table, String to) {
        change(
                "rename " + database.label(table) + " to " + to,
                table,
                "ALTER TABLE " + database.qualified(table) + " RENAME " + Quoting.name(to));
    }

    /** Atomically replaces the table with the shadow, and drops the old table permanently. */
    public void swap(String table, String shadow) {
        String what = "replace " + database.label(table) + " with " + shadow;
        if (database.listedName(table).isEmpty()) {
            rename(shadow, table);
        } else {
            change(
                    what,
                    table,
                    "ALTER TABLE " + database.qualified(table) + " REPLACE WITH TABLE " + Quoting.name(shadow)
                            + " PROPERTIES ('swap' = 'false')" + doris.traits().forceSuffix());
        }
    }

    /**
     * Applies a step unless it is applied already.
     *
     * @return false, with nothing changed, if Doris will never accept this change to this table
     */
    public boolean alter(String table, AlterStep step) {
        awaitSchemaChange(table);
        List<DorisColumn> before = database.columns(table);
        ColumnChange change = new ColumnChange(step);
        if (change.isDone(before)) {
            return true;
        }
        try {
            Optional<String> clause = change.clause(before);
            if (clause.isEmpty()) {
                return false;
            }
            change(
                    "alter " + database.label(table),
                    table,
                    "ALTER TABLE " + database.qualified(table) + " " + clause.get());
        } catch (Failure e) {
            if (!SqlErrors.refused(e)) {
                throw e;
            }
            LOG.info("{}", e.getMessage());
        }
        // Only the table shows the outcome: a schema change job can be cancelled, and a refusal can mean that the
        // change had already been made. Most changes need no job, and show at once.
        if (change.isDone(database.columns(table))) {
            return true;
        }
        awaitSchemaChange(table);
        return change.isDone(database.columns(table));
    }

    public void comment(String table, Comments comments) {
        for (String clause : comments.clauses()) {
            change(
                    "change the comments of " + database.label(table),
                    table,
                    "ALTER TABLE " + database.qualified(table) + " " + clause);
        }
    }

    public void truncate(String table) {
        change(
                "truncate " + database.label(table),
                table,
                "TRUNCATE TABLE " + database.qualified(table) + doris.traits().forceSuffix());
    }

    /**
     * Drops the table permanently. Without FORCE, Doris would keep the rows in its recycle bin, and would refuse while
     * a committed load is not yet visible.
     */
    public void dropIfExists(String table) {
        if (database.exists()) {
            change(
                    "drop " + database.label(table),
                    table,
                    "DROP TABLE IF EXISTS " + database.qualified(table) + " FORCE");
        }
    }

    /** Runs a statement that Doris refuses while the table is busy with a schema change. */
    private void change(String what, String table, String sql) {
        Backoff backoff = new Backoff(timeouts.retries());
        while (true) {
            try {
                execute(what, sql, () -> doris.guard().afterChange(table));
                return;
            } catch (Failure e) {
                if (!e.getMessage().contains("is not NORMAL") || !backoff.again()) {
                    throw e;
                }
                awaitSchemaChange(table);
            }
        }
    }

    /** Waits for the table's schema change job to end. No timeout is needed, since Doris has its own for such jobs. */
    private void awaitSchemaChange(String table) {
        String stored = database.namesIgnoreCase() ? database.listedName(table).orElse(table) : table;
        String sql = "SHOW ALTER TABLE COLUMN FROM " + Quoting.name(database.name()) + " WHERE TableName = "
                + Quoting.string(stored) + " ORDER BY CreateTime DESC LIMIT 1";
        Backoff backoff = new Backoff(timeouts.retries());
        while (database
                .query("follow the schema change of " + database.label(table), c -> DorisSql.rows(c, sql))
                .stream()
                .anyMatch(job -> !ENDED.contains(job.getOrDefault("State", "")))) {
            backoff.pause();
        }
    }

    private void execute(String what, String sql, Runnable answered) {
        Ddl.run(doris, database.name(), what, sql, answered);
    }
}
