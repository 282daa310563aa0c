package io.oceanid.cdc.load;

import io.oceanid.types.RowKey;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** What the changes of a {@link TableBatch} tell of the places that their rows have left, for {@link RowMoves}. */
final class PlaceChanges {
    private static final int SHORT_HASH_MASK = (1 << 20) - 1;

    private final TableBatch batch;
    private final BitSet deletes;
    private final BitSet rereads;
    private final BitSet superseded;

    /** The changes whose lines name a place that the row has left. */
    private final BitSet vacatedPlaces = new BitSet();

    /** The changes with a whole row that may have moved from a place that no change names. */
    private final BitSet unknownMoves = new BitSet();

    /** The short hashes of the keys that have a further line, which deletes the row from a place that it has left. */
    private final BitSet movedHashes = new BitSet();

    private boolean taken;

    /** The sets are the batch's own, by the numbers of its changes. */
    PlaceChanges(TableBatch batch, BitSet deletes, BitSet rereads, BitSet superseded) {
        this.batch = batch;
        this.deletes = deletes;
        this.rereads = rereads;
        this.superseded = superseded;
    }

    void vacates(int row) {
        vacatedPlaces.set(row);
    }

    void mayHaveMoved(int row) {
        unknownMoves.set(row);
    }

    /** Takes over what is known of a later batch's changes, which are now numbered from {@code first}. */
    void append(PlaceChanges later, int first) {
        later.vacatedPlaces.stream().forEach(row -> vacates(first + row));
        later.unknownMoves.stream().forEach(row -> mayHaveMoved(first + row));
    }

    void moved(int row) {
        movedHashes.set(shortHash(row));
    }

    boolean hasMoves() {
        return !movedHashes.isEmpty();
    }

    /** True of every line of a key that has {@link #moved}, and of a few others. */
    boolean sharesKeyWithAMove(int row) {
        return movedHashes.get(shortHash(row));
    }

    /**
     * Reports which places the rows that are about to be loaded have left, and removes the deletes that name no place.
     * Only the first call finds anything.
     *
     * @param placeColumns how many columns a place has
     */
    Map<RowKey, RowMoves.Move> take(int placeColumns) {
        Map<RowKey, RowMoves.Move> moves = new HashMap<>();
        if (taken) {
            return moves;
        }
        taken = true;
        BitSet unplaced = (BitSet) deletes.clone();
        unplaced.andNot(vacatedPlaces);
        BitSet unknown = (BitSet) unplaced.clone();
        unknown.or(rereads);
        unknown.or(unknownMoves);
        int[] left = vacatedPlaces.stream().filter(superseded::get).toArray();
        // Rows are matched by hash first, so that nearly no other row's key has to be copied.
        BitSet hashes = new BitSet();
        IntStream.concat(unknown.stream(), Arrays.stream(left)).forEach(row -> hashes.set(shortHash(row)));
        for (int row = superseded.nextClearBit(0); row < batch.rows(); row = superseded.nextClearBit(row + 1)) {
            if (hashes.get(shortHash(row))) {
                moves.put(batch.key(row), new RowMoves.Move(unplaced.get(row) ? null : batch.place(row, placeColumns)));
            }
        }
        superseded.or(unplaced);
        unknown.stream()
                .mapToObj(row -> moves.get(batch.key(row)))
                .filter(Objects::nonNull)
                .forEach(RowMoves.Move::fromAnywhere);
        for (int row : left) {
            RowMoves.Move move = moves.get(batch.key(row));
            if (move != null) {
                move.from(batch.place(row, placeColumns));
            }
        }
        return moves;
    }

    private int shortHash(int row) {
        return batch.keyHash(row) & SHORT_HASH_MASK;
    }
}
