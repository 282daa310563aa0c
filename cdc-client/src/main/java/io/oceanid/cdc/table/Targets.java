package io.oceanid.cdc.table;

import io.oceanid.cdc.JobHost;
import io.oceanid.cdc.JobSpec;
import io.oceanid.cdc.checkpoint.JobState;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.cdc.load.Destination;
import io.oceanid.doris.DorisDatabase;
import io.oceanid.doris.DorisTable;
import io.oceanid.doris.TableDefinition;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.Failure;
import io.oceanid.types.TableMapping;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The job's Doris tables: how it creates them, and which of them it owns. */
public final class Targets {
    private final DorisDatabase database;
    private final JobSpec.Target settings;
    private final JobHost host;
    private final Ledger ledger;
    private final boolean ignoreCase;

    /** Every change to a table is followed by a look at it, so loads need not ask Doris again. */
    private final Map<String, DorisTable> lastSeen = new ConcurrentHashMap<>();

    /** By source table, the first that its loads were given since they were last checked. */
    private final Map<String, Destination> destinations = new ConcurrentHashMap<>();

    public Targets(DorisDatabase database, JobSpec.Target settings, JobHost host, Ledger ledger) {
        this.database = database;
        this.settings = settings;
        this.host = host;
        this.ledger = ledger;
        this.ignoreCase = database.namesIgnoreCase();
    }

    public static TableDefinition definition(
            JobState job, JobSpec.Target settings, String table, List<DorisColumn> columns) {
        return new TableDefinition(table, columns, settings.tableProperties(), marker(job));
    }

    private static String marker(JobState job) {
        return "oceanid:" + job.key();
    }

    /** Whether this job made the table, as opposed to another of the same name. */
    public static boolean marked(JobState job, DorisTable table) {
        return table.comment().endsWith(marker(job));
    }

    TableDefinition definition(String table, List<DorisColumn> columns) {
        return definition(ledger.current().job(), settings, table, columns);
    }

    public DorisDatabase database() {
        return database;
    }

    /** The database, once the job's creator is known to hold these privileges on the table. */
    DorisDatabase permitted(String table, JobHost.Privilege... privileges) {
        for (JobHost.Privilege privilege : privileges) {
            host.require(privilege, table);
        }
        return database;
    }

    /** What a comparison finds tells about the table's rows, which LOAD alone gives no right to know. */
    public void requireReadable(String table) {
        host.require(JobHost.Privilege.SELECT, table);
    }

    public String qualified(String table) {
        return settings.database() + "." + table;
    }

    public Optional<DorisTable> find(String table) {
        Optional<DorisTable> found = database.describe(table);
        found.ifPresentOrElse(actual -> lastSeen.put(table, actual), () -> lastSeen.remove(table));
        return found;
    }

    public DorisTable describe(String table) {
        return find(table).orElseThrow(() -> Failure.needsPerson(gone(table)));
    }

    String gone(String table) {
        return "Doris table " + qualified(table) + " is gone. RESUME JOB creates and loads it again.";
    }

    public Destination destination(TableState table, TableMapping mapping) {
        DorisTable seen = lastSeen.get(table.destination());
        Destination destination =
                Destination.of(seen != null ? seen : describe(table.destination()), mapping.dorisColumns());
        destinations.putIfAbsent(table.name(), destination);
        return destination;
    }

    /** Whether the table's loads spell a column otherwise than Doris does now, so that Doris drops its values. */
    boolean misspelled(TableState table, DorisTable actual) {
        Destination used = destinations.get(table.name());
        if (used == null || !used.table().equals(actual.name())) {
            return false;
        }
        List<DorisColumn> present = used.columns().stream()
                .filter(column -> actual.column(column.name()).isPresent())
                .toList();
        Map<String, String> now = actual.spellings(present);
        return present.stream()
                .map(DorisColumn::name)
                .anyMatch(
                        name -> !Objects.equals(now.get(name), used.spellings().get(name)));
    }

    boolean hasDestination(TableState table) {
        return destinations.containsKey(table.name());
    }

    /** For when the table's next load will ask for its destination again. */
    void forgetDestination(TableState table) {
        destinations.remove(table.name());
    }

    /** A name as Doris compares it. */
    public String fold(String table) {
        return ignoreCase ? table.toLowerCase(Locale.ROOT) : table;
    }

    /** The job's other tables that have, or will have, rows in this one's target. */
    public List<TableState> sharers(TableState table) {
        String target = fold(table.target());
        return ledger.current().tables().values().stream()
                .filter(other -> !other.name().equals(table.name())
                        && fold(other.target()).equals(target))
                .filter(other -> other.phase().synced() || !other.fed().isEmpty())
                .toList();
    }

    /** The source tables that the job has, or had, in Doris. */
    List<String> everFed() {
        return ledger.current().tables().values().stream()
                .filter(table -> !table.fed().isEmpty())
                .map(TableState::name)
                .toList();
    }

    public boolean fedByAnotherJob(TableState table) {
        return host.fedByAnotherJob(table.target());
    }

    /** Why the job may not destroy the table's rows in Doris, as a clause; empty if it may. */
    public Optional<String> notOwned(TableState table) {
        List<TableState> sharers = sharers(table);
        if (!sharers.isEmpty()) {
            return Optional.of("source table " + sharers.get(0).name() + " feeds it too");
        }
        if (fedByAnotherJob(table)) {
            return Optional.of("another job feeds it too");
        }
        Optional<DorisTable> actual = database.describe(table.target());
        if (actual.isEmpty()) {
            return Optional.empty();
        }
        String known = table.targetId();
        boolean same = known == null || TargetIds.match(known, actual.get(), database.id(actual.get()));
        boolean owned = switch (table.ownership()) {
            case NONE -> false;
            case HANDED -> same;
            case CREATED -> same && marked(ledger.current().job(), actual.get());
        };
        return owned ? Optional.empty() : Optional.of("the job did not create it");
    }
}
