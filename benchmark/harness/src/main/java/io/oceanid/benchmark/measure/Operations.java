package io.oceanid.benchmark.measure;

import com.google.common.math.Quantiles;
import io.oceanid.benchmark.BenchmarkFailure;
import io.oceanid.benchmark.contender.Assignment;
import io.oceanid.benchmark.contender.Contenders;
import io.oceanid.benchmark.contender.Oceanid;
import io.oceanid.benchmark.data.Recipe;
import io.oceanid.sandbox.ChildProcesses;
import io.oceanid.sandbox.Loopback;
import io.oceanid.sandbox.Mirror;
import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.sandbox.source.SourceServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Times what users do to a running server: schema changes, new tables, queries through the relay, and many jobs. */
public final class Operations {
    private static final int TABLES = 300;
    private static final int NEW_TABLES = 5;
    private static final int JOBS = 100;
    private static final int RELAYED_ROWS = 200_000;
    private static final String THE_JOB = " JOB WHERE jobname = 'benchmark'";

    /** Spot checks of new tables would be counted as the cost of whatever follows them. */
    private static final Map<String, String> SETTINGS = Map.of("check_interval", "off");

    private final Oceanid oceanid;
    private final SourceServer source;
    private final Assignment run;
    private final Connection frontend;
    private final Gauges gauges;

    private Operations(Gauges gauges, Assignment run, Connection frontend) {
        this.gauges = gauges;
        this.run = run;
        this.frontend = frontend;
        oceanid = gauges.oceanid();
        source = gauges.source();
    }

    public static void measure(Contenders contenders, Path folder, BiConsumer<String, Double> report)
            throws IOException, SQLException, InterruptedException {
        Oceanid oceanid = contenders.oceanid();
        try (SourceServer source = SourceServer.start(SourceFlavour.MARIADB, folder, "--max-connections=1000")) {
            Assignment run = contenders.live(source, "", SETTINGS);
            int httpPort = Loopback.reservePort();
            Oceanid.Server server = oceanid.launch(run, ", http_port: " + httpPort, "");
            try (Connection frontend = oceanid.awaitConnection(server)) {
                Operations user = new Operations(new Gauges(oceanid, source, report), run, frontend);
                user.changeSchema();
                user.relay();
                user.manyJobs(server.process().pid(), httpPort);
            } catch (SQLException e) {
                throw new BenchmarkFailure(e.getMessage() + " " + ChildProcesses.tail(run.log()));
            } finally {
                ChildProcesses.stop(server.process());
            }
        }
    }

    private void changeSchema() throws IOException, SQLException {
        source.execute("CREATE DATABASE " + Recipe.DATABASE);
        createTables(0, TABLES);
        Mirror.rows(frontend, oceanid.createJob(run, source.jdbcUrl()));
        Mirror.rows(frontend, "WAIT" + THE_JOB);

        long statements = oceanid.dorisStatements();
        long start = System.nanoTime();
        source.execute("ALTER TABLE " + Recipe.DATABASE + ".t0 ADD COLUMN added INT");
        Mirror.rows(frontend, "WAIT" + THE_JOB);
        gauges.secondsSince("add_column_seconds", start);
        gauges.report().accept("add_column_doris_statements", (double) (oceanid.dorisStatements() - statements));
        Mirror.rows(frontend, "SELECT added FROM t0");

        start = System.nanoTime();
        createTables(TABLES, TABLES + NEW_TABLES);
        Mirror.rows(frontend, "WAIT" + THE_JOB);
        gauges.secondsSince("new_tables_seconds", start);
        for (int i = TABLES; i < TABLES + NEW_TABLES; i++) {
            if (Gauges.number(frontend, "SELECT COUNT(*) FROM t" + i) != 1) {
                throw new BenchmarkFailure("WAIT JOB returned before new table t" + i + " had its row.");
            }
        }
        Mirror.rows(frontend, "DROP" + THE_JOB);
    }

    private void createTables(int first, int end) throws SQLException {
        try (Connection connection = source.connect()) {
            for (int i = first; i < end; i++) {
                String table = Recipe.DATABASE + ".t" + i;
                Mirror.rows(connection, "CREATE TABLE " + table + " (id BIGINT PRIMARY KEY, note VARCHAR(200))");
                Mirror.rows(connection, "INSERT INTO " + table + " VALUES (1, 'first')");
            }
        }
    }

    private void relay() throws SQLException {
        String rows = Recipe.DATABASE + ".relayed";
        source.execute("CREATE TABLE " + rows + " (id BIGINT PRIMARY KEY, note VARCHAR(200)) SELECT seq AS id,"
                + " SHA1(seq) AS note FROM " + Recipe.DATABASE + ".seq_1_to_" + RELAYED_ROWS);
        Mirror.rows(frontend, jobOf("benchmark", "relayed"));
        Mirror.rows(frontend, "WAIT" + THE_JOB);
        Mirror.rows(frontend, "DROP" + THE_JOB);
        try (Connection direct = oceanid.doris().connect()) {
            compare("round_trip", "SELECT 1", 2000, direct);
            compare("large_result", "SELECT * FROM " + oceanid.database() + ".relayed", 9, direct);
        }
    }

    private void compare(String figure, String sql, int times, Connection direct) throws SQLException {
        List<Double> relayed = new ArrayList<>();
        List<Double> unrelayed = new ArrayList<>();
        for (int i = 0; i < times; i++) {
            relayed.add(millis(frontend, sql));
            unrelayed.add(millis(direct, sql));
        }
        gauges.report().accept(figure + "_relayed_ms", Quantiles.median().compute(relayed));
        gauges.report().accept(figure + "_direct_ms", Quantiles.median().compute(unrelayed));
    }

    private static double millis(Connection connection, String sql) throws SQLException {
        long start = System.nanoTime();
        Mirror.rows(connection, sql);
        return (System.nanoTime() - start) / 1e6;
    }

    private void manyJobs(long pid, int httpPort) throws IOException, SQLException, InterruptedException {
        createTables(TABLES + NEW_TABLES, TABLES + NEW_TABLES + JOBS);
        long start = System.nanoTime();
        for (int i = 0; i < JOBS; i++) {
            Mirror.rows(frontend, jobOf("job" + i, "t" + (TABLES + NEW_TABLES + i)));
        }
        for (int i = 0; i < JOBS; i++) {
            Mirror.rows(frontend, "WAIT JOB WHERE jobname = 'job" + i + "'");
        }
        gauges.secondsSince("jobs_caught_up_seconds", start);
        gauges.atRest(pid);
        gauges.listing(frontend, "jobs_seconds", "SELECT * FROM jobs('type' = 'insert')", JOBS);
        gauges.page("status_page_seconds", httpPort, "/");
        gauges.page("metrics_seconds", httpPort, "/metrics");
        gauges.report().accept("peak_rss_mb", Usage.peakRssMegabytes(pid));
    }

    private String jobOf(String name, String table) {
        return oceanid.createJob(name, run, source.jdbcUrl(), Map.of("include_tables", table));
    }
}
