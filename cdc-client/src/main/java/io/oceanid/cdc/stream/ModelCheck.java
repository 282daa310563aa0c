package io.oceanid.cdc.stream;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.oceanid.cdc.checkpoint.Intent;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.checkpoint.TableDraft;
import io.oceanid.cdc.checkpoint.TableState;
import io.oceanid.cdc.table.Remedies;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.binlog.Mark;
import io.oceanid.source.catalog.Catalog;
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.source.catalog.ReplacedRows;
import io.oceanid.source.catalog.ReplacedRows.Finding;
import io.oceanid.source.catalog.ReplacedRows.Kept;
import io.oceanid.source.catalog.ReplacedRows.Replaced;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Confirms tracked models against the catalog. The catalog runs ahead of the stream, so a difference counts only if
 * it is still there, unchanged, when the stream has caught up with the moment it was seen.
 */
final class ModelCheck {
    private record Suspicion(Optional<CatalogTable> seen, Mark mark) {}

    private final Ledger ledger;
    private final Binlog binlog;
    private final Catalog catalog;
    private final ReplacedRows replacedRows;
    private final Remedies remedies;
    private final CatalogRefresh refresh;
    private final Map<String, Suspicion> suspicions = new HashMap<>();

    ModelCheck(
            Ledger ledger,
            Binlog binlog,
            Catalog catalog,
            ReplacedRows replacedRows,
            Remedies remedies,
            CatalogRefresh refresh) {
        this.ledger = ledger;
        this.binlog = binlog;
        this.catalog = catalog;
        this.replacedRows = replacedRows;
        this.remedies = remedies;
        this.refresh = refresh;
    }

    void compare(CatalogRefresh.Reading reading) {
        Supplier<Mark> mark = Suppliers.memoize(binlog::mark);
        Map<String, Kept> learnt = new HashMap<>();
        for (TableState table : ledger.current().tablesIn(Phase.STREAM)) {
            Optional<CatalogTable> seen = Optional.ofNullable(reading.catalog().get(table.name()));
            Suspicion earlier = suspicions.get(table.name());
            if (compare(table, seen) instanceof Kept kept && !kept.doubtful()) {
                suspicions.remove(table.name());
                TableState before = reading.before().tables().get(table.name());
                if (before != null
                        && Objects.equals(before.partitions(), table.partitions())
                        && !Objects.equals(kept.partitions(), table.partitions())) {
                    learnt.put(table.name(), kept);
                }
            } else if (earlier == null || !same(earlier.seen(), seen)) {
                suspicions.put(table.name(), new Suspicion(seen, mark.get()));
            }
        }
        ledger.commit(edit -> learnt.forEach((name, kept) -> note(edit.table(name), kept)));
    }

    /** A doubt is settled as a cascade is, by a check that repairs. */
    static void note(TableDraft table, Kept kept) {
        table.partitions = kept.partitions();
        if (kept.doubtful()) {
            table.cascades++;
        }
    }

    boolean suspects(String table) {
        return suspicions.containsKey(table);
    }

    /** Judges the suspicions that the stream has caught up with. Only at a boundary. */
    void judge(TableStream stream) {
        suspicions.keySet().removeIf(name -> !stream.has(name));
        if (suspicions.isEmpty()) {
            return;
        }
        BinlogPosition position = stream.position();
        for (String name : List.copyOf(suspicions.keySet())) {
            Suspicion suspicion = requireNonNull(suspicions.get(name));
            if (suspicion.mark().progressAt(position) == Mark.Progress.BEHIND) {
                continue;
            }
            suspicions.remove(name);
            Optional<CatalogTable> now = catalog.table(name);
            if (same(suspicion.seen(), now)) {
                Finding finding = compare(ledger.table(name), now);
                if (finding instanceof Replaced replaced) {
                    stream.change(
                            List.of(name),
                            () -> ledger.commitTable(name, table -> distrust(table, replaced.reason(), now)));
                } else if (finding instanceof Kept kept && kept.doubtful()) {
                    ledger.commitTable(name, table -> note(table, kept));
                }
            }
            refresh.request();
        }
    }

    /** For a table that has followed the binlog past the change that cut its snapshot short, if the binlog told it. */
    void reload(TableDraft table) {
        Optional<CatalogTable> now = catalog.table(table.name);
        table.partitions = null;
        if (compare(table.state(), now) instanceof Replaced replaced) {
            distrust(table, replaced.reason(), now);
        } else {
            table.intents.add(Intent.of(Intent.Action.RELOAD));
        }
    }

    private void distrust(TableDraft table, String difference, Optional<CatalogTable> now) {
        if (now.isEmpty()) {
            table.leave(Phase.DROPPED, difference);
            return;
        }
        boolean sameShape = requireNonNull(table.model).sameShape(now.get().model());
        table.partitions = null;
        remedies.rebuild(table, difference, sameShape ? table.model : null);
    }

    private Finding compare(TableState table, Optional<CatalogTable> source) {
        if (source.isEmpty()) {
            return new Replaced("it is gone from the source, or the job's user may no longer read it");
        }
        if (!requireNonNull(table.model()).sameShape(source.get().model())) {
            return new Replaced("its columns or key changed in a way that the binlog did not tell");
        }
        return replacedRows.compare(table.partitions(), source.get());
    }

    private static boolean same(Optional<CatalogTable> one, Optional<CatalogTable> other) {
        if (one.isEmpty() || other.isEmpty()) {
            return one.isEmpty() == other.isEmpty();
        }
        return one.get().sameAs(other.get());
    }
}
