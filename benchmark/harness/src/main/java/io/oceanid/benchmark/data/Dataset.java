package io.oceanid.benchmark.data;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.sandbox.source.SourceServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.stream.Collectors;

/** A running source that holds one recipe's tables and backlog, and nothing else. */
public record Dataset(Recipe recipe, long scale, Path folder, SourceServer server, Backlog backlog)
        implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Where the backlog starts in the binlog, and its size. It runs to the binlog's end. */
    public record Backlog(String file, long position, long bytes) {}

    /** Generates the data in a subfolder of {@code parent}, unless an earlier call did. */
    public static Dataset open(Recipe recipe, long scale, Path parent) throws IOException, SQLException {
        Path folder = parent.resolve(recipe.name().toLowerCase(Locale.ROOT) + "-" + scale);
        if (recipe == Recipe.PARTITIONED) {
            return onOceanBase(recipe, scale, folder);
        }
        Path manifest = folder.resolve("backlog.json");
        if (Files.exists(folder) && !Files.exists(manifest)) {
            delete(folder);
        }
        SourceServer server =
                startServer(folder, recipe.rowsPerTable(scale) * recipe.tables().size());
        try {
            if (!Files.exists(manifest)) {
                Backlog backlog = generate(recipe, scale, server);
                // A clean restart leaves InnoDB nothing to flush or purge during a measurement.
                server.execute(
                        "SET GLOBAL innodb_max_purge_lag_wait = 0", "FLUSH TABLES " + names(recipe) + " FOR EXPORT");
                server.restart();
                JSON.writeValue(manifest.toFile(), backlog);
            }
            return new Dataset(recipe, scale, folder, server, JSON.readValue(manifest.toFile(), Backlog.class));
        } catch (IOException | SQLException | RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** The sandbox cannot start the engine on an earlier run's folder, so this data is generated each time. */
    private static Dataset onOceanBase(Recipe recipe, long scale, Path folder) throws IOException, SQLException {
        if (Files.exists(folder)) {
            delete(folder);
        }
        SourceServer server = SourceServer.start(SourceFlavour.OCEANBASE, folder);
        try {
            // Debezium reads a table with one SELECT, which would outlast the default timeout of 10 s.
            server.execute(
                    "SET GLOBAL ob_query_timeout = 3600000000",
                    "SET GLOBAL ob_trx_timeout = 3600000000",
                    "SET GLOBAL time_zone = '+00:00'");
            return seeded(recipe, scale, folder, server);
        } catch (SQLException | RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** The same server with its tables made anew, and an empty backlog that begins after them. */
    public Dataset reseeded() throws SQLException {
        return seeded(recipe, scale, folder, server);
    }

    private static Dataset seeded(Recipe recipe, long scale, Path folder, SourceServer server) throws SQLException {
        try (Connection connection = server.connect();
                Statement sql = connection.createStatement()) {
            recipe.seed(sql, scale);
            return new Dataset(recipe, scale, folder, server, head(sql));
        }
    }

    static Backlog head(Statement sql) throws SQLException {
        try (ResultSet head = sql.executeQuery("SHOW MASTER STATUS")) {
            head.next();
            return new Backlog(head.getString("File"), head.getLong("Position"), 0);
        }
    }

    /** A server whose buffer pool holds that many rows. */
    public static SourceServer startServer(Path folder, long rows) {
        return SourceServer.start(
                SourceFlavour.MARIADB,
                folder,
                "--innodb-buffer-pool-size=" + (256 + rows / 5000) + "M",
                "--innodb-buffer-pool-load-at-startup=0",
                "--innodb-log-file-size=256M",
                "--table-open-cache=4000",
                "--table-definition-cache=4000",
                "--default-time-zone=+00:00",
                // Neither OBBinlog nor MySQL logs a statement's text beside its rows.
                "--binlog-annotate-row-events=0");
    }

    private static String names(Recipe recipe) {
        return recipe.tables().stream()
                .map(table -> Recipe.DATABASE + "." + table)
                .collect(Collectors.joining(","));
    }

    private static Backlog generate(Recipe recipe, long scale, SourceServer server) throws SQLException {
        try (Connection connection = server.connect();
                Statement sql = connection.createStatement()) {
            recipe.seed(sql, scale);
            long before = binlogBytes(sql);
            Backlog start = head(sql);
            recipe.writeBacklog(sql, scale);
            Backlog backlog = new Backlog(start.file(), start.position(), binlogBytes(sql) - before);
            sql.execute("SET STATEMENT sql_log_bin = 0 FOR ANALYZE TABLE " + names(recipe));
            return backlog;
        }
    }

    static long binlogBytes(Statement sql) throws SQLException {
        long bytes = 0;
        try (ResultSet files = sql.executeQuery("SHOW BINARY LOGS")) {
            while (files.next()) {
                bytes += files.getLong("File_size");
            }
        }
        return bytes;
    }

    public long rowsPerTable() {
        return recipe.rowsPerTable(scale);
    }

    public long rows() {
        return rowsPerTable() * recipe.tables().size();
    }

    public boolean onOceanBase() {
        return server.flavour() == SourceFlavour.OCEANBASE;
    }

    public long serverPid() throws IOException {
        if (onOceanBase()) {
            String data = folder.resolve("data").toAbsolutePath().toString();
            return ProcessHandle.current()
                    .children()
                    .filter(child -> child.info().commandLine().orElse("").contains(data))
                    .findFirst()
                    .orElseThrow()
                    .pid();
        }
        return Long.parseLong(
                Files.readString(folder.resolve("data/server.pid")).strip());
    }

    /** Reads the tables or the backlog once, so that the first contender finds them in memory as the last does. */
    public void warm(boolean snapshot) throws IOException {
        try (BareClient client = new BareClient(server.port(), server.user(), server.password())) {
            if (snapshot) {
                for (String table : recipe.tables()) {
                    client.select("SELECT COUNT(*) FROM " + table, row -> {});
                }
            } else {
                client.dump(backlog.file(), backlog.position(), event -> true);
            }
        }
    }

    public static void delete(Path folder) throws IOException {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    @Override
    public void close() {
        if (onOceanBase()) {
            server.close();
        } else {
            server.stop();
        }
    }
}
