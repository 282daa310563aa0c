package io.oceanid.cdc.checkpoint;

import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.TableModel;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A {@link TableState} being changed. */
public final class TableDraft {
    public final String name;
    public final String target;
    public Phase phase;
    public @Nullable TableModel model;
    public @Nullable BinlogPosition position;
    public @Nullable SnapshotProgress snapshot;
    public boolean settling;
    public @Nullable List<String> partitions;
    public final List<String> excluded;
    public List<String> lacking;
    public boolean partial;
    public Ownership ownership;
    public @Nullable String targetId;
    public final Set<String> fed;
    public boolean snapshotted;
    public @Nullable String shadow;
    public final List<Intent> intents;
    public String reason;
    public String difference;
    public String question;
    public long cascades;
    public long hiddenCascades;
    public String lastCheck;
    public @Nullable CheckResult check;
    public Counters counters;
    final List<AppliedChange> applied = new ArrayList<>();

    TableDraft(TableState base) {
        name = base.name();
        target = base.target();
        phase = base.phase();
        model = base.model();
        position = base.position();
        snapshot = base.snapshot();
        settling = base.settling();
        partitions = base.partitions();
        excluded = new ArrayList<>(base.excluded());
        lacking = base.lacking();
        partial = base.partial();
        ownership = base.ownership();
        targetId = base.targetId();
        fed = new LinkedHashSet<>(base.fed());
        snapshotted = base.snapshotted();
        shadow = base.shadow();
        intents = new ArrayList<>(base.intents());
        reason = base.reason();
        difference = base.difference();
        question = base.question();
        cascades = base.cascades();
        hiddenCascades = base.hiddenCascades();
        lastCheck = base.lastCheck();
        check = base.check();
        counters = base.counters();
    }

    /** Takes the table out of its snapshot or stream, forgetting all that held only there. */
    public void leave(Phase next, String why) {
        phase = next;
        reason = why;
        position = null;
        snapshot = null;
        settling = false;
        partitions = null;
        lacking = List.of();
        partial = false;
        // A swap that may have been sent has to be seen through, or the job would not know its own table.
        intents.removeIf(intent -> intent.action() != Intent.Action.SWAP);
    }

    /** Adds to the job's list of changes that Doris has carried out. */
    public void applied(String what) {
        applied.add(new AppliedChange(System.currentTimeMillis(), name, what));
    }

    public void feeds(List<DorisColumn> columns) {
        columns.forEach(column -> fed.add(column.name()));
    }

    public void loaded(Counters more) {
        counters = counters.plus(more);
        partial |= !lacking.isEmpty() && more.rows() > 0;
    }

    public TableState state() {
        return new TableState(
                name,
                target,
                phase,
                model,
                position,
                snapshot,
                settling,
                partitions,
                List.copyOf(excluded),
                lacking,
                partial,
                ownership,
                targetId,
                List.copyOf(fed),
                snapshotted,
                shadow,
                List.copyOf(intents),
                reason,
                difference,
                question,
                cascades,
                hiddenCascades,
                lastCheck,
                check,
                counters);
    }
}
