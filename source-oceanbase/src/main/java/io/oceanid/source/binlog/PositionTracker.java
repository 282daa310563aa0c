package io.oceanid.source.binlog;

import io.oceanid.source.binlog.Gtids.Gtid;
import io.oceanid.types.Dialect;
import org.jspecify.annotations.Nullable;

/** The last transaction boundary that a cursor has passed. */
final class PositionTracker {
    private final EventScanner cursor;
    private final BinlogPosition from;
    private final boolean oceanBase;
    private final @Nullable BinlogPosition skipEnd;
    private @Nullable Gtids gtids;

    /** The GTIDs passed since {@link #gtids} was last brought up to date: a run of numbers that ends with this one. */
    private @Nullable Gtid runLast;

    private long runFirst;
    private String file;
    private long offset;
    private String server;
    private long fileSeen;
    private long commitMicros;
    private boolean exact;

    /** Whether the cursor is past what it had to skip, so that its file and offset say where the reader is. */
    private boolean aligned;

    private @Nullable BinlogPosition cached;

    PositionTracker(EventScanner cursor, BinlogPosition from, Dialect dialect, boolean aligned) {
        this(cursor, from, dialect, aligned, null);
    }

    /** @param skipEnd as in {@link DumpResumer.Started} */
    PositionTracker(
            EventScanner cursor,
            BinlogPosition from,
            Dialect dialect,
            boolean aligned,
            @Nullable BinlogPosition skipEnd) {
        this.skipEnd = skipEnd;
        this.cursor = cursor;
        this.from = from;
        this.aligned = aligned;
        oceanBase = dialect == Dialect.OCEANBASE;
        gtids = from.gtids() == null ? null : Gtids.parse(from.gtids());
        file = from.file();
        offset = from.offset();
        server = from.server();
        fileSeen = from.fileSeen();
        // A resume on OceanBase has just read the last transaction again, whose time later resumes check.
        commitMicros = cursor.closed() ? cursor.commitMicros() : from.commitMicros();
        exact = from.exact();
        if (aligned) {
            follow();
        }
    }

    /** Moves past the scanner's transaction, which has been handled and does not lie before the reader's start. */
    void passTransaction() {
        Gtid gtid = cursor.gtid();
        if (cursor.anonymous()) {
            gtids = null;
        } else if (gtid != null) {
            if (runLast == null
                    || gtid.number() != runLast.number() + 1
                    || !gtid.origin().equals(runLast.origin())) {
                endRun();
                runFirst = gtid.number();
            }
            runLast = gtid;
        }
        commitMicros = cursor.commitMicros();
        aligned = true;
        follow();
    }

    /** Moves past an event that is outside any transaction. */
    void passGap() {
        switch (cursor.event().type()) {
            case HEARTBEAT -> {
                // MySQL also sends heartbeats while it skips transactions, and their offsets can lie inside one.
                if (skipEnd != null && skipEnd.compareTo(cursor.file(), cursor.offset()) > 0) {
                    return;
                }
                aligned |= !oceanBase;
            }
            case ROTATE,
                    FORMAT_DESCRIPTION,
                    PREVIOUS_GTIDS,
                    MARIADB_GTID_LIST,
                    STOP,
                    ANNOTATE_ROWS,
                    HEARTBEAT_V2,
                    IGNORED -> {}
            default -> {
                return;
            }
        }
        if (aligned) {
            follow();
        }
    }

    private void follow() {
        file = cursor.file();
        offset = cursor.offset();
        server = cursor.foreignFile() && gtids != null ? "" : cursor.server();
        fileSeen = cursor.fileCreated();
        exact = true;
        cached = null;
    }

    private void endRun() {
        if (gtids != null && runLast != null) {
            if (runLast.writer() < 0) {
                gtids.add(runLast.origin(), runFirst, runLast.number());
            } else {
                gtids.add(runLast);
            }
        }
        runLast = null;
    }

    BinlogPosition position() {
        if (cached == null) {
            endRun();
            long scn = commitMicros < from.startMicros() ? from.scn() : 0;
            cached = new BinlogPosition(
                    file, offset, gtids == null ? null : gtids.toString(), commitMicros, scn, server, fileSeen, exact);
        }
        return cached;
    }
}
