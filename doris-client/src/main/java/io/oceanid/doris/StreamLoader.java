package io.oceanid.doris;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import io.oceanid.doris.LoadReply.Outcome;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.DorisType;
import io.oceanid.types.Failure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stream Loads into one database. Thread-safe. An interrupt ends a call promptly, with its outcome unknown. */
public final class StreamLoader {
    private static final Logger LOG = LoggerFactory.getLogger(StreamLoader.class);
    private static final LoadResult CLEAN = new LoadResult(0, List.of());

    /** How long one table's load is tried while Doris takes those of others. */
    private static final Duration LONGEST_FOR_ONE_TABLE = Duration.ofMinutes(10);

    private record Commit(String table, long atNanos) {}

    private final Doris doris;
    private final HttpTransport http;
    private final String database;
    private final Timeouts timeouts;

    /**
     * By table, the labels of the last loads that committed and were not yet visible. Doris publishes in the order of
     * commits, so a load stands for all that had ended when it began, but not for those that it overlapped.
     */
    private final SetMultimap<String, String> unpublished = Multimaps.synchronizedSetMultimap(HashMultimap.create());

    private volatile @Nullable Commit lastCommit;

    StreamLoader(Doris doris, HttpTransport http, String database, Timeouts timeouts) {
        this.doris = doris;
        this.http = http;
        this.database = database;
        this.timeouts = timeouts;
    }

    /** The database that the loads go to. */
    public DorisDatabase database() {
        return doris.database(database);
    }

    /** Doris wants the same rows in smaller loads. Nothing was committed and the label is free. */
    public static final class TooLarge extends Failure {
        private static final long serialVersionUID = 1L;

        TooLarge(String message) {
            super(Kind.TRANSIENT, message, null);
        }
    }

    /** Follows the attempts of one load. */
    public interface Observer {
        Observer NONE = new Observer() {};

        /** As {@link WriteGuard#beforeRows}, and on another thread. */
        default void beforeRows() {}

        /**
         * Called when an attempt's outcome is unknown. That attempt can still commit at any time that the label is
         * free, whatever happens to the other attempts.
         */
        default void unanswered() {}

        /** Called when Doris turns an attempt away because it has too much to do. */
        default void overloaded() {}
    }

    /** As {@link #load(Load, Observer)}, for a caller to whom the order of loads does not matter. */
    public LoadResult load(Load load) {
        return load(load, Observer.NONE);
    }

    /**
     * Returns once the load has committed. Transient faults are retried under the same label.
     *
     * <p>Even a load that tolerates filtered rows is first sent with a filter ratio of 0. That way its filtered rows
     * are known before it commits, and a lost reply cannot hide them.
     *
     * @throws Failure if Doris refuses the load or a fault outlasts the retries
     */
    public LoadResult load(Load load, Observer observer) {
        Attempts attempts = new Attempts(load.table(), load.label(), observer);
        Set<String> earlier = unpublishedIn(load.table());
        List<ByteBuffer> body = MemberRenamer.rename(load.body(), load.spellings());
        LoadReply reply = attempts.settle(headers(load, false), body);
        if (reply.outcome() == Outcome.NO_PARTITION) {
            refuseUnpartitioned(load);
        }
        if (reply.outcome() != Outcome.FILTERED) {
            requireCommitted(load, reply, attempts);
            noteIfUnpublished(load, reply, earlier);
            return CLEAN;
        }

        DorisTable table = describe(load.table());
        refuseUnfedColumns(table, load);
        String errorLog = errorLog(reply);
        ManualPartitions partitions = errorLog.contains(RowExaminer.NO_PARTITION)
                ? database().manualPartitions(load.table()).orElse(null)
                : null;
        LoadResult found =
                new RowExaminer(table, partitions, load, doris.traits(), errorLog).examine(load.body(), reply);
        if (!load.tolerant()) {
            throw tooManyFiltered(load, found);
        }
        reply = attempts.settle(headers(load, true), body);
        if (reply.outcome() == Outcome.FILTERED) {
            throw tooManyFiltered(load, found);
        }
        requireCommitted(load, reply, attempts);
        noteIfUnpublished(load, reply, earlier);
        long filtered = reply.outcome() == Outcome.COMMITTED ? reply.filteredRows() : found.filteredRows();
        return new LoadResult(
                filtered, found.filtered().stream().limit(filtered).toList());
    }

    /**
     * Takes a label with an empty load, unless a load has committed under it. No other request under the label can then
     * commit, until Doris forgets it.
     */
    public LabelHolder fence(String table, String label) {
        Attempts attempts = new Attempts(table, label, Observer.NONE);
        Map<String, String> headers = commonHeaders();
        LoadReply reply = attempts.settle(headers, List.of());
        if (reply.outcome() == Outcome.REFUSED && reply.message().contains("sequence column")) {
            // Even an empty load has to name a field for a hidden sequence column; any will do.
            List<String> fields = new ArrayList<>(doris.database(database).requiredColumns(table));
            fields.add("oceanid_sequence");
            headers.put("columns", DorisSql.names(fields));
            headers.put("function_column.sequence_col", "oceanid_sequence");
            reply = attempts.settle(headers, List.of());
        }
        LabelHolder holder = reply.holder();
        if (holder == null) {
            throw failure(table, reply);
        }
        return holder;
    }

    private DorisTable describe(String table) {
        return doris.database(database)
                .describe(table)
                .orElseThrow(() -> failure(table, LoadReply.of(Outcome.NO_TABLE, "the table is gone")));
    }

    /** Doris refuses a load into a table that has no partition at all, and does not look at its rows. */
    private void refuseUnpartitioned(Load load) {
        database()
                .manualPartitions(load.table())
                .ifPresent(partitions -> new RowExaminer(describe(load.table()), partitions, load, doris.traits(), "")
                        .firstMissingPartition(load.body())
                        .ifPresent(missing -> {
                            throw Failure.needsPerson(couldNotLoad(load.table()) + missing + " Then RESUME JOB.");
                        }));
    }

    /**
     * Fails if the table has a NOT NULL column with no default that the job does not write. Doris would filter every
     * row, which no filter ratio is meant to tolerate.
     */
    private void refuseUnfedColumns(DorisTable table, Load load) {
        Set<String> fed = DorisTable.caseless(
                load.columns().stream().map(DorisColumn::name).toList());
        for (String column : doris.database(database).requiredColumns(table.name())) {
            if (!fed.contains(column)) {
                throw Failure.needsPerson("Could not load into " + named(load.table()) + ": its column " + column
                        + " is NOT NULL and has no default value, and the job does not feed it. Make it nullable"
                        + table.column(column)
                                .filter(unfed -> unfed.type().kind() != DorisType.Kind.OTHER)
                                .map(unfed -> " with " + table.modify(unfed, unfed.type(), true))
                                .orElse("")
                        + ", or drop it; then RESUME JOB.");
            }
        }
    }

    /** The attempts of one call. */
    private final class Attempts {
        private final String table;
        private final String label;
        private final Observer observer;
        private final Backoff backoff = new Backoff(timeouts.retries());
        private final long beganNanos = System.nanoTime();

        /** Whether one of them may have committed, or may yet. */
        private boolean inDoubt;

        private int retries;
        private boolean sent;

        Attempts(String table, String label, Observer observer) {
            this.observer = observer;
            this.table = table;
            this.label = label;
        }

        /** Sends until Doris gives an answer that another attempt would not change. */
        LoadReply settle(Map<String, String> headers, List<ByteBuffer> buffers) {
            while (true) {
                if (sent) {
                    doris.guard().beforeWrite();
                }
                sent = true;
                String frontend = http.frontend();
                LoadReply reply = send(frontend, headers, new LoadBody(buffers, this::beforeRows));
                if (reply.outcome() == Outcome.COMMITTED) {
                    lastCommit = new Commit(table, System.nanoTime());
                }
                if (reply.outcome() != Outcome.BUSY && reply.outcome() != Outcome.UNKNOWN) {
                    return reply;
                }
                if (reply.outcome() == Outcome.UNKNOWN) {
                    inDoubt = true;
                    observer.unanswered();
                } else if (reply.overloaded()) {
                    observer.overloaded();
                }
                http.avoid(frontend);
                if (othersAreLoading()) {
                    backoff.pause();
                } else if (!backoff.again()) {
                    throw failure(table, reply);
                }
                // Not SLF4J 2's atLevel: on a Flink cluster this class logs through Flink's SLF4J 1.7.
                BiConsumer<String, Object[]> log = retries++ == 0 ? LOG::warn : LOG::debug;
                log.accept("Sending load {} into {} again: {}", new Object[] {label, named(table), reply.message()});
            }
        }

        /** If so, the trouble is this table's. Giving up would end the job's run, and interrupt the others too. */
        private boolean othersAreLoading() {
            Commit last = lastCommit;
            long now = System.nanoTime();
            return retries > 0
                    && last != null
                    && !last.table().equals(table)
                    && now - last.atNanos() < timeouts.retries().toNanos()
                    && now - beganNanos < LONGEST_FOR_ONE_TABLE.toNanos();
        }

        private void beforeRows() {
            doris.guard().beforeRows();
            observer.beforeRows();
        }

        private LoadReply send(String frontend, Map<String, String> headers, LoadBody body) {
            Duration silence = timeouts.silenceFor(body.getContentLength());
            headers.put("label", label);
            // By default a load whose connection died unnoticed would hold its label for three days.
            headers.put("timeout", Long.toString(silence.toSeconds() * 2 + 10));
            try {
                HttpTransport.Answer answer =
                        http.put(frontend, HttpTransport.path(database, table, "_stream_load"), headers, body, silence);
                return LoadReply.read(answer, body.mayHaveArrived());
            } catch (IOException e) {
                return LoadReply.of(
                        body.mayHaveArrived() ? Outcome.UNKNOWN : Outcome.BUSY, String.valueOf(e.getMessage()));
            }
        }
    }

    private static Map<String, String> commonHeaders() {
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put("format", "json");
        headers.put("read_json_by_line", "true");
        return headers;
    }

    private static Map<String, String> headers(Load load, boolean tolerant) {
        Map<String, String> headers = commonHeaders();
        // There is no columns header. Doris 4 loads NULL into a column that it lists with a dot in its name,
        // and refuses a request with over 8 KB of headers.
        if (load.deleteSign()) {
            headers.put("hidden_columns", Load.DELETE_SIGN);
        }
        headers.put("strict_mode", Boolean.toString(load.strict()));
        headers.put("max_filter_ratio", tolerant ? "1" : "0");
        return headers;
    }

    private void requireCommitted(Load load, LoadReply reply, Attempts attempts) {
        Outcome outcome = reply.outcome();
        if (outcome == Outcome.TOO_LARGE && load.rows() > 1) {
            String message = "Doris wants smaller loads into " + named(load.table()) + ": " + reply.message();
            throw attempts.inDoubt ? new Failure(Failure.Kind.TRANSIENT, message, null) : new TooLarge(message);
        }
        if (outcome != Outcome.COMMITTED && !(outcome == Outcome.LABEL_FINISHED && attempts.inDoubt)) {
            throw failure(load.table(), reply);
        }
        if (outcome == Outcome.COMMITTED && reply.loadedRows() + reply.filteredRows() != load.rows()) {
            throw Failure.needsPerson("Doris accounts for " + (reply.loadedRows() + reply.filteredRows()) + " of the "
                    + load.rows() + " rows that load " + load.label() + " sent to " + named(load.table())
                    + ". Look for that label in the backend's log, then run RESUME JOB to load the rows again.");
        }
    }

    private void noteIfUnpublished(Load load, LoadReply reply, Set<String> earlier) {
        LabelHolder holder = reply.holder();
        if (holder != null && !holder.visible()) {
            unpublished.put(load.table(), load.label());
            earlier.forEach(label -> unpublished.remove(load.table(), label));
        }
    }

    private Set<String> unpublishedIn(String table) {
        synchronized (unpublished) {
            return Set.copyOf(unpublished.get(table));
        }
    }

    /**
     * Waits a short time until queries see everything that this loader has committed to the table, and returns whether
     * they do. After a Publish Timeout, a committed load may not be visible yet.
     */
    public boolean awaitPublished(String table) {
        Backoff backoff = new Backoff(timeouts.retries());
        for (String label : unpublishedIn(table)) {
            while (!fence(table, label).visible()) {
                if (!backoff.again()) {
                    return false;
                }
            }
            unpublished.remove(table, label);
        }
        return true;
    }

    private Failure failure(String table, LoadReply reply) {
        String remedy = switch (reply.outcome()) {
            case DENIED -> database().grantRemedy();
            case NO_TABLE -> "RESUME JOB creates and loads the table again.";
            case TOO_MANY_PARTITIONS ->
                "Drop old partitions in Doris and RESUME JOB, or give partition_by a longer unit with ALTER JOB.";
            case NO_PARTITION -> "Add a partition to it, then RESUME JOB.";
            case TOO_LARGE -> "One row is over the backends' limit: raise it, or exclude the row's largest column.";
            case LABEL_FINISHED -> "Another load has used the label; the rows will be sent under a new one.";
            case BUSY, UNKNOWN -> "Check that Doris is up and keeps pace with its loads.";
            default -> "Correct that in Doris, then RESUME JOB.";
        };
        boolean isTransient =
                Set.of(Outcome.BUSY, Outcome.UNKNOWN, Outcome.LABEL_FINISHED).contains(reply.outcome());
        return new Failure(
                isTransient ? Failure.Kind.TRANSIENT : Failure.Kind.NEEDS_PERSON,
                couldNotLoad(table) + reply.message().strip() + ". " + remedy,
                null);
    }

    private Failure tooManyFiltered(Load load, LoadResult found) {
        FilteredRow first = found.filtered().get(0);
        return new Failure(
                Failure.Kind.TOO_MANY_FILTERED_ROWS,
                couldNotLoad(load.table()) + "too many filtered rows (" + found.filteredRows()
                        + " of " + load.rows() + "). " + (first.key().isEmpty() ? "" : "Key " + first.key() + ": ")
                        + first.reason(),
                null);
    }

    /** Alerts written for Doris's own job match "stream load error". */
    private String couldNotLoad(String table) {
        return "Could not load into " + named(table) + " (stream load error): ";
    }

    /** The log only adds detail, so a load does not fail if the log cannot be read. */
    private String errorLog(LoadReply reply) {
        if (reply.errorLog().isEmpty()) {
            return "";
        }
        try {
            HttpTransport.Answer answer = http.get(reply.errorLog(), "", Duration.ofSeconds(5));
            return answer.status() == 200 ? answer.text() : "";
        } catch (IOException | IllegalArgumentException e) {
            LOG.debug("Could not read Doris's log of filtered rows: {}", e.getMessage());
            return "";
        }
    }

    private String named(String table) {
        return "Doris table " + database + "." + table;
    }
}
