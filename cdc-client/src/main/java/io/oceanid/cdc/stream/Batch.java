package io.oceanid.cdc.stream;

import io.oceanid.cdc.load.Destination;
import io.oceanid.cdc.load.TableBatch;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableMapping;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The changes read since the last cut, by table. Filled by the stream's thread, then loaded by another. */
final class Batch {
    private static final long WORTH_A_LOAD_BYTES = 10L << 20;
    private static final long WORTH_A_TABLE_BYTES = 256L << 10;

    /** One table's share. */
    static final class Part {
        final TableMapping mapping;
        final TableBatch rows;

        /** The keys of rows whose TIMESTAMPs the source has yet to vouch for. */
        final List<RowKey> mayBeWrapped = new ArrayList<>();

        long lastEventMicros;

        Part(TableMapping mapping, Destination destination) {
            this.mapping = mapping;
            this.rows = new TableBatch(destination);
        }
    }

    final Map<String, Part> parts = new HashMap<>();

    /** The tables that a cascade reached, and whether it may have changed their keys. */
    final Map<String, Boolean> cascaded = new HashMap<>();

    /** Those of them whose cascades DDL may have hidden from the stream. */
    final Set<String> hidden = new HashSet<>();

    /** Completed when the batch is in the checkpoint. */
    final List<CompletableFuture<Boolean>> waiters = new ArrayList<>();

    long memory;
    long sourceRows;

    /** Whether the batch is large enough. It grows further only while Doris is slow. */
    boolean worthALoad() {
        return memory >= WORTH_A_LOAD_BYTES + parts.size() * WORTH_A_TABLE_BYTES;
    }

    boolean isEmpty() {
        return parts.isEmpty() && cascaded.isEmpty() && waiters.isEmpty();
    }

    void discard() {
        parts.values().forEach(part -> part.rows.lines().discard());
    }
}
