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
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.source.catalog.ReplacedRows;
import io.oceanid.types.Dialect;
import io.oceanid.types.DorisColumn;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns what a statement did to a source table into the table's next state, and intents for Doris. */
public final class DdlFollower {
    private final Catalog catalog;
    private final Dialect dialect;
    private final Mappings mappings;
    private final Targets targets;
    private final Remedies remedies;

    public DdlFollower(Catalog catalog, Dialect dialect, TableServices tables) {
        this.dialect = dialect;
        this.catalog = catalog;
        this.mappings = tables.mappings();
        this.targets = tables.targets();
        this.remedies = tables.remedies();
    }

    void follow(TableDraft table, TableChange change, StatementText statement, long commitMicros) {
        if (change instanceof TableChange.Altered altered) {
            alter(table, altered.alteration(), statement, commitMicros);
        } else if (change instanceof TableChange.Truncated) {
            ModelCheck.note(
                    table,
                    ReplacedRows.afterStatement(
                            table.partitions, onOceanBase(table), statement.sql(), commitMicros, true));
            remedies.truncate(table);
        } else if (change instanceof TableChange.Dropped || change instanceof TableChange.DatabaseDropped) {
            table.leave(Phase.DROPPED, "it was dropped in the source");
        } else if (change instanceof TableChange.Renamed renamed) {
            // OBBinlog strips the databases from a statement, so a move between two reads as no change of name.
            boolean moved = renamed.newDatabase().equals(renamed.database())
                    && renamed.newTable().equals(renamed.table());
            table.leave(
                    Phase.DROPPED,
                    moved
                            ? "it was moved to another database"
                            : "it was renamed to " + renamed.newDatabase() + "." + renamed.newTable());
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

    private void alter(TableDraft table, Alteration alteration, StatementText statement, long commitMicros) {
        Set<String> excluded = mappings.excluded(table.state());
        alteration.renamedColumns().forEach((before, after) -> {
            if (excluded.contains(before) && !excluded.contains(after)) {
                table.excluded.add(after);
            }
        });
        CatalogTable now = onOceanBase(table);
        Plan plan = alteration.plan(
                mappings.wanted(table.state(), requireNonNull(table.model)), now == null ? null : now.model());
        // A rebuild needs no check, and one that is refused has said that the table differs.
        boolean oldRowsGo = !(plan instanceof Plan.Alter);
        ModelCheck.note(
                table, ReplacedRows.afterStatement(table.partitions, now, statement.sql(), commitMicros, oldRowsGo));
        if (plan instanceof Plan.Alter alter) {
            alter(table, alter);
        } else if (plan instanceof Plan.Rebuild rebuild) {
            remedies.rebuild(table, rebuild.reason(), rebuild.after());
        } else {
            remedies.truncate(table);
        }
    }

    /** The table now, where a statement's text does not tell all that it did. Null elsewhere, or if it is gone. */
    private @Nullable CatalogTable onOceanBase(TableDraft table) {
        return dialect == Dialect.OCEANBASE
                ? catalog.tableAfterReplay(table.name).orElse(null)
                : null;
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
