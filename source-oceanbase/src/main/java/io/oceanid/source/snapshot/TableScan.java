package io.oceanid.source.snapshot;

import io.oceanid.source.Source;
import io.oceanid.types.Failure;
import io.oceanid.types.TableMapping;
import io.oceanid.types.WholeRowSink;
import io.oceanid.types.value.Cells;
import io.oceanid.types.value.LineWriter;
import java.util.List;

/**
 * Reads a table that has no key by which to cut it into splits. One query reads all of it, and so sees it as it was at
 * one instant.
 */
public final class TableScan {
    /** Takes the rows. The query is open meanwhile, so it must not wait for anything. */
    public interface Sink extends WholeRowSink {
        /** The further cells of the row that is about to be written, which are good only during the call. */
        void plainCells(byte[] bytes, Cells cells);
    }

    private final TableSql table;
    private final Selection selection;

    /** @param further what to select besides the synced columns */
    public TableScan(Source source, TableMapping mapping, List<String> further) {
        table = new TableSql(source, mapping);
        selection = new Selection(table.expressions(), further);
    }

    /**
     * @param standby whether {@code snapshot_jdbc_url} may serve it
     * @param asOfScn 0 for current rows
     * @return false if the server no longer has that instant; the sink may have had some rows
     */
    public boolean read(boolean standby, long asOfScn, Sink sink) {
        LineWriter writer = table.writer();
        table.requireHiddenColumnsInPlace(standby);
        try {
            table.streamSlowly(
                    table.select(selection.all(), asOfScn) + table.where(new Split(null, null), table.filter()),
                    selection.all().size(),
                    standby,
                    (bytes, cells) -> {
                        sink.plainCells(bytes, selection.callers(cells));
                        writer.upsert(bytes, cells, sink);
                    });
            return true;
        } catch (Failure e) {
            if (asOfScn == 0 || !SnapshotReader.INSTANT_GONE.contains(TableSql.errorCode(e))) {
                throw e;
            }
            return false;
        }
    }
}
