package io.oceanid.cdc.stream;

import io.oceanid.cdc.Tasks;
import io.oceanid.cdc.Workers;
import io.oceanid.cdc.checkpoint.Ledger;
import io.oceanid.cdc.checkpoint.Phase;
import io.oceanid.cdc.load.Loader;
import io.oceanid.cdc.table.TableServices;
import io.oceanid.schema.DdlParser;
import io.oceanid.source.Source;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.source.catalog.Catalog;
import io.oceanid.source.catalog.ReplacedRows;
import io.oceanid.types.Dialect;

/** Opens the job's streams. */
public final class Streams {
    final Binlog binlog;
    final Ledger ledger;
    final TableServices tables;
    final BatchLoader loader;
    final Workers workers;
    final Tasks tasks;
    final ReplacedRows replacedRows;
    private final Dialect dialect;
    private final DdlFollower follower;
    private final CatalogRefresh refresh;

    public Streams(
            Source source,
            Binlog binlog,
            Ledger ledger,
            TableServices tables,
            Loader loader,
            Workers workers,
            Tasks tasks,
            CatalogRefresh refresh) {
        this.binlog = binlog;
        this.ledger = ledger;
        this.tables = tables;
        this.loader = new BatchLoader(source, binlog, loader, workers);
        this.workers = workers;
        this.tasks = tasks;
        this.dialect = source.dialect();
        this.follower = new DdlFollower(new Catalog(source), dialect, tables);
        this.replacedRows = new ReplacedRows(source);
        this.refresh = refresh;
    }

    /** Opens a stream over every table in a phase: {@link Phase#STREAM} for the main one, or {@link Phase#CATCH_UP}. */
    TableStream open(Phase phase) {
        return new TableStream(
                this,
                phase,
                new Intake(
                        tables.scope(),
                        new DdlParser(dialect),
                        follower,
                        new CascadeChanges(tables.scope(), dialect, refresh),
                        refresh::request),
                refresh);
    }
}
