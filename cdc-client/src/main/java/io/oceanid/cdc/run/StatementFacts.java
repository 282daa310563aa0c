package io.oceanid.cdc.run;

import com.google.common.collect.ImmutableSortedSet;
import io.oceanid.cdc.decide.Facts;
import io.oceanid.cdc.decide.Question;
import io.oceanid.cdc.work.Workers;
import io.oceanid.doris.DorisDatabase;
import io.oceanid.types.Failure;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * Answers one statement's questions about Doris, which may be about thousands of tables. Several rules ask the same
 * about a table, so an answer is kept until the statement changes something. One listing tells which tables are missing.
 */
final class StatementFacts implements Facts {
    /** A third of the connections that the server's jobs share. */
    private static final int AT_ONCE = 8;

    private static final int CREATE_ATTEMPTS = 5;

    private final Facts doris;
    private final DorisDatabase database;
    private final Map<Question<?>, Object> known = new ConcurrentHashMap<>();
    private final ReadWriteLock creating = new ReentrantReadWriteLock(true);
    private @Nullable Set<String> listed;

    StatementFacts(Facts doris, DorisDatabase database) {
        this.doris = doris;
        this.database = database;
    }

    @Override
    @SuppressWarnings("unchecked") // Each answer is filed under its own question.
    public <T> T ask(Question<T> question) {
        if (question instanceof Question.Change change) {
            return (T) make(change);
        }
        Object answer = known.get(question);
        if (answer == null) {
            boolean missing = question instanceof Question.Describe describe && !isListed(describe.table());
            answer = missing ? Optional.empty() : doris.ask(question);
            known.put(question, answer);
        }
        return (T) answer;
    }

    private Boolean make(Question.Change change) {
        try {
            return change instanceof Question.Create create ? create(create) : doris.ask(change);
        } finally {
            forget();
        }
    }

    /**
     * A busy Doris can close a DDL's session before the statement arrives, or time out making the tablets. The other
     * CREATEs may be the cause, so each further attempt runs alone. If Doris is down, the describe ends the attempts.
     */
    private boolean create(Question.Create create) {
        for (int attempt = 1; ; attempt++) {
            Lock turn = attempt == 1 ? creating.readLock() : creating.writeLock();
            turn.lock();
            try {
                return doris.ask(create);
            } catch (Failure failure) {
                // The table may be from an attempt whose answer was lost, or another job's. Its comment shows whose.
                if (database.describe(create.table().name()).isPresent()) {
                    return true;
                } else if (!failure.retryable() || attempt == CREATE_ATTEMPTS) {
                    throw failure;
                }
            } finally {
                turn.unlock();
            }
        }
    }

    private synchronized boolean isListed(String table) {
        if (listed == null) {
            listed = ImmutableSortedSet.copyOf(
                    String.CASE_INSENSITIVE_ORDER, database.exists() ? database.tableNames() : Set.of());
        }
        return listed.contains(table);
    }

    private synchronized void forget() {
        listed = null;
        known.clear();
    }

    /** After a failure no further question is put, and those that are out have ended when it is thrown. */
    @Override
    public void askAll(List<? extends Question<?>> questions) {
        Queue<Question<?>> left = new ConcurrentLinkedQueue<>(questions);
        Workers workers = new Workers("statement");
        try {
            workers.map(Collections.nCopies(Math.min(AT_ONCE, questions.size()), left), this::askUntilEmpty);
        } finally {
            workers.interrupt();
            workers.awaitEnd();
        }
    }

    private boolean askUntilEmpty(Queue<Question<?>> left) {
        try {
            for (Question<?> question = left.poll(); question != null; question = left.poll()) {
                ask(question);
            }
            return true;
        } finally {
            left.clear();
        }
    }
}
