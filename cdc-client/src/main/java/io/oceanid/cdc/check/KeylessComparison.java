package io.oceanid.cdc.check;

import com.google.common.collect.Maps;
import io.oceanid.cdc.decide.Check;
import io.oceanid.cdc.decide.Check.Difference;
import io.oceanid.cdc.keys.PrintedKeys;
import io.oceanid.cdc.state.CheckCounts;
import io.oceanid.types.RowHash;
import io.oceanid.types.RowKey;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * A rescan or a check of a table without a key. Such a table is only updated by rescans, so a missing or extra row is a
 * fault only if the table has not been written since the last one.
 */
final class KeylessComparison {
    private final Check check;
    private final LiveTable live;
    private final Findings findings = new Findings(RowHash.COLUMNS, CheckCounts.ZERO);

    KeylessComparison(Check check, LiveTable live) {
        this.check = check;
        this.live = live;
    }

    /** @param written whether the binlog has told of a change that no rescan has covered */
    Findings run(KeylessDiff diff, boolean compareValues, BooleanSupplier written) {
        // Digests that differ cost a second scan, so they are tried only where no difference is expected.
        boolean equal = !check.isRescan() && !written.getAsBoolean() && diff.digestsAgree();
        if (!equal) {
            diff.scan(compareValues, false, 0);
        }
        // The scan is ahead of the stream. It is valid only once the stream has caught up and shown no DDL before it.
        live.awaitCaughtUp();
        if (!equal) {
            report(diff, written.getAsBoolean());
        }
        findings.sourceRows = diff.sourceRows();
        findings.targetRows = diff.targetRows();
        return findings;
    }

    private void report(KeylessDiff diff, boolean behind) {
        boolean repair = check.purpose() == Check.Purpose.REPAIR_JOB;
        diff.differences(group -> {
            Map<RowKey, Difference> faults =
                    behind && !repair ? Maps.filterValues(group.keys(), Difference.DIFFERENT::equals) : group.keys();
            Map<RowKey, Difference> reported = check.isRescan() ? group.keys() : faults;
            Set<Difference> repaired = reported.isEmpty() ? Set.of() : live.differing(reported, group.values());
            faults.forEach(
                    (key, kind) -> findings.add(kind, PrintedKeys.of(diff.mapping(), key), repaired.contains(kind)));
        });
        if (behind && !repair && !check.isRescan()) {
            findings.note("The table has no key, and has been written since its last rescan, so only the rows that both"
                    + " sides have were compared. The next rescan loads the others.");
        }
    }
}
