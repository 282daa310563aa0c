package io.oceanid.benchmark.measure;

import com.google.common.math.Quantiles;
import io.oceanid.benchmark.BenchmarkFailure;
import io.oceanid.benchmark.contender.Contenders;
import io.oceanid.benchmark.contender.Running;
import io.oceanid.benchmark.data.Dataset;
import io.oceanid.benchmark.data.Recipe;
import io.oceanid.benchmark.endpoint.CountingEndpoint;
import io.oceanid.benchmark.endpoint.LoadCost;
import io.oceanid.benchmark.endpoint.LoadCounts;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/**
 * Times single-row commits from just before the INSERT is sent until the load that holds the row is answered. A quiet
 * table gives few samples, so its p99 is in effect a maximum.
 */
public final class Latency {
    public static final String P99 = "p99_seconds";

    private static final double PACE_TOLERANCE = 1.05;

    /** The gaps between commits, which go to the tables in turn. */
    public enum Pace {
        THOUSAND_A_SECOND,
        /** One every 1.1 to 1.9 s. */
        QUIET,
        EACH_TABLE_EACH_SECOND;

        private long gapNanos(int tables, Random random) {
            return switch (this) {
                case THOUSAND_A_SECOND -> 1_000_000;
                case QUIET -> random.nextLong(1_100_000_000, 1_900_000_000);
                case EACH_TABLE_EACH_SECOND -> 1_000_000_000L / tables;
            };
        }
    }

    private Latency() {}

    /** The contender starts at the binlog's end, so it copies nothing. */
    public static Map<String, Double> measure(
            Contenders contenders, String name, Dataset data, LoadCost cost, Pace pace, Duration length)
            throws IOException, SQLException, InterruptedException {
        Dataset empty = data.reseeded();
        List<String> tables = empty.recipe().tables();
        try (CountingEndpoint endpoint = new CountingEndpoint(cost, true);
                Connection source = empty.server().connect();
                Statement sql = source.createStatement();
                Running running = contenders.start(name, empty, false, endpoint.port(), "")) {
            sql.execute("USE " + Recipe.DATABASE);
            // A first row in each table, off the clock, shows that all of them are streaming.
            LoadCounts tally = endpoint.tally();
            for (String table : tables) {
                sql.execute(empty.recipe().insert(table, 1));
            }
            int rows = tables.size();
            running.await(tally, rows);

            long loadsBefore = tally.loads();
            Map<LoadCounts.Row, Long> sent = new HashMap<>();
            Random random = new Random(1);
            long start = System.nanoTime();
            for (long due = 0; due < length.toNanos(); rows++) {
                due += pace.gapNanos(tables.size(), random);
                var row = new LoadCounts.Row(tables.get(rows % tables.size()), rows / tables.size() + 1);
                String insert = empty.recipe().insert(row.table(), row.key());
                while (System.nanoTime() - start < due) {
                    LockSupport.parkNanos(start + due - System.nanoTime());
                }
                sent.put(row, System.nanoTime());
                sql.execute(insert);
            }
            double seconds = (System.nanoTime() - start) / 1e9;
            long loads = tally.loads() - loadsBefore;
            running.await(tally, rows);
            tally.verify(tables, rows / tables.size());
            Map<String, Double> figures = figures(sent, tally, seconds);
            figures.put("loads_per_table_per_second", loads / seconds / tables.size());
            figures.put(
                    Throughput.PEAK_RSS,
                    Usage.peakRssMegabytes(running.process().pid()));
            if (pace != Pace.QUIET && seconds > length.toSeconds() * PACE_TOLERANCE) {
                throw new BenchmarkFailure("The machine was too busy to keep up the pace of commits: " + figures);
            }
            return figures;
        }
    }

    private static Map<String, Double> figures(Map<LoadCounts.Row, Long> sent, LoadCounts tally, double seconds) {
        double[] delays = sent.entrySet().stream()
                .mapToDouble(row -> (tally.arrival(row.getKey()) - row.getValue()) / 1e9)
                .toArray();
        Map<String, Double> figures = new LinkedHashMap<>();
        figures.put("p50_seconds", Quantiles.percentiles().index(50).compute(delays));
        figures.put(P99, Quantiles.percentiles().index(99).compute(delays));
        figures.put("max_seconds", Quantiles.percentiles().index(100).compute(delays));
        figures.put("changes", (double) delays.length);
        figures.put("changes_per_second", delays.length / seconds);
        return figures;
    }
}
