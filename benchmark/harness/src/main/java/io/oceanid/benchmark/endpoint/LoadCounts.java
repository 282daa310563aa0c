package io.oceanid.benchmark.endpoint;

import static java.util.Objects.requireNonNull;

import io.oceanid.benchmark.BenchmarkFailure;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What one run has delivered. Times are {@link System#nanoTime}. Thread-safe. */
public final class LoadCounts {
    /** Names one row of the run. */
    public record Row(String table, long key) {}

    /** The sum of the squares of the keys detects a duplicate row that makes up for a lost one. */
    private record Count(long rows, long squares) {
        Count plus(Count other) {
            return new Count(rows + other.rows, squares + other.squares);
        }
    }

    private final Map<String, Count> tables = new HashMap<>();
    private final Set<String> labels = new HashSet<>();
    private final Map<Row, Long> arrivals = new HashMap<>();
    private final boolean timesKeys;
    private long rows;
    private long bytes;
    private long loads;
    private long firstRowAt;
    private long lastRowAt;
    private boolean unsent;
    private @Nullable String fault;

    /** @param timesKeys whether to remember when each key arrived */
    LoadCounts(boolean timesKeys) {
        this.timesKeys = timesKeys;
    }

    KeyScanner scanner() {
        return new KeyScanner(timesKeys);
    }

    /** Answers false, and counts nothing, if the label was used before. */
    synchronized boolean commit(String table, String label, KeyScanner load) {
        if (!labels.add(label)) {
            return false;
        }
        if (load.rows() > 0) {
            tables.merge(table, new Count(load.rows(), load.squares()), Count::plus);
            bytes += load.bytes();
            loads++;
            add(load.rows());
            load.keys().forEach(key -> arrivals.putIfAbsent(new Row(table, key), lastRowAt));
        }
        return true;
    }

    /** Counts rows that were read but not loaded, as by {@code UpperBound}. */
    synchronized void read(long count) {
        unsent = true;
        add(count);
    }

    private void add(long count) {
        lastRowAt = System.nanoTime();
        if (rows == 0) {
            firstRowAt = lastRowAt;
        }
        rows += count;
        notifyAll();
    }

    synchronized void refuse(String why) {
        fault = why;
    }

    /** Waits until that many rows have come or the time is over, and returns how many have. */
    public synchronized long await(long wanted, Duration time) throws InterruptedException {
        long deadline = System.nanoTime() + time.toNanos();
        while (rows < wanted && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        if (fault != null) {
            throw new BenchmarkFailure("The endpoint refused a load: " + fault);
        }
        return rows;
    }

    /** Fails unless each table got each key from 1 to {@code rowsPerTable} once. */
    public synchronized void verify(List<String> names, long rowsPerTable) {
        if (rows != rowsPerTable * names.size()) {
            throw new BenchmarkFailure(rows + " rows arrived in place of " + rowsPerTable * names.size() + ".");
        }
        if (unsent) {
            return;
        }
        Count expected = new Count(
                rowsPerTable,
                LongStream.rangeClosed(1, rowsPerTable).map(key -> key * key).sum());
        for (String name : names) {
            if (!expected.equals(tables.get(name))) {
                throw new BenchmarkFailure("Table " + name + " did not get each of its keys once.");
            }
        }
    }

    public synchronized long rows() {
        return rows;
    }

    public synchronized long bytes() {
        return bytes;
    }

    /** Loads that held a row. */
    public synchronized long loads() {
        return loads;
    }

    public synchronized long firstRowAt() {
        return firstRowAt;
    }

    public synchronized long lastRowAt() {
        return lastRowAt;
    }

    public synchronized long arrival(Row row) {
        return requireNonNull(arrivals.get(row), "The row has not arrived.");
    }
}
