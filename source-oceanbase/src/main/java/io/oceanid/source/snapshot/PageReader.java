package io.oceanid.source.snapshot;

import io.oceanid.source.Source;
import io.oceanid.source.TableLocked;
import io.oceanid.types.Column;
import io.oceanid.types.Failure;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableMapping;
import io.oceanid.types.value.Cells;
import io.oceanid.types.value.LineWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table page by page, with the rows that a {@link PlainReader} would give. Where it can, it asks for the next
 * rows in key order and takes the last one's key as the bound, so the server reads each row once. The same holds while a
 * {@link Guide} gives usable bounds. Otherwise it first looks for the bound, as a snapshot does. For one thread.
 */
public final class PageReader {
    /** A page of a partitioned table opens every partition, which smaller pages would spend most of their time on. */
    public static final int PAGE_ROWS = 40_000;

    private static final int MAX_GROWTH = 2;

    /**
     * Under a filter, the server might read most of the table to fill one page. So this share of the rows that the
     * filter leaves out counts towards a page too, which limits what one query reads.
     */
    private static final double COUNTED_OUTSIDE_FILTER = 1.0 / 16;

    private static final Set<String> UTF8 = Set.of("utf8mb3", "utf8mb4");

    /** Reduces a row to what its page keeps. The bytes are good only during the call. */
    public interface RowFunction<T> {
        /** @param cells one for each of the reader's expressions */
        T of(RowKey key, byte[] bytes, Cells cells);

        /** An empty list for the rows of a page. */
        default List<T> newPage() {
            return new ArrayList<>();
        }
    }

    /** Suggests splits from a copy of the table, so that the source need not look for them. */
    public interface Guide {
        Guide NONE = (after, rows) -> Optional.empty();

        /** A split that may have about this many rows; empty if there is no suggestion. */
        Optional<Split> splitAfter(@Nullable KeyBound after, int rows);
    }

    /** @param split has no upper bound if this is the table's last page */
    public record Page<T>(Split split, List<T> rows) {}

    private final TableSql table;
    private final SnapshotReader splits;
    private final Selection selection;
    private final boolean readsValues;
    private final boolean keysAreBounds;
    private boolean misguided;

    public PageReader(Source source, TableMapping mapping, List<String> expressions) {
        table = new TableSql(source, mapping);
        splits = new SnapshotReader(source, mapping, 0);
        selection = new Selection(table.keyExpressions(), expressions);
        readsValues = !expressions.isEmpty();
        keysAreBounds = table.readsInUtc() && mapping.keyColumns().stream().allMatch(PageReader::equalsItsOwnText);
    }

    /** If the server did not take a key as equal to its text, the page after that key could skip or repeat rows. */
    private static boolean equalsItsOwnText(Column column) {
        return switch (column.type().kind()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL, YEAR -> true;
            case DATE, DATETIME, TIMESTAMP, BINARY, VARBINARY -> true;
            case CHAR, VARCHAR -> UTF8.contains(column.type().charset());
            default -> false;
        };
    }

    /** The page that follows a bound, of about {@code wanted} rows unless they are wide. The last may be empty. */
    public <T> Page<T> after(@Nullable KeyBound after, int wanted, Guide guide, RowFunction<T> function) {
        int size = readsValues ? splits.rowsThatFit(after, wanted) : wanted;
        if (keysAreBounds && splits.walksIndexInKeyOrder(after)) {
            return inKeyOrder(after, size, function);
        }
        // A copy lacks the rows outside the filter, so it cannot tell how much of the table a split holds.
        if (keysAreBounds
                && !misguided
                && table.plainFilter().isEmpty()
                && splits.directions(after).isEmpty()) {
            Optional<Page<T>> page = guide.splitAfter(after, size).flatMap(split -> tried(split, size, function));
            if (page.isPresent()) {
                return page.get();
            }
            misguided = true;
        }
        // A bound may have been found minutes ago. If too many rows have come below it since, it is looked for again.
        Page<T> page = read(splits.splitAfter(after, size), MAX_GROWTH * size, function);
        return page.rows().size() < MAX_GROWTH * size
                ? page
                : read(splits.splitAfter(after, size), Integer.MAX_VALUE, function);
    }

    /**
     * Reads a suggested split, unless it has too many rows or may not ascend in the source's order. One that has a row
     * does ascend, so no later page overlaps it.
     */
    private <T> Optional<Page<T>> tried(Split split, int size, RowFunction<T> function) {
        try {
            return Optional.of(read(split, MAX_GROWTH * size, function))
                    .filter(page -> page.rows().size() < MAX_GROWTH * size)
                    .filter(page -> split.upTo() == null || !page.rows().isEmpty());
        } catch (TableLocked locked) {
            throw locked;
        } catch (Failure perhapsOfTheBound) {
            // The bound may have a character that the column's charset lacks. Any other failure comes again.
            return Optional.empty();
        }
    }

    /** Reads the whole table. */
    public <T> void eachPage(int size, RowFunction<T> function, Consumer<List<T>> pages) {
        KeyBound after = null;
        do {
            Page<T> page = after(after, size, Guide.NONE, function);
            pages.accept(page.rows());
            after = page.split().upTo();
        } while (after != null);
    }

    /** Reads at most this many of a split's rows, in no order. */
    public <T> Page<T> read(Split split, int limit, RowFunction<T> function) {
        LineWriter writer = table.writer();
        List<T> rows = function.newPage();
        table.stream(
                table.select(selection.all(), 0) + table.where(split, table.plainFilter()) + " LIMIT " + limit,
                selection.all().size(),
                false,
                (bytes, cells) -> rows.add(function.of(writer.rowKey(bytes, cells), bytes, selection.callers(cells))));
        return new Page<>(split, rows);
    }

    private <T> Page<T> inKeyOrder(@Nullable KeyBound after, int size, RowFunction<T> function) {
        List<String> filter = table.plainFilter();
        List<String> columns = Stream.concat(
                        selection.all().stream(), filter.stream().map(test -> "IF(" + test + ", 1, NULL)"))
                .toList();
        List<String> counted = filter.stream()
                .map(test -> "(" + test + " OR RAND() < " + COUNTED_OUTSIDE_FILTER + ")")
                .toList();
        String order = table.keys().stream().map(KeyColumn::name).collect(Collectors.joining(", ", " ORDER BY ", ""));
        LineWriter writer = table.writer();
        List<T> rows = function.newPage();
        int[] sent = {0};
        @Nullable KeyBound[] upTo = {null};
        table.stream(
                table.select(columns, 0) + table.where(new Split(after, null), counted) + order + " LIMIT " + size,
                columns.size(),
                false,
                (bytes, cells) -> {
                    if (filter.isEmpty() || cells.length(selection.all().size()) != Cells.NULL) {
                        rows.add(function.of(writer.rowKey(bytes, cells), bytes, selection.callers(cells)));
                    }
                    if (++sent[0] == size) {
                        upTo[0] = new KeyBound(List.copyOf(table.values(writer.rowKey(bytes, cells))));
                    }
                });
        return new Page<>(new Split(after, upTo[0]), rows);
    }
}
