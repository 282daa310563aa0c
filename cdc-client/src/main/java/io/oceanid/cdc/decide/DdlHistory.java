package io.oceanid.cdc.decide;

import io.oceanid.cdc.state.TableId;
import io.oceanid.schema.TableChange;
import io.oceanid.source.binlog.BinlogPosition;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The DDL of a stretch of the binlog. Tables are named as the source compares names.
 *
 * @param entries each table's changes of shape since it was last created
 * @param createdAt the position after a table's last CREATE
 * @param replaced the tables whose CREATE followed another table of the name
 */
public record DdlHistory(
        Map<TableId, List<Entry>> entries, Map<TableId, BinlogPosition> createdAt, Set<TableId> replaced) {
    static final DdlHistory NONE = new DdlHistory(Map.of(), Map.of(), Set.of());

    /** @param replayed whether the change lies after the job's offset */
    public record Entry(TableChange change, boolean replayed) {}

    List<Entry> of(TableId table) {
        return entries.getOrDefault(table, List.of());
    }
}
