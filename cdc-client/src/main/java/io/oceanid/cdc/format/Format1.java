package io.oceanid.cdc.format;

import static io.oceanid.cdc.format.Convert.each;
import static io.oceanid.cdc.format.Convert.ifPresent;

import io.oceanid.cdc.format.Format1Table.Phase;
import io.oceanid.cdc.state.CheckHistory;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.ColumnState;
import io.oceanid.cdc.state.Cursor;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.FeedPosition;
import io.oceanid.cdc.state.Intent;
import io.oceanid.cdc.state.JobIdentity;
import io.oceanid.cdc.state.JobState;
import io.oceanid.cdc.state.KeptRowState;
import io.oceanid.cdc.state.Moment;
import io.oceanid.cdc.state.Problem;
import io.oceanid.cdc.state.Rebuilds;
import io.oceanid.cdc.state.Repairs;
import io.oceanid.cdc.state.Shadow;
import io.oceanid.cdc.state.Shape;
import io.oceanid.cdc.state.Snapshots;
import io.oceanid.cdc.state.Stage;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.Target;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.source.catalog.Traits;
import io.oceanid.types.FormatException;
import io.oceanid.types.TableModel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads a checkpoint of format 1, which had one row for the job and one for each source table. */
public final class Format1 {
    private static final Logger LOG = LoggerFactory.getLogger(Format1.class);

    /** In format 1, a stopped table differs from a skipped one only in that its reason ends with this sentence. */
    private static final String STOPPED = " So does a change to the table's columns.";

    private final Format1Job job;
    private final String database;
    private final List<Feed> feeds = new ArrayList<>();
    private final List<Target> targets = new ArrayList<>();

    private Format1(Format1Job job, String database) {
        this.job = job;
        this.database = database;
    }

    /**
     * @param database the job's source database, which format 1 has only in the job's definition
     * @throws FormatException unless the rows are of format 1
     */
    public static Checkpoint read(byte[] jobRow, List<byte[]> tableRows, String database) {
        var reading = new Format1(StrictJson.read(jobRow, Format1Job.class), database);
        List<Format1Table> tables = tableRows.stream()
                .map(row -> StrictJson.read(row, Format1Table.class))
                .sorted(Comparator.comparing(Format1Table::name))
                .toList();
        tables.stream().collect(Collectors.groupingBy(Format1Table::target)).forEach(reading::addTarget);
        return Checkpoint.of(reading.jobState(tables), reading.feeds, reading.targets);
    }

    private JobState jobState(List<Format1Table> tables) {
        StoredPosition position = job.position();
        // Format 1 does not record whether the caught-up time was confirmed, or only assumed from a quiet binlog.
        Moment caughtUp = job.caughtUpMillis() == 0 ? Moment.NEVER : new Moment(job.caughtUpMillis(), false);
        long scn = tables.stream()
                .flatMap(table -> Stream.ofNullable(
                        table.snapshot() == null
                                ? table.position()
                                : table.snapshot().watermark()))
                .mapToLong(StoredPosition::scn)
                .max()
                .orElse(0);
        return new JobState(
                new JobIdentity(job.key(), job.zone(), job.namesIgnoreCase(), false),
                position == null ? Map.of() : Map.of(Cursor.MAIN, new Cursor(position.live(), caughtUp)),
                job.labels().live(),
                job.shadowsMade(),
                new Snapshots(job.oneInstant(), scn, job.lastSplits()),
                job.counters().live(),
                each(job.changes(), Format1Job.Format1Change::live));
    }

    /**
     * In format 1 each merged table had its own record of their common Doris table. These are combined into one target.
     */
    private void addTarget(String name, List<Format1Table> feeders) {
        Format1Table.Ownership claim = Collections.max(each(feeders, Format1Table::ownership));
        // The id is taken even from a claimant that has left the job, because a claim without an id means a table that
        // is still to be created.
        String dorisId = furthest(
                        feeders,
                        table ->
                                table.targetCreated() != null && (table.phase().synced() || table.ownership() == claim))
                .map(Format1Table::targetCreated)
                .orElse(null);
        Shadow shadow = furthest(feeders, table -> table.shadow() != null)
                .map(table -> new Shadow(Objects.requireNonNull(table.shadow()), id(table), null))
                .orElse(null);
        List<Intent> intents = new ArrayList<>();
        for (Format1Table table : feeders) {
            boolean keepsShadow = shadow != null && shadow.feed().equals(id(table));
            if (table.shadow() != null && !keepsShadow) {
                // A rebuild began only while no other feeder was synced, so this one had left its own unfinished.
                LOG.warn(
                        "Doris table {} is left over from an abandoned rebuild of {}. Drop it.",
                        table.shadow(),
                        id(table));
            }
            table.intents().stream()
                    .map(intent -> intent.live(id(table)))
                    .filter(intent -> keepsShadow || intent.action() != Intent.Action.SWAP)
                    .forEach(intents::add);
            feeds.add(feed(table, problems(table, dorisId)));
        }
        targets.add(new Target(
                TargetId.of(name, false),
                name,
                claim.live(),
                dorisId,
                each(feeders, this::id),
                shadow,
                List.copyOf(intents)));
    }

    private static Optional<Format1Table> furthest(List<Format1Table> feeders, Predicate<Format1Table> fit) {
        return feeders.stream().filter(fit).min(Comparator.comparing(Format1Table::phase));
    }

    private TableId id(Format1Table table) {
        return new TableId(database, table.name());
    }

    private List<Problem> problems(Format1Table table, @Nullable String dorisId) {
        List<Problem> problems = new ArrayList<>();
        String known = table.targetCreated();
        if (!table.difference().isEmpty()) {
            problems.add(new Problem(Problem.Kind.DIFFERS, table.difference(), ""));
        } else if (table.phase().synced() && !table.fed().isEmpty() && known != null && !known.equals(dorisId)) {
            // The table recorded another Doris id than the target keeps. That is the only evidence that the Doris table
            // was replaced.
            problems.add(new Problem(
                    Problem.Kind.DIFFERS,
                    "Table " + id(table) + " may differ from Doris: Doris table " + table.target()
                            + " was replaced while the job loaded it.",
                    "CHECK JOB shows the rows."));
        }
        if (!table.question().isEmpty()) {
            problems.add(new Problem(Problem.Kind.QUESTION, table.question(), ""));
        }
        return List.copyOf(problems);
    }

    private Feed feed(Format1Table table, List<Problem> problems) {
        return new Feed(
                id(table),
                TargetId.of(table.target(), false),
                stage(table),
                problems,
                new ColumnState(table.excluded(), table.fed()),
                table.snapshotted(),
                false,
                KeptRowState.NONE,
                new Repairs(
                        table.cascades(),
                        table.hiddenCascades(),
                        table.cascades() > 0 ? Repairs.Deletes.ORPHANS : Repairs.Deletes.NONE),
                Rebuilds.NONE,
                new CheckHistory(
                        table.lastCheck(),
                        ifPresent(table.check(), Format1Table.Format1Check::live),
                        job.lastScheduledCheckMillis(),
                        null),
                table.counters().live(),
                Moment.NEVER);
    }

    private Stage stage(Format1Table table) {
        String reason = table.reason();
        TableModel model = ifPresent(table.model(), StoredModel::fromFormat1);
        return switch (table.phase()) {
            case WAITING -> new Stage.Pending(reason, model);
            case SNAPSHOT ->
                new Stage.Copying(
                        reason,
                        shape(table, model),
                        position(table),
                        required(table, table.snapshot(), "snapshot").live());
            case CATCH_UP, STREAM -> following(table, shape(table, model));
            case SKIPPED ->
                new Stage.Out(reason.endsWith(STOPPED) ? Stage.Exit.STOPPED : Stage.Exit.SKIPPED, reason, model);
            case DROPPED -> new Stage.Out(Stage.Exit.DROPPED, reason, model);
            case REMOVED -> new Stage.Out(Stage.Exit.REMOVED, reason, model);
        };
    }

    private Stage following(Format1Table table, Shape shape) {
        BinlogPosition position = position(table);
        Stage.Goal settled = table.settling() ? Stage.Goal.CATCH_UP : Stage.Goal.NONE;
        return new Stage.Following(
                table.reason(),
                shape,
                table.position() == null ? new FeedPosition.OnCursor(Cursor.MAIN) : new FeedPosition.At(position),
                table.snapshot() == null ? settled : Stage.Goal.COPY_AGAIN,
                table.phase() == Phase.STREAM ? ifPresent(job.modelsAt(), StoredPosition::live) : null,
                null);
    }

    private Shape shape(Format1Table table, @Nullable TableModel model) {
        return new Shape(
                required(table, model, "model"), table.partitions(), table.lacking(), table.partial(), Traits.NONE);
    }

    private BinlogPosition position(Format1Table table) {
        return required(table, table.position() == null ? job.position() : table.position(), "position")
                .live();
    }

    private <T> T required(Format1Table table, @Nullable T value, String field) {
        if (value == null) {
            throw new FormatException(
                    "table " + id(table) + " is in phase " + table.phase() + " without a " + field, null);
        }
        return value;
    }
}
