package io.oceanid.benchmark.measure;

import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import io.oceanid.benchmark.BenchmarkFailure;
import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.sandbox.source.SourceServer;
import io.oceanid.schema.TableName;
import io.oceanid.source.Source;
import io.oceanid.source.catalog.Catalog;
import io.oceanid.source.snapshot.KeyReader;
import io.oceanid.source.snapshot.SnapshotReader;
import io.oceanid.source.snapshot.Split;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.RowKey;
import io.oceanid.types.RowSink;
import io.oceanid.types.Shaping;
import io.oceanid.types.TableMapping;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/**
 * Times, on OceanBase's engine, the look-ups that a stream makes for values that OBBinlog may have narrowed. The
 * stand-in's binlog is far slower than they are, so a whole job would not show them.
 */
public final class Rereads {
    private static final String DATABASE = "bench";

    /** About what a batch of the stream holds. */
    private static final int BATCH_KEYS = 20_000;

    /** One row in so many has a TIMESTAMP that OBBinlog wraps. */
    private static final int WRAPPED_EVERY = 1000;

    private Rereads() {}

    /** Returns the median keys per second of each kind of look-up, by the table's kind of key. */
    public static Map<String, Map<String, Double>> measure(Path folder, int rows, int runs) throws SQLException {
        Map<String, Map<String, Double>> figures = new LinkedHashMap<>();
        try (SourceServer server = SourceServer.start(SourceFlavour.OCEANBASE, folder)) {
            try (Source source = EngineSource.inNewDatabase(server, DATABASE)) {
                figures.put("bigint_key", table(server, source, "by_id", "id", rows, runs));
                figures.put("bigint_and_timestamp_key", table(server, source, "by_time", "id, created", rows, runs));
                figures.put("varchar_and_bigint_key", table(server, source, "by_code", "code, id", rows, runs));
            }
        }
        return figures;
    }

    private static Map<String, Double> table(
            SourceServer server, Source source, String name, String key, int rows, int runs) throws SQLException {
        String table = DATABASE + "." + name;
        server.execute("CREATE TABLE " + table + " (id BIGINT, created TIMESTAMP(6), expires TIMESTAMP, score FLOAT,"
                + " code VARCHAR(32), amount DECIMAL(12,2), note VARCHAR(200), PRIMARY KEY (" + key + "))");
        server.oceanBase()
                .directLoad("INSERT /*+ query_timeout(600000000) */ INTO " + table
                        + " SELECT n, '2027-01-01' + INTERVAL n SECOND,"
                        + " IF(n % " + WRAPPED_EVERY
                        + " = 0, '9999-01-01', '2028-01-01'), n / 7, MD5(n), n / 100, REPEAT(MD5(n), 3)"
                        + " FROM (SELECT ROW_NUMBER() OVER () n FROM TABLE(GENERATOR(" + rows + "))) numbers");
        TableMapping mapping = TableMapping.of(
                new Catalog(source)
                        .table(new TableName(source.settings().database(), name))
                        .orElseThrow()
                        .model(),
                Shaping.NONE,
                ZoneOffset.UTC);
        Keys all = new Keys();
        new SnapshotReader(source, mapping, 0).read(new Split(null, null), all);
        List<RowKey> scattered = new ArrayList<>(all.keys);
        Collections.shuffle(scattered, new Random(1));

        KeyReader reader = new KeyReader(source, mapping);
        Map<String, Double> figures = new LinkedHashMap<>();
        for (boolean inOrder : List.of(true, false)) {
            List<List<RowKey>> batches = Lists.partition(inOrder ? all.keys : scattered, BATCH_KEYS);
            String order = inOrder ? "_in_order" : "_scattered";
            figures.put("timestamp_check" + order, speed(rows, runs, rows / WRAPPED_EVERY, found -> {
                batches.forEach(batch -> reader.read(reader.wrapped(batch), found));
            }));
            figures.put("whole_rows" + order, speed(rows, runs, rows, found -> {
                batches.forEach(batch -> reader.read(batch, found));
            }));
        }
        return figures;
    }

    /** The first run warms the JIT and the server's caches, and does not count. */
    private static double speed(int rows, int runs, int expected, Consumer<Keys> lookUp) {
        List<Double> speeds = new ArrayList<>();
        for (int run = 0; run <= runs; run++) {
            Keys found = new Keys();
            long start = System.nanoTime();
            lookUp.accept(found);
            speeds.add(rows * 1e9 / (System.nanoTime() - start));
            if (found.keys.size() != expected) {
                throw new BenchmarkFailure(found.keys.size() + " rows were read again in place of " + expected + ".");
            }
        }
        return Quantiles.median().compute(speeds.subList(1, speeds.size()));
    }

    /** Keeps the key of each row, and drops the rest. */
    private static final class Keys implements RowSink {
        private final List<RowKey> keys = new ArrayList<>();
        private final LineBuffer buffer = new LineBuffer(1024);

        @Override
        public LineBuffer buffer() {
            buffer.truncate(0);
            return buffer;
        }

        @Override
        public void upsert(int start, int keyEnd) {
            keys.add(new RowKey(Arrays.copyOfRange(buffer.array(), start, keyEnd)));
        }

        @Override
        public void delete(int start) {
            throw new BenchmarkFailure("A row was not found by its key.");
        }

        @Override
        public void reread(int start) {
            throw new IllegalStateException("A read by key gives whole rows.");
        }

        @Override
        public void dateNulled() {
            throw new BenchmarkFailure("A date became NULL.");
        }
    }
}
