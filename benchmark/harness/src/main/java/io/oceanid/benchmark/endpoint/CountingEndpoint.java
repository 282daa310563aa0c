package io.oceanid.benchmark.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.oceanid.sandbox.Loopback;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Answers the Stream Loads of one run as a Doris backend would, counting the lines and discarding them. It reads the
 * socket directly, in large pieces, because any CPU time that it uses is taken from the contender. It takes JSON lines,
 * plain or as gzip, and sends no redirect.
 */
public final class CountingEndpoint implements AutoCloseable {
    /** Doris's Flink connector opens a connection for each table at the same moment. */
    private static final int WAITING_CONNECTIONS = 4096;

    private final ServerSocketChannel listener = ServerSocketChannel.open();
    private final ExecutorService threads = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).build());

    /** By thread, since some contenders open a connection for each load. */
    @SuppressWarnings("ThreadLocalUsage") // the threads are this endpoint's own, and end with it
    private final ThreadLocal<ByteBuffer> buffers = ThreadLocal.withInitial(HttpInput::newBuffer);

    private final AtomicLong transactions = new AtomicLong();
    private final LoadCounts tally;
    private final LoadCost cost;
    private final Semaphore turns;

    /** @param timesKeys whether to record when each key arrived */
    @SuppressWarnings("AddressSelection") // a literal address has one meaning
    public CountingEndpoint(LoadCost cost, boolean timesKeys) throws IOException {
        this.cost = cost;
        turns = new Semaphore(cost.atOnce(), true);
        tally = new LoadCounts(timesKeys);
        listener.bind(new InetSocketAddress(Loopback.HOST, 0), WAITING_CONNECTIONS);
        threads.execute(this::accept);
    }

    public int port() {
        return listener.socket().getLocalPort();
    }

    public LoadCounts tally() {
        return tally;
    }

    private void accept() {
        try {
            while (true) {
                SocketChannel socket = listener.accept();
                threads.execute(() -> serve(socket));
            }
        } catch (IOException closed) {
            // The run is over.
        }
    }

    private void serve(SocketChannel socket) {
        try (socket) {
            socket.socket().setTcpNoDelay(true);
            HttpInput in = new HttpInput(socket, buffers.get());
            while (true) {
                ByteBuffer answer = UTF_8.encode(answer(in, socket));
                socket.write(new ByteBuffer[] {
                    UTF_8.encode("HTTP/1.1 200 OK\r\nContent-Length: " + answer.remaining() + "\r\n\r\n"), answer
                });
            }
        } catch (IOException | InterruptedException gone) {
            // A load that was cut short counts for nothing, as in Doris.
        }
    }

    private String answer(HttpInput in, SocketChannel socket) throws IOException, InterruptedException {
        String target = in.line().split(" ")[1];
        Map<String, String> headers = in.headers();
        String[] path = target.split("/");
        if (target.equals("/")) {
            // Doris's Flink connector asks for this page before each load, to see that the backend is up.
            return "{}";
        }
        if (target.startsWith("/read/")) {
            tally.read(Long.parseLong(path[2]));
            return "{}";
        }
        String label = headers.get("label");
        if (!target.endsWith("/_stream_load") || label == null) {
            throw refusal(target + " is not a Stream Load with a label.");
        }
        String compression = headers.get("compress_type");
        if (compression != null && !compression.equals("gz")) {
            throw refusal("its compress_type is " + compression + ", and the endpoint knows only gz.");
        }
        if (headers.containsKey("Expect")) {
            socket.write(UTF_8.encode("HTTP/1.1 100 Continue\r\n\r\n"));
        }
        KeyScanner lines = tally.scanner();
        LoadCost.Bill bill = cost.open(System.nanoTime());
        in.body(headers, compression != null, piece -> {
            bill.add(piece.remaining(), System.nanoTime());
            lines.scan(piece);
        });
        if (!lines.finish()) {
            throw refusal("a load into " + path[3] + " is not plain JSON lines that begin with the member id.");
        }
        pay(bill.owed(System.nanoTime()));
        return commit(path[3], label, lines);
    }

    /** A load takes its turn once its body has ended, so that loads which stay open for long cannot block the rest. */
    private void pay(Duration owed) throws InterruptedException {
        turns.acquire();
        try {
            TimeUnit.NANOSECONDS.sleep(owed.toNanos());
        } finally {
            turns.release();
        }
    }

    private String commit(String table, String label, KeyScanner lines) {
        ObjectNode answer = JsonNodeFactory.instance
                .objectNode()
                .put("TxnId", transactions.incrementAndGet())
                .put("Label", label);
        if (tally.commit(table, label, lines)) {
            answer.put("Status", "Success")
                    .put("Message", "OK")
                    .put("NumberTotalRows", lines.rows())
                    .put("NumberLoadedRows", lines.rows())
                    .put("NumberFilteredRows", 0)
                    .put("LoadBytes", lines.bytes());
        } else {
            answer.put("Status", "Label Already Exists").put("ExistingJobStatus", "FINISHED");
        }
        return answer.toString();
    }

    private IOException refusal(String why) {
        tally.refuse(why);
        return new IOException(why);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
