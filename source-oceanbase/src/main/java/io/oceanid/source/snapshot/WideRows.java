package io.oceanid.source.snapshot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.oceanid.types.Column;
import io.oceanid.types.SourceType;
import io.oceanid.types.sql.Quoting;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Limits a split by its bytes. Its query makes an ALTER wait, and all its rows may have to wait for Doris in
 * {@linkplain SpooledRows a temporary file}. The split's first rows are measured, since the catalog's average can be a
 * day old, or zero.
 */
final class WideRows {
    private static final long SPLIT_BYTES = 512L << 20;
    private static final int MEASURED_ROWS = 32;

    /** Columns that are declared no longer than this are not worth a query. */
    private static final int SHORT_LENGTH = 4096;

    private final TableSql table;

    /** SQL for the bytes in a row's long columns; empty if it has none. */
    private final String rowBytes;

    WideRows(TableSql table, List<Column> columns) {
        this.table = table;
        rowBytes = columns.stream()
                .filter(column -> mayBeLong(column.type()))
                .map(column -> "IFNULL(LENGTH(" + Quoting.name(column.name()) + "), 0)")
                .collect(Collectors.joining(" + "));
    }

    private static boolean mayBeLong(SourceType type) {
        return switch (type.kind()) {
            case TEXT, MEDIUMTEXT, LONGTEXT, BLOB, MEDIUMBLOB, LONGBLOB, JSON -> true;
            case VARCHAR, VARBINARY -> type.length() > SHORT_LENGTH;
            default -> false;
        };
    }

    int rowsThatFit(@Nullable KeyBound after, int wanted) {
        if (rowBytes.isEmpty() || wanted <= MEASURED_ROWS) {
            return wanted;
        }
        LongSummaryStatistics sizes = new LongSummaryStatistics();
        table.stream(
                table.select(List.of(rowBytes), 0) + table.where(new Split(after, null)) + " LIMIT " + MEASURED_ROWS,
                1,
                true,
                (bytes, cells) ->
                        sizes.accept(Long.parseLong(new String(bytes, cells.offset(0), cells.length(0), US_ASCII))));
        return (int) Math.min(wanted, Math.ceil(SPLIT_BYTES / Math.max(1, sizes.getAverage())));
    }
}
