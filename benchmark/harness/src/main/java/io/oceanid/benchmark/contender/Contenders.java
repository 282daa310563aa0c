package io.oceanid.benchmark.contender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import io.oceanid.benchmark.BenchmarkFailure;
import io.oceanid.benchmark.data.Dataset;
import io.oceanid.sandbox.source.SourceServer;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** The contenders by name, with their settings. A new one needs an entry here and a file under settings/. */
public final class Contenders implements AutoCloseable {
    public static final String OCEANID = "oceanid";
    public static final String VIA_SERVICE = "oceanid_via_service";
    public static final String FLINK_CDC = "flink_cdc";
    public static final String DEBEZIUM = "debezium";
    public static final String CANAL = "canal";
    public static final String FLINK_DORIS = "flink_doris";
    public static final String LIMIT = "limit";

    private static final String JAVA_OPTIONS = "java.options";

    private final Oceanid oceanid;
    private final Map<String, Contender> byName = new LinkedHashMap<>();
    private final Map<String, Map<String, String>> settings = new LinkedHashMap<>();
    private final Path work;
    private final int parallelism;

    /** @param checkout the root of a built source tree */
    public Contenders(Path checkout, Path work, int parallelism) throws IOException {
        this.work = work;
        this.parallelism = parallelism;
        Path modules = checkout.resolve("benchmark");
        oceanid = new Oceanid(checkout.resolve("oceanid"), work.resolve("doris"));
        add(OCEANID, oceanid);
        add(VIA_SERVICE, oceanid::startViaService);
        add(FLINK_CDC, new JavaContender(modules.resolve("peer-flink-cdc"), "io.oceanid.benchmark.flink.FlinkCdcPeer"));
        add(
                DEBEZIUM,
                new JavaContender(modules.resolve("peer-debezium"), "io.oceanid.benchmark.debezium.DebeziumPeer"));
        add(CANAL, new JavaContender(modules.resolve("peer-canal"), "io.oceanid.benchmark.canal.CanalPeer"));
        add(
                FLINK_DORIS,
                new JavaContender(
                        modules.resolve("peer-flink-doris"), "io.oceanid.benchmark.flinkdoris.FlinkDorisPeer"));
        settings(FLINK_CDC).forEach(settings(FLINK_DORIS)::putIfAbsent);
        add(LIMIT, new JavaContender(modules.resolve("harness"), UpperBound.class.getName()));
    }

    private void add(String name, Contender contender) throws IOException {
        Properties file = new Properties();
        try (Reader in = Resources.asCharSource(Resources.getResource("settings/" + name + ".properties"), UTF_8)
                .openStream()) {
            file.load(in);
        }
        byName.put(name, contender);
        settings.put(name, new TreeMap<>(Maps.fromProperties(file)));
    }

    public List<String> names() {
        return List.copyOf(byName.keySet());
    }

    public Oceanid oceanid() {
        return oceanid;
    }

    /** A contender's settings, which may be changed. */
    public Map<String, String> settings(String name) {
        Map<String, String> found = settings.get(name);
        if (found == null) {
            throw new BenchmarkFailure("Unknown contender '" + name + "'. Use one of " + names() + ".");
        }
        return found;
    }

    /** Starts a contender on a generated dataset. */
    public Running start(String name, Dataset data, boolean snapshot, int loadPort, String moreJavaOptions)
            throws IOException, SQLException {
        Map<String, String> own = new TreeMap<>(settings(name));
        String javaOptions = own.remove(JAVA_OPTIONS) + " " + moreJavaOptions;
        return requireNonNull(byName.get(name))
                .start(new Assignment(
                        data.server(),
                        data.recipe().tables(),
                        snapshot ? null : data.backlog(),
                        data.rows(),
                        data.recipe().transactions(data.scale()),
                        parallelism,
                        loadPort,
                        Files.createTempDirectory(work, name + "-"),
                        javaOptions,
                        own));
    }

    /** What Oceanid is to do on a source of the workload's own, with loads that go to the whole Doris stand-in. */
    public Assignment live(SourceServer source, String moreJavaOptions, Map<String, String> moreSettings)
            throws IOException {
        Map<String, String> own = new TreeMap<>(settings(OCEANID));
        String javaOptions = own.remove(JAVA_OPTIONS) + moreJavaOptions;
        own.putAll(moreSettings);
        Path folder = Files.createTempDirectory(work, OCEANID + "-");
        return new Assignment(
                source, List.of(), null, 0, 0, parallelism, oceanid.doris().httpPort(), folder, javaOptions, own);
    }

    @Override
    public void close() {
        oceanid.close();
    }
}
