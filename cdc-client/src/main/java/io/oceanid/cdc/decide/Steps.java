package io.oceanid.cdc.decide;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.Problem;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.types.Failure;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs each target's steps in turn, and sends the questions that they wait for. */
final class Steps {
    /** A change to Doris that takes longer shows as a pause. */
    private static final long SLOW_CHANGE_MILLIS = 10_000;

    /** Tells which steps the checkpoint calls for. */
    interface Schedule {
        @Nullable
        Step next(TargetId target);

        /** As {@link #next}, but only a step that puts Doris in order. */
        @Nullable
        Step nextInDoris(TargetId target);

        /** @param changedDoris whether the step may have changed the target's Doris table */
        void ended(TargetId target, Step step, boolean changedDoris);

        /** The target has no step to take, and may be loaded. */
        void idle(TargetId target);
    }

    /** A target that has steps to take. */
    private static final class Work {
        final Deque<Step> queued = new ArrayDeque<>();
        final Deque<Step> forNotices = new ArrayDeque<>();
        final Answers answers = new Answers();

        /** The step that waits for an answer. */
        @Nullable
        Step asking;
    }

    private record Changing(TableId feed, Question<?> change, long since) {}

    private final DeciderState decider;
    private final Cursors cursors;
    private final Map<TargetId, Work> work = new HashMap<>();
    private final Map<TargetId, Changing> changing = new LinkedHashMap<>();
    private final Set<TargetId> wantStartPoint = new LinkedHashSet<>();
    private List<TargetId> askedStartPoint = List.of();

    Steps(DeciderState decider, Cursors cursors) {
        this.decider = decider;
        this.cursors = cursors;
    }

    /** Adds a step that an event calls for. Such steps come before those of the schedule. */
    void add(Step step) {
        add(step, todo -> todo.queued);
    }

    /**
     * Like {@link #add}, but the target's intents are carried out first, because a shard's DDL is planned from the
     * Doris table as the previous shard's DDL left it.
     */
    void addForNotices(Step step) {
        add(step, todo -> todo.queued.isEmpty() ? todo.queued : todo.forNotices);
    }

    /** Makes the target wait for its open loads before any other step, and so also before any reader or copier. */
    void awaitSlowLoads(TableId feed, TargetId target) {
        work.computeIfAbsent(target, id -> new Work())
                .queued
                .addFirst(Step.exclusive(feed, (job, draft) -> job.ask(new Question.SlowLoads(target))));
        decider.touched.add(decider.state.feed(feed));
    }

    private void add(Step step, Function<Work, Deque<Step>> queue) {
        Feed feed = decider.state.feeds().get(step.feed());
        if (feed == null) {
            fail(step, left(step));
        } else {
            queue.apply(work.computeIfAbsent(feed.target(), target -> new Work()))
                    .add(step);
            decider.touched.add(feed);
        }
    }

    boolean none() {
        return work.isEmpty();
    }

    boolean busy(TargetId target) {
        return work.containsKey(target);
    }

    /** Takes the target's steps until one has to wait, or none is left. */
    void advance(TargetId target, Schedule schedule) {
        Work todo = work.computeIfAbsent(target, id -> new Work());
        while (todo.asking == null && !decider.ending()) {
            Step step = next(target, todo, schedule);
            if (step == null) {
                work.remove(target);
                schedule.idle(target);
                return;
            }
            cursors.withdraw(target);
            if (step.exclusive() && cursors.has(target)) {
                todo.answers.clear();
                cursors.release(target);
                return;
            }
            todo.queued.poll();
            run(target, todo, step, schedule);
        }
    }

    private static @Nullable Step next(TargetId target, Work todo, Schedule schedule) {
        if (!todo.queued.isEmpty()) {
            return todo.queued.peek();
        } else if (todo.forNotices.isEmpty()) {
            return schedule.next(target);
        }
        Step step = schedule.nextInDoris(target);
        if (step == null) {
            todo.queued.add(todo.forNotices.remove());
        }
        return step == null ? todo.queued.peek() : step;
    }

    private void run(TargetId target, Work todo, Step step, Schedule schedule) {
        RuleContext job = decider.context(todo.answers.fromTheTop());
        try {
            if (!decider.state.feeds().containsKey(step.feed())) {
                throw left(step);
            }
            step.rule().accept(job, job.edit.feed(step.feed()));
        } catch (Answers.Missing missing) {
            todo.asking = step;
            ask(target, step, missing.question);
            return;
        } catch (RuntimeException problem) {
            failed(target, todo, step, Failures.of(problem), schedule);
            return;
        }
        decider.commit(job);
        schedule.ended(target, step, todo.answers.ruleEnded());
    }

    private void ask(TargetId target, Step step, Question<?> question) {
        if (question instanceof Question.TakeStartPoint) {
            wantStartPoint.add(target);
            return;
        }
        if (question instanceof Question.Change) {
            changing.put(target, new Changing(step.feed(), question, decider.now));
        }
        decider.send(new Command.Ask(target, question));
    }

    /** One reading of the catalog serves all the feeds that wanted one before it began. */
    void askForStartPoint() {
        if (askedStartPoint.isEmpty() && !wantStartPoint.isEmpty()) {
            askedStartPoint = List.copyOf(wantStartPoint);
            wantStartPoint.clear();
            decider.send(new Command.Ask(null, new Question.TakeStartPoint()));
        }
    }

    void startPointTaken(Object point, Schedule schedule) {
        List<TargetId> targets = askedStartPoint;
        askedStartPoint = List.of();
        targets.forEach(target -> answered(target, new Question.TakeStartPoint(), point, schedule));
    }

    void answered(TargetId target, Question<?> question, Object answer, Schedule schedule) {
        Work todo = requireNonNull(work.get(target));
        Step step = stopAsking(target, todo, question);
        todo.answers.add(question, answer);
        run(target, todo, step, schedule);
    }

    void unanswered(TargetId target, Question<?> question, Failure failure, Schedule schedule) {
        Work todo = requireNonNull(work.get(target));
        failed(target, todo, stopAsking(target, todo, question), failure, schedule);
    }

    private Step stopAsking(TargetId target, Work todo, Question<?> question) {
        Step step = requireNonNull(todo.asking);
        todo.asking = null;
        if (question instanceof Question.Change && changing.remove(target) == null) {
            decider.edit(job -> job.edit.feed(step.feed()).clear(Problem.Kind.DORIS_BUSY));
        }
        decider.touched.revisit(target);
        return step;
    }

    private void failed(TargetId target, Work todo, Step step, Failure failure, Schedule schedule) {
        todo.answers.clear();
        schedule.ended(target, step, step.exclusive());
        fail(step, failure);
    }

    private void fail(Step step, Failure failure) {
        if (step.onFailure() != null) {
            step.onFailure().accept(failure);
        } else if (decider.state.feeds().containsKey(step.feed())) {
            decider.edit(job -> Failures.pause(job, job.edit.feed(step.feed()), failure));
        }
    }

    private static Failure left(Step step) {
        return Failure.needsPerson("Table " + step.feed() + " has left the job. job_tables() lists its source tables.");
    }

    void nameSlowChanges() {
        changing.entrySet().removeIf(entry -> {
            if (decider.now - entry.getValue().since() < SLOW_CHANGE_MILLIS) {
                return false;
            }
            decider.edit(job -> {
                FeedDraft feed = job.edit.feed(entry.getValue().feed());
                boolean load = entry.getValue().change() instanceof Question.SlowLoads;
                feed.add(
                        Problem.Kind.DORIS_BUSY,
                        "Table " + feed.id + " waits for Doris to " + (load ? "finish a load into" : "change")
                                + " table " + job.inDoris(feed.destination()) + ".",
                        load
                                ? "It goes on by itself; if Doris turns the load away, the server's log says why."
                                : "It goes on by itself; SHOW ALTER TABLE COLUMN in Doris has the progress.");
            });
            return true;
        });
    }
}
