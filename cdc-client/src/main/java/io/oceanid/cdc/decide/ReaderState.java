package io.oceanid.cdc.decide;

import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.source.binlog.BinlogPosition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the decider knows of one cursor's reader. */
final class ReaderState {
    /** Feeds that a {@link Command.Read} gave the reader. The reader's batches of earlier epochs do not cover them. */
    record Joining(long epoch, List<TableId> feeds) {}

    final int cursor;

    /** Events of an earlier epoch are from an earlier reader of this cursor. */
    final long firstEpoch;

    final Map<TargetId, List<TableId>> members = new LinkedHashMap<>();
    final Deque<Joining> joining = new ArrayDeque<>();

    /** Members that have a position of their own. */
    final Set<TableId> ownPosition = new LinkedHashSet<>();

    /**
     * Feeds that are on the cursor although the reader is not known to have them. They are left behind when it moves.
     */
    final Set<TableId> absent = new LinkedHashSet<>();

    /** Targets that the reader waits for, so that it need not go back for them. */
    final Set<TargetId> awaited = new HashSet<>();

    /** As last reported. It is behind the cursor while the reader has gone back for a feed. */
    BinlogPosition position;

    /** Whether the reader waits for a {@link Command.Read}. */
    boolean stopped = true;

    /** When the wait for the awaited targets ends. */
    long waitUntil;

    long wentBackAt;
    boolean connected;

    /** Whether its targets are on their way to the main reader. */
    boolean merging;

    /**
     * For a further reader that has a slow target: where the main cursor was when it began. It keeps its targets at
     * least until there, and takes no others.
     */
    @Nullable
    BinlogPosition slowUntil;

    ReaderState(int cursor, long firstEpoch, BinlogPosition position) {
        this.cursor = cursor;
        this.firstEpoch = firstEpoch;
        this.position = position;
    }

    boolean takesTargets(long now) {
        return stopped ? awaited.isEmpty() || now >= waitUntil : joining.isEmpty();
    }
}
