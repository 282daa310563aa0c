package io.oceanid.cdc.decide;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.spec.JobSpec;
import io.oceanid.cdc.spec.Mappings;
import io.oceanid.cdc.spec.PatternChoice;
import io.oceanid.cdc.spec.ScopeCheck;
import io.oceanid.cdc.spec.TableScope;
import io.oceanid.cdc.spec.TableSetting;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.Claim;
import io.oceanid.cdc.state.Cursor;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.Moment;
import io.oceanid.cdc.state.Problem;
import io.oceanid.cdc.state.Shape;
import io.oceanid.cdc.state.Stage;
import io.oceanid.cdc.state.TableId;
import io.oceanid.doris.DorisTable;
import io.oceanid.doris.TableDefinition;
import io.oceanid.source.SourceGrants;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.binlog.StartOffset;
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.types.Dialect;
import io.oceanid.types.Failure;
import io.oceanid.types.TableModel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * CREATE JOB, its EXPLAIN, and ALTER JOB. They apply the rules of a running job, with facts that are found while the
 * statement waits. Each method throws a {@link Failure} worded for the user.
 */
public final class Planner {
    private static final int START_POINT_ATTEMPTS = 5;
    private static final int MESSAGES_SHOWN = 20;

    /**
     * What CREATE JOB will do.
     *
     * @param missing the tables to create
     * @param adopted a sentence for each table that is adopted
     * @param warnings one for each table that is skipped
     */
    public record Plan(
            Checkpoint checkpoint, List<TableDefinition> missing, List<String> adopted, List<String> warnings) {}

    private final RuleContext job;

    public Planner(JobSpec spec, Dialect dialect, Checkpoint start, long now, Facts facts) {
        job = new RuleContext(
                spec, dialect, new Mappings(spec, start.job().identity()), new CheckpointEdit(start, now), facts);
    }

    /** Changes nothing in Doris. */
    public Plan create() {
        JobSpec spec = job.spec;
        StartPoint point = spec.beginsWithSnapshot() ? null : steadyStartPoint();
        SourceTables source = point == null ? job.ask(new Question.ListTables()) : point.tables();
        String database = spec.source().database();
        if (source.byId().isEmpty()) {
            throw Failure.needsPerson("No tables found in database " + database + ". "
                    + ScopeCheck.viewsLeftOut(job.ask(new Question.ListViews()))
                            .orElseGet(() -> "Check its name, or run " + selectGrant() + "."));
        }
        List<String> unmatched = checkScope(source, null);
        List<String> warnings = admit(source.byId().keySet(), source);
        List<FeedDraft> admitted = checkpoint().synced(null).stream()
                .map(feed -> job.edit.feed(feed.id()))
                .toList();
        if (admitted.isEmpty()) {
            throw Failure.needsPerson("Can not found match table in database " + database + ". "
                    + (warnings.isEmpty() ? "exclude_tables leaves none." : firstOf(warnings)));
        }
        for (FeedDraft feed : admitted) {
            feed.expect(source.find(feed.id).orElseThrow().model());
            Optional<DorisTable> actual = job.describe(feed.target().name);
            if (actual.isEmpty()) {
                Shards.placeInNewTable(job, feed);
            }
            feed.target().claim = actual.isEmpty() ? Claim.CREATED : Claim.NONE;
            feed.target().dorisId = actual.map(table -> job.ask(new Question.DorisId(table, true)))
                    .orElse(null);
        }
        warnings.addAll(unmatched);
        List<String> adopted = Adoption.claim(job, admitted);
        ExcludedTables.remember(job, source);
        List<TableDefinition> missing =
                missingTables().stream().map(this::requireMergeable).toList();
        if (point != null) {
            BinlogPosition modelAt = startAt(spec.offset(), point);
            for (FeedDraft feed : admitted) {
                if (feed.model().keyless()) {
                    // The events of a table without a key cannot be loaded, so it stays pending and is copied whole.
                    continue;
                }
                feed.followFromOffset(Shape.of(feed.model(), null), modelAt);
                feed.feeds(job.wantedColumns(feed, feed.model()));
                job.describe(feed.target().name)
                        .filter(actual -> MergedColumns.takesNewShapes(job, feed, actual))
                        .ifPresent(actual -> MergedColumns.makeRoom(job, feed, actual));
                if (feed.target().claim == Claim.ADOPTED) {
                    Adoption.compare(job, feed);
                }
            }
        }
        return new Plan(checkpoint(), missing, adopted, warnings);
    }

    private List<String> checkScope(SourceTables source, JobSpec.@Nullable Scope acceptedBefore) {
        return ScopeCheck.run(
                job.scope,
                job.spec.source().database(),
                source.byId(),
                job.ask(new Question.ListViews()),
                this::selectGrant,
                acceptedBefore);
    }

    private String selectGrant() {
        return SourceGrants.select(job.spec.source().database(), job.ask(new Question.SourceAccount()));
    }

    private Checkpoint checkpoint() {
        return job.edit.build().checkpoint();
    }

    private List<TargetDraft> missingTables() {
        Checkpoint checkpoint = checkpoint();
        return checkpoint.targets().values().stream()
                .filter(target ->
                        checkpoint.feeders(target.id()).stream().anyMatch(feed -> NewTables.awaited(target, feed)))
                .map(target -> job.edit.target(target.id()))
                .toList();
    }

    /** Creates the tables of a plan that has been stored. One listing then gives all their ids. */
    public Checkpoint createTables(List<TableDefinition> planned) {
        List<TargetDraft> missing = missingTables();
        NewTables.create(job, planned);
        // The answers are kept, so the loop below need not wait for Doris once for each table.
        job.askAll(planned.stream()
                .map(table -> new Question.Describe(table.name()))
                .toList());
        missing.forEach(target -> NewTables.recordCreated(job, target));
        return checkpoint();
    }

    /** Source tables that share a new target have to fit it as they would a table that exists. */
    private TableDefinition requireMergeable(TargetDraft target) {
        TableDefinition definition = NewTables.definition(job, target);
        DorisTable planned =
                new DorisTable(job.spec.target().database(), target.name, true, definition.columns(), "", "", false);
        target.feeders.stream()
                .map(job.edit::feed)
                .filter(FeedDraft::synced)
                .forEach(feed -> planned.misfit(job.wantedColumns(feed, feed.model()))
                        .ifPresent(misfit -> {
                            throw Failure.needsPerson("Table " + feed.id + " does not fit the other tables merged into "
                                    + target.name + ". Create a Doris table that holds them all first. " + misfit);
                        }));
        return definition;
    }

    /** Whether two specs select the same tables, with the same settings. */
    public static boolean sameScope(JobSpec one, JobSpec other) {
        return one.scope().equals(other.scope())
                && one.source().database().equals(other.source().database());
    }

    /** Changes nothing in Doris. The checkpoint has the patterns of the new spec. */
    public AlterPlan alter(PatternChoice.Before before, @Nullable StartOffset offset) {
        if (!Objects.equals(before.spec().scope().sourceName(), job.spec.scope().sourceName())) {
            throw Failure.needsPerson("source_name cannot be changed, since Doris has it in the keys of the job's rows."
                    + " Create a new job with the other name.");
        }
        AlterNotes notes = new AlterNotes();
        if (!sameScope(before.spec(), job.spec)) {
            rescope(before, notes);
        }
        if (offset != null) {
            moveTo(offset);
        }
        if (!job.spec.target().adoptsTables()) {
            Adoption.release(job);
        }
        // If existing_tables was adopt already, only the tables that this statement adds are adopted.
        List<String> adopted = Adoption.claim(
                job,
                checkpoint().synced(null).stream()
                        .filter(feed -> job.spec.target().adoptsTables()
                                && (!before.spec().target().adoptsTables() || !wasSynced(feed)))
                        .map(feed -> job.edit.feed(feed.id()))
                        .toList());
        adopted.forEach(notes::warn);
        return notes.plan(job.edit.base, checkpoint());
    }

    private boolean wasSynced(Feed now) {
        Feed feed = job.edit.base.feeds().get(now.id());
        return feed != null && feed.synced() && feed.target().equals(now.target());
    }

    private void rescope(PatternChoice.Before before, AlterNotes notes) {
        SourceTables source = job.ask(new Question.ListTables());
        checkScope(source, before.spec().scope());
        Checkpoint base = job.edit.base;
        requireSameSpelling(source);
        Mappings former = new Mappings(before.spec(), job.edit.identity.withPatterns(before.patterns()));
        TableScope old = former.scope();
        Set<TableId> moved = Set.copyOf(new SettingChanges(job, former, source, notes).follow());
        for (TableId id : base.feeds().keySet()) {
            if (base.feed(id).isOut(Stage.Exit.EXCLUDED)) {
                if (!job.scope.excludes(id)
                        && !(job.scope.contains(id) && source.find(id).isPresent())) {
                    job.edit.forget(job.edit.feed(id));
                }
            } else if (!job.scope.contains(id)) {
                FeedDraft feed = job.edit.feed(id);
                feed.exit(Stage.Exit.REMOVED, "ALTER JOB took it out of the job");
                feed.problems.removeIf(problem -> problem.kind().pauses());
                if (Discovery.leftNoTrace(feed) && !job.scope.excludes(id)) {
                    job.edit.forget(feed);
                }
            }
        }
        ExcludedTables.remember(job, source);
        List<TableId> candidates = source.byId().keySet().stream()
                .filter(id -> {
                    Feed feed = base.feeds().get(id);
                    return feed == null
                            || feed.isOut(Stage.Exit.REMOVED)
                            || feed.isOut(Stage.Exit.EXCLUDED)
                            || (moved.contains(id) && feed.synced())
                            || (feed.isOut(Stage.Exit.SKIPPED) && !old.sameSettings(job.scope, id))
                            || (!feed.synced() && !feed.hasLeft() && job.scope.named(id) && !old.named(id));
                })
                .toList();
        // A feed without a model is checked as a newcomer to its target.
        candidates.stream()
                .filter(moved::contains)
                .forEach(id -> job.edit.feed(id).expect(null));
        admit(candidates, source).forEach(notes::warn);
        for (TableId id : moved) {
            // Its copy has to notice if a hidden column has been renamed since the job last saw the table.
            TableModel known = base.feed(id).stage().model();
            FeedDraft feed = job.edit.feed(id);
            if (known != null && feed.synced() && job.canSync(feed, known)) {
                feed.expect(known);
            }
        }
    }

    /** A table's id has its database as the job spelled it, and another spelling would make it another table. */
    private void requireSameSpelling(SourceTables source) {
        Map<TableId, TableId> byFolded = new HashMap<>();
        source.byId().keySet().forEach(id -> byFolded.put(job.scope.fold(id), id));
        for (TableId id : job.edit.base.feeds().keySet()) {
            TableId now = byFolded.get(job.scope.fold(id));
            if (now != null && !now.database().equals(id.database())) {
                throw Failure.needsPerson("The job knows database " + now.database() + " as " + id.database()
                        + ". List " + id.database() + " in database, in that spelling.");
            }
        }
    }

    private void moveTo(StartOffset offset) {
        Checkpoint before = checkpoint();
        if (before.job().cursors().isEmpty()
                && before.feeds().values().stream().noneMatch(feed -> feed.stage() instanceof Stage.Following)) {
            throw Failure.needsPerson(
                    "Job " + job.spec.name() + " has not finished its snapshot, so it has no binlog position to move. "
                            + AdvisedStatements.spell("RESUME", job.spec.name()) + " goes on with it.");
        }
        StartPoint point = steadyStartPoint();
        BinlogPosition modelAt = startAt(offset, point);
        BinlogPosition next = requireNonNull(job.edit.cursors.get(Cursor.MAIN)).position();
        for (Feed state : before.feeds().values()) {
            BinlogPosition position = before.position(state);
            if (position != null) {
                move(
                        job.edit.feed(state.id()),
                        point.tables().find(state.id()).orElse(null),
                        !position.reached(next),
                        modelAt);
            }
        }
    }

    /** @param skips whether the new offset lies past changes that the feed has not read */
    private void move(FeedDraft feed, @Nullable CatalogTable now, boolean skips, @Nullable BinlogPosition modelAt) {
        // The event that could not be read no longer lies in the feed's way, unless the offset says so.
        feed.clear(Problem.Kind.NEEDS_COPY);
        if (!(feed.stage() instanceof Stage.Following following)
                || following.goal() != Stage.Goal.NONE
                || feed.hasShadow()
                || now == null
                || !job.canSync(feed, now.model())) {
            feed.restart("ALTER JOB moved the offset while it was being loaded or changed");
        } else if (now.model().keyless()) {
            feed.restart("ALTER JOB moved the offset, and it has no key");
        } else if (skips
                && !feed.model().sameShape(now.model())
                && Ownership.obstacle(job, feed).isEmpty()) {
            feed.restart("ALTER JOB moved the offset, and its shape has changed since the old one");
        } else {
            feed.followFromOffset(feed.shape().withModel(now.model()), modelAt);
            if (skips) {
                Fallbacks.noteDifference(job, feed, "ALTER JOB moved the offset past changes that were never read");
            }
        }
    }

    /** Returns the position at which the start point's models hold, or null if that is the offset itself. */
    private @Nullable BinlogPosition startAt(StartOffset offset, StartPoint point) {
        boolean latest = offset == StartOffset.Word.LATEST;
        job.edit.cursors.clear();
        job.edit.cursors.put(
                Cursor.MAIN,
                new Cursor(latest ? point.watermark() : job.ask(new Question.Resolve(offset)), Moment.NEVER));
        return latest ? null : point.watermark();
    }

    private StartPoint steadyStartPoint() {
        for (int attempt = 1; ; attempt++) {
            StartPoint point = job.ask(new Question.TakeStartPoint());
            Optional<TableId> changing =
                    point.changing().stream().filter(job.scope::contains).findFirst();
            if (changing.isEmpty()) {
                return point;
            }
            if (attempt == START_POINT_ATTEMPTS) {
                throw Failure.needsPerson(
                        "Table " + changing.get() + " keeps changing its shape. Try again when its DDL has ended.");
            }
        }
    }

    /** A mistake in a pattern can fail thousands of tables at once. */
    private static String firstOf(List<String> messages) {
        List<String> distinct = messages.stream().distinct().toList();
        int more = distinct.size() - MESSAGES_SHOWN;
        return distinct.stream().limit(MESSAGES_SHOWN).collect(Collectors.joining(" "))
                + (more > 0 ? " There are " + more + " more such problems." : "");
    }

    /** Adds the candidates that are in scope, and returns a warning for each that is skipped. */
    private List<String> admit(Collection<TableId> candidates, SourceTables source) {
        List<String> warnings = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        Set<String> mismatches = new LinkedHashSet<>();
        List<String> keyless = new ArrayList<>();
        for (TableId id : candidates.stream().filter(job.scope::contains).toList()) {
            FeedDraft feed = job.edit.feedOrNew(id, job.scope.target(id));
            TableModel model = source.find(feed.id).orElseThrow().model();
            if (feed.state().isOut(Stage.Exit.EXCLUDED)) {
                feed.expect(null);
            }
            Shards.place(job, feed, model);
            Optional<String> problem = Eligibility.problem(job, feed, model, source);
            if (problem.isEmpty()) {
                List<String> own = Adoption.mismatches(job, feed, model);
                mismatches.addAll(own);
                Eligibility.collision(job, feed, false)
                        .or(() -> own.isEmpty() ? Eligibility.targetProblem(job, feed, model) : Optional.empty())
                        .ifPresent(refusals::add);
                Discovery.scheduleCopy(job, feed);
                if (!feed.hasFed()) {
                    feed.expect(model);
                }
            } else if (FilterColumns.misfit(job, feed, model).isEmpty()
                    && !job.mappings.shaping(feed.state()).keepsRowsWithoutKey(model)
                    && !Layouts.cannotPartition(job, feed, model)
                    && !job.scope.named(id)) {
                feed.exit(Stage.Exit.SKIPPED, SettingAdvice.complete(job, feed, problem.get()));
                warnings.add(problem.get());
            } else if (model.keyless()
                    && !job.mappings.shaping(feed.state()).hashesRows()
                    && source.find(feed.id).orElseThrow().obstacle() == null) {
                keyless.add(job.edit.base.nameOf(id));
            } else {
                refusals.add(LeaveOutAdvice.forStatement(job, id, problem.get()));
            }
        }
        if (!keyless.isEmpty()) {
            refusals.add(
                    0,
                    "The following tables do not have primary key defined: " + String.join(", ", keyless)
                            + ". Add one or a NOT NULL unique index, set \""
                            + TableSetting.KEY_COLUMNS.key(keyless.get(0))
                            + "\" = \"*\" to follow the table by scans, or take it out of include_tables.");
        }
        if (!mismatches.isEmpty()) {
            // The mysql client cuts an error at 512 bytes.
            refusals.add(
                    0,
                    "The existing tables have " + mismatches.size()
                            + (mismatches.size() == 1 ? " mismatch" : " mismatches")
                            + " with the source. SHOW WARNINGS repeats this text in full.\n"
                            + String.join("\n", mismatches) + "\n");
        }
        if (!refusals.isEmpty()) {
            throw Failure.needsPerson(firstOf(refusals).strip());
        }
        return warnings;
    }
}
