package io.oceanid.source.snapshot;

import io.oceanid.types.value.Cells;
import java.util.List;
import java.util.stream.Stream;

/** A select list of a reader's own expressions and then its caller's, with none sent twice. For one thread. */
final class Selection {
    private final List<String> all;

    /** Where each of the caller's expressions is in the list. */
    private final int[] positions;

    private final Cells picked;

    Selection(List<String> own, List<String> callers) {
        all = Stream.concat(own.stream(), callers.stream().filter(expression -> !own.contains(expression)))
                .toList();
        positions = callers.stream().mapToInt(all::indexOf).toArray();
        picked = new Cells(positions.length);
    }

    List<String> all() {
        return all;
    }

    /** The cells of the caller's expressions, good until the next call. */
    Cells callers(Cells row) {
        for (int i = 0; i < positions.length; i++) {
            picked.set(i, row.offset(positions[i]), row.length(positions[i]));
        }
        return picked;
    }
}
