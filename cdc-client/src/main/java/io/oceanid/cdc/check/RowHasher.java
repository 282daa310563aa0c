package io.oceanid.cdc.check;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import io.oceanid.source.snapshot.PageReader;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.RowHash;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableMapping;
import io.oceanid.types.sql.Quoting;
import io.oceanid.types.value.Cells;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Hashes a row for a {@link Digest}: a source row here, and a Doris row in SQL. Both join the {@link Spelling} of each
 * value with commas, and take the first digits of the MD5. For one thread.
 *
 * <p>The source only sends its rows, since OceanBase takes longer to hash them than to send them. It sends
 * them as text, so that a fault in the binary rows of a snapshot cannot repeat itself here.
 */
final class RowHasher implements PageReader.RowFunction<RowHasher.Row> {
    /** The most hex digits that fit a BIGINT. */
    private static final int HEX_DIGITS = 15;

    /** @param spelledKey the part of the hashed text that decides the row's bucket */
    record Row(RowKey key, byte[] spelledKey, long hash) {
        @SuppressWarnings(
                "deprecation") // MD5 is what every version of Doris has, and it guards against accidents only.
        int bucket(int buckets) {
            return buckets == 1
                    ? 0
                    : (int) (number(Hashing.md5().hashBytes(spelledKey).asBytes()) % buckets);
        }
    }

    private final int keyColumns;
    private final List<String> sourceExpressions;
    private final List<Spelling> spellings;
    private final List<String> inDoris;
    private final LineBuffer text = new LineBuffer(1024);
    private final MessageDigest md5;

    RowHasher(TableMapping mapping, Fingerprint fingerprint) {
        keyColumns = mapping.keyColumns().size();
        sourceExpressions = mapping.sourceColumns().stream()
                .map(fingerprint::sourceExpression)
                .toList();
        spellings = mapping.sourceColumns().stream()
                .map(column -> Spelling.of(column, mapping, fingerprint))
                .toList();
        Stream<String> values = IntStream.range(0, spellings.size())
                .mapToObj(i -> spellings
                        .get(i)
                        .inDoris(Quoting.name(mapping.mirroredColumns().get(i).name())));
        inDoris = (mapping.model().keyless() ? Stream.concat(values, Stream.of(Quoting.name(RowHash.HASH))) : values)
                .toList();
        try {
            md5 = MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** What to select from the source, for the cells of {@link #of}. */
    List<String> sourceExpressions() {
        return sourceExpressions;
    }

    @Override
    public Row of(RowKey key, byte[] bytes, Cells cells) {
        text.truncate(0);
        spell(0, keyColumns, bytes, cells);
        byte[] spelledKey = Arrays.copyOf(text.array(), text.size());
        spell(keyColumns, spellings.size(), bytes, cells);
        return new Row(key, spelledKey, hashOfText());
    }

    @Override
    public List<Row> newPage() {
        return new PackedRows();
    }

    /** Begins the hash of a row of a table that has no key. */
    void begin(byte[] bytes, Cells cells) {
        text.truncate(0);
        spell(0, spellings.size(), bytes, cells);
    }

    /** Ends that hash with the {@link RowHash} under which Doris should hold the row. */
    long endWith(String rowHash) {
        text.append(',');
        text.append(rowHash.getBytes(US_ASCII));
        return hashOfText();
    }

    private long hashOfText() {
        md5.update(text.array(), 0, text.size());
        return number(md5.digest());
    }

    private void spell(int from, int to, byte[] bytes, Cells cells) {
        for (int i = from; i < to; i++) {
            if (i > 0) {
                text.append(',');
            }
            spellings.get(i).write(bytes, cells.offset(i), cells.length(i), text);
        }
    }

    private static long number(byte[] md5) {
        return Longs.fromByteArray(md5) >>> (Long.SIZE - 4 * HEX_DIGITS);
    }

    /** A LARGEINT, so that Doris's sum of them does not overflow. */
    String hashInDoris() {
        return numberInDoris(inDoris.size(), "LARGEINT");
    }

    String bucketInDoris(int buckets) {
        return numberInDoris(keyColumns, "BIGINT") + " % " + buckets;
    }

    private String numberInDoris(int columns, String type) {
        String joined = inDoris.stream().limit(columns).collect(Collectors.joining(", ", "CONCAT_WS(',', ", ")"));
        return "CAST(CONV(SUBSTRING(MD5(" + joined + "), 1, " + HEX_DIGITS + "), 16, 10) AS " + type + ")";
    }
}
