package io.oceanid.benchmark.measure;

import io.oceanid.benchmark.contender.Contenders;
import io.oceanid.benchmark.contender.Running;
import io.oceanid.benchmark.data.Dataset;
import io.oceanid.benchmark.endpoint.CountingEndpoint;
import io.oceanid.benchmark.endpoint.LoadCost;
import io.oceanid.benchmark.endpoint.LoadCounts;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Times one contender, in a new JVM, on one dataset. The clock is the same for all, and is kept outside the contender.
 * It starts when the source has sent its first megabyte, and stops when the endpoint has the last row. So nobody pays
 * for starting a JVM, a cluster or a job, and everybody pays for JIT warm-up and for the wait before the last load.
 *
 * <p>CPU time and memory are the kernel's figures for the whole process: CPU time on the clock, and RSS at its peak
 * since launch.
 */
public final class Throughput {
    public static final String ROWS_PER_SECOND = "rows_per_second";
    public static final String FROM_LAUNCH = "rows_per_second_from_launch";
    public static final String PEAK_RSS = "peak_rss_mb";

    /** More than any contender reads from the catalog, and a tiny part of the rows. */
    private static final long START_BYTES = 1 << 20;

    private static final Duration POLL = Duration.ofMillis(10);
    private static final int POLLS_PER_HEALTH_CHECK = 500;

    /** What the source has sent to the contender. */
    interface SentBytes {
        long count() throws IOException, SQLException;
    }

    private Throughput() {}

    /** Returns the run's figures by name. */
    public static Map<String, Double> measure(
            Contenders contenders, String name, Dataset data, boolean snapshot, LoadCost cost, String javaOptions)
            throws IOException, SQLException, InterruptedException {
        try (CountingEndpoint endpoint = new CountingEndpoint(cost, false);
                Connection source = data.server().connect()) {
            long sentBefore = data.onOceanBase() ? 0 : sentToOthers(source);
            try (Running running = contenders.start(name, data, snapshot, endpoint.port(), javaOptions)) {
                long launched = System.nanoTime();
                long started = awaitFirstRows(
                        data.onOceanBase() ? relayedFromNow() : () -> sentToOthers(source) - sentBefore, running);
                long pid = running.process().pid();
                long harness = ProcessHandle.current().pid();
                double startCpu = Usage.cpuSeconds(pid);
                double sourceCpu = Usage.cpuSeconds(data.serverPid());
                double harnessCpu = Usage.cpuSeconds(harness);

                LoadCounts tally = endpoint.tally();
                running.await(tally, data.rows());
                long ended = tally.lastRowAt();
                Map<String, Double> figures = new LinkedHashMap<>();
                figures.put(ROWS_PER_SECOND, data.rows() * 1e9 / (ended - started));
                figures.put(FROM_LAUNCH, data.rows() * 1e9 / (ended - launched));
                figures.put("seconds", (ended - started) / 1e9);
                figures.put("seconds_from_launch", (ended - launched) / 1e9);
                figures.put("startup_seconds", (started - launched) / 1e9);
                figures.put("first_load_seconds", (tally.firstRowAt() - launched) / 1e9);
                figures.put("cpu_seconds", Usage.cpuSeconds(pid) - startCpu);
                figures.put("startup_cpu_seconds", startCpu);
                figures.put("source_cpu_seconds", Usage.cpuSeconds(data.serverPid()) - sourceCpu);
                figures.put("endpoint_cpu_seconds", Usage.cpuSeconds(harness) - harnessCpu);
                figures.put(PEAK_RSS, Usage.peakRssMegabytes(pid));
                figures.put("loads", (double) tally.loads());
                figures.put("load_mb", tally.bytes() / 1048576.0);
                tally.verify(data.recipe().tables(), data.rowsPerTable());
                return figures;
            }
        }
    }

    /** Returns the time of the last look at which the source had not begun to send rows. */
    static long awaitFirstRows(SentBytes sent, Running running) throws IOException, SQLException, InterruptedException {
        long launched = System.nanoTime();
        long lastIdle = launched;
        for (int polls = 1; ; polls++) {
            long now = System.nanoTime();
            if (sent.count() >= START_BYTES) {
                return lastIdle;
            }
            lastIdle = now;
            if (running.process().waitFor(POLL.toMillis(), TimeUnit.MILLISECONDS)
                    || polls % POLLS_PER_HEALTH_CHECK == 0) {
                running.requireHealthy(Duration.ofNanos(now - launched));
            }
        }
    }

    /**
     * OceanBase has no Bytes_sent. But its rows pass through the stand-in for OBProxy, which runs in this process, and
     * until they do the process writes next to nothing.
     */
    private static SentBytes relayedFromNow() throws IOException {
        long harness = ProcessHandle.current().pid();
        long before = Usage.bytesWritten(harness);
        return () -> Usage.bytesWritten(harness) - before;
    }

    static long sentToOthers(Connection source) throws SQLException {
        return bytesSent(source, "GLOBAL") - bytesSent(source, "SESSION");
    }

    private static long bytesSent(Connection source, String scope) throws SQLException {
        try (Statement sql = source.createStatement();
                ResultSet status = sql.executeQuery("SHOW " + scope + " STATUS LIKE 'Bytes_sent'")) {
            status.next();
            return status.getLong(2);
        }
    }
}
