package io.oceanid.fe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mysql.cj.jdbc.JdbcStatement;
import io.oceanid.fe.config.ConfigFile;
import io.oceanid.sandbox.Loopback;
import io.oceanid.sandbox.source.SharedSources;
import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.sandbox.source.SourceServer;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The relay against a real server, MariaDB, which uses more of the protocol than the Doris stand-in does. */
class RelayTest {
    private static SourceServer upstream;
    private static OceanidServer server;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        upstream = SharedSources.get(SourceFlavour.MARIADB);
        upstream.execute(
                "CREATE DATABASE relayed", "SET GLOBAL max_allowed_packet = 1073741824", "SET GLOBAL local_infile = 1");
        // The first frontend is down.
        server = OceanidServer.start(ConfigFile.read(
                Files.writeString(
                        folder.resolve("oceanid.yaml"), """
                data_dir: data
                listen: {port: 0}
                doris: {user: unused, frontends: [{host: 127.0.0.1, query_port: %s}, {host: 127.0.0.1, query_port: %s}]}
                """.formatted(Loopback.reservePort(), upstream.port())),
                Map.of()));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static Connection connect(String password, String options) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:mysql://127.0.0.1:" + server.port() + "/relayed?maxAllowedPacket=100000000&" + options,
                upstream.user(),
                password);
    }

    @Test
    void theUpstreamServerJudgesTheLogin() {
        assertThatThrownBy(() -> connect("wrong", "")).hasMessageContaining("Access denied for user");
    }

    @Test
    void packetsOver16MegabytesPassBothWays() throws SQLException {
        String text = "job " + "x".repeat(17 << 20);
        try (Connection connection = connect(upstream.password(), "")) {
            assertThat(Rig.rows(connection.createStatement().executeQuery("SELECT '" + text + "' AS big"))
                            .equals(List.of(text)))
                    .isTrue();
        }
    }

    @Test
    void theFirstRowsArriveBeforeTheLastAreMade() throws SQLException {
        try (Connection connection = connect(upstream.password(), "")) {
            Statement statement = connection.createStatement();
            statement.setFetchSize(Integer.MIN_VALUE);
            ResultSet rows = statement.executeQuery("SELECT seq FROM seq_1_to_1000000000000");
            assertThat(rows.next()).isTrue();
            assertThat(rows.getLong(1)).isEqualTo(1);
            connection.abort(Runnable::run);
        }
    }

    @Test
    void rowsOfAnyLengthPassWholeUpToAnError() throws SQLException {
        String rows = "SELECT NULLIF(REPEAT(CHAR(48 + seq % 70 USING ascii), IF(seq % 500, seq % 300, 20000)), '')";
        try (Connection relayed = connect(upstream.password(), "");
                Connection direct = upstream.connect()) {
            String sql = rows + " FROM relayed.seq_1_to_5000";
            assertThat(Rig.rows(relayed.createStatement().executeQuery(sql)))
                    .isEqualTo(Rig.rows(direct.createStatement().executeQuery(sql)));

            String failing = "SELECT ~0 - 3000 + seq FROM relayed.seq_1_to_5000";
            assertThatThrownBy(() -> relayed.createStatement().executeQuery(failing))
                    .hasMessageContaining("out of range");
            assertThat(Rig.rows(relayed.createStatement().executeQuery("SELECT 1")))
                    .containsExactly("1");
        }
    }

    @Test
    void preparedStatementsFetchThroughACursor() throws SQLException {
        try (Connection connection = connect(upstream.password(), "useCursorFetch=true&defaultFetchSize=2");
                PreparedStatement statement = connection.prepareStatement("SELECT seq, ? FROM seq_1_to_5")) {
            statement.setBinaryStream(1, new ByteArrayInputStream("long".getBytes(UTF_8)));
            assertThat(Rig.rows(statement.executeQuery())).hasSize(5).endsWith("5|long");
        }
    }

    @Test
    void aLocalFileIsUploadedAmidSeveralResults() throws SQLException {
        try (Connection connection = connect(upstream.password(), "allowLoadLocalInfile=true&allowMultiQueries=true")) {
            Statement statement = connection.createStatement();
            statement
                    .unwrap(JdbcStatement.class)
                    .setLocalInfileInputStream(new ByteArrayInputStream("1\n2\n".getBytes(UTF_8)));
            statement.execute(
                    "CREATE TABLE t (n INT); LOAD DATA LOCAL INFILE 'stream' INTO TABLE t; SELECT SUM(n) FROM t");
            assertThat(List.of(statement.getMoreResults(), statement.getMoreResults()))
                    .containsExactly(false, true);
            assertThat(Rig.rows(statement.getResultSet())).containsExactly("3");
        }
    }
}
