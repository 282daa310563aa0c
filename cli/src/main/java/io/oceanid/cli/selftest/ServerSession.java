package io.oceanid.cli.selftest;

import io.oceanid.wire.ServerError;
import io.oceanid.wire.TextResult;
import io.oceanid.wire.Upstream;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A session on the Oceanid server. It logs in again after a broken connection, so that clean-up can still run. */
public final class ServerSession implements AutoCloseable {
    /** CREATE JOB makes all the tables before it answers. */
    private static final Duration STATEMENT_LIMIT = Duration.ofMinutes(5);

    public interface Connector {
        Upstream connect() throws IOException;
    }

    private final Connector connector;
    private @Nullable Upstream server;

    public ServerSession(Connector connector) {
        this.connector = connector;
    }

    TextResult query(String sql) throws IOException {
        if (server == null) {
            server = connector.connect();
            server.channel().readTimeout(STATEMENT_LIMIT);
        }
        try {
            return server.query(sql);
        } catch (IOException e) {
            if (!(e instanceof ServerError)) {
                close();
            }
            throw e;
        }
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
            server = null;
        }
    }
}
