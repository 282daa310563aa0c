package io.oceanid.cdc.format;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static io.oceanid.cdc.format.Convert.each;
import static io.oceanid.cdc.format.Convert.ifPresent;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.oceanid.cdc.state.Shape;
import io.oceanid.cdc.state.Splits;
import io.oceanid.cdc.state.Stage;
import io.oceanid.source.catalog.Traits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Stage} in format 2. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "is")
@JsonSubTypes({
    @JsonSubTypes.Type(name = "PENDING", value = StoredStage.StoredPending.class),
    @JsonSubTypes.Type(name = "COPYING", value = StoredStage.StoredCopying.class),
    @JsonSubTypes.Type(name = "FOLLOWING", value = StoredStage.StoredFollowing.class),
    @JsonSubTypes.Type(name = "OUT", value = StoredStage.StoredOut.class)
})
sealed interface StoredStage {
    Stage live();

    static StoredStage of(Stage stage) {
        if (stage instanceof Stage.Pending pending) {
            return new StoredPending(pending.reason(), ifPresent(pending.model(), StoredModel::of));
        }
        if (stage instanceof Stage.Copying copying) {
            return new StoredCopying(
                    copying.reason(),
                    StoredShape.of(copying.shape()),
                    StoredPosition.of(copying.from()),
                    StoredSplits.of(copying.splits()));
        }
        if (stage instanceof Stage.Following following) {
            return new StoredFollowing(
                    following.reason(),
                    StoredShape.of(following.shape()),
                    StoredFeedPosition.of(following.feedPosition()),
                    EnumNames.GOAL.of(following.goal()),
                    ifPresent(following.modelAt(), StoredPosition::of),
                    ifPresent(following.unscannedUntil(), StoredPosition::of));
        }
        Stage.Out out = (Stage.Out) stage;
        return new StoredOut(EnumNames.EXIT.of(out.exit()), out.reason(), ifPresent(out.model(), StoredModel::of));
    }

    record StoredPending(String reason, @Nullable StoredModel model) implements StoredStage {
        @Override
        public Stage live() {
            return new Stage.Pending(reason, ifPresent(model, StoredModel::live));
        }
    }

    record StoredCopying(String reason, StoredShape shape, StoredPosition from, StoredSplits splits)
            implements StoredStage {
        @Override
        public Stage live() {
            return new Stage.Copying(reason, shape.live(), from.live(), splits.live());
        }
    }

    record StoredFollowing(
            String reason,
            StoredShape shape,
            StoredFeedPosition place,
            String goal,
            @Nullable StoredPosition modelAt,
            @JsonInclude(NON_NULL) @Nullable StoredPosition unscannedUntil)
            implements StoredStage {
        @Override
        public Stage live() {
            return new Stage.Following(
                    reason,
                    shape.live(),
                    place.live(),
                    EnumNames.GOAL.live(goal),
                    ifPresent(modelAt, StoredPosition::live),
                    ifPresent(unscannedUntil, StoredPosition::live));
        }
    }

    record StoredOut(String exit, String reason, @Nullable StoredModel model) implements StoredStage {
        @Override
        public Stage live() {
            return new Stage.Out(EnumNames.EXIT.live(exit), reason, ifPresent(model, StoredModel::live));
        }
    }

    record StoredShape(
            StoredModel model,
            @Nullable List<String> partitions,
            List<String> lacking,
            boolean partial,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            StoredTraits traits) {
        static StoredShape of(Shape shape) {
            return new StoredShape(
                    StoredModel.of(shape.model()),
                    shape.partitions(),
                    shape.lacking(),
                    shape.partial(),
                    StoredTraits.of(shape.traits()));
        }

        Shape live() {
            return new Shape(model.live(), partitions, lacking, partial, traits == null ? Traits.NONE : traits.live());
        }
    }

    record StoredSplits(
            StoredPosition watermark,
            List<StoredSplit> open,
            @Nullable StoredBound cutUpTo,
            boolean allCut,
            long finishedSplits,
            long rows,
            long estimatedRows) {
        static StoredSplits of(Splits splits) {
            return new StoredSplits(
                    StoredPosition.of(splits.watermark()),
                    each(splits.open(), StoredSplit::of),
                    ifPresent(splits.cutUpTo(), StoredBound::of),
                    splits.allCut(),
                    splits.finishedSplits(),
                    splits.rows(),
                    splits.estimatedRows());
        }

        Splits live() {
            return new Splits(
                    watermark.live(),
                    each(open, StoredSplit::live),
                    ifPresent(cutUpTo, StoredBound::live),
                    allCut,
                    finishedSplits,
                    rows,
                    estimatedRows);
        }
    }
}
