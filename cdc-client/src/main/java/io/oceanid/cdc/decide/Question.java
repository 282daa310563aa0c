package io.oceanid.cdc.decide;

import io.oceanid.cdc.spec.Privilege;
import io.oceanid.cdc.state.Intent;
import io.oceanid.cdc.state.OtherJobs;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.doris.Comments;
import io.oceanid.doris.DorisTable;
import io.oceanid.doris.PartitionSize;
import io.oceanid.doris.TableDefinition;
import io.oceanid.schema.AlterStep;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.binlog.StartOffset;
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.source.catalog.ReplacedRows;
import io.oceanid.source.catalog.TableSummary;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.Shaping;
import io.oceanid.types.TableMapping;
import io.oceanid.types.TableModel;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a rule needs to know of the source, of Doris or of the server.
 *
 * @param <T> the answer
 */
public sealed interface Question<T> {
    /** A question for the source. All others are for Doris, or for the server that runs the job. */
    sealed interface OfSource<T> extends Question<T> {}

    /** Answered by a reading that begins after it was asked. All the feeds that wait for one share it. */
    record TakeStartPoint() implements OfSource<StartPoint> {}

    record ListTables() implements OfSource<SourceTables> {}

    record ListViews() implements OfSource<List<TableId>> {}

    /** The job's account in the source, as GRANT takes it. */
    record SourceAccount() implements OfSource<String> {}

    record LowWatermark() implements OfSource<BinlogPosition> {}

    record Resolve(StartOffset offset) implements OfSource<BinlogPosition> {}

    /** @param afterReplay whether the answer has to be no older than the binlog, which a standby's reads can be */
    record SourceTable(TableId table, boolean afterReplay) implements OfSource<Optional<CatalogTable>> {}

    /** Whether the table has lost or gained rows wholesale since these partitions were noted. */
    record CompareRows(@Nullable List<String> partitions, CatalogTable table)
            implements OfSource<ReplacedRows.Finding> {}

    /** The first table's comment and the size of all, as of the last reading of the catalog. */
    record Summarize(List<TableId> tables) implements OfSource<TableSummary> {}

    /** About how many days lie between the dates in a column. */
    record DaysCovered(TableModel table, String column) implements OfSource<Long> {}

    record IsLocked(TableMapping table) implements OfSource<Boolean> {}

    /**
     * The tables that the catalog shows to be no newer than an offset, named as the source compares names. Empty
     * unless that is true of all the job's tables, since one scan serves them all.
     */
    record UnalteredSince(BinlogPosition offset, BinlogPosition until) implements OfSource<Set<TableId>> {}

    /** @param whole whether to read from the oldest binlog file, and not just from the offset */
    record ScanDdl(BinlogPosition offset, BinlogPosition until, boolean whole) implements OfSource<DdlHistory> {}

    record Describe(String table) implements Question<Optional<DorisTable>> {}

    /** Those descriptions whose tables still have the same columns and comment. One listing answers for all. */
    record Unchanged(List<DorisTable> tables) implements Question<Set<DorisTable>> {}

    /** @param recent whether a listing that is a few seconds old will do; Doris lists all its tables for each id */
    record DorisId(DorisTable table, boolean recent) implements Question<String> {}

    record LayoutDigest(String table) implements Question<String> {}

    /** Why Doris cannot hold these names, with the remedy. */
    record NameProblem(String sourceTable, String table, List<DorisColumn> columns)
            implements Question<Optional<String>> {}

    record FullestPartition(String table) implements Question<PartitionSize> {}

    record HasRows(String table) implements Question<Boolean> {}

    /** The rows of the table, or of one shard in it. Only the log needs them, so it is empty if Doris fails to count. */
    record CountRows(String table, Shaping.@Nullable Shard among) implements Question<OptionalLong> {}

    /** Whether any row, or any of one shard, holds something else than the column's default. */
    record HasValues(String table, DorisColumn column, Shaping.@Nullable Shard among) implements Question<Boolean> {}

    /** Why the job's creator may not do this in the target database. */
    record Denial(Privilege privilege) implements Question<Optional<String>> {}

    record WhoElseFeeds(TargetId target) implements Question<OtherJobs> {}

    /**
     * A change to Doris. A rule asks for one only if the stored checkpoint calls for it, so a crash cannot hide that it
     * was sent. The answer comes when the change is complete, and is false if Doris refuses an ALTER for good.
     */
    sealed interface Change extends Question<Boolean> {}

    /** Sends nothing. It stands for the loads that a reader has left open, and is answered when they are settled. */
    record SlowLoads(TargetId target) implements Change {}

    record Create(TableDefinition table) implements Change {}

    /** @param synced the original's columns that the job fed */
    record CreateShadow(TableDefinition shadow, String original, List<DorisColumn> synced) implements Change {}

    record Alter(String table, AlterStep step) implements Change {}

    record Truncate(String table) implements Change {}

    /** Sent under one of the job's labels, so it is settled like a load. */
    record DeleteShard(String table, Shaping.Shard shard) implements Change {}

    /** As {@link DeleteShard}, for some rows of a table or of one shard. */
    record DeleteRows(String table, Shaping.@Nullable Shard among, Intent.Rows rows) implements Change {}

    /** @param rows null for all of the source table's */
    record MarkRows(String table, TableMapping mapping, Intent.@Nullable Rows rows) implements Change {}

    /** Copies a table's rows into its empty shadow. */
    record CarryRows(DorisTable old, String shadow, TableMapping mapping) implements Change {}

    /** Copies the values of the columns that the job does not feed into a loaded shadow. */
    record CarryColumns(DorisTable old, String shadow, TableMapping mapping) implements Change {}

    /** Sets a column to NULL in one shard's rows, marked ones included. Sent as {@link DeleteShard} is. */
    record EmptyColumn(String table, Shaping.Shard shard, String column) implements Change {}

    record RenameTable(String table, String to) implements Change {}

    record Swap(String table, String shadow) implements Change {}

    record DropShadow(String shadow) implements Change {}

    /** Needs no intent, since it changes nothing that a load or a later step depends on. */
    record Comment(String table, Comments comments) implements Change {}
}
