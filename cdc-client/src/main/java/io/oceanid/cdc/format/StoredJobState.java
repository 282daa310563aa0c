package io.oceanid.cdc.format;

import static io.oceanid.cdc.format.Convert.each;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.ImmutableMap;
import io.oceanid.cdc.state.AppliedChange;
import io.oceanid.cdc.state.Cursor;
import io.oceanid.cdc.state.JobIdentity;
import io.oceanid.cdc.state.JobState;
import io.oceanid.cdc.state.LabelState;
import io.oceanid.cdc.state.Patterns;
import io.oceanid.cdc.state.Snapshots;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A {@link JobState} in format 2. */
record StoredJobState(
        StoredIdentity identity,
        List<StoredCursor> cursors,
        StoredLabels labels,
        long shadowsMade,
        StoredSnapshots snapshots,
        StoredCounters counters,
        List<StoredChange> changes) {
    static StoredJobState of(JobState job) {
        return new StoredJobState(
                StoredIdentity.of(job.identity()),
                job.cursors().entrySet().stream()
                        .sorted(Map.Entry.comparingByKey())
                        .map(cursor -> StoredCursor.of(cursor.getKey(), cursor.getValue()))
                        .toList(),
                StoredLabels.of(job.labels()),
                job.shadowsMade(),
                StoredSnapshots.of(job.snapshots()),
                StoredCounters.of(job.counters()),
                each(job.changes(), StoredChange::of));
    }

    JobState live() {
        return new JobState(
                identity.live(),
                cursors.stream().collect(ImmutableMap.toImmutableMap(StoredCursor::number, StoredCursor::live)),
                labels.live(),
                shadowsMade,
                snapshots.live(),
                counters.live(),
                each(changes, StoredChange::live));
    }

    record StoredIdentity(
            String key,
            String zone,
            boolean sourceIgnoresCase,
            boolean dorisIgnoresCase,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            StoredPatterns patterns,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            List<StoredZone> formerZones) {
        static StoredIdentity of(JobIdentity identity) {
            List<StoredZone> former = identity.formerZones().entrySet().stream()
                    .sorted(Map.Entry.comparingByKey())
                    .map(entry -> new StoredZone(StoredTableId.of(entry.getKey()), entry.getValue()))
                    .toList();
            return new StoredIdentity(
                    identity.key(),
                    identity.zone(),
                    identity.sourceIgnoresCase(),
                    identity.dorisIgnoresCase(),
                    StoredPatterns.of(identity.patterns()),
                    former.isEmpty() ? null : former);
        }

        JobIdentity live() {
            return new JobIdentity(
                    key,
                    zone,
                    sourceIgnoresCase,
                    dorisIgnoresCase,
                    patterns == null ? Patterns.NONE : patterns.live(),
                    formerZones == null
                            ? Map.of()
                            : formerZones.stream()
                                    .collect(ImmutableMap.toImmutableMap(
                                            former -> former.table().live(), StoredZone::zone)));
        }
    }

    record StoredPatterns(List<String> databaseNames, List<String> databasePatterns, List<String> tablePatterns) {
        static @Nullable StoredPatterns of(Patterns patterns) {
            return patterns.equals(Patterns.NONE)
                    ? null
                    : new StoredPatterns(
                            patterns.databaseNames(),
                            patterns.databasePatterns(),
                            patterns.tablePatterns().stream().sorted().toList());
        }

        Patterns live() {
            return new Patterns(databaseNames, databasePatterns, Set.copyOf(tablePatterns));
        }
    }

    record StoredZone(StoredTableId table, String zone) {}

    record StoredCursor(int number, StoredPosition position, StoredMoment caughtUp) {
        static StoredCursor of(int number, Cursor cursor) {
            return new StoredCursor(number, StoredPosition.of(cursor.position()), StoredMoment.of(cursor.caughtUp()));
        }

        Cursor live() {
            return new Cursor(position.live(), caughtUp.live());
        }
    }

    record StoredLabels(long run, List<Long> next, int reach, List<StoredWatched> watched, long repairAtMillis) {
        static StoredLabels of(LabelState labels) {
            return new StoredLabels(
                    labels.run(),
                    labels.next(),
                    labels.reach(),
                    each(labels.watched(), StoredWatched::of),
                    labels.repairAtMillis());
        }

        LabelState live() {
            return new LabelState(run, next, reach, each(watched, StoredWatched::live), repairAtMillis);
        }
    }

    /** @param withOthers true, or absent if the label was taken alone */
    record StoredWatched(
            String label,
            long transaction,
            boolean inOrder,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Boolean withOthers,

            long untilMillis) {
        static StoredWatched of(LabelState.Watched watched) {
            return new StoredWatched(
                    watched.label(),
                    watched.transaction(),
                    watched.inOrder(),
                    watched.alone() ? null : true,
                    watched.untilMillis());
        }

        LabelState.Watched live() {
            return new LabelState.Watched(label, transaction, inOrder, withOthers == null, untilMillis);
        }
    }

    record StoredSnapshots(boolean oneInstant, long scn, String lastSplits) {
        static StoredSnapshots of(Snapshots snapshots) {
            return new StoredSnapshots(snapshots.oneInstant(), snapshots.scn(), snapshots.lastSplits());
        }

        Snapshots live() {
            return new Snapshots(oneInstant, scn, lastSplits);
        }
    }

    record StoredChange(long atMillis, String table, String what) {
        static StoredChange of(AppliedChange change) {
            return new StoredChange(change.atMillis(), change.table(), change.what());
        }

        AppliedChange live() {
            return new AppliedChange(atMillis, table, what);
        }
    }
}
