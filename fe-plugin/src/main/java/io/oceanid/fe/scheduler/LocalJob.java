package io.oceanid.fe.scheduler;

import com.google.common.util.concurrent.Uninterruptibles;
import io.oceanid.cdc.check.TableCheck;
import io.oceanid.cdc.decide.AdvisedStatements;
import io.oceanid.cdc.decide.AlterPlan;
import io.oceanid.cdc.decide.ControlStatements;
import io.oceanid.cdc.report.JobReport;
import io.oceanid.cdc.run.CatchUpWait;
import io.oceanid.cdc.run.JobPlan;
import io.oceanid.cdc.run.Jobs;
import io.oceanid.cdc.run.Pipeline;
import io.oceanid.cdc.spec.JobSpec;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.Moment;
import io.oceanid.doris.Doris;
import io.oceanid.fe.sql.JobStatement;
import io.oceanid.fe.store.JobDefinition;
import io.oceanid.fe.store.JobStatus;
import io.oceanid.fe.store.JobStatus.State;
import io.oceanid.fe.store.JobStore;
import io.oceanid.schema.TableChange.Altered;
import io.oceanid.types.Failure;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job of this server. Statements that change it run one at a time; reading it never waits for them. */
final class LocalJob implements Job {
    private static final Logger LOG = LoggerFactory.getLogger(LocalJob.class);

    private final JobServices services;
    private final Lease lease;
    private final JobRecord record;
    private final Jobs jobs;
    private final TaskLog tasks = new TaskLog();
    private final RunnerControl runs;
    private final Pauses pauses;
    private boolean warned;

    LocalJob(JobServices services, Lease lease, JobStore.StoredJob stored) {
        this.services = services;
        this.lease = lease;
        record = new JobRecord(services.store(), lease, stored);
        Doris doris = services.doris().guardedBy(new LeaseGuard(lease, record, services));
        jobs = new Jobs(doris);
        runs = new RunnerControl(services, doris, record, tasks);
        pauses = new Pauses(this, services, record, runs, tasks);
    }

    Lease lease() {
        return lease;
    }

    @Override
    public String server() {
        return lease.server();
    }

    @Override
    public @Nullable Staleness staleness() {
        return lease.staleness();
    }

    /** Stores any change that could not be stored earlier. It is called periodically, so a failure is only logged. */
    void flush() {
        try {
            record.flush();
        } catch (Failure e) {
            LOG.debug("Job {}: {}", definition().name(), e.getMessage());
        }
    }

    @Override
    public JobDefinition definition() {
        return record.definition();
    }

    @Override
    public JobStatus status() {
        return record.status();
    }

    @Override
    public Checkpoint checkpoint() {
        return record.checkpoint();
    }

    @Override
    public List<Task> tasks() {
        return tasks.newestFirst();
    }

    @Override
    public List<JobStore.Filtered> filteredRows() {
        return services.store().filtered(definition().id());
    }

    @Override
    public JobReport report() {
        Pipeline pipeline = runs.reading();
        return pipeline == null
                ? JobReport.of(definition().name(), definition().fromTo().database(), record.checkpoint(), null)
                : pipeline.report();
    }

    synchronized void createTables(JobSpec spec, JobPlan plan) {
        Checkpoint created = jobs.createTables(spec, plan, new PlanningHost(services, definition()));
        try {
            record.save(status -> status, created);
        } catch (Failure e) {
            // The job is stored and its tables exist, as after a crash here, so its first run completes this step.
            LOG.warn("Job {}: {}", definition().name(), e.getMessage());
        }
    }

    synchronized void startIfActive() {
        runs.startIfActive();
    }

    /** Asks the job to checkpoint and stop, leaving its status for the next start of the server. */
    void close() {
        runs.close();
    }

    boolean halt(Duration timeout) {
        return runs.halt(timeout);
    }

    @Override
    public synchronized Optional<String> pause(@Nullable String table, String user) {
        return pauses.pause(table, user);
    }

    synchronized boolean pause(JobStatus.Problem why) {
        return pauses.pause(why);
    }

    @Override
    public synchronized Optional<String> resume(@Nullable String table) {
        return pauses.resume(table);
    }

    /** Takes no lock, and so holds up no statement. */
    @Override
    public Optional<Moment> awaitCaughtUp(@Nullable String table, Duration timeout, BooleanSupplier abandoned) {
        long deadline = System.nanoTime() + timeout.toNanos();
        BooleanSupplier givenUp = () -> System.nanoTime() - deadline >= 0 || abandoned.getAsBoolean();
        while (!runs.closed()) {
            requireNotDropped();
            JobStatus status = status();
            if (status.state() == State.FINISHED) {
                Checkpoint last = checkpoint();
                return Optional.of(last.synced(table).stream()
                        .map(last::caughtUp)
                        .min(Comparator.comparingLong(Moment::millis))
                        .orElse(Moment.NEVER));
            } else if (!status.active()) {
                JobView view = new JobView(definition(), status, report(), null);
                JobStatus.Problem why = view.error();
                throw Failure.needsPerson(view.cannotCatchUp() + (why == null ? "" : " " + why.msg()));
            }
            CatchUpWait.unpaused(checkpoint(), definition().name(), table);
            JobRunner current = runs.runner();
            Pipeline pipeline = current == null ? null : current.reading();
            Optional<Moment> reached = current == null || pipeline == null || current.snapshotOnly()
                    ? Optional.empty()
                    : pipeline.awaitCaughtUp(table, givenUp);
            if (reached.isPresent() || givenUp.getAsBoolean()) {
                return reached;
            }
            Uninterruptibles.sleepUninterruptibly(RunnerControl.STATUS_POLL);
        }
        return Optional.empty();
    }

    @Override
    public synchronized void resync(@Nullable String table) {
        requireNotDropped();
        // A trial run, so that a wrong table name fails before the job is stopped.
        ControlStatements.resync(record.checkpoint(), System.currentTimeMillis(), table);
        runs.restartWith(checkpoint -> ControlStatements.resync(checkpoint, System.currentTimeMillis(), table));
    }

    /** Has the tables loaded anew. Unlike RESYNC JOB, it resumes no paused job and hands it no table. */
    synchronized void reload(List<String> tables, String reason) {
        if (status().state() != State.STOPPED) {
            LOG.warn("Job {} loads {} anew: {}", definition().name(), tables, reason);
            runs.whileHalted(() -> record.save(
                    status -> status.state() == State.FINISHED ? status.to(State.PENDING, null) : status,
                    ControlStatements.reload(record.checkpoint(), System.currentTimeMillis(), tables, reason)));
        }
    }

    @Override
    public synchronized Altered alter(JobStatement.AlterJob statement) {
        var alteration = new JobAlteration(services, jobs, definition(), status(), statement);
        if (statement.explain()) {
            return alteration.result(alteration.plan(checkpoint()));
        } else if (status().active()) {
            // The change is planned first, so that a wrong password fails before the job is stopped.
            AlterPlan plan = alteration.plan(checkpoint());
            runs.whileHalted(() -> record.save(alteration.definition(), status -> status, checkpoint()));
            runs.awaitStarted();
            return alteration.result(plan);
        }
        runs.requireHalted();
        return Replanning.run(services.registry(), alteration.definition(), considered -> {
            AlterPlan plan = alteration.plan(checkpoint());
            record.savePlan(alteration.definition(), plan.checkpoint(), considered);
            return alteration.result(plan);
        });
    }

    @Override
    public List<TableCheck> check(@Nullable String table, boolean repair, BooleanSupplier abandoned) {
        runs.awaitStarted();
        Pipeline pipeline = runs.reading();
        State state = status().state();
        if (pipeline == null || state != State.RUNNING) {
            JobView view = JobView.of(this);
            throw Failure.needsPerson("Job " + definition().name() + " is " + state + ", and only a RUNNING job can be "
                    + (repair ? "repaired" : "checked")
                    + ": it takes the stream to tell a difference from a change on its way. "
                    + (state == State.FINISHED || view.needsResync()
                            ? view.advise("RESYNC JOB copies the tables again.")
                            : "Run " + spell("RESUME") + " first."));
        }
        return tasks.showing(progress -> pipeline.check(table, repair, progress), () -> {
            if (abandoned.getAsBoolean()) {
                throw Failure.needsPerson("The check was given up because its client left.");
            }
        });
    }

    @Override
    public synchronized Optional<String> drop() {
        requireNotDropped();
        runs.saveAtRest(status -> status.to(State.STOPPED, null));
        LOG.info("Job {} was dropped", definition().name());
        return release();
    }

    /** Removes what a dropped job has left in Doris, and then the job. Warns if that has to be tried again. */
    synchronized Optional<String> release() {
        try {
            if (!runs.halt(RunnerControl.STOP_TIMEOUT)) {
                throw new Failure(Failure.Kind.TRANSIENT, "It is still stopping.", null);
            }
            record.flush();
            jobs.releaseBarrier(() -> services.specs().of(definition()), record.checkpoint());
            jobs.release(definition().fromTo().database(), record.checkpoint());
            services.store().delete(lease.id(), definition().id());
            services.registry().remove(this);
            return Optional.empty();
        } catch (Failure e) {
            String warning = "Job " + definition().name()
                    + " is dropped, and cleaning up after it is retried until it succeeds. " + e.getMessage();
            if (!warned) {
                warned = true;
                LOG.warn("{}", warning);
            }
            return Optional.of(warning);
        }
    }

    String spell(String verb) {
        return AdvisedStatements.spell(verb, definition().name());
    }

    void requireNotDropped() {
        if (status().state() == State.STOPPED) {
            throw Scheduler.noSuchJob(definition().name());
        }
    }
}
