package io.oceanid.sandbox.doris;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlPortTest {
    private static Connection connect(Client client, String options, String user, String password) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:mysql://127.0.0.1:" + client.doris.queryPort() + "/" + client.database + "?" + options,
                user,
                password);
    }

    @Test
    void statementsArePreparedOnEitherSide() throws Exception {
        Client client = Client.of(DorisVersion.V4).table("k INT, v STRING, d DATETIME(3)");
        for (boolean onServer : List.of(false, true)) {
            try (Connection connection = connect(
                            client,
                            "emulateUnsupportedPstmts=false&useServerPrepStmts=" + onServer,
                            "root",
                            client.doris.password());
                    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (1, ?, ?)");
                    PreparedStatement select = connection.prepareStatement(
                            "SELECT concat(v, ?), d FROM (SELECT * FROM t WHERE k = ?) x")) {
                insert.setString(1, "'\\\0😀" + onServer);
                insert.setString(2, "2020-01-02 03:04:05.678");
                assertThat(insert.executeUpdate()).isEqualTo(1);
                select.setString(1, "?");
                select.setLong(2, 1);
                ResultSet row = select.executeQuery();
                assertThat(row.next()).isTrue();
                assertThat(row.getString(1) + row.getString(2))
                        .isEqualTo("'\\\0😀" + onServer + "?2020-01-02 03:04:05.678");
            }
        }
    }

    @Test
    void oneRequestHoldsSeveralStatementsAndMoreThanOneFrame() throws Exception {
        Client client = Client.of(DorisVersion.V4);
        String large = "x".repeat(17 << 20);
        try (Connection connection = client.doris.connect()) {
            // Connector/J sends nothing larger than the server says it takes.
            connection.createStatement().execute("SET GLOBAL max_allowed_packet = " + (64 << 20));
        }
        try (Connection connection = connect(client, "allowMultiQueries=true", "root", client.doris.password());
                Statement statement = connection.createStatement()) {
            statement.execute("SELECT ';'; SELECT '" + large + "' AS v;");
            assertThat(Client.rows(statement.getResultSet())).containsExactly(";");
            assertThat(statement.getMoreResults()).isTrue();
            assertThat(Client.rows(statement.getResultSet()).get(0).length()).isEqualTo(large.length());
        }
    }

    @Test
    void longUnionsAndKeyProbesRun() throws Exception {
        String rows = IntStream.range(0, 1500)
                .mapToObj(i -> "SELECT '" + i + "' AS k, NULL AS v")
                .collect(Collectors.joining(" UNION ALL "));
        String probes = IntStream.range(1000, 2200)
                .mapToObj(i -> "(k = " + i + " AND v IS NULL)")
                .collect(Collectors.joining(" OR "));
        assertThat(Client.of(DorisVersion.V4).sql("SELECT count(*) FROM (" + rows + ") j WHERE " + probes))
                .containsExactly("500");
    }

    @Test
    void privilegesHoldForSqlAndLoads() throws Exception {
        Client client = Client.of(DorisVersion.V2_1).table("k INT");
        client.sql("CREATE USER 'ana'@'%' IDENTIFIED BY 'pw'");
        assertThatThrownBy(() -> connect(client, "", "ana", "pw")).hasMessageContaining("to database");
        client.sql("GRANT SELECT_PRIV ON " + client.database + ".* TO 'ana'@'%'");
        assertThatThrownBy(() -> connect(client, "", "ana", "wrong")).hasMessageContaining("using password: YES");
        try (Connection ana = connect(client, "", "ana", "pw")) {
            assertThatThrownBy(() -> Client.sql(ana, "INSERT INTO t VALUES (1)"))
                    .hasMessageContaining("LOAD command denied");
            for (String sql : List.of("TRUNCATE TABLE t", "DROP TABLE t", "SHOW BACKENDS", "CREATE ROLE r")) {
                assertThatThrownBy(() -> Client.sql(ana, sql)).hasMessageContaining("Access denied");
            }
            assertThat(client.load("{'k':1}", Client.basic("ana", "pw")).toString())
                    .contains("Access denied");
            client.sql("CREATE ROLE loader");
            client.sql("GRANT LOAD_PRIV ON internal." + client.database + ".* TO ROLE 'loader'");
            client.sql("GRANT 'loader' TO ana");
            client.load("{'k':2}", Client.basic("ana", "pw"));
            assertThat(Client.sql(ana, "SELECT * FROM t")).containsExactly("2");
            assertThat(Client.sql(ana, "SHOW GRANTS").get(0))
                    .contains("internal." + client.database + ": Select_priv,Load_priv; ");
            client.sql("REVOKE SELECT_PRIV ON " + client.database + ".* FROM ana");
            assertThatThrownBy(() -> Client.sql(ana, "SELECT * FROM t")).hasMessageContaining("SELECT command denied");
        }
    }

    @Test
    void theRightToGrantShowsNoDatabase() throws Exception {
        Client client = Client.of(DorisVersion.V4).table("k INT");
        client.sql("CREATE USER clerk IDENTIFIED BY 'pw'");
        client.sql("GRANT GRANT_PRIV ON *.*.* TO clerk");
        try (Connection clerk = DriverManager.getConnection(
                "jdbc:mysql://" + client.doris.host() + ":" + client.doris.queryPort(), "clerk", "pw")) {
            assertThat(Client.sql(clerk, "SHOW DATABASES")).containsExactly("information_schema", "mysql");
            assertThat(Client.sql(clerk, "SHOW TABLES FROM " + client.database)).isEmpty();
            assertThatThrownBy(() -> Client.sql(clerk, "SHOW TABLES FROM nowhere"))
                    .hasMessageContaining("Unknown database");
            assertThatThrownBy(() -> Client.sql(clerk, "SHOW GRANTS FOR clerk@'10.%'"))
                    .hasMessageContaining("does not exist");
        }
    }

    @Test
    void showCreateTableCanBeRunAgain() throws Exception {
        Client client = Client.of(DorisVersion.V4);
        client.sql("""
                create table t (k date not null comment 'day', v string default 'x', index i (v) using inverted)
                unique key (k) comment 'c' partition by range (k) (partition a values less than ('2020-01-01'),
                partition b values less than maxvalue) distributed by hash (k) buckets auto properties ('replication_num' = '1')""");
        String shown = client.sql("SHOW CREATE TABLE t").get(0).substring("t|".length());
        assertThat(shown).startsWith("""
                CREATE TABLE `t` (
                  `k` date NOT NULL COMMENT "day",
                  `v` text NULL DEFAULT "x",
                  INDEX i (`v`) USING INVERTED
                ) ENGINE=OLAP
                UNIQUE KEY(`k`)
                COMMENT 'c'
                PARTITION BY RANGE(`k`)
                (PARTITION a VALUES [('0000-01-01'), ('2020-01-01')),
                PARTITION b VALUES [('2020-01-01'), (MAXVALUE)))
                DISTRIBUTED BY HASH(`k`) BUCKETS AUTO
                PROPERTIES (
                "replication_allocation" = "tag.location.default: 1",
                """);
        client.inNewDatabase().sql(shown);
        assertThat(client.sql("SHOW CREATE TABLE t")).containsExactly("t|" + shown);
    }

    @Test
    void optionsTurnOnTlsAndFoldTableNames(@TempDir Path dir) throws Exception {
        Path keys = dir.resolve("keys.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=localhost",
                        "-storepass",
                        "secret",
                        "-keystore",
                        keys.toString())
                .start()
                .waitFor();
        try (DorisStandIn doris = DorisStandIn.start(
                dir,
                DorisVersion.V4,
                DorisOptions.defaults().withLowerCaseTableNames(1).withTls(keys, "secret"))) {
            Client client = new Client(doris).inNewDatabase().table("k INT");
            try (Connection secure = connect(client, "sslMode=REQUIRED", "root", doris.password())) {
                Client.sql(secure, "ALTER TABLE T RENAME Upper");
            }
            assertThat(client.sql("SHOW\nTABLES")).containsExactly("upper");
            assertThat(Files.readAllLines(dir.resolve("statements.jsonl"))).endsWith("\"SHOW\\nTABLES\"");

            KeyStore store = KeyStore.getInstance(keys.toFile(), "secret".toCharArray());
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(store);
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(null, trust.getTrustManagers(), null);
            try (Socket socket = tls.getSocketFactory().createSocket(doris.host(), doris.httpPort())) {
                socket.getOutputStream().write("GET /api/health HTTP/1.1\r\n\r\n".getBytes(UTF_8));
                assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                        .isEqualTo("HTTP/1.1 200");
            }
            assertThat(client.http(doris.backendPort(), "GET /api/health", new byte[0], List.of()))
                    .startsWith("HTTP/1.1 200");
        }
        SSLContext serving = DorisOptions.serving(keys, "secret");
        try (DorisStandIn doris =
                DorisStandIn.start(dir, DorisVersion.V4, DorisOptions.defaults().withSqlTls(serving))) {
            Client client = new Client(doris);
            connect(client, "sslMode=REQUIRED", "root", doris.password()).close();
            assertThat(client.http(doris.httpPort(), "GET /api/health", new byte[0], List.of()))
                    .startsWith("HTTP/1.1 200");
        }
    }
}
