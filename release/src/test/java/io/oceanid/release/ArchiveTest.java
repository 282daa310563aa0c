package io.oceanid.release;

import static io.oceanid.release.OrdinaryUser.BRIEF_RUN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.oceanid.sandbox.ChildProcesses;
import io.oceanid.sandbox.Loopback;
import io.oceanid.sandbox.Mirror;
import io.oceanid.sandbox.doris.DorisVersion;
import io.oceanid.sandbox.source.Installer;
import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.sandbox.source.SourceServer;
import io.oceanid.sandbox.stack.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Oceanid as a user gets it: outside the checkout, and not as root. */
class ArchiveTest {
    private static final String VERSION = System.getProperty("oceanid.version");
    private static final String LOG_CLASSES = "-Xlog:class+load:file=classes.log::filecount=0";
    private static final Path JAVA = Path.of(System.getProperty("java.home"));
    private static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();

    /** For compressed transactions, and a part of Guava that ships apart. */
    private static final List<String> LOADED_ON_DEMAND = List.of("zstd-jni", "failureaccess");

    @TempDir
    static Path unpacked;

    private static Path archive;
    private static Path oceanid;

    @TempDir
    Path folder;

    @BeforeAll
    static void unpack() throws IOException {
        archive = unpackInto(new OrdinaryUser(unpacked, JAVA).home);
        oceanid = Files.createSymbolicLink(unpacked.resolve("oceanid"), archive.resolve("bin/oceanid"));
    }

    private static Path unpackInto(Path folder) throws IOException {
        ChildProcesses.run(
                List.of("tar", "-xzf", "target/oceanid-" + VERSION + ".tar.gz", "-C", folder.toString()),
                Map.of(),
                folder.resolve("tar.log"));
        return folder.resolve("oceanid-" + VERSION);
    }

    /** This JDK, and in the long mode every other of version 17 or newer that the system has. */
    static Set<Path> jdks() throws IOException {
        Set<Path> jdks = new LinkedHashSet<>(List.of(JAVA.toRealPath()));
        if (Boolean.getBoolean("oceanid.long")) {
            for (Path jdk : list(Path.of("/usr/lib/jvm"))) {
                Path release = jdk.resolve("release");
                if (Files.exists(release)
                        && Pattern.compile("JAVA_VERSION=\"(1[7-9]|[2-9]\\d)")
                                .matcher(Files.readString(release))
                                .find()) {
                    jdks.add(jdk.toRealPath());
                }
            }
        }
        return jdks;
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(90))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(300))
                .ignoreExceptions()
                .untilAsserted(assertion);
    }

    @Test
    void helpVersionAndExitCodesFollowConvention() throws Exception {
        var user = new OrdinaryUser(folder, JAVA);
        assertThat(user.run(oceanid, "--version"))
                .isEqualTo(new OrdinaryUser.Result(0, "oceanid " + VERSION + "\n", ""));
        assertThat(user.output(oceanid, "--help"))
                .contains("server", "status", "check", "demo", "sandbox", "completion");
        assertThat(user.output(oceanid, "server", "--help")).contains("--config");
        Map.of(
                        "",
                        2,
                        "stauts",
                        2,
                        "server",
                        2,
                        "server --config missing.yaml",
                        1,
                        "status --http-port " + Loopback.reservePort(),
                        1)
                .forEach((words, code) -> assertThat(words).satisfies(unused -> {
                    OrdinaryUser.Result result = user.run("sh", "-c", "\"$0\" " + words, oceanid);
                    assertThat(result.code()).as("%s", result).isEqualTo(code);
                    assertThat(result.out()).isEmpty();
                    assertThat(result.err()).isNotEmpty().doesNotContain("\tat ");
                }));
        user.set("JAVA_HOME", "/nowhere");
        assertThat(user.run(oceanid, "--version").err()).contains("Install Java 17");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.8.0_402", "11.0.22", "16"})
    void anOldJavaIsNamedAsTheCause(String version) throws Exception {
        Path old = Files.createDirectories(folder.resolve("old/bin")).getParent();
        Files.copy(Path.of("/bin/true"), old.resolve("bin/java"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.writeString(old.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
        OrdinaryUser.Result result = new OrdinaryUser(folder, old).run(oceanid, "--version");
        assertThat(result.code()).isEqualTo(1);
        assertThat(result.err()).contains("too old", "Install Java 17");
    }

    @ParameterizedTest
    @ValueSource(strings = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"})
    void startsWhenTheEnvironmentNamesACollector(String variable) throws Exception {
        var user = new OrdinaryUser(folder, JAVA);
        user.set(variable, "-XX:+UseG1GC");
        assertThat(user.output(oceanid, "--version")).isEqualTo("oceanid " + VERSION + "\n");
    }

    @Test
    void bashCompletesCommandsAndOptions() throws Exception {
        String script = """
                source <("$0" completion)
                try() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; _complete_oceanid; echo "${COMPREPLY[*]}"; }
                try oceanid sta
                try oceanid status --wa
                """;
        assertThat(new OrdinaryUser(folder, JAVA).output("bash", "-c", script, oceanid))
                .isEqualTo("status\n--watch\n");
    }

    @Test
    void aHeapLimitBelowTheLaunchersFirstHeapIsTaken() throws Exception {
        var user = new OrdinaryUser(folder, JAVA);
        user.set("OCEANID_JAVA_OPTS", "-Xmx32m");
        assertThat(user.output(oceanid, "--version")).isEqualTo("oceanid " + VERSION + "\n");
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void aClassArchiveIsUsedOnlyWhileItIsWholeAndPrivate(Path jdk) throws Exception {
        var user = new OrdinaryUser(folder, jdk);
        // Java 17 archives no class from a jar whose path has a space, as that of the shared copy has.
        Path launcher = unpackInto(folder).resolve("bin/oceanid");
        Path cache = user.home.resolve("cache");
        user.set("OCEANID_JAVA_OPTS", LOG_CLASSES);
        assertThat(startsFromClassArchive(user, launcher, "--version")).isFalse();
        assertThat(cache).doesNotExist();

        assertThat(startsFromClassArchive(user, launcher, "server", "--help")).isTrue();
        assertThat(startsFromClassArchive(user, launcher, "--version")).isTrue();

        Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThat(startsFromClassArchive(user, launcher, "server", "--help")).isFalse();
        Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwx------"));

        // The JVM cannot map the archive under this collector.
        user.set("OCEANID_JAVA_OPTS", LOG_CLASSES + " -XX:+UseZGC -Xmx64m");
        assertThat(startsFromClassArchive(user, launcher, "--version")).isFalse();
        user.set("OCEANID_JAVA_OPTS", LOG_CLASSES);

        Path made = list(cache.resolve("oceanid-classes")).stream()
                .filter(file -> file.toString().endsWith(".jsa"))
                .findAny()
                .orElseThrow();
        byte[] bytes = Files.readAllBytes(made);
        Arrays.fill(bytes, 1 << 20, 2 << 20, (byte) -1);
        Files.setPosixFilePermissions(made, PosixFilePermissions.fromString("rw-------"));
        Files.write(made, bytes);
        assertThat(startsFromClassArchive(user, launcher, "--version")).isFalse();
    }

    /** Runs a command, which has to succeed without a word from the JVM or the launcher. */
    private static boolean startsFromClassArchive(OrdinaryUser user, Path launcher, String... words) throws Exception {
        OrdinaryUser.Result result =
                user.run(Stream.concat(Stream.of(launcher), Stream.of(words)).toArray());
        assertThat(result.code()).as("%s", result).isZero();
        assertThat(result.err()).isEmpty();
        assertThat(result.out()).matches("(?s)(Usage: )?oceanid .*");
        return Files.readString(user.home.resolve("classes.log")).contains("cli.Main source: shared objects file");
    }

    @Test
    void theShippedConfigsAreValid() throws Exception {
        var user = new OrdinaryUser(folder, JAVA);
        user.set("DORIS_PASSWORD", "secret");
        user.set("OCEANID_JAVA_OPTS", BRIEF_RUN + " -XX:+UseG1GC");
        Path compose = Files.copy(CHECKOUT.resolve("config/oceanid.compose.yaml"), folder.resolve("compose.yaml"));
        assertThat(archive.resolve("config/grafana-dashboard.json")).isRegularFile();
        for (Path config : List.of(archive.resolve("config/oceanid.example.yaml"), compose)) {
            assertThat(user.output(oceanid, "server", "--validate", "--offline", "--config", config))
                    .contains("data folder: /var/lib/oceanid");
        }
    }

    @Test
    void systemdAcceptsTheUnit() throws Exception {
        Path unit = Files.writeString(
                folder.resolve("oceanid.service"),
                Files.readString(archive.resolve("systemd/oceanid.service"))
                        .replace("/opt/oceanid/bin/oceanid", oceanid.toString()));
        assertThat(new OrdinaryUser(folder, JAVA).run(Installer.systemdAnalyze(), "verify", unit))
                .isEqualTo(new OrdinaryUser.Result(0, "", ""));
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void theServerMirrorsATableWithEveryLibraryOnItsClassPathAndNoOther(Path jdk) throws Exception {
        var user = new OrdinaryUser(folder, jdk);
        Path log = user.home.resolve("server.log");
        Path out = user.home.resolve("server.out");
        String loaded;
        try (Sandbox sandbox = Sandbox.start(folder.resolve("sandbox"), SourceFlavour.MARIADB, DorisVersion.V4)) {
            String port = new ObjectMapper()
                    .readTree(sandbox.publishEndpoints().toFile())
                    .at("/frontend/http_port")
                    .asText();
            user.set("OCEANID_PASSWORD", sandbox.doris().password());
            user.set(
                    "OCEANID_JAVA_OPTS",
                    String.join(" ", BRIEF_RUN, "-Djava.io.tmpdir=.", LOG_CLASSES, ClassList.recordIn("first.list")));
            Process server = serve(user, sandbox, "server");
            user.set("OCEANID_JAVA_OPTS", BRIEF_RUN);
            try {
                assertThat(Files.readString(Path.of("/proc/" + server.pid() + "/cmdline")))
                        .contains("\0" + archive + "/lib/")
                        .doesNotContain("optional");
                mirror(sandbox, "");
                look(user, port, sandbox.doris().password());
            } finally {
                ChildProcesses.stop(server);
            }
            assertThat(server.exitValue()).isZero();
            loaded = Files.readString(user.home.resolve("classes.log")) + restart(user, sandbox);
        }
        ClassList.assertCovers(
                archive.resolve("cds/classes.list"),
                user.home.resolve("first.list"),
                user.home.resolve("restart.list"));
        assertThat(out).isEmptyFile();
        assertThat(user.home).isDirectoryNotContaining("glob:**sqlite*");
        assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
                .filteredOn(line -> line.contains("libduckdb_java"))
                .isNotEmpty()
                .allMatch(line -> line.endsWith("(deleted)"));
        assertThat(Files.readAllLines(log))
                .isNotEmpty()
                .allMatch(line -> line.matches("\\d{4}-\\d\\d-\\d\\dT\\S+Z (INFO|WARN) .*"));
        assertThat(archive.resolve("runtimes/flink")).isDirectoryContaining("glob:**/flink-runner-*.jar");
        assertThat(loaded.contains("runtimes/flink/")).as("Flink was loaded").isFalse();
        List<String> jars = list(archive.resolve("lib")).stream()
                .map(jar -> jar.getFileName().toString())
                .toList();
        assertThat(jars).noneMatch(jar -> jar.matches(".*(duckdb|sandbox|flink|harness|peer-).*"));
        assertThat(jars.stream()
                        .filter(jar -> !loaded.contains("/" + jar)
                                && LOADED_ON_DEMAND.stream().noneMatch(jar::startsWith)))
                .as("libraries that the server never used")
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("jdks")
    @EnabledIfSystemProperty(named = "oceanid.long", matches = "true")
    void aJobThatAsksForFlinkGetsIt(Path jdk) throws Exception {
        var user = new OrdinaryUser(folder, jdk);
        user.set("OCEANID_JAVA_OPTS", BRIEF_RUN + " " + LOG_CLASSES);
        try (Sandbox sandbox = Sandbox.start(folder.resolve("sandbox"), SourceFlavour.MARIADB, DorisVersion.V4)) {
            Process server = serve(user, sandbox, "server");
            try {
                mirror(sandbox, "PROPERTIES ('execution.runtime' = 'flink')");
            } finally {
                ChildProcesses.stop(server);
            }
        }
        assertThat(Files.readString(user.home.resolve("classes.log")).contains("runtimes/flink/"))
                .isTrue();
    }

    private static Process serve(OrdinaryUser user, Sandbox sandbox, String logName) throws IOException {
        Path config = Files.writeString(
                user.home.resolve("oceanid.yaml"),
                Files.readString(sandbox.config()).replaceAll("(?m)^data_dir: .*", "data_dir: data"));
        Path log = user.home.resolve(logName + ".log");
        Process server = user.start(user.home.resolve(logName + ".out"), log, oceanid, "server", "--config", config);
        await().atMost(Duration.ofMinutes(3))
                .until(() -> !server.isAlive() || Files.readString(log).contains("Listening on"));
        assertThat(server.isAlive()).as(ChildProcesses.tail(log)).isTrue();
        return server;
    }

    /** Only a restart reads stored jobs, which takes libraries of its own. Returns the log of loaded classes. */
    private static String restart(OrdinaryUser user, Sandbox sandbox) throws IOException, SQLException {
        user.set("OCEANID_JAVA_OPTS", String.join(" ", BRIEF_RUN, LOG_CLASSES, ClassList.recordIn("restart.list")));
        Process server = serve(user, sandbox, "restarted");
        try (Connection frontend = sandbox.endpoints().frontend().connect()) {
            sandbox.source().execute("UPDATE shop.t SET n = 6");
            eventually(() -> assertThat(Mirror.rows(frontend, "SELECT id, n FROM shop.t"))
                    .containsExactly(List.of("1", "6")));
        } finally {
            ChildProcesses.stop(server);
        }
        return Files.readString(user.home.resolve("classes.log"));
    }

    private static void mirror(Sandbox sandbox, String properties) throws SQLException {
        SourceServer source = sandbox.source();
        source.execute(
                "CREATE DATABASE shop",
                """
                CREATE TABLE shop.t (id INT PRIMARY KEY, p POINT, price DECIMAL(10, 2), weight DOUBLE, name VARCHAR(20),
                  note TEXT, born DATE, seen DATETIME(6), changed TIMESTAMP NULL, state ENUM('new', 'old'))
                """,
                "INSERT INTO shop.t VALUES (1, POINT(1, 2), 9.99, 0.1, 'a', 'b', CURDATE(), NOW(6), NOW(), 'new')");
        try (Connection frontend = sandbox.endpoints().frontend().connect();
                Statement sql = frontend.createStatement()) {
            sql.execute("CREATE DATABASE shop");
            sql.execute("""
                    CREATE JOB shop_sync %s ON STREAMING
                    FROM MYSQL (jdbc_url = '%s', user = '%s', password = '%s', database = shop, offset = initial)
                    TO DATABASE shop ('table.create.properties.replication_num' = '1')
                    """.formatted(
                            properties, sandbox.endpoints().source().jdbcUrl(), source.user(), source.password()));
            eventually(() -> assertThat(Mirror.rows(frontend, "SELECT Phase FROM job_tables('job' = 'shop_sync')"))
                    .as("%s", Mirror.rows(frontend, "SELECT ErrorMsg FROM jobs('type' = 'insert')"))
                    .containsExactly(List.of("STREAM")));
            source.execute("ALTER TABLE shop.t ADD COLUMN n INT", "UPDATE shop.t SET n = 5");
            eventually(() -> assertThat(Mirror.rows(frontend, "SELECT id, n FROM shop.t"))
                    .containsExactly(List.of("1", "5")));
        }
    }

    private static void look(OrdinaryUser user, String port, String password) throws Exception {
        String basic = Base64.getEncoder().encodeToString(("root:" + password).getBytes(UTF_8));
        for (String path : List.of("/", "/metrics")) {
            HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                    .header("Authorization", "Basic " + basic)
                    .build();
            assertThat(HttpClient.newHttpClient()
                            .send(request, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("shop_sync");
        }
        assertThat(user.output(oceanid, "status", "--http-port", port)).contains("RUNNING", "100%", "ADD COLUMN n INT");
        assertThat(user.run(oceanid, "status", "--http-port", port, "--user", "stranger")
                        .err())
                .contains("Access denied", "--user");
        Path screens = user.home.resolve("watch.out");
        Process watch = user.start(
                screens,
                user.home.resolve("watch.err"),
                oceanid,
                "status",
                "shop_sync",
                "--watch",
                "--http-port",
                port);
        try {
            eventually(() ->
                    assertThat(Files.readString(screens).split("Job shop_sync")).hasSizeGreaterThan(2));
        } finally {
            ChildProcesses.stop(watch);
        }
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void theDemoRunsFromTheArchive(Path jdk) throws Exception {
        demo(new OrdinaryUser(folder, jdk), oceanid);
    }

    /** The build is this user's, who has Maven's settings and cache. It sees only what is committed. */
    @ParameterizedTest
    @MethodSource("jdks")
    @EnabledIfSystemProperty(named = "oceanid.long", matches = "true")
    void theDemoRunsFromAClone(Path jdk) throws Exception {
        var user = new OrdinaryUser(folder, jdk);
        Path launcher = user.home.resolve("clone/oceanid");
        Path log = folder.resolve("build.log");
        ChildProcesses.run(
                List.of(
                        "git",
                        "clone",
                        "-q",
                        "file://" + CHECKOUT,
                        launcher.getParent().toString()),
                Map.of(),
                log);
        ChildProcesses.run(List.of(launcher.toString(), "--version"), Map.of("JAVA_HOME", jdk.toString()), log);
        // The class path leads into the builder's Maven cache, which the visitor may not read.
        Path classPath = launcher.resolveSibling("cli/target/classpath.txt");
        List<String> jars = new ArrayList<>();
        for (String entry : Files.readString(classPath).strip().split(":")) {
            Path jar = Path.of(entry);
            jars.add(Files.write(folder.resolve(jar.getFileName()), Files.readAllBytes(jar))
                    .toString());
        }
        Files.writeString(classPath, String.join(":", jars));
        demo(user, launcher);
    }

    private static void demo(OrdinaryUser user, Path launcher) throws Exception {
        Installer.installMariaDb();
        assertThat(user.output(launcher, "demo", "--source", "mariadb"))
                .contains("CREATE JOB", "Doris equals the source.");
    }
}
