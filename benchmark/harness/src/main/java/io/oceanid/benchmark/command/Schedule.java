package io.oceanid.benchmark.command;

import static java.util.Objects.requireNonNull;

import io.oceanid.benchmark.BenchmarkFailure;
import io.oceanid.benchmark.contender.Contenders;
import io.oceanid.benchmark.data.Dataset;
import io.oceanid.benchmark.encoders.Encoders;
import io.oceanid.benchmark.endpoint.LoadCost;
import io.oceanid.benchmark.measure.JobCheck;
import io.oceanid.benchmark.measure.Latency;
import io.oceanid.benchmark.measure.Latency.Pace;
import io.oceanid.benchmark.measure.ManyTables;
import io.oceanid.benchmark.measure.Operations;
import io.oceanid.benchmark.measure.OutputCheck;
import io.oceanid.benchmark.measure.PartitionedTable;
import io.oceanid.benchmark.measure.Rereads;
import io.oceanid.benchmark.measure.RowShapes;
import io.oceanid.benchmark.measure.Throughput;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Runs workloads one after another, with one source server at a time. If one fails, the others still run. */
final class Schedule implements AutoCloseable {
    private static final String SMALL_HEAP = "-Xmx256m";
    private static final long CHECK_ROWS = 20_000;
    private static final long SHAPE_BYTES_PER_ROW = 16;

    /** @param contenders those that run the workloads which compare several */
    record Options(
            long rows,
            int runs,
            Duration latencyLength,
            int databases,
            List<String> contenders,
            Path data,
            Path work) {}

    /** One run of one contender. */
    private interface Measurement {
        Map<String, Double> run(String contender) throws IOException, SQLException, InterruptedException;
    }

    private final Options options;
    private final Contenders contenders;
    private final BenchReport report;
    private @Nullable Dataset open;
    private double baseSpeed;

    Schedule(Options options, Contenders contenders, BenchReport report) {
        this.options = options;
        this.contenders = contenders;
        this.report = report;
    }

    /** Starts the server that a workload reads, generating its data if need be. */
    Dataset prepare(Workload workload) throws IOException, SQLException {
        long scale = workload.live() ? 0 : options.rows();
        if (open == null || open.recipe() != workload.recipe || open.scale() != scale) {
            close();
            long start = System.nanoTime();
            open = Dataset.open(workload.recipe, scale, workload.keepsData() ? options.data() : options.work());
            if (!workload.live()) {
                report.add(
                        new TreeMap<>(Map.of(
                                "rows", (double) open.rows(),
                                "binlog_mb", open.backlog().bytes() / 1048576.0,
                                "seconds_to_prepare", (System.nanoTime() - start) / 1e9)),
                        "data",
                        open.folder().getFileName().toString());
            }
        }
        return open;
    }

    void run(Workload workload) throws IOException, SQLException, InterruptedException {
        String name = workload.toString();
        try {
            switch (workload.kind) {
                case THROUGHPUT, OCEANBASE -> compareSpeeds(workload, LoadCost.NONE);
                case COSTLY -> compareSpeeds(workload, LoadCost.DORIS);
                case COSTLY_LATENCY ->
                    compare(
                            workload,
                            Latency.P99,
                            contender -> latency(workload, contender, LoadCost.DORIS, Pace.EACH_TABLE_EACH_SECOND));
                case JOB_CHECK -> report.add(JobCheck.measure(contenders, warm(workload)), name);
                case HEAP -> inSmallHeap(workload, warm(workload));
                case ENCODERS ->
                    Encoders.measure(prepare(workload), options.work())
                            .forEach((what, figures) -> report.add(figures, name, what));
                case LATENCY -> {
                    Pace pace = workload == Workload.LATENCY_BUSY ? Pace.THOUSAND_A_SECOND : Pace.QUIET;
                    report.add(latency(workload, Contenders.OCEANID, LoadCost.NONE, pace), name);
                }
                case CHECK ->
                    report.add(
                            Map.of("equal_rows", (double) OutputCheck.run(contenders, prepare(workload), CHECK_ROWS)),
                            name);
                case PARTITIONS -> {
                    close();
                    PartitionedTable.measure(
                            options.work(),
                            options.rows(),
                            options.runs(),
                            (key, figures) -> report.add(figures, name, key));
                }
                case ESTATE -> {
                    close();
                    ManyTables.measure(
                            contenders,
                            options.work().resolve(name),
                            options.databases(),
                            (key, figures) -> report.add(figures, name, key));
                }
                case OPERATIONS -> {
                    close();
                    Operations.measure(
                            contenders,
                            options.work().resolve(name),
                            (figure, value) -> report.add(Map.of(figure, value), name));
                }
                case SHAPES -> {
                    close();
                    RowShapes.measure(
                            contenders,
                            options.work().resolve(name),
                            options.rows() * SHAPE_BYTES_PER_ROW,
                            (key, figures) -> report.add(figures, name, key));
                }
                case REREADS -> {
                    close();
                    Rereads.measure(options.work().resolve(name), (int) (options.rows() / 10), options.runs())
                            .forEach((key, figures) -> report.add(figures, name, key));
                }
            }
        } catch (BenchmarkFailure e) {
            report.fail(name, String.valueOf(e.getMessage()));
        }
    }

    private Dataset warm(Workload workload) throws IOException, SQLException {
        Dataset data = prepare(workload);
        data.warm(workload.snapshot);
        return data;
    }

    private Map<String, Double> latency(Workload workload, String contender, LoadCost cost, Pace pace)
            throws IOException, SQLException, InterruptedException {
        return Latency.measure(contenders, contender, prepare(workload), cost, pace, options.latencyLength());
    }

    private void compareSpeeds(Workload workload, LoadCost cost)
            throws IOException, SQLException, InterruptedException {
        Dataset data = warm(workload);
        compare(
                workload,
                Throughput.ROWS_PER_SECOND,
                contender -> Throughput.measure(contenders, contender, data, workload.snapshot, cost, ""));
    }

    /** Contenders take turns, so that a period in which the machine is slow affects them all equally. */
    private void compare(Workload workload, String headline, Measurement measurement)
            throws IOException, SQLException, InterruptedException {
        Map<String, List<Map<String, Double>>> runs = new LinkedHashMap<>();
        options.contenders().stream().filter(workload::isRunBy).forEach(name -> runs.put(name, new ArrayList<>()));
        for (int run = 1; run <= options.runs(); run++) {
            for (String name : List.copyOf(runs.keySet())) {
                try {
                    Map<String, Double> figures = measurement.run(name);
                    requireNonNull(runs.get(name)).add(figures);
                    report.print(workload + " " + name + " run " + run, figures);
                } catch (BenchmarkFailure e) {
                    runs.remove(name);
                    report.fail(workload + " " + name, String.valueOf(e.getMessage()));
                }
            }
        }
        report.compare(workload, headline, runs);
    }

    private void inSmallHeap(Workload workload, Dataset data) throws IOException, SQLException, InterruptedException {
        Map<String, Double> figures =
                Throughput.measure(contenders, Contenders.OCEANID, data, workload.snapshot, LoadCost.NONE, SMALL_HEAP);
        double speed = requireNonNull(figures.get(Throughput.ROWS_PER_SECOND));
        if (workload == Workload.HEAP_ROWS_BASE) {
            baseSpeed = speed;
        } else if (workload == Workload.HEAP_ROWS_TENFOLD && baseSpeed > 0) {
            figures.put("time_per_row_to_base", baseSpeed / speed);
        }
        report.add(figures, workload.toString());
    }

    @Override
    public void close() {
        if (open != null) {
            open.close();
            open = null;
        }
    }
}
