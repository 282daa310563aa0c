package io.oceanid.benchmark.measure;

import io.oceanid.benchmark.BenchmarkFailure;
import io.oceanid.benchmark.contender.Assignment;
import io.oceanid.benchmark.contender.Contenders;
import io.oceanid.benchmark.contender.Oceanid;
import io.oceanid.benchmark.contender.Running;
import io.oceanid.benchmark.data.Shape;
import io.oceanid.benchmark.endpoint.CountingEndpoint;
import io.oceanid.benchmark.endpoint.LoadCost;
import io.oceanid.benchmark.endpoint.LoadCounts;
import io.oceanid.sandbox.ChildProcesses;
import io.oceanid.sandbox.Mirror;
import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.sandbox.source.SourceServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Times each {@link Shape} through the snapshot and through the binlog, on the clock of {@link Throughput}. The jobs
 * follow one another in one server, which the ordinary row has warmed up. Both rates count the bytes that the rows take
 * in the binlog.
 */
public final class RowShapes {
    private static final double MEGABYTE = 1 << 20;

    /** A zone that changes its clocks is the harder case for a TIMESTAMP. */
    private static final String ZONE = "/?serverTimezone=Europe/Berlin";

    private static final String THE_JOB = " JOB WHERE jobname = 'benchmark'";

    private final Oceanid oceanid;
    private final Oceanid.Server server;
    private final Path log;
    private final Connection frontend;
    private final LoadCounts tally;

    private RowShapes(Oceanid oceanid, Oceanid.Server server, Path log, Connection frontend, LoadCounts tally) {
        this.oceanid = oceanid;
        this.server = server;
        this.log = log;
        this.frontend = frontend;
        this.tally = tally;
    }

    /** @param report takes the figures of each shape, under the source's name and the shape's */
    public static void measure(
            Contenders contenders, Path folder, long bytes, BiConsumer<String, Map<String, Double>> report)
            throws IOException, InterruptedException {
        for (SourceFlavour flavour : List.of(SourceFlavour.MARIADB, SourceFlavour.MYSQL_8_0)) {
            flavour.obstacle().ifPresent(why -> {
                throw new BenchmarkFailure(why);
            });
            try (SourceServer source = SourceServer.start(
                            flavour, folder.resolve(flavour.spelling()), "--default-time-zone=+00:00");
                    CountingEndpoint endpoint = new CountingEndpoint(LoadCost.NONE, false)) {
                // The endpoint keeps no rows, so a spot check would find them missing.
                Map<String, String> settings = Map.of("check_interval", "off", "include_tables", Shape.TABLE);
                Assignment run = contenders.live(source, "", settings).loadingInto(endpoint.port());
                onSource(contenders.oceanid(), run, endpoint.tally(), bytes, report);
            }
        }
    }

    private static void onSource(
            Oceanid oceanid,
            Assignment run,
            LoadCounts tally,
            long bytes,
            BiConsumer<String, Map<String, Double>> report)
            throws IOException, InterruptedException {
        SourceFlavour flavour = run.source().flavour();
        try {
            Oceanid.Server server = oceanid.launch(run, "", "");
            try (Connection frontend = oceanid.awaitConnection(server)) {
                RowShapes timer = new RowShapes(oceanid, server, run.log(), frontend, tally);
                for (Shape shape : Shape.on(flavour)) {
                    Shape.Generated table = shape.generate(run.source(), bytes);
                    for (int warmUp = 0; shape.equals(Shape.ORDINARY) && warmUp < 2; warmUp++) {
                        timer.bothWays(run, shape, table);
                    }
                    report.accept(flavour + " " + shape.name(), timer.bothWays(run, shape, table));
                }
            } finally {
                ChildProcesses.stop(server.process());
            }
        } catch (SQLException e) {
            throw new BenchmarkFailure(e.getMessage() + " " + ChildProcesses.tail(run.log()));
        }
    }

    private Map<String, Double> bothWays(Assignment run, Shape shape, Shape.Generated table)
            throws IOException, SQLException, InterruptedException {
        Map<String, Double> figures = new LinkedHashMap<>();
        if (shape.change().isEmpty()) {
            time(run, shape, table).forEach((name, value) -> figures.put("snapshot_" + name, value));
        }
        time(run.reading(table.backlog()), shape, table).forEach((name, value) -> figures.put("binlog_" + name, value));
        figures.put("bytes_per_row", (double) table.backlog().bytes() / table.rows());
        return figures;
    }

    private Map<String, Double> time(Assignment run, Shape shape, Shape.Generated table)
            throws IOException, SQLException, InterruptedException {
        long linesBefore = tally.rows();
        try (Connection source = run.source().connect()) {
            long sentBefore = Throughput.sentToOthers(source);
            Running running = oceanid.startJob(
                    server, log, oceanid.createJob(run, run.source().jdbcUrl() + ZONE));
            long started = Throughput.awaitFirstRows(() -> Throughput.sentToOthers(source) - sentBefore, running);
            double cpu = Usage.cpuSeconds(server.process().pid());
            if (shape.change().isEmpty()) {
                running.await(tally, linesBefore + table.rows());
            } else {
                // How many lines the changes merge into depends on where the batches end.
                running.await(tally, linesBefore + 1);
                Mirror.rows(frontend, "WAIT" + THE_JOB);
            }
            double megabytes = table.backlog().bytes() / MEGABYTE;
            Map<String, Double> figures = new LinkedHashMap<>();
            figures.put("mb_per_second", megabytes * 1e9 / (tally.lastRowAt() - started));
            figures.put("cpu_ms_per_mb", (Usage.cpuSeconds(server.process().pid()) - cpu) * 1e3 / megabytes);
            Mirror.rows(frontend, "DROP" + THE_JOB);
            Mirror.rows(frontend, "DROP TABLE " + Shape.TABLE);
            return figures;
        }
    }
}
