package io.oceanid.cdc.checkpoint;

import static java.util.Objects.requireNonNull;

import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.types.Failure;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a job needs to go on. Both parts are plain records for Jackson. A table that has not changed is the same
 * object as in the checkpoint before, so a store can write just the others.
 */
public record Checkpoint(JobState job, Map<String, TableState> tables) {
    public TableState table(String name) {
        return requireNonNull(tables.get(name), name);
    }

    public List<TableState> tablesIn(Phase phase) {
        return tables.values().stream().filter(table -> table.phase() == phase).toList();
    }

    /** The synced table of this name, in any letter case if none has it exactly; without a name, all. */
    public List<TableState> syncedTables(@Nullable String name) {
        return choose(name, table -> table.phase().synced());
    }

    /** As {@link #syncedTables}, with the stopped ones. */
    public List<TableState> syncedOrStoppedTables(@Nullable String name) {
        return choose(name, table -> table.phase().synced() || table.stopped());
    }

    private List<TableState> choose(@Nullable String name, Predicate<TableState> fit) {
        List<TableState> chosen = tables.values().stream()
                .filter(table -> name == null
                        ? fit.test(table)
                        : tables.containsKey(name)
                                ? table.name().equals(name)
                                : table.name().equalsIgnoreCase(name))
                .toList();
        if (name != null && chosen.size() != 1) {
            throw Failure.needsPerson("The job has no table " + name + ". job_tables() lists its source tables.");
        }
        if (name != null && !fit.test(chosen.get(0))) {
            throw Failure.needsPerson(
                    "Table " + name + " is not synced: " + chosen.get(0).reason());
        }
        return chosen;
    }

    /** Where a table that is past its snapshot's start stands. */
    public BinlogPosition positionOf(TableState table) {
        return requireNonNull(table.position() != null ? table.position() : job.position());
    }

    /** The oldest position that the job still needs; null if it needs none yet. */
    public @Nullable BinlogPosition earliestPosition() {
        return Stream.concat(
                        Stream.ofNullable(job.position()),
                        tables.values().stream().flatMap(table -> Stream.ofNullable(table.position())))
                .distinct()
                .reduce(BinlogPosition::earlierOf)
                .orElse(null);
    }

    public Checkpoint edited(Consumer<Edit> change) {
        Edit edit = new Edit(this);
        change.accept(edit);
        return edit.build();
    }
}
