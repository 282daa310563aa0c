package io.oceanid.cdc.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.oceanid.cdc.work.Workers;
import io.oceanid.doris.Doris;
import io.oceanid.doris.DorisDatabase;
import io.oceanid.doris.RowStatements;
import io.oceanid.source.SlowQueries;
import io.oceanid.source.Source;
import io.oceanid.source.snapshot.PlainReader;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.Failure;
import io.oceanid.types.RowKey;
import io.oceanid.types.Shaping;
import io.oceanid.types.TableMapping;
import io.oceanid.types.sql.Quoting;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Queries the rows that a Doris table holds for one source table. Values are as Doris prints them. */
public final class DorisRows {
    private static final Logger LOG = LoggerFactory.getLogger(DorisRows.class);

    /** Doris pushes no more than 1,024 values of one column down to its storage. */
    public static final int VALUES_PER_LIST = 1000;

    /** Each composite key deepens the expression, and Doris limits that depth. */
    private static final int COMPOSITE_KEYS_PER_PROBE = 200;

    private final DorisDatabase database;
    private final TableMapping mapping;
    private final String table;
    private final String what;
    private final List<DorisColumn> keys;
    private final String keyNames;

    public DorisRows(Doris doris, String database, String name, TableMapping mapping) {
        this.database = doris.database(database);
        this.mapping = mapping;
        table = Quoting.table(database, name);
        what = "read Doris table " + database + "." + name;
        keys = mapping.mirroredColumns().subList(0, mapping.keyColumns().size());
        keyNames = keys.stream().map(key -> Quoting.name(key.name())).collect(Collectors.joining(", "));
    }

    public List<DorisColumn> keyColumns() {
        return keys;
    }

    /** Gives the values of some expressions for each of the keys that the table has. */
    public void read(
            Collection<RowKey> wanted, List<String> expressions, BiConsumer<RowKey, List<@Nullable String>> rows) {
        String selected =
                Stream.concat(Stream.of(keyNames), expressions.stream()).collect(Collectors.joining(", "));
        for (List<RowKey> some :
                Iterables.partition(wanted, keys.size() == 1 ? VALUES_PER_LIST : COMPOSITE_KEYS_PER_PROBE)) {
            select(
                    "SELECT " + selected + from(matching(mapping, some)),
                    row -> PlainReader.keyOf(mapping, key(row))
                            .ifPresent(key -> rows.accept(key, row.subList(keys.size(), row.size()))));
        }
    }

    public static String in(DorisColumn column, List<String> values) {
        return values.stream()
                .map(value -> literal(column, value))
                .collect(Collectors.joining(", ", Quoting.name(column.name()) + " IN (", ")"));
    }

    public String from(String condition) {
        return " FROM " + table + " WHERE " + scoped(mapping, condition);
    }

    /**
     * Restricts a condition to the rows that the source table has now: those of its shard, and not marked as deleted.
     */
    public static String scoped(TableMapping mapping, String condition) {
        Shaping.Shard shard = mapping.shaping().shard();
        String scope = (shard == null ? "" : RowStatements.rowsOf(shard) + " AND ")
                + (mapping.shaping().marksDeletes() ? "NOT " + Quoting.name(TableMapping.DELETED) + " AND " : "");
        return scope.isEmpty() ? condition : scope + "(" + condition + ")";
    }

    /** The condition that picks these keys, in groups that stay within Doris's limits. */
    public static String matching(TableMapping mapping, List<RowKey> some) {
        List<DorisColumn> keys =
                mapping.mirroredColumns().subList(0, mapping.keyColumns().size());
        List<List<String>> texts = Lists.transform(some, key -> PrintedKeys.of(mapping, key));
        List<String> groups =
                Lists.partition(texts, keys.size() == 1 ? VALUES_PER_LIST : COMPOSITE_KEYS_PER_PROBE).stream()
                        .map(group -> keys.size() == 1
                                ? in(keys.get(0), Lists.transform(group, key -> key.get(0)))
                                : group.stream()
                                        .map(key -> IntStream.range(0, keys.size())
                                                .mapToObj(i -> compare(keys.get(i), " = ", key.get(i)))
                                                .collect(Collectors.joining(" AND ", "(", ")")))
                                        .collect(Collectors.joining(" OR ")))
                        .toList();
        return groups.size() == 1 ? groups.get(0) : "(" + String.join(") OR (", groups) + ")";
    }

    public String compare(int column, String operator, List<String> key) {
        return compare(keys.get(column), operator, key.get(column));
    }

    private static String compare(DorisColumn column, String operator, String text) {
        return Quoting.name(column.name()) + operator + literal(column, text);
    }

    /** A quoted number would be compared as a double, and lose its last digits. */
    private static String literal(DorisColumn column, String text) {
        if (PrintedKeys.numeric(column) && text.matches("-?\\d+(\\.\\d+)?")) {
            return text;
        }
        return Quoting.string(text);
    }

    public List<String> key(List<@Nullable String> row) {
        return IntStream.range(0, keys.size())
                .mapToObj(i -> requireNonNull(row.get(i)))
                .toList();
    }

    public void select(String sql, Consumer<List<@Nullable String>> rows) {
        database.query(what, selecting(sql, rows)::run);
    }

    /** For a query that may read the whole table before it sends anything. */
    public void selectSlowly(String sql, Consumer<List<@Nullable String>> rows) {
        database.query(what, SlowQueries.allowedIn(selecting(sql, rows))::run);
    }

    /**
     * As {@link #selectSlowly}, for a query that only saves time. Returns false if it fails, as it may for lack of
     * memory or of a function.
     */
    public boolean trySelect(String sql, Consumer<List<@Nullable String>> rows) {
        try {
            selectSlowly(sql, rows);
            return true;
        } catch (Failure e) {
            Workers.checkStopped();
            LOG.warn(
                    "The check of {} goes on by slower means. {}",
                    mapping.model().qualifiedName(),
                    e.getMessage());
            return false;
        }
    }

    private static Source.Work<Boolean> selecting(String sql, Consumer<List<@Nullable String>> rows) {
        return connection -> {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                statement.setFetchSize(Integer.MIN_VALUE);
                try (ResultSet result = statement.executeQuery(sql)) {
                    int columns = result.getMetaData().getColumnCount();
                    while (result.next()) {
                        List<@Nullable String> row = new ArrayList<>(columns);
                        for (int i = 1; i <= columns; i++) {
                            byte[] cell = result.getBytes(i);
                            row.add(cell == null ? null : new String(cell, UTF_8));
                        }
                        rows.accept(row);
                    }
                }
            }
            return true;
        };
    }
}
