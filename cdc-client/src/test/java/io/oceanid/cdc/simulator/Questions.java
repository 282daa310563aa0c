package io.oceanid.cdc.simulator;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.decide.Command;
import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.decide.Question;
import io.oceanid.cdc.decide.SourceTables;
import io.oceanid.cdc.decide.StartPoint;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.Stage;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.schema.AlterStep;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.catalog.ReplacedRows;
import io.oceanid.types.Failure;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Carries a run's questions to the servers, and the answers back. Either way takes time, and can fail. */
final class Questions {
    private final Run run;
    private final World world;
    private final Scheduler scheduler;
    private final Servers servers;

    /** For each target, when the job began the present series of questions. Its next act rests on their answers. */
    private final Map<TargetId, Long> decidingSince = new HashMap<>();

    /** The targets whose series goes on in this round of the loop. */
    private final Set<TargetId> answered = new HashSet<>();

    Questions(Run run) {
        this.run = run;
        world = run.job.world;
        scheduler = world.scheduler;
        servers = new Servers(run.job);
    }

    void beginRound(List<Event> events) {
        answered.clear();
        for (Event event : events) {
            if (event instanceof Event.Answered answer && !(answer.ask().question() instanceof Question.Change)) {
                answered.add(answer.ask().target());
            }
        }
    }

    /** When the job began to gather the facts for a command that it releases now. */
    long decidingSince(TargetId target) {
        return answered.contains(target) ? decidingSince.getOrDefault(target, scheduler.now()) : scheduler.now();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Posting an event cannot fail.
    void ask(Command.Ask ask) {
        Question<?> question = ask.question();
        if (ask.target() != null) {
            decidingSince.put(ask.target(), decidingSince(ask.target()));
        }
        if (question instanceof Question.SlowLoads slow) {
            requireNonNull(run.setAside.get(slow.target()))
                    .thenAccept(settled -> run.postLater(new Event.Answered(ask, settled)));
        } else if (scheduler.strikes(Fault.FAILED_QUESTION, 120)) {
            run.postLater(new Event.Unanswered(
                    ask, question instanceof Question.OfSource ? Run.sourceIsDown() : Run.dorisIsDown()));
        } else if (question instanceof Question.TakeStartPoint) {
            run.later(() -> takeStartPoint(ask, world.source.catalog()));
        } else if (question instanceof Question.Change change) {
            Ownership.requireAllowed(run.job, change, requireNonNull(ask.target()), decidingSince(ask.target()));
            world.provoke();
            run.later(() -> change(ask, change));
        } else {
            run.later(() -> run.postLater(answer(ask)));
        }
    }

    private Event answer(Command.Ask ask) {
        try {
            return new Event.Answered(ask, servers.ask(ask.question()));
        } catch (Failure failure) {
            return new Event.Unanswered(ask, failure);
        }
    }

    private void takeStartPoint(Command.Ask ask, SourceTables before) {
        run.later(() -> {
            BinlogPosition watermark = world.source.log.watermark();
            run.later(() -> run.postLater(
                    new Event.Answered(ask, StartPoint.between(before, watermark, world.source.catalog()))));
        });
    }

    private void change(Command.Ask ask, Question.Change change) {
        Table table = Ownership.changedBy(change, world.doris);
        if (table != null && table.busyUntil > scheduler.now()) {
            run.after(table.busyUntil - scheduler.now() + 1, () -> change(ask, change));
        } else if (table == null || !(change instanceof Question.Alter alter) || table.isDone(alter.step())) {
            carryOut(ask, change);
        } else if (scheduler.strikes(Fault.REFUSED_ALTER, 6)) {
            world.noteCause(requireNonNull(ask.target()));
            run.postLater(new Event.Answered(ask, false));
        } else if (alter.step().action() != AlterStep.Action.RENAME && scheduler.strikes(Fault.SLOW_ALTER, 3)) {
            // Doris finishes a schema change whatever becomes of the job that began it.
            long millis = 1 + scheduler.below(25_000);
            table.busyUntil = scheduler.now() + millis;
            scheduler.after(millis, () -> {
                if (world.doris.find(alter.table()) == table) {
                    carryOut(ask, change);
                } else {
                    run.postLater(new Event.Unanswered(ask, Failure.needsPerson("The table no longer exists.")));
                }
            });
        } else {
            carryOut(ask, change);
        }
    }

    private void carryOut(Command.Ask ask, Question.Change change) {
        Ownership.noteRace(run.job, change, requireNonNull(ask.target()));
        Event answer = answer(ask);
        run.postLater(
                scheduler.strikes(Fault.LOST_DDL_REPLY, 8) ? new Event.Unanswered(ask, Run.dorisIsDown()) : answer);
    }

    void refresh(Command.Refresh refresh) {
        run.later(() -> {
            if (scheduler.strikes(Fault.FAILED_QUESTION, 30)) {
                run.post(new Event.RefreshFailed(Run.sourceIsDown()));
                return;
            }
            SourceTables tables = world.source.catalog();
            Map<TableId, ReplacedRows.Finding> rows = new HashMap<>();
            for (Feed feed : refresh.before().feeds().values()) {
                if (feed.stage() instanceof Stage.Following following && !feed.paused()) {
                    tables.find(feed.id())
                            .filter(table -> table.model().sameShape(following.model()))
                            .ifPresent(table -> rows.put(feed.id(), new ReplacedRows.Kept(List.of(), false)));
                }
            }
            run.later(() -> run.postLater(new Event.Refreshed(
                    refresh,
                    tables,
                    rows,
                    refresh.listDoris()
                            ? world.doris.tables().stream()
                                    .map(table -> table.name)
                                    .collect(Collectors.toSet())
                            : null)));
        });
    }
}
