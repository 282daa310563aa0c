package io.oceanid.benchmark.measure;

import com.google.common.math.Quantiles;
import io.oceanid.benchmark.BenchmarkFailure;
import io.oceanid.benchmark.contender.Assignment;
import io.oceanid.benchmark.contender.Contenders;
import io.oceanid.benchmark.contender.Oceanid;
import io.oceanid.sandbox.ChildProcesses;
import io.oceanid.sandbox.Loopback;
import io.oceanid.sandbox.Mirror;
import io.oceanid.sandbox.doris.DorisStandIn;
import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.sandbox.source.SourceServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** One job that merges the same hundred tables of many databases, beside a job that has only one of the databases. */
public final class ManyTables {
    private static final int TABLES = 100;
    private static final int CHANGES = 10;
    private static final String HEAP = " -Xmx512m";
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration CHANGE_WAIT = Duration.ofMinutes(1);

    private final Oceanid oceanid;
    private final DorisStandIn doris;
    private final SourceServer source;
    private final BiConsumer<String, Double> progress;
    private final Gauges gauges;

    private ManyTables(Oceanid oceanid, SourceServer source, BiConsumer<String, Double> progress) {
        this.oceanid = oceanid;
        this.source = source;
        this.progress = progress;
        doris = oceanid.doris();
        gauges = new Gauges(oceanid, source, progress);
    }

    /** Reports the figures of each job under its number of tables. */
    public static void measure(
            Contenders contenders, Path folder, int databases, BiConsumer<String, Map<String, Double>> report)
            throws IOException, SQLException, InterruptedException {
        try (SourceServer source = SourceServer.start(SourceFlavour.MARIADB, folder)) {
            for (int i = 0; i < databases; i++) {
                addDatabase(source, "shop_" + i);
            }
            for (int size : List.of(databases, 1)) {
                Map<String, String> settings = Map.of(
                        "database", size == 1 ? "shop_0" : "shop_[0-9]+",
                        "table.*.target_table", "ods_${table}",
                        // Each copy is followed by a spot check, about one a second, so the job would not be idle for
                        // hours.
                        "check_interval", "off");
                String name = size * TABLES + "_tables";
                ManyTables estate = new ManyTables(
                        contenders.oceanid(), source, (figure, value) -> report.accept(name, Map.of(figure, value)));
                estate.run(contenders.live(source, HEAP, settings), size);
            }
        }
    }

    private static void addDatabase(SourceServer source, String database) throws SQLException {
        try (Connection connection = source.connect()) {
            Mirror.rows(connection, "CREATE DATABASE " + database);
            for (int i = 0; i < TABLES; i++) {
                String table = database + ".t" + i;
                Mirror.rows(
                        connection,
                        "CREATE TABLE " + table + " (id BIGINT PRIMARY KEY, customer BIGINT, quantity INT, status INT,"
                                + " amount DECIMAL(12,2), code VARCHAR(20), note VARCHAR(200), due DATE,"
                                + " created DATETIME(6), updated TIMESTAMP NULL)");
                Mirror.rows(connection, "INSERT INTO " + table + " (id, quantity) VALUES (1, 0), (2, 0)");
            }
        }
    }

    private void run(Assignment run, int databases) throws IOException, SQLException, InterruptedException {
        int httpPort = Loopback.reservePort();
        Oceanid.Server server = oceanid.launch(run, ", http_port: " + httpPort, "");
        try (Connection frontend = oceanid.awaitConnection(server)) {
            long pid = server.process().pid();
            long start = System.nanoTime();
            Mirror.rows(frontend, oceanid.createJob(run, source.jdbcUrl()));
            gauges.secondsSince("create_job_seconds", start);
            Mirror.rows(frontend, "WAIT JOB WHERE jobname = 'benchmark' TIMEOUT 1800");
            gauges.secondsSince("caught_up_seconds", start);
            requireRows(databases);
            gauges.atRest(pid);
            changes(pid);
            gauges.listing(
                    frontend,
                    "job_tables_seconds",
                    "SELECT * FROM job_tables('job' = 'benchmark')",
                    databases * TABLES);
            gauges.listing(
                    frontend,
                    "job_tables_by_phase_seconds",
                    "SELECT Phase, COUNT(*) FROM job_tables() GROUP BY Phase",
                    1);
            gauges.page("status_page_seconds", httpPort, "/?job=benchmark");
            gauges.page("metrics_seconds", httpPort, "/metrics");
            progress.accept("peak_rss_mb", Usage.peakRssMegabytes(pid));
        } catch (SQLException e) {
            throw new BenchmarkFailure(e.getMessage() + " " + ChildProcesses.tail(run.log()));
        } finally {
            ChildProcesses.stop(server.process());
        }
    }

    private void requireRows(int databases) throws SQLException {
        try (Connection target = doris.connect()) {
            for (int i = 0; i < TABLES; i++) {
                long rows = Gauges.number(target, "SELECT COUNT(*) FROM " + oceanid.database() + ".ods_t" + i);
                if (rows != 2L * databases) {
                    throw new BenchmarkFailure(
                            "Table ods_t" + i + " has " + rows + " rows in place of " + 2 * databases + ".");
                }
            }
        }
    }

    /** Uses the median, to leave out a change that coincides with a read of the catalog. */
    private void changes(long pid) throws IOException, SQLException, InterruptedException {
        List<Long> written = new ArrayList<>();
        try (Connection target = doris.connect()) {
            for (int change = 1; change <= CHANGES; change++) {
                long before = Usage.bytesWritten(pid);
                long deadline = System.nanoTime() + CHANGE_WAIT.toNanos();
                source.execute("UPDATE shop_0.t0 SET quantity = quantity + 1 WHERE id = 1");
                long wanted;
                try (Connection origin = source.connect()) {
                    wanted = Gauges.number(origin, "SELECT MAX(quantity) FROM shop_0.t0");
                }
                while (Gauges.number(target, "SELECT MAX(quantity) FROM " + oceanid.database() + ".ods_t0") != wanted) {
                    if (System.nanoTime() - deadline > 0) {
                        throw new BenchmarkFailure("A change did not reach Doris within a minute.");
                    }
                    Thread.sleep(POLL.toMillis());
                }
                // The checkpoint follows the load.
                Thread.sleep(5 * POLL.toMillis());
                written.add(Usage.bytesWritten(pid) - before);
            }
        }
        progress.accept("bytes_written_for_one_change", Quantiles.median().compute(written));
    }
}
