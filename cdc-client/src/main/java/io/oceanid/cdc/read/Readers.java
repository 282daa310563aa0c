package io.oceanid.cdc.read;

import io.oceanid.cdc.decide.Command;
import io.oceanid.cdc.decide.Question;
import io.oceanid.cdc.keys.RecentKeys;
import io.oceanid.cdc.load.Loader;
import io.oceanid.cdc.load.RowMoves;
import io.oceanid.cdc.spec.TableScope;
import io.oceanid.cdc.work.Inbox;
import io.oceanid.cdc.work.Workers;
import io.oceanid.source.Source;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.types.Dialect;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** A run's readers, one thread for each cursor. Used by the job's loop alone. */
public final class Readers {
    /** @param marked whether someone is waiting for the feeds to pass a mark */
    record Shared(
            Binlog binlog,
            Dialect dialect,
            TableScope scope,
            CatalogReader catalog,
            BatchLoader loader,
            Workers workers,
            Inbox inbox,
            BooleanSupplier marked) {}

    private final Shared shared;
    private final Map<Integer, Reader> readers = new HashMap<>();

    public Readers(
            Source source,
            Binlog binlog,
            TableScope scope,
            CatalogReader catalog,
            Loader loader,
            RowMoves moves,
            RecentKeys recent,
            CascadeRows cascadeRows,
            Workers workers,
            Inbox inbox,
            BooleanSupplier marked) {
        shared = new Shared(
                binlog,
                source.dialect(),
                scope,
                catalog,
                new BatchLoader(source, binlog, loader, moves, recent, cascadeRows, workers, inbox),
                workers,
                inbox,
                marked);
    }

    public void send(Command.ToReader command) {
        Reader reader = readers.get(command.cursor());
        if (reader == null && command instanceof Command.Read) {
            reader = new Reader(shared, command.cursor());
            readers.put(command.cursor(), reader);
            shared.workers().background(reader);
        }
        if (reader != null) {
            reader.send(command);
        }
        if (command instanceof Command.Close) {
            readers.remove(command.cursor());
        }
    }

    /** Answers the question, from any thread. */
    public boolean answer(Question.SlowLoads slow) {
        return shared.loader().awaitSetAside(slow.target());
    }

    /** Has each reader load what it has read, and end. Returns whether all have. */
    public boolean stop() {
        readers.values().forEach(Reader::stop);
        return readers.values().stream().allMatch(Reader::hasEnded);
    }
}
