package io.oceanid.cdc.doris;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.oceanid.cdc.decide.Facts;
import io.oceanid.cdc.decide.Question;
import io.oceanid.cdc.load.KeptRowWriter;
import io.oceanid.cdc.load.LoadSender;
import io.oceanid.cdc.spec.Privilege;
import io.oceanid.cdc.state.Intent;
import io.oceanid.cdc.state.JobIdentity;
import io.oceanid.doris.DorisDatabase;
import io.oceanid.doris.RowStatements;
import io.oceanid.types.Failure;
import io.oceanid.types.Shaping;
import io.oceanid.types.TableMapping;
import io.oceanid.types.sql.Quoting;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers the decider's questions about Doris, and makes its changes there. Thread-safe. */
public final class DorisFacts implements Facts {
    private static final Duration RECENT = Duration.ofSeconds(5);

    private final DorisDatabase database;
    private final TargetRights authority;
    private final JobIdentity job;
    private final @Nullable LoadSender labels;

    /**
     * The ids of all tables, from one listing. A stale id does no harm: it causes a second look, or the next refresh
     * corrects it.
     */
    private volatile Supplier<Map<String, String>> recentIds;

    /** For planning a CREATE JOB or ALTER JOB, which changes no rows and so needs no labels. */
    public DorisFacts(DorisDatabase database, TargetRights authority, JobIdentity job) {
        this(database, authority, job, null);
    }

    public DorisFacts(DorisDatabase database, TargetRights authority, JobIdentity job, @Nullable LoadSender labels) {
        this.labels = labels;
        this.database = database;
        this.authority = authority;
        this.job = job;
        recentIds = newListing(database);
    }

    private static Supplier<Map<String, String>> newListing(DorisDatabase database) {
        return Suppliers.memoizeWithExpiration(database::ids, RECENT);
    }

    @Override
    @SuppressWarnings("unchecked") // Each branch gives the type that its question declares.
    public <T> T ask(Question<T> question) {
        return (T) (question instanceof Question.Change change ? change(change) : inspect(question));
    }

    private Object inspect(Question<?> question) {
        if (question instanceof Question.Describe describe) {
            return database.describe(describe.table());
        } else if (question instanceof Question.Unchanged unchanged) {
            return database.unchanged(unchanged.tables());
        } else if (question instanceof Question.DorisId id) {
            String listed = id.recent() ? recentIds.get().get(id.table().name()) : null;
            return listed != null ? listed : database.id(id.table());
        } else if (question instanceof Question.LayoutDigest digest) {
            return database.layoutDigest(digest.table());
        } else if (question instanceof Question.NameProblem names) {
            return database.nameProblem(names.sourceTable(), names.table(), names.columns());
        } else if (question instanceof Question.FullestPartition fullest) {
            return database.fullestPartition(fullest.table());
        } else if (question instanceof Question.HasRows rows) {
            return database.rows().hasRows(rows.table());
        } else if (question instanceof Question.CountRows count) {
            return database.rows().countRows(count.table(), count.among());
        } else if (question instanceof Question.HasValues values) {
            return database.rows().hasValues(values.table(), values.column(), values.among());
        } else if (question instanceof Question.WhoElseFeeds who) {
            return authority.otherJobs(name -> job.targetId(name).equals(who.target()));
        }
        return denial(((Question.Denial) question).privilege());
    }

    private Optional<String> denial(Privilege privilege) {
        try {
            authority.require(privilege);
            return Optional.empty();
        } catch (Failure denied) {
            if (denied.retryable()) {
                throw denied;
            }
            return Optional.of(denied.getMessage());
        }
    }

    private Boolean change(Question.Change change) {
        if (change instanceof Question.Alter alter) {
            return permitted(Privilege.ALTER).tables().alter(alter.table(), alter.step());
        } else if (change instanceof Question.Truncate truncate) {
            permitted(Privilege.LOAD).tables().truncate(truncate.table());
        } else if (change instanceof Question.DeleteShard delete) {
            RowStatements allowed = permitted(Privilege.LOAD).rows();
            requireNonNull(labels)
                    .underLabel(
                            label -> allowed.deleteRows(delete.table(), label, RowStatements.rowsOf(delete.shard())));
        } else if (change instanceof Question.DeleteRows delete) {
            deleteRows(delete);
        } else if (change instanceof Question.EmptyColumn empty) {
            RowStatements allowed = permitted(Privilege.LOAD).rows();
            requireNonNull(labels).awaitPublished(empty.table());
            labels.underLabel(label -> allowed.emptyColumn(empty.table(), label, empty.column(), empty.shard()));
        } else if (change instanceof Question.MarkRows mark) {
            Intent.Rows rows = mark.rows();
            keptRows(mark.mapping()).markWhere(mark.table(), rows == null ? "TRUE" : within(rows));
        } else if (change instanceof Question.CarryRows carry) {
            keptRows(carry.mapping()).carryRows(carry.old(), carry.shadow());
        } else if (change instanceof Question.CarryColumns carry) {
            keptRows(carry.mapping()).carryColumns(carry.old(), carry.shadow());
        } else if (change instanceof Question.Comment comment) {
            permitted(Privilege.ALTER).tables().comment(comment.table(), comment.comments());
        } else if (change instanceof Question.DropShadow drop) {
            database.tables().dropIfExists(drop.shadow());
        } else if (change instanceof Question.CreateShadow create) {
            permitted(Privilege.CREATE).tables().createShadow(create.shadow(), create.original(), create.synced());
        } else {
            if (change instanceof Question.Swap swap) {
                permitted(Privilege.ALTER, Privilege.DROP).tables().swap(swap.table(), swap.shadow());
            } else if (change instanceof Question.RenameTable rename) {
                permitted(Privilege.ALTER).tables().rename(rename.table(), rename.to());
            } else {
                permitted(Privilege.CREATE).tables().create(((Question.Create) change).table());
            }
            recentIds = newListing(database);
        }
        return true;
    }

    private KeptRowWriter keptRows(TableMapping mapping) {
        authority.require(Privilege.LOAD);
        return new KeptRowWriter(requireNonNull(labels), mapping);
    }

    private DorisDatabase permitted(Privilege... privileges) {
        Arrays.stream(privileges).forEach(authority::require);
        return database;
    }

    private void deleteRows(Question.DeleteRows delete) {
        RowStatements allowed = permitted(Privilege.LOAD).rows();
        LoadSender sender = requireNonNull(labels);
        sender.awaitPublished(delete.table());
        Shaping.Shard shard = delete.among();
        String condition = (shard == null ? "" : RowStatements.rowsOf(shard) + " AND ") + within(delete.rows());
        sender.underLabel(label -> allowed.deleteRows(delete.table(), label, condition));
    }

    private static String within(Intent.Rows rows) {
        String column = Quoting.name(rows.column());
        return Stream.concat(
                        Stream.of("FALSE").filter(any -> rows.ranges().isEmpty()),
                        rows.ranges().stream()
                                .map(range -> compare(column, " >= ", range.from()) + " AND "
                                        + compare(column, " < ", range.to())))
                .collect(Collectors.joining(" OR ", "(", ")"));
    }

    /** A quoted number would be compared as a double. */
    private static String compare(String column, String operator, @Nullable String bound) {
        if (bound == null) {
            return column + " IS NOT NULL";
        }
        return column + operator + (bound.matches("-?\\d+") ? bound : Quoting.string(bound));
    }
}
