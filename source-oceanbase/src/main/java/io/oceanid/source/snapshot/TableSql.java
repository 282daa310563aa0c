package io.oceanid.source.snapshot;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.primitives.Bytes;
import io.oceanid.source.LockWaits;
import io.oceanid.source.SlowQueries;
import io.oceanid.source.Source;
import io.oceanid.source.SourceSql;
import io.oceanid.source.TableLocked;
import io.oceanid.types.Column;
import io.oceanid.types.Dialect;
import io.oceanid.types.Failure;
import io.oceanid.types.Filter;
import io.oceanid.types.NameSwaps;
import io.oceanid.types.RowKey;
import io.oceanid.types.RowSink;
import io.oceanid.types.TableMapping;
import io.oceanid.types.TableModel;
import io.oceanid.types.select.BinaryCells;
import io.oceanid.types.select.SelectCells;
import io.oceanid.types.select.TableChanged;
import io.oceanid.types.sql.Quoting;
import io.oceanid.types.value.LineWriter;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What the readers of one table share: its SELECT, its key columns, and what its errors mean. */
final class TableSql {
    /** Ends the directions of a bound, if the table has {@link StrayUuids}. */
    static final String WITH_STRAYS = "+";

    private static final JsonFactory JSON = new JsonFactory();
    private static final int LOCK_WAIT_SECONDS = 2;

    /** Unknown database, unknown column, unknown table, no such index, and "table definition has changed". */
    private static final Set<Integer> CHANGED = Set.of(1049, 1054, 1146, 1176, 1412);

    /**
     * OceanBase turns an IN list of 1,000 values or more into a join, and often scans the whole table for it. Without
     * these two kinds of join, it looks each key up.
     */
    private static final String JOIN_BY_KEY =
            "/*+ OPT_PARAM('hash_join_enabled', 'false') OPT_PARAM('optimizer_sortmerge_join_enabled', 'false') */ ";

    private final Source source;
    private final TableMapping mapping;
    private final ReadZone zone;
    private final List<KeyColumn> keys;
    private final List<String> expressions;

    TableSql(Source source, TableMapping mapping) {
        this.source = source;
        this.mapping = mapping;
        zone = ReadZone.of(source, mapping);
        keys = mapping.keyColumns().stream().map(this::compared).toList();
        expressions = mapping.sourceColumns().stream()
                .map(column -> SelectCells.expression(
                        column.type(),
                        mapping.keyColumns().contains(column),
                        Quoting.name(column.name()),
                        source.dialect()))
                .toList();
    }

    /** For values that are written as without {@code column_types}. */
    KeyColumn comparedPlain(Column column) {
        return new KeyColumn(column, null, mapping.zone(), zone.isUtc());
    }

    KeyColumn compared(Column column) {
        return new KeyColumn(column, mapping.choice(column), mapping.zone(), zone.isUtc());
    }

    boolean readsInUtc() {
        return zone.isUtc();
    }

    List<KeyColumn> keys() {
        return keys;
    }

    /** What to select for each synced column. */
    List<String> expressions() {
        return expressions;
    }

    List<String> keyExpressions() {
        return expressions.subList(0, keys.size());
    }

    /** A SELECT of the keys, up to where WHERE goes, that leaves the choice of index to the server. */
    String selectKeys() {
        TableModel model = mapping.model();
        return "SELECT " + zone.selectList(keyExpressions()) + " FROM " + Quoting.table(model.database(), model.name());
    }

    /** A writer for the rows of {@link #expressions}, for one thread. */
    LineWriter writer() {
        return SelectCells.writer(mapping, source.dialect(), source.conversions());
    }

    /**
     * A SELECT, up to where WHERE goes.
     *
     * @param asOfScn 0 for current rows
     */
    String select(List<String> selected, long asOfScn) {
        return "SELECT " + afterSelect(selected, asOfScn);
    }

    /**
     * A SELECT of current rows, up to a WHERE that lists their keys. A unique index gets no hint: it may have been
     * dropped by now, and every row would then be compared with every key.
     */
    String selectListed(List<String> selected) {
        boolean hinted =
                source.dialect() == Dialect.OCEANBASE && mapping.model().hasOwnKey();
        return "SELECT " + (hinted ? JOIN_BY_KEY : "") + afterSelect(selected, 0);
    }

    private String afterSelect(List<String> selected, long asOfScn) {
        TableModel model = mapping.model();
        return zone.selectList(selected) + " FROM " + Quoting.table(model.database(), model.name())
                + (asOfScn == 0 ? "" : " AS OF SNAPSHOT " + Long.toUnsignedString(asOfScn))
                // MySQL and MariaDB may prefer to scan all of a covering index, so the primary key is forced. OceanBase
                // does not. A unique index is not named, since it may have been renamed by now.
                + (source.dialect() == Dialect.OCEANBASE || !model.hasOwnKey() ? "" : " FORCE INDEX (PRIMARY)");
    }

    /** The condition under which a row is loaded; none if all are. */
    List<String> filter() {
        Filter filter = mapping.filter();
        return filter == null ? List.of() : List.of(filter.build(new FilterSql(source.dialect(), zone)));
    }

    /** As {@link #filter}, in the spelling for checks. */
    List<String> plainFilter() {
        Filter filter = mapping.filter();
        return filter == null ? List.of() : List.of(new PlainFilterSql(filter, source.dialect(), zone).sql());
    }

    String where(Split split) {
        return where(split, List.of());
    }

    /**
     * The WHERE clause for a split. No range of keys finds a row with a stray UUID, so all such rows belong to the last
     * split.
     */
    String where(Split split, List<String> further) {
        KeyBound after = split.after();
        KeyBound upTo = split.upTo();
        Optional<String> stray =
                Optional.ofNullable(upTo == null ? after : upTo).flatMap(bound -> strayCondition(directions(bound)));
        List<String> conditions = new ArrayList<>();
        if (after != null) {
            String range = beyond(after, true);
            conditions.add(upTo == null && stray.isPresent() ? "(" + range + " OR " + stray.get() + ")" : range);
        }
        if (upTo != null) {
            conditions.add(beyond(upTo, false));
            stray.ifPresent(condition -> conditions.add("NOT " + condition));
        }
        conditions.addAll(further);
        return where(conditions);
    }

    /** The rows that can be the next bound. */
    String whereBoundAfter(@Nullable KeyBound after, String directions) {
        List<String> conditions = new ArrayList<>();
        if (after != null) {
            conditions.add(beyond(after, true));
        }
        strayCondition(directions).ifPresent(condition -> conditions.add("NOT " + condition));
        return where(conditions);
    }

    private static String where(List<String> conditions) {
        return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    }

    private Optional<String> strayCondition(String directions) {
        return directions.endsWith(WITH_STRAYS) ? StrayUuids.condition(mapping.model(), keys) : Optional.empty();
    }

    /** Reads all the keys, if they have a UUID. */
    boolean hasStrays() {
        AtomicBoolean found = new AtomicBoolean();
        StrayUuids.condition(mapping.model(), keys)
                .ifPresent(stray -> streamSlowly(
                        selectKeys() + " WHERE " + stray + " LIMIT 1",
                        keys.size(),
                        true,
                        (bytes, cells) -> found.set(true)));
        return found.get();
    }

    /**
     * The keys after a bound, or those up to it. Spelled out column by column, because MySQL 5.7 and MariaDB scan the
     * whole index for (a, b) > (1, 2).
     */
    private String beyond(KeyBound bound, boolean after) {
        List<String> terms = new ArrayList<>();
        List<String> equal = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            KeyColumn column = keys.get(i);
            String value = bound.values().get(i);
            equal.add(column.beyond(value, after != descends(directions(bound), i)));
            terms.add(String.join(" AND ", equal));
            equal.set(i, column.equalTo(value));
        }
        if (!after) {
            terms.add(String.join(" AND ", equal));
        }
        return "(" + String.join(" OR ", terms) + ")";
    }

    /**
     * The sort directions that a bound carries. With them, splits still meet if the index changes its direction between
     * two.
     */
    String directions(KeyBound bound) {
        return bound.values().size() > keys.size() ? bound.values().get(keys.size()) : "";
    }

    static boolean descends(String directions, int column) {
        return directions.startsWith("D", column);
    }

    /** @param standby whether {@code snapshot_jdbc_url} may serve it */
    void stream(String sql, int columns, boolean standby, ResultCells.Handler handler) {
        run(streaming(sql, columns, handler), standby);
    }

    /** For a handler that writes to a sink. The query does not wait for the sink. */
    void streamInto(RowSink sink, String sql, int columns, boolean standby, ResultCells.Handler handler) {
        SpooledRows.read(rows -> stream(sql, columns, standby, rows), columns, sink, handler);
    }

    /**
     * Writes the rows of a query for {@link #expressions} to a sink, as {@link #streamInto} would, but has them sent in
     * binary.
     *
     * @return false if that cannot be done; the sink has then had no row
     */
    boolean streamBinaryInto(RowSink sink, String sql) {
        if (!zone.isUtc()) {
            return false;
        }
        LineWriter writer = BinaryCells.writer(mapping, source.dialect(), source.conversions());
        AtomicBoolean read = new AtomicBoolean();
        SpooledRows.read(
                rows -> read.set(run(
                        connection -> PreparedRows.stream(
                                connection, sql, forms -> BinaryCells.fit(mapping, source.dialect(), forms), rows),
                        true)),
                expressions.size(),
                sink,
                (bytes, cells) -> writer.upsert(bytes, cells, sink));
        return read.get();
    }

    /** For a query that may read much before it sends anything. */
    void streamSlowly(String sql, int columns, boolean standby, ResultCells.Handler handler) {
        run(SlowQueries.allowedIn(streaming(sql, columns, handler)), standby);
    }

    private Source.Work<Boolean> streaming(String sql, int columns, ResultCells.Handler handler) {
        return connection -> {
            zone.stream(connection, sql, columns, handler);
            return true;
        };
    }

    /**
     * Checks, before each read whose rows are loaded, that no excluded or hashed column has taken another column's
     * name. The read is ahead of the stream, so the job may not have seen such a rename yet.
     *
     * @throws TableChanged if one may have
     */
    void requireHiddenColumnsInPlace(boolean standby) {
        TableModel model = mapping.model();
        List<Column> hidden = model.columns().stream()
                .filter(column ->
                        !mapping.shaping().takes(column) || mapping.shaping().hashes(column))
                .toList();
        if (hidden.isEmpty()) {
            return;
        }
        String sql = "SHOW COLUMNS FROM " + Quoting.table(model.database(), model.name());
        List<String> names = run(connection -> SourceSql.rows(connection, sql), standby).stream()
                .map(row -> row.get(0))
                .toList();
        NameSwaps swaps = new NameSwaps(model, names);
        for (Column column : hidden) {
            // Unless a new name is now at its position, the column may have taken the name of one that was dropped.
            int position = model.columns().indexOf(column);
            if (names.stream().noneMatch(column.name()::equalsIgnoreCase)
                    && (position >= names.size()
                            || model.column(names.get(position)).isPresent())) {
                throw new TableChanged(
                        "Table " + model.qualifiedName() + " no longer has column " + column.name() + ".", null);
            }
            swaps.partner(column).ifPresent(other -> {
                throw new TableChanged(
                        "Columns " + column.name() + " and " + other + " of table " + model.qualifiedName()
                                + " have changed places.",
                        null);
            });
        }
    }

    /** A query of information_schema about this table, on the snapshot's server. */
    List<List<String>> describe(String sql) {
        return run(connection -> LockWaits.completeRows(connection, sql), true);
    }

    private <T> T run(Source.Work<T> work, boolean standby) {
        Source.Work<T> limited = LockWaits.limitedIn(source.dialect(), LOCK_WAIT_SECONDS, work);
        String what = "read table " + mapping.model().qualifiedName();
        try {
            return standby ? source.querySnapshot(what, limited) : source.query(what, limited);
        } catch (Failure e) {
            if (errorCode(e) == LockWaits.TIMED_OUT) {
                throw TableLocked.of(mapping.model().qualifiedName(), e.getCause());
            }
            throw CHANGED.contains(errorCode(e)) ? new TableChanged(e.getMessage(), e.getCause()) : e;
        }
    }

    /** The server's number for the error behind a failure; 0 if there is none. */
    static int errorCode(Failure failure) {
        return failure.getCause() instanceof SQLException cause ? cause.getErrorCode() : 0;
    }

    /** The text of each of the source's key columns in a key. */
    List<String> values(RowKey key) {
        List<String> values = new ArrayList<>();
        try (JsonParser parser = JSON.createParser(Bytes.concat(key.bytes(), new byte[] {'}'}))) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue()) {
                    values.add(parser.getText());
                }
            }
        } catch (IOException e) {
            throw new Failure(
                    Failure.Kind.NEEDS_PERSON,
                    "Key " + key + " of table " + mapping.model().qualifiedName()
                            + " is not valid Unicode. Change the row at the source and RESUME JOB.",
                    e);
        }
        if (values.size() != keys.size() + (mapping.shaping().shard() == null ? 0 : 1)) {
            throw new TableChanged(
                    "Key " + key + " does not fit table " + mapping.model().qualifiedName() + ".", null);
        }
        return values.subList(0, keys.size());
    }
}
