package io.oceanid.source.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.google.common.primitives.Bytes;
import io.oceanid.schema.StatementText;
import io.oceanid.schema.TableName;
import io.oceanid.source.catalog.Cascade;
import io.oceanid.types.Dialect;
import io.oceanid.types.Failure;
import io.oceanid.types.binlog.ParentRows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Damaged, unknown and extreme events. */
class EventsTest implements BinlogListener {
    private final List<String> statements = new ArrayList<>();

    /** Polls to the failure that every made-up dump ends with. */
    private Failure exhaust(BinlogStream stream) {
        try (stream) {
            return catchThrowableOfType(Failure.class, () -> {
                for (int i = 0; i < 1000; i++) {
                    stream.poll(this, Job.WAIT);
                }
            });
        }
    }

    private static MadeUpDump sample() {
        MadeUpDump dump = new MadeUpDump().ddl(1, "DROP TABLE a").gtid(2, 0, 0).query("BEGIN");
        dump.add(19, Bytes.concat(new byte[8], "\2db\0\1t\0\1\3\0\0".getBytes(UTF_8)));
        dump.add(30, new byte[] {0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 1, 0, 7, 0, 0, 0})
                .add(16, new byte[8]);
        return dump.gtid(3, 0, 0)
                .compressed(dump.event(2, MadeUpDump.queryBody("DROP TABLE b"), 0))
                .rotate("b.000002");
    }

    @Test
    void aHeartbeatAmongSkippedTransactionsDoesNotMoveThePosition() {
        BinlogPosition from = new BinlogPosition("b.000001", 9000, "", 0, 0, "server", 0, false);
        BinlogPosition head = new BinlogPosition("b.000001", 9500, "", 0, 0, "server", 0, false);
        MadeUpDump dump = new MadeUpDump().heartbeat("b.000001", 5000);
        BinlogStream skipping = dump.streamByGtid(from, head);
        exhaust(skipping);
        assertThat(skipping.position()).isEqualTo(from);

        BinlogStream idle = dump.heartbeat("b.000001", 9500).streamByGtid(from, head);
        exhaust(idle);
        assertThat(idle.position().offset()).isEqualTo(9500);
        assertThat(idle.position().exact()).isTrue();
    }

    @Test
    void anyFlippedBitStopsTheStreamBeforeThePositionPassesIt() {
        MadeUpDump dump = sample();
        BinlogStream intact = dump.stream(Dialect.MYSQL_8, MadeUpDump.START);
        assertThat(exhaust(intact)).hasMessage("ended");
        assertThat(statements).containsExactly("DROP TABLE a", "DROP TABLE b");
        assertThat(intact.position().gtids()).endsWith(":1-3");

        int at = 0;
        for (int index = 0; index < 9; index++) {
            at += 5;
            for (int i = 0; i < dump.events.get(index).length; i++, at++) {
                if (index >= 2) {
                    byte[] packets = dump.packets();
                    packets[at] ^= 0x10;
                    BinlogStream stream = dump.stream(packets, Dialect.MYSQL_8, MadeUpDump.START);
                    assertThat(exhaust(stream)).hasMessageContaining("RESYNC JOB");
                    assertThat(stream.position().gtids()).isEqualTo(index < 4 ? "" : new UUID(0, 0) + ":1");
                }
            }
        }
    }

    @Test
    void damageThatTheChecksumMissesStillGivesAFailure() {
        Random random = new Random(7);
        for (int round = 0; round < 5000; round++) {
            MadeUpDump dump = sample();
            int index = 1 + random.nextInt(dump.events.size() - 1);
            byte[] event = dump.events.get(index);
            if (random.nextBoolean()) {
                event = Arrays.copyOf(event, 23 + random.nextInt(event.length - 22));
                event[9] = (byte) event.length;
            }
            event[random.nextBoolean() ? 4 : random.nextInt(event.length)] =
                    (byte) random.nextInt(round % 2 == 0 ? 45 : 256);
            dump.events.set(index, event);

            assertThat(exhaust(dump.stream(Dialect.values()[round % 4], MadeUpDump.START)))
                    .isNotNull();
        }
    }

    @Test
    void aDumpCutAnywhereIsRetried() {
        MadeUpDump dump = sample();
        byte[] packets = dump.packets();
        for (int length = 50; length < packets.length; length++) {
            assertThat(exhaust(dump.stream(Arrays.copyOf(packets, length), Dialect.MYSQL_8, MadeUpDump.START))
                            .retryable())
                    .isTrue();
        }
    }

    @Test
    void anEventThatClaimsGigabytesIsRefusedUnallocated() {
        MadeUpDump dump = new MadeUpDump().gtid(1, 0, 0);
        byte[] inner = dump.event(2, new byte[14], 0);
        inner[12] = (byte) 0xF0;
        assertThat(exhaust(dump.compressed(inner).stream(Dialect.MYSQL_8, MadeUpDump.START)))
                .hasMessageContaining("heap");

        dump = new MadeUpDump().gtid(1, 0, 0).add(165, Bytes.concat(new byte[14], new byte[] {(byte) 0x84, 9, 0, 0, 0, 1
        }));
        assertThat(exhaust(dump.stream(Dialect.MARIADB, MadeUpDump.START))).hasMessageContaining("claims");
    }

    @Test
    void incidentsAndUnknownEventsPauseForGood() {
        for (Map.Entry<Integer, String> event : Map.of(26, "incident", 99, "unknown type 99", 20, "unknown type 20")
                .entrySet()) {
            MadeUpDump dump = new MadeUpDump().ddl(1, "DROP TABLE a");
            long before = dump.offset;
            BinlogStream stream = dump.add(event.getKey(), new byte[3]).ddl(2, "DROP TABLE b").stream(
                    Dialect.MYSQL_5, MadeUpDump.START);

            for (int attempt = 0; attempt < 2; attempt++) {
                assertThat(exhaust(stream))
                        .hasMessageContainingAll(event.getValue(), "b.000001:" + before, "RESYNC JOB");
                assertThat(stream.position().offset()).isEqualTo(before);
            }
        }
    }

    @Test
    void anUnknownEventThatCallsItselfIgnorableIsPassed() {
        MadeUpDump dump = new MadeUpDump();
        dump.flags = 0x80;
        exhaust(dump.add(99, new byte[3]).ddl(1, "DROP TABLE a").stream(Dialect.MYSQL_8, MadeUpDump.START));

        assertThat(statements).containsExactly("DROP TABLE a");
    }

    @Test
    void offsetsGoOnPastFourGibibytes() {
        MadeUpDump dump = new MadeUpDump();
        dump.offset = (1L << 32) - 70;
        long between = dump.ddl(1, "DROP TABLE a").offset;
        BinlogStream stream = dump.ddl(2, "DROP TABLE b").stream(
                Dialect.MYSQL_5, new BinlogPosition("b.000001", between, null, 0, 0, "server", 0, true));
        exhaust(stream);

        assertThat(statements).containsExactly("DROP TABLE b");
        assertThat(stream.position().offset()).isEqualTo(dump.offset).isGreaterThan(1L << 32);
    }

    @Test
    void oceanBaseHeartbeatsAndStrayTailsMoveNothing() {
        MadeUpDump dump =
                new MadeUpDump().query("DROP TABLE tail").add(30, new byte[12]).add(16, new byte[8]);
        dump.ddl(1, "DROP TABLE a").rotate("b.000002").heartbeat("b.000002", 5000);
        BinlogStream stream = dump.stream(Dialect.OCEANBASE, MadeUpDump.START);

        assertThat(exhaust(stream)).hasMessage("ended");
        assertThat(statements).containsExactly("DROP TABLE a");
        assertThat(stream.position().offset()).isEqualTo(dump.offset);
        assertThat(exhaust(dump.stream(Dialect.MYSQL_5, MadeUpDump.START)))
                .hasMessageContaining("outside any transaction");
    }

    @Test
    void aStartScnReplaysItsOwnMicrosecondAndAnyCommitWhoseTimeIsVague() {
        MadeUpDump dump =
                new MadeUpDump().ddl(1, "before").ddl(2, "equal").gtid(3, 2, 3).query("logical clock");
        exhaust(dump.stream(
                Dialect.OCEANBASE, MadeUpDump.START.withStartScn(MadeUpDump.SECOND * 1_000_000_000 + 2_500)));

        assertThat(statements).containsExactly("equal", "logical clock");
    }

    @Test
    void eventsThatComeTogetherAreDeliveredUpToTheDamagedOne() throws IOException {
        MadeUpDump dump =
                new MadeUpDump().ddl(1, "DROP TABLE a").ddl(2, "DROP TABLE b").ddl(3, "DROP TABLE c");
        int start = 0;
        for (int sound = 0; sound < dump.events.size(); sound++) {
            int end = start + 5 + dump.events.get(sound).length;
            for (int damaged = start + 5; sound >= 2 && damaged < end; damaged++) {
                byte[] packets = dump.packets();
                packets[damaged] ^= 1;
                InputStream in = new ByteArrayInputStream(packets);
                EventReader reader =
                        new EventReader((buffer, at, length, wait) -> in.read(buffer, at, length), Dump.SILENCE_LIMIT);
                BinlogEvent event = new BinlogEvent();
                for (byte[] expected : dump.events.subList(0, sound)) {
                    assertThat(reader.next(event, 1)).isTrue();
                    assertThat(event.size()).isEqualTo(expected.length);
                }
                assertThatThrownBy(() -> reader.next(event, 1)).isInstanceOf(Failure.class);
            }
            start = end;
        }
    }

    @Test
    void silenceIsAStallButNotPollingIsNot() throws IOException {
        Duration limit = Duration.ofMillis(100);
        AtomicReference<byte[]> waiting = new AtomicReference<>(new MadeUpDump().packets());
        EventReader reader = new EventReader(
                (buffer, at, length, wait) -> {
                    byte[] bytes = waiting.getAndSet(new byte[0]);
                    System.arraycopy(bytes, 0, buffer, at, bytes.length);
                    return bytes.length;
                },
                limit);
        long start = System.nanoTime();
        await().atMost(Duration.ofMinutes(1)).until(() -> System.nanoTime() - start > limit.toNanos());
        assertThat(reader.next(new BinlogEvent(), 1)).isTrue();

        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThatThrownBy(() -> reader.next(new BinlogEvent(), 1))
                        .isInstanceOf(SocketTimeoutException.class));
        assertThat(Dump.SILENCE_LIMIT).isLessThan(Duration.ofSeconds(30));
    }

    @Test
    void aHeartbeatThatNeverComesThroughIsAStall() {
        AtomicInteger beats = new AtomicInteger();
        IdleWatch watch = new IdleWatch(Duration.ZERO, beats::incrementAndGet, () -> false, () -> () -> {});
        for (int transactions = 0; transactions < 10; transactions++) {
            watch.run(transactions, false);
        }
        assertThat(beats).hasValue(10);

        Job.assertRetries(() -> IntStream.range(0, 10).forEach(i -> watch.run(9, false)))
                .hasMessageContaining("stalled");
    }

    @Override
    public Target target(TableName table, Transaction transaction) {
        return null;
    }

    @Override
    public void statement(StatementText statement, Transaction transaction) {
        statements.add(statement.sql());
    }

    @Override
    public void untrusted(TableName table, String reason) {
        throw new AssertionError(reason);
    }

    @Override
    public void cascaded(TableName childTable, Cascade cascade, ParentRows rows, Transaction transaction) {
        throw new AssertionError(childTable);
    }
}
