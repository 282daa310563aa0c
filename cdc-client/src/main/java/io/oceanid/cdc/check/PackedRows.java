package io.oceanid.cdc.check;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.oceanid.cdc.check.RowHasher.Row;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.RowKey;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;

/**
 * A page's rows in three arrays. A page outlives several garbage collections, and copying four objects a row would be
 * a third of what a check costs.
 */
final class PackedRows extends AbstractList<Row> {
    private final LineBuffer keys = new LineBuffer(1024);

    /** Where each row's key and its spelled key begin in {@link #keys}, and then where the last one ends. */
    private int[] starts = new int[1];

    private long[] hashes = new long[0];
    private int size;

    @Override
    public boolean add(Row row) {
        hashes = Longs.ensureCapacity(hashes, size + 1, size);
        starts = Ints.ensureCapacity(starts, 2 * size + 3, 2 * size);
        hashes[size] = row.hash();
        keys.append(row.key().bytes());
        starts[2 * size + 1] = keys.size();
        keys.append(row.spelledKey());
        starts[2 * size + 2] = keys.size();
        size++;
        return true;
    }

    @Override
    public Row get(int index) {
        Objects.checkIndex(index, size);
        return new Row(new RowKey(part(2 * index)), part(2 * index + 1), hashes[index]);
    }

    private byte[] part(int number) {
        return Arrays.copyOfRange(keys.array(), starts[number], starts[number + 1]);
    }

    @Override
    public int size() {
        return size;
    }
}
