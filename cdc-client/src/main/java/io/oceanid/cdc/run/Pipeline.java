package io.oceanid.cdc.run;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.check.TableCheck;
import io.oceanid.cdc.copy.SnapshotRuntime;
import io.oceanid.cdc.decide.Command;
import io.oceanid.cdc.decide.ControlStatements;
import io.oceanid.cdc.decide.Decider;
import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.decide.ZoneChanges;
import io.oceanid.cdc.load.CrashRecovery;
import io.oceanid.cdc.load.Fence;
import io.oceanid.cdc.load.LabelWatch;
import io.oceanid.cdc.load.Lanes;
import io.oceanid.cdc.load.Loader;
import io.oceanid.cdc.report.JobReport;
import io.oceanid.cdc.spec.JobSpec;
import io.oceanid.cdc.spec.Mappings;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.CheckpointDiff;
import io.oceanid.cdc.state.JobState;
import io.oceanid.cdc.state.Moment;
import io.oceanid.cdc.work.Workers;
import io.oceanid.doris.Doris;
import io.oceanid.source.Source;
import io.oceanid.source.preflight.Preflight;
import io.oceanid.types.Failure;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One run of a job, from a checkpoint until it finishes, fails or is stopped. */
public final class Pipeline {
    /** How long a stop may wait for Doris or the source before the run is cut short. Nothing is lost either way. */
    private static final Duration STOP_GRACE = Duration.ofSeconds(4);

    /** How a run ends without a failure. */
    public enum Outcome {
        FINISHED,
        /** A person has paused every table that is synced. */
        TABLES_PAUSED,
        STOPPED
    }

    private final JobSpec spec;
    private final SnapshotRuntime runtime;
    private final Doris doris;
    private final JobHost host;
    private final Workers workers;
    private Checkpoint start;
    private volatile boolean stopping;
    private volatile @Nullable Source source;
    private volatile @Nullable JobLoop loop;
    private volatile @Nullable Dispatcher dispatcher;
    private @Nullable Lanes lanes;
    private @Nullable Loader loads;
    private @Nullable Thread runner;

    public Pipeline(JobSpec spec, SnapshotRuntime runtime, Checkpoint checkpoint, Doris doris, JobHost host) {
        this.spec = spec;
        this.runtime = runtime;
        this.doris = doris;
        this.host = host;
        start = checkpoint;
        workers = new Workers(spec.name());
    }

    /** Runs on the calling thread, which makes every save. */
    public Outcome run() {
        setRunner(Thread.currentThread());
        try {
            return stopping ? Outcome.STOPPED : runUntilStopped();
        } catch (RuntimeException failure) {
            if (stopping) {
                return Outcome.STOPPED;
            }
            throw failure;
        } finally {
            setRunner(null);
            Thread.interrupted();
            end();
        }
    }

    private Outcome runUntilStopped() {
        String database = spec.target().database();
        LabelWatch watch = new LabelWatch(
                start.job().labels(),
                new Fence(doris, database, this::checkpoint)::take,
                workers,
                System::currentTimeMillis);
        Lanes openLanes = settleAndOpenLanes(watch);
        Source opened = Source.open(spec.source());
        source = opened;
        Preflight.check(
                opened, new Mappings(spec, start.job().identity()).scope().databases());
        learnZone(opened);
        RunClock clock = new RunClock(start);
        JobLoop events = new JobLoop(start, host, workers, clock);
        loop = events;
        Loader loader =
                new Loader(doris.loader(database), doris.budget(), watch, openLanes, events, spec, host::filtered);
        loads = loader;
        workers.background(loader::watchLabels);
        BarrierUpdater barrier = BarrierUpdater.start(opened, spec.name(), events::checkpoint);
        workers.background(barrier);
        SnapshotRuntime.Run run = new SnapshotRuntime.Run(
                spec, start.job().identity().key(), opened, loader.sender().streamLoader(), workers);
        Dispatcher commands = new Dispatcher(runtime, run, doris, loader, host, events, clock);
        dispatcher = commands;
        commands.start();
        Command.End end = events.run(new Decider(spec, opened.dialect(), start), commands, () -> stopping)
                .orElse(null);
        if (end instanceof Command.Fail failed) {
            throw failed.failure();
        } else if (end instanceof Command.Finish) {
            barrier.release();
            return Outcome.FINISHED;
        }
        barrier.hold(events.checkpoint());
        return end == null ? Outcome.STOPPED : Outcome.TABLES_PAUSED;
    }

    private Lanes settleAndOpenLanes(LabelWatch watch) {
        String database = spec.target().database();
        JobState job = start.job();
        CrashRecovery.settle(start, watch);
        Lanes opened = new Lanes(
                job.identity().key(),
                job.labels().run() + 1,
                Lanes.FOR_THE_STREAM + spec.snapshot().parallelism(),
                doris.guard(),
                watch);
        Checkpoint next = ControlStatements.learnCase(
                        start,
                        System.currentTimeMillis(),
                        doris.database(database).namesIgnoreCase())
                .withLabels(opened.labels());
        host.save(next, CheckpointDiff.between(start, next));
        start = next;
        lanes = opened;
        return opened;
    }

    private void learnZone(Source opened) {
        Checkpoint next = ZoneChanges.learn(start, System.currentTimeMillis(), opened.zone());
        if (!next.job().equals(start.job())) {
            host.save(next, CheckpointDiff.between(start, next));
            start = next;
        }
    }

    private Checkpoint checkpoint() {
        JobLoop running = loop;
        return running == null ? start : running.checkpoint();
    }

    private void end() {
        JobLoop events = loop;
        if (events != null) {
            events.end();
        }
        workers.interrupt();
        closeSource();
        try {
            if (workers.awaitEnd() && lanes != null) {
                host.save(checkpoint().withLabels(lanes.finalLabels()), CheckpointDiff.NONE);
            }
        } catch (Failure unsaved) {
            LoggerFactory.getLogger(Pipeline.class)
                    .warn(
                            "Job {} could not record its stop, so its next run settles its loads: {}",
                            spec.name(),
                            unsaved.getMessage());
        } finally {
            if (loads != null) {
                loads.releaseBudget();
            }
        }
    }

    /** Makes {@link #run} checkpoint and return within seconds. From any thread; does not wait. */
    public void stop() {
        stopping = true;
        JobLoop events = loop;
        if (events != null) {
            // This wakes a loop that is at rest.
            events.post(new Event.Tick());
        }
        CompletableFuture.delayedExecutor(STOP_GRACE.toMillis(), TimeUnit.MILLISECONDS)
                .execute(this::abort);
    }

    private synchronized void setRunner(@Nullable Thread thread) {
        runner = thread;
    }

    private synchronized void abort() {
        if (runner != null) {
            runner.interrupt();
            closeSource();
        }
    }

    private void closeSource() {
        Source open = source;
        if (open != null) {
            open.close();
        }
    }

    /** This and the statements below are for the time after {@link JobHost#running}. */
    public JobReport report() {
        return JobReport.of(
                spec.name(),
                spec.target().database(),
                checkpoint(),
                requireNonNull(dispatcher).live());
    }

    /**
     * CHECK JOB, or REPAIR JOB, of one table or all. Returns when it is done.
     *
     * @param progress told the rows compared so far
     */
    public List<TableCheck> check(@Nullable String table, boolean repair, LongConsumer progress) {
        Future<List<TableCheck>> work = CompletableFuture.completedFuture(List.of());
        try {
            work = workers.submit(() -> requireNonNull(dispatcher).checker.onRequest(table, repair, progress));
            return Workers.await(work);
        } catch (RejectedExecutionException | CancellationException ended) {
            throw Failure.needsPerson(
                    "Job " + spec.name() + " stopped during the check. Try again once it is RUNNING.");
        } finally {
            work.cancel(true);
        }
    }

    /**
     * PAUSE JOB of one table. The future ends when the table is at rest, and is cancelled if the run ends first. The
     * checkpoint then tells whether the pause was stored.
     */
    public Future<Boolean> pause(String table, String user) {
        return requireNonNull(loop).request(request -> new Event.PauseTable(request, table, user));
    }

    /** RESUME JOB, of one table or all. The future tells whether any was paused, and is cancelled if the run ends first. */
    public Future<Boolean> resume(@Nullable String table) {
        return requireNonNull(loop).request(request -> new Event.ResumeTables(request, table));
    }

    /**
     * WAIT JOB. Returns the moment that Doris has caught up to, or nothing if the run ends first. Throws if a table is
     * paused, and names those that are behind once {@code givenUp} says so.
     */
    public Optional<Moment> awaitCaughtUp(@Nullable String table, BooleanSupplier givenUp) {
        return new CatchUpWait(requireNonNull(loop), spec.name(), table).await(givenUp);
    }
}
