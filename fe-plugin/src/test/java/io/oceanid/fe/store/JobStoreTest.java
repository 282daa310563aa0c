package io.oceanid.fe.store;

import static io.oceanid.fe.store.JobStore.NO_LEASE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.oceanid.cdc.checkpoint.Checkpoint;
import io.oceanid.cdc.checkpoint.JobState;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.doris.FilteredRow;
import io.oceanid.fe.sql.JobStatement;
import io.oceanid.fe.store.JobStore.StoredJob;
import io.oceanid.sandbox.source.SharedSources;
import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.sandbox.source.SourceServer;
import io.oceanid.source.SourceSettings;
import io.oceanid.types.Failure;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JobStoreTest {
    private static final JobState STATE = JobState.create(ZoneOffset.UTC, false);
    private static final Duration LEASE = Duration.ofSeconds(1);

    enum Kind {
        SQLITE,
        MARIADB,
        OCEANBASE
    }

    @TempDir
    Path folder;

    private final String database = "store_" + UUID.randomUUID().toString().substring(24);

    private JobStore open(Kind kind) {
        return open(kind, "key");
    }

    private JobStore open(Kind kind, String key) {
        if (kind == Kind.SQLITE) {
            return JobStore.local(folder.resolve("jobs ?#.db"), key);
        }
        SourceServer server = kind == Kind.MARIADB
                ? SharedSources.get(SourceFlavour.MARIADB)
                : SharedSources.get(SourceFlavour.OCEANBASE);
        return open(server, key);
    }

    private JobStore open(SourceServer server, String key) {
        return JobStore.shared(
                new SourceSettings(
                        false,
                        server.jdbcUrl(),
                        null,
                        server.user(),
                        server.password(),
                        database,
                        SourceSettings.SslMode.DISABLE,
                        null,
                        null,
                        0,
                        0,
                        null),
                key);
    }

    private static void sql(JobStore store, String statement) {
        store.database().write(sql -> {
            sql.execute(statement);
            return true;
        });
    }

    private static TableState table(String name, String target) {
        return new ObjectMapper().convertValue(Map.of("name", name, "target", target), TableState.class);
    }

    private static StoredJob job(long id, String name, TableState... tables) {
        var from = new JobStatement.FromTo(JobStatement.SourceKind.MYSQL, Map.of("password", "hunter2"), "d", Map.of());
        return new StoredJob(
                new JobDefinition(id, name, "'u'@'%'", 1, "d", "海🌊", Map.of(), from),
                JobStatus.NEW,
                new Checkpoint(STATE, Stream.of(tables).collect(Collectors.toMap(TableState::name, table -> table))));
    }

    private static StoredJob read(JobStore store, long id) {
        return store.read(id, null).orElseThrow().job();
    }

    @ParameterizedTest
    @EnumSource
    void changedAddedAndVanishedTablesAreThereAfterReopening(Kind kind) {
        TableState kept = table("kept'\\🌊", "kept");
        StoredJob first = job(7, "j", kept, table("changed", "a"), table("gone", "gone"));
        StoredJob second = job(7, "j", kept, table("changed", "b"), table("Changed", "new"));
        try (JobStore store = open(kind)) {
            store.add(NO_LEASE, first);
            JobStore.Version known = store.read(7, null).orElseThrow();
            store.save(NO_LEASE, first, second);
            assertThat(store.read(7, known).orElseThrow().job()).isEqualTo(second);
        }
        try (JobStore store = open(kind)) {
            assertThat(read(store, 7)).isEqualTo(second);
            store.delete(NO_LEASE, 7);
            assertThat(store.owners()).isEmpty();
        }
    }

    @Test
    void aWriteThatFailsHalfwayChangesNothingAndCanBeRepeated() {
        StoredJob first = job(7, "j");
        var after = new StoredJob(
                first.definition(),
                JobStatus.NEW.withTables(),
                job(7, "j", table("t", "t")).checkpoint());
        try (JobStore store = open(Kind.SQLITE)) {
            store.add(NO_LEASE, first);
            // Like a full disk, this rolls the transaction back behind the driver's back.
            sql(
                    store,
                    "CREATE TRIGGER refuse BEFORE INSERT ON job_tables BEGIN SELECT RAISE(ROLLBACK, 'no room'); END");
            assertThatThrownBy(() -> store.save(NO_LEASE, first, after))
                    .isInstanceOfSatisfying(
                            Failure.class, e -> assertThat(e.retryable()).isTrue());
            assertThat(read(store, 7)).isEqualTo(first);

            sql(store, "DROP TRIGGER refuse");
            store.save(NO_LEASE, first, after);
            assertThat(read(store, 7)).isEqualTo(after);
        }
    }

    @Test
    void aCheckpointMayBeLargerThanAPacket() {
        StoredJob job = job(
                7,
                "j",
                IntStream.range(0, 1000)
                        .mapToObj(i -> table("t" + i, "x".repeat(3000)))
                        .toArray(TableState[]::new));
        try (SourceServer server =
                        SourceServer.start(SourceFlavour.MARIADB, folder.resolve("small"), "--max-allowed-packet=4M");
                JobStore store = open(server, "key")) {
            store.add(NO_LEASE, job);
            assertThat(read(store, 7).checkpoint().tables()).hasSize(1000);
        }
    }

    @Test
    void aFailedWriteThatWasCommittedAfterAllLeavesNothingBehind() {
        StoredJob first = job(7, "j", table("t", "a"));
        StoredJob unheardOf = job(7, "j", table("t", "b"), table("u", "u"));
        try (JobStore store = open(Kind.MARIADB);
                JobStore behindItsBack = open(Kind.MARIADB)) {
            store.add(NO_LEASE, first);
            sql(store, "RENAME TABLE job_tables TO away");
            assertThatThrownBy(() -> store.save(NO_LEASE, first, unheardOf)).hasMessageContaining("Cannot write");
            sql(store, "RENAME TABLE away TO job_tables");
            behindItsBack.save(NO_LEASE, first, unheardOf);

            store.save(NO_LEASE, first, first);
            assertThat(read(store, 7)).isEqualTo(first);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aNameIsTakenUntilItsJobIsDropped(Kind kind) {
        try (JobStore store = open(kind)) {
            StoredJob first = job(store.newId(), "j");
            assertThat(store.add("a", first)).isTrue();
            assertThat(store.add("b", job(store.newId(), "j"))).isFalse();
            assertThat(store.add("b", job(store.newId(), "J"))).isTrue();
            assertThat(store.add("b", job(store.newId(), "j "))).isTrue();
            store.save(
                    "a",
                    first,
                    new StoredJob(
                            first.definition(), JobStatus.NEW.to(JobStatus.State.STOPPED, null), first.checkpoint()));
            assertThat(store.add("b", job(store.newId(), "j"))).isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "OCEANBASE"})
    void anEndedLeaseCanWriteNothing(Kind kind) {
        try (JobStore store = open(kind)) {
            Leases leases = store.leases();
            String old = leases.open("old", LEASE);
            StoredJob job = job(7, "j");
            store.add(old, job);
            Leases.Held seen = leases.all().get(0);
            assertThat(leases.renew(old)).isTrue();
            assertThat(leases.expire(seen)).as("renewed since it was seen").isFalse();
            assertThat(leases.expire(leases.all().get(0))).isTrue();
            assertThat(leases.claim(7, old, "new")).isTrue();
            assertThat(leases.claim(7, old, "slower")).isFalse();

            assertThat(leases.renew(old)).isFalse();
            assertThatThrownBy(() -> store.save(old, job, job(7, "j", table("t", "t"))))
                    .hasMessageContaining("passed to another server");
            assertThatThrownBy(() -> store.addFiltered(old, 7, 1, List.of(new FilteredRow("t", "k", "r"))))
                    .hasMessageContaining("passed to another server");
            store.delete(old, 7);
            assertThat(read(store, 7)).isEqualTo(job);
        }
    }

    @Test
    void aServerThatFreezesInsideACheckpointDoesNotKeepItsJobLocked() {
        try (JobStore frozen = open(Kind.MARIADB);
                JobStore other = open(Kind.MARIADB)) {
            StoredJob job = job(7, "j");
            frozen.add("old", job);
            assertThatThrownBy(() -> frozen.database().transaction(sql -> {
                        sql.update("UPDATE jobs SET state = NULL");
                        return other.leases().claim(7, "old", "new");
                    }))
                    .hasMessageContaining("Cannot write");
            assertThat(other.owners()).containsEntry(7L, "new");
            assertThat(read(other, 7)).isEqualTo(job);
        }
    }

    @ParameterizedTest
    @EnumSource
    void thePasswordIsUnreadableWithoutTheKey(Kind kind) {
        try (JobStore store = open(kind)) {
            StoredJob job = job(7, "j");
            store.add(NO_LEASE, job);
            store.requests().send("sender", 7, job.definition());
            List<String> stored = store.database()
                    .read(sql -> sql.select(
                            "SELECT definition FROM jobs UNION ALL SELECT body FROM requests",
                            row -> Statements.text(row, 1)));
            assertThat(stored).hasSize(2).noneMatch(text -> text.contains("hunter2"));
        }
        assertThatThrownBy(() -> open(kind, "another")).hasMessageContaining("encrypted with another key");
    }

    @ParameterizedTest
    @EnumSource
    void aNewerFormatAndSomeoneElsesDatabaseAreRefused(Kind kind) {
        try (JobStore store = open(kind)) {
            sql(store, "UPDATE job_store SET format = 2");
            assertThatThrownBy(() -> open(kind)).hasMessageContaining("has format 2");
            sql(store, "DROP TABLE job_store");
            assertThatThrownBy(() -> open(kind)).hasMessageContaining("a database of its own");
        }
    }

    @ParameterizedTest
    @EnumSource
    void onlyTheNewestFilteredRowsAreKept(Kind kind) {
        try (JobStore store = open(kind)) {
            store.add(NO_LEASE, job(7, "j"));
            store.addFiltered(
                    NO_LEASE,
                    7,
                    1,
                    IntStream.range(0, 1005)
                            .mapToObj(i -> new FilteredRow("t", "k" + i, "too long"))
                            .toList());
            assertThat(store.filtered(7))
                    .map(filtered -> filtered.row().key())
                    .hasSize(1000)
                    .startsWith("k1004")
                    .endsWith("k5");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "OCEANBASE"})
    void aCopyThereAndBackKeepsEverything(Kind kind) {
        StoredJob job = job(7, "j🌊", table("t", "t"));
        byte[] content = {0, -1, '\'', '\\'};
        try (JobStore local = open(Kind.SQLITE);
                JobStore shared = open(kind)) {
            local.add(NO_LEASE, job);
            local.addFiltered(NO_LEASE, 7, 1, List.of(new FilteredRow("t", "k", "r")));
            local.addFile("d", "ca.pem", content);
            assertThatThrownBy(() -> StoreCopy.copy(shared, local, true)).hasMessageContaining("holds no job");
            assertThat(StoreCopy.copy(local, shared, false)).isEqualTo(1);

            local.add(NO_LEASE, job(8, "only here"));
            shared.leases().claim(7, NO_LEASE, shared.leases().open("killed", LEASE));
            assertThatThrownBy(() -> StoreCopy.copy(shared, local, false)).hasMessageContaining("--replace");
            StoreCopy.copy(shared, local, true);

            assertThat(local.owners()).isEqualTo(Map.of(7L, NO_LEASE));
            assertThat(read(local, 7)).isEqualTo(job);
            assertThat(local.filtered(7)).containsExactly(new JobStore.Filtered(1, new FilteredRow("t", "k", "r")));
            assertThat(local.files("d").get(0).content()).isEqualTo(content);
        }
    }
}
