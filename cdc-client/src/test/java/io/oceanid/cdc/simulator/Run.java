package io.oceanid.cdc.simulator;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.oceanid.cdc.decide.Command;
import io.oceanid.cdc.decide.Decider;
import io.oceanid.cdc.decide.Decision;
import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.CheckpointDiff;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.types.Failure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** One run of a job, as {@code Pipeline}, {@code JobLoop} and {@code Dispatcher} make it. */
final class Run {
    private record Posted(Event event, Runnable stored) {}

    private record Waiter(BooleanSupplier condition, Runnable then) {}

    private static final Runnable NOTHING = () -> {};

    final Job job;
    final Loader loader;
    final Marks marks;
    final Checker checker;
    final Scans scans;

    /** For each target, the end of its last turn that was set aside. */
    final Map<TargetId, CompletableFuture<Boolean>> setAside = new HashMap<>();

    private final Scheduler scheduler;
    private final Questions questions;
    private final Copier copier;
    private final Decider decider;
    private final Map<Integer, Reader> readers = new TreeMap<>();
    private final Map<Long, Consumer<Object>> requests = new HashMap<>();
    private final List<Waiter> waiters = new ArrayList<>();
    private List<Posted> inbox = new ArrayList<>();
    private Checkpoint checkpoint;
    private long lastRequest;
    private boolean alive = true;
    private boolean running;

    Run(Job job, Checkpoint stored) {
        this.job = job;
        scheduler = job.world.scheduler;
        loader = new Loader(this, stored.job());
        checkpoint = stored.withLabels(loader.labels());
        job.save(checkpoint, CheckpointDiff.NONE);
        decider = new Decider(job.spec, job.world.source.dialect, checkpoint);
        marks = new Marks(this);
        scans = new Scans(this);
        checker = new Checker(this);
        questions = new Questions(this);
        copier = new Copier(this);
    }

    void start() {
        post(new Event.Start());
        tick();
        probe();
        later(loader::watchLabels);
    }

    private void tick() {
        after(25 + scheduler.below(scheduler.isCalm() ? 4000 : 1000), () -> {
            post(new Event.Tick());
            tick();
        });
    }

    private void probe() {
        after(job.spec.maxInterval().toMillis(), () -> {
            marks.demand();
            readers.values().forEach(Reader::reportAnyway);
            probe();
        });
    }

    static Failure sourceIsDown() {
        return new Failure(Failure.Kind.SOURCE_UNAVAILABLE, "The source does not answer.", null);
    }

    static Failure dorisIsDown() {
        return new Failure(Failure.Kind.TRANSIENT, "Doris does not answer.", null);
    }

    Checkpoint checkpoint() {
        return checkpoint;
    }

    boolean isAlive() {
        return alive;
    }

    /** Whether statements can reach the run. */
    boolean isRunning() {
        return running;
    }

    boolean hasOpenRequests() {
        return !requests.isEmpty() || !waiters.isEmpty();
    }

    /** Nothing more happens in the run, but what it has sent to Doris is still on its way. */
    void abandon() {
        alive = false;
    }

    void after(long millis, Runnable action) {
        scheduler.after(millis, () -> {
            try {
                if (alive) {
                    action.run();
                }
            } catch (CancellationException ended) {
                scheduler.note(job, "has ended while a worker waited");
            }
        });
    }

    void later(Runnable action) {
        after(scheduler.delay(), action);
    }

    void post(Event event) {
        post(event, NOTHING);
    }

    void postLater(Event event) {
        later(() -> post(event));
    }

    void post(Event event, Runnable stored) {
        if (inbox.isEmpty()) {
            after(scheduler.percent(90) ? 0 : scheduler.delay(), this::round);
        }
        inbox.add(new Posted(event, stored));
    }

    /** For real code that blocks until its event is stored. The step ends here if the run does. */
    void postAndWait(Event event) {
        post(event);
        round();
        if (!alive) {
            throw new CancellationException();
        }
    }

    void request(LongFunction<Event> event, Consumer<Object> reply) {
        requests.put(++lastRequest, reply);
        post(event.apply(lastRequest));
    }

    /** Stands for a worker that polls the checkpoint. */
    void await(BooleanSupplier condition, Runnable then) {
        waiters.add(new Waiter(condition, then));
        later(this::wakeWaiters);
    }

    private void wakeWaiters() {
        for (Waiter waiter : List.copyOf(waiters)) {
            if (waiter.condition().getAsBoolean()) {
                waiters.remove(waiter);
                waiter.then().run();
            }
        }
    }

    void logGrew() {
        readers.values().forEach(Reader::wake);
    }

    private void round() {
        if (inbox.isEmpty()) {
            return;
        }
        List<Posted> round = inbox;
        inbox = new ArrayList<>();
        List<Decision> decisions = new ArrayList<>();
        for (Posted posted : round) {
            if (!(posted.event() instanceof Event.Tick)) {
                scheduler.note(job, posted.event());
            }
            decisions.add(decider.decide(scheduler.now(), posted.event()));
        }
        if (decisions.stream().anyMatch(Decision::durable) && !save(decisions)) {
            job.crash();
            return;
        }
        Checkpoint before = checkpoint;
        checkpoint = Iterables.getLast(decisions).checkpoint();
        questions.beginRound(Lists.transform(round, Posted::event));
        for (Posted posted : round) {
            if (posted.stored() != NOTHING) {
                later(posted.stored());
            }
        }
        for (Decision decision : decisions) {
            for (Command command : decision.commands()) {
                if (alive && scheduler.strikes(Fault.CRASH_BETWEEN_COMMANDS, 300)) {
                    job.crash();
                } else if (alive) {
                    carryOut(command);
                }
            }
        }
        if (alive && checkpoint != before) {
            job.world.changed();
            marks.wake();
            wakeWaiters();
        }
    }

    /** Returns false if the server crashed before it could release the commands. */
    private boolean save(List<Decision> decisions) {
        decisions.add(decider.decide(scheduler.now(), new Event.LabelsUsed(loader.labels())));
        CheckpointDiff changes = new CheckpointDiff(new HashSet<>(), new HashSet<>());
        for (Decision decision : decisions) {
            changes.feeds().addAll(decision.changes().feeds());
            changes.targets().addAll(decision.changes().targets());
        }
        // A change to a target comes right before or after a change to Doris, where a crash is most telling.
        int oneIn = changes.targets().isEmpty() ? 120 : 12;
        if (scheduler.strikes(Fault.CRASH_BEFORE_SAVE, oneIn)) {
            return false;
        }
        job.save(Iterables.getLast(decisions).checkpoint(), changes);
        return !scheduler.strikes(Fault.CRASH_AFTER_SAVE, oneIn);
    }

    private void carryOut(Command command) {
        scheduler.note("    ->", command);
        if (command instanceof Command.Ask ask) {
            questions.ask(ask);
        } else if (command instanceof Command.ToReader toReader) {
            if (command instanceof Command.Reread reread) {
                checker.repairing(
                        reread,
                        questions.decidingSince(checkpoint.feed(reread.feed()).target()));
            }
            toReader(toReader);
        } else if (command instanceof Command.Copy copy) {
            copier.start(copy);
        } else if (command instanceof Command.StopCopy stop) {
            copier.stop(stop.feed());
        } else if (command instanceof Command.MarkNow) {
            marks.demand();
        } else if (command instanceof Command.Refresh refresh) {
            questions.refresh(refresh);
        } else if (command instanceof Command.Compare compare) {
            checker.unasked(compare.check());
        } else if (command instanceof Command.Reply reply) {
            Consumer<Object> waiting = requests.remove(reply.request());
            Invariant.CONTRACT.require(waiting != null, () -> "nobody waits for " + reply);
            later(() -> requireNonNull(waiting).accept(reply.value()));
        } else if (command instanceof Command.Log log && log.cause() != null) {
            throw new IllegalStateException(log.message(), log.cause());
        } else if (command instanceof Command.Running) {
            running = true;
        } else if (command instanceof Command.End end) {
            job.ended(end);
        }
    }

    private void toReader(Command.ToReader command) {
        if (command instanceof Command.Read) {
            readers.computeIfAbsent(command.cursor(), cursor -> new Reader(this, cursor));
            Invariant.CURSORS.require(readers.size() <= 3, () -> job + " has readers " + readers.keySet());
        }
        Reader reader =
                command instanceof Command.Close ? readers.remove(command.cursor()) : readers.get(command.cursor());
        if (reader != null) {
            reader.send(command);
        }
    }

    /** A worker's failure that ends the run. */
    void fail(Failure failure) {
        job.ended(new Command.Fail(failure));
    }
}
