package io.oceanid.benchmark.contender;

import io.oceanid.benchmark.data.BareClient;
import io.oceanid.benchmark.peer.PeerRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** The main class of the "limit" contender: a minimal client that reads the rows and reports only their number. */
public final class UpperBound {

    private UpperBound() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        PeerRun run = PeerRun.read(Path.of(args[0]));
        run.requireAllTaken();
        // Loads the HTTP classes before the clock starts.
        report(run, 0);
        report(run, run.snapshot() ? readTable(run) : readBacklog(run));
        // The harness reads this process's CPU time and memory before it ends it.
        Thread.currentThread().join();
    }

    private static long readTable(PeerRun run) {
        int readers = run.parallelism();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<CompletableFuture<Long>> ranges = IntStream.range(0, readers)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> readRange(run, run.rows() * i / readers, run.rows() * (i + 1) / readers), threads))
                .toList();
        threads.shutdown();
        return ranges.stream().mapToLong(CompletableFuture::join).sum();
    }

    private static long readRange(PeerRun run, long after, long last) {
        try (BareClient client = new BareClient(run.port(), run.user(), run.password())) {
            return client.countPrepared("SELECT * FROM t0 WHERE id > " + after + " AND id <= " + last);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Rows cannot be counted without decoding them, but commits can. */
    private static long readBacklog(PeerRun run) throws IOException {
        long[] commits = {0};
        try (BareClient client = new BareClient(run.port(), run.user(), run.password())) {
            client.dump(run.binlogFile(), run.binlogPosition(), event -> {
                commits[0] += event[BareClient.EVENT_TYPE] == BareClient.XID_EVENT ? 1 : 0;
                return true;
            });
        }
        if (commits[0] != run.transactions()) {
            throw new IOException("The backlog has " + commits[0] + " commits in place of " + run.transactions() + ".");
        }
        return run.rows();
    }

    private static void report(PeerRun run, long rows) throws IOException {
        URI.create(run.endpoint()).resolve("/read/" + rows).toURL().openStream().close();
    }
}
