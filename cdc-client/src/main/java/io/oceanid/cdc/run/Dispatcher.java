package io.oceanid.cdc.run;

import io.oceanid.cdc.check.Checker;
import io.oceanid.cdc.check.KeylessDiffs;
import io.oceanid.cdc.copy.Copier;
import io.oceanid.cdc.copy.SnapshotRuntime;
import io.oceanid.cdc.decide.Command;
import io.oceanid.cdc.decide.Event;
import io.oceanid.cdc.decide.Facts;
import io.oceanid.cdc.decide.Failures;
import io.oceanid.cdc.decide.Ownership;
import io.oceanid.cdc.decide.Question;
import io.oceanid.cdc.doris.DorisFacts;
import io.oceanid.cdc.keys.RecentKeys;
import io.oceanid.cdc.load.Loader;
import io.oceanid.cdc.load.RowMoves;
import io.oceanid.cdc.read.CascadeRows;
import io.oceanid.cdc.read.CatalogReader;
import io.oceanid.cdc.read.Readers;
import io.oceanid.cdc.read.SourceFacts;
import io.oceanid.cdc.report.JobReport;
import io.oceanid.cdc.spec.JobSpec;
import io.oceanid.cdc.spec.Mappings;
import io.oceanid.cdc.state.Checkpoint;
import io.oceanid.cdc.state.Cursor;
import io.oceanid.cdc.state.JobIdentity;
import io.oceanid.cdc.state.LabelState;
import io.oceanid.cdc.work.BoundedExecutor;
import io.oceanid.cdc.work.Inbox;
import io.oceanid.cdc.work.Workers;
import io.oceanid.doris.Doris;
import io.oceanid.doris.DorisDatabase;
import io.oceanid.source.Source;
import io.oceanid.source.binlog.Binlog;
import io.oceanid.types.Failure;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires a run's workers together, and hands each command to the one whose job it is. It never waits for them. */
final class Dispatcher implements JobLoop.CommandRunner {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final int QUESTIONS_AT_ONCE = 4;

    /** An ALTER can take Doris hours, and the other tables' changes must not queue behind a few of those. */
    private static final int CHANGES_AT_ONCE = 32;

    final Checker checker;
    private final JobSpec spec;
    private final JobHost host;
    private final Inbox inbox;
    private final Workers workers;
    private final Loader loader;
    private final DorisDatabase database;
    private final CatalogReader catalog;
    private final Facts facts;
    private final Readers readers;
    private final Marks marks;
    private final Copier copier;
    private final Tasks tasks;
    private final BoundedExecutor sourceQuestions;
    private final BoundedExecutor dorisQuestions;
    private final BoundedExecutor changes;

    /** A queue of their own, or the first of a thousand new tables would get its next answer after they all had one. */
    private final BoundedExecutor describes;

    Dispatcher(
            SnapshotRuntime runtime,
            SnapshotRuntime.Run run,
            Doris doris,
            Loader loader,
            JobHost host,
            Inbox inbox,
            RunClock clock) {
        this.host = host;
        this.inbox = inbox;
        this.loader = loader;
        spec = run.spec();
        workers = run.workers();
        Source source = run.source();
        JobIdentity job = inbox.checkpoint().job().identity();
        Mappings mappings = new Mappings(spec, job);
        Binlog binlog = new Binlog(source);
        database = doris.database(spec.target().database());
        catalog = new CatalogReader(source, mappings.scope());
        facts = new LiveFacts(
                new SourceFacts(source, binlog, catalog, mappings.scope()),
                new DorisFacts(database, host, job, loader.sender()));
        marks = new Marks(spec, binlog, inbox, clock);
        RecentKeys recent = new RecentKeys();
        KeylessDiffs diffs = new KeylessDiffs(
                source, binlog, doris, run.streamLoader(), spec.target().database(), inbox);
        checker = new Checker(spec, mappings, source, doris, inbox, workers, recent, diffs);
        CascadeRows cascadeRows = new CascadeRows(
                doris,
                spec.target().database(),
                loader.sender().streamLoader(),
                inbox,
                feed -> Ownership.notOwned(spec, source.dialect(), mappings, inbox.checkpoint(), feed, facts));
        RowMoves moves = new RowMoves(doris, spec.target().database(), loader.sender());
        readers = new Readers(
                source,
                binlog,
                mappings.scope(),
                catalog,
                loader,
                moves,
                recent,
                cascadeRows,
                workers,
                inbox,
                marks::awaited);
        copier = new Copier(runtime, run, binlog, loader, diffs, inbox);
        tasks = new Tasks(host, spec.maxInterval());
        sourceQuestions = new BoundedExecutor(workers, QUESTIONS_AT_ONCE);
        dorisQuestions = new BoundedExecutor(workers, QUESTIONS_AT_ONCE);
        describes = new BoundedExecutor(workers, QUESTIONS_AT_ONCE);
        changes = new BoundedExecutor(workers, CHANGES_AT_ONCE);
    }

    JobReport.Live live() {
        return marks.live(copier::rowsRead);
    }

    /** Starts the work that needs no command. */
    void start() {
        workers.background(marks);
        if (inbox.checkpoint().job().main() != null) {
            workers.background(catalog::readOnce);
        }
    }

    @Override
    public void carryOut(Command command) {
        if (command instanceof Command.Ask ask) {
            Question<?> question = ask.question();
            queueFor(question)
                    .run(() -> report(
                            () -> new Event.Answered(ask, answer(question)),
                            failure -> new Event.Unanswered(ask, failure)));
        } else if (command instanceof Command.ToReader toReader) {
            readers.send(toReader);
        } else if (command instanceof Command.Copy copy) {
            copier.start(copy);
        } else if (command instanceof Command.StopCopy stop) {
            copier.stop(stop.feed());
        } else if (command instanceof Command.MarkNow) {
            marks.demand();
        } else if (command instanceof Command.Refresh refresh) {
            workers.background(
                    () -> report(() -> catalog.refresh(refresh, database::tableNames), Event.RefreshFailed::new));
        } else if (command instanceof Command.Compare compare) {
            workers.background(() -> checker.unasked(compare.check()));
        } else if (command instanceof Command.Log log) {
            LOG.atLevel(log.level()).setCause(log.cause()).log("Job {}: {}", spec.name(), log.message());
        } else if (command instanceof Command.Running) {
            host.running();
        }
    }

    private BoundedExecutor queueFor(Question<?> question) {
        if (question instanceof Question.Change) {
            return changes;
        } else if (question instanceof Question.OfSource) {
            return sourceQuestions;
        }
        return question instanceof Question.Describe ? describes : dorisQuestions;
    }

    private Object answer(Question<?> question) {
        return question instanceof Question.SlowLoads slow ? readers.answer(slow) : facts.ask(question);
    }

    private void report(Supplier<Event> work, Function<Failure, Event> failed) {
        try {
            inbox.post(work.get());
        } catch (RuntimeException problem) {
            Workers.checkStopped();
            inbox.post(failed.apply(Failures.of(problem)));
        }
    }

    @Override
    public void stored(Event event, Checkpoint checkpoint) {
        Cursor main = checkpoint.job().main();
        if (event instanceof Event.SplitsLoaded loaded) {
            tasks.splitsLoaded(
                    Instant.now().minusMillis(loaded.tookMillis()),
                    loaded.loaded(),
                    checkpoint.job().snapshots().lastSplits());
        } else if (event instanceof Event.Batch batch
                && main != null
                && batch.failed().isEmpty()) {
            tasks.streamed(main.position(), batch.total());
        }
    }

    @Override
    public LabelState labels() {
        return loader.labels();
    }

    @Override
    public long markNow() {
        return marks.demand();
    }

    @Override
    public boolean wrapUp() {
        return readers.stop();
    }
}
