package io.oceanid.source;

import java.time.Duration;

/** For queries that may rightly send nothing for longer than a connection's socket timeout. */
public final class SlowQueries {
    private static final int TIMEOUT_MILLIS = (int) Duration.ofMinutes(15).toMillis();

    private SlowQueries() {}

    /** After an error the pool drops the connection, so the timeout is put back only on success. */
    public static <T> Source.Work<T> allowedIn(Source.Work<T> work) {
        return connection -> {
            int usual = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, usual == 0 ? 0 : Math.max(usual, TIMEOUT_MILLIS));
            T result = work.run(connection);
            connection.setNetworkTimeout(Runnable::run, usual);
            return result;
        };
    }
}
