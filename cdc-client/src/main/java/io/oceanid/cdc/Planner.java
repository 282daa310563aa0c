package io.oceanid.cdc;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.checkpoint.Checkpoint;
import io.oceanid.cdc.checkpoint.Edit;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.cdc.checkpoint.Ownership;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.checkpoint.TableDraft;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.cdc.table.Discovery;
import io.oceanid.cdc.table.FirstTables;
import io.oceanid.cdc.table.StartPoint;
import io.oceanid.cdc.table.TableScope;
import io.oceanid.cdc.table.TableServices;
import io.oceanid.doris.Doris;
import io.oceanid.doris.DorisTable;
import io.oceanid.doris.TableDefinition;
import io.oceanid.source.Source;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.binlog.StartOffset;
import io.oceanid.source.catalog.Catalog;
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.types.Failure;
import io.oceanid.types.TableModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The checks of CREATE JOB and ALTER JOB, and the checkpoint they lead to. Changes nothing in Doris. */
final class Planner {
    private static final int START_POINT_ATTEMPTS = 5;

    private final JobSpec spec;
    private final Catalog catalog;
    private final Binlog binlog;
    private final Ledger ledger;
    private final TableServices tables;

    Planner(JobSpec spec, Source source, Doris doris, JobHost host, Checkpoint start) {
        this.spec = spec;
        binlog = new Binlog(source);
        ledger = new Ledger(start, unsaved -> {});
        tables = TableServices.of(spec, source, binlog, doris, host, ledger);
        catalog = new Catalog(source, tables.scope()::contains);
    }

    JobPlan create() {
        StartPoint point = spec.beginsWithSnapshot() ? null : steadyStartPoint();
        Map<String, CatalogTable> source = point == null ? catalog.tables() : point.tables();
        String database = spec.source().database();
        if (source.isEmpty()) {
            throw Failure.needsPerson("No tables found in database " + database + ". Check its name, and that user "
                    + spec.source().user() + " has SELECT on it.");
        }
        tables.scope().requireKnownNames(source, null);
        List<String> warnings = admit(source, source.keySet());
        if (ledger.current().tablesIn(Phase.WAITING).isEmpty()) {
            throw Failure.needsPerson("Can not found match table in database " + database + ". "
                    + (warnings.isEmpty() ? "exclude_tables leaves none." : String.join(" ", warnings)));
        }
        ledger.commit(edit -> edit.base()
                .tablesIn(Phase.WAITING)
                .forEach(table -> claimTarget(
                        edit.table(table.name()),
                        requireNonNull(source.get(table.name())).model())));
        tables.scope()
                .unknownExclusions(source.keySet())
                .forEach(name -> warnings.add(
                        "exclude_tables names " + name + ", and database " + database + " has no such table now."));
        List<TableDefinition> missing = FirstTables.pending(spec, ledger.current());
        requireMergeable(missing);
        if (point != null) {
            ledger.commit(edit -> {
                for (TableState table : edit.base().tablesIn(Phase.WAITING)) {
                    TableDraft draft = edit.table(table.name());
                    draft.phase = Phase.STREAM;
                    draft.feeds(tables.mappings().loaded(table).dorisColumns());
                }
                startAt(edit, spec.offset(), point);
            });
        }
        return new JobPlan(
                ledger.current(),
                missing.stream().map(tables.targets().database()::createSql).toList(),
                warnings);
    }

    Checkpoint alter(JobSpec before, @Nullable StartOffset offset) {
        BinlogPosition position = ledger.current().earliestPosition();
        if (offset == null
                && position != null
                && !before.source().jdbcUrl().equals(spec.source().jdbcUrl())) {
            binlog.requireSameStream(position);
        }
        if (!before.scope().equals(spec.scope())) {
            rescope(before);
        }
        if (offset != null) {
            moveTo(offset);
        }
        return ledger.current();
    }

    private void rescope(JobSpec before) {
        Map<String, CatalogTable> source = catalog.tables();
        tables.scope().requireKnownNames(source, before.scope());
        ledger.commit(edit -> edit.base().tables().values().stream()
                .filter(table -> !tables.scope().contains(table.name()))
                .forEach(table -> {
                    if (table.fed().isEmpty() && table.ownership() == Ownership.NONE) {
                        edit.forget(table.name());
                    } else {
                        edit.table(table.name()).leave(Phase.REMOVED, "ALTER JOB took it out of the job");
                        edit.table(table.name()).question = "";
                    }
                }));
        TableScope old = new TableScope(
                before.scope(), before.source(), ledger.current().job().namesIgnoreCase());
        Map<String, CatalogTable> added = new TreeMap<>(source);
        added.keySet()
                .removeIf(name -> ledger.current().tables().containsKey(name)
                        && ledger.table(name).phase() != Phase.REMOVED
                        && !(ledger.table(name).phase() == Phase.SKIPPED
                                && tables.scope().named(name)
                                && !old.named(name)));
        admit(added, source.keySet());
    }

    private void moveTo(StartOffset offset) {
        if (ledger.current().job().position() == null) {
            throw Failure.needsPerson(
                    "Job " + spec.name()
                            + " has not finished its snapshot, so it has no binlog position to move. RESUME it, or RESYNC it to start again.");
        }
        StartPoint point = steadyStartPoint();
        ledger.commit(edit -> {
            startAt(edit, offset, point);
            BinlogPosition next = requireNonNull(edit.job().position);
            for (TableState table : edit.base().tables().values()) {
                if (table.phase().synced() && table.phase() != Phase.WAITING) {
                    move(
                            edit.table(table.name()),
                            point.tables().get(table.name()),
                            !edit.base().positionOf(table).reached(next));
                }
            }
        });
    }

    /** @param skips whether the new offset lies past changes that the table has not read */
    private void move(TableDraft table, @Nullable CatalogTable now, boolean skips) {
        if (table.phase != Phase.STREAM
                || table.shadow != null
                || now == null
                || tables.mappings().problem(table.state(), now.model()).isPresent()) {
            table.leave(Phase.WAITING, "ALTER JOB moved the offset while it was being loaded or changed");
        } else if (skips
                && !requireNonNull(table.model).sameShape(now.model())
                && tables.remedies().obstacle(table.state()).isEmpty()) {
            table.leave(Phase.WAITING, "ALTER JOB moved the offset, and its shape has changed since the old one");
        } else {
            table.model = now.model();
            table.position = null;
            if (skips) {
                tables.remedies().noteDifference(table, "ALTER JOB moved the offset past changes that were never read");
            }
        }
    }

    private void startAt(Edit edit, StartOffset offset, StartPoint point) {
        boolean now = offset == StartOffset.Word.LATEST;
        edit.job().position = now ? point.watermark() : binlog.resolve(offset);
        edit.job().modelsAt = now ? null : point.watermark();
    }

    private StartPoint steadyStartPoint() {
        for (int attempt = 1; ; attempt++) {
            StartPoint point = StartPoint.take(catalog, binlog);
            List<String> changing =
                    point.changing().stream().filter(tables.scope()::contains).toList();
            if (changing.isEmpty()) {
                return point;
            }
            if (attempt == START_POINT_ATTEMPTS) {
                throw Failure.needsPerson("Table " + tables.scope().qualified(changing.get(0))
                        + " keeps changing its shape. Try again when its DDL has ended.");
            }
        }
    }

    /** Adds the candidates that are in scope, and returns a warning for each that is skipped. */
    private List<String> admit(Map<String, CatalogTable> candidates, Set<String> sourceTables) {
        TableScope scope = tables.scope();
        List<String> warnings = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        List<String> keyless = new ArrayList<>();
        ledger.commit(edit -> new TreeMap<>(candidates).forEach((name, source) -> {
            if (!scope.contains(name)) {
                return;
            }
            TableDraft table = edit.tableOrNew(name, scope.target(name));
            Optional<String> problem = tables.eligibility().problem(table.state(), source.model(), sourceTables);
            if (problem.isEmpty()) {
                tables.eligibility()
                        .targetProblem(table.state(), source.model())
                        .ifPresent(refusals::add);
                Discovery.takeUp(table, tables.remedies());
            } else if (!scope.named(name)) {
                table.leave(Phase.SKIPPED, problem.get());
                warnings.add(problem.get());
            } else if (source.model().primaryKey().isEmpty()) {
                keyless.add(name);
            } else {
                refusals.add(problem.get());
            }
        }));
        if (!keyless.isEmpty()) {
            refusals.add(
                    0,
                    "The following tables do not have primary key defined: " + String.join(", ", keyless)
                            + ". Add one, or take the table out of include_tables.");
        }
        if (!refusals.isEmpty()) {
            throw Failure.needsPerson(refusals.stream().distinct().collect(Collectors.joining(" ")));
        }
        return warnings;
    }

    private void claimTarget(TableDraft table, TableModel model) {
        Optional<DorisTable> actual = tables.targets().database().describe(table.target);
        table.model = model;
        table.ownership = actual.isEmpty() ? Ownership.CREATED : Ownership.NONE;
        table.targetId = actual.map(tables.targets().database()::id).orElse(null);
    }

    /** Source tables that share a new target have to fit it as they would a table that exists. */
    private void requireMergeable(List<TableDefinition> missing) {
        Map<String, DorisTable> planned = new HashMap<>();
        missing.forEach(
                table -> planned.put(table.name(), new DorisTable(table.name(), true, table.columns(), "", "", false)));
        for (TableState table : ledger.current().tablesIn(Phase.WAITING)) {
            Optional<String> misfit = Optional.ofNullable(planned.get(table.target()))
                    .flatMap(target ->
                            target.misfit(tables.mappings().loaded(table).dorisColumns()));
            if (misfit.isPresent()) {
                throw Failure.needsPerson("Table " + tables.scope().qualified(table.name())
                        + " does not fit the other tables merged into " + table.target()
                        + ". Create a Doris table that holds them all first. " + misfit.get());
            }
        }
    }
}
