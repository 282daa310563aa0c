package io.oceanid.cdc.load;

import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.Cursor;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.FeedPosition;
import io.oceanid.cdc.state.Shadow;
import io.oceanid.cdc.state.Stage;
import io.oceanid.cdc.state.Target;
import io.oceanid.doris.Doris;
import io.oceanid.doris.DorisDatabase;
import io.oceanid.doris.DorisTable;
import io.oceanid.doris.LabelHolder;
import io.oceanid.doris.StreamLoader;
import io.oceanid.types.Failure;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fences labels by sending an empty load under each, so that Doris refuses any other. A label is unique in a database,
 * so any of the job's tables will do for the load.
 */
public final class Fence {
    private final DorisDatabase database;
    private final StreamLoader loader;
    private final Supplier<Checkpoint> checkpoint;
    private volatile @Nullable String lastTable;

    public Fence(Doris doris, String database, Supplier<Checkpoint> checkpoint) {
        this.database = doris.database(database);
        this.loader = doris.loader(database);
        this.checkpoint = checkpoint;
    }

    /**
     * Fences the label, and returns the load that now has it. Empty if none of the job's tables is left, in which case
     * a late load has no table to go to.
     */
    public Optional<LabelHolder> take(String label) {
        String table = lastTable;
        if (table != null) {
            try {
                return Optional.of(loader.fence(table, label));
            } catch (Failure failure) {
                lastTable = null;
                if (failure.retryable()) {
                    throw failure;
                }
            }
        }
        return takeWithAnyTable(label);
    }

    /** A table that has been left behind may be one whose loads hang, so the others are tried first. */
    private static boolean keepsUp(Checkpoint now, Target target) {
        return now.feeders(target.id()).stream()
                .anyMatch(feed -> feed.stage() instanceof Stage.Following following
                        && following.feedPosition().equals(new FeedPosition.OnCursor(Cursor.MAIN)));
    }

    private Optional<LabelHolder> takeWithAnyTable(String label) {
        Checkpoint now = checkpoint.get();
        Iterator<String> tables = now.targets().values().stream()
                .filter(target -> target.shadow() != null
                        || now.feeders(target.id()).stream().anyMatch(Feed::hasFed))
                .sorted(Comparator.comparing(target -> !keepsUp(now, target)))
                .flatMap(target -> Stream.concat(
                        Stream.of(target.name()),
                        Stream.ofNullable(target.shadow()).map(Shadow::name)))
                .iterator();
        Failure refused = null;
        while (tables.hasNext()) {
            DorisTable table = database.describe(tables.next()).orElse(null);
            try {
                if (table != null) {
                    LabelHolder holder = loader.fence(table.name(), label);
                    lastTable = table.name();
                    return Optional.of(holder);
                }
            } catch (Failure failure) {
                // A table that takes no load, such as one without partitions, must not hold up the others.
                if (failure.retryable()) {
                    throw failure;
                }
                refused = refused == null ? failure : refused;
            }
        }
        if (refused != null) {
            throw refused;
        }
        return Optional.empty();
    }
}
