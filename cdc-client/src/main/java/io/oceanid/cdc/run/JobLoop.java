package io.oceanid.cdc.run;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.decide.Command;
import io.oceanid.cdc.decide.Decider;
import io.oceanid.cdc.decide.Decision;
import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.CheckpointDiff;
import io.oceanid.cdc.state.LabelState;
import io.oceanid.cdc.work.Inbox;
import io.oceanid.cdc.work.Workers;
import io.oceanid.types.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The one writer of a job's state. It takes the events that have come, has each decided, stores the outcome in one
 * write, and only then releases the commands.
 */
final class JobLoop implements Inbox {
    private static final long TICK_MILLIS = 25;

    /** Each tick wakes a thread, and a server can have a thousand jobs at rest. */
    private static final long IDLE_TICK_MILLIS = 250;

    /** How long ticks stay frequent after a command, since the short timers are those of work that is under way. */
    private static final long BUSY_MILLIS = 1000;

    /** A backlog gives many batches a second, and a write to the store for each would take time from reading it. */
    private static final long GATHER_MILLIS = 200;

    /** What carries out the commands. */
    interface CommandRunner {
        void carryOut(Command command);

        /** The event is in the stored checkpoint. */
        void stored(Event event, Checkpoint checkpoint);

        LabelState labels();

        long markNow();

        /** Tells the readers to load what they have read, and returns whether they are done. */
        boolean wrapUp();
    }

    private record Posted(Event event, @Nullable CompletableFuture<Boolean> stored) {}

    private final JobHost host;
    private final Workers workers;
    private final RunClock clock;
    private final BlockingQueue<Posted> events = new LinkedBlockingQueue<>();
    private final Map<Long, CompletableFuture<Object>> requests = new ConcurrentHashMap<>();
    private final AtomicLong lastRequest = new AtomicLong();
    private volatile Checkpoint checkpoint;
    private volatile @Nullable CommandRunner runner;
    private volatile boolean ended;
    private long gatherUntil;

    JobLoop(Checkpoint start, JobHost host, Workers workers, RunClock clock) {
        checkpoint = start;
        this.host = host;
        this.workers = workers;
        this.clock = clock;
    }

    /** Returns the command that ends the run, or nothing once it is told to stop. */
    Optional<Command.End> run(Decider decider, CommandRunner commandRunner, BooleanSupplier stopping) {
        runner = commandRunner;
        List<Posted> round = new ArrayList<>(List.of(new Posted(new Event.Start(), null)));
        long lastTick = 0;
        long busyUntil = 0;
        while (true) {
            boolean wrappingUp = stopping.getAsBoolean();
            for (Command command : decide(decider, round, commandRunner)) {
                busyUntil = clock.now() + BUSY_MILLIS;
                if (command instanceof Command.End end) {
                    return Optional.of(end);
                } else if (command instanceof Command.Reply reply) {
                    reply(reply);
                } else if (!wrappingUp) {
                    commandRunner.carryOut(command);
                }
            }
            round.clear();
            boolean done = wrappingUp && commandRunner.wrapUp();
            workers.raiseFailure();
            if (done && events.isEmpty()) {
                return Optional.empty();
            }
            long nextTick = lastTick + (wrappingUp || lastTick < busyUntil ? TICK_MILLIS : IDLE_TICK_MILLIS);
            take(round, nextTick - clock.now());
            if (!wrappingUp) {
                gather(round);
            }
            if (!round.isEmpty()) {
                // An event can leave work for the first tick that comes after it.
                busyUntil = Math.max(busyUntil, clock.now() + TICK_MILLIS);
            }
            if (clock.now() >= nextTick) {
                lastTick = clock.now();
                round.add(new Posted(new Event.Tick(), null));
            }
        }
    }

    /** While only batches come that call for no decision, holds them back to be stored together. */
    private void gather(List<Posted> round) {
        if (round.isEmpty()) {
            return;
        }
        while (clock.now() < gatherUntil
                && round.stream().allMatch(posted -> posted.event() instanceof Event.Batch batch && batch.onlyRows())) {
            take(round, gatherUntil - clock.now());
        }
        if (round.get(0).event() instanceof Event.Batch) {
            gatherUntil = clock.now() + GATHER_MILLIS;
        }
    }

    private void take(List<Posted> round, long waitMillis) {
        try {
            Posted first = events.poll(waitMillis, TimeUnit.MILLISECONDS);
            if (first != null) {
                round.add(first);
                events.drainTo(round);
            }
        } catch (InterruptedException interrupted) {
            throw Workers.stopped();
        }
    }

    private List<Command> decide(Decider decider, List<Posted> round, CommandRunner commandRunner) {
        List<Decision> decisions = new ArrayList<>();
        for (Posted posted : round) {
            // Labels that have waited in the queue can be older than the stored ones, and lack a lane that is in use.
            Event event = posted.event() instanceof Event.LabelsUsed
                    ? new Event.LabelsUsed(commandRunner.labels())
                    : posted.event();
            decisions.add(decider.decide(clock.now(), event));
        }
        if (decisions.isEmpty()) {
            return List.of();
        }
        if (decisions.stream().anyMatch(Decision::durable)) {
            decisions.add(decider.decide(clock.now(), new Event.LabelsUsed(commandRunner.labels())));
            host.save(
                    decisions.get(decisions.size() - 1).checkpoint(),
                    new CheckpointDiff(
                            decisions.stream()
                                    .flatMap(decision -> decision.changes().feeds().stream())
                                    .collect(Collectors.toSet()),
                            decisions.stream()
                                    .flatMap(decision -> decision.changes().targets().stream())
                                    .collect(Collectors.toSet())));
        }
        checkpoint = decisions.get(decisions.size() - 1).checkpoint();
        List<Command> commands = decisions.stream()
                .flatMap(decision -> decision.commands().stream())
                .toList();
        // The decider ignores the events that follow the end of a run, so in that case no worker is told that its event
        // was stored.
        if (commands.stream().noneMatch(Command.End.class::isInstance)) {
            for (Posted posted : round) {
                if (posted.stored() != null) {
                    posted.stored().complete(true);
                }
            }
        }
        if (commands.stream().noneMatch(Command.Fail.class::isInstance)) {
            round.forEach(posted -> commandRunner.stored(posted.event(), checkpoint));
        }
        return commands;
    }

    private void reply(Command.Reply reply) {
        CompletableFuture<Object> waiting = requireNonNull(requests.remove(reply.request()));
        if (reply.value() instanceof Failure refusal) {
            waiting.completeExceptionally(refusal);
        } else {
            waiting.complete(reply.value());
        }
    }

    /** Cancels the requests that statements still wait for. Workers are interrupted instead. */
    void end() {
        ended = true;
        requests.values().forEach(request -> request.cancel(false));
    }

    boolean hasEnded() {
        return ended;
    }

    @Override
    public void post(Event event) {
        events.add(new Posted(event, null));
    }

    @Override
    public void postAndWait(Event event) {
        CompletableFuture<Boolean> stored = new CompletableFuture<>();
        events.add(new Posted(event, stored));
        Workers.await(stored);
    }

    @Override
    @SuppressWarnings("unchecked") // Each event says what its reply is.
    public <T> CompletableFuture<T> request(LongFunction<Event> event) {
        long request = lastRequest.incrementAndGet();
        CompletableFuture<Object> reply = new CompletableFuture<>();
        requests.put(request, reply);
        if (ended) {
            reply.cancel(false);
        }
        post(event.apply(request));
        return (CompletableFuture<T>) reply;
    }

    @Override
    public Checkpoint checkpoint() {
        return checkpoint;
    }

    @Override
    public long markNow() {
        return requireNonNull(runner).markNow();
    }
}
