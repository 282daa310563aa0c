package io.oceanid.cdc.table;

import io.oceanid.cdc.JobHost;
import io.oceanid.cdc.checkpoint.Intent;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.cdc.checkpoint.Ownership;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.checkpoint.SnapshotProgress;
import io.oceanid.cdc.checkpoint.TableDraft;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.doris.DorisTable;
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.source.catalog.KnownPartitions;
import io.oceanid.types.Column;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.TableModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Takes waiting tables to the start of their snapshot: a model, a position and a Doris table to load. */
public final class TableStarter {
    private final Ledger ledger;
    private final Supplier<StartPoint> startPoints;
    private final Mappings mappings;
    private final Eligibility eligibility;
    private final Targets targets;
    private final Shadows shadows;
    private final Remedies remedies;

    public TableStarter(
            Ledger ledger,
            Supplier<StartPoint> startPoints,
            Mappings mappings,
            Eligibility eligibility,
            Targets targets,
            Shadows shadows,
            Remedies remedies) {
        this.ledger = ledger;
        this.startPoints = startPoints;
        this.mappings = mappings;
        this.eligibility = eligibility;
        this.targets = targets;
        this.shadows = shadows;
        this.remedies = remedies;
    }

    /** Returns the started tables whose Doris table was not made to measure; settle those before they are read. */
    public List<String> startWaiting() {
        List<TableState> waiting = ledger.current().tablesIn(Phase.WAITING).stream()
                .filter(table -> remedies.limit().isDue(table.name()))
                .toList();
        if (waiting.isEmpty()) {
            return List.of();
        }
        ledger.raiseQuestions();
        StartPoint point = startPoints.get();
        if (ledger.current().tables().values().stream()
                .anyMatch(table -> table.position() != null
                        || (table.phase() == Phase.WAITING
                                && !table.fed().isEmpty()
                                && table.ownership() != Ownership.HANDED))) {
            ledger.commit(edit -> edit.job().oneInstant = false);
        }
        List<String> unchecked = new ArrayList<>();
        for (TableState table : waiting) {
            if (!point.changing().contains(table.name()) && start(table, point)) {
                unchecked.add(table.name());
            }
            ledger.raiseQuestions();
        }
        return unchecked;
    }

    /** Returns whether the table has started and needs settling. */
    private boolean start(TableState table, StartPoint point) {
        String name = table.name();
        CatalogTable source = point.tables().get(name);
        if (source == null) {
            ledger.commitTable(name, draft -> draft.leave(Phase.DROPPED, "it is gone from the source"));
            return false;
        }
        TableModel model = source.model();
        Optional<String> problem = eligibility
                .problem(table, model, point.tables().keySet())
                .or(() -> eligibility.targetProblem(table, model));
        if (problem.isPresent()) {
            ledger.commitTable(name, draft -> remedies.skip(draft, problem.get()));
            return false;
        }
        if (askAboutExcludedColumns(table, model)) {
            return false;
        }
        if (!remedies.limit().tryStart(name, model)) {
            ledger.commitTable(name, draft -> {
                draft.model = model;
                remedies.stop(
                        draft, RebuildLimit.MAX_UNFINISHED + " rebuilds in a row had to start again", draft.reason);
            });
            return false;
        }
        List<DorisColumn> columns = mappings.wanted(table, model).dorisColumns();
        boolean inPlace = !prepareDestination(table, columns);
        ledger.commitTable(name, draft -> {
            if (inPlace) {
                reloadInPlace(draft);
            }
            if (draft.shadow == null) {
                draft.feeds(columns);
            }
            draft.phase = Phase.SNAPSHOT;
            draft.snapshotted = true;
            draft.model = model;
            draft.partitions = KnownPartitions.of(source);
            draft.position = point.watermark();
            draft.snapshot = SnapshotProgress.start(point.watermark(), source.estimatedRows());
        });
        return inPlace || !targets.sharers(table).isEmpty();
    }

    /** Returns false if the snapshot has to go over rows that an earlier one left. */
    private boolean prepareDestination(TableState table, List<DorisColumn> columns) {
        shadows.drop(table.name());
        targets.forgetDestination(table);
        Optional<DorisTable> actual = targets.find(table.target());
        if (actual.isEmpty()) {
            create(table, columns);
            return true;
        }
        boolean firstLoad = table.fed().isEmpty() && table.ownership() != Ownership.HANDED;
        boolean asPlanned = table.ownership() == Ownership.NONE
                || !targets.sharers(table).isEmpty()
                || (actual.get().misfit(columns).isEmpty()
                        && actual.get().columns().stream()
                                .map(DorisColumn::type)
                                .toList()
                                .equals(columns.stream().map(DorisColumn::type).toList()));
        if (firstLoad && asPlanned) {
            recordId(table, actual.get());
            return true;
        }
        if (firstLoad
                ? targets.notOwned(table).isPresent()
                : remedies.obstacle(table).isPresent()) {
            return false;
        }
        if (firstLoad) {
            // The source changed after CREATE JOB made the table, so its columns are the job's, not a user's.
            ledger.commitTable(table.name(), draft -> draft.feeds(createdColumns(table)));
        }
        shadows.create(table.name(), columns);
        return true;
    }

    private List<DorisColumn> createdColumns(TableState table) {
        TableModel planned = table.model();
        return planned == null ? List.of() : mappings.wanted(table, planned).dorisColumns();
    }

    private void create(TableState table, List<DorisColumn> columns) {
        ledger.commitTable(table.name(), draft -> {
            draft.ownership = Ownership.CREATED;
            draft.targetId = null;
            if (!draft.fed.isEmpty()) {
                draft.fed.clear();
                draft.difference = "";
            }
        });
        targets.permitted(table.target(), JobHost.Privilege.CREATE).create(targets.definition(table.target(), columns));
        recordId(table, targets.describe(table.target()));
    }

    private void recordId(TableState table, DorisTable actual) {
        String id = targets.database().id(actual);
        ledger.commitTable(table.name(), draft -> draft.targetId = id);
    }

    private void reloadInPlace(TableDraft table) {
        if (table.difference.isEmpty() && !table.fed.isEmpty()) {
            remedies.noteDifference(table, "it was snapshotted over its old rows, so rows deleted meanwhile remain");
        }
        if (table.ownership == Ownership.HANDED) {
            table.ownership = Ownership.NONE;
        }
        if (!remedies.ignoresSchemaChanges()) {
            table.intents.add(Intent.of(Intent.Action.ADD_MISSING_COLUMNS));
        }
    }

    /**
     * A rename that never reached the job, as under gh-ost, would bring an excluded column into Doris under its new
     * name. The new columns stay out, and the job says so.
     */
    private boolean askAboutExcludedColumns(TableState table, TableModel now) {
        TableModel before = table.model();
        if (before == null) {
            return false;
        }
        Set<String> excluded = mappings.excluded(table);
        List<String> vanished =
                namesOnlyIn(before, now).stream().filter(excluded::contains).toList();
        List<String> appeared = namesOnlyIn(now, before).stream()
                .filter(name -> !excluded.contains(name) && !now.primaryKey().contains(name))
                .toList();
        if (vanished.isEmpty() || appeared.isEmpty()) {
            return false;
        }
        ledger.commitTable(table.name(), draft -> {
            draft.excluded.addAll(appeared);
            draft.question = "Table " + now.qualifiedName() + " lost the excluded column " + String.join(", ", vanished)
                    + " and gained " + String.join(", ", appeared)
                    + ", which may be the same data. RESUME JOB goes on with the new columns excluded too; to sync them, create the job anew.";
        });
        return true;
    }

    private static List<String> namesOnlyIn(TableModel one, TableModel other) {
        return one.columns().stream()
                .map(Column::name)
                .filter(name -> other.columns().stream()
                        .noneMatch(column -> column.name().equalsIgnoreCase(name)))
                .toList();
    }
}
