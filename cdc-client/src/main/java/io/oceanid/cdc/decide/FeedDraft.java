package io.oceanid.cdc.decide;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import io.oceanid.cdc.state.CheckHistory;
import io.oceanid.cdc.state.ColumnState;
import io.oceanid.cdc.state.Counters;
import io.oceanid.cdc.state.Cursor;
import io.oceanid.cdc.state.Feed;
import io.oceanid.cdc.state.FeedPosition;
import io.oceanid.cdc.state.Intent;
import io.oceanid.cdc.state.KeptRowState;
import io.oceanid.cdc.state.Moment;
import io.oceanid.cdc.state.Problem;
import io.oceanid.cdc.state.Rebuilds;
import io.oceanid.cdc.state.Repairs;
import io.oceanid.cdc.state.Shadow;
import io.oceanid.cdc.state.Shape;
import io.oceanid.cdc.state.Splits;
import io.oceanid.cdc.state.Stage;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.Shaping;
import io.oceanid.types.TableModel;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link Feed} being changed. Every change of stage is one of these methods. */
final class FeedDraft {
    private static final int DIFFERENCES_KEPT = 3;

    final TableId id;
    final List<Problem> problems;
    final List<String> excluded;
    final List<String> included;
    final List<String> hashed;
    final NavigableMap<String, String> typedAs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    final Set<String> fed;
    final NavigableMap<String, String> dorisNames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    final Set<String> dropped = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Shaping.@Nullable Shard shard;
    TargetId targetId;
    boolean allRows;
    boolean unconfirmedRows;
    KeptRowState kept;
    Repairs repairs;
    Rebuilds rebuilds;
    CheckHistory checks;
    Counters counters;
    Moment caughtUp;
    private final CheckpointEdit edit;
    private Stage stage;
    private boolean momentForgotten;

    FeedDraft(CheckpointEdit edit, Feed base) {
        this.edit = edit;
        id = base.id();
        targetId = base.target();
        stage = base.stage();
        problems = new ArrayList<>(base.problems());
        excluded = new ArrayList<>(base.columns().excluded());
        included = new ArrayList<>(base.columns().included());
        hashed = new ArrayList<>(base.columns().hashed());
        typedAs.putAll(base.columns().typedAs());
        fed = new LinkedHashSet<>(base.columns().fed());
        dorisNames.putAll(base.columns().dorisNames());
        dropped.addAll(base.columns().dropped());
        shard = base.columns().shard();
        allRows = base.allRows();
        unconfirmedRows = base.unconfirmedRows();
        kept = base.kept();
        repairs = base.repairs();
        rebuilds = base.rebuilds();
        checks = base.checks();
        counters = base.counters();
        caughtUp = base.caughtUp();
    }

    Feed state() {
        return new Feed(
                id,
                targetId,
                stage,
                List.copyOf(problems),
                new ColumnState(
                        List.copyOf(excluded),
                        List.copyOf(included),
                        List.copyOf(hashed),
                        ImmutableMap.copyOf(typedAs),
                        List.copyOf(fed),
                        shard,
                        ImmutableMap.copyOf(dorisNames),
                        List.copyOf(dropped)),
                allRows,
                unconfirmedRows,
                kept,
                repairs,
                rebuilds,
                checks,
                counters,
                caughtUp);
    }

    TargetDraft target() {
        return edit.target(targetId);
    }

    Stage stage() {
        return stage;
    }

    boolean synced() {
        return !(stage instanceof Stage.Out);
    }

    boolean hasFed() {
        return !fed.isEmpty();
    }

    TableModel model() {
        return requireNonNull(stage.model());
    }

    Shape shape() {
        return ((Stage.Started) stage).shape();
    }

    Stage.Following following() {
        return (Stage.Following) stage;
    }

    BinlogPosition position() {
        return following().feedPosition() instanceof FeedPosition.OnCursor on
                ? requireNonNull(edit.cursors.get(on.cursor())).position()
                : ((FeedPosition.At) following().feedPosition()).position();
    }

    boolean hasShadow() {
        Shadow shadow = target().shadow;
        return shadow != null && shadow.feed().equals(id);
    }

    /** The Doris table that loads go to. */
    String destination() {
        return hasShadow() ? requireNonNull(target().shadow).name() : target().name;
    }

    /** Sends the feed back for a new start position and a new copy. */
    void restart(String reason) {
        leave(new Stage.Pending(reason, stage.model()));
    }

    void exit(Stage.Exit exit, String reason) {
        if (synced() && hasFed()) {
            // In a merged table, this feed may have replayed an old row over another feed's row of the same key. Its
            // later delete would have restored that row, but will not be read now. So the other feeds are checked.
            syncedSharers().forEach(sharer -> sharer.checks = sharer.checks.madeDue());
        }
        TableModel model = stage.model();
        if (synced() && !stage.copyIsComplete() && model != null) {
            // The copy that was to move a renamed column's values will not end, so the old column is where they stay.
            dropped.removeIf(column -> !MergedColumns.has(model, column));
        }
        leave(new Stage.Out(exit, reason, model));
    }

    /** Whether it has a copy, finished or not, and has yet to read the binlog up to the time at which that ended. */
    boolean copyIsAhead() {
        return stage instanceof Stage.Copying
                || (stage instanceof Stage.Following following && following.goal() != Stage.Goal.NONE);
    }

    private void leave(Stage next) {
        unconfirmedRows |= copyIsAhead() && !hasShadow();
        kept = new KeptRowState(kept.unmarkedRows(), null);
        become(next);
        checks = checks.withProgress(null);
        target().intents
                .removeIf(intent -> intent.feed().equals(id) && !intent.action().outlastsStage());
    }

    /** Gives a feed that has no position the model that the catalog shows. */
    void expect(@Nullable TableModel model) {
        become(new Stage.Pending(stage.reason(), model));
    }

    void copy(Shape shape, BinlogPosition from, Splits splits) {
        become(new Stage.Copying(stage.reason(), shape, from, splits));
        allRows = true;
        checks = checks.withProgress(null);
    }

    void splitsLoaded(Splits splits) {
        Stage.Copying copying = (Stage.Copying) stage;
        become(new Stage.Copying(copying.reason(), copying.shape(), copying.from(), splits));
    }

    /** Ends the copy. The feed waits at the position that was taken before it. */
    void copied(Stage.Goal goal) {
        Stage.Copying copying = (Stage.Copying) stage;
        become(new Stage.Following(
                copying.reason(), copying.shape(), new FeedPosition.At(copying.from()), goal, null, null));
    }

    /** Puts the feed on the main cursor, wherever that is, with no copy. */
    void followFromOffset(Shape shape, @Nullable BinlogPosition modelAt) {
        become(new Stage.Following("", shape, new FeedPosition.OnCursor(Cursor.MAIN), Stage.Goal.NONE, modelAt, null));
    }

    /** Sets the feed's goal, and records that its model is valid at its own position. */
    void setGoal(Stage.Goal goal, String reason) {
        unconfirmedRows &= goal != Stage.Goal.NONE || hasShadow();
        become(new Stage.Following(
                reason,
                shape(),
                following().feedPosition(),
                goal,
                null,
                following().unscannedUntil()));
    }

    /** Records that the binlog up to here was not searched for the table's DDL. */
    void trustCatalogUntil(BinlogPosition until) {
        Stage.Following now = following();
        become(new Stage.Following(now.reason(), now.shape(), now.feedPosition(), now.goal(), now.modelAt(), until));
    }

    void moveTo(FeedPosition feedPosition) {
        become(following().at(feedPosition));
    }

    void moveTo(TargetDraft next) {
        target().feeders.remove(id);
        next.feeders.add(id);
        targetId = next.id;
    }

    /** Keeps the feed where it is while its cursor moves on. */
    void stay() {
        if (stage instanceof Stage.Following) {
            moveTo(new FeedPosition.At(position()));
        }
    }

    void reshape(Shape shape) {
        become(((Stage.Started) stage).withShape(shape));
    }

    void remodel(TableModel model) {
        reshape(shape().withModel(model));
    }

    private void become(Stage next) {
        TableModel before = stage.model();
        TableModel after = next.model();
        if (before != null && after != null && !before.sameShape(after)) {
            rebuilds = Rebuilds.NONE;
            checks = checks.withProgress(null);
        }
        stage = next;
    }

    /** The Doris table that had the feed's rows is gone. */
    void loseRows() {
        unconfirmedRows = false;
        fed.clear();
        dropped.clear();
        clear(Problem.Kind.DIFFERS);
        forgetMoment();
    }

    /** Forgets the feed's caught-up time, because Doris may no longer have what that time promises. */
    void forgetMoment() {
        caughtUp = Moment.NEVER;
        momentForgotten = true;
    }

    /** Records the caught-up time from before this edit, unless the edit has called {@link #forgetMoment}. */
    void wasCaughtUpTo(Moment moment) {
        caughtUp = momentForgotten ? caughtUp : caughtUp.laterOf(moment);
    }

    void intend(Intent.Action action) {
        target().intents.add(new Intent(id, action, null));
    }

    void feeds(List<DorisColumn> columns) {
        columns.forEach(column -> fed.add(column.name()));
    }

    void loaded(Counters more) {
        counters = counters.plus(more);
        if (stage instanceof Stage.Started
                && more.rows() > 0
                && !shape().lacking().isEmpty()) {
            reshape(shape().withPartial(true));
        }
    }

    /**
     * Requests a repair of this feed, and of the others in its merged table. A row that this feed lost without an event
     * may be hiding another feed's row of the same key in Doris, and only a check of that other feed can see it. Shards
     * share no keys, so they are repaired alone.
     */
    void requestRepair(boolean hidden) {
        requestOwnRepair(hidden);
        syncedSharers().forEach(sharer -> sharer.requestOwnRepair(false));
    }

    /** As {@link #requestRepair(boolean)}, for a change that accounts for some extra rows. */
    void requestRepair(boolean hidden, Repairs.Deletes deletes) {
        requestRepair(hidden);
        repairs = new Repairs(
                repairs.pending(), repairs.hidden(), repairs.deletes().and(deletes));
    }

    /**
     * Requests a repair of the other feeds in a merged table when this feed's problem has ended. The problem may have
     * affected them too, for the reason given at {@link #requestRepair}.
     */
    void doubtSharers() {
        for (FeedDraft sharer : syncedSharers()) {
            sharer.requestOwnRepair(false);
            sharer.forgetMoment();
        }
    }

    /** Each table of a merged target is adopted by a repair of its own. */
    void requestAdoption() {
        repairs = new Repairs(repairs.pending() + 1, repairs.hidden(), Repairs.Deletes.ADOPTION);
    }

    private void requestOwnRepair(boolean hidden) {
        repairs = new Repairs(repairs.pending() + 1, repairs.hidden() + (hidden ? 1 : 0), repairs.deletes());
    }

    private List<FeedDraft> syncedSharers() {
        return (shard != null ? Stream.<Feed>empty() : Ownership.sharers(edit, this))
                .filter(Feed::synced)
                .map(sharer -> edit.feed(sharer.id()))
                .toList();
    }

    boolean has(Problem.Kind kind) {
        return problems.stream().anyMatch(problem -> problem.kind() == kind);
    }

    void clear(Problem.Kind kind) {
        problems.removeIf(problem -> problem.kind() == kind);
    }

    void add(Problem.Kind kind, String cause, String remedy) {
        Problem problem = new Problem(kind, cause, remedy);
        if (!problems.contains(problem)) {
            List<Problem> alike =
                    problems.stream().filter(other -> other.kind() == kind).toList();
            if (kind == Problem.Kind.DIFFERS && alike.size() >= DIFFERENCES_KEPT) {
                problems.remove(alike.get(0));
            }
            problems.add(problem);
        }
    }
}
