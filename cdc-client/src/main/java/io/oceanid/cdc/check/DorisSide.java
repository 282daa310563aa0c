package io.oceanid.cdc.check;

import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import io.oceanid.cdc.keys.DorisRows;
import io.oceanid.cdc.keys.PrintedKeys;
import io.oceanid.source.snapshot.KeyBound;
import io.oceanid.source.snapshot.PlainReader;
import io.oceanid.source.snapshot.Split;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.DorisType;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableMapping;
import io.oceanid.types.sql.Quoting;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a Doris table for a comparison: digests, pages of keys in its own order, and rows by key. */
final class DorisSide {
    static final Split WHOLE_TABLE = new Split(null, null);

    /** The fingerprint of a key that Doris has in several places. It equals no real row's fingerprint. */
    private static final HashCode DOUBLED = HashCode.fromBytes(new byte[1]);

    private final DorisRows doris;
    private final TableMapping mapping;
    private final Fingerprint fingerprint;
    private final RowHasher hasher;
    private final List<DorisColumn> keys;
    private final String keyNames;
    private volatile boolean digestFailed;

    DorisSide(DorisRows doris, TableMapping mapping, Fingerprint fingerprint, RowHasher hasher) {
        this.doris = doris;
        this.mapping = mapping;
        this.fingerprint = fingerprint;
        this.hasher = hasher;
        keys = doris.keyColumns();
        keyNames = keys.stream().map(key -> Quoting.name(key.name())).collect(Collectors.joining(", "));
    }

    List<DorisColumn> keyColumns() {
        return keys;
    }

    /**
     * Whether Doris can compare its keys with a bound of the source. If it took one of the values for NULL, the rows
     * beside the bound would be in no range.
     */
    boolean canCompareWith(@Nullable KeyBound bound) {
        return bound == null || PlainReader.keyOf(mapping, bound.values()).isPresent();
    }

    /** Empty if no source row can have the key that Doris prints as these texts. */
    Optional<KeyBound> boundAt(List<String> texts) {
        return PlainReader.keyOf(mapping, texts).map(key -> new KeyBound(List.copyOf(PrintedKeys.of(mapping, key))));
    }

    /** True for a key of numbers and times, unless the bound says that the source's index descends. */
    boolean surelyOrdersLikeTheSource(KeyBound bound) {
        return bound.values().size() == keys.size()
                && keys.stream()
                        .allMatch(key -> PrintedKeys.numeric(key)
                                || key.type().kind() == DorisType.Kind.DATE
                                || key.type().kind() == DorisType.Kind.DATETIME);
    }

    /** Empty once Doris has failed to compute one, as for lack of memory or time. The check can do without. */
    Optional<Digest> digest(Split range, int buckets) {
        if (digestFailed) {
            return Optional.empty();
        }
        String bucket = buckets == 1 ? "0" : hasher.bucketInDoris(buckets);
        Digest digest = new Digest(buckets);
        digestFailed = !doris.trySelect(
                "SELECT " + bucket + ", COUNT(*), SUM(" + hasher.hashInDoris() + ")" + doris.from(within(range))
                        + (buckets == 1 ? "" : " GROUP BY " + bucket),
                digest::addPrinted);
        return digestFailed ? Optional.empty() : Optional.of(digest);
    }

    /**
     * Streams a random share of the keys beyond a bound, in Doris's order.
     *
     * @return false if Doris failed to give them all
     */
    boolean sampleKeys(@Nullable KeyBound after, double share, int limit, Consumer<List<String>> each) {
        String chosen = " AND RAND() < " + BigDecimal.valueOf(share).toPlainString();
        return canCompareWith(after)
                && doris.trySelect(
                        "SELECT " + keyNames + doris.from(within(new Split(after, null)) + chosen) + " ORDER BY "
                                + keyNames + " LIMIT " + limit,
                        row -> each.accept(doris.key(row)));
    }

    /** Streams the keys in some buckets of a range. The query stays open meanwhile, so the consumer must not wait. */
    void keysIn(Split range, Digest.Buckets buckets, Consumer<List<String>> each) {
        String listed = buckets.numbers().stream().mapToObj(Integer::toString).collect(Collectors.joining(", "));
        doris.selectSlowly(
                "SELECT " + keyNames
                        + doris.from(within(range) + " AND " + hasher.bucketInDoris(buckets.outOf()) + " IN (" + listed
                                + ")"),
                row -> each.accept(doris.key(row)));
    }

    /** @param after the last key of the page before; empty for the first */
    List<List<String>> keysAfter(List<String> after, int limit) {
        return keysAfter(after, 0, limit);
    }

    List<List<String>> keysAfter(List<String> after, long skipped, int limit) {
        return keys(WHOLE_TABLE, after, keyNames + " LIMIT " + limit + (skipped == 0 ? "" : " OFFSET " + skipped));
    }

    List<List<String>> keysAfter(Split range, List<String> after, int limit) {
        return keys(range, after, keyNames + " LIMIT " + limit);
    }

    /** The highest keys, in ascending order. */
    List<List<String>> lastKeys(int limit) {
        String descending =
                keys.stream().map(key -> Quoting.name(key.name()) + " DESC").collect(Collectors.joining(", "));
        return Lists.reverse(keys(WHOLE_TABLE, List.of(), descending + " LIMIT " + limit));
    }

    private List<List<String>> keys(Split range, List<String> after, String orderAndLimit) {
        String condition = within(range) + (after.isEmpty() ? "" : " AND " + above(after));
        List<List<String>> page = new ArrayList<>();
        doris.select(
                "SELECT " + keyNames + doris.from(condition) + " ORDER BY " + orderAndLimit,
                row -> page.add(doris.key(row)));
        return page;
    }

    /** The rows between two of the source's bounds, in Doris's order. */
    private String within(Split range) {
        List<String> conditions = new ArrayList<>(
                keys.stream().map(key -> compared(key) + " IS NOT NULL").toList());
        List<String> after = values(range.after());
        List<String> upTo = values(range.upTo());
        if (!after.isEmpty()) {
            conditions.add(above(after));
        }
        if (!upTo.isEmpty()) {
            conditions.add("NOT " + above(upTo));
        }
        // Doris's indexes do not serve an OR, so the range is said again for each column that it confines.
        for (int i = 0; i < keys.size() && keys.size() > 1; i++) {
            if (!after.isEmpty()) {
                conditions.add(doris.compare(i, " >= ", after));
            }
            if (!upTo.isEmpty()) {
                conditions.add(doris.compare(i, " <= ", upTo));
            }
            if (after.isEmpty() || upTo.isEmpty() || !after.get(i).equals(upTo.get(i))) {
                break;
            }
        }
        return String.join(" AND ", conditions);
    }

    private static List<String> values(@Nullable KeyBound bound) {
        return bound == null ? List.of() : bound.values();
    }

    private String above(List<String> key) {
        return IntStream.range(0, keys.size())
                .mapToObj(last -> IntStream.rangeClosed(0, last)
                        .mapToObj(i -> doris.compare(i, i == last ? " > " : " = ", key))
                        .collect(Collectors.joining(" AND ", "(", ")")))
                .collect(Collectors.joining(" OR ", "(", ")"));
    }

    /**
     * Streams the keys that lie in no range. A table that a user made may allow NULL in its key. It may also hold a
     * number's column as text, and Doris then compares a word in it as if it were NULL.
     */
    void keysOutsideRanges(Consumer<List<@Nullable String>> each) {
        String outside = keys.stream().map(key -> compared(key) + " IS NULL").collect(Collectors.joining(" OR "));
        doris.selectSlowly("SELECT " + keyNames + doris.from(outside), each);
    }

    /** An expression that is NULL where Doris cannot compare the column with a bound. */
    private static String compared(DorisColumn key) {
        return PrintedKeys.numeric(key) ? "(" + Quoting.name(key.name()) + " > 0)" : Quoting.name(key.name());
    }

    Map<RowKey, HashCode> rows(Collection<RowKey> wanted) {
        Map<RowKey, HashCode> rows = new HashMap<>();
        doris.read(
                wanted,
                fingerprint.dorisExpressions(),
                (key, cells) -> rows.merge(key, fingerprint.ofDoris(cells), (one, other) -> DOUBLED));
        return rows;
    }
}
