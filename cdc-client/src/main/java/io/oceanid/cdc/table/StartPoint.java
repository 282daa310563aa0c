package io.oceanid.cdc.table;

import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.catalog.Catalog;
import io.oceanid.source.catalog.CatalogTable;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * A low watermark, and the tables whose models are known to hold at it.
 *
 * @param changing tables whose shape changed while the watermark was taken; try those again
 */
public record StartPoint(BinlogPosition watermark, Map<String, CatalogTable> tables, Set<String> changing) {
    /** The catalog has no position of its own, so it is read on both sides of the watermark. */
    public static StartPoint take(Catalog catalog, Binlog binlog) {
        Map<String, CatalogTable> before = catalog.tables();
        BinlogPosition watermark = binlog.lowWatermark();
        Map<String, CatalogTable> after = catalog.tables();
        Set<String> changing = new HashSet<>();
        after.forEach((name, table) -> {
            CatalogTable earlier = before.get(name);
            if (earlier == null || !earlier.sameAs(table)) {
                changing.add(name);
            }
        });
        return new StartPoint(watermark, after, changing);
    }
}
