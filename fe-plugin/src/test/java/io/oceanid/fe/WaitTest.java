package io.oceanid.fe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.oceanid.fe.scheduler.JobWait;
import io.oceanid.sandbox.doris.DorisVersion;
import io.oceanid.sandbox.source.FaultProxy;
import io.oceanid.wire.CommandCode;
import io.oceanid.wire.Upstream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** WAIT JOB as a client meets it. The SQL cases show what it waits for. */
class WaitTest {
    private static final String WAIT = "WAIT JOB WHERE jobname = 'j'";

    private Rig rig;
    private Path statements;
    private FaultProxy toSource;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        rig = new Rig(folder, DorisVersion.V4);
        statements = folder.resolve("doris/statements.jsonl");
        toSource = FaultProxy.to(rig.source.port());
        rig.write("CREATE TABLE $DB.u (id INT PRIMARY KEY, body LONGTEXT)");
        rig.sql(rig.createJob("j", "").replace(":" + rig.source.port(), ":" + toSource.port()));
        rig.sql(WAIT);
    }

    @AfterEach
    void stop() throws Exception {
        rig.close();
        toSource.close();
    }

    private void cutTheSourceOff() {
        toSource.refuse();
        rig.expectStatus("PAUSED", "GET_REMOTE_DATA_ERROR");
    }

    /** The server runs in this process, so its threads show the waits that it serves. */
    private static void expectWaits(int count) {
        Rig.eventually(() -> assertThat(Thread.getAllStackTraces().values())
                .filteredOn(stack ->
                        Stream.of(stack).anyMatch(frame -> frame.getClassName().equals(JobWait.class.getName())))
                .hasSize(count));
    }

    private Future<List<String>> waiting(String sql) throws SQLException {
        Connection connection = rig.administrator();
        var result = new FutureTask<>(() -> rig.sql(connection, sql));
        new Thread(result).start();
        return result;
    }

    @Test
    void anAddedColumnTakesTenStatementsOnItsTable() throws Exception {
        rig.sql("ALTER JOB j PROPERTIES ('check_interval' = 'off', 'table_refresh_interval' = '3600')");
        rig.sql(WAIT);
        int before = Files.readAllLines(statements).size();

        rig.write("ALTER TABLE $DB.t ADD COLUMN w INT");
        rig.sql(WAIT);

        assertThat(Files.readAllLines(statements).stream().skip(before))
                .filteredOn(sql -> sql.contains("`t`") || sql.contains("'t'"))
                .hasSize(10)
                .anyMatch(sql -> sql.contains("ADD COLUMN `w`"));
    }

    @Test
    void itsRowIsInTheSessionsZoneAndItCanBePrepared() throws SQLException {
        Connection connection = rig.connect("root", rig.doris.password(), "useServerPrepStmts=true");
        rig.sql(connection, "SET time_zone = '+08:00'");
        Instant before = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        try (PreparedStatement wait = connection.prepareStatement("WAIT JOB WHERE jobname = ? TIMEOUT ?")) {
            wait.setString(1, "j");
            wait.setInt(2, 60);
            wait.execute();
            var row = wait.getResultSet();
            assertThat(row.next()).isTrue();
            assertThat(row.getBoolean("Confirmed")).isTrue();
            assertThat(LocalDateTime.parse(row.getString("CaughtUpTo").replace(' ', 'T'))
                            .toInstant(ZoneOffset.ofHours(8)))
                    .isBetween(before, Instant.now());
        }
    }

    @Test
    void itLastsThroughRetriesAndHoldsUpNoStatement() throws Exception {
        cutTheSourceOff();
        rig.write("INSERT INTO $DB.t VALUES (2, 'two')");
        rig.refused(rig.root(), WAIT + " TIMEOUT 1")
                .hasMessageContainingAll("is retrying", "Behind: t, u.", "Last error")
                .hasFieldOrPropertyWithValue("errorCode", 3024);
        rig.refused(rig.user("reader", "SELECT_PRIV"), WAIT + " TIMEOUT 1")
                .hasMessageEndingWith("Behind: t, u. Wait again, or give a longer TIMEOUT.");

        Future<List<String>> forAll = waiting(WAIT);
        Future<List<String>> forOne = waiting(WAIT + " AND tablename = 't'");
        expectWaits(2);
        rig.sql("PAUSE JOB WHERE jobname = 'j' AND tablename = 'u'");
        assertThatThrownBy(() -> forAll.get(1, TimeUnit.MINUTES)).hasMessageContaining("u is paused");
        toSource.resume();
        assertThat(forOne.get(2, TimeUnit.MINUTES)).hasSize(1);
        assertThat(rig.sql("SELECT COUNT(*) FROM $DB.t")).containsExactly("2");
    }

    @Test
    void underPauseJobEveryFailedTableHasToBeResumed() throws SQLException {
        String where = " JOB WHERE jobname = 'j'";
        rig.sql("PAUSE" + where + " AND tablename = 't'");
        rig.sql("PAUSE" + where);
        rig.sql("ALTER JOB j PROPERTIES ('on_table_error' = 'pause_job')");
        assertThat(rig.sql("SHOW CREATE" + where).get(0)).contains("on_table_error", "pause_job");
        rig.write("INSERT INTO $DB.u VALUES (1, REPEAT('x', 11000000))");
        rig.sql("RESUME" + where);
        assertThat(rig.sql("SHOW WARNINGS").get(0)).endsWith("stay paused until the next RESUME JOB: t.");
        rig.expectStatus("PAUSED", "TOO_MANY_FAILURE_ROWS_ERR");

        rig.sql("RESUME" + where + " AND tablename = 't'");
        assertThat(rig.sql("SHOW WARNINGS").get(0)).contains("will pause again", "failed too: u.");
        rig.refused(rig.root(), WAIT + " AND tablename = 't'").hasMessageContaining("is paused");
        rig.write("UPDATE $DB.u SET body = 'short'");
        rig.sql("RESUME" + where + " AND tablename = 'u'");
        rig.sql(WAIT);
        assertThat(rig.sql("SELECT * FROM $DB.u")).containsExactly("1|short");
    }

    @Test
    void itEndsWhenItsClientLeavesOrItsJobIsDropped() throws Exception {
        cutTheSourceOff();
        try (Upstream client = Upstream.connect("127.0.0.1", rig.port(), Duration.ofSeconds(30))) {
            client.login("keeper", "keeper-secret", "");
            client.channel().resetSequence();
            client.channel().send(CommandCode.query(WAIT));
            expectWaits(1);
            // A driver that is closed sends COM_QUIT before it hangs up.
            client.channel().resetSequence();
            client.channel().send(new byte[] {CommandCode.QUIT});
        }
        expectWaits(0);

        Future<List<String>> wait = waiting(WAIT);
        expectWaits(1);
        rig.sql("DROP JOB WHERE jobname = 'j'");
        assertThatThrownBy(() -> wait.get(1, TimeUnit.MINUTES)).hasMessageContaining("job not exist");
    }
}
