package io.oceanid.cdc.format;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static io.oceanid.cdc.format.Convert.ifPresent;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.oceanid.cdc.state.CheckCounts;
import io.oceanid.cdc.state.CheckHistory;
import io.oceanid.cdc.state.CheckProgress;
import io.oceanid.cdc.state.CheckResult;
import org.jspecify.annotations.Nullable;

/** A {@link CheckHistory} in format 2. */
record StoredChecks(
        String summary,
        @Nullable StoredResult last,
        long scheduledMillis,
        @Nullable StoredProgress progress,
        @JsonInclude(NON_NULL) @Nullable Long nextScanMillis) {
    static StoredChecks of(CheckHistory checks) {
        return new StoredChecks(
                checks.summary(),
                ifPresent(checks.last(), StoredResult::of),
                checks.scheduledMillis(),
                ifPresent(checks.progress(), StoredProgress::of),
                checks.nextScanMillis() == 0 ? null : checks.nextScanMillis());
    }

    CheckHistory live() {
        return new CheckHistory(
                summary,
                ifPresent(last, StoredResult::live),
                scheduledMillis,
                ifPresent(progress, StoredProgress::live),
                nextScanMillis == null ? 0 : nextScanMillis);
    }

    record StoredResult(long atMillis, long missing, long extra, long different, long unrepaired) {
        static StoredResult of(CheckResult result) {
            return new StoredResult(
                    result.atMillis(), result.missing(), result.extra(), result.different(), result.unrepaired());
        }

        CheckResult live() {
            return new CheckResult(atMillis, missing, extra, different, unrepaired);
        }
    }

    record StoredProgress(
            StoredBound upTo,
            @JsonInclude(NON_NULL) @Nullable StoredBound dorisUpTo,
            StoredTally tally) {
        static StoredProgress of(CheckProgress progress) {
            return new StoredProgress(
                    StoredBound.of(progress.upTo()),
                    ifPresent(progress.dorisUpTo(), StoredBound::of),
                    StoredTally.of(progress.tally()));
        }

        CheckProgress live() {
            return new CheckProgress(upTo.live(), ifPresent(dorisUpTo, StoredBound::live), tally.live());
        }
    }

    record StoredTally(
            long sourceRows,
            long targetRows,
            long missing,
            long extra,
            long different,
            long leftMissing,
            long leftWrong) {
        static StoredTally of(CheckCounts tally) {
            return new StoredTally(
                    tally.sourceRows(),
                    tally.targetRows(),
                    tally.missing(),
                    tally.extra(),
                    tally.different(),
                    tally.leftMissing(),
                    tally.leftWrong());
        }

        CheckCounts live() {
            return new CheckCounts(sourceRows, targetRows, missing, extra, different, leftMissing, leftWrong);
        }
    }
}
