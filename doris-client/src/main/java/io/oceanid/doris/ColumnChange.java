package io.oceanid.doris;

import io.oceanid.schema.AlterStep;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.sql.Quoting;
import java.util.List;
import java.util.Optional;

/**
 * Compares one schema change step with the table as it is now, to find whether the step is done and what SQL would do
 * it. This is needed because Doris has no IF [NOT] EXISTS for columns.
 */
record ColumnChange(AlterStep step) {
    boolean isDone(List<DorisColumn> columns) {
        DorisColumn wanted = step.column();
        Optional<DorisColumn> named = DorisTable.column(columns, step.name());
        return switch (step.action()) {
            // The default must match too: a column added by hand with another default gave the old rows other values.
            case ADD ->
                named.filter(actual ->
                                TypeFit.neverCorrupts(actual.type(), wanted.type()) && wanted.sameDefault(actual))
                        .isPresent();
            case DROP -> named.isEmpty();
            case RENAME ->
                DorisTable.column(columns, wanted.name()).isPresent()
                        && (named.isEmpty() || step.name().equalsIgnoreCase(wanted.name()));
            case MODIFY ->
                named.filter(actual -> TypeFit.covers(actual.type(), wanted.type()))
                        .isPresent();
        };
    }

    /** The ALTER TABLE clause for the step. Empty if the table is not in the state that the step starts from. */
    Optional<String> clause(List<DorisColumn> columns) {
        DorisColumn wanted = step.column();
        Optional<DorisColumn> named = DorisTable.column(columns, step.name());
        return switch (step.action()) {
            case ADD ->
                named.isPresent() ? Optional.empty() : Optional.of("ADD COLUMN " + DorisSql.column(wanted, false));
            case DROP -> named.map(actual -> "DROP COLUMN " + Quoting.name(actual.name()));
            case RENAME ->
                named.map(actual -> "RENAME COLUMN " + Quoting.name(actual.name()) + " " + Quoting.name(wanted.name()));
            // Doris refuses a MODIFY that does not restate the default, and forgets a comment that is not restated.
            case MODIFY ->
                named.map(actual -> new DorisColumn(
                                actual.name(),
                                wanted.type(),
                                actual.key(),
                                actual.nullable(),
                                actual.defaultValue(),
                                actual.comment()))
                        .map(restated -> "MODIFY COLUMN " + DorisSql.column(restated, true));
        };
    }
}
