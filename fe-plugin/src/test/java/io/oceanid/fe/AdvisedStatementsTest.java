package io.oceanid.fe;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.oceanid.sandbox.doris.DorisStandIn;
import io.oceanid.sandbox.doris.DorisVersion;
import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.sandbox.source.SourceServer;
import io.oceanid.types.sql.Quoting;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each problem ends when the statements in its message are run as they stand. The job and the table have names that
 * need quoting. Beside it are a paused table and one with a row of a user's, which a remedy for the whole job would
 * resume and delete.
 */
class AdvisedStatementsTest {
    private static final String JOB = "jo'b\\";
    private static final String TABLE = "it's";
    private static final String SOURCE = "$DB.`it's`";
    private static final String TABLES = "job_tables() WHERE TableName = ";
    private static final String LAYOUT =
            " UNIQUE KEY (id) DISTRIBUTED BY HASH (id) BUCKETS 1 PROPERTIES ('replication_num' = '1')";

    /** What a reader would copy: from the verb to where the prose goes on. */
    private static final String STATEMENT = ".*?(?=[.,;](?: |$)| (?!jobname|tablename)[a-z]{2,}\\b)";

    private static SourceServer source;

    @TempDir
    Path folder;

    private Rig rig;

    /** It is not the shared one, since a test resets its binlog. */
    @BeforeAll
    static void startSource(@TempDir Path sourceFolder) {
        source = SourceServer.start(SourceFlavour.MARIADB, sourceFolder);
    }

    @AfterAll
    static void stopSource() {
        source.close();
    }

    @BeforeEach
    void openRig() throws Exception {
        rig = new Rig(folder, DorisStandIn.start(folder.resolve("doris"), DorisVersion.V4), source, "", "");
        rig.write("CREATE TABLE " + SOURCE + " (id INT PRIMARY KEY, v VARCHAR(20))");
        rig.write("INSERT INTO " + SOURCE + " VALUES (1, 'one')");
        rig.write("CREATE TABLE $DB.resting (id INT PRIMARY KEY)");
    }

    @AfterEach
    void closeRig() throws SQLException {
        rig.close();
    }

    private void start(Connection creator, String more) throws SQLException {
        rig.sql(creator, rig.createJob(Quoting.name(JOB), ", 'table.it''s.target_table' = 'its'" + more));
        rig.expect("SELECT DISTINCT Phase FROM job_tables()", "STREAM");
        rig.sql("INSERT INTO $DB.t VALUES (7, 'kept')");
        rig.sql("PAUSE JOB WHERE jobname = " + Quoting.string(JOB) + " AND tablename = 'resting'");
    }

    private void start(String more) throws SQLException {
        start(rig.root(), ", 'check_interval' = 'off'" + more);
    }

    private String problem(String table, String cause) throws SQLException {
        String sql = "SELECT Problem FROM " + TABLES + Quoting.string(table);
        Rig.eventually(() -> assertThat(rig.sql(sql)).singleElement().asString().contains(cause));
        return rig.sql(sql).get(0);
    }

    private static String statement(String message, String beginning) {
        Matcher found = Pattern.compile(beginning + STATEMENT).matcher(message);
        assertThat(found.find()).as("%s in: %s", beginning, message).isTrue();
        return found.group();
    }

    /** Waits for the problem, and runs those of its statements that begin so. */
    private void follow(String cause, String... beginnings) throws SQLException {
        String message = problem(TABLE, cause);
        for (String beginning : beginnings) {
            rig.sql(statement(message, beginning));
        }
    }

    private void expectRecovered(String... rows) throws SQLException {
        rig.expect("SELECT Phase, Problem FROM " + TABLES + Quoting.string(TABLE), "STREAM|");
        rig.expect("SELECT id, v FROM $DB.its ORDER BY id", rows);
        assertThat(rig.sql("SELECT Phase FROM job_tables() WHERE TableName IN ('resting', 't') ORDER BY TableName"))
                .containsExactly("PAUSED", "STREAM");
        assertThat(rig.sql("SELECT id FROM $DB.t ORDER BY id")).containsExactly("1", "7");
    }

    private void onTable(String verb) throws SQLException {
        rig.sql(verb + " JOB WHERE jobname = " + Quoting.string(JOB) + " AND tablename = " + Quoting.string(TABLE));
    }

    private void insert(int id, String value) throws SQLException {
        rig.write("INSERT INTO " + SOURCE + " VALUES (" + id + ", " + value + ")");
    }

    @Test
    void aTableThatTheJobOwns() throws SQLException {
        start("");

        onTable("PAUSE");
        follow("paused by user", "RESUME JOB");
        expectRecovered("1|one");

        rig.sql("DROP TABLE $DB.its");
        insert(2, "'two'");
        follow("is gone", "RESUME JOB");
        expectRecovered("1|one", "2|two");

        rig.sql("INSERT INTO $DB.its VALUES (2, 'wrong'), (9, 'extra')");
        onTable("CHECK");
        follow("differs from Doris", "REPAIR JOB");
        expectRecovered("1|one", "2|two");

        source.execute("SET binlog_format = STATEMENT", "DELETE FROM " + rig.database + ".`it's` WHERE id = 2");
        follow("statement format", "RESUME JOB");
        rig.expect("SELECT Phase, Problem FROM " + TABLES + Quoting.string(TABLE), "STREAM|");
        rig.expect("SELECT id FROM $DB.its", "1");
    }

    @Test
    void aTableThatAUserMade() throws SQLException {
        rig.sql("CREATE TABLE $DB.its (id INT, v VARCHAR(4) NOT NULL)" + LAYOUT);
        start("");

        insert(2, "'too long'");
        follow("too long for", "ALTER TABLE", "RESUME JOB");
        expectRecovered("1|one", "2|too long");

        insert(3, "NULL");
        follow("NOT NULL in Doris", "ALTER TABLE", "RESUME JOB");
        expectRecovered("1|one", "2|too long", "3|null");

        rig.write("TRUNCATE " + SOURCE);
        follow("TRUNCATE", "RESUME JOB");
        rig.expect("SELECT Phase FROM " + TABLES + Quoting.string(TABLE), "STREAM");
        follow("may differ", "RESYNC JOB");
        expectRecovered();
    }

    @Test
    void aColumnThatDorisHasLost() throws SQLException {
        start(", 'table_refresh_interval' = '1'");

        rig.sql("ALTER TABLE $DB.its DROP COLUMN v");
        insert(2, "'two'");
        follow("has no column v", "ALTER TABLE", "RESUME JOB");
        rig.expect("SELECT Phase FROM " + TABLES + Quoting.string(TABLE), "STREAM");
        follow("may differ", "RESYNC JOB");
        expectRecovered("1|one", "2|two");
    }

    @Test
    void aChangeThatNeedsConsentAndAPrivilege() throws SQLException {
        Connection ada = rig.user("ada", "SELECT_PRIV, LOAD_PRIV, CREATE_PRIV");
        start(ada, ", 'check_interval' = 'off', 'schema_change_behavior' = 'pause'");

        rig.write("ALTER TABLE " + SOURCE + " ADD n INT");
        follow("schema_change_behavior is pause", "RESUME JOB");
        follow("ALTER_PRIV", "GRANT", "RESUME JOB");
        rig.write("UPDATE " + SOURCE + " SET v = 'uno', n = 5");
        expectRecovered("1|uno");
        rig.expect("SELECT n FROM $DB.its", "5");
    }

    @Test
    void rowsThatDorisRejected() throws SQLException {
        rig.sql("CREATE TABLE $DB.its (id INT, v VARCHAR(4))" + LAYOUT);
        start("");
        rig.sql("PAUSE JOB WHERE jobname = " + Quoting.string(JOB));
        rig.sql("ALTER JOB " + Quoting.name(JOB)
                + " FROM MYSQL ('database' = '$DB') TO DATABASE $DB ('load.max_filter_ratio' = '1')");
        rig.sql("RESUME JOB WHERE jobname = " + Quoting.string(JOB));

        insert(2, "'too long'");
        problem(TABLE, "rejected by Doris");
        rig.sql(statement(rig.sql("SELECT Reason FROM job_filtered_rows()").get(0), "ALTER TABLE"));
        follow("rejected by Doris", "REPAIR JOB");
        expectRecovered("1|one", "2|too long");
    }

    @Test
    void aCopyOfAnExcludedTable() throws SQLException {
        rig.write("CREATE TABLE $DB.secrets (id INT PRIMARY KEY, token INT)");
        start(", 'exclude_tables' = 'secrets'");

        rig.write("CREATE TABLE $DB.twin LIKE $DB.secrets");
        rig.sql(statement(problem("twin", "held back"), "RESYNC JOB"));
        rig.expect("SELECT Phase, Problem FROM " + TABLES + "'twin'", "STREAM|");
        expectRecovered("1|one");
    }

    private String jobError(String cause) throws Exception {
        String sql = "SELECT ErrorMsg FROM " + Rig.JOBS + " WHERE Status = 'PAUSED'";
        Rig.eventually(() -> assertThat(rig.sql(sql)).singleElement().asString().contains(cause));
        return new ObjectMapper().readTree(rig.sql(sql).get(0)).get("msg").asText();
    }

    @Test
    void aJobThatHasLostAPrivilege() throws Exception {
        start(rig.user("ada", "SELECT_PRIV, LOAD_PRIV, CREATE_PRIV"), ", 'check_interval' = 'off'");

        rig.sql("REVOKE LOAD_PRIV ON $DB.* FROM ada");
        String error = jobError("LOAD_PRIV");
        rig.sql(statement(error, "GRANT"));
        rig.sql(statement(error, "RESUME JOB"));
        insert(2, "'two'");
        rig.expect("SELECT id FROM $DB.its ORDER BY id", "1", "2");
        assertThat(rig.sql("SELECT id FROM $DB.t ORDER BY id")).containsExactly("1", "7");
    }

    @Test
    void aJobWhosePositionIsGone() throws Exception {
        rig.sql("CREATE TABLE $DB.its (id INT, v VARCHAR(80))" + LAYOUT);
        start("");
        rig.sql("PAUSE JOB WHERE jobname = " + Quoting.string(JOB));
        insert(2, "'two'");
        source.execute("RESET MASTER");
        rig.sql("RESUME JOB WHERE jobname = " + Quoting.string(JOB));

        String error = jobError("RESYNC JOB");
        assertThat(error).contains("which it does not own").endsWith(": its.");
        for (String verb : List.of("WAIT", "CHECK")) {
            rig.refused(rig.root(), verb + " JOB WHERE jobname = " + Quoting.string(JOB))
                    .hasMessageContainingAll("RESYNC JOB", "which it does not own")
                    .hasMessageNotContaining("RESUME JOB");
        }
        rig.refused(rig.user("reader", "SELECT_PRIV"), "WAIT JOB WHERE jobname = " + Quoting.string(JOB))
                .hasMessageContainingAll("RESYNC JOB", "which it does not own");
        rig.sql(statement(error, "RESYNC JOB"));
        rig.expect("SELECT DISTINCT Phase, Problem FROM job_tables()", "STREAM|");
        rig.expect("SELECT id FROM $DB.its ORDER BY id", "1", "2");
    }

    @Test
    void aSettingThatAMessageAdvises() throws SQLException {
        start("");
        rig.write("CREATE TABLE $DB.log (v INT)");
        rig.write("INSERT INTO $DB.log VALUES (5)");
        rig.write("ALTER TABLE " + SOURCE + " MODIFY v LONGTEXT");
        insert(2, "REPEAT('x', 11000000)");
        String unfit = problem(TABLE, "ALTER JOB");
        String keyless = problem("log", "ALTER JOB");

        rig.sql("PAUSE JOB WHERE jobname = " + Quoting.string(JOB));
        rig.sql(statement(unfit, "ALTER JOB"));
        rig.sql(statement(keyless, "ALTER JOB"));
        rig.sql("RESUME JOB WHERE jobname = " + Quoting.string(JOB));
        rig.expect("SELECT * FROM $DB.its ORDER BY id", "1", "2");
        rig.expect("SELECT v FROM $DB.log", "5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"log,it''s,t,resting", "log,[a-z'']+"})
    void aTableThatIncludeTablesNames(String included) throws SQLException {
        rig.write("CREATE TABLE $DB.log (id INT PRIMARY KEY)");
        start(", 'include_tables' = '" + included + "'");
        rig.write("ALTER TABLE $DB.log DROP PRIMARY KEY");
        String problem = problem("log", "or take the table out of include_tables");

        rig.sql("PAUSE JOB WHERE jobname = " + Quoting.string(JOB));
        rig.sql(problem.substring(problem.lastIndexOf("ALTER JOB"), problem.lastIndexOf(". RESUME JOB")));
        rig.sql("RESUME JOB WHERE jobname = " + Quoting.string(JOB));

        rig.expect(
                "SELECT TableName, Phase FROM job_tables() ORDER BY 1",
                "it's|STREAM",
                "log|REMOVED",
                "resting|PAUSED",
                "t|STREAM");
    }
}
