package io.oceanid.benchmark.measure;

import io.oceanid.benchmark.BenchmarkFailure;
import io.oceanid.benchmark.contender.Assignment;
import io.oceanid.benchmark.contender.Contenders;
import io.oceanid.benchmark.contender.Oceanid;
import io.oceanid.benchmark.data.Dataset;
import io.oceanid.sandbox.ChildProcesses;
import io.oceanid.sandbox.Mirror;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Times a table's snapshot, then CHECK JOB on the equal table, and then its rebuild. A check has to read the rows back,
 * so they go to the whole Doris stand-in. The times include the stand-in's work, which says little about Doris's. The
 * CPU seconds of the server and of the source do not.
 */
public final class JobCheck {
    private static final String WAIT = "WAIT JOB WHERE jobname = 'benchmark' TIMEOUT 1800";

    private final Connection frontend;
    private final long serverPid;
    private final long sourcePid;
    private final Map<String, Double> figures = new LinkedHashMap<>();

    private JobCheck(Connection frontend, long serverPid, long sourcePid) {
        this.frontend = frontend;
        this.serverPid = serverPid;
        this.sourcePid = sourcePid;
    }

    public static Map<String, Double> measure(Contenders contenders, Dataset data) throws IOException, SQLException {
        Oceanid oceanid = contenders.oceanid();
        // A spot check would otherwise follow the copy, and run beside the check that is timed.
        Assignment run = contenders.live(data.server(), "", Map.of("check_interval", "off"));
        Oceanid.Server server = oceanid.launch(run, "", "");
        try (Connection frontend = oceanid.awaitConnection(server)) {
            Mirror.rows(frontend, oceanid.createJob(run, data.server().jdbcUrl()));
            JobCheck timer = new JobCheck(frontend, server.process().pid(), data.serverPid());
            timer.time("snapshot", WAIT);
            List<@Nullable String> result =
                    timer.time("check", "CHECK JOB WHERE jobname = 'benchmark'").get(0);
            String rows = Long.toString(data.rows());
            if (!result.subList(1, 6).equals(List.of(rows, rows, "0", "0", "0"))) {
                throw new BenchmarkFailure("CHECK JOB gave " + result + " for " + rows + " equal rows.");
            }
            timer.time("rebuild", "RESYNC JOB WHERE jobname = 'benchmark'", WAIT);
            return timer.figures;
        } catch (SQLException e) {
            throw new BenchmarkFailure(e.getMessage() + " " + ChildProcesses.tail(run.log()));
        } finally {
            ChildProcesses.stop(server.process());
        }
    }

    /** Returns the rows of the last statement. */
    private List<List<@Nullable String>> time(String step, String... statements) throws SQLException {
        double serverCpu = Usage.cpuSeconds(serverPid);
        double sourceCpu = Usage.cpuSeconds(sourcePid);
        long start = System.nanoTime();
        List<List<@Nullable String>> rows = List.of();
        for (String statement : statements) {
            rows = Mirror.rows(frontend, statement);
        }
        figures.put(step + "_seconds", (System.nanoTime() - start) / 1e9);
        figures.put(step + "_cpu_seconds", Usage.cpuSeconds(serverPid) - serverCpu);
        figures.put(step + "_source_cpu_seconds", Usage.cpuSeconds(sourcePid) - sourceCpu);
        return rows;
    }
}
