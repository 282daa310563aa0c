package io.oceanid.cdc.copy;

import io.oceanid.cdc.work.Workers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Sends the loads of one turn side by side, and reports them in the order in which their rows were read. A split's rows
 * can be in several loads, and the last of them reports it as finished. So no load is reported before all the earlier
 * ones have committed, and none after a failed one.
 *
 * <p>The loads may commit in any order, since a table's splits share no key. For the reader's thread only.
 */
final class TurnLoads {
    private final LoadWindow window;
    private final Function<Runnable, Future<?>> background;

    /** Ends after all the earlier loads, and with the first failure among them. */
    private Future<?> last = CompletableFuture.completedFuture(true);

    private volatile boolean failed;

    TurnLoads(LoadWindow window, Function<Runnable, Future<?>> background) {
        this.window = window;
        this.background = background;
    }

    /** A load of this size is worth starting if there is room. */
    long preferredBytes() {
        return window.preferredBytes();
    }

    /** Whether {@link #awaitRoom} would return at once. */
    boolean hasRoom() {
        return !failed && window.hasRoom();
    }

    /** Waits until another load may start. Throws if one has failed. */
    void awaitRoom() {
        window.awaitRoom();
        if (failed) {
            awaitAll();
        }
    }

    /** Does not wait, even if there is no room. */
    <T> void start(long bytes, Supplier<T> load, Consumer<T> report) {
        Future<?> before = last;
        window.add(bytes);
        last = background.apply(() -> {
            try {
                T result;
                try {
                    result = load.get();
                } finally {
                    Workers.await(before);
                }
                report.accept(result);
            } catch (RuntimeException | Error failure) {
                failed = true;
                throw failure;
            } finally {
                window.remove(bytes);
            }
        });
    }

    /** Returns or throws only when no load is in flight, unless the run is ending. */
    void awaitAll() {
        Workers.await(last);
    }
}
