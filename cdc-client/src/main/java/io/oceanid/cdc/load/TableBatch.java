package io.oceanid.cdc.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.oceanid.types.LineBuffer;
import io.oceanid.types.RowKey;
import io.oceanid.types.RowSink;
import io.oceanid.types.value.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One table's changes in binlog order, of which the last for each key is loaded. */
public final class TableBatch implements RowSink {
    private static final int CHUNK = 0;
    private static final int START = 1;
    private static final int KEY_END = 2;
    private static final int END = 3;
    private static final int HASH = 4;
    private static final int FIELDS = 5;

    /** What a row costs besides its line: its entry, and its slots in the merge. */
    private static final int ROW_OVERHEAD = 32;

    private static final long MIXER = 0x9E3779B97F4A7C15L;

    private final Destination destination;
    private final Lines lines = new Lines();
    private final BitSet rereads = new BitSet();
    private final BitSet deletes = new BitSet();
    private final BitSet superseded = new BitSet();

    private final PlaceChanges placeChanges = new PlaceChanges(this, deletes, rereads, superseded);
    private final OpenChanges open;

    private int[] entries = new int[16 * FIELDS];
    private int rows;
    private long nulledDates;

    /** Null for a table without {@link RowHistory}, so that such a table does none of the work for it. */
    private final @Nullable MetadataColumnWriter stamps;

    public TableBatch(Destination destination) {
        this.destination = destination;
        open = new OpenChanges(this, destination.history().keepsRows());
        stamps = destination.history().any() ? new MetadataColumnWriter(destination.history()) : null;
        at(stamps == null ? 0 : MetadataColumnWriter.now());
    }

    /** Gives the changes that follow their commit time, in microseconds since the epoch. */
    public void at(long micros) {
        if (stamps != null) {
            stamps.at(micros);
        }
    }

    @Override
    public LineBuffer buffer() {
        return lines.next();
    }

    @Override
    public void upsert(int start, int keyEnd) {
        addRow(start, keyEnd, false);
    }

    @Override
    public void deleted(int start, int keyEnd) {
        placeChanges.vacates(rows);
        addRow(start, keyEnd, true);
    }

    private void addRow(int start, int keyEnd, boolean deleted) {
        if (stamps != null) {
            stamps.append(lines.last(), deleted);
        }
        lines.last().append(Destination.UPSERT_END);
        add(start, keyEnd);
    }

    @Override
    public void delete(int start) {
        if (destination.history().marks()) {
            opened(OpenChanges.Kind.MARK);
        }
        evict(start);
    }

    @Override
    public void evict(int start) {
        int keyEnd = lines.last().size();
        lines.last().append(destination.deleteEnd());
        deletes.set(rows);
        add(start, keyEnd);
    }

    @Override
    public void vacate(int start, int keyEnd) {
        lines.last().append(destination.deleteEnd());
        deletes.set(rows);
        placeChanges.vacates(rows);
        add(start, keyEnd);
    }

    @Override
    public void mayHaveMoved() {
        placeChanges.mayHaveMoved(rows - 1);
    }

    /** Adds a delete that {@link #takeDeletes} has taken from another batch. */
    public void delete(Delete delete) {
        LineBuffer out = buffer();
        int start = out.size();
        out.append(delete.key().bytes());
        Long markAt = delete.markAt();
        if (markAt == null) {
            evict(start);
        } else {
            at(markAt);
            delete(start);
        }
    }

    @Override
    public void reread(int start) {
        addReread(start, OpenChanges.Kind.REREAD);
    }

    @Override
    public void rereadWritten(int start) {
        addReread(start, destination.history().keepsRows() ? OpenChanges.Kind.REREAD_WRITTEN : OpenChanges.Kind.REREAD);
    }

    private void addReread(int start, OpenChanges.Kind kind) {
        opened(kind);
        rereads.set(rows);
        add(start, lines.last().size());
    }

    private void opened(OpenChanges.Kind kind) {
        if (stamps != null) {
            open.add(rows, kind, stamps.micros());
        }
    }

    @Override
    public void dateNulled() {
        nulledDates++;
    }

    private void add(int start, int keyEnd) {
        int at = rows++ * FIELDS;
        if (at == entries.length) {
            entries = Arrays.copyOf(entries, at * 2);
        }
        entries[at + CHUNK] = lines.lastIndex();
        entries[at + START] = start;
        entries[at + KEY_END] = keyEnd;
        entries[at + END] = lines.last().size();
        // Taken now, while the key is in the CPU's cache.
        entries[at + HASH] = hash(lines.last().array(), start, keyEnd);
    }

    /** Takes over the changes of a later batch, which must not be used again. Neither batch may have been merged. */
    public void append(TableBatch later) {
        int firstChunk = lines.append(later.lines);
        int needed = (rows + later.rows) * FIELDS;
        if (needed > entries.length) {
            entries = Arrays.copyOf(entries, Math.max(needed, entries.length * 2));
        }
        System.arraycopy(later.entries, 0, entries, rows * FIELDS, later.rows * FIELDS);
        for (int at = rows * FIELDS; at < needed; at += FIELDS) {
            entries[at + CHUNK] += firstChunk;
        }
        later.rereads.stream().forEach(row -> rereads.set(rows + row));
        later.deletes.stream().forEach(row -> deletes.set(rows + row));
        placeChanges.append(later.placeChanges, rows);
        open.append(later.open, rows);
        rows += later.rows;
        nulledDates += later.nulledDates;
        if (later.stamps != null) {
            at(later.stamps.micros());
        }
    }

    public Destination destination() {
        return destination;
    }

    public OpenChanges openChanges() {
        return open;
    }

    PlaceChanges placeChanges() {
        return placeChanges;
    }

    public Lines lines() {
        return lines;
    }

    public int rows() {
        return rows;
    }

    public long nulledDates() {
        return nulledDates;
    }

    public long memory() {
        return lines.bytes() + (rows + 3L * open.size()) * ROW_OVERHEAD;
    }

    /**
     * Drops every change that a later one of its key supersedes.
     *
     * <p>In a table that keeps deleted rows, a change without values does not supersede one with values, since those
     * may be the row's last. So such a batch is merged a second time, after its re-read rows have been added.
     *
     * @return the keys whose last change asks for a re-read; their rows may be added afterwards, once each
     */
    public List<RowKey> merge() {
        int[] slots = new int[Integer.highestOneBit(rows * 2 + 1) * 2];
        int mask = slots.length - 1;
        List<RowKey> keys = new ArrayList<>();
        for (int row = rows - 1; row >= 0; row--) {
            if (stamps != null && superseded.get(row)) {
                continue;
            }
            int slot = field(row, HASH) & mask;
            while (slots[slot] != 0 && !sameKey(slots[slot] - 1, row)) {
                slot = (slot + 1) & mask;
            }
            if (slots[slot] != 0 && stamps != null && open.outlasts(row, slots[slot] - 1)) {
                slots[slot] = row + 1;
                continue;
            } else if (slots[slot] != 0) {
                superseded.set(row);
                continue;
            }
            slots[slot] = row + 1;
            if (rereads.get(row)) {
                superseded.set(row);
                keys.add(key(row));
            }
        }
        return keys;
    }

    /** The members that follow a change's key in its line. */
    byte[] place(int row, int columns) {
        int start = field(row, KEY_END);
        return Arrays.copyOfRange(chunk(row), start, Lines.afterMembers(chunk(row), start, columns));
    }

    /** After {@link PlaceChanges#take}, adds the line that deletes a row from one place, whatever else the key has. */
    void deleteAt(RowKey key, byte[] place) {
        LineBuffer out = buffer();
        int start = out.size();
        out.append(key.bytes());
        int keyEnd = out.size();
        out.append(place);
        out.append(destination.deleteEnd());
        add(start, keyEnd);
        placeChanges.moved(rows - 1);
    }

    /** The key of a change, by its number, if the change carries a whole row; otherwise null. */
    public @Nullable RowKey upsertedKey(int row) {
        return deletes.get(row) || rereads.get(row) ? null : key(row);
    }

    /** Leaves a change out, because a later one elsewhere replaces its row. */
    public void supersede(int row) {
        superseded.set(row);
    }

    boolean isSuperseded(int row) {
        return superseded.get(row);
    }

    /** The key of a change, by its number, if the change deletes or marks a row by its key; otherwise null. */
    public @Nullable RowKey deletedKey(int row) {
        return deletes.get(row) ? key(row) : null;
    }

    /** @param markAt when the row was deleted, if it is to be marked; null if it is really to go */
    public record Delete(RowKey key, @Nullable Long markAt) {}

    /** After {@link #merge}, takes the deletes out of the batch. */
    public List<Delete> takeDeletes() {
        List<Delete> taken = deletes.stream()
                .filter(row -> !superseded.get(row))
                .mapToObj(row -> {
                    OpenChanges.Change mark = open.get(row);
                    return new Delete(key(row), mark == null ? null : mark.micros());
                })
                .toList();
        superseded.or(deletes);
        return taken;
    }

    /** The keys of all changes that ask for a re-read, superseded ones too. */
    public List<RowKey> rereadKeys() {
        return rereads.stream().mapToObj(this::key).toList();
    }

    public int rereadCount() {
        return rereads.cardinality();
    }

    /** Gives the key and the line of each change that carries a whole row, superseded ones too. */
    public void forEachUpsert(BiConsumer<RowKey, String> action) {
        for (int row = 0; row < rows; row++) {
            RowKey key = upsertedKey(row);
            if (key != null) {
                action.accept(
                        key, new String(chunk(row), field(row, START), field(row, END) - field(row, START), UTF_8));
            }
        }
    }

    /** The keys of the lines that {@link #body} holds. */
    public List<RowKey> keys() {
        return IntStream.range(0, rows)
                .filter(row -> !superseded.get(row))
                .mapToObj(this::key)
                .distinct()
                .toList();
    }

    /** The key of a change, by its number. */
    public RowKey key(int row) {
        return new RowKey(Arrays.copyOfRange(chunk(row), field(row, START), field(row, KEY_END)));
    }

    /** How many lines {@link #body} holds. */
    public int mergedRows() {
        return rows - superseded.cardinality();
    }

    /** The lines that are left, with neighbours joined. */
    public List<ByteBuffer> body() {
        List<ByteBuffer> body = new ArrayList<>();
        for (int first = superseded.nextClearBit(0); first < rows; ) {
            int last = lastOfRun(first);
            body.add(ByteBuffer.wrap(chunk(first), field(first, START), field(last, END) - field(first, START))
                    .slice());
            first = superseded.nextClearBit(last + 1);
        }
        return body;
    }

    /** The last of the lines that follow this one in its chunk with none superseded between them. */
    private int lastOfRun(int first) {
        int gap = superseded.nextSetBit(first);
        int last = first;
        for (int beyond = gap < 0 ? rows : gap; beyond - last > 1; ) {
            int middle = (last + beyond) >>> 1;
            if (field(middle, CHUNK) == field(first, CHUNK)) {
                last = middle;
            } else {
                beyond = middle;
            }
        }
        return last;
    }

    /** Hands over the lines that {@link #body} holds. */
    void addTo(Slices slices) {
        for (int first = superseded.nextClearBit(0); first < rows; ) {
            int last = placeChanges.hasMoves() ? first : lastOfRun(first);
            if (placeChanges.sharesKeyWithAMove(first)) {
                slices.addMoved(keyHash(first), chunk(first), field(first, START), field(first, END));
            } else {
                slices.add(chunk(first), field(first, START), field(last, END), last - first + 1);
            }
            first = superseded.nextClearBit(last + 1);
        }
    }

    private static int hash(byte[] chunk, int start, int end) {
        long hash = 0;
        for (int at = start; at < end; at += Long.BYTES) {
            hash = (hash ^ Bytes.little(chunk, at, Math.min(Long.BYTES, end - at))) * MIXER;
            hash ^= hash >>> Integer.SIZE;
        }
        return (int) ((hash * MIXER) >>> 33);
    }

    int keyHash(int row) {
        return field(row, HASH);
    }

    private boolean sameKey(int one, int other) {
        return field(one, HASH) == field(other, HASH)
                && Arrays.equals(
                        chunk(one),
                        field(one, START),
                        field(one, KEY_END),
                        chunk(other),
                        field(other, START),
                        field(other, KEY_END));
    }

    private byte[] chunk(int row) {
        return lines.chunk(field(row, CHUNK));
    }

    private int field(int row, int field) {
        return entries[row * FIELDS + field];
    }
}
