package io.oceanid.cdc.decide;

import io.oceanid.cdc.state.TableId;
import io.oceanid.types.Failure;

/** Why a reader or a copier could not get a feed's rows into Doris. */
public record FeedFailure(TableId feed, Failure failure, During during) {
    /** What was being done. */
    public enum During {
        /** Reading rows from the source table, or loading them. */
        TRANSFER,
        /** Decoding an event, which would fail again at each replay. */
        DECODING,
        /** Looking for a deleted key in another table that is merged into the same target. */
        LOOKUP,
        /** Waiting for the target's loads. They have not failed, but the reader has gone on without them. */
        WAITING
    }

    /** For a target whose loads are still open. {@link Question.SlowLoads} tells when they have ended. */
    public static FeedFailure slow(TableId feed) {
        return new FeedFailure(
                feed,
                new Failure(
                        Failure.Kind.TRANSIENT,
                        "Table " + feed + " loads slowly, so the others go on without it",
                        null),
                During.WAITING);
    }
}
