package io.oceanid.benchmark.measure;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.oceanid.benchmark.BenchmarkFailure;
import io.oceanid.benchmark.contender.Oceanid;
import io.oceanid.sandbox.Loopback;
import io.oceanid.sandbox.Mirror;
import io.oceanid.sandbox.source.SourceServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Base64;
import java.util.function.BiConsumer;

/** Measurements of a server that loads the whole Doris stand-in. Each is reported under its name as it is taken. */
record Gauges(Oceanid oceanid, SourceServer source, BiConsumer<String, Double> report) {
    /** The default {@code table_refresh_interval}, so that the window holds one reading of each catalog. */
    private static final Duration REST = Duration.ofSeconds(60);

    /** Lets the readings of the catalog that follow a snapshot end. */
    private static final Duration SETTLE = Duration.ofSeconds(20);

    static long number(Connection server, String sql) throws SQLException {
        return Long.parseLong(Mirror.rows(server, sql).get(0).get(0));
    }

    private static long status(Connection source, String name) throws SQLException {
        return Long.parseLong(Mirror.rows(source, "SHOW GLOBAL STATUS LIKE '" + name + "'")
                .get(0)
                .get(1));
    }

    void secondsSince(String figure, long startNanos) {
        report.accept(figure, (System.nanoTime() - startNanos) / 1e9);
    }

    void atRest(long pid) throws IOException, SQLException, InterruptedException {
        Thread.sleep(SETTLE.toMillis());
        try (Connection counter = source.connect()) {
            long toSource = status(counter, "Questions");
            long toDoris = oceanid.dorisStatements();
            double cpu = Usage.cpuSeconds(pid);
            Thread.sleep(REST.toMillis());
            // The counts include the statement and the connection that read them.
            report.accept("source_statements_a_minute", status(counter, "Questions") - toSource - 1.0);
            report.accept("source_connections", status(counter, "Threads_connected") - 1.0);
            report.accept("doris_statements_a_minute", (double) (oceanid.dorisStatements() - toDoris));
            report.accept("cpu_seconds_a_minute", Usage.cpuSeconds(pid) - cpu);
        }
    }

    void listing(Connection frontend, String figure, String sql, int rows) throws SQLException {
        long start = System.nanoTime();
        int found = Mirror.rows(frontend, sql).size();
        secondsSince(figure, start);
        if (found != rows) {
            throw new BenchmarkFailure(sql + " gave " + found + " rows in place of " + rows + ".");
        }
    }

    void page(String figure, int port, String path) throws IOException, InterruptedException {
        HttpClient client = HttpClient.newHttpClient();
        String login = oceanid.doris().user() + ":" + oceanid.doris().password();
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + Loopback.HOST + ":" + port + path))
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)))
                .build();
        long start = System.nanoTime();
        int status =
                client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
        secondsSince(figure, start);
        if (status != HTTP_OK) {
            throw new BenchmarkFailure(path + " was answered with status " + status + ".");
        }
    }
}
