package io.oceanid.cdc.read;

import io.oceanid.cdc.decide.DdlHistory;
import io.oceanid.cdc.decide.Facts;
import io.oceanid.cdc.decide.Question;
import io.oceanid.cdc.decide.StartPoint;
import io.oceanid.cdc.spec.TableScope;
import io.oceanid.cdc.state.TableId;
import io.oceanid.source.AccessDenied;
import io.oceanid.source.Probe;
import io.oceanid.source.Source;
import io.oceanid.source.TableLocked;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.snapshot.DateSpan;
import io.oceanid.source.snapshot.PlainReader;
import io.oceanid.source.snapshot.Split;
import io.oceanid.types.Failure;
import io.oceanid.types.TableMapping;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Answers the decider's questions about the source. Thread-safe. */
public final class SourceFacts implements Facts {
    private final Source source;
    private final Binlog binlog;
    private final CatalogReader catalog;
    private final TableScope scope;

    /** All the feeds of a job that starts at an old offset ask the same, and the past does not change. */
    private final Map<Question.ScanDdl, DdlHistory> scans = new ConcurrentHashMap<>();

    private final Map<Question.UnalteredSince, Set<TableId>> unaltered = new ConcurrentHashMap<>();

    public SourceFacts(Source source, Binlog binlog, CatalogReader catalog, TableScope scope) {
        this.source = source;
        this.binlog = binlog;
        this.catalog = catalog;
        this.scope = scope;
    }

    @Override
    @SuppressWarnings("unchecked") // Each branch gives the type that its question declares.
    public <T> T ask(Question<T> question) {
        return (T) answer(question);
    }

    private Object answer(Question<?> question) {
        if (question instanceof Question.TakeStartPoint) {
            return StartPoint.between(catalog.read(), binlog.lowWatermark(), catalog.read());
        } else if (question instanceof Question.ListTables) {
            return catalog.readAll();
        } else if (question instanceof Question.ListViews) {
            return catalog.views();
        } else if (question instanceof Question.SourceAccount) {
            return Probe.of(source).account();
        } else if (question instanceof Question.LowWatermark) {
            return binlog.lowWatermark();
        } else if (question instanceof Question.Resolve resolve) {
            return binlog.resolve(resolve.offset());
        } else if (question instanceof Question.SourceTable table) {
            return catalog.table(table.table(), table.afterReplay());
        } else if (question instanceof Question.Summarize summarize) {
            return catalog.summary(summarize.tables());
        } else if (question instanceof Question.DaysCovered days) {
            return DateSpan.days(source, days.table(), days.column());
        } else if (question instanceof Question.CompareRows rows) {
            return catalog.compareRows(rows.partitions(), rows.table());
        } else if (question instanceof Question.UnalteredSince since) {
            return unaltered.computeIfAbsent(
                    since, first -> DdlScan.unaltered(binlog, source.dialect(), scope, catalog.alteredMicros(), first));
        } else if (question instanceof Question.ScanDdl scan) {
            return scans.computeIfAbsent(scan, first -> DdlScan.run(binlog, source.dialect(), scope, first));
        }
        return isLocked(((Question.IsLocked) question).table());
    }

    /**
     * Whether the table cannot be read for now. Any other failure is left to the read that follows, which handles it
     * properly.
     */
    private boolean isLocked(TableMapping table) {
        try {
            new PlainReader(source, table, List.of()).read(new Split(null, null), 1, row -> {});
            return false;
        } catch (Failure failure) {
            return failure instanceof TableLocked || failure instanceof AccessDenied;
        }
    }
}
