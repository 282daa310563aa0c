package io.oceanid.cdc.decide;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.oceanid.cdc.state.Claim;
import io.oceanid.cdc.state.FeedPosition;
import io.oceanid.cdc.state.Stage;
import io.oceanid.cdc.state.TableId;
import io.oceanid.schema.Plan;
import io.oceanid.schema.TableChange;
import io.oceanid.source.binlog.BinlogPosition;
import io.oceanid.types.TableModel;
import java.util.List;
import java.util.Optional;

/**
 * After a start at an old offset, works out the shape that a table had there, from the DDL between then and now. A
 * table whose old shape cannot be known is copied.
 *
 * <p>Finding that DDL takes a reading of the whole backlog. It is skipped where the catalog's times show that there is
 * none, and the replay then checks that they were right.
 */
final class OldModels {
    private OldModels() {}

    static void rewind(RuleContext job, FeedDraft feed) {
        BinlogPosition offset = feed.position();
        BinlogPosition modelAt = requireNonNull(feed.following().modelAt());
        TableId name = job.scope.fold(feed.id);
        // If the catalog is wrong, rows are misread until a rebuild replaces them. That could neither take back hidden
        // data that has reached Doris, nor correct a deleted row that is kept there.
        boolean unaltered = !job.scope.hidesData()
                && !job.scope.keepsDeletedRows()
                && job.ask(new Question.UnalteredSince(offset, modelAt)).contains(name);
        DdlHistory recent = unaltered ? DdlHistory.NONE : job.ask(new Question.ScanDdl(offset, modelAt, false));
        if (recent.replaced().contains(name) && feed.counters.rows() > 0) {
            // Starting at the CREATE would pass over the DROP, and leave the old table's rows.
            Fallbacks.rebuild(job, feed, Fallbacks.REPLACED, null);
            return;
        }
        TableModel now = feed.model();
        BinlogPosition created = recent.createdAt().get(name);
        TableModel then = backwards(now, recent.of(name))
                .or(() -> forwards(
                        job,
                        feed,
                        (created != null ? recent : job.ask(new Question.ScanDdl(offset, modelAt, true))).of(name)))
                .filter(model -> job.canSync(feed, model))
                .orElse(null);
        if (then == null) {
            Fallbacks.rebuild(job, feed, "its shape at the job's offset is not in the binlog", null);
            return;
        }
        if (!then.sameShape(now)
                && feed.counters.rows() == 0
                && feed.target().claim == Claim.CREATED
                && job.describe(feed.target().name).isPresent()
                && Ownership.tableNotOwned(job, feed).isEmpty()) {
            // The Doris table has today's shape. A shadow goes through the same changes as the source did.
            Shadows.begin(job, feed);
        }
        feed.remodel(then);
        feed.setGoal(feed.hasShadow() ? Stage.Goal.CATCH_UP : Stage.Goal.NONE, "");
        if (unaltered) {
            feed.trustCatalogUntil(modelAt);
        }
        if (created != null) {
            feed.moveTo(new FeedPosition.At(created));
        }
    }

    /**
     * Whether a statement shows that the catalog was wrong to call the table unaltered, as when the source's clock has
     * been set back. The rows before the statement were then read in a later shape than they had.
     *
     * @param before the position before the statement
     */
    static boolean refutesCatalog(FeedDraft feed, Notice.Statement statement, BinlogPosition before) {
        BinlogPosition until = feed.following().unscannedUntil();
        return until != null
                && !before.logReached(until)
                && statement.change() instanceof TableChange.Altered altered
                && altered.alteration()
                        .undo(feed.model())
                        .filter(feed.model()::sameShape)
                        .isEmpty();
    }

    /** Undoes the changes since the offset, or since the table was created. */
    private static Optional<TableModel> backwards(TableModel now, List<DdlHistory.Entry> entries) {
        Optional<TableModel> model = Optional.of(now);
        for (DdlHistory.Entry entry : Lists.reverse(entries)) {
            if (entry.change() instanceof TableChange.Altered altered) {
                model = model.flatMap(altered.alteration()::undo);
            } else if (!(entry.change() instanceof TableChange.Created)) {
                return Optional.empty();
            }
        }
        return model;
    }

    /** Follows the table from its CREATE, and trusts the result only if the whole way leads to today's shape. */
    private static Optional<TableModel> forwards(RuleContext job, FeedDraft feed, List<DdlHistory.Entry> entries) {
        TableModel now = feed.model();
        if (entries.isEmpty() || !(entries.get(0).change() instanceof TableChange.Created created)) {
            return Optional.empty();
        }
        Optional<TableModel> model = created.creation()
                .model(now.charset())
                .map(first -> new TableModel(
                        now.database(), now.name(), first.columns(), first.primaryKey(), first.charset()));
        Optional<TableModel> atOffset = model;
        for (DdlHistory.Entry entry : entries.subList(1, entries.size())) {
            model = model.flatMap(before -> after(job, feed, before, entry.change()));
            if (!entry.replayed()) {
                atOffset = model;
            }
        }
        return model.filter(now::sameShape).isPresent() ? atOffset : Optional.empty();
    }

    private static Optional<TableModel> after(RuleContext job, FeedDraft feed, TableModel before, TableChange change) {
        if (!(change instanceof TableChange.Altered altered) || !job.canSync(feed, before)) {
            return Optional.empty();
        }
        Plan plan = altered.alteration().plan(job.mappings.wanted(feed.state(), before));
        if (plan instanceof Plan.Alter alter) {
            return Optional.of(alter.after());
        }
        return plan instanceof Plan.Rebuild rebuild ? Optional.ofNullable(rebuild.after()) : Optional.of(before);
    }
}
