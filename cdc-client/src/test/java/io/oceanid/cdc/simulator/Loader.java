package io.oceanid.cdc.simulator;

import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.load.Backwards;
import io.oceanid.cdc.load.LabelWatch;
import io.oceanid.cdc.load.LaneAccess;
import io.oceanid.cdc.load.Lanes;
import io.oceanid.cdc.state.JobState;
import io.oceanid.cdc.state.LabelState;
import io.oceanid.cdc.state.Target;
import io.oceanid.doris.LabelHolder;
import io.oceanid.doris.WriteGuard;
import io.oceanid.types.Failure;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends a run's loads, under the real {@link Lanes} and the real {@link LabelWatch}. */
final class Loader implements LaneAccess.Store {
    /** The lanes begin as one, and grow to this. */
    private static final int LANES = 4;

    /** Long enough for Doris to forget a label meanwhile. */
    private static final int LATEST_ARRIVAL_MILLIS = 50_000;

    /** Long enough for the job to name the table. */
    private static final int SLOWEST_MILLIS = 15_000;

    private final Run run;
    private final Job job;
    private final Scheduler scheduler;
    private final Doris doris;
    private final LabelWatch watch;
    private final Lanes lanes;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int open;

    /** Settles the loads of the run before. */
    Loader(Run run, JobState stored) {
        this.run = run;
        job = run.job;
        scheduler = job.world.scheduler;
        doris = job.world.doris;
        watch = watch(job, stored.labels());
        LaneAccess.settle(stored, watch);
        lanes = new Lanes(job.identity.key(), stored.labels().run() + 1, 1, WriteGuard.NONE, watch);
    }

    static LabelWatch watch(Job job, LabelState stored) {
        return new LabelWatch(stored, label -> fence(job, label), new Backwards(), job.world.scheduler::now);
    }

    /** It takes a table of the job's to take a label. */
    private static Optional<LabelHolder> fence(Job job, String label) {
        Doris doris = job.world.doris;
        doris.giveUp(label);
        for (Target target : job.store.saved().targets().values()) {
            if (doris.find(target.name()) != null
                    || (target.shadow() != null && doris.find(target.shadow().name()) != null)) {
                return Optional.of(doris.take(label));
            }
        }
        return Optional.empty();
    }

    void watchLabels() {
        boolean changed = watch.look(reason -> {
            run.job.doubtedLoads = true;
            scheduler.count(Milestone.LOADS_DOUBTED, reason);
            run.postAndWait(new Event.Doubted(run.checkpoint().targets().keySet(), reason));
        });
        if (changed) {
            saveSoon(labels());
        }
        run.after(LabelWatch.PERIOD.toMillis(), this::watchLabels);
    }

    @Override
    public LabelState stored() {
        return run.checkpoint().job().labels();
    }

    @Override
    public void saveSoon(LabelState labels) {
        run.post(new Event.LabelsUsed(labels));
    }

    @Override
    public void save(LabelState labels) {
        run.postAndWait(new Event.LabelsUsed(labels));
    }

    LabelState labels() {
        return lanes.labels();
    }

    LabelState finalLabels() {
        return lanes.finalLabels();
    }

    /** Calls one of the two once the load is settled. A load whose outcome stays unknown ends the run. */
    void load(Load load, Runnable committed, Consumer<Failure> refused) {
        if (load.rows().isEmpty()) {
            committed.run();
            return;
        } else if (open == LANES) {
            waiting.add(() -> load(load, committed, refused));
            return;
        }
        open++;
        LaneAccess lane = new LaneAccess(lanes, this);
        doris.send(job, lane.label(), load);
        if (scheduler.strikes(Fault.STALLED_LOAD, 40)) {
            run.after(scheduler.below(3000), () -> run.fail(Run.dorisIsDown()));
            arriveLate(lane.label(), load);
            return;
        }
        boolean repeated = scheduler.strikes(Fault.REPEATED_LOAD, 25);
        long millis = scheduler.strikes(Fault.SLOW_LOAD, 8) ? scheduler.below(SLOWEST_MILLIS) : scheduler.delay();
        scheduler.after(millis, () -> {
            if (!run.isAlive() && scheduler.strikes(Fault.LATE_LOAD, 1)) {
                arriveLate(lane.label(), load);
                return;
            }
            Failure refusal = arrive(lane.label(), load);
            if (repeated) {
                // That was the second attempt. The first got no answer, and is still on its way.
                arriveLate(lane.label(), load);
            }
            run.later(() -> {
                if (repeated) {
                    lane.putUnder(watch);
                }
                lane.giveBack();
                open--;
                if (!waiting.isEmpty()) {
                    waiting.remove().run();
                }
                if (refusal == null) {
                    committed.run();
                } else {
                    refused.accept(refusal);
                }
            });
        });
    }

    private void arriveLate(String label, Load load) {
        doris.lateLoads++;
        scheduler.after(
                scheduler.below(scheduler.pick(List.of(2000, LATEST_ARRIVAL_MILLIS, LATEST_ARRIVAL_MILLIS))), () -> {
                    doris.lateLoads--;
                    arrive(label, load);
                });
    }

    private @Nullable Failure arrive(String label, Load load) {
        job.world.changed();
        return doris.receive(label, job, load);
    }
}
