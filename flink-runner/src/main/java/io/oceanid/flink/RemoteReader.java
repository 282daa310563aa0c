package io.oceanid.flink;

import io.oceanid.cdc.copy.SplitCoordinator;
import io.oceanid.cdc.work.Workers;
import io.oceanid.doris.FilteredRow;
import io.oceanid.flink.Messages.Call;
import io.oceanid.flink.Messages.Verb;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The server's view of one turn of a reader in a TaskManager. A turn lasts from the reader's READY call until it has
 * finished the work that it was given.
 */
final class RemoteReader {
    private final Call ready;
    private final BiConsumer<Call, String> answers;
    private final BlockingQueue<Call> calls = new LinkedBlockingQueue<>();
    private boolean over;

    RemoteReader(Call ready, BiConsumer<Call, String> answers) {
        this.ready = ready;
        this.answers = answers;
    }

    /** Returns false once the turn is over. */
    synchronized boolean deliver(Call call) {
        return !over && calls.add(call);
    }

    /**
     * Answers the reader's calls until it is done or lost. The reader gets no label after this returns.
     *
     * @param checkJob throws if the Flink job has failed
     */
    void serve(Messages.Work work, SplitCoordinator feed, Runnable checkJob) throws InterruptedException {
        answers.accept(ready, Messages.write(work));
        // A label can wait for the cluster's budget, and so for the calls that end the reader's earlier loads.
        Workers labels = new Workers("flink-labels");
        try {
            while (true) {
                checkJob.run();
                labels.raiseFailure();
                Call call = calls.poll(FlinkJob.CHECK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
                if (call == null) {
                    continue;
                }
                if (call.verb() == Verb.LOST) {
                    return;
                }
                if (call.verb() == Verb.OPEN_LABEL) {
                    labels.background(() -> answer(call, feed));
                } else {
                    answer(call, feed);
                }
                if (call.verb() == Verb.DONE) {
                    return;
                }
            }
        } finally {
            end();
            labels.interrupt();
            labels.awaitEnd();
        }
    }

    private void answer(Call call, SplitCoordinator feed) {
        String answer = Messages.REFUSED;
        try {
            answer = Messages.write(perform(call, feed));
        } finally {
            synchronized (this) {
                answers.accept(call, over ? Messages.REFUSED : answer);
            }
        }
    }

    private synchronized void end() {
        over = true;
        calls.forEach(call -> answers.accept(call, Messages.REFUSED));
    }

    private static @Nullable Object perform(Call call, SplitCoordinator feed) {
        String json = call.json();
        switch (call.verb()) {
            case NEXT -> {
                return feed.next();
            }
            case NEXT_TABLE -> {
                return feed.nextTable();
            }
            case OPEN_LABEL -> {
                return new Messages.Label(feed.openLabel(Messages.read(json, Long.class)), feed.loadsAtOnce());
            }
            case THROTTLE -> feed.throttle(Messages.read(json, Integer.class));
            case ANSWERED -> feed.answered(Messages.read(json, String.class));
            case FENCE -> feed.fence(Messages.read(json, String.class));
            case OVERLOADED -> feed.overloaded(Messages.read(json, String.class));
            case FILTERED -> feed.filtered(List.of(Messages.read(json, FilteredRow[].class)));
            case LOADED -> feed.loaded(Messages.read(json, SplitCoordinator.Loaded.class));
            case FAILED -> throw Messages.read(json, Messages.Problem.class).toFailure();
            case DONE, READY, LOST -> {}
        }
        return null;
    }
}
