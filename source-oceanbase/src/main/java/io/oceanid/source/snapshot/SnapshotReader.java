package io.oceanid.source.snapshot;

import com.google.common.base.Suppliers;
import io.oceanid.source.Source;
import io.oceanid.source.SourceSql;
import io.oceanid.types.Dialect;
import io.oceanid.types.Failure;
import io.oceanid.types.RowKey;
import io.oceanid.types.RowSink;
import io.oceanid.types.TableMapping;
import io.oceanid.types.TableModel;
import io.oceanid.types.value.LineWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Cuts one table into splits and reads them. Thread-safe. Both throw {@link TableChanged} if the table no longer fits
 * the mapping, and {@link TableLocked} if another session keeps it locked.
 */
public final class SnapshotReader {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotReader.class);

    /** The instant is older than undo_retention, than the table's definition, or than a rename or an exchange. */
    static final Set<Integer> INSTANT_GONE = Set.of(4138, 4344, 1412);

    /**
     * @param directions as in a {@link KeyBound}
     * @param scansInOrder whether a scan without ORDER BY already gives the keys in order. It is used where ORDER BY
     *     would sort the rest of the table
     */
    private record Index(String directions, boolean scansInOrder) {}

    private final Source source;
    private final TableModel model;
    private final TableSql table;
    private final Supplier<Index> index = Suppliers.memoize(this::describeIndex);
    private final ComputedBounds computed;
    private final SampledBounds sampled;
    private final WideRows wideRows;
    private volatile long asOfScn;
    private volatile boolean binary = true;

    /** @param asOfScn the instant to read at while the server still has it; 0 for current rows */
    public SnapshotReader(Source source, TableMapping mapping, long asOfScn) {
        this.source = source;
        model = mapping.model();
        table = new TableSql(source, mapping);
        computed = new ComputedBounds(table);
        sampled = new SampledBounds(source, table, model);
        wideRows = new WideRows(table, mapping.sourceColumns());
        this.asOfScn = asOfScn;
    }

    /** How many rows the split that follows a bound should have: those wanted, or fewer if they are wide. */
    public int rowsThatFit(@Nullable KeyBound after, int wanted) {
        return model.keyless() ? wanted : wideRows.rowsThatFit(after, wanted);
    }

    /** The split of about {@code rows} rows that follows a bound. The table's last split has no upper bound. */
    public Split splitAfter(@Nullable KeyBound after, int rows) {
        if (model.keyless()) {
            return new Split(null, null);
        }
        // Sampled bounds have cost a long scan, so they are used up first.
        Optional<Split> split = sampled.hasBoundAfter(after) ? Optional.empty() : computed.splitAfter(after, rows);
        if (split.isEmpty() && source.dialect() == Dialect.OCEANBASE) {
            split = sampled.splitAfter(after, rows);
        }
        return split.orElseGet(() -> exactSplitAfter(after, rows));
    }

    /** Whether the server reads no more rows than it returns, if asked for the next few in ascending key order. */
    boolean walksIndexInKeyOrder(@Nullable KeyBound after) {
        return model.hasOwnKey()
                && (source.dialect() == Dialect.OCEANBASE
                        ? sampled.knownToBeUnpartitioned()
                        : directions(after).isEmpty() && !index.get().scansInOrder());
    }

    private Split exactSplitAfter(@Nullable KeyBound after, int rows) {
        String directions = directions(after);
        LineWriter writer = table.writer();
        List<RowKey> found = new ArrayList<>();
        table.stream(
                boundQuery(after, rows),
                table.keys().size(),
                true,
                (bytes, cells) -> found.add(writer.rowKey(bytes, cells)));
        // The second row only shows that the next split would not be empty.
        if (found.size() < 2) {
            return new Split(after, null);
        }
        List<String> values = new ArrayList<>(table.values(found.get(0)));
        if (!directions.isEmpty()) {
            values.add(directions);
        }
        KeyBound upTo = new KeyBound(List.copyOf(values));
        // If the server does not take a key as equal to its own text, the same bound would come back for ever. The
        // table then ends with this split.
        return new Split(after, upTo.equals(after) ? null : upTo);
    }

    /** Streams a split's rows into the sink, which may block in {@link RowSink#awaitRoom}. */
    public void read(Split split, RowSink sink) {
        table.requireHiddenColumnsInPlace(true);
        long scn = asOfScn;
        try {
            readRows(query(split, scn), sink);
        } catch (Failure e) {
            if (scn == 0 || !INSTANT_GONE.contains(TableSql.errorCode(e))) {
                throw e;
            }
            LOG.warn(
                    "Reading current rows of {}, which the binlog will bring level. {}",
                    model.qualifiedName(),
                    e.getMessage());
            asOfScn = 0;
            read(split, sink);
        }
    }

    private void readRows(String sql, RowSink sink) {
        if (!binary || !table.streamBinaryInto(sink, sql)) {
            LineWriter writer = table.writer();
            table.streamInto(
                    sink, sql, table.expressions().size(), true, (bytes, cells) -> writer.upsert(bytes, cells, sink));
            // If the text query fails too, the error has nothing to do with the protocol.
            binary = false;
        }
    }

    /** False once a split had to be read as text, as all later ones then are. */
    boolean readsBinary() {
        return binary;
    }

    /** Whether every read so far was at the instant asked for; false if none was asked for. */
    public boolean readAtOneInstant() {
        return asOfScn != 0;
    }

    String query(Split split, long scn) {
        return table.select(table.expressions(), scn) + table.where(split, table.filter());
    }

    String boundQuery(@Nullable KeyBound after, int rows) {
        String directions = directions(after);
        List<KeyColumn> keys = table.keys();
        String order = IntStream.range(0, keys.size())
                .mapToObj(i -> keys.get(i).name() + (TableSql.descends(directions, i) ? " DESC" : ""))
                .collect(Collectors.joining(", ", " ORDER BY ", ""));
        return table.select(table.keyExpressions(), 0) + table.whereBoundAfter(after, directions)
                + (index.get().scansInOrder() ? "" : order) + " LIMIT " + (rows - 1) + ", 2";
    }

    String directions(@Nullable KeyBound after) {
        return after == null ? index.get().directions() : table.directions(after);
    }

    private Index describeIndex() {
        if (source.dialect() == Dialect.OCEANBASE) {
            return new Index("", false);
        }
        String thisTable = " WHERE TABLE_SCHEMA = " + SourceSql.text(model.database()) + " AND TABLE_NAME = "
                + SourceSql.text(model.name());
        List<List<String>> parts = table.describe("SELECT COLLATION, SUB_PART FROM information_schema.STATISTICS"
                + thisTable + " AND INDEX_NAME = "
                + SourceSql.text(Objects.requireNonNullElse(model.uniqueIndex(), "PRIMARY"))
                + " ORDER BY SEQ_IN_INDEX");
        String directions =
                parts.stream().map(part -> part.get(0).equals("D") ? "D" : "A").collect(Collectors.joining());
        boolean scansInOrder = parts.stream().anyMatch(part -> !part.get(1).isEmpty())
                && table.describe("SELECT 1 FROM information_schema.PARTITIONS" + thisTable)
                                .size()
                        == 1;
        return new Index(
                (directions.contains("D") ? directions : "") + (table.hasStrays() ? TableSql.WITH_STRAYS : ""),
                scansInOrder);
    }
}
