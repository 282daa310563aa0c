package io.oceanid.cdc.table;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.oceanid.cdc.JobHost;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.cdc.checkpoint.Ownership;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.doris.DorisTable;
import io.oceanid.source.catalog.Catalog;
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.types.Column;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.Failure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Checks a table's place in Doris for what would go wrong there without an error. */
public final class TargetCheck {
    private final Ledger ledger;
    private final Catalog catalog;
    private final Mappings mappings;
    private final Targets targets;
    private final Remedies remedies;

    /** One listing serves many tables. A stale id costs a second look, or is noticed by the next refresh. */
    private final Supplier<Map<String, String>> recentIds;

    public TargetCheck(Ledger ledger, Catalog catalog, Mappings mappings, Targets targets, Remedies remedies) {
        this.ledger = ledger;
        this.catalog = catalog;
        this.mappings = mappings;
        this.targets = targets;
        this.remedies = remedies;
        recentIds = Suppliers.memoizeWithExpiration(targets.database()::ids, 5, TimeUnit.SECONDS);
    }

    /** Whether {@link #enforce} would find nothing to do. Safe on any thread. */
    public boolean passes(TableState table) {
        targets.permitted(table.target(), JobHost.Privilege.LOAD);
        return targets.database()
                .describe(table.destination())
                .filter(actual -> !replaced(table, actual, id(table, actual))
                        && !targets.misspelled(table, actual)
                        && actual.misfit(mappings.loaded(table).dorisColumns()).isEmpty())
                .isPresent();
    }

    /** Doris lists all its tables for each id, so it is asked again only if the listing differs from the checkpoint. */
    private String id(TableState table, DorisTable actual) {
        String listed = recentIds.get().get(actual.name());
        return listed != null && listed.equals(table.targetId())
                ? listed
                : targets.database().id(actual);
    }

    /** Comes before the job's own changes to the table, which may spell a column anew. No load may be in flight. */
    void checkPastLoads(String name) {
        TableState table = ledger.table(name);
        if (targets.hasDestination(table)
                && targets.find(table.destination())
                        .filter(actual -> targets.misspelled(table, actual))
                        .isPresent()) {
            ledger.commitTable(
                    name,
                    draft -> remedies.noteDifference(
                            draft,
                            "Doris table " + targets.qualified(draft.target)
                                    + " changed the letter case of a column, so rows may have lost values"));
        }
        targets.forgetDestination(table);
    }

    /** Brings the table's state in line with Doris, or throws. No load to the table may be in flight. */
    public void enforce(String name) {
        TableState table = ledger.table(name);
        if (!table.phase().synced() || table.phase() == Phase.WAITING) {
            return;
        }
        targets.permitted(table.target(), JobHost.Privilege.LOAD);
        Optional<DorisTable> found = targets.find(table.destination());
        if (found.isEmpty()) {
            ledger.commitTable(name, draft -> draft.leave(Phase.WAITING, "its Doris table was dropped"));
            return;
        }
        DorisTable actual = found.get();
        String id = id(table, actual);
        ledger.commitTable(name, draft -> {
            if (replaced(table, actual, id)) {
                draft.ownership = Ownership.NONE;
                remedies.noteDifference(
                        draft,
                        "Doris table " + targets.qualified(draft.target)
                                + " was replaced by one that the job did not load");
            }
            if (draft.shadow == null) {
                draft.targetId = id;
            }
        });
        List<DorisColumn> wanted =
                mappings.wanted(table, requireNonNull(table.model())).dorisColumns();
        List<String> lacking = lacking(table, actual, wanted);
        Optional<String> misfit = actual.misfit(wanted.stream()
                .filter(column -> !lacking.contains(column.name()))
                .toList());
        if (misfit.isEmpty()) {
            ledger.commitTable(name, draft -> draft.lacking = lacking);
        } else if (fitsTheCatalog(table, actual)) {
            ledger.commitTable(
                    name, draft -> draft.leave(Phase.WAITING, "its Doris table was altered ahead of the binlog"));
        } else {
            // Mending the table's layout does not bring back the values that it has lost.
            ledger.commitTable(name, draft -> {
                if (draft.difference.isEmpty() && draft.counters.rows() > 0) {
                    remedies.noteDifference(
                            draft,
                            "Doris table " + targets.qualified(draft.target)
                                    + " stopped fitting it, so rows may have lost values");
                }
            });
            throw Failure.needsPerson(misfit.get() + " Then RESUME JOB, or let RESYNC JOB replace the table.");
        }
    }

    private boolean replaced(TableState table, DorisTable actual, String actualId) {
        String known = table.targetId();
        boolean unmarked = table.ownership() == Ownership.CREATED
                && !Targets.marked(ledger.current().job(), actual);
        return table.shadow() == null && known != null && (unmarked || !TargetIds.match(known, actual, actualId));
    }

    /** Missing columns that do no harm: a person dropped or renamed them as the source did, or DDL is ignored. */
    private List<String> lacking(TableState table, DorisTable actual, List<DorisColumn> wanted) {
        List<String> missing = wanted.stream()
                .filter(column -> !column.key() && actual.column(column.name()).isEmpty())
                .map(DorisColumn::name)
                .toList();
        if (missing.isEmpty() || remedies.ignoresSchemaChanges()) {
            return missing;
        }
        List<Column> now = catalog.table(table.name())
                .map(source -> source.model().columns())
                .orElse(List.of());
        return missing.stream()
                .filter(name -> now.stream().noneMatch(column -> column.name().equalsIgnoreCase(name)))
                .toList();
    }

    private boolean fitsTheCatalog(TableState table, DorisTable actual) {
        return catalog.table(table.name())
                .map(CatalogTable::model)
                .filter(model -> mappings.problem(table, model).isEmpty()
                        && actual.misfit(mappings.wanted(table, model).dorisColumns())
                                .isEmpty())
                .isPresent();
    }
}
