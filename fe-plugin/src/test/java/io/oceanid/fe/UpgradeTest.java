package io.oceanid.fe;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.oceanid.doris.Doris;
import io.oceanid.fe.config.ConfigFile;
import io.oceanid.fe.store.StoreDump;
import io.oceanid.sandbox.doris.DorisVersion;
import io.oceanid.source.Source;
import io.oceanid.source.SourceSettings;
import io.oceanid.source.binlog.Binlog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A server starts on a store that the first release left when it was killed. The source and Doris are made as they were
 * then, and only the store's addresses, positions, creation times, digest, pace and checks are replaced.
 */
class UpgradeTest {
    private static final List<String> JOBS =
            List.of("steady", "copying", "rebuilding", "asking", "altering", "waiting", "finished");

    /** Row 1 of every Doris table has this value, which the source does not have, so a reload would show. */
    private static final String NOT_RELOADED = "777";

    /** As a pattern, this name would not match itself, and would match others. */
    private static final String ODD_NAME = "part.b$+";

    @TempDir
    Path folder;

    private Rig rig;
    private StoreDump dump;

    @Test
    void everyJobGoesOnWithNoReload() throws Exception {
        dump = new StoreDump("format1/mariadb.jsonl");
        giveOddNames();
        try (Rig opened = new Rig(folder, DorisVersion.V4)) {
            rig = opened;
            for (String job : JOBS) {
                makeTables(job);
            }
            rig.stop();
            repoint();
            writeWhileTheServerIsDown();
            Files.delete(folder.resolve("data/jobs.db"));
            Files.writeString(folder.resolve("data/store.key"), StoreDump.KEY);
            dump.writeFormat1(folder.resolve("data/jobs.db"));
            rig.start();

            for (String table :
                    List.of("steady.plain", "altering.t", "copying.a_small", "copying.big", "rebuilding.big")) {
                expectEqualButForRowOne(table);
            }
            rig.expect("SELECT v FROM steady.parts ORDER BY id", NOT_RELOADED, "2", "3", "4", "5", "6", "7");
            rig.expect("SHOW TABLES FROM rebuilding", "big");
            assertThat(rig.doris.labels("steady"))
                    .as("the open label is fenced")
                    .containsKey("oceanid_" + key("steady") + "_2_0_0");
            rig.expect(
                    "SELECT Phase, Owned FROM job_tables('job' = 'steady')",
                    "DROPPED|true",
                    "SKIPPED|false",
                    "STREAM|false",
                    "STREAM|false",
                    "STREAM|true",
                    "REMOVED|true");
            rig.expect(
                    "SELECT Name, Status FROM " + Rig.JOBS + " WHERE Status != 'RUNNING' ORDER BY Name",
                    "asking|PAUSED",
                    "finished|FINISHED",
                    "waiting|PAUSED");

            rig.sql("RESUME JOB WHERE jobname = 'asking'");
            rig.sql("RESUME JOB WHERE jobname = 'waiting'");
            rig.expect("SELECT v FROM asking.t ORDER BY id", NOT_RELOADED, "2", "3", "9");
            assertThat(rig.sql("SELECT Problem FROM job_tables('job' = 'asking')")
                            .get(0))
                    .contains("TRUNCATE emptied it");
            rig.expect("SELECT v FROM waiting.t ORDER BY id", "1", "2", "3");

            expectMergedTablesToFollow();
        }
    }

    private void giveOddNames() {
        ObjectNode source = dump.job("steady").withObject("/definition/fromTo/source");
        source.set("table." + ODD_NAME + ".target_table", source.remove("table.part_b.target_table"));
        source.put("exclude_tables", "unwanted,la.er+");
        dump.rows("job_tables").stream()
                .flatMap(row -> Stream.of(row, row.get("state"), row.at("/state/model")))
                .filter(node -> node.path("name").asText().equals("part_b"))
                .forEach(node -> ((ObjectNode) node).put("name", ODD_NAME));
    }

    private void expectMergedTablesToFollow() throws SQLException {
        String odd = "steady.`" + ODD_NAME + "`";
        rig.write("INSERT INTO " + odd + " VALUES (2, 22)");
        rig.write("DELETE FROM steady.part_a WHERE id > 1");
        rig.write("ALTER TABLE " + odd + " CHANGE v w INT");
        rig.write("UPDATE " + odd + " SET w = 44 WHERE id = 4");
        rig.write("ALTER TABLE steady.part_a CHANGE v w INT");
        rig.write("CREATE TABLE steady.later (id INT PRIMARY KEY)");

        rig.expect("SHOW TABLES FROM steady LIKE 'later'", "later");
        rig.sql("WAIT JOB WHERE jobname = 'steady'");
        rig.expect("SELECT * FROM steady.parts WHERE id BETWEEN 2 AND 5 ORDER BY id", "2|22", "4|44", "5|5");
        rig.expect("SELECT w FROM steady.parts WHERE id = 7", "7");
    }

    private String key(String job) {
        return dump.job(job).at("/state/key").asText();
    }

    private void makeTables(String job) throws SQLException {
        rig.write("CREATE DATABASE " + job + " CHARACTER SET utf8mb4");
        rig.sql("CREATE DATABASE " + job);
        for (ObjectNode table : dump.tables(job).values()) {
            String name = job + ".`" + table.get("name").asText() + "`";
            if (name.equals("steady.`keyless`")) {
                rig.write("CREATE TABLE " + name + " (v INT)");
                continue;
            }
            int first = name.contains(ODD_NAME) ? 4 : 1;
            int last = name.endsWith(".`big`") ? 1000 : first + 2;
            rig.write("CREATE TABLE " + name + " (id INT PRIMARY KEY, v INT)");
            rig.write("INSERT INTO " + name + rows(first, last, "1"));

            String target = table.get("target").asText();
            int copied = table.at("/snapshot/rows").asInt(last);
            boolean rebuilt = table.hasNonNull("shadow");
            makeInDoris(job, target, rebuilt ? rows(first, last, "0") : rows(first, copied, NOT_RELOADED));
            if (rebuilt) {
                makeInDoris(job, renameShadow(job, table), rows(first, copied, NOT_RELOADED));
            }
            table.put(
                    "targetCreated",
                    rig.sql("SELECT CREATE_TIME FROM information_schema.tables WHERE TABLE_SCHEMA = '" + job
                                    + "' AND TABLE_NAME = '" + target + "'")
                            .get(0));
        }
    }

    /** A shadow's name ends in a digest of what SHOW CREATE TABLE said of its target, in the stand-in of that day. */
    private String renameShadow(String job, ObjectNode table) {
        try (Doris doris = new Doris(ConfigFile.read(rig.config(), Map.of()).doris())) {
            String digest = doris.database(job).layoutDigest(table.get("target").asText());
            String name = table.get("shadow").asText().replaceFirst("[^_]+$", digest);
            table.put("shadow", name);
            return name;
        }
    }

    private void makeInDoris(String job, String table, String rows) throws SQLException {
        rig.sql("CREATE TABLE IF NOT EXISTS " + job + "." + table + " (id INT NOT NULL, v INT) UNIQUE KEY (id)"
                + (job.equals("asking") ? "" : " COMMENT 'oceanid:" + key(job) + "'")
                + " DISTRIBUTED BY HASH (id) BUCKETS AUTO"
                + " PROPERTIES ('replication_num' = '1', 'enable_unique_key_merge_on_write' = 'true')");
        rig.sql("INSERT INTO " + job + "." + table + rows);
    }

    private static String rows(int first, int last, String valueOfRowOne) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> "(" + id + ", " + (id == 1 ? valueOfRowOne : id) + ")")
                .collect(Collectors.joining(", ", " VALUES ", ""));
    }

    /** Brings the source to the moment of the kill, and points the store at it. */
    private void repoint() throws SQLException {
        rig.write("ALTER TABLE steady.plain PARTITION BY HASH (id) PARTITIONS 2");
        rig.write("DROP TABLE steady.gone");
        rig.write("TRUNCATE asking.t");
        rig.write("ALTER TABLE altering.t MODIFY v BIGINT");
        rig.write("ALTER TABLE waiting.t DROP PRIMARY KEY, ADD PRIMARY KEY (id, v)");
        JsonNode now;
        try (Source source = Source.open(new SourceSettings(
                false,
                rig.source.jdbcUrl(),
                null,
                rig.source.user(),
                rig.source.password(),
                "steady",
                SourceSettings.SslMode.DISABLE,
                null,
                null,
                4100,
                4100,
                null))) {
            now = new ObjectMapper().valueToTree(new Binlog(source).lowWatermark());
        }
        for (String job : JOBS) {
            dump.job(job)
                    .withObject("/definition/fromTo/source")
                    .put("jdbc_url", "jdbc:mysql://127.0.0.1:" + rig.source.port())
                    .put("password", rig.source.password())
                    .remove("snapshot_max_rows_per_second");
            // A spot check would repair row 1 within seconds, which would look like a reload.
            dump.job(job).withObject("/definition/properties").put("check_interval", "0");
            Stream.concat(Stream.of(dump.job(job)), dump.tables(job).values().stream())
                    .flatMap(row -> row.findParents("gtids").stream())
                    .forEach(position -> ((ObjectNode) position).setAll((ObjectNode) now));
        }
    }

    private void writeWhileTheServerIsDown() throws SQLException {
        rig.write("UPDATE steady.plain SET v = 20 WHERE id = 2");
        rig.write("INSERT INTO steady.`" + ODD_NAME + "` VALUES (7, 7)");
        rig.write("INSERT INTO altering.t VALUES (4, 5000000000)");
        rig.write("INSERT INTO asking.t VALUES (9, 9)");
        rig.write("DELETE FROM copying.a_small WHERE id = 3");
        for (String table : List.of("copying.big", "rebuilding.big")) {
            // One of each pair was copied before the kill, and one was not.
            rig.write("DELETE FROM " + table + " WHERE id IN (5, 995)");
            rig.write("UPDATE " + table + " SET v = -1 WHERE id IN (6, 996)");
        }
    }

    private void expectEqualButForRowOne(String table) throws SQLException {
        try (Connection source = rig.source.connect()) {
            rig.expect(
                    "SELECT id, v FROM " + table + " ORDER BY id",
                    rig.sql(source, "SELECT id, IF(id = 1, " + NOT_RELOADED + ", v) FROM " + table + " ORDER BY id")
                            .toArray(String[]::new));
        }
    }
}
