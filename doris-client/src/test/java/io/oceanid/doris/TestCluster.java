package io.oceanid.doris;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.oceanid.sandbox.doris.DorisOptions;
import io.oceanid.sandbox.doris.DorisStandIn;
import io.oceanid.sandbox.doris.DorisVersion;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.DorisType;
import io.oceanid.types.sql.Quoting;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A Doris stand-in with a database named db, and a client for it. */
final class TestCluster implements AutoCloseable {
    static final Timeouts BRIEF = new Timeouts(Duration.ofMillis(300), Duration.ofSeconds(1));
    static final DorisColumn ID = new DorisColumn("id", DorisType.of(DorisType.Kind.INT), true, false, null, "");

    private static final AtomicInteger NAMES = new AtomicInteger();

    final DorisStandIn standIn;
    final Doris doris;
    final DorisDatabase database;
    final StreamLoader loader;
    private final Path log;

    TestCluster(Path dir, DorisVersion version, DorisOptions options) throws SQLException {
        standIn = DorisStandIn.start(dir, version, options);
        log = dir.resolve("statements.jsonl");
        doris = new Doris(settings(standIn.password(), DorisSettings.Tls.NONE, null));
        database = doris.database("db");
        loader = doris.loader("db");
        sql("CREATE DATABASE db");
    }

    DorisSettings settings(String password, DorisSettings.Tls tls, String rootCertificate) {
        DorisSettings.Frontend frontend =
                new DorisSettings.Frontend(standIn.host(), standIn.queryPort(), standIn.httpPort());
        return new DorisSettings(List.of(frontend), standIn.user(), password, tls, rootCertificate);
    }

    static String newName() {
        return "t" + NAMES.incrementAndGet();
    }

    static DorisColumn column(String name, String type) {
        return new DorisColumn(name, TypeFit.parse(type), false, true, null, "");
    }

    static TableDefinition definition(String table, List<DorisColumn> columns) {
        return new TableDefinition(table, columns, Map.of("replication_num", "1"), "oceanid:job1");
    }

    static Load load(String table, List<DorisColumn> columns, boolean tolerant, String... lines) {
        return load(table, columns, Map.of(), tolerant, lines);
    }

    static Load load(
            String table, List<DorisColumn> columns, Map<String, String> spellings, boolean tolerant, String... lines) {
        List<ByteBuffer> body = Stream.of(lines)
                // Each buffer is a window on a larger array, as a pooled one is.
                .map(line ->
                        ByteBuffer.wrap(("#" + line + "\n").getBytes(UTF_8)).position(1))
                .toList();
        return new Load(
                table,
                newName(),
                columns,
                spellings,
                lines[0].contains(Load.DELETE_SIGN),
                true,
                tolerant,
                body,
                lines.length);
    }

    String create(List<DorisColumn> columns) {
        String table = newName();
        database.tables().create(definition(table, columns));
        return table;
    }

    /** A table as a user makes it; the text runs from the columns to the distribution. */
    String createByHand(String text, String moreProperties) throws SQLException {
        String table = newName();
        sql("CREATE TABLE db." + table + " " + text + " PROPERTIES ('replication_num' = '1'" + moreProperties + ")");
        return table;
    }

    void sql(String sql) throws SQLException {
        try (Connection connection = standIn.connect()) {
            DorisSql.execute(connection, sql);
        }
    }

    /** The SQL that Doris gets during the work, with that of any login. */
    List<String> statementsOf(Runnable work) throws IOException {
        int before = Files.readAllLines(log).size();
        work.run();
        return Files.readAllLines(log).stream().skip(before).toList();
    }

    List<String> values(String sql, int column) {
        return doris.query("read", connection -> DorisSql.values(connection, sql, column));
    }

    /** The second column of each row, in key order; NULL is empty. */
    List<String> contents(String table) {
        return values("SELECT * FROM db." + Quoting.name(table) + " ORDER BY 1", 2);
    }

    @Override
    public void close() {
        doris.close();
        standIn.close();
    }
}
