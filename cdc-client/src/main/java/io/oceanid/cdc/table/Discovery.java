package io.oceanid.cdc.table;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.checkpoint.Checkpoint;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.cdc.checkpoint.Ownership;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.checkpoint.TableDraft;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.types.Column;
import io.oceanid.types.TableModel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Brings tables into the job as they appear in the catalog, or become fit to be synced. */
public final class Discovery {
    private final Ledger ledger;
    private final TableScope scope;
    private final Eligibility eligibility;
    private final Remedies remedies;
    private final Targets targets;
    private final Mappings mappings;

    public Discovery(Ledger ledger, TableServices tables) {
        this.ledger = ledger;
        this.scope = tables.scope();
        this.eligibility = tables.eligibility();
        this.remedies = tables.remedies();
        this.targets = tables.targets();
        this.mappings = tables.mappings();
    }

    /** @param beforeReading the checkpoint as the catalog was read; a table dropped since would seem to be back */
    public void admit(Map<String, CatalogTable> catalog, Checkpoint beforeReading) {
        forgetVanished(catalog.keySet());
        ledger.commit(edit -> {
            catalog.forEach((name, source) -> {
                if (scope.contains(name) && !synced(edit.base(), name) && !synced(beforeReading, name)) {
                    consider(edit.tableOrNew(name, scope.target(name)), source.model(), catalog.keySet());
                }
            });
            for (TableState table : edit.base().tables().values()) {
                if (!table.phase().synced() && !catalog.containsKey(table.name())) {
                    if (table.fed().isEmpty() && table.ownership() == Ownership.NONE && !scope.named(table.name())) {
                        edit.forget(table.name());
                    } else if (table.phase() == Phase.SKIPPED) {
                        edit.table(table.name()).leave(Phase.DROPPED, "it is gone from the source");
                    }
                }
            }
        });
    }

    /** Nothing is left to say of a table that has left the job, once its Doris table is gone too. */
    private void forgetVanished(Set<String> sourceTables) {
        List<TableState> left = ledger.current().tables().values().stream()
                .filter(table -> table.phase() == Phase.REMOVED
                        || (table.phase() == Phase.DROPPED && !sourceTables.contains(table.name())))
                .filter(table -> table.shadow() == null && table.excluded().isEmpty() && !scope.named(table.name()))
                .toList();
        if (!left.isEmpty()) {
            Set<String> inDoris =
                    targets.database().tableNames().stream().map(targets::fold).collect(Collectors.toSet());
            ledger.commit(edit -> left.stream()
                    .filter(table -> !inDoris.contains(targets.fold(table.target())))
                    .forEach(table -> edit.forget(table.name())));
        }
    }

    private static boolean synced(Checkpoint checkpoint, String name) {
        TableState table = checkpoint.tables().get(name);
        return table != null && table.phase().synced();
    }

    private void consider(TableDraft table, TableModel model, Set<String> sourceTables) {
        if (table.fed.isEmpty()) {
            inheritExclusions(table, model);
        }
        TableState state = table.state();
        if (state.stopped() && model.sameShape(requireNonNull(state.model()))) {
            return;
        }
        Optional<String> problem =
                eligibility.problem(state, model, sourceTables).or(() -> eligibility.targetProblem(state, model));
        if (problem.isPresent()) {
            remedies.skip(table, problem.get());
        } else {
            takeUp(table, remedies);
        }
    }

    /**
     * Renaming or copying a table must not bring its excluded columns into Doris. A copy leaves no trace of its origin,
     * so a new table counts as one if it has most of the other's columns.
     */
    private void inheritExclusions(TableDraft table, TableModel model) {
        Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        model.columns().forEach(column -> columns.add(column.name()));
        for (TableState other : ledger.current().tables().values()) {
            TableModel original = other.model();
            if (original == null || other.name().equals(table.name)) {
                continue;
            }
            List<String> secret = mappings.excluded(other).stream()
                    .filter(name -> columns.contains(name)
                            && !table.excluded.contains(name)
                            && model.primaryKey().stream().noneMatch(name::equalsIgnoreCase))
                    .toList();
            if (!secret.isEmpty()
                    && 2
                                    * original.columns().stream()
                                            .map(Column::name)
                                            .filter(columns::contains)
                                            .count()
                            > original.columns().size()) {
                table.excluded.addAll(secret);
                table.difference = "Table " + scope.qualified(table.name) + " looks like table " + other.name()
                        + " renamed or copied, so it is synced without the excluded column " + String.join(", ", secret)
                        + ". To sync that too, give the table a job of its own.";
            }
        }
    }

    /** Sends an eligible table to its snapshot. One that the job has loaded before has stale rows to lose. */
    public static void takeUp(TableDraft table, Remedies remedies) {
        if (table.fed.isEmpty()) {
            table.leave(Phase.WAITING, "");
            return;
        }
        String reason = switch (table.phase) {
            case DROPPED -> "another table took its name in the source";
            case REMOVED -> "it was out of the job's scope for a time";
            default -> "it could not be synced for a time";
        };
        remedies.rebuild(table, reason, null);
    }
}
