package io.oceanid.flink;

import com.google.common.collect.Lists;
import io.oceanid.cdc.copy.CopyAssignment;
import io.oceanid.cdc.copy.SplitCoordinator;
import io.oceanid.doris.FilteredRow;
import io.oceanid.flink.Messages.Verb;
import io.oceanid.source.snapshot.Split;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes a reader's calls on to the server's feed. {@link RemoteReader} is the other end. */
final class RemoteCoordinator implements SplitCoordinator {
    private static final int THROTTLE_CALLS_PER_SECOND = 10;

    /** Keeps a message far below Flink's limit of 10 MB. */
    private static final int FILTERED_ROWS_PER_CALL = 200;

    private final ServerLink server;
    private final long rowsPerThrottleCall;
    private int unthrottledRows;
    private volatile int loadsAtOnce = 1;

    RemoteCoordinator(ServerLink server, long maxRowsPerSecond) {
        this.server = server;
        rowsPerThrottleCall = maxRowsPerSecond / THROTTLE_CALLS_PER_SECOND;
    }

    @Override
    public @Nullable Split next() {
        Split split = Messages.read(server.call(Verb.NEXT, null), Split.class);
        if (split == null && unthrottledRows > 0) {
            throttleNow();
        }
        return split;
    }

    @Override
    public @Nullable CopyAssignment nextTable() {
        return Messages.read(server.call(Verb.NEXT_TABLE, null), CopyAssignment.class);
    }

    @Override
    public void throttle(int rows) {
        unthrottledRows += rows;
        if (unthrottledRows >= rowsPerThrottleCall) {
            throttleNow();
        }
    }

    private void throttleNow() {
        server.call(Verb.THROTTLE, unthrottledRows);
        unthrottledRows = 0;
    }

    /** As of the last label, since this is asked too often for a call of its own. */
    @Override
    public int loadsAtOnce() {
        return loadsAtOnce;
    }

    @Override
    public String openLabel(long bytes) {
        Messages.Label label = Messages.read(server.call(Verb.OPEN_LABEL, bytes), Messages.Label.class);
        loadsAtOnce = label.loadsAtOnce();
        return label.name();
    }

    @Override
    public void answered(String label) {
        server.call(Verb.ANSWERED, label);
    }

    @Override
    public void fence(String label) {
        server.call(Verb.FENCE, label);
    }

    /** The server fences any label that is open when the turn ends. */
    @Override
    public void unsettled(String label, RuntimeException failure) {}

    @Override
    public void overloaded(String label) {
        server.call(Verb.OVERLOADED, label);
    }

    @Override
    public void filtered(List<FilteredRow> rows) {
        Lists.partition(rows, FILTERED_ROWS_PER_CALL).forEach(some -> server.call(Verb.FILTERED, some));
    }

    @Override
    public void loaded(Loaded loaded) {
        server.call(Verb.LOADED, loaded);
    }
}
