package io.oceanid.cdc.state;

import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.types.TableModel;
import org.jspecify.annotations.Nullable;

/** Where a feed is in its life. A {@link Problem} can pause it in any stage. */
public sealed interface Stage {
    /** The table's shape; in a stage without a position, the last one that the job knew, if any. */
    @Nullable
    TableModel model();

    /** Why the feed is out, or is being loaded anew; otherwise empty. */
    String reason();

    /** Whether the feed follows the binlog, with no interrupted copy to make up for. */
    default boolean copyIsComplete() {
        return this instanceof Following following && following.goal() != Goal.COPY_AGAIN;
    }

    /** It needs a model, a position and a Doris table to load. */
    record Pending(String reason, @Nullable TableModel model) implements Stage {}

    /** It has a position, and a shape that holds there. */
    sealed interface Started extends Stage {
        Shape shape();

        Started withShape(Shape next);

        @Override
        default TableModel model() {
            return shape().model();
        }
    }

    /** @param from where the replay begins once the rows are copied */
    record Copying(String reason, Shape shape, BinlogPosition from, Splits splits) implements Started {
        @Override
        public Copying withShape(Shape next) {
            return new Copying(reason, next, from, splits);
        }
    }

    /**
     * It takes its changes from the binlog.
     *
     * @param modelAt after a start at an old offset, the later position at which the model was read; null once the
     *     model is valid at the feed's own position
     * @param unscannedUntil where the model was read, if only the catalog's times show that it was valid at the offset
     */
    record Following(
            String reason,
            Shape shape,
            FeedPosition feedPosition,
            Goal goal,
            @Nullable BinlogPosition modelAt,
            @Nullable BinlogPosition unscannedUntil)
            implements Started {
        @Override
        public Following withShape(Shape next) {
            return new Following(reason, next, feedPosition, goal, modelAt, unscannedUntil);
        }

        public Following at(FeedPosition next) {
            return new Following(reason, shape, next, goal, modelAt, unscannedUntil);
        }
    }

    /** What a following feed has to reach before its next step. */
    enum Goal {
        /** Nothing: it is in step. */
        NONE,
        /** The time at which its copy ended. A shadow is swapped in then. */
        CATCH_UP,
        /** The position after a change that interrupted its copy. It is then copied again over its own rows. */
        COPY_AGAIN
    }

    /** It is not synced. */
    record Out(Exit exit, String reason, @Nullable TableModel model) implements Stage {}

    /** How a feed came to be out. */
    enum Exit {
        /** It cannot be synced, and joins once it can. */
        SKIPPED,
        /** Rebuilding it did not help. It joins once it has another shape, or by RESYNC JOB. */
        STOPPED,
        /** It is gone from the source. */
        DROPPED,
        /** It was taken out of the job's scope. */
        REMOVED,
        /**
         * It has always been excluded. It is a feed only so that a renamed table or a copy of it can be recognised by
         * its columns.
         */
        EXCLUDED,
        /** It looks like an excluded table. It joins only if RESYNC JOB names it. */
        HELD
    }
}
