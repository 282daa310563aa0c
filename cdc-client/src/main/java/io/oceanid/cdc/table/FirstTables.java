package io.oceanid.cdc.table;

import io.oceanid.cdc.JobSpec;
import io.oceanid.cdc.checkpoint.Checkpoint;
import io.oceanid.cdc.checkpoint.JobState;
import io.oceanid.cdc.checkpoint.Ownership;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.doris.DorisDatabase;
import io.oceanid.doris.TableDefinition;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.DorisType;
import io.oceanid.types.TableModel;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The Doris tables that CREATE JOB makes. Tables that join later are created by the {@link TableStarter}. */
public final class FirstTables {
    private FirstTables() {}

    /** The tables that the job means to create and has not recorded as created, each with all its feeders' columns. */
    public static List<TableDefinition> pending(JobSpec spec, Checkpoint checkpoint) {
        Mappings mappings = new Mappings(
                new TableScope(spec.scope(), spec.source(), checkpoint.job().namesIgnoreCase()),
                ZoneId.of(checkpoint.job().zone()));
        Map<String, Map<String, DorisColumn>> byTarget = new LinkedHashMap<>();
        for (TableState table : checkpoint.tables().values()) {
            TableModel model = table.model();
            if (isPending(table) && model != null) {
                Map<String, DorisColumn> columns =
                        byTarget.computeIfAbsent(table.target(), target -> new LinkedHashMap<>());
                mappings.wanted(table, model)
                        .dorisColumns()
                        .forEach(column ->
                                columns.merge(column.name().toLowerCase(Locale.ROOT), column, FirstTables::roomier));
            }
        }
        return byTarget.entrySet().stream()
                .map(entry -> Targets.definition(
                        checkpoint.job(),
                        spec.target(),
                        entry.getKey(),
                        List.copyOf(entry.getValue().values())))
                .toList();
    }

    private static boolean isPending(TableState table) {
        return table.phase().synced()
                && table.ownership() == Ownership.CREATED
                && table.targetId() == null
                && DorisDatabase.usable(table.target());
    }

    private static DorisColumn roomier(DorisColumn one, DorisColumn other) {
        boolean longerText = one.type().kind() == DorisType.Kind.VARCHAR
                && (other.type().kind() == DorisType.Kind.STRING
                        || (other.type().kind() == DorisType.Kind.VARCHAR
                                && other.type().length() > one.type().length()));
        return longerText ? other : one;
    }

    /** Creates those of the pending tables that an interrupted attempt has not made already. */
    public static Checkpoint create(DorisDatabase database, List<TableDefinition> pending, Checkpoint checkpoint) {
        Map<String, String> storedNames = new HashMap<>();
        for (TableDefinition definition : pending) {
            if (database.describe(definition.name()).isEmpty()) {
                database.create(definition);
            }
            database.describe(definition.name()).ifPresent(table -> storedNames.put(definition.name(), table.name()));
        }
        Map<String, String> ids = pending.isEmpty() ? Map.of() : database.ids();
        return checkpoint.edited(edit -> checkpoint.tables().values().stream()
                .filter(FirstTables::isPending)
                .forEach(table ->
                        edit.table(table.name()).targetId = ids.get(storedNames.getOrDefault(table.target(), ""))));
    }

    /** Drops those of the pending tables that this job made. */
    public static void undo(DorisDatabase database, List<TableDefinition> pending, JobState job) {
        for (TableDefinition definition : pending) {
            if (database.describe(definition.name())
                    .filter(table -> Targets.marked(job, table))
                    .isPresent()) {
                database.dropIfExists(definition.name());
            }
        }
    }
}
