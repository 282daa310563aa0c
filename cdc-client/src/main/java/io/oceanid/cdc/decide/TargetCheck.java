package io.oceanid.cdc.decide;

import io.oceanid.cdc.spec.Privilege;
import io.oceanid.cdc.state.Claim;
import io.oceanid.cdc.state.Problem;
import io.oceanid.cdc.state.Stage;
import io.oceanid.doris.DorisTable;
import io.oceanid.doris.ExistingColumns;
import io.oceanid.source.catalog.CatalogTable;
import io.oceanid.types.DorisColumn;
import java.util.List;
import java.util.Optional;

/** Checks a feed's Doris table for faults that would lose or misplace values without any error from Doris. */
final class TargetCheck {
    private TargetCheck() {}

    /** Whether the route still holds, so that {@link #verify} would find nothing to do. */
    static boolean passes(RuleContext job, FeedDraft feed, Route route, DorisTable actual) {
        ExistingColumns existing = new ExistingColumns(route.mapping(), actual);
        return !replaced(job, feed, actual, id(job, feed, actual))
                && !misspelled(route, actual)
                && existing.mapping()
                        .shaping()
                        .furtherKey()
                        .equals(route.mapping().shaping().furtherKey())
                && Layouts.tooManyPartitions(job, feed, route.mapping(), actual).isEmpty()
                && MergedColumns.outdatedNames(feed, actual).isEmpty()
                && actual.misfit(existing.columns()).isEmpty();
    }

    private static String id(RuleContext job, FeedDraft feed, DorisTable actual) {
        String recent = job.ask(new Question.DorisId(actual, true));
        return feed.hasShadow() || recent.equals(feed.target().dorisId) ? recent : job.dorisId(actual);
    }

    /**
     * Reports a difference if past loads spelled a column otherwise than Doris does now. It runs before the job's own
     * changes to the table, which may change a spelling too.
     */
    static void checkPastLoads(RuleContext job, FeedDraft feed, Route used) {
        if (feed.stage() instanceof Stage.Started
                && job.describe(feed.destination())
                        .filter(actual -> misspelled(used, actual))
                        .isPresent()) {
            Fallbacks.noteDifference(
                    job,
                    feed,
                    "Doris table " + job.inDoris(feed.target().name)
                            + " changed the letter case of a column, so rows may have lost values");
        }
    }

    /** Whether loads by this route spell a column otherwise than Doris does now, so that Doris drops its values. */
    private static boolean misspelled(Route route, DorisTable actual) {
        List<DorisColumn> present = route.mapping().dorisColumns().stream()
                .filter(column -> actual.column(column.name()).isPresent())
                .toList();
        return route.destination().name().equals(actual.name())
                && !actual.spellings(present).equals(route.destination().spellings(present));
    }

    /**
     * Brings the feed in line with Doris. Returns its route, unless it cannot be loaded as it is.
     *
     * @param resumed as for {@link Fallbacks#lostTable}
     */
    static Optional<Route> verify(RuleContext job, FeedDraft feed, boolean resumed) {
        job.require(Privilege.LOAD);
        TargetDraft target = feed.target();
        DorisTable actual = job.describe(feed.destination()).orElse(null);
        if (actual == null) {
            Fallbacks.lostTable(job, feed, resumed);
            return Optional.empty();
        }
        if (!feed.hasShadow()) {
            String id = id(job, feed, actual);
            if (replaced(job, feed, actual, id)) {
                target.claim = Claim.NONE;
                target.feeders.stream()
                        .map(job.edit::feed)
                        .filter(FeedDraft::hasFed)
                        .forEach(feeder -> Fallbacks.noteDifference(
                                job,
                                feeder,
                                "Doris table " + job.inDoris(target.name)
                                        + " was replaced by one that the job did not load"));
            }
            target.dorisId = id;
        }
        if (!MergedColumns.followDoris(job, feed, actual)) {
            return Optional.empty();
        }
        List<DorisColumn> wanted =
                job.existingColumns(feed, feed.model(), actual).columns();
        List<String> lacking = lacking(job, feed, actual, wanted);
        Optional<String> misfit = actual.misfit(wanted.stream()
                .filter(column -> !lacking.contains(column.name()))
                .toList());
        if (misfit.isEmpty() && !hasTheCatalogsKey(job, feed, actual)) {
            Optional<String> problem = KeylessRules.problem(job, feed, feed.model());
            if (problem.isPresent()) {
                feed.add(Problem.Kind.FAILED, SettingAdvice.complete(job, feed, problem.get()), "");
                return Optional.empty();
            }
            Problem full = Layouts.tooManyPartitions(job, feed, job.mappings.loaded(feed.state()), actual)
                    .orElse(null);
            if (full != null) {
                feed.add(full.kind(), full.cause(), full.remedy());
                return Optional.empty();
            }
            feed.reshape(feed.shape().withLacking(lacking));
            nameIgnoredColumns(job, feed, lacking);
            return Optional.of(new Route(feed.id, job.mappings.loaded(feed.state()), actual));
        }
        if (misfit.isEmpty() || fitsTheCatalog(job, feed, actual)) {
            feed.restart("its Doris table was altered ahead of the binlog");
            return Optional.empty();
        }
        // Fixing the Doris table will not bring back the values that it has lost, so the difference is recorded too.
        if (!feed.has(Problem.Kind.DIFFERS) && feed.counters.rows() > 0) {
            Fallbacks.noteDifference(
                    job,
                    feed,
                    "Doris table " + job.inDoris(target.name) + " stopped fitting it, so rows may have lost values");
        }
        feed.add(
                Problem.Kind.FAILED,
                SettingAdvice.complete(job, feed, misfit.get()),
                Ownership.shared(job, feed) || feed.shard != null
                        ? "Then run RESUME JOB."
                        : "Then run RESUME JOB. Or else RESYNC JOB replaces the Doris table with a new copy.");
        return Optional.empty();
    }

    private static boolean replaced(RuleContext job, FeedDraft feed, DorisTable actual, String actualId) {
        TargetDraft target = feed.target();
        return !feed.hasShadow() && target.dorisId != null && Ownership.isAnotherTable(job, target, actual, actualId);
    }

    /** Missing columns that do no harm: a person dropped or renamed them as the source did, or DDL is ignored. */
    private static List<String> lacking(RuleContext job, FeedDraft feed, DorisTable actual, List<DorisColumn> wanted) {
        List<String> missing = wanted.stream()
                .filter(column -> !column.key() && actual.column(column.name()).isEmpty())
                .map(DorisColumn::name)
                .toList();
        if (missing.isEmpty() || job.ignoresSchemaChanges()) {
            return missing;
        }
        return missing.stream().filter(name -> !inSource(job, feed, name)).toList();
    }

    private static boolean inSource(RuleContext job, FeedDraft feed, String name) {
        return job.sourceTable(feed).stream()
                .flatMap(source -> source.model().columns().stream())
                .anyMatch(column -> column.name().equalsIgnoreCase(name));
    }

    /**
     * Under {@code ignore}, reports a source column that Doris lacks. No statement in the binlog would reveal one that
     * was added before the copy, or that a person dropped in Doris.
     */
    private static void nameIgnoredColumns(RuleContext job, FeedDraft feed, List<String> lacking) {
        if (job.ignoresSchemaChanges() && !feed.has(Problem.Kind.DIFFERS)) {
            lacking.stream()
                    .filter(name -> inSource(job, feed, name))
                    .findFirst()
                    .ifPresent(name -> Fallbacks.noteDifference(
                            job,
                            feed,
                            "Doris table " + job.inDoris(feed.target().name) + " has no column " + name
                                    + ", and schema_change_behavior is ignore"));
        }
    }

    /**
     * Whether the Doris table already has a longer key that the source has taken on since the feed's position. A longer
     * key also fits the old model, so only the catalog shows this.
     */
    private static boolean hasTheCatalogsKey(RuleContext job, FeedDraft feed, DorisTable actual) {
        long keyColumns = actual.columns().stream().filter(DorisColumn::key).count() - (feed.shard == null ? 0 : 1);
        return !feed.model().keyless()
                && keyColumns > feed.model().primaryKey().size()
                && job.sourceTable(feed)
                        .filter(now -> now.model().primaryKey().size() == keyColumns)
                        .isPresent()
                && fitsTheCatalog(job, feed, actual);
    }

    private static boolean fitsTheCatalog(RuleContext job, FeedDraft feed, DorisTable actual) {
        return job.sourceTable(feed)
                .map(CatalogTable::model)
                .filter(model -> job.canSync(feed, model)
                        && job.misfit(feed, model, actual).isEmpty())
                .isPresent();
    }
}
