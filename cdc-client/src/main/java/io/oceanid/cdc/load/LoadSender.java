package io.oceanid.cdc.load;

import io.oceanid.cdc.state.Counters;
import io.oceanid.doris.Load;
import io.oceanid.doris.LoadResult;
import io.oceanid.doris.MemberRenamer;
import io.oceanid.doris.StreamLoader;
import io.oceanid.types.Failure;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Sends lines to Doris, in smaller loads if it asks for them.
 *
 * @param tolerant whether a load commits even if Doris filters rows
 */
public record LoadSender(StreamLoader streamLoader, LoadTracker tracker, boolean strict, boolean tolerant) {
    /** Loads lines that hold each key once, and returns the rows, bytes and filtered rows of what it sent. */
    public Counters load(Destination destination, boolean deleteSign, List<ByteBuffer> body, long rows) {
        if (rows == 0) {
            return Counters.ZERO;
        }
        try {
            LoadResult result = send(destination, deleteSign, body, rows);
            if (result.filteredRows() > 0) {
                tracker.filtered(result.filtered());
            }
            return new Counters(rows, bytes(body), result.filteredRows(), 0, 0);
        } catch (StreamLoader.TooLarge tooLarge) {
            if (rows == 1) {
                throw tooLarge;
            }
            List<ByteBuffer> lines = eachLine(body);
            int half = lines.size() / 2;
            return load(destination, deleteSign, lines.subList(0, half), half)
                    .plus(load(destination, deleteSign, lines.subList(half, lines.size()), lines.size() - half));
        }
    }

    private LoadResult send(Destination destination, boolean deleteSign, List<ByteBuffer> body, long rows) {
        List<ByteBuffer> lines = MemberRenamer.duplicate(body, destination.nextNames());
        return labelled(
                bytes(lines),
                label -> streamLoader.load(
                        new Load(
                                destination.table(),
                                label.name(),
                                destination.columns(),
                                destination.spellings(),
                                deleteSign,
                                strict,
                                tolerant,
                                lines,
                                rows),
                        label));
    }

    /** Comes before a statement that reads the table, which would miss a load that has committed and is not visible. */
    public void awaitPublished(String table) {
        if (!streamLoader.awaitPublished(table)) {
            throw new Failure(Failure.Kind.TRANSIENT, "Doris has yet to publish a load into " + table + ".", null);
        }
    }

    /** Runs a statement that takes a label. If its outcome stays unknown, the next run settles it like any load. */
    public void underLabel(Consumer<String> statement) {
        labelled(0, label -> {
            statement.accept(label.name());
            return true;
        });
    }

    private <T> T labelled(long bytes, Function<OpenLabel, T> write) {
        OpenLabel label = new OpenLabel(tracker, bytes, System::currentTimeMillis);
        T result;
        try {
            result = write.apply(label);
        } catch (RuntimeException failure) {
            if (refusal(failure)) {
                label.close();
            } else {
                tracker.unsettled(label.name(), failure);
            }
            throw failure;
        }
        label.close();
        return result;
    }

    private static long bytes(List<ByteBuffer> body) {
        return body.stream().mapToLong(ByteBuffer::remaining).sum();
    }

    private static boolean refusal(RuntimeException problem) {
        return problem instanceof StreamLoader.TooLarge || (problem instanceof Failure failure && !failure.retryable());
    }

    private static List<ByteBuffer> eachLine(List<ByteBuffer> body) {
        List<ByteBuffer> lines = new ArrayList<>();
        for (ByteBuffer part : body) {
            int start = part.position();
            for (int at = start; at < part.limit(); at++) {
                if (part.get(at) == '\n') {
                    lines.add(part.slice(start, at + 1 - start));
                    start = at + 1;
                }
            }
        }
        return lines;
    }
}
