package io.oceanid.cdc.check;

import static java.util.Objects.requireNonNull;

import io.oceanid.cdc.keys.DorisRows;
import io.oceanid.source.snapshot.PlainReader;
import io.oceanid.types.Failure;
import io.oceanid.types.RowHash;
import io.oceanid.types.RowKey;
import io.oceanid.types.TableMapping;
import io.oceanid.types.sql.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads, in pages and in the order of their {@link RowHash}, the Doris rows of a table that has no key. */
final class HashedRows {
    private static final String HASH = Quoting.name(RowHash.HASH);
    private static final String NUMBER = Quoting.name(RowHash.NUMBER);

    /** @param fingerprint 0 unless values are compared */
    record Row(String hash, long number, RowKey key, long fingerprint) {
        /** Against a text of hex digits, any other sorts alike here and in Doris. */
        boolean isAfter(String otherHash, long otherNumber) {
            int order = hash.compareTo(otherHash);
            return order > 0 || (order == 0 && number > otherNumber);
        }
    }

    private final DorisRows doris;
    private final TableMapping mapping;
    private final Fingerprint fingerprint;

    HashedRows(DorisRows doris, TableMapping mapping, Fingerprint fingerprint) {
        this.doris = doris;
        this.mapping = mapping;
        this.fingerprint = fingerprint;
    }

    /** @param last of the page before; null for the first */
    List<Row> after(@Nullable Row last, boolean withValues, int limit) {
        String selected = Stream.of(
                        Stream.of(HASH, NUMBER),
                        doris.keyColumns().stream().map(key -> Quoting.name(key.name())),
                        withValues ? fingerprint.dorisExpressions().stream() : Stream.<String>empty())
                .flatMap(names -> names)
                .collect(Collectors.joining(", "));
        String hash = Quoting.string(last == null ? "" : last.hash());
        String condition = HASH + " >= " + hash + " AND " + NUMBER + " IS NOT NULL"
                + (last == null ? "" : " AND (" + HASH + " > " + hash + " OR " + NUMBER + " > " + last.number() + ")");
        List<Row> page = new ArrayList<>();
        doris.select(
                "SELECT " + selected + doris.from(condition) + " ORDER BY " + HASH + ", " + NUMBER + " LIMIT " + limit,
                cells -> page.add(row(cells, withValues)));
        return page;
    }

    /**
     * Empty if Doris fails to compute it. The rows of a hash are not counted unless they have the numbers from 1 up, so
     * a wrong number spoils the digest too.
     */
    Optional<Digest> digest(RowHasher hasher) {
        String numbered = "COUNT(" + NUMBER + ")";
        String byHash = "SELECT IF(MIN(" + NUMBER + ") = 1 AND MAX(" + NUMBER + ") = " + numbered + ", " + numbered
                + ", 0) AS counted, SUM(" + hasher.hashInDoris() + ") AS summed" + doris.from("TRUE") + " GROUP BY "
                + HASH;
        Digest digest = new Digest(1);
        return doris.trySelect("SELECT 0, SUM(counted), SUM(summed) FROM (" + byHash + ") by_hash", digest::addPrinted)
                ? Optional.of(digest)
                : Optional.empty();
    }

    private Row row(List<@Nullable String> cells, boolean withValues) {
        String hash = requireNonNull(cells.get(0));
        long number = Long.parseLong(requireNonNull(cells.get(1)));
        List<@Nullable String> rest = cells.subList(RowHash.COLUMNS.size(), cells.size());
        RowKey keyRest = PlainReader.keyOf(mapping, doris.key(rest))
                .orElseThrow(() -> Failure.needsPerson("Doris holds a key that table "
                        + mapping.model().qualifiedName() + " cannot, under " + RowHash.HASH + " " + hash
                        + ". Delete that row in Doris, then RESUME JOB."));
        return new Row(
                hash,
                number,
                RowHash.key(hash, number, keyRest.bytes()),
                withValues
                        ? fingerprint
                                .ofDoris(rest.subList(doris.keyColumns().size(), rest.size()))
                                .asLong()
                        : 0);
    }
}
