package io.oceanid.benchmark.command;

import com.sun.management.OperatingSystemMXBean;
import io.oceanid.benchmark.BenchmarkFailure;
import io.oceanid.benchmark.contender.Contenders;
import io.oceanid.benchmark.data.Dataset;
import io.oceanid.sandbox.SandboxException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code oceanid bench} command. */
@Command(
        name = "oceanid bench",
        sortOptions = false,
        showDefaultValues = true,
        description = "Measures Oceanid beside its peers and a bare client. See docs/performance.md.",
        footer = Bench.FOOTER)
public final class Bench implements Callable<Integer> {
    static final String FOOTER = """

            Workloads, at the default size:
              snapshot     2 M rows of 12 mixed columns, in one table
              binlog_bulk  the same rows as a backlog of 1,000-row transactions
              binlog_oltp  2 M changes to 10 tables, five in each transaction
              throughput   those three, with loads that are answered at once
              oceanbase_snapshot  snapshot from OceanBase's engine, in 64 hash partitions
              costly       these four, where a load takes 0.3 s and 1 s for each 25 MB:
                costly_snapshot  as snapshot
                costly_backlog   as binlog_bulk
                costly_tables    a snapshot of 1,000 tables of 2,000 rows
                costly_latency   500 tables, each written once a second
              job_check    CHECK JOB beside its snapshot, on the Doris stand-in
              latency      1,000 commits a second, then one every 1.1 to 1.9 s
              heap         in 256 MB: 20 M rows, a 3 GB transaction, 1,000 tables, 1 MB rows
              check        small loads into the Doris stand-in, compared cell by cell
              encoders     JMH: nanoseconds for a JSON line, by column type
              shapes       32 MB each of long rows, 300 columns, gbk, JSON, string keys and more
              rereads      on OceanBase's engine, 200,000 rows looked up by key
              partitions   on OceanBase's engine, 64 hash partitions against none
              estate       one job of 10,000 tables
              operations   ADD COLUMN, new tables, the relay, and 100 jobs

            Contenders:
              oceanid                     every workload
              flink_cdc, debezium, limit  throughput and oceanbase_snapshot
              canal                       binlog_bulk and binlog_oltp
              oceanid_via_service         binlog_bulk
              flink_doris                 costly

            A run that fails is listed under "failures" in the JSON file. The others go on,
            and the exit status is 1. To profile the server, add:
              --set oceanid.java.options=-XX:StartFlightRecording=filename=/tmp/run.jfr
            """;

    private static final int ROW_STEP = 10_000;

    @Option(names = "--json", paramLabel = "FILE", description = "Write the figures to this file, after each workload.")
    private @Nullable Path json;

    @Option(
            names = "--workloads",
            split = ",",
            paramLabel = "NAME",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "Which of the workloads below to run; all by default.")
    private List<String> workloads = new ArrayList<>();

    @Option(
            names = "--contenders",
            split = ",",
            paramLabel = "NAME",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "Which of the contenders below to compare; all by default.")
    private List<String> chosen = new ArrayList<>();

    @Option(
            names = "--rows",
            paramLabel = "N",
            description = "Rows of a throughput workload, a multiple of 10000; the heap cases scale with it.")
    private long rows = 2_000_000;

    @Option(names = "--runs", paramLabel = "N", description = "Runs of each contender where several are compared.")
    private int runs = 3;

    @Option(names = "--snapshot-parallelism", paramLabel = "N", description = "Snapshot readers, for every contender.")
    private int parallelism = 1;

    @Option(names = "--latency-seconds", paramLabel = "N", description = "Length of each latency workload.")
    private int latencySeconds = 20;

    @Option(
            names = "--databases",
            paramLabel = "N",
            description = "Databases of the estate workload, of 100 tables each.")
    private int databases = 100;

    @Option(names = "--data", paramLabel = "DIR", description = "Keep the generated source data here, and reuse it.")
    private @Nullable Path data;

    @Option(names = "--prepare", description = "Only generate the data, into --data.")
    private boolean prepareOnly;

    @Option(
            names = "--set",
            paramLabel = "CONTENDER.KEY=VALUE",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "Change a setting, such as oceanid.java.options or debezium.max.batch.size.")
    private Map<String, String> overrides = new LinkedHashMap<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench())
                .setExecutionExceptionHandler((problem, command, parsed) -> {
                    if (!(problem instanceof BenchmarkFailure || problem instanceof SandboxException)) {
                        throw problem;
                    }
                    command.getErr().println("oceanid bench: " + problem.getMessage());
                    return 1;
                })
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        require(rows >= 2 * ROW_STEP && rows % ROW_STEP == 0, "--rows must be a multiple of 10000, from 20000 up.");
        require(
                runs > 0 && parallelism > 0 && latencySeconds > 0,
                "--runs, --snapshot-parallelism and --latency-seconds must be at least 1.");
        require(databases > 1, "--databases must be at least 2.");
        require(data != null || !prepareOnly, "--prepare needs --data, to say where the data is kept.");
        List<Workload> selected = Workload.select(workloads);

        Path work = Files.createTempDirectory("oceanid-bench-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(work)));
        BenchReport report = new BenchReport(System.out);
        try (Contenders contenders =
                new Contenders(Path.of(System.getProperty("oceanid.checkout")), work, parallelism)) {
            List<String> names = chosen.isEmpty() ? contenders.names() : chosen;
            configure(contenders, names, report);
            var options = new Schedule.Options(
                    rows, runs, Duration.ofSeconds(latencySeconds), databases, names, data == null ? work : data, work);
            try (Schedule schedule = new Schedule(options, contenders, report)) {
                save(report);
                for (Workload workload : selected) {
                    if (!prepareOnly) {
                        schedule.run(workload);
                    } else if (workload.keepsData()) {
                        schedule.prepare(workload);
                    }
                    save(report);
                }
            }
        }
        return report.failed() ? 1 : 0;
    }

    /** Runs after Ctrl-C too, since the folder can hold many gigabytes. */
    private static void cleanUp(Path work) {
        ProcessHandle.current().children().forEach(child -> {
            child.destroyForcibly();
            child.onExit().join();
        });
        try {
            Dataset.delete(work);
        } catch (IOException e) {
            System.err.println("oceanid bench: cannot remove " + work + ": " + e);
        }
    }

    private void configure(Contenders contenders, List<String> names, BenchReport report) {
        overrides.forEach((name, value) -> {
            String[] parts = name.split("\\.", 2);
            require(parts.length == 2, "--set " + name + " names no key. Write CONTENDER.KEY=VALUE.");
            contenders.settings(parts[0]).put(parts[1], value);
        });
        names.forEach(name -> report.describe(name, contenders.settings(name)));
        report.describe("rows", rows);
        report.describe("runs", runs);
        report.describe("snapshot_parallelism", parallelism);
        OperatingSystemMXBean machine = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        report.describe(
                "machine",
                machine.getAvailableProcessors() + " " + machine.getArch() + " cores, "
                        + (machine.getTotalMemorySize() >> 20) + " MB, Java " + Runtime.version());
        report.describe("load_average_at_start", machine.getSystemLoadAverage());
    }

    private void save(BenchReport report) {
        if (json != null) {
            try {
                report.write(json);
            } catch (IOException e) {
                throw new BenchmarkFailure("Cannot write " + json + ": " + e);
            }
        }
    }

    private static void require(boolean sound, String problem) {
        if (!sound) {
            throw new BenchmarkFailure(problem);
        }
    }
}
