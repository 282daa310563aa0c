package io.oceanid.cdc.simulator;

import com.google.common.base.Strings;
import io.oceanid.cdc.decide.Facts;
import io.oceanid.cdc.decide.Question;
import io.oceanid.cdc.decide.StartPoint;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.OtherJobs;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.doris.PartitionSize;
import io.oceanid.doris.TableDefinition;
import io.oceanid.schema.AlterStep;
import io.oceanid.source.catalog.ReplacedRows;
import io.oceanid.source.catalog.TableSummary;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.Failure;
import io.oceanid.types.Shaping;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers a job's questions at once, as the source, Doris and the job's own server would. */
final class Servers implements Facts {
    private final Job job;
    private final Source source;
    private final Doris doris;

    Servers(Job job) {
        this.job = job;
        source = job.world.source;
        doris = job.world.doris;
    }

    @Override
    @SuppressWarnings("unchecked") // Each branch gives the type that its question declares.
    public <T> T ask(Question<T> question) {
        return (T)
                (question instanceof Question.Change change
                        ? change(change)
                        : question instanceof Question.OfSource ? ofSource(question) : ofDoris(question));
    }

    private Object ofSource(Question<?> question) {
        if (question instanceof Question.TakeStartPoint) {
            return StartPoint.between(source.catalog(), source.log.watermark(), source.catalog());
        } else if (question instanceof Question.ListTables) {
            source.tables.forEach(SourceTable::inCatalog);
            return source.catalog();
        } else if (question instanceof Question.ListViews) {
            return List.of();
        } else if (question instanceof Question.SourceAccount) {
            return "`job`@`%`";
        } else if (question instanceof Question.LowWatermark) {
            return source.log.watermark();
        } else if (question instanceof Question.Resolve) {
            return source.log.at(source.log.oldest());
        } else if (question instanceof Question.SourceTable table) {
            return source.table(table.table()).inCatalog();
        } else if (question instanceof Question.Summarize) {
            return TableSummary.NONE;
        } else if (question instanceof Question.CompareRows) {
            return new ReplacedRows.Kept(List.of(), false);
        } else if (question instanceof Question.UnalteredSince since) {
            return source.unaltered(since);
        } else if (question instanceof Question.ScanDdl range) {
            job.world.scheduler.count(Milestone.OLD_SHAPE_SCANNED, "");
            return source.history(range);
        }
        return source.table(((Question.IsLocked) question).table().model().name()).lock != SourceTable.Lock.NONE;
    }

    private Object ofDoris(Question<?> question) {
        if (question instanceof Question.Describe describe) {
            return Optional.ofNullable(doris.find(describe.table())).map(Table::describe);
        } else if (question instanceof Question.Unchanged unchanged) {
            return unchanged.tables().stream()
                    .filter(described -> {
                        Table now = doris.find(described.name());
                        return now != null
                                && now.columns.equals(described.columns())
                                && now.comment.equals(described.comment());
                    })
                    .collect(Collectors.toSet());
        } else if (question instanceof Question.DorisId id) {
            Table table = doris.find(id.table().name());
            if (table == null) {
                throw new Failure(Failure.Kind.TRANSIENT, "A table went away while it was read.", null);
            }
            return table.id;
        } else if (question instanceof Question.LayoutDigest digest) {
            Table table = doris.find(digest.table());
            return table == null ? "00000000" : table.layoutDigest();
        } else if (question instanceof Question.FullestPartition) {
            return PartitionSize.UNKNOWN;
        } else if (question instanceof Question.HasRows rows) {
            return doris.existing(rows.table()).allRows().findAny().isPresent();
        } else if (question instanceof Question.CountRows) {
            return OptionalLong.empty();
        } else if (question instanceof Question.HasValues values) {
            Table table = doris.existing(values.table());
            return (values.among() == null ? table.allRows() : table.rows(values.among()).values().stream())
                    .anyMatch(row -> row.values().containsKey(values.column().name()));
        } else if (question instanceof Question.WhoElseFeeds who) {
            return otherJobs(who.target());
        }
        // Doris can hold every name, and the job's creator has every privilege.
        return Optional.empty();
    }

    private OtherJobs otherJobs(TargetId id) {
        for (Job other : job.world.jobs) {
            Checkpoint theirs = other.store.saved();
            List<Feed> feeders = other == job ? List.of() : theirs.feeders(id);
            if (other.state != Job.State.DROPPED && feeders.stream().anyMatch(Feed::hasRowsInTarget)) {
                return new OtherJobs(
                        List.of(new OtherJobs.Peer(other.spec.name(), false, false, theirs, theirs.target(id))),
                        Set.of());
            } else if (feeders.stream().anyMatch(Feed::hasFed)) {
                return new OtherJobs(
                        List.of(), Set.of(Strings.nullToEmpty(theirs.target(id).dorisId())));
            }
        }
        return OtherJobs.NONE;
    }

    private Boolean change(Question.Change change) {
        Scheduler scheduler = job.world.scheduler;
        job.world.changed();
        if (change instanceof Question.Alter alter) {
            Table table = doris.existing(alter.table());
            scheduler.count(Milestone.ALTERED, alter);
            if (alter.step().action() == AlterStep.Action.RENAME && table.fedSince.size() > 1) {
                scheduler.count(Milestone.MERGED_COLUMN_RENAMED, alter);
            }
            table.alter(alter.step());
            return table.isDone(alter.step());
        } else if (change instanceof Question.Truncate truncate) {
            doris.existing(truncate.table()).truncate();
            scheduler.count(Milestone.TRUNCATED, truncate);
        } else if (change instanceof Question.DeleteShard delete) {
            rowsOf(delete.table(), delete.shard()).clear();
            scheduler.count(Milestone.SHARD_TRUNCATED, delete);
        } else if (change instanceof Question.EmptyColumn empty) {
            rowsOf(empty.table(), empty.shard()).replaceAll((key, row) -> row.renamed(empty.column(), null));
            scheduler.count(Milestone.SHARD_COLUMN_EMPTIED, empty);
        } else if (change instanceof Question.RenameTable rename) {
            if (doris.find(rename.to()) != null) {
                throw Failure.needsPerson("Doris table " + rename.to() + " already exists.");
            }
            doris.swap(rename.to(), rename.table());
            scheduler.count(Milestone.TABLE_RENAMED, rename);
        } else if (change instanceof Question.DropShadow drop) {
            doris.drop(drop.shadow());
            scheduler.count(Milestone.SHADOW_ABANDONED, drop);
        } else if (change instanceof Question.Swap swap) {
            doris.swap(swap.table(), swap.shadow());
            scheduler.count(Milestone.SWAPPED, swap);
        } else if (change instanceof Question.CreateShadow create) {
            Table original = doris.find(create.original());
            create(create.shadow(), original == null ? List.of() : original.columns, create.synced());
        } else {
            create(((Question.Create) change).table(), List.of(), List.of());
        }
        return true;
    }

    /** A shadow keeps the original's columns that the job did not feed. */
    private void create(TableDefinition table, List<DorisColumn> original, List<DorisColumn> synced) {
        Set<String> known = Stream.concat(table.columns().stream(), synced.stream())
                .map(DorisColumn::name)
                .collect(Collectors.toSet());
        doris.create(
                job,
                table.name(),
                Stream.concat(
                                table.columns().stream(),
                                original.stream().filter(column -> !known.contains(column.name())))
                        .toList(),
                table.marker());
    }

    /** The rows that a statement selects by their shard's column. */
    private Map<Integer, Row> rowsOf(String name, Shaping.Shard shard) {
        Table table = doris.existing(name);
        if (!table.has(Table.SOURCE)) {
            throw Failure.needsPerson("Unknown column " + Table.SOURCE + ".");
        }
        return table.rows(shard);
    }
}
