package io.oceanid.cdc.table;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.JobHost.Privilege;
import io.oceanid.cdc.checkpoint.Intent;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.cdc.checkpoint.Ownership;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.checkpoint.SnapshotProgress;
import io.oceanid.cdc.checkpoint.TableDraft;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.doris.DorisDatabase;
import io.oceanid.doris.DorisTable;
import io.oceanid.schema.AlterStep;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.types.DorisColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out stored intents, one checkpoint each. The caller makes sure that no load to the table is in flight. */
public final class Intents {
    private static final Logger LOG = LoggerFactory.getLogger(Intents.class);

    private final Ledger ledger;
    private final Binlog binlog;
    private final Mappings mappings;
    private final Targets targets;
    private final Remedies remedies;

    public Intents(Ledger ledger, Binlog binlog, Mappings mappings, Targets targets, Remedies remedies) {
        this.ledger = ledger;
        this.binlog = binlog;
        this.mappings = mappings;
        this.targets = targets;
        this.remedies = remedies;
    }

    public void apply(String name) {
        ledger.raiseQuestions();
        for (TableState table = ledger.table(name); !table.intents().isEmpty(); table = ledger.table(name)) {
            Intent intent = table.intents().get(0);
            Consumer<TableDraft> outcome = send(table, intent);
            record(name, outcome);
            ledger.raiseQuestions();
        }
    }

    private void record(String name, Consumer<TableDraft> outcome) {
        ledger.commit(edit -> {
            TableDraft draft = edit.table(name);
            draft.intents.remove(0);
            outcome.accept(draft);
            if (draft.phase == Phase.SNAPSHOT && draft.position == null) {
                draft.position = edit.job().position;
            }
        });
    }

    private Consumer<TableDraft> send(TableState table, Intent intent) {
        Optional<DorisTable> actual = targets.database().describe(table.destination());
        if (intent.action() != Intent.Action.SWAP && actual.isEmpty()) {
            return draft -> draft.leave(Phase.WAITING, "its Doris table was dropped");
        }
        if (actual.isPresent() && addsRefusedName(table, intent, actual.get())) {
            // Its next start skips the table, with the remedy, unless the source has dropped that name again.
            return draft -> draft.leave(Phase.WAITING, "Doris cannot hold the name of a new column");
        }
        return switch (intent.action()) {
            case ALTER -> alter(table, requireNonNull(intent.step()));
            case ADD_MISSING_COLUMNS -> addMissingColumns(table);
            case TRUNCATE -> truncate(table);
            case SWAP -> swap(table);
            case RELOAD -> reload(table);
        };
    }

    private boolean addsRefusedName(TableState table, Intent intent, DorisTable actual) {
        List<DorisColumn> named = switch (intent.action()) {
            case ALTER -> {
                AlterStep step = requireNonNull(intent.step());
                yield step.action() == AlterStep.Action.DROP ? List.of() : List.of(step.column());
            }
            case ADD_MISSING_COLUMNS ->
                mappings.wanted(table, requireNonNull(table.model())).dorisColumns();
            default -> List.of();
        };
        List<DorisColumn> added = named.stream()
                .filter(column -> actual.column(column.name()).isEmpty())
                .toList();
        return !added.isEmpty()
                && targets.database()
                        .nameProblem(table.name(), table.target(), added)
                        .isPresent();
    }

    private Consumer<TableDraft> alter(TableState table, AlterStep step) {
        if (!targets.permitted(table.target(), Privilege.ALTER).alter(table.destination(), step)) {
            if (addedByOthers(table, step)) {
                return draft -> {
                    draft.fed.add(step.name());
                    if (!draft.intents.contains(Intent.of(Intent.Action.RELOAD))) {
                        draft.intents.add(Intent.of(Intent.Action.RELOAD));
                    }
                };
            }
            return draft -> {
                draft.intents.removeIf(intent -> intent.action() == Intent.Action.ALTER);
                remedies.rebuild(draft, "Doris cannot alter column " + step.name() + " in place", draft.model);
            };
        }
        LOG.info("Doris table {}: {} column {}", targets.qualified(table.destination()), step.action(), step.name());
        return draft -> {
            if (draft.shadow == null) {
                draft.applied(describe(step));
                draft.fed.remove(step.name());
                if (step.action() != AlterStep.Action.DROP) {
                    draft.fed.add(step.column().name());
                }
            }
        };
    }

    private static String describe(AlterStep step) {
        return step.action() + " COLUMN " + step.name()
                + switch (step.action()) {
                    case ADD, MODIFY -> " " + step.column().type().sql();
                    case RENAME -> " TO " + step.column().name();
                    case DROP -> "";
                };
    }

    /** A column with another default will do where the table cannot be rebuilt, since a reload fills its old rows. */
    private boolean addedByOthers(TableState table, AlterStep step) {
        return step.action() == AlterStep.Action.ADD
                && table.shadow() == null
                && targets.describe(table.target()).column(step.name()).isPresent()
                && remedies.obstacle(table).isPresent();
    }

    private Consumer<TableDraft> addMissingColumns(TableState table) {
        DorisTable actual = targets.describe(table.destination());
        List<DorisColumn> columns =
                mappings.wanted(table, requireNonNull(table.model())).dorisColumns();
        List<AlterStep> added = new ArrayList<>();
        for (DorisColumn column : columns) {
            if (!column.key() && actual.column(column.name()).isEmpty()) {
                // A refusal shows as a missing column in the check that follows.
                var step = new AlterStep(AlterStep.Action.ADD, column.name(), column);
                if (targets.permitted(table.target(), Privilege.ALTER).alter(table.destination(), step)) {
                    added.add(step);
                }
            }
        }
        return draft -> {
            added.forEach(step -> draft.applied(describe(step)));
            draft.feeds(columns);
        };
    }

    private Consumer<TableDraft> truncate(TableState table) {
        // A pause or a restart may lie between the intent and now.
        if (table.shadow() == null && remedies.obstacle(table).isPresent()) {
            return remedies::truncate;
        }
        targets.permitted(table.target(), Privilege.LOAD).truncate(table.destination());
        LOG.info("Doris table {} truncated", targets.qualified(table.destination()));
        return draft -> draft.applied("TRUNCATE");
    }

    private Consumer<TableDraft> swap(TableState table) {
        String shadow = table.destination();
        DorisDatabase database = targets.permitted(table.target(), Privilege.ALTER, Privilege.DROP);
        Optional<DorisTable> target = database.describe(table.target());
        if (target.isEmpty()) {
            return draft -> draft.leave(Phase.WAITING, "its Doris table was dropped");
        }
        if (database.describe(shadow).isPresent()) {
            if (targets.notOwned(table).isPresent()) {
                return draft -> remedies.rebuild(draft, draft.reason, null);
            }
            if (Shadows.outdated(database, table)) {
                return draft -> draft.leave(Phase.WAITING, "its Doris table was altered during the rebuild");
            }
            database.swap(table.target(), shadow);
            LOG.info("Doris table {} replaced by its rebuilt copy", targets.qualified(table.target()));
        } else if (!isFormerShadow(table, target.get())) {
            return draft -> draft.leave(Phase.WAITING, "its shadow table was dropped");
        }
        return swapped(table);
    }

    /** A shadow is gone after a swap that was not recorded, but also after a person has dropped it. */
    private boolean isFormerShadow(TableState table, DorisTable target) {
        String original = table.targetId();
        return Targets.marked(ledger.current().job(), target)
                && (original == null
                        || !TargetIds.match(original, target, targets.database().id(target)));
    }

    private Consumer<TableDraft> swapped(TableState table) {
        String id = targets.database().id(targets.describe(table.target()));
        return draft -> {
            draft.applied(draft.reason.isEmpty() ? "Rebuilt" : "Rebuilt: " + draft.reason);
            draft.check = null;
            draft.shadow = null;
            draft.ownership = draft.phase == Phase.WAITING ? Ownership.HANDED : Ownership.CREATED;
            draft.targetId = id;
            draft.fed.clear();
            draft.feeds(mappings.loaded(table).dorisColumns());
            if (draft.phase.synced()) {
                draft.reason = "";
                draft.difference = "";
            }
        };
    }

    /** The table keeps its position, so the deletes since then are still replayed. */
    private Consumer<TableDraft> reload(TableState table) {
        SnapshotProgress start =
                SnapshotProgress.start(binlog.lowWatermark(), table.counters().rows());
        return draft -> {
            draft.phase = Phase.SNAPSHOT;
            draft.snapshot = start;
            draft.snapshotted = true;
            draft.partial = false;
        };
    }
}
