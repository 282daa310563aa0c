package io.oceanid.cdc.run;

import com.google.common.util.concurrent.Uninterruptibles;
import io.oceanid.cdc.decide.AlterPlan;
import io.oceanid.cdc.decide.ControlStatements;
import io.oceanid.cdc.decide.Facts;
import io.oceanid.cdc.decide.Planner;
import io.oceanid.cdc.decide.ZoneChanges;
import io.oceanid.cdc.doris.DorisFacts;
import io.oceanid.cdc.doris.TargetRights;
import io.oceanid.cdc.load.CrashRecovery;
import io.oceanid.cdc.load.Fence;
import io.oceanid.cdc.load.LabelWatch;
import io.oceanid.cdc.read.CatalogReader;
import io.oceanid.cdc.read.SourceFacts;
import io.oceanid.cdc.spec.JobSpec;
import io.oceanid.cdc.spec.Mappings;
import io.oceanid.cdc.spec.PatternChoice;
import io.oceanid.cdc.spec.TableScope;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.JobIdentity;
import io.oceanid.cdc.state.JobState;
import io.oceanid.cdc.state.LabelState;
import io.oceanid.cdc.state.Patterns;
import io.oceanid.cdc.state.Shadow;
import io.oceanid.cdc.work.Workers;
import io.oceanid.doris.Doris;
import io.oceanid.doris.DorisDatabase;
import io.oceanid.doris.TableDefinition;
import io.oceanid.source.Source;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.binlog.StartOffset;
import io.oceanid.source.retention.RetentionBarrier;
import io.oceanid.types.Failure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The statements on a job that is not running, where they need a server. Each throws a {@link Failure} worded for the user. */
public final class Jobs {
    private static final Duration RELEASE_WAIT = Duration.ofSeconds(3);

    /** What Doris refuses is nearly always a property, which all the tables share. */
    private static final int TABLES_TRIED = 20;

    private final Doris doris;

    public Jobs(Doris doris) {
        this.doris = doris;
    }

    /** Runs every check of CREATE JOB, privileges included. It changes nothing, but sets the job's retention barrier. */
    public JobPlan plan(JobSpec spec, TargetRights authority) {
        DorisDatabase database = doris.database(spec.target().database());
        if (!database.exists()) {
            throw Failure.needsPerson(
                    "target database " + spec.target().database() + " does not exist. Create it in Doris first.");
        }
        try (Source source = Source.open(spec.source())) {
            Patterns patterns = SourceNames.check(spec, source, null);
            String key = UUID.randomUUID().toString().replace("-", "").substring(16);
            JobIdentity identity = new JobIdentity(
                    key,
                    source.zone().getId(),
                    source.namesIgnoreCase(),
                    database.namesIgnoreCase(),
                    patterns,
                    Map.of());
            Checkpoint empty = Checkpoint.of(JobState.of(identity), List.of(), List.of());
            BarrierUpdater barrier = BarrierUpdater.start(source, spec.name(), () -> empty);
            try {
                Planner.Plan plan = planner(spec, source, empty, authority).create();
                barrier.hold(plan.checkpoint());
                return new JobPlan(
                        plan.checkpoint(),
                        source.dialect(),
                        plan.missing(),
                        plan.missing().stream()
                                .map(database.tables()::createSql)
                                .toList(),
                        plan.adopted(),
                        plan.warnings());
            } catch (RuntimeException e) {
                barrier.release();
                throw e;
            }
        }
    }

    private Planner planner(JobSpec spec, Source source, Checkpoint start, TargetRights authority) {
        JobIdentity job = start.job().identity();
        TableScope scope = new Mappings(spec, job).scope();
        Facts facts = new LiveFacts(
                new SourceFacts(source, new Binlog(source), new CatalogReader(source, scope), scope),
                dorisFacts(spec, authority, job));
        return new Planner(spec, source.dialect(), start, System.currentTimeMillis(), facts);
    }

    private Facts dorisFacts(JobSpec spec, TargetRights authority, JobIdentity job) {
        DorisDatabase database = doris.database(spec.target().database());
        return new StatementFacts(new DorisFacts(database, authority, job), database);
    }

    /** For EXPLAIN: fails if Doris would refuse a table of the plan. Returns a note on those that were not tried. */
    public Optional<String> tryTables(JobSpec spec, JobPlan plan) {
        DorisDatabase database = doris.database(spec.target().database());
        String trial = "oceanid_trial_" + plan.checkpoint().job().identity().key();
        int tried = Math.min(TABLES_TRIED, plan.missing().size());
        if (tried > 0 && !database.tables().tryCreate(plan.missing().subList(0, tried), trial)) {
            return Optional.of("Doris was not asked whether it accepts these tables, since that takes DROP_PRIV,"
                    + " which the service account lacks.");
        }
        return tried < plan.missing().size()
                ? Optional.of("Doris accepts the first " + tried + " tables. It was not asked about the others.")
                : Optional.empty();
    }

    /** Creates the planned tables, or none of them. Store the job first, so that a crash leaves no orphan. */
    public Checkpoint createTables(JobSpec spec, JobPlan plan, TargetRights authority) {
        DorisDatabase database = doris.database(spec.target().database());
        JobIdentity job = plan.checkpoint().job().identity();
        try {
            return new Planner(
                            spec,
                            plan.dialect(),
                            plan.checkpoint(),
                            System.currentTimeMillis(),
                            dorisFacts(spec, authority, job))
                    .createTables(plan.missing());
        } catch (Failure failure) {
            try {
                plan.missing().stream()
                        .map(TableDefinition::name)
                        .filter(name ->
                                database.describe(name).filter(job::marks).isPresent())
                        .forEach(database.tables()::dropIfExists);
            } catch (Failure undone) {
                throw new Failure(
                        failure.kind(),
                        failure.getMessage() + " Empty tables may be left in "
                                + spec.target().database() + ": " + undone.getMessage(),
                        failure);
            }
            throw failure;
        }
    }

    /** Checks an ALTER JOB, which may change the URL or the scope, and moves the job if it names an offset. Unless it only explains, it moves the job's retention barrier along. */
    public AlterPlan alter(
            JobSpec before,
            JobSpec after,
            Checkpoint checkpoint,
            @Nullable StartOffset offset,
            TargetRights authority,
            boolean explain) {
        AlterPlan unchanged = new AlterPlan(checkpoint, List.of(), List.of());
        boolean sameAdoption = before.target().adoptsTables() == after.target().adoptsTables();
        if (offset == null
                && before.scope().equals(after.scope())
                && before.source().equals(after.source())
                && sameAdoption) {
            return unchanged;
        }
        try (Source source = Source.open(after.source())) {
            var old =
                    new PatternChoice.Before(before, checkpoint.job().identity().patterns());
            Patterns patterns = SourceNames.check(after, source, old);
            boolean moved = !before.source().jdbcUrl().equals(after.source().jdbcUrl());
            // A paused table's position may be gone by now, and it is rebuilt then.
            BinlogPosition position = checkpoint.earliestPosition(feed -> !feed.paused());
            if (offset == null && position != null && moved) {
                new Binlog(source).requireSameStream(position);
            }
            AlterPlan planned = offset == null && sameAdoption && Planner.sameScope(before, after)
                    ? unchanged
                    : planner(
                                    after,
                                    source,
                                    ControlStatements.learnCase(
                                            checkpoint.withPatterns(patterns),
                                            System.currentTimeMillis(),
                                            doris.database(after.target().database())
                                                    .namesIgnoreCase()),
                                    authority)
                            .alter(old, offset);
            Checkpoint altered = moved
                    ? ZoneChanges.alter(planned.checkpoint(), System.currentTimeMillis(), source.zone())
                    : planned.checkpoint();
            if (explain) {
                return planned.with(altered);
            }
            boolean throughService =
                    BarrierUpdater.start(source, after.name(), () -> altered).hold(altered);
            if (!throughService && moved) {
                releaseBarrier(() -> before, checkpoint);
            }
            return planned.with(altered);
        }
    }

    /**
     * Lets the binlog service purge what a job held. It neither fails nor waits long for a source that is down: a
     * barrier also expires.
     */
    public void releaseBarrier(Supplier<JobSpec> spec, Checkpoint checkpoint) {
        Thread release = new Thread(
                () -> {
                    try (Source source = Source.open(spec.get().source())) {
                        RetentionBarrier.of(
                                        source,
                                        checkpoint.job().identity().key(),
                                        spec.get().name())
                                .ifPresent(RetentionBarrier::release);
                    } catch (Failure e) {
                        LoggerFactory.getLogger(Jobs.class)
                                .info(
                                        "A job's retention barrier, if it had one, is left to expire: {}",
                                        e.getMessage());
                    }
                },
                "release-barrier");
        release.setDaemon(true);
        release.start();
        Uninterruptibles.joinUninterruptibly(release, RELEASE_WAIT);
    }

    /** DROP JOB: settles open loads and drops the shadow tables. If it fails, call it again later. */
    public void release(String targetDatabase, Checkpoint checkpoint) {
        DorisDatabase database = doris.database(targetDatabase);
        if (!database.exists()) {
            return;
        }
        Fence fence = new Fence(doris, targetDatabase, () -> checkpoint);
        Workers workers = new Workers(checkpoint.job().identity().key());
        try {
            CrashRecovery.settle(
                    checkpoint, new LabelWatch(LabelState.NONE, fence::take, workers, System::currentTimeMillis));
        } finally {
            workers.interrupt();
        }
        checkpoint.targets().values().stream()
                .flatMap(target -> Stream.ofNullable(target.shadow()))
                .map(Shadow::name)
                .forEach(database.tables()::dropIfExists);
    }
}
