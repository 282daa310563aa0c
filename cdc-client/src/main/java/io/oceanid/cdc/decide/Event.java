package io.oceanid.cdc.decide;

import io.oceanid.cdc.state.CheckCounts;
import io.oceanid.cdc.state.CheckProgress;
import io.oceanid.cdc.state.Counters;
import io.oceanid.cdc.state.LabelState;
import io.oceanid.cdc.state.Moment;
import io.oceanid.cdc.state.Repairs;
import io.oceanid.cdc.state.Splits;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.schema.TableChange;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.catalog.ReplacedRows;
import io.oceanid.types.Failure;
import io.oceanid.types.RowKey;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Something that has happened. An event with a {@code request} gets one {@link Command.Reply}. */
public sealed interface Event {
    /** The first event of a run. No load of an earlier run can commit any more. */
    record Start() implements Event {}

    /** Time has passed. */
    record Tick() implements Event {}

    record LabelsUsed(LabelState labels) implements Event {}

    /** The answer to {@link Command.Ask}. */
    record Answered(Command.Ask ask, Object answer) implements Event {}

    record Unanswered(Command.Ask ask, Failure failure) implements Event {}

    /** What a reader reports. Its epoch is that of the last {@link Command.Read} that it has carried out. */
    sealed interface FromReader extends Event {
        int cursor();

        long epoch();
    }

    record Connected(int cursor, long epoch) implements FromReader {}

    /**
     * Doris has committed all changes before the position for the reader's targets, except the failed targets. Those
     * have left the reader, and none of their loads is open, unless the failure is {@link FeedFailure#slow}.
     *
     * @param sourceRows how many rows the source changed; an update counts once, whatever it loaded
     * @param rereads for each {@link Command.Reread}, whether its rows were loaded
     * @param renames of any tables, in order
     * @param stop null if the reader reads on
     */
    record Batch(
            int cursor,
            long epoch,
            BinlogPosition position,
            Map<TableId, Counters> loaded,
            long sourceRows,
            Map<TableId, Cascaded> cascaded,
            Map<TargetId, FeedFailure> failed,
            Map<Long, Boolean> rereads,
            boolean sawDdl,
            List<TableChange.Renamed> renames,
            @Nullable Stop stop)
            implements FromReader {

        /** Whether the batch loaded rows, and tells of nothing else. */
        public boolean onlyRows() {
            return !loaded.isEmpty() && stop == null && failed.isEmpty() && rereads.isEmpty() && !sawDdl;
        }

        public Counters total() {
            return loaded.values().stream()
                    .reduce(Counters.ZERO, Counters::plus)
                    .withRows(sourceRows);
        }
    }

    /**
     * A table's rows may have changed without a binlog event, as through a foreign key's cascade.
     *
     * @param hidden whether the cascade was not seen, and is only suspected because of DDL
     * @param inserted whether the table may have gained rows too, which no cascade gives it
     */
    record Cascaded(boolean movedKeys, boolean hidden, boolean inserted, Repairs.Deletes deletes) {
        /** A write in statement format may have reached the table under another name. */
        public static final Cascaded ANY_WRITE = new Cascaded(false, false, true, Repairs.Deletes.NONE);

        /** The source restarted during a copy, which may have read transactions that it then lost. */
        public static final Cascaded LOST_WRITES = new Cascaded(false, false, true, Repairs.Deletes.ALL);

        public Cascaded(boolean movedKeys, boolean hidden) {
            this(movedKeys, hidden, false, Repairs.Deletes.ORPHANS);
        }

        public Cascaded and(Cascaded other) {
            return new Cascaded(
                    movedKeys || other.movedKeys,
                    hidden || other.hidden,
                    inserted || other.inserted,
                    deletes.and(other.deletes));
        }
    }

    /**
     * The reader has let go of these targets, and waits for its next {@link Command.Read}.
     *
     * @param notices all from the batch's last transaction
     * @param before the position before that transaction
     */
    record Stop(Set<TargetId> released, List<Notice> notices, BinlogPosition before) {}

    /** The source has purged the position. The reader has ended, and none of its loads is open. */
    record Purged(int cursor, long epoch, BinlogPosition position, Failure failure) implements FromReader {}

    /** All that the source committed before the moment lies before the position. */
    record Passed(int cursor, BinlogPosition position, Moment moment) implements Event {}

    /**
     * Rows of a copy have committed.
     *
     * @param finished the splits that they complete, as JSON; empty if there are none
     * @param oneInstant whether they were read at the instant of the watermark
     */
    record SplitsLoaded(
            TableId feed, Splits splits, Counters loaded, String finished, boolean oneInstant, long tookMillis)
            implements Event {}

    /**
     * Every {@link Command.Copy} ends in exactly one of these. None of the copy's loads is open any more.
     *
     * @param complete false if it failed or was stopped
     */
    record CopyEnded(
            TableId feed, boolean complete, @Nullable Failure failure) implements Event {}

    /**
     * The answer to {@link Command.Refresh}.
     *
     * @param rows what became of the rows of each feed that was following and still has its shape
     * @param dorisTables null unless the command asked for them
     */
    record Refreshed(
            Command.Refresh refresh,
            SourceTables tables,
            Map<TableId, ReplacedRows.Finding> rows,
            @Nullable Set<String> dorisTables)
            implements Event {}

    record RefreshFailed(Failure failure) implements Event {}

    /**
     * A comparison has found rows that differ. The reply is an {@code Optional} of the kinds of difference that were
     * repaired, and is empty if the comparison has to ask again.
     *
     * @param values as {@link Command.Reread} takes them
     */
    record Differing(long request, Check check, Map<RowKey, Check.Difference> keys, Map<RowKey, byte[]> values)
            implements Event {}

    /** A scan of a table without a key has ended, complete or not, after this long. */
    record Scanned(TableId feed, long millis) implements Event {}

    record CheckAdvanced(Check check, CheckProgress progress) implements Event {}

    /** The reply comes once the result is stored. */
    record Compared(long request, Check check, CheckCounts tally, List<String> notes) implements Event {}

    /** Ends a {@link Command.Compare} that has no result. */
    record CheckFailed(Check check, Failure failure) implements Event {}

    /** Doris may have taken a write that the job did not order, so these targets need a repair. */
    record Doubted(Set<TargetId> targets, String reason) implements Event {}

    /** The reply comes when the table is at rest. */
    record PauseTable(long request, String table, String user) implements Event {}

    /** @param table null for every paused table */
    record ResumeTables(long request, @Nullable String table) implements Event {}

    /** The reply comes once the job has acted on a reading of the catalog from after this event. */
    record SyncCatalog(long request, @Nullable TableId table) implements Event {}
}
