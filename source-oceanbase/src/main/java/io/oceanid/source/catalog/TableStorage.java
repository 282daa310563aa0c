package io.oceanid.source.catalog;

import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * What OceanBase's information_schema tells any account about where a table's rows lie. Times are SCNs,
 * which are epoch nanoseconds.
 *
 * @param created when each partition or subpartition that holds rows was made, by name; a table without partitions has
 *     the one entry {@link #WHOLE_TABLE}
 * @param altered when the table's definition last changed in any way, truncated to the second
 * @param seen an instant that the reading is no older than
 */
public record TableStorage(Map<String, Long> created, long altered, long seen) {
    static final String WHOLE_TABLE = "";

    /** A DDL's time is taken before it commits, and each server of a cluster learns of it a little later. */
    static final long DDL_DELAY = TimeUnit.SECONDS.toNanos(10);

    /** Whether a DDL may have taken effect after an instant. */
    boolean mayBeAlteredAfter(long instant) {
        return altered + DDL_DELAY > instant;
    }
}
