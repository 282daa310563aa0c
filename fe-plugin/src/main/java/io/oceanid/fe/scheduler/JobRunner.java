package io.oceanid.fe.scheduler;

import com.google.common.util.concurrent.Uninterruptibles;
import io.oceanid.cdc.decide.Failures;
import io.oceanid.cdc.run.JobHost;
import io.oceanid.cdc.run.Pipeline;
import io.oceanid.cdc.spec.JobSpec;
import io.oceanid.cdc.spec.Privilege;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.CheckpointDiff;
import io.oceanid.cdc.state.OtherJobs;
import io.oceanid.doris.Doris;
import io.oceanid.doris.FilteredRow;
import io.oceanid.fe.store.JobDefinition;
import io.oceanid.fe.store.JobStatus;
import io.oceanid.fe.store.JobStatus.State;
import io.oceanid.fe.store.JobStore.JobTarget;
import io.oceanid.fe.store.OutdatedPlan;
import io.oceanid.source.AccessDenied;
import io.oceanid.types.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread of an active job. It runs one pipeline after another until the job finishes, needs a person or is stopped. */
final class JobRunner implements JobHost {
    private static final Logger LOG = LoggerFactory.getLogger(JobRunner.class);
    private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(30);

    private final JobServices services;
    private final Doris doris;
    private final JobRecord record;
    private final TaskLog tasks;
    private final JobDefinition job;
    private final Thread thread;
    private final CountDownLatch stopped = new CountDownLatch(1);

    /** The targets of other jobs that this run knows of, from its start or from its last question about each. */
    private final Set<JobTarget> considered = ConcurrentHashMap.newKeySet();

    private volatile @Nullable Pipeline pipeline;
    private volatile boolean reading;
    private volatile boolean snapshotOnly;

    JobRunner(JobServices services, Doris doris, JobRecord record, TaskLog tasks) {
        this.doris = doris;
        this.services = services;
        this.record = record;
        this.tasks = tasks;
        job = record.definition();
        thread = new Thread(this::run, "job-" + job.id());
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** Does not wait. */
    void stop() {
        stopped.countDown();
        Pipeline current = pipeline;
        if (current != null) {
            current.stop();
        }
    }

    /** Whether the thread has ended within the time. */
    boolean await(Duration timeout) {
        Uninterruptibles.joinUninterruptibly(thread, timeout);
        return !thread.isAlive();
    }

    /** The pipeline, once it has begun to read. */
    @Nullable
    Pipeline reading() {
        return reading ? pipeline : null;
    }

    /** Known once the pipeline reads. */
    boolean snapshotOnly() {
        return snapshotOnly;
    }

    private boolean stopRequested() {
        return stopped.getCount() == 0;
    }

    private void run() {
        runUntilEnded();
        if (stopRequested()) {
            LOG.info("Job {} has stopped on this server", job.name());
        }
    }

    private void runUntilEnded() {
        Duration wait = FIRST_RETRY;
        while (true) {
            long began = System.nanoTime();
            Failure failure = attempt();
            if (failure == null || stopRequested()) {
                if (failure != null) {
                    LOG.info("Job {} stopped at its last checkpoint: {}", job.name(), failure.getMessage());
                }
                tasks.idle();
                return;
            }
            tasks.aborted(Task.State.FAILED, failure.getMessage());
            unlessHalted(status -> status.taskFailed(JobStatus.Problem.of(failure)));
            if (!failure.retryable()) {
                LOG.warn("Job {} is paused until someone resumes it: {}", job.name(), failure.getMessage());
                return;
            }
            if (System.nanoTime() - began > LONGEST_RETRY.toNanos()) {
                wait = FIRST_RETRY;
            }
            LOG.warn("Job {} will try again in {} s: {}", job.name(), wait.toSeconds(), failure.getMessage());
            if (Uninterruptibles.awaitUninterruptibly(stopped, wait)) {
                return;
            }
            wait = Collections.min(List.of(wait.multipliedBy(2), LONGEST_RETRY));
        }
    }

    private @Nullable Failure attempt() {
        try {
            runPipeline();
            return null;
        } catch (AccessDenied e) {
            return e.asOutage();
        } catch (Failure e) {
            return e;
        } catch (RuntimeException | Error e) {
            LOG.error("Job {} failed unexpectedly", job.name(), e);
            // Only a Failure's message is known to hold no password.
            return e instanceof RuntimeException fault
                    ? Failures.of(fault)
                    : new Failure(
                            Failure.Kind.TRANSIENT,
                            "Unexpected " + e.getClass().getName() + "; the server's log has the details.",
                            e);
        } finally {
            reading = false;
            pipeline = null;
        }
    }

    private void runPipeline() {
        JobSpec spec = services.specs().of(job);
        services.definers().require(job.definer(), Privilege.LOAD, spec.target().database());
        // A run acts on the intents of its checkpoint, so the store must have them.
        record.flush();
        considered.clear();
        considered.addAll(new FedTables(services.registry().all()).targetsOfOthers(job, table -> true));
        var next = new Pipeline(spec, services.specs().runtime(spec), record.checkpoint(), doris, this);
        snapshotOnly = spec.snapshotOnly();
        pipeline = next;
        Pipeline.Outcome outcome = stopRequested() ? Pipeline.Outcome.STOPPED : next.run();
        tasks.idle();
        if (outcome == Pipeline.Outcome.FINISHED) {
            unlessHalted(status -> status.to(State.FINISHED, null));
            LOG.info("Job {} has finished", job.name());
        } else if (outcome == Pipeline.Outcome.TABLES_PAUSED) {
            unlessHalted(JobView::pausedWithItsTables);
            LOG.info("Job {} is paused, since each of its tables is", job.name());
        }
    }

    /** Changes the status, unless a statement has paused or dropped the job meanwhile. */
    private void unlessHalted(UnaryOperator<JobStatus> change) {
        record.note(status -> status.active() ? change.apply(status) : status);
    }

    @Override
    public void save(Checkpoint checkpoint, CheckpointDiff changes) {
        try {
            record.save(checkpoint, changes, considered::contains);
        } catch (OutdatedPlan e) {
            throw e.inRun();
        }
    }

    @Override
    public void require(Privilege privilege) {
        services.definers().require(job.definer(), privilege, job.fromTo().database());
    }

    @Override
    public OtherJobs otherJobs(Predicate<String> isTheTable) {
        FedTables live = services.registry().fedTables();
        // The jobs move on meanwhile. They are noted before the answer is made, so none is noted that it lacks.
        Set<JobTarget> admitted = live.targetsOfOthers(job, isTheTable);
        considered.removeIf(other -> isTheTable.test(other.target().key()) && !admitted.contains(other));
        considered.addAll(admitted);
        return services.registry().otherJobs(job, live, isTheTable);
    }

    @Override
    public void filtered(List<FilteredRow> rows) {
        record.addFiltered(rows);
    }

    @Override
    public void running() {
        reading = true;
        tasks.begin();
        unlessHalted(status -> status.to(State.RUNNING, status.problem()));
        LOG.info("Job {} is running", job.name());
    }

    @Override
    public void taskSucceeded(Instant started, long rows, long bytes, String offset) {
        tasks.succeeded(started, rows, bytes, offset);
        record.countTask(System.currentTimeMillis());
    }
}
