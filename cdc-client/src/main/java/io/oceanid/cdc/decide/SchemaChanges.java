package io.oceanid.cdc.decide;

import io.oceanid.cdc.state.Claim;
import io.oceanid.cdc.state.FeedPosition;
import io.oceanid.cdc.state.Intent;
import io.oceanid.cdc.state.Stage;
import io.oceanid.doris.DorisTable;
import io.oceanid.schema.AlterClauses;
import io.oceanid.schema.AlterStep;
import io.oceanid.schema.Plan;
import io.oceanid.schema.TableChange;
import io.oceanid.schema.TableName;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.source.catalog.ReplacedRows;
import io.oceanid.types.Dialect;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.TableMapping;
import io.oceanid.types.TableModel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** Turns what a statement did to a source table into its feed's next stage, and intents for Doris. */
final class SchemaChanges {
    private SchemaChanges() {}

    /** The position after the notices and their effects are stored together, or not at all. */
    static void follow(RuleContext job, FeedDraft feed, List<Notice> notices, BinlogPosition after) {
        if (!(feed.stage() instanceof Stage.Following)) {
            return;
        }
        BinlogPosition before = feed.position();
        feed.moveTo(new FeedPosition.At(notices.stream()
                .flatMap(notice -> notice instanceof Notice.PassedOver rest ? Stream.of(rest.from()) : Stream.empty())
                .findFirst()
                .orElse(after)));
        for (Notice notice : notices) {
            if (!(feed.stage() instanceof Stage.Following)) {
                return;
            } else if (notice instanceof Notice.Statement statement
                    && OldModels.refutesCatalog(feed, statement, before)) {
                Fallbacks.rebuild(
                        job, feed, "it was altered after the job's offset, though the source dates it earlier", null);
            } else if (notice instanceof Notice.Statement statement) {
                follow(job, feed, statement);
            } else if (notice instanceof Notice.Mismatched row) {
                RebuildLimit.mismatch(job, feed, row.reason(), row.commitMicros());
            } else if (notice instanceof Notice.Untrusted rows) {
                Fallbacks.rebuild(job, feed, rows.reason(), null);
            } else if (notice instanceof Notice.Replaced) {
                replaced(job, feed);
            }
        }
        if (feed.stage() instanceof Stage.Following && feed.model().keyless()) {
            // A rescan that is under way may hold rows from before the statement.
            feed.requestRepair(true);
        }
    }

    private static void follow(RuleContext job, FeedDraft feed, Notice.Statement statement) {
        TableChange change = statement.change();
        if (change instanceof TableChange.Altered altered) {
            alter(job, feed, altered.alteration(), statement);
        } else if (change instanceof TableChange.Truncated) {
            accountForStorage(feed, onOceanBase(job, feed), statement, true);
            Fallbacks.truncate(job, feed);
        } else if (change instanceof TableChange.Dropped || change instanceof TableChange.DatabaseDropped) {
            feed.exit(Stage.Exit.DROPPED, "it was dropped in the source");
        } else if (change instanceof TableChange.Renamed renamed) {
            // OBBinlog strips database names from a statement, so a move between two databases looks like a rename to
            // the same name.
            boolean moved = renamed.newDatabase().equals(renamed.database())
                    && renamed.newTable().equals(renamed.table());
            boolean within = Shards.isRenamedWithin(
                    job, feed, job.scope.id(new TableName(renamed.newDatabase(), renamed.newTable())));
            feed.exit(
                    Stage.Exit.DROPPED,
                    moved
                            ? "it was moved to another database"
                            : "it was renamed to " + renamed.newDatabase() + "." + renamed.newTable());
            if (within) {
                feed.intend(Intent.Action.TRUNCATE);
                Fallbacks.pauseIfConfigured(job, feed, feed.stage().reason());
            }
        } else if (change instanceof TableChange.Created created) {
            // OBBinlog drops some DDL, DROP DATABASE among it, so a CREATE can be the only sign of a DROP.
            if (!created.ifNotExists()) {
                replaced(job, feed);
            }
        } else if (change instanceof TableChange.Written) {
            Fallbacks.statementWrite(job, feed);
        } else {
            Fallbacks.rebuild(job, feed, "a statement that names it could not be read", null);
        }
    }

    private static void replaced(RuleContext job, FeedDraft feed) {
        Fallbacks.rebuild(job, feed, Fallbacks.REPLACED, null);
    }

    private static void accountForStorage(
            FeedDraft feed, @Nullable CatalogTable now, Notice.Statement statement, boolean oldRowsGo) {
        ModelCheck.note(
                feed,
                ReplacedRows.afterStatement(
                        feed.shape().partitions(), now, statement.text().sql(), statement.commitMicros(), oldRowsGo));
    }

    private static void alter(RuleContext job, FeedDraft feed, AlterClauses alteration, Notice.Statement statement) {
        boolean filterChanged = FilterColumns.askIfReplaced(job, feed, alteration.renamedColumns());
        Optional<String> nameTaken = HiddenColumns.followRenames(job, feed, alteration.renamedColumns());
        if (filterChanged || nameTaken.isPresent()) {
            Fallbacks.rebuild(job, feed, nameTaken.orElse("a column of its filter changed"), null);
            return;
        }
        carryColumnTypes(job, feed, alteration.renamedColumns());
        CatalogTable now = onOceanBase(job, feed);
        if (PartitionChanges.follow(job, feed, alteration)) {
            feed.reshape(feed.shape()
                    .withPartitions(ReplacedRows.afterEmptying(
                            feed.shape().partitions(), now, alteration.partitions(), statement.commitMicros())));
            return;
        }
        Plan plan = alteration.plan(underSourceNames(job, feed), now == null ? null : now.model());
        // A rebuild replaces the old rows, so they need no check. If the rebuild is refused, the table is already
        // reported as different.
        accountForStorage(feed, now, statement, !(plan instanceof Plan.Alter));
        BinlogPosition position = feed.position();
        TableModel before = feed.model();
        carryOut(job, feed, alteration, plan);
        if (feed.stage() instanceof Stage.Following) {
            CommentWatch.keepGiven(feed, before, alteration.renamedColumns());
        }
        TableModel after = plan instanceof Plan.Alter alter
                ? alter.after()
                : plan instanceof Plan.Rebuild rebuild ? rebuild.after() : null;
        if (after != null && feed.stage() instanceof Stage.Pending) {
            KeptRows.altered(job, feed, alteration, after, position);
        }
    }

    private static void carryOut(RuleContext job, FeedDraft feed, AlterClauses alteration, Plan plan) {
        if (plan instanceof Plan.Alter alter
                && feed.shard == null
                && KeylessRules.isRehashed(job, feed, alter.after())) {
            Fallbacks.rebuild(job, feed, "it has no key, and its columns changed", alter.after());
        } else if (plan instanceof Plan.Alter alter) {
            Optional<ReadsAhead.Invalidated> invalidated =
                    ReadsAhead.invalidatedBy(job, feed, alter.after(), alteration);
            if (invalidated.isPresent()
                    && feed.following().goal() == Stage.Goal.CATCH_UP
                    && Ownership.obstacle(job, feed).isEmpty()) {
                Fallbacks.rebuild(job, feed, invalidated.get().reason() + " during its snapshot", null);
                return;
            }
            alter(job, feed, alter);
            if (invalidated.isPresent() && feed.stage() instanceof Stage.Following) {
                ReadsAhead.repair(feed, invalidated.get());
            }
        } else if (plan instanceof Plan.Rebuild rebuild) {
            Fallbacks.rebuild(job, feed, rebuild.reason(), rebuild.after());
        } else {
            Fallbacks.truncate(job, feed);
        }
    }

    private static TableMapping underSourceNames(RuleContext job, FeedDraft feed) {
        TableMapping mapping = job.mappings.wanted(feed.state(), feed.model());
        return TableMapping.of(
                mapping.model(), mapping.shaping().with(draft -> draft.dorisNames = Map.of()), mapping.zone());
    }

    /**
     * Gives renamed columns the types that column_types chose under their old names. The old names are kept until the
     * next statement, because this one is planned from the table as it was before.
     */
    private static void carryColumnTypes(RuleContext job, FeedDraft feed, Map<String, String> renames) {
        feed.typedAs.keySet().removeIf(name -> !MergedColumns.has(feed.model(), name));
        TableMapping mapping = job.mappings.wanted(feed.state(), feed.model());
        Set<String> typed = new HashSet<>(mapping.shaping().columnTypes().keySet());
        Optional.ofNullable(mapping.partitionColumn())
                .ifPresent(column -> typed.add(column.name().toLowerCase(Locale.ROOT)));
        Map<String, String> carried = new HashMap<>();
        renames.forEach((before, after) -> {
            if (typed.contains(before.toLowerCase(Locale.ROOT))) {
                carried.put(after, feed.typedAs.getOrDefault(before, before));
            }
        });
        feed.typedAs.putAll(carried);
    }

    /**
     * On OceanBase, where a statement's text does not show all that it did, the table as the catalog has it now. Null
     * on other sources, or if the table is gone.
     */
    private static @Nullable CatalogTable onOceanBase(RuleContext job, FeedDraft feed) {
        return job.dialect == Dialect.OCEANBASE
                ? job.ask(new Question.SourceTable(feed.id, true)).orElse(null)
                : null;
    }

    private static void alter(RuleContext job, FeedDraft feed, Plan.Alter plan) {
        if (plan.doubt() != null) {
            job.log(Level.INFO, "Table " + feed.id + " is checked after its DDL: " + plan.doubt());
            feed.requestRepair(false);
        }
        if (plan.steps().isEmpty()) {
            feed.remodel(plan.after());
            return;
        }
        String summary = plan.steps().stream()
                .map(step -> step.action() + " COLUMN " + step.name())
                .collect(Collectors.joining(", "));
        if (!job.ignoresSchemaChanges() && MergedColumns.apply(job, feed)) {
            MergedColumns.alter(job, feed, plan);
            Fallbacks.pauseIfConfigured(job, feed, summary);
            ColumnCleanup.plan(job, feed, List.of(feed.state()));
            return;
        }
        Optional<String> unsafeRename = plan.steps().stream()
                .filter(step -> step.action() == AlterStep.Action.RENAME && !renameIsSafe(job, feed, step))
                .map(step -> "column " + step.name() + " was renamed")
                .findFirst();
        if (job.ignoresSchemaChanges() || unsafeRename.isPresent()) {
            Fallbacks.rebuild(job, feed, unsafeRename.orElse("the source ran " + summary), plan.after());
            return;
        }
        boolean staleRows = leavesStaleRows(job, feed, plan.steps());
        feed.reshape(feed.shape().withModel(plan.after()).withLacking(List.of()));
        plan.steps().stream()
                .filter(step -> !neededByOthers(job, feed, step))
                .forEach(step -> feed.target().intents.add(new Intent(feed.id, Intent.Action.ALTER, step)));
        if (staleRows) {
            feed.intend(Intent.Action.RELOAD);
        }
        Fallbacks.pauseIfConfigured(job, feed, summary);
    }

    /**
     * Copies and reads by key run ahead of the stream. If they could have found another column under the old name,
     * the Doris column holds a mix of the two.
     */
    private static boolean renameIsSafe(RuleContext job, FeedDraft feed, AlterStep step) {
        return (feed.following().goal() == Stage.Goal.NONE
                        || Ownership.obstacle(job, feed).isPresent())
                && !nameIsReused(job, feed, step);
    }

    static boolean nameIsReused(RuleContext job, FeedDraft feed, AlterStep rename) {
        return !rename.name().equalsIgnoreCase(rename.column().name())
                && job.sourceTable(feed)
                        .filter(now -> MergedColumns.has(now.model(), rename.name()))
                        .isPresent();
    }

    /**
     * Whether a column that the source drops has to stay in Doris: always if the table is not the job's or is lenient,
     * and otherwise while another feed has the column.
     */
    static boolean neededByOthers(RuleContext job, FeedDraft feed, AlterStep step) {
        return step.action() == AlterStep.Action.DROP
                && (job.keepsColumns()
                        || feed.target().claim == Claim.NONE
                        || Ownership.othersHaveRows(job, feed)
                        || Ownership.sharers(job.edit, feed)
                                .map(other -> other.stage().model())
                                .anyMatch(model -> model == null || MergedColumns.has(model, step.name())));
    }

    /** Whether Doris has a new column already, as from a person, without its value in the old rows. */
    private static boolean leavesStaleRows(RuleContext job, FeedDraft feed, List<AlterStep> steps) {
        Optional<DorisTable> actual = job.describe(feed.destination());
        Set<String> freed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (AlterStep step : steps) {
            if (step.action() == AlterStep.Action.RENAME
                    && feed.shape().partial()
                    && feed.shape().lacking().contains(step.name())) {
                return true;
            }
            Optional<DorisColumn> present = actual.flatMap(found -> found.column(step.name()));
            if (step.action() == AlterStep.Action.ADD
                    && !freed.contains(step.name())
                    && present.isPresent()
                    && (feed.fed.contains(step.name())
                            || !step.column().sameDefault(present.get())
                            || (!Ownership.shared(job, feed)
                                    && job.ask(new Question.HasValues(feed.destination(), present.get(), null))))) {
                return true;
            }
            if (step.action() == AlterStep.Action.RENAME
                    || (step.action() == AlterStep.Action.DROP && !neededByOthers(job, feed, step))) {
                freed.add(step.name());
            }
        }
        return false;
    }
}
