package io.oceanid.source.snapshot;

import io.oceanid.source.Source;
import io.oceanid.source.SourceSql;
import io.oceanid.types.Dialect;
import io.oceanid.types.RowKey;
import io.oceanid.types.RowSink;
import io.oceanid.types.SourceType;
import io.oceanid.types.sql.Quoting;
import io.oceanid.types.value.Cells;
import io.oceanid.types.value.LineWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds rows by key on {@code jdbc_url}, in batches, and matches them bytewise. For one thread. */
final class KeyLookup {
    /** Small enough for the servers to plan as index lookups, and to fit the smallest max_allowed_packet in use. */
    private static final int MAX_KEYS = 500;

    /**
     * OceanBase spends more on a query than on 500 keys, above all in a partitioned table. It plans an IN list of this
     * length quickly, but takes over a second for as many terms that are joined by OR.
     */
    private static final int MAX_LISTED_KEYS = 2000;

    private static final int MAX_KEY_BYTES = 256 << 10;

    /** Takes a row that has one of the keys. */
    interface Found {
        void row(RowKey key, byte[] bytes, Cells cells);
    }

    private final Source source;
    private final TableSql table;
    private final List<String> expressions;
    private final LineWriter writer;
    private final @Nullable RowSink sink;

    /** @param expressions what to select, starting with the key's own */
    KeyLookup(Source source, TableSql table, List<String> expressions) {
        this(source, table, expressions, null);
    }

    /** @param sink where the rows that are found go, if they go to one */
    KeyLookup(Source source, TableSql table, List<String> expressions, @Nullable RowSink sink) {
        this.sink = sink;
        this.source = source;
        this.table = table;
        this.expressions = expressions;
        writer = table.writer();
    }

    /** A row that fails one of the conditions counts as missing. */
    void find(Collection<RowKey> keys, List<String> conditions, Found found, Consumer<RowKey> missing) {
        inBatches(keys, table.keys().size(), batch -> {
            select(batch, table.keys().size(), conditions, (key, bytes, cells) -> {
                // The server also finds "A" when asked for "a", and to Doris that is another row.
                if (batch.remove(key)) {
                    found.row(key, bytes, cells);
                }
            });
            batch.forEach(missing);
        });
    }

    /** Finds the rows that meet a condition and that the server matches with any key in its leading columns. */
    void findWhere(Collection<RowKey> keys, int columns, String condition, Found found) {
        inBatches(keys, columns, batch -> select(batch, columns, List.of(condition), found));
    }

    /** Whether the keys' leading columns are looked up as {@code (a, b) IN ((1, 2), ...)}. */
    private boolean listsRows(int columns) {
        return source.dialect() == Dialect.OCEANBASE
                && table.keys().subList(0, columns).stream().allMatch(KeyColumn::hasPlainLiteral);
    }

    private void inBatches(Collection<RowKey> keys, int columns, Consumer<Set<RowKey>> lookUp) {
        int maxKeys = listsRows(columns) ? MAX_LISTED_KEYS : MAX_KEYS;
        Set<RowKey> batch = new LinkedHashSet<>();
        int bytes = 0;
        for (Iterator<RowKey> rest = keys.iterator(); rest.hasNext(); ) {
            RowKey key = rest.next();
            batch.add(key);
            bytes += key.bytes().length;
            if (batch.size() == maxKeys || bytes >= MAX_KEY_BYTES || !rest.hasNext()) {
                lookUp.accept(batch);
                batch.clear();
                bytes = 0;
            }
        }
    }

    private void select(Set<RowKey> batch, int columns, List<String> conditions, Found found) {
        List<List<String>> keys = batch.stream()
                .map(key -> table.values(key).subList(0, columns))
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
        for (int column = 0; column < columns; column++) {
            removeUnstorable(keys, column);
        }
        if (keys.isEmpty()) {
            return;
        }
        String sql = query(keys, columns, conditions);
        ResultCells.Handler handler = (bytes, cells) -> found.row(writer.rowKey(bytes, cells), bytes, cells);
        if (sink == null) {
            table.stream(sql, expressions.size(), false, handler);
        } else {
            table.streamInto(sink, sql, expressions.size(), false, handler);
        }
    }

    String query(List<List<String>> keys, int columns, List<String> conditions) {
        List<String> all = new ArrayList<>(conditions);
        if (columns > 0) {
            List<KeyColumn> compared = table.keys().subList(0, columns);
            all.add(0, columns > 1 && listsRows(columns) ? rowsIn(keys, compared) : matching(keys, compared));
        }
        return table.selectListed(expressions) + all.stream().collect(Collectors.joining(") AND (", " WHERE (", ")"));
    }

    /** Comparing a column with text that its charset lacks is an error, where it should find nothing. */
    private void removeUnstorable(List<List<String>> keys, int column) {
        SourceType type = table.keys().get(column).column().type();
        if (type.charset().isEmpty()
                || type.charset().equals("utf8mb4")
                || !type.labels().isEmpty()) {
            return;
        }
        Set<String> doubtful = keys.stream()
                .map(key -> key.get(column))
                .filter(text -> !text.chars().allMatch(c -> c < 0x80 && Character.isLetterOrDigit(c)))
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (doubtful.isEmpty()) {
            return;
        }
        String sql = doubtful.stream()
                .map(text -> "CONVERT(CONVERT(" + SourceSql.text(text) + " USING " + Quoting.name(type.charset())
                        + ") USING utf8mb4)")
                .collect(Collectors.joining(", ", "SELECT ", ""));
        source.query("convert keys to " + type.charset(), connection -> SourceSql.rows(connection, sql))
                .get(0)
                .forEach(doubtful::remove);
        keys.removeIf(key -> doubtful.contains(key.get(column)));
    }

    private static String rowsIn(List<List<String>> keys, List<KeyColumn> columns) {
        StringJoiner rows = new StringJoiner(",", " IN (", ")");
        for (List<String> key : keys) {
            StringJoiner row = new StringJoiner(",", "(", ")");
            for (int i = 0; i < columns.size(); i++) {
                row.add(columns.get(i).literal(key.get(i)));
            }
            rows.add(row.toString());
        }
        return columns.stream().map(KeyColumn::name).collect(Collectors.joining(",", "(", ")")) + rows;
    }

    static String matching(List<List<String>> keys, List<KeyColumn> columns) {
        if (columns.size() == 1) {
            return columns.get(0).in(keys.stream().map(key -> key.get(0)).toList());
        }
        return keys.stream()
                .map(key -> IntStream.range(0, columns.size())
                        .mapToObj(i -> columns.get(i).equalTo(key.get(i)))
                        .collect(Collectors.joining(" AND ", "(", ")")))
                .collect(Collectors.joining(" OR "));
    }
}
