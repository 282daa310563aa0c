package io.oceanid.cdc.decide;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Multimaps;
import io.oceanid.cdc.spec.JobSpec;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.Cursor;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.types.Dialect;
import io.oceanid.types.Failure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.event.Level;

/**
 * Makes the decisions of one run of a job, one event at a time. Besides the checkpoint it remembers only which commands
 * are in progress, so a restart needs nothing but a new decider over the last stored checkpoint. The same events always
 * give the same decisions.
 */
public final class Decider {
    /** How often a cursor's caught-up time is stored when nothing else causes a write. */
    private static final long STORE_MOMENT_MILLIS = 10_000;

    private final DeciderState decider;
    private final Routes routes = new Routes();
    private final Cursors cursors;
    private final Steps steps;
    private final Copies copies;
    private final CatalogWatch catalog;
    private final Checks checks;
    private final SpotChecks spotChecks;
    private final Lifecycle lifecycle;
    private final RunEnd ending;
    private final ColumnCleanup cleanup;

    /** PAUSE JOB statements, by request, whose table is not at rest yet. */
    private final Map<Long, TableId> pausing = new LinkedHashMap<>();

    private boolean running;
    private boolean askedForPosition;
    private boolean copiesWereFinal;
    private long momentStored;

    public Decider(JobSpec spec, Dialect dialect, Checkpoint start) {
        decider = new DeciderState(spec, dialect, start);
        cursors = new Cursors(decider, routes);
        steps = new Steps(decider, cursors);
        copies = new Copies(decider, routes, steps);
        catalog = new CatalogWatch(decider, steps, cursors, routes);
        checks = new Checks(decider, steps, cursors);
        spotChecks = new SpotChecks(decider, steps, cursors);
        lifecycle = new Lifecycle(decider, routes, cursors, copies, catalog);
        cleanup = new ColumnCleanup(decider, steps);
        ending = new RunEnd(decider, steps, cursors);
    }

    /** @param nowMillis never less than in the call before; a {@link Moment} is by the same clock */
    public Decision decide(long nowMillis, Event event) {
        decider.now = nowMillis;
        if (!decider.ending()) {
            handle(event);
            runDueWork();
        }
        return decider.takeDecision();
    }

    private void handle(Event event) {
        if (event instanceof Event.Start) {
            start();
        } else if (event instanceof Event.Tick) {
            lifecycle.fireTimers();
            steps.nameSlowChanges();
            catalog.tick();
            checks.tick();
            spotChecks.tick();
            cleanup.tick();
        } else if (event instanceof Event.LabelsUsed used) {
            decider.edit(job -> job.edit.labels = used.labels());
        } else if (event instanceof Event.Answered answered) {
            answered(answered.ask(), answered.answer());
        } else if (event instanceof Event.Unanswered unanswered) {
            unanswered(unanswered.ask(), unanswered.failure());
        } else if (event instanceof Event.FromReader report) {
            fromReader(report);
        } else if (event instanceof Event.Passed passed) {
            passed(passed);
        } else if (event instanceof Event.SplitsLoaded loaded) {
            copies.loaded(loaded);
        } else if (event instanceof Event.CopyEnded ended) {
            copies.ended(ended);
            spotChecks.copied(ended.feed());
        } else if (event instanceof Event.Refreshed refreshed) {
            catalog.refreshed(refreshed);
            touchThoseThatCaughtUp();
        } else if (event instanceof Event.RefreshFailed failed) {
            catalog.failed(failed.failure());
        } else if (event instanceof Event.SyncCatalog sync) {
            catalog.sync(sync);
        } else if (event instanceof Event.Differing differing) {
            checks.differing(differing);
        } else if (event instanceof Event.Scanned scanned) {
            checks.rescans.scanned(scanned);
        } else if (event instanceof Event.CheckAdvanced advanced) {
            checks.advanced(advanced);
        } else if (event instanceof Event.Compared compared && compared.check().isSpot()) {
            spotChecks.compared(compared);
        } else if (event instanceof Event.Compared compared) {
            checks.compared(compared);
            spotChecks.checkedInFull(compared.check());
        } else if (event instanceof Event.CheckFailed failed && failed.check().isSpot()) {
            spotChecks.failed(failed.check(), failed.failure());
        } else if (event instanceof Event.CheckFailed failed) {
            checks.failed(failed.check(), failed.failure());
        } else if (event instanceof Event.Doubted doubted) {
            checks.doubted(doubted);
        } else if (event instanceof Event.PauseTable pause) {
            statement(
                    pause.request(),
                    job -> pausing.put(
                            pause.request(),
                            ControlStatements.pause(job.edit, job.spec.name(), pause.table(), pause.user())));
        } else {
            resume((Event.ResumeTables) event);
        }
    }

    private void start() {
        decider.state.feeds().forEach((id, feed) -> decider.feedIndex.update(id, feed, decider.now));
        decider.edit(job -> decider.state.feeds().values().stream()
                .filter(Feed::paused)
                .forEach(feed -> job.edit
                        .feed(feed.id())
                        .problems
                        .removeIf(problem ->
                                problem.kind().pauses() && !problem.kind().needsPerson())));
        decider.touched.addAll(decider.state.targets().keySet());
        decider.feedIndex.catchingUp.keySet().forEach(spotChecks::copied);
        catalog.start();
        if (!ending.pauseIfDue()) {
            cursors.start();
        }
    }

    private void answered(Command.Ask ask, Object answer) {
        if (ask.target() != null) {
            steps.answered(ask.target(), ask.question(), answer, lifecycle);
        } else if (ask.question() instanceof Question.TakeStartPoint) {
            steps.startPointTaken(answer, lifecycle);
        } else {
            askedForPosition = false;
            if (decider.state.job().main() == null) {
                cursors.open(Cursor.MAIN, (BinlogPosition) answer);
            }
        }
    }

    private void unanswered(Command.Ask ask, Failure failure) {
        if (ask.target() != null) {
            steps.unanswered(ask.target(), ask.question(), failure, lifecycle);
        } else {
            decider.send(new Command.Fail(failure));
        }
    }

    private void fromReader(Event.FromReader event) {
        if (event instanceof Event.Batch batch) {
            batch.rereads().forEach(checks::reread);
        }
        ReaderState reader = cursors.sender(event);
        if (reader == null) {
            return;
        } else if (event instanceof Event.Batch batch) {
            batch(reader, batch);
        } else if (event instanceof Event.Purged purged) {
            purged(reader, purged);
        } else {
            reader.connected = true;
            if (reader.cursor == Cursor.MAIN) {
                // Tables may have been created before the reader's position, where no reader saw their DDL.
                catalog.request();
            }
        }
    }

    private void batch(ReaderState reader, Event.Batch batch) {
        cursors.batch(reader, batch);
        batch.loaded().keySet().forEach(spotChecks::written);
        batch.failed().forEach(this::leftBehind);
        Event.Stop stop = batch.stop();
        if (!batch.renames().isEmpty()) {
            // A feed with a notice still counts as in step here, so it is passed over. Its own step below follows the
            // renames.
            decider.edit(job -> ExcludedTables.followRenames(job, batch.renames(), any -> true));
        }
        if (stop != null) {
            stop.notices().forEach(notice -> spotChecks.soon(notice.feed()));
            Multimaps.index(stop.notices(), Notice::feed)
                    .asMap()
                    .forEach((id, notices) -> steps.addForNotices(Step.exclusive(id, (job, feed) -> {
                        SchemaChanges.follow(job, feed, List.copyOf(notices), batch.position());
                        ExcludedTables.followRenames(job, batch.renames(), id::equals);
                        catalog.request();
                    })));
        }
        if (!batch.renames().isEmpty()) {
            decider.edit(
                    job -> UnconfirmedCopies.afterRenames(job, batch.renames()).forEach(steps::addForNotices));
        }
        if (batch.sawDdl()) {
            catalog.request();
        }
        touchThoseThatCaughtUp();
    }

    private void leftBehind(TargetId target, FeedFailure failed) {
        if (failed.during() == FeedFailure.During.WAITING) {
            decider.log(Level.INFO, failed.failure().getMessage());
            cursors.wasSlow(target);
            steps.awaitSlowLoads(failed.feed(), target);
        } else {
            steps.add(Step.exclusive(failed.feed(), (job, feed) -> Failures.inStream(job, feed, failed)));
        }
    }

    /**
     * The source has purged a reader's position. If it is the main cursor's, the job fails and a person decides. A
     * table that was only left behind is copied anew.
     */
    private void purged(ReaderState reader, Event.Purged event) {
        checks.askAgain();
        List<Feed> lost = reader.members.values().stream()
                .flatMap(List::stream)
                .map(decider.state::feed)
                .filter(feed -> requireNonNull(decider.state.position(feed))
                        .file()
                        .equals(event.position().file()))
                .toList();
        boolean unexplained = lost.isEmpty()
                && !reader.position.file().equals(event.position().file());
        if (unexplained || lost.stream().anyMatch(feed -> PositionUpdates.isOn(feed, Cursor.MAIN))) {
            decider.send(new Command.Fail(event.failure()));
            return;
        }
        cursors.remove(reader);
        lost.forEach(feed ->
                steps.add(Step.exclusive(feed.id(), (job, draft) -> Failures.purged(job, draft, event.failure()))));
    }

    private void passed(Event.Passed event) {
        Cursor cursor = decider.state.job().cursors().get(event.cursor());
        if (cursor == null || !cursor.position().reached(event.position())) {
            return;
        }
        Consumer<RuleContext> change = job -> job.edit.cursors.put(
                event.cursor(), new Cursor(cursor.position(), cursor.caughtUp().laterOf(event.moment())));
        if (decider.now - momentStored >= STORE_MOMENT_MILLIS) {
            momentStored = decider.now;
            decider.edit(change);
        } else {
            decider.editUnsaved(change);
        }
        touchThoseThatCaughtUp();
    }

    private void touchThoseThatCaughtUp() {
        Stream.concat(
                        decider.feedIndex.catchingUp.keySet().stream()
                                .map(decider.state::feed)
                                .filter(lifecycle::hasReachedGoal),
                        catalog.suspects().stream()
                                .map(decider.state::feed)
                                .filter(feed -> catalog.suspicionStep(feed) != null))
                .forEach(decider.touched::add);
    }

    private void resume(Event.ResumeTables event) {
        statement(event.request(), job -> {
            List<TableId> resumed = ControlStatements.resume(job.edit, event.table());
            resumed.forEach(routes::resumed);
            job.commands.add(new Command.Reply(event.request(), !resumed.isEmpty()));
        });
        catalog.request();
    }

    private void statement(long request, Consumer<RuleContext> rule) {
        try {
            decider.edit(rule);
        } catch (Failure refused) {
            decider.send(new Command.Reply(request, refused));
        }
    }

    /** Does all the work that the last event has made possible. */
    private void runDueWork() {
        do {
            while (!decider.touched.isEmpty() && !decider.ending()) {
                TargetId target = decider.touched.take();
                copies.stopUnwanted(target);
                steps.advance(target, lifecycle);
            }
            catalog.inspectNext();
            if (lifecycle.copiesAreFinal() != copiesWereFinal) {
                copiesWereFinal = !copiesWereFinal;
                touchThoseThatCaughtUp();
            }
        } while (!decider.touched.isEmpty() && !decider.ending());
        if (decider.ending()) {
            return;
        }
        answerPauses();
        if ((pausing.isEmpty() && ending.pauseIfDue()) || ending.finishIfDue()) {
            return;
        }
        steps.askForStartPoint();
        catalog.answerWaiters();
        if (decider.feedIndex.takeNewGoal()) {
            decider.send(new Command.MarkNow());
            if (decider.spec.snapshotOnly()) {
                catalog.request();
            }
        }
        read();
    }

    private void answerPauses() {
        pausing.entrySet().removeIf(entry -> {
            Feed feed = decider.state.feeds().get(entry.getValue());
            boolean atRest = feed == null
                    || !feed.paused()
                    || (cursors.reading(feed).isEmpty() && !copies.has(feed.id()) && !steps.busy(feed.target()));
            if (atRest) {
                decider.send(new Command.Reply(entry.getKey(), true));
            }
            return atRest;
        });
    }

    private void read() {
        boolean hasMain = decider.state.job().main() != null;
        // A snapshot-only job knows only after its last copy whether it needs the binlog at all.
        cursors.assign(!decider.spec.snapshotOnly()
                || (!ending.finishing() && (hasMain || (decider.feedIndex.copying.isEmpty() && !copiesWereFinal))));
        if (!hasMain && !askedForPosition && decider.feedIndex.flowing.isEmpty() && !decider.spec.snapshotOnly()) {
            // With no table to sync, the job still reads the binlog, to learn of new ones at once.
            askedForPosition = true;
            decider.send(new Command.Ask(null, new Question.LowWatermark()));
        }
        if (!running && cursors.connected()) {
            running = true;
            decider.send(new Command.Running());
        }
    }
}
