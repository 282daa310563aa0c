package io.oceanid.source.binlog;

import static java.util.Objects.requireNonNull;

import io.oceanid.source.binlog.Gtids.Gtid;
import io.oceanid.types.Dialect;
import io.oceanid.types.Failure;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts a dump at a position, after proving that the server's binlog continues from it. */
final class DumpResumer {
    /**
     * @param aligned whether the scanner stands exactly at the position, so that no earlier transaction is still to
     *     come
     * @param skipEnd the end of the binlog when a dump by GTID began on MySQL or MariaDB; null for any other dump
     */
    record Started(
            EventScanner cursor, boolean aligned, @Nullable BinlogPosition skipEnd) {
        Started(EventScanner cursor, boolean aligned) {
            this(cursor, aligned, null);
        }
    }

    private final SourceLog log;
    private final Dialect dialect;
    private final BinlogPosition from;
    private final long readerId;

    DumpResumer(SourceLog log, Dialect dialect, BinlogPosition from, long readerId) {
        this.log = log;
        this.dialect = dialect;
        this.from = from;
        this.readerId = readerId;
    }

    Started start() {
        BinlogPosition head = log.head();
        boolean sameServer = head.server().equals(from.server());
        Gtids gtids = from.gtids() == null ? null : Gtids.parse(from.gtids());
        if (dialect == Dialect.OCEANBASE && gtids != null) {
            return onOceanBase(gtids, head, sameServer);
        }
        if (sameServer && head.compareTo(from.file(), from.offset()) < 0) {
            throw otherHistory("its binlog ends at " + head + ", so it was reset or lost its end");
        }
        boolean byGtid = gtids != null && head.gtids() != null;
        // On the same server this test is skipped, because a stream can be ahead of the executed GTIDs, which are added
        // only at the commit.
        if (byGtid && !(sameServer && from.exact()) && !head.logReached(from)) {
            throw otherHistory("it has only reached " + head + ". If it is a replica that is still catching up,"
                    + " RESUME JOB when it has");
        }
        // By file where possible: for a dump by GTID the server reads the whole file up to there.
        if (sameServer && (from.exact() || !byGtid)) {
            try {
                return byFile();
            } catch (PurgedPosition e) {
                if (!byGtid) {
                    throw e;
                }
            }
        }
        if (gtids == null || !byGtid) {
            throw otherHistory("that position is in the files of server " + from.server() + ", this is "
                    + head.server() + ", and without GTIDs nothing proves that no change is missed."
                    + " Point jdbc_url at the former server if it is still there");
        }
        if (gtids.isEmpty()) {
            requireNothingPurged();
        }
        EventScanner cursor = log.open(readerId, dump -> dump.startAfter(gtids));
        if (sameServer && cursor.file().equals(from.file())) {
            requireSameFile(cursor);
        } else if (sameServer && from.compareTo(cursor.file(), 0) < 0) {
            requireNoneRepeated(gtids, cursor);
        }
        return new Started(cursor, false, head);
    }

    /**
     * Checks for GTIDs that were given out twice. The dump has begun in a later file than the position's, so all of the
     * position's transactions must lie before that file. If the file's header lacks some, they are new transactions
     * under old numbers, which the dump would skip.
     */
    private void requireNoneRepeated(Gtids gtids, EventScanner cursor) {
        try {
            String before = new PositionResolver(log, dialect)
                    .at(cursor.file(), EventHeader.FIRST_OFFSET)
                    .gtids();
            if (before != null && !Gtids.parse(before).containsAll(gtids)) {
                throw otherHistory("its later file " + cursor.file() + " gives the same GTIDs to other transactions,"
                        + " so its binlog was reset or restored from a copy");
            }
        } catch (RuntimeException e) {
            cursor.close();
            throw e;
        }
    }

    /**
     * Checks that the file is the one that the position was taken in. After RESET MASTER, file names and GTID numbers
     * are used again.
     */
    private void requireSameFile(EventScanner cursor) {
        if (from.fileSeen() != 0 && cursor.fileCreated() > from.fileSeen()) {
            cursor.close();
            throw otherHistory("its file of that name was created later, at "
                    + Instant.ofEpochSecond(cursor.fileCreated()) + ", so its binlog was reset");
        }
    }

    /**
     * MariaDB reads an empty GTID set as "from the oldest file", even if earlier files were purged. So that is checked
     * here.
     */
    private void requireNothingPurged() {
        if (dialect == Dialect.MARIADB) {
            String gtids = new PositionResolver(log, dialect).earliest().gtids();
            if (gtids != null && !gtids.isEmpty()) {
                throw new PurgedPosition(from.toString(), null);
            }
        }
    }

    private Started byFile() {
        EventScanner cursor = log.open(readerId, dump -> {
            if (!dump.server().name().equals(from.server())) {
                throw new Failure(
                        Failure.Kind.SOURCE_UNAVAILABLE,
                        "Queries reach server " + from.server() + " but the binlog connection reaches "
                                + dump.server().name() + ". Point jdbc_url at one server, not at a load balancer.",
                        null);
            }
            dump.startAt(from.file(), from.offset());
        });
        requireSameFile(cursor);
        return new Started(cursor, cursor.offset() >= from.offset());
    }

    /**
     * Starts a dump on OceanBase. A binlog task that was re-created numbers its transactions from 1 again under the
     * same UUID, and OBBinlog skips whatever a reader claims to have. So the dump starts one transaction early, and
     * that transaction must still have the same commit time.
     */
    private Started onOceanBase(Gtids gtids, BinlogPosition head, boolean sameServer) {
        Gtids executed = Gtids.parse(requireNonNull(head.gtids()));
        if (!executed.containsAll(gtids)) {
            throw notReached(gtids, executed);
        }
        Gtids purged = log.purged();
        if (!gtids.containsAll(purged)) {
            if (log.isBinlogService()) {
                // The dump is started only to get the service's error, which says why the files are gone.
                log.open(readerId, dump -> dump.startAfter(gtids)).close();
            }
            throw new PurgedPosition(from.toString(), null);
        }
        Optional<Gtid> last = gtids.last().filter(gtid -> !purged.contains(gtid));
        if (last.isEmpty()) {
            // A position that has GTIDs and no server was typed by a user, and is trusted.
            if (!sameServer && (gtids.isEmpty() || !from.server().isEmpty())) {
                throw otherHistory("it is another binlog instance, and has no earlier transaction that would show"
                        + " whether the task was re-created");
            }
            return new Started(dumpAfter(gtids), gtids.isEmpty());
        }
        EventScanner cursor = dumpThrough(gtids, last.get());
        long latest = sameServer ? from.passedMicros() : from.latestMicros();
        boolean same = from.commitMicros() != 0
                ? cursor.commitMicros() == from.commitMicros()
                : latest == 0 || cursor.commitMicros() <= latest;
        if (!same) {
            cursor.close();
            throw recreated(cursor);
        }
        return new Started(cursor, true);
    }

    /**
     * The failure for an instance that lacks the position's GTIDs. It may have taken over and still be behind, which
     * passes. Or the task was re-created, which shows in low numbers on newer transactions.
     */
    private Failure notReached(Gtids gtids, Gtids executed) {
        Optional<Gtid> newest = executed.last();
        if (!executed.isEmpty() && (!gtids.containsAll(executed) || from.latestMicros() == 0)) {
            return otherHistory("it has the GTIDs " + executed + ", so it is another tenant's or another task's");
        }
        if (newest.isPresent() && !log.purged().contains(newest.get())) {
            try (EventScanner cursor = dumpThrough(executed, newest.get())) {
                if (cursor.commitMicros() > from.latestMicros()) {
                    return recreated(cursor);
                }
            }
        }
        return new Failure(
                Failure.Kind.SOURCE_UNAVAILABLE,
                "The binlog instance has the GTIDs '" + executed + "' and has not reached the job's position, " + from
                        + ". After a failover it catches up by itself. If the binlog task was re-created, run RESYNC JOB.",
                null);
    }

    /** A cursor at the end of the last transaction of a set. */
    private EventScanner dumpThrough(Gtids gtids, Gtid last) {
        Gtids earlier = new Gtids();
        earlier.addAll(gtids);
        earlier.remove(last);
        EventScanner cursor = dumpAfter(earlier);
        try {
            long lastEvent = System.nanoTime();
            while (!(cursor.closed() && last.equals(cursor.gtid()))) {
                cursor.advance();
                Gtid gtid = cursor.gtid();
                if (cursor.opened() && gtid != null && !gtids.contains(gtid)) {
                    throw otherHistory("its transaction " + last + " is missing");
                }
                Duration limit = cursor.inTransaction() ? Dump.SILENCE_LIMIT : Dump.SKIP_LIMIT;
                if (cursor.event().type() != EventType.HEARTBEAT) {
                    lastEvent = System.nanoTime();
                } else if (System.nanoTime() - lastEvent > limit.toNanos()) {
                    throw new Failure(
                            Failure.Kind.SOURCE_UNAVAILABLE,
                            "The binlog service has stopped before the end of transaction " + last
                                    + ". See SHOW BINLOG INSTANCES on the binlog server.",
                            null);
                }
            }
            return cursor;
        } catch (RuntimeException e) {
            cursor.close();
            throw e;
        }
    }

    private EventScanner dumpAfter(Gtids gtids) {
        try {
            return log.open(readerId, dump -> dump.startAfter(gtids));
        } catch (PurgedPosition e) {
            // OBBinlog reports any GTID in a task's first file as purged, once a second file exists.
            if (!log.purged().isEmpty()) {
                throw e;
            }
            return log.open(readerId, dump -> dump.startAfter(new Gtids()));
        }
    }

    private Failure recreated(EventScanner cursor) {
        return otherHistory("its transaction " + cursor.gtid() + " committed at " + time(cursor.commitMicros())
                + " while the position dates from " + time(from.latestMicros())
                + ", so the binlog task was re-created and reuses GTID numbers, or is another tenant's");
    }

    static Instant time(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    private Failure otherHistory(String why) {
        return Failure.needsPerson("The source's binlog does not continue from the job's position, " + from + ": " + why
                + ". " + Remedy.RESYNC);
    }
}
