package io.oceanid.cdc.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The number of rows and the sum of their hashes, for each of several buckets. A row's key decides its bucket.
 *
 * <p>A hash is 60 bits of the MD5 of the whole row, key included. So two errors do not cancel out, as they can in a
 * sum of CRCs or of single values: a bucket with other rows has the same sum with a chance of one in 2^60.
 */
final class Digest {
    private final long[] counts;

    /** Modulo 2^64. */
    private final long[] sums;

    Digest(int buckets) {
        counts = new long[buckets];
        sums = new long[buckets];
    }

    void add(RowHasher.Row row) {
        add(row.bucket(counts.length), 1, row.hash());
    }

    /** Adds a row of Doris's answer: a bucket, its rows and their sum. The last two may be NULL if there are no rows. */
    void addPrinted(List<@Nullable String> cells) {
        add(
                Integer.parseInt(requireNonNull(cells.get(0))),
                Long.parseLong(requireNonNullElse(cells.get(1), "0")),
                new BigInteger(requireNonNullElse(cells.get(2), "0")).longValue());
    }

    void add(int bucket, long rows, long sum) {
        counts[bucket] += rows;
        sums[bucket] += sum;
    }

    long rows() {
        return Arrays.stream(counts).sum();
    }

    /** @param other has as many buckets */
    Buckets differingFrom(Digest other) {
        BitSet differing = new BitSet();
        for (int bucket = 0; bucket < counts.length; bucket++) {
            differing.set(bucket, counts[bucket] != other.counts[bucket] || sums[bucket] != other.sums[bucket]);
        }
        return new Buckets(differing, counts.length);
    }

    /** Some of a digest's buckets. */
    record Buckets(BitSet numbers, int outOf) {
        /** Up to this share of the rows, looking them up by key costs less than reading all. */
        private static final int FEW_IS_ONE_IN = 8;

        boolean isEmpty() {
            return numbers.isEmpty();
        }

        boolean areFew() {
            return numbers.cardinality() <= outOf / FEW_IS_ONE_IN;
        }

        boolean hold(RowHasher.Row row) {
            return numbers.get(row.bucket(outOf));
        }
    }
}
