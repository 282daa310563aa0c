package io.oceanid.cdc.table;

import io.oceanid.cdc.JobHost;
import io.oceanid.cdc.checkpoint.Ownership;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.doris.DorisTable;
import io.oceanid.types.Column;
import io.oceanid.types.Dialect;
import io.oceanid.types.Failure;
import io.oceanid.types.SourceType;
import io.oceanid.types.TableModel;
import io.oceanid.types.binlog.ObBinlogLimits;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether a table can be synced. */
public final class Eligibility {
    private final TableScope scope;
    private final Mappings mappings;
    private final Targets targets;
    private final Dialect dialect;

    public Eligibility(TableScope scope, Mappings mappings, Targets targets, Dialect dialect) {
        this.dialect = dialect;
        this.scope = scope;
        this.mappings = mappings;
        this.targets = targets;
    }

    /**
     * Why the source table cannot be mirrored under its target's name; empty if it can.
     *
     * @param sourceTables the names of all tables in the source database
     */
    public Optional<String> problem(TableState table, TableModel model, Collection<String> sourceTables) {
        String subject = "Table " + scope.qualified(table.name());
        // Between the two renames of a cut-over, the source has the working copies and not their table.
        if (scope.isHelperTable(table.name(), () -> Stream.concat(sourceTables.stream(), targets.everFed().stream()))) {
            return Optional.of(
                    subject
                            + " is the working copy of an online schema change, and is not mirrored. Name it in include_tables if it should be.");
        }
        Optional<String> twin = sourceTables.stream()
                .filter(other -> !other.equals(table.name())
                        && table.target().equals(table.name())
                        && table.fed().isEmpty())
                .filter(other -> targets.fold(other).equals(targets.fold(table.name())))
                .filter(other -> scope.contains(other) && scope.target(other).equals(other))
                .findFirst();
        if (twin.isPresent()) {
            return Optional.of(subject + " and table " + twin.get()
                    + " differ only in letter case, which this Doris ignores. Give one of them a target_table.");
        }
        for (Column column : model.columns()) {
            if (dialect == Dialect.OCEANBASE && column.type().kind() == SourceType.Kind.UNKNOWN) {
                return Optional.of(
                        subject + " cannot be synced. Its column " + column.name() + " has type "
                                + column.type().labels().get(0)
                                + ", for which OBBinlog writes rows that cannot be read, even"
                                + " if the column is excluded. Move the column to a table of its own, or leave the table out of the job.");
            }
        }
        Optional<String> roundedKey =
                dialect == Dialect.OCEANBASE ? ObBinlogLimits.keyProblem(model) : Optional.empty();
        if (roundedKey.isPresent()) {
            return Optional.of(
                    subject + " cannot be synced: " + roundedKey.get()
                            + ", so the binlog does not say which row changed. Make the column DOUBLE or DECIMAL, or leave the table out of the job.");
        }
        return mappings.problem(table, model)
                .or(() -> targets.database()
                        .nameProblem(
                                table.name(),
                                table.target(),
                                mappings.wanted(table, model).dorisColumns())
                        .map(problem -> subject + " cannot be synced. " + problem));
    }

    /** Why the job may not begin to load an eligible table into its target as that is now; empty if it may. */
    public Optional<String> targetProblem(TableState table, TableModel model) {
        Optional<DorisTable> actual = targets.database().describe(table.target());
        try {
            targets.permitted(table.target(), JobHost.Privilege.LOAD);
            if (actual.isEmpty()) {
                targets.permitted(table.target(), JobHost.Privilege.CREATE);
                return Optional.empty();
            }
        } catch (Failure denied) {
            if (denied.retryable()) {
                throw denied;
            }
            return Optional.of(denied.getMessage());
        }
        if (!table.fed().isEmpty() || table.ownership() != Ownership.NONE) {
            return Optional.empty();
        }
        return actual.get().misfit(mappings.wanted(table, model).dorisColumns());
    }
}
