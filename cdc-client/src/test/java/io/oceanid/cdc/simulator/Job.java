package io.oceanid.cdc.simulator;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import io.oceanid.cdc.decide.Command;
import io.oceanid.cdc.decide.ControlStatements;
import io.oceanid.cdc.decide.Planner;
import io.oceanid.cdc.load.LaneAccess;
import io.oceanid.cdc.spec.JobSpec;
import io.oceanid.cdc.spec.Mappings;
import io.oceanid.cdc.spec.PatternChoice;
import io.oceanid.cdc.spec.TableScope;
import io.oceanid.cdc.spec.TableSetting;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.CheckpointDiff;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.JobIdentity;
import io.oceanid.cdc.state.JobState;
import io.oceanid.cdc.state.LabelState;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.source.binlog.StartOffset;
import io.oceanid.types.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job on its server, as {@code LocalJob} and {@code JobRunner} keep it: the store, and one run after another. */
final class Job {
    enum State {
        ACTIVE,
        PAUSED,
        FINISHED,
        DROPPED
    }

    final World world;

    final JobIdentity identity;

    final Store store;
    final Progress progress;

    /** The log index at which the job began. Rows last written before it need not be in Doris. */
    final int firstIndex;

    /** When RESYNC JOB handed each target over, until the job has replaced it. */
    final Map<TargetId, Long> handedAt = new HashMap<>();

    JobSpec spec;
    boolean hasExcluded;
    TableScope scope;
    boolean doubtedLoads;
    State state = State.ACTIVE;

    /** Why the job paused itself. */
    @Nullable
    Failure failure;

    @Nullable
    Run run;

    private ListMultimap<TargetId, SourceTable> tablesByTarget;
    private int starts;

    /** CREATE JOB. Throws if it is refused. */
    Job(World world, JobSpec spec) {
        this.world = world;
        this.spec = spec;
        identity = new JobIdentity(spec.name(), "UTC", false, world.doris.ignoresCase)
                .withPatterns(
                        PatternChoice.choose(spec, false, null, List.of(Source.DATABASE), databases -> List.of()));
        scope = new Mappings(spec, identity).scope();
        tablesByTarget = Multimaps.index(
                world.source.tables.stream()
                        .filter(table -> scope.contains(table.id))
                        .toList(),
                this::targetOf);
        Log log = world.source.log;
        firstIndex =
                spec.beginsWithSnapshot() ? 0 : spec.offset() == StartOffset.Word.LATEST ? log.size() : log.oldest();
        store = new Store(Checkpoint.of(JobState.of(identity), List.of(), List.of()));
        progress = new Progress(this);
        offer(tablesByTarget.values().stream());
        Planner.Plan plan = planner(spec).create();
        save(plan.checkpoint());
        if (!world.scheduler.strikes(Fault.CRASH_AFTER_SAVE, 4)) {
            save(planner(spec).createTables(plan.missing()));
        }
        startSoon(0);
    }

    private void offer(Stream<SourceTable> admitted) {
        admitted.filter(table -> spec.target().adoptsTables())
                .flatMap(table ->
                        Stream.ofNullable(world.doris.find(targetOf(table).key())))
                .filter(table -> table.creator != this)
                .forEach(table -> table.adopter = this);
    }

    private Planner planner(JobSpec settings) {
        return new Planner(settings, world.source.dialect, store.saved(), world.scheduler.now(), new Servers(this));
    }

    private void save(Checkpoint next) {
        save(next, CheckpointDiff.between(store.saved(), next));
    }

    void save(Checkpoint next, CheckpointDiff changes) {
        Checkpoint before = store.saved();
        store.save(next, changes);
        progress.saved(before, next, changes);
        world.changed();
    }

    /** The columns that the feed is not to load, by the job's settings or because they were renamed from such. */
    Set<String> hidden(Feed feed) {
        return Sets.union(
                Set.copyOf(scope.names(feed.id(), TableSetting.EXCLUDE_COLUMNS)),
                Set.copyOf(feed.columns().excluded()));
    }

    /** What {@code job_tables()} shows. */
    Checkpoint shown() {
        return run == null ? store.saved() : run.checkpoint();
    }

    private void startSoon(long millis) {
        int start = ++starts;
        world.scheduler.after(millis + world.scheduler.delay(), () -> {
            if (start == starts && state == State.ACTIVE) {
                world.scheduler.note(this, "starts");
                run = new Run(this, store.read());
                run.start();
            }
        });
    }

    /** The server dies, with no last save. */
    void crash() {
        if (run != null) {
            run.abandon();
            run = null;
            startSoon(world.scheduler.below(2000));
        }
    }

    /** Ends the run as {@code Pipeline.end} does. */
    private void halt() {
        starts++;
        if (run != null) {
            run.abandon();
            save(run.checkpoint().withLabels(run.loader.finalLabels()), CheckpointDiff.NONE);
            run = null;
        }
    }

    void ended(Command.End end) {
        world.scheduler.note(this, end);
        halt();
        failure = end instanceof Command.Fail failed ? failed.failure() : null;
        if (failure != null && failure.retryable()) {
            startSoon(1000);
        } else {
            state = end instanceof Command.Finish ? State.FINISHED : State.PAUSED;
        }
    }

    void pause() {
        halt();
        state = State.PAUSED;
    }

    /** A statement that changes the checkpoint between two runs. */
    void restartWith(UnaryOperator<Checkpoint> change) {
        halt();
        try {
            save(change.apply(store.saved()));
            state = State.ACTIVE;
            failure = null;
        } finally {
            startSoon(0);
        }
    }

    /** Reloads a table. A server asks for that when it may have sent DDL after another server took the job over. */
    void reload(String table) {
        halt();
        save(ControlStatements.reload(
                store.saved(),
                world.scheduler.now(),
                List.of(store.saved().nameOf(Source.id(table))),
                "a former server changed it"));
        state = state == State.FINISHED ? State.ACTIVE : state;
        startSoon(0);
    }

    /** PAUSE JOB and ALTER JOB. */
    void alter(JobSpec next, @Nullable StartOffset offset) {
        pause();
        List<TableId> wasSynced =
                store.saved().synced(null).stream().map(Feed::id).toList();
        world.scheduler.note(
                this,
                "ALTER " + next.scope().excludeTables()
                        + next.scope().settings().get(TableSetting.EXCLUDE_COLUMNS) + " " + offset);
        save(planner(next)
                .alter(new PatternChoice.Before(spec, identity.patterns()), offset)
                .checkpoint());
        offer(tablesByTarget.values().stream().filter(table -> table.exists() && !wasSynced.contains(table.id)));
        spec = next;
        scope = new Mappings(next, identity).scope();
        tablesByTarget = Multimaps.index(tablesByTarget.values(), this::targetOf);
    }

    void drop() {
        halt();
        state = State.DROPPED;
        Checkpoint last = store.read();
        LaneAccess.settle(last.job(), Loader.watch(this, LabelState.NONE));
        last.targets().values().stream()
                .flatMap(target -> Stream.ofNullable(target.shadow()))
                .forEach(shadow -> world.doris.drop(shadow.name()));
    }

    /** The source tables that the job began with, and that go to this Doris table. */
    List<SourceTable> tablesOf(TargetId target) {
        return tablesByTarget.get(target);
    }

    TargetId targetOf(SourceTable table) {
        return world.doris.id(spec.scope()
                .settings()
                .getOrDefault(TableSetting.TARGET_TABLE, Map.of())
                .getOrDefault(table.name, table.name));
    }

    @Override
    public String toString() {
        return spec.name();
    }
}
