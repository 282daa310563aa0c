package io.oceanid.doris;

import io.oceanid.types.DorisColumn;
import io.oceanid.types.DorisType;
import io.oceanid.types.sql.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A Doris table as it is now.
 *
 * @param columns the visible columns, keys first
 * @param createTime as Doris prints it, in a zone that can change; {@link DorisDatabase#id} tells tables apart
 * @param sequenced whether a sequence column, and not the order of loads, decides which row of a key wins
 */
public record DorisTable(
        String database,
        String name,
        boolean uniqueKey,
        List<DorisColumn> columns,
        String comment,
        String createTime,
        boolean sequenced,
        Partitions partitions) {
    private static final String RECREATE = "Drop or rename the table, so that the job creates it.";

    /** A table that has no partitions. */
    public DorisTable(
            String database,
            String name,
            boolean uniqueKey,
            List<DorisColumn> columns,
            String comment,
            String createTime,
            boolean sequenced) {
        this(database, name, uniqueKey, columns, comment, createTime, sequenced, Partitions.NONE);
    }

    public DorisTable withColumns(List<DorisColumn> others) {
        return new DorisTable(database, name, uniqueKey, others, comment, createTime, sequenced, partitions);
    }

    public Optional<DorisColumn> column(String name) {
        return column(columns, name);
    }

    static Optional<DorisColumn> column(List<DorisColumn> columns, String name) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /**
     * This table's spelling of each of these columns that it spells in another letter case, by the column's name. SQL
     * ignores the case of a column's name, but a load drops a member that is not spelled as the table has it.
     */
    public Map<String, String> spellings(List<DorisColumn> fed) {
        Map<String, String> own = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        columns.forEach(column -> own.put(column.name(), column.name()));
        return fed.stream()
                .map(DorisColumn::name)
                .filter(name -> !own.getOrDefault(name, name).equals(name))
                .collect(Collectors.toUnmodifiableMap(name -> name, name -> own.getOrDefault(name, name)));
    }

    /** All the {@link #misfits} as one text; empty if there are none. */
    public Optional<String> misfit(List<DorisColumn> wanted) {
        return Optional.of(String.join(" ", misfits(wanted))).filter(text -> !text.isEmpty());
    }

    /** Each reason why loading these columns would leave wrong rows without an error, with its remedy. */
    public List<String> misfits(List<DorisColumn> wanted) {
        List<String> problems = new ArrayList<>();
        List<String> key = keyNames(columns);
        List<String> wantedKey = keyNames(wanted);
        if (!uniqueKey) {
            problems.add("is not a Unique Key table, so it cannot follow updates and deletes. " + RECREATE);
        } else if (!caseless(key).equals(caseless(wantedKey))) {
            problems.add("has the key (" + String.join(", ", key) + "), but the source's primary key is ("
                    + String.join(", ", wantedKey) + "). " + RECREATE);
        }
        if (sequenced) {
            problems.add(
                    "has a sequence column, so Doris would ignore deletes, and updates that lower it. " + RECREATE);
        }
        for (DorisColumn column : wanted) {
            DorisColumn actual = column(column.name()).orElse(null);
            if (actual == null && !column.key()) {
                problems.add("has no column " + column.name() + ", so its values would be lost. Run "
                        + alter("ADD COLUMN " + DorisSql.column(column, false))
                        + " in Doris, or list the column in exclude_columns.");
            } else if (actual != null && !TypeFit.neverCorrupts(actual.type(), column.type())) {
                String found = actual.type().kind() == DorisType.Kind.OTHER
                        ? "another type"
                        : actual.type().sql();
                problems.add("holds column " + column.name() + " as " + found + ", which would change the source's"
                        + " values without an error. " + retyping(actual, column.type(), actual.nullable()));
            }
        }
        return problems.stream()
                .map(problem -> "Doris table " + name + " " + problem)
                .toList();
    }

    String retyping(DorisColumn column, DorisType type, boolean nullable) {
        return "Run " + modify(column, type, nullable) + " in Doris, or drop the table so that the job creates it.";
    }

    /** The statement that changes a column, for a remedy. Doris wants its default and its comment restated. */
    String modify(DorisColumn column, DorisType type, boolean nullable) {
        return alter("MODIFY COLUMN "
                + DorisSql.column(
                        new DorisColumn(
                                column.name(), type, column.key(), nullable, column.defaultValue(), column.comment()),
                        true));
    }

    String alter(String clause) {
        return "ALTER TABLE " + Quoting.table(database, name) + " " + clause;
    }

    static List<String> keyNames(List<DorisColumn> columns) {
        return columns.stream().filter(DorisColumn::key).map(DorisColumn::name).toList();
    }

    /** A set that compares as Doris compares column names. */
    static Set<String> caseless(List<String> names) {
        Set<String> set = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        set.addAll(names);
        return set;
    }
}
