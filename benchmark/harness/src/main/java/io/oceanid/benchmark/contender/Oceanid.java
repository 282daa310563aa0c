package io.oceanid.benchmark.contender;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.oceanid.benchmark.data.Dataset;
import io.oceanid.benchmark.data.Recipe;
import io.oceanid.sandbox.ChildProcesses;
import io.oceanid.sandbox.Loopback;
import io.oceanid.sandbox.doris.DorisStandIn;
import io.oceanid.sandbox.doris.DorisVersion;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code oceanid server} with one job. Its SQL goes to the Doris stand-in, and its loads wherever the run says. */
public final class Oceanid implements Contender, AutoCloseable {
    private static final String LOGIN = "?sslMode=DISABLED";

    private final Path launcher;
    private final Path dorisFolder;
    private @Nullable DorisStandIn doris;
    private int runs;

    Oceanid(Path launcher, Path dorisFolder) {
        this.launcher = launcher;
        this.dorisFolder = dorisFolder;
    }

    public DorisStandIn doris() {
        if (doris == null) {
            doris = DorisStandIn.start(dorisFolder, DorisVersion.V4);
        }
        return doris;
    }

    /** The target database of the latest run. */
    public String database() {
        return "mirror" + runs;
    }

    @Override
    public Running start(Assignment run) throws IOException, SQLException {
        return start(run, null);
    }

    /** Has the server's own binlog service pull the whole backlog, and then reads it from there. */
    Running startViaService(Assignment run) throws IOException, SQLException {
        return start(run, new ServiceTask(run));
    }

    /** A server with no job yet. */
    public record Server(Process process, String url) {}

    /**
     * Starts a server, and makes it a new target database.
     *
     * @param listen more members of the config's {@code listen}, each after a comma
     * @param sections more of the config
     */
    public Server launch(Assignment run, String listen, String sections) throws IOException, SQLException {
        try (Connection connection = doris().connect();
                Statement sql = connection.createStatement()) {
            sql.execute("DROP DATABASE IF EXISTS " + database());
            runs++;
            sql.execute("CREATE DATABASE " + database());
        }
        int port = Loopback.reservePort();
        Path config = Files.writeString(
                run.folder().resolve("oceanid.yaml"),
                String.format(
                                Locale.ROOT,
                                """
                data_dir: '%s'
                listen: {host: %s, port: %d%s}
                doris:
                  frontends: [{host: %s, query_port: %d, http_port: %d}]
                  user: %s
                  password: '%s'
                """,
                                run.folder().resolve("data").toString().replace("'", "''"),
                                Loopback.HOST,
                                port,
                                listen,
                                doris().host(),
                                doris().queryPort(),
                                run.loadPort(),
                                doris().user(),
                                doris().password())
                        + sections);
        Process server = ChildProcesses.start(
                List.of(launcher.toString(), "server", "--config", config.toString()),
                Map.of("OCEANID_JAVA_OPTS", run.javaOptions()),
                run.log());

        return new Server(server, "jdbc:mysql://" + Loopback.HOST + ":" + port + "/" + database() + LOGIN);
    }

    private Running start(Assignment run, @Nullable ServiceTask service) throws IOException, SQLException {
        Server server = launch(run, "", service == null ? "" : service.config());
        String statement = createJob(run, service == null ? run.source().jdbcUrl() : service.pull(server.process()));
        return startJob(server, run.log(), statement, service);
    }

    /** Sends a CREATE JOB to a server that {@link #launch} has started, and does not wait for the answer. */
    public Running startJob(Server server, Path log, String statement) throws IOException, SQLException {
        return startJob(server, log, statement, null);
    }

    private Running startJob(Server server, Path log, String statement, @Nullable ServiceTask service)
            throws IOException, SQLException {
        // The job may start reading before CREATE JOB returns, and the clock has to see that.
        CompletableFuture<Optional<String>> refusal = CompletableFuture.supplyAsync(() -> submit(server, statement));
        if (service != null) {
            service.awaitFirstRows(() -> refusal.getNow(Optional.empty()).isPresent());
        }
        return new Running(
                server.process(),
                log,
                () -> refusal.isDone() ? refusal.join().or(() -> error(server.url())) : Optional.empty());
    }

    public String createJob(Assignment run, String jdbcUrl) {
        return createJob("benchmark", run, jdbcUrl, Map.of());
    }

    public String createJob(String name, Assignment run, String jdbcUrl, Map<String, String> moreSettings) {
        Dataset.Backlog backlog = run.backlog();
        Map<String, String> from = new LinkedHashMap<>();
        from.put("jdbc_url", jdbcUrl);
        from.put("user", run.source().user());
        from.put("password", run.source().password());
        from.put("database", Recipe.DATABASE);
        from.put(
                "offset",
                backlog == null
                        ? "initial"
                        : "{\"file\":\"" + backlog.file() + "\",\"pos\":\"" + backlog.position() + "\"}");
        from.put("snapshot_parallelism", Integer.toString(run.parallelism()));
        from.putAll(run.settings());
        from.putAll(moreSettings);
        return from.entrySet().stream()
                .map(entry -> literal(entry.getKey()) + " = " + literal(entry.getValue()))
                .collect(Collectors.joining(
                        ", ",
                        "CREATE JOB " + name + " ON STREAMING FROM " + (run.onOceanBase() ? "OCEANBASE" : "MYSQL")
                                + " (",
                        ") TO DATABASE " + database() + " ('table.create.properties.replication_num' = '1')"));
    }

    private static String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    /** Runs a statement once the server listens, and returns why that failed, if it did. */
    private Optional<String> submit(Server server, String statement) {
        try (Connection connection = awaitConnection(server);
                Statement sql = connection.createStatement()) {
            sql.execute(statement);
            return Optional.empty();
        } catch (SQLException e) {
            return Optional.of("CREATE JOB failed: " + e.getMessage());
        }
    }

    public Connection awaitConnection(Server server) throws SQLException {
        while (true) {
            try {
                return connect(server.url());
            } catch (SQLException e) {
                if (!server.process().isAlive() || !(Throwables.getRootCause(e) instanceof ConnectException)) {
                    throw e;
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
            }
        }
    }

    /** How many SQL requests the Doris stand-in has had. */
    public long dorisStatements() throws IOException {
        try (Stream<String> lines = Files.lines(dorisFolder.resolve("statements.jsonl"))) {
            return lines.count();
        }
    }

    private Optional<String> error(String url) {
        try (Connection connection = connect(url);
                Statement sql = connection.createStatement();
                ResultSet paused =
                        sql.executeQuery("SELECT ErrorMsg FROM jobs('type'='insert') WHERE ErrorMsg <> ''")) {
            return paused.next() ? Optional.of("The job or a table paused: " + paused.getString(1)) : Optional.empty();
        } catch (SQLException e) {
            return Optional.of("jobs() failed: " + e.getMessage());
        }
    }

    private Connection connect(String url) throws SQLException {
        return DriverManager.getConnection(url, doris().user(), doris().password());
    }

    @Override
    public void close() {
        if (doris != null) {
            doris.close();
        }
    }
}
