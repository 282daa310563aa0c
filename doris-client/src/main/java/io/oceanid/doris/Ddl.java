package io.oceanid.doris;

import com.google.common.util.concurrent.Uninterruptibles;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One DDL statement. Doris either starts it within {@link #WINDOW} of the {@link WriteGuard}'s approval, or never does.
 *
 * <p>DDL has no label, so it cannot be fenced like a load. Instead, its session is given a short wait_timeout before
 * the guard is asked. If the sender then freezes, or the statement is delayed in the network, Doris closes the session.
 */
public final class Ddl {
    private static final int IDLE_SECONDS = 2;

    /** Doris checks for idle sessions once a second, and one more second is added as a margin. */
    public static final Duration WINDOW = Duration.ofSeconds(IDLE_SECONDS + 2);

    /** A session is used again only after a statement this quick. After a slower one, Doris may be closing it. */
    private static final Duration QUICK = Duration.ofSeconds(IDLE_SECONDS).dividedBy(2);

    /** Doris's default wait_timeout. */
    private static final Duration USUAL_IDLE = Duration.ofHours(8);

    /** Doris's default insert_timeout. An INSERT answers only when it has read all its rows. */
    private static final Duration LONGEST_INSERT = Duration.ofHours(4);

    private final String sql;

    /** The {@link System#nanoTime} at which the window closes, while the statement is out and has no answer. */
    private volatile @Nullable Long unansweredUntil;

    private Ddl(String sql) {
        this.sql = sql;
    }

    /**
     * Runs a statement. Once this returns or throws, even after an interrupt, the statement can no longer reach Doris.
     *
     * @param answered called if Doris has run or refused the statement
     */
    static void run(Doris doris, String database, String what, String sql, Runnable answered) {
        Ddl ddl = new Ddl(sql);
        try {
            doris.database(database)
                    .query(what, connection -> ddl.runOn(connection, database, doris.guard(), answered));
        } finally {
            Long until = ddl.unansweredUntil;
            if (until != null) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofNanos(until - System.nanoTime()));
            }
        }
    }

    /** After an error the pool discards the connection, and with it the short wait_timeout. */
    private boolean runOn(Connection connection, String database, WriteGuard guard, Runnable answered)
            throws SQLException {
        // To alter a table, Doris 4 parses its materialized views again, and looks in the current database for it.
        connection.setCatalog(database);
        boolean insert = sql.startsWith("INSERT ");
        if (insert) {
            connection.setNetworkTimeout(Runnable::run, (int) LONGEST_INSERT.toMillis());
        }
        DorisSql.execute(connection, "SET wait_timeout = " + IDLE_SECONDS);
        long began = System.nanoTime();
        guard.beforeWrite();
        unansweredUntil = began + WINDOW.toNanos();
        try {
            send(connection);
        } catch (SQLException e) {
            if (!SqlErrors.lostConnection(e)) {
                gotAnswer(answered);
            }
            throw e;
        }
        gotAnswer(answered);

        if (insert || System.nanoTime() - began > QUICK.toNanos() || !restoreTimeout(connection)) {
            connection.abort(Runnable::run);
        }
        return true;
    }

    /** The statement has succeeded by now, whatever becomes of its session. */
    private static boolean restoreTimeout(Connection connection) {
        try {
            DorisSql.execute(connection, "SET wait_timeout = " + USUAL_IDLE.toSeconds());
            return true;
        } catch (SQLException e) {
            return false;
        }
    }

    private void send(Connection connection) throws SQLException {
        DorisSql.execute(connection, sql);
    }

    private void gotAnswer(Runnable answered) {
        unansweredUntil = null;
        answered.run();
    }
}
