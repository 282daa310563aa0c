package io.oceanid.cdc.simulator;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.oceanid.cdc.spec.JobSpec;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One seed: a time of writes and faults, and then a rest. */
final class World {
    private static final int ACTIONS = 34;
    private static final long FLOOD_BYTES = 100 << 20;

    final Scheduler scheduler;
    final Source source;
    final Doris doris;
    final Person person;

    /** The dropped ones too. */
    final List<Job> jobs = new ArrayList<>();

    private final Application application;
    private final List<Fault> faults;
    private final Multiset<TargetId> causes = HashMultiset.create();
    private int causesForAll;

    /** An adopted table does differ until its first repair has ended, and a CHECK JOB in that time says so. */
    final Set<TableId> checkedWhileAdopting = new HashSet<>();

    private int steps;
    private boolean changed;

    World(long seed, Multiset<Enum<?>> counts, Trace trace) {
        scheduler = new Scheduler(seed, counts, trace);
        source = new Source(scheduler, this::logGrew);
        doris = new Doris(scheduler);
        application = new Application(scheduler, source);
        person = new Person(this);
        faults = Arrays.stream(Fault.values()).filter(scheduler::allows).toList();
    }

    /** Throws if an invariant is broken. */
    void run() {
        application.createTables();
        source.tables.forEach(table -> table.causes = 0);
        for (int left = scheduler.below(4); left > 0; left--) {
            application.cause(
                    scheduler.pick(List.of(Fault.ADD_COLUMN, Fault.DROP_COLUMN, Fault.RENAME_COLUMN, Fault.TRUNCATE)));
            application.write();
        }
        JobSpec spec = Specs.first(scheduler, source.sharded);
        scheduler.note(
                "create",
                List.of(
                        source.dialect,
                        source.sharded,
                        doris.ignoresCase,
                        spec.offset(),
                        spec.target().adoptsTables(),
                        spec.schemaChangeBehavior(),
                        spec.onTableError()));
        if (spec.schemaChangeBehavior() != JobSpec.SchemaChangeBehavior.IGNORE && scheduler.percent(70)) {
            application.dropKeys();
        }
        if (spec.target().adoptsTables()) {
            OldTool.copy(this);
            for (int missed = scheduler.below(12); missed > 0; missed--) {
                application.write();
            }
        }
        jobs.add(new Job(this, spec));
        // On a busy source, any table that falls behind needs a cursor of its own.
        boolean busy = scheduler.strikes(Fault.LOG_FLOOD, 2);
        for (int left = ACTIONS; left > 0; left--) {
            runFor(scheduler.below(scheduler.pick(List.of(10, 100, 1000, 2000))));
            int choice = scheduler.below(10);
            if (choice < 4) {
                application.write();
                if (busy) {
                    source.log.flood(FLOOD_BYTES);
                }
            } else if (choice < 9) {
                causeAnyFault();
            } else {
                person.attend();
            }
        }
        scheduler.calmDown();
        scheduler.note("world", "calms down");
        application.correct();
        new Rest(this).reach();
    }

    void runFor(long millis) {
        long deadline = scheduler.now() + millis;
        while (scheduler.step(deadline)) {
            steps++;
            if (changed) {
                changed = false;
                for (Job job : liveJobs()) {
                    new Mirror(job, job.store.saved(), false).requirePositionsLoaded();
                    new Mirror(job, job.shown(), false).requireMomentsVisible();
                }
            }
        }
    }

    /** Doris or a checkpoint has changed in this step. No other step can break what held before it. */
    void changed() {
        changed = true;
    }

    /** A job is in the middle of something, so a fault is more likely now. */
    void provoke() {
        if (!scheduler.isCalm() && scheduler.percent(25)) {
            scheduler.after(scheduler.delay(), this::causeAnyFault);
        }
    }

    /** May drop a shadow just before its swap, when no load is left that would notice the loss. */
    void provokeBeforeSwap() {
        if (scheduler.allows(Fault.DROP_SHADOW) && scheduler.percent(25)) {
            scheduler.after(0, () -> person.cause(Fault.DROP_SHADOW));
        }
    }

    private void causeAnyFault() {
        if (faults.isEmpty() || scheduler.isCalm()) {
            return;
        }
        Fault fault = scheduler.pick(faults);
        Log log = source.log;
        switch (fault) {
            case CRASH -> scheduler.pick(liveJobs()).crash();
            case LOG_LAG -> log.lag(scheduler.below(10_000));
            case LOG_FLOOD -> log.flood(FLOOD_BYTES >> scheduler.below(3));
            case PURGE -> {
                log.rotate();
                scheduler.after(scheduler.below(5000), () -> {
                    if (!scheduler.isCalm() && log.purge()) {
                        scheduler.count(Fault.PURGE, "");
                        noteCauseForAll();
                    }
                });
                return;
            }
            case LOCKED_TABLE -> {
                SourceTable table = source.anyTable();
                table.lock = scheduler.percent(70) ? SourceTable.Lock.ROWS : SourceTable.Lock.EXCLUSIVE;
                scheduler.after(scheduler.below(10_000), () -> table.lock = SourceTable.Lock.NONE);
            }
            default -> {
                application.cause(fault);
                person.cause(fault);
                return;
            }
        }
        scheduler.count(fault, "");
    }

    private void logGrew() {
        for (Job job : jobs) {
            if (job.run != null) {
                job.run.logGrew();
            }
        }
    }

    int steps() {
        return steps;
    }

    List<Job> liveJobs() {
        return jobs.size() == 2 && jobs.get(1).state == Job.State.DROPPED ? jobs.subList(0, 1) : jobs;
    }

    void noteCause(TargetId target) {
        causes.add(target);
    }

    /** A feed has moved to another target, which takes over the old one's causes for a copy and its RESYNC JOB. */
    void noteMove(TargetId from, TargetId to) {
        causes.add(to, causes.count(from) + 1);
        jobs.forEach(job -> job.handedAt.computeIfAbsent(to, any -> job.handedAt.get(from)));
    }

    void noteCauseForAll() {
        causesForAll++;
    }

    /** How much has happened, to the Doris table or to a table that feeds it, that can call for a new copy. */
    int causes(TargetId target) {
        return causesForAll
                + causes.count(target)
                + jobs.stream()
                        .flatMap(job -> job.tablesOf(target).stream())
                        .mapToInt(table -> table.causes)
                        .sum();
    }

    /** Whether a check can have found rows that differ, with no change to the table as a whole. */
    boolean mayDiffer(Feed feed) {
        return jobs.stream()
                                .flatMap(any -> any.tablesOf(feed.target()).stream())
                                .count()
                        > 1
                || checkedWhileAdopting.contains(feed.id())
                || source.table(feed.id()).everUnlogged
                || source.log.hasMisled()
                || doris.tables().stream().anyMatch(table -> table.overwritten);
    }

    boolean hasUnloggedChanges() {
        return doris.tables().stream().anyMatch(table -> table.damaged)
                || source.tables.stream().anyMatch(table -> table.everUnlogged || table.unloggedDdl);
    }
}
