package io.oceanid.cdc.check;

import com.google.common.hash.HashCode;
import io.oceanid.source.Source;
import io.oceanid.source.snapshot.KeyBound;
import io.oceanid.source.snapshot.PageReader;
import io.oceanid.source.snapshot.PageReader.Page;
import io.oceanid.source.snapshot.PlainReader;
import io.oceanid.source.snapshot.Split;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableMapping;
import io.oceanid.types.value.Cells;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a source table for a comparison: pages of rows in its own order, and rows by key. */
final class SourceSide {
    /** A page is held in memory as its keys, so it has fewer rows where those can be long. */
    private static final int KEY_CHARACTERS_PER_PAGE = 12_000_000;

    private final PageReader pages;
    private final PlainReader rows;
    private final Fingerprint fingerprint;
    private final RowHasher hasher;
    private final int keyColumns;
    private final int pageRows;

    SourceSide(Source source, TableMapping mapping, Fingerprint fingerprint, RowHasher hasher) {
        pages = new PageReader(source, mapping, hasher.sourceExpressions());
        rows = new PlainReader(source, mapping, fingerprint.sourceExpressions());
        this.fingerprint = fingerprint;
        this.hasher = hasher;
        keyColumns = mapping.keyColumns().size();
        int keyLength = mapping.keyColumns().stream()
                .mapToInt(column -> column.type().length())
                .sum();
        pageRows = Math.min(PageReader.PAGE_ROWS, KEY_CHARACTERS_PER_PAGE / Math.max(1, keyLength));
    }

    Page<RowHasher.Row> hashesAfter(@Nullable KeyBound after, PageReader.Guide guide) {
        return pages.after(after, pageRows, guide, hasher);
    }

    Page<Map.Entry<RowKey, HashCode>> fingerprintsAfter(@Nullable KeyBound after) {
        return pages.after(after, pageRows, PageReader.Guide.NONE, this::fingerprinted);
    }

    /** @param page the split of a page that has just been read */
    Page<Map.Entry<RowKey, HashCode>> fingerprintsIn(Split page) {
        return pages.read(page, Integer.MAX_VALUE, this::fingerprinted);
    }

    private Map.Entry<RowKey, HashCode> fingerprinted(RowKey key, byte[] bytes, Cells cells) {
        int columns = hasher.sourceExpressions().size();
        return Map.entry(key, fingerprint.ofSource(PlainReader.copies(bytes, cells, keyColumns, columns)));
    }

    /** The keys of at most this many rows beyond a key, or from the top. It costs no more than those rows. */
    List<RowKey> keysAfter(@Nullable RowKey after, int limit) {
        return pages.read(
                        new Split(after == null ? null : rows.boundAt(after), null), limit, (key, bytes, cells) -> key)
                .rows();
    }

    Map<RowKey, HashCode> rows(Collection<RowKey> wanted) {
        Map<RowKey, HashCode> found = new HashMap<>();
        rows.read(wanted, row -> found.put(row.key(), fingerprint.ofSource(row.cells())));
        return found;
    }
}
