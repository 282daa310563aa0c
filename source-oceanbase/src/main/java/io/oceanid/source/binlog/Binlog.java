package io.oceanid.source.binlog;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import io.oceanid.schema.TableName;
import io.oceanid.source.Poll;
import io.oceanid.source.Probe;
import io.oceanid.source.Source;
import io.oceanid.source.SourceSettings;
import io.oceanid.source.binlog.Gtids.Gtid;
import io.oceanid.source.binlog.SourceLog.LogFile;
import io.oceanid.source.catalog.VirtualColumns;
import io.oceanid.source.standby.Tenant;
import io.oceanid.types.Dialect;
import io.oceanid.types.Failure;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A source's binlog. Thread-safe. */
public final class Binlog {
    private static final Logger LOG = LoggerFactory.getLogger(Binlog.class);
    private static final Duration CONVERTER_LIMIT = Duration.ofSeconds(10);
    private static final Duration QUIET_PERIOD = Duration.ofSeconds(2);
    private static final Duration IDLE_PERIOD = Duration.ofSeconds(5);

    private final Source source;
    private final Duration idlePeriod;
    private final Dialect dialect;
    private final SourceLog log;
    private final Visibility visibility;
    private final RewindDetector history;
    private final Tenant tenant;
    private final @Nullable HeartbeatTable heartbeat;
    private final Map<Integer, DumpStream> streams = new ConcurrentHashMap<>();

    /**
     * The end of the binlog, cached because SHOW MASTER STATUS is costly behind OBProxy. A stale answer is only too
     * early, and a start SCN makes a reader skip the difference.
     */
    private final Supplier<BinlogPosition> recentHead;

    public Binlog(Source source) {
        this(source, IDLE_PERIOD);
    }

    Binlog(Source source, Duration idlePeriod) {
        this.source = source;
        this.idlePeriod = idlePeriod;
        dialect = source.dialect();
        log = new SourceLog(source);
        visibility = new Visibility(source, log);
        history = new RewindDetector(log, Probe.of(source), dialect);
        tenant = new Tenant(Probe.of(source));
        TableName table = source.settings().heartbeat();
        heartbeat = table == null ? null : new HeartbeatTable(source, table);
        recentHead = Suppliers.memoizeWithExpiration(log::head, Duration.ofMillis(250));
    }

    /**
     * A position for the present, from which the binlog is replayed after a snapshot. Every transaction before it had
     * committed when this call returned, and is visible to any read that starts later. As far as the server lets that
     * be known, no transaction that had committed before the call lies after it.
     */
    public BinlogPosition lowWatermark() {
        if (dialect == Dialect.OCEANBASE) {
            BinlogPosition head = recentHead.get();
            long scn = tenant.readableNow();
            if (scn == 0) {
                awaitConverter();
                return log.head().seenAt(log.clockMicros() / 1_000_000);
            }
            tenant.checkLiveStartPoint(scn);
            return head.withStartScn(scn).seenAt(scn / 1_000_000_000);
        }
        BinlogPosition head = log.head();
        // A position that is not exact goes by MySQL's executed GTIDs, which are visible already.
        if (head.exact()) {
            visibility.awaitCommitted(head);
        }
        return head;
    }

    /**
     * Without {@code current_scn()} there is no start SCN, and the clock cannot replace it, since observers' clocks
     * differ. So this waits until the binlog has passed the present or has fallen quiet. The end of the binlog is a
     * safe start however the wait ends.
     */
    private void awaitConverter() {
        long now = log.clockMicros();
        BinlogPosition head = log.head();
        try (EventScanner cursor = log.openAt(head.file(), head.offset())) {
            long began = System.nanoTime();
            long lastEvent = began;
            while (cursor.commitMicros() <= now
                    && System.nanoTime() - lastEvent < QUIET_PERIOD.toNanos()
                    && System.nanoTime() - began < CONVERTER_LIMIT.toNanos()) {
                Poll.checkInterrupted();
                if (cursor.next(100) && cursor.event().type() != EventType.HEARTBEAT) {
                    lastEvent = System.nanoTime();
                }
            }
        } catch (Failure failure) {
            // After a failover the file is another instance's, which says nothing about the job's own position.
            LOG.info("The watermark does not wait for the binlog to catch up: {}", failure.getMessage());
        }
    }

    /** The position that an {@code offset} names, checked against what the source still has. */
    public BinlogPosition resolve(StartOffset offset) {
        PositionResolver offsets = new PositionResolver(log, dialect);
        if (offset instanceof StartOffset.At at) {
            return checked(offsets.at(at.file(), at.position()));
        } else if (offset instanceof StartOffset.AfterGtids after) {
            return checked(offsets.after(after.gtids()));
        } else if (offset instanceof StartOffset.Since since) {
            if (dialect == Dialect.OCEANBASE) {
                tenant.checkStartPoint(since.time());
            }
            return offsets.since(since.time());
        }
        return offset == StartOffset.Word.EARLIEST ? offsets.earliest() : lowWatermark();
    }

    /**
     * Applies a standby's rules to the start. The top of a file has no commit before it, and so no time to apply them
     * to.
     */
    private BinlogPosition checked(BinlogPosition start) {
        if (dialect == Dialect.OCEANBASE && start.commitMicros() != 0) {
            tenant.checkStartPoint(DumpResumer.time(start.commitMicros()));
        }
        return start;
    }

    /** Waits, for a bounded time, until snapshot reads see everything before a low watermark. */
    public void awaitSnapshotReadable(BinlogPosition lowWatermark) {
        if (source.settings().snapshotJdbcUrl() != null) {
            visibility.awaitSnapshotServer(lowWatermark);
        } else if (dialect == Dialect.OCEANBASE) {
            // The watermark may date from before a switchover.
            tenant.awaitReadable(lowWatermark.scn());
        }
    }

    /** Waits until reads from {@code jdbc_url} see every transaction that a stream has handed over so far. */
    public void awaitVisible(BinlogPosition streamPosition) {
        if (dialect == Dialect.OCEANBASE) {
            tenant.awaitReplayed();
        } else if (dialect == Dialect.MARIADB || streamPosition.gtids() == null) {
            visibility.awaitCommitted(log.head());
        } else {
            Gtids handedOver = Gtids.parse(streamPosition.gtids());
            for (DumpStream stream : streams.values()) {
                Gtid newest = stream.newest();
                if (newest != null) {
                    handedOver.add(newest);
                }
            }
            visibility.awaitExecuted(handedOver);
        }
    }

    public Mark mark() {
        if (dialect != Dialect.OCEANBASE) {
            BinlogPosition head = history.head();
            return position -> position.reached(head) ? Mark.Progress.CAUGHT_UP : Mark.Progress.BEHIND;
        }
        long scn = tenant.readableNow();
        long micros = scn == 0 ? log.clockMicros() : scn / 1000;
        if (heartbeat == null) {
            return new CommitMark(micros, recentHead, QUIET_PERIOD);
        }
        heartbeat.beat();
        return new CommitMark(micros, null, QUIET_PERIOD);
    }

    /** The source's newest position, and how many bytes lie between a reader and it; -1 if unknown. */
    public record Lag(BinlogPosition head, long bytes) {}

    public Lag lag(BinlogPosition position) {
        BinlogPosition head = log.head();
        if (position.logReached(head)) {
            return new Lag(head, 0);
        } else if (!head.server().equals(position.server())) {
            return new Lag(head, -1);
        }
        long bytes = head.offset() - position.offset();
        if (!head.file().equals(position.file())) {
            List<LogFile> between = log.files().stream()
                    .dropWhile(file -> !file.name().equals(position.file()))
                    .takeWhile(file -> !file.name().equals(head.file()))
                    .toList();
            if (between.isEmpty()) {
                return new Lag(head, -1);
            }
            bytes += between.stream().mapToLong(LogFile::size).sum();
        }
        return new Lag(head, Math.max(0, bytes));
    }

    /** Fails unless this server's binlog provably continues from a position that another server gave. */
    public void requireSameStream(BinlogPosition position) {
        new DumpResumer(log, dialect, position, Dump.spareId()).start().cursor().close();
    }

    /**
     * Tests whether the source has been restarted or replaced since a position. It may then lack transactions that
     * reads had seen after that position, and its binlog shows no trace of them.
     */
    public Predicate<BinlogPosition> beforeRestart() {
        return history.beforeRestart();
    }

    /** Fails unless the account can get a position and a dump, and write to the heartbeat table. Changes nothing. */
    public void requireAccess() {
        log.openAt(log.status().get(0), EventHeader.FIRST_OFFSET).close();
        if (heartbeat != null) {
            heartbeat.check();
        }
    }

    /** A connection that is logged in and set up as a replica's, for a caller that sends its own dump command. */
    public Socket connectReplica() {
        return new Dump(source, Dump.spareId()).socket();
    }

    /** The server's {@code binlog-do-db} and {@code binlog-ignore-db} lists. */
    public record Filters(List<String> only, List<String> ignored) {
        /** Why the server does not log the database, as a sentence without its subject; empty if it does. */
        public Optional<String> omission(String database, boolean ignoreCase) {
            Predicate<String> same = ignoreCase ? database::equalsIgnoreCase : database::equals;
            return (only.isEmpty()
                            ? ignored.stream().noneMatch(same)
                            : only.stream().anyMatch(same))
                    ? Optional.empty()
                    : Optional.of("leaves database " + database + " out of its binlog (binlog-do-db " + only
                            + ", binlog-ignore-db " + ignored + "). Restart it without that filter.");
        }
    }

    public Filters filters() {
        List<String> status = log.status();
        Splitter names = Splitter.on(',').omitEmptyStrings();
        return new Filters(names.splitToList(status.get(2)), names.splitToList(status.get(3)));
    }

    /**
     * @param reader 0 for the job's main stream; streams open at the same time need different numbers
     * @throws Failure if the position is purged or belongs to another history
     */
    public BinlogStream open(BinlogPosition from, int reader) {
        SourceSettings settings = source.settings();
        long id = settings.firstServerId() + reader;
        DumpResumer.Started started =
                new DumpResumer(log, dialect, from, id <= settings.lastServerId() ? id : Dump.spareId()).start();
        PositionTracker tracker =
                new PositionTracker(started.cursor(), from, dialect, started.aligned(), started.skipEnd());
        DumpStream stream = new DumpStream(
                started.cursor(),
                tracker,
                from,
                new RowRouter(
                        source.namesIgnoreCase(),
                        dialect,
                        source.conversions(),
                        mapping -> VirtualColumns.mayDependOnZone(source, mapping)),
                log::decodeStatement,
                log,
                new IdleWatch(
                        idlePeriod, heartbeat == null ? null : heartbeat::beat, source::primaryIsElsewhere, () -> {
                            BinlogPosition idle = tracker.position();
                            return () -> history.requireContinues(idle);
                        }));
        streams.put(reader, stream);
        return stream;
    }
}
