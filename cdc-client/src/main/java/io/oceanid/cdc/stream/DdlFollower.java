package io.oceanid.cdc.stream;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.checkpoint.Intent;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.checkpoint.TableDraft;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.cdc.table.Mappings;
import io.oceanid.cdc.table.Remedies;
import io.oceanid.cdc.table.TableServices;
import io.oceanid.cdc.table.Targets;
import io.oceanid.doris.DorisTable;
import io.oceanid.schema.AlterStep;
import io.oceanid.schema.Alteration;
import io.oceanid.schema.Plan;
import io.oceanid.schema.StatementText;
import io.oceanid.schema.TableChange;
import io.oceanid.source.catalog.Catalog;
import io.oceanid.types.DorisColumn;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Turns what a statement did to a source table into the table's next state, and intents for Doris. */
public final class DdlFollower {
    private final Catalog catalog;
    private final Mappings mappings;
    private final Targets targets;
    private final Remedies remedies;

    public DdlFollower(Catalog catalog, TableServices tables) {
        this.catalog = catalog;
        this.mappings = tables.mappings();
        this.targets = tables.targets();
        this.remedies = tables.remedies();
    }

    void follow(TableDraft table, TableChange change, StatementText statement) {
        if (change instanceof TableChange.Altered altered) {
            alter(table, altered.alteration(), statement);
        } else if (change instanceof TableChange.Truncated) {
            remedies.truncate(table);
        } else if (change instanceof TableChange.Dropped || change instanceof TableChange.DatabaseDropped) {
            table.leave(Phase.DROPPED, "it was dropped in the source");
        } else if (change instanceof TableChange.Renamed renamed) {
            table.leave(Phase.DROPPED, "it was renamed to " + renamed.newDatabase() + "." + renamed.newTable());
        } else if (change instanceof TableChange.Created created) {
            // OBBinlog drops some DDL, DROP DATABASE among it, so a CREATE can be the only sign of a DROP.
            if (!created.ifNotExists()) {
                replaced(table);
            }
        } else if (change instanceof TableChange.Written) {
            remedies.statementWrite(table);
        } else {
            remedies.rebuild(table, "a statement that names it could not be read", null);
        }
    }

    void replaced(TableDraft table) {
        remedies.rebuild(table, "another table took its name in the source", null);
    }

    void mismatched(TableDraft table, String reason, long commitMicros) {
        remedies.mismatch(table, reason, commitMicros);
    }

    void untrusted(TableDraft table, String reason) {
        remedies.rebuild(table, reason, null);
    }

    private void alter(TableDraft table, Alteration alteration, StatementText statement) {
        Set<String> excluded = mappings.excluded(table.state());
        alteration.renamedColumns().forEach((before, after) -> {
            if (excluded.contains(before) && !excluded.contains(after)) {
                table.excluded.add(after);
            }
        });
        if (statement.sql().toLowerCase(Locale.ROOT).contains("partition")) {
            table.partitions = null;
        }
        Plan plan = alteration.plan(mappings.wanted(table.state(), requireNonNull(table.model)));
        if (plan instanceof Plan.Alter alter) {
            alter(table, alter);
        } else if (plan instanceof Plan.Rebuild rebuild) {
            remedies.rebuild(table, rebuild.reason(), rebuild.after());
        } else {
            remedies.truncate(table);
        }
    }

    private void alter(TableDraft table, Plan.Alter plan) {
        if (plan.steps().isEmpty()) {
            table.model = plan.after();
            return;
        }
        String summary = plan.steps().stream()
                .map(step -> step.action() + " COLUMN " + step.name())
                .collect(Collectors.joining(", "));
        Optional<String> unsafeRename = plan.steps().stream()
                .filter(step -> step.action() == AlterStep.Action.RENAME && !renameIsSafe(table, step))
                .map(AlterStep::name)
                .findFirst();
        if (remedies.ignoresSchemaChanges() || unsafeRename.isPresent()) {
            remedies.rebuild(
                    table,
                    unsafeRename
                            .map(column -> "column " + column + " was renamed")
                            .orElse("the source ran " + summary),
                    plan.after());
            return;
        }
        boolean staleRows = leavesStaleRows(table, plan.steps());
        table.model = plan.after();
        table.lacking = List.of();
        plan.steps().stream()
                .filter(step -> !neededByOthers(table, step))
                .map(Intent::alter)
                .forEach(table.intents::add);
        if (staleRows) {
            table.intents.add(Intent.of(Intent.Action.RELOAD));
        }
        remedies.askIfCautious(table, summary);
    }

    /**
     * Snapshots and reads by key run ahead of the stream. If they could have found another column under the old name,
     * the Doris column holds a mix of the two.
     */
    private boolean renameIsSafe(TableDraft table, AlterStep step) {
        if (shared(table) || (table.settling && remedies.obstacle(table.state()).isEmpty())) {
            return false;
        }
        return step.name().equalsIgnoreCase(step.column().name())
                || catalog.table(table.name).stream()
                        .flatMap(now -> now.model().columns().stream())
                        .noneMatch(column -> column.name().equalsIgnoreCase(step.name()));
    }

    private boolean shared(TableDraft table) {
        return !targets.sharers(table.state()).isEmpty() || targets.fedByAnotherJob(table.state());
    }

    /** A shared Doris table keeps a column until its last feeder drops it. */
    private boolean neededByOthers(TableDraft table, AlterStep step) {
        return step.action() == AlterStep.Action.DROP
                && (targets.fedByAnotherJob(table.state())
                        || targets.sharers(table.state()).stream()
                                .map(TableState::model)
                                .anyMatch(model -> model == null
                                        || model.columns().stream()
                                                .anyMatch(
                                                        column -> column.name().equalsIgnoreCase(step.name()))));
    }

    /** Whether Doris has a new column already, from a person or another feeder, without its value in the old rows. */
    private boolean leavesStaleRows(TableDraft table, List<AlterStep> steps) {
        Optional<DorisTable> actual = targets.database().describe(table.state().destination());
        Set<String> freed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (AlterStep step : steps) {
            if (step.action() == AlterStep.Action.RENAME && table.partial && table.lacking.contains(step.name())) {
                return true;
            }
            Optional<DorisColumn> present = actual.flatMap(found -> found.column(step.name()));
            if (step.action() == AlterStep.Action.ADD
                    && !freed.contains(step.name())
                    && present.isPresent()
                    && (table.fed.contains(step.name())
                            || !step.column().sameDefault(present.get())
                            || (!shared(table)
                                    && targets.database()
                                            .hasValues(table.state().destination(), present.get())))) {
                return true;
            }
            if (step.action() == AlterStep.Action.RENAME
                    || (step.action() == AlterStep.Action.DROP && !neededByOthers(table, step))) {
                freed.add(step.name());
            }
        }
        return false;
    }
}
