package io.oceanid.cdc.simulator;

import com.google.common.collect.Lists;
import io.oceanid.cdc.decide.DdlHistory;
import io.oceanid.cdc.decide.Question;
import io.oceanid.cdc.decide.SourceTables;
import io.oceanid.cdc.state.TableId;
import io.oceanid.schema.TableChange;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.types.Dialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The source database: its tables and its log. */
final class Source {
    static final String DATABASE = "shop";

    /** The first job reads both databases, so its shards and its renames cross between them. */
    static final String DATABASES = "shop(_2)?";

    private static final List<String> IN_SECOND_DATABASE = List.of("spare", "shard_2");

    static final List<String> PLAIN = List.of("orders", "items", "spare");

    /** The first job merges these into one Doris table. Unless {@link #sharded}, they never hold the same key for long. */
    static final List<String> SHARDS = List.of("shard_1", "shard_2");

    /** The second job's only table. No other has its keys. */
    static final String GUEST = "guest";

    final Log log;
    final Dialect dialect;

    /** Whether the first job keeps the keys of its merged tables apart, by {@code _source}. */
    final boolean sharded;

    /** Whether tables can come to have no key. */
    final boolean mayLoseKeys;

    final List<SourceTable> tables;

    private final Scheduler scheduler;
    private final List<SourceTable> favourites;

    Source(Scheduler scheduler, Runnable logGrew) {

        dialect = scheduler.pick(List.of(Dialect.OCEANBASE, Dialect.MYSQL_8));
        sharded = scheduler.percent(60);
        mayLoseKeys = scheduler.percent(30);
        log = new Log(scheduler, dialect == Dialect.OCEANBASE, logGrew);
        tables = Stream.concat(
                        Stream.concat(PLAIN.stream(), SHARDS.stream()).map(name -> new SourceTable(name, 0, 6)),
                        Stream.of(new SourceTable(GUEST, 6, 2)))
                .toList();
        this.scheduler = scheduler;
        favourites = Lists.transform(
                scheduler.pick(List.of(
                        List.of("orders"), List.of("orders", GUEST), PLAIN, SHARDS, List.of(SHARDS.get(0), GUEST))),
                this::table);
    }

    /** Most of a seed's changes go to a few tables, so that one comes before the job is done with another. */
    SourceTable anyTable() {
        return scheduler.pick(scheduler.percent(65) ? favourites : tables);
    }

    SourceTable table(String name) {
        for (SourceTable table : tables) {
            if (table.name.equals(name)) {
                return table;
            }
        }
        throw new IllegalArgumentException(name);
    }

    static TableId id(String table) {
        return new TableId(IN_SECOND_DATABASE.contains(table) ? "shop_2" : DATABASE, table);
    }

    SourceTable table(TableId id) {
        return table(id.name());
    }

    SourceTables catalog() {
        Map<TableId, CatalogTable> found = new HashMap<>();
        Set<TableId> locked = new HashSet<>();
        for (SourceTable table : tables) {
            if (table.exists() && table.lock == SourceTable.Lock.EXCLUSIVE) {
                locked.add(table.id);
            } else {
                table.inCatalog().ifPresent(known -> found.put(table.id, known));
            }
        }
        return new SourceTables(found, locked);
    }

    /** What a catalog whose times are right shows. */
    Set<TableId> unaltered(Question.UnalteredSince since) {
        DdlHistory history = history(new Question.ScanDdl(since.offset(), since.until(), false));
        return history.entries().isEmpty()
                ? tables.stream().map(table -> table.id).collect(Collectors.toSet())
                : Set.of();
    }

    /** What {@code DdlScan} finds. */
    DdlHistory history(Question.ScanDdl range) {
        int offset = log.indexOf(range.offset());
        if (!range.whole() && log.fileIndexOf(range.offset()) < log.oldest()) {
            throw Log.purged(range.offset());
        }
        DdlHistory history = new DdlHistory(new HashMap<>(), new HashMap<>(), new HashSet<>());
        for (int index = range.whole() ? log.oldest() : offset; index < log.indexOf(range.until()); index++) {
            for (Log.Item item : log.get(index).items()) {
                if (item instanceof Log.Statement statement) {
                    for (TableChange change : statement.changes()) {
                        add(history, new DdlHistory.Entry(change, index >= offset), log.streamed(log.at(0), index + 1));
                    }
                }
            }
        }
        return history;
    }

    private static void add(DdlHistory history, DdlHistory.Entry entry, BinlogPosition after) {
        TableChange change = entry.change();
        if (change instanceof TableChange.Truncated || change instanceof TableChange.Written) {
            return;
        } else if (change instanceof TableChange.Renamed renamed) {
            history.entries()
                    .computeIfAbsent(TableId.of(renamed.newName()), any -> new ArrayList<>())
                    .add(entry);
        }
        List<DdlHistory.Entry> known =
                history.entries().computeIfAbsent(TableId.of(change.name()), any -> new ArrayList<>());
        if (change instanceof TableChange.Created) {
            if (!known.isEmpty()) {
                history.replaced().add(TableId.of(change.name()));
            }
            known.clear();
            history.createdAt().put(TableId.of(change.name()), after);
        }
        known.add(entry);
    }
}
