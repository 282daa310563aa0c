package io.oceanid.source;

import com.google.common.net.HostAndPort;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.jdbc.JdbcConnection;
import io.oceanid.types.Failure;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connections to one of a URL's hosts. It never makes a caller wait for one, since there are only as many callers as
 * the job has threads.
 */
final class ConnectionPool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ConnectionPool.class);
    private static final int MAX_IDLE = 16;
    private static final long TRUSTED_IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int PING_SECONDS = 5;

    /** A job at rest needs one connection, and MySQL allows all its clients 151 by default. */
    private static final long SPARE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private record Idle(Connection connection, long since) {}

    private final Driver driver;
    private final Properties properties = new Properties();
    private final boolean oceanBase;
    private final String databases;
    private final Server server;
    private final Deque<Idle> idle = new ArrayDeque<>();
    private final Set<Connection> open = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean closed;

    /** Chooses the first host that answers and takes writes, or else the first that answers. */
    ConnectionPool(SourceSettings settings, SourceUrl url, Driver driver, Tls tls) {
        this.driver = driver;
        oceanBase = settings.oceanBase();
        databases = settings.database();
        properties.putAll(Map.of("connectTimeout", "10000", "socketTimeout", "60000", "tcpKeepAlive", "true"));
        properties.putAll(url.options());
        properties.putAll(tls.driverOptions());
        properties.putAll(Map.of(
                "user", settings.user(),
                "password", settings.password(),
                "characterEncoding", "UTF-8",
                "connectionTimeZone", "UTC",
                "serverTimezone", "UTC",
                // Older drivers would send any local file that the server asks for.
                "allowLoadLocalInfile", "false",
                // A plain buffer needs far fewer system calls than the driver's read-ahead.
                "useReadAheadInput", "false",
                "useUnbufferedInput", "false"));
        server = choose(url.hosts());
    }

    Server server() {
        return server;
    }

    <T> T run(String what, Source.Work<T> work) {
        Connection connection = null;
        try {
            connection = take();
            T result = work.run(connection);
            giveBack(connection);
            connection = null;
            closeSpares();
            return result;
        } catch (SQLException e) {
            Failure failure = failure(what, e);
            throw connection != null && failure instanceof AccessDenied denied && SourceGrants.lacksPrivilege(e)
                    ? withGrant(denied, e, connection)
                    : failure;
        } finally {
            // After an error the connection may be broken, or in the middle of a result.
            if (connection != null) {
                discard(connection, true);
            }
        }
    }

    /**
     * Adds the GRANT to a refusal. The connection is still usable, so it can be asked which account the server matched.
     */
    private AccessDenied withGrant(AccessDenied denied, SQLException refusal, Connection connection) {
        try {
            return SourceGrants.forRefusal(refusal, databases, SourceSql.currentAccount(connection))
                    .map(grant -> denied.withRemedy("Run " + grant + "."))
                    .orElse(denied);
        } catch (SQLException e) {
            LOG.debug("Could not read the account's name from {}", server.host(), e);
            return denied;
        }
    }

    boolean primaryIsElsewhere(List<HostAndPort> hosts) {
        return run("ask whether it takes writes", connection -> Server.probe(server.host(), connection))
                        .readOnly()
                && !choose(hosts).readOnly();
    }

    Failure failure(String what, SQLException e) {
        return SqlFailures.of(what, server.host(), oceanBase, e);
    }

    @Override
    public void close() {
        List<Connection> all;
        List<Connection> unused;
        synchronized (this) {
            closed = true;
            all = List.copyOf(open);
            unused = idle.stream().map(Idle::connection).toList();
            idle.clear();
        }
        all.forEach(connection -> discard(connection, !unused.contains(connection)));
    }

    private Server choose(List<HostAndPort> hosts) {
        List<Server> readOnly = new ArrayList<>();
        List<Failure> failures = new ArrayList<>();
        for (HostAndPort host : hosts) {
            try (Connection connection = connect(host)) {
                Server found = Server.probe(host, connection);
                if (!found.readOnly()) {
                    return found;
                }
                readOnly.add(found);
            } catch (SQLException e) {
                failures.add(SqlFailures.of("connect", host, oceanBase, e));
            }
        }
        if (!readOnly.isEmpty()) {
            return readOnly.get(0);
        }
        Failure reported =
                failures.stream().filter(Failure::retryable).findFirst().orElse(failures.get(0));
        String message = failures.stream().map(Failure::getMessage).collect(Collectors.joining(" "));
        throw reported instanceof AccessDenied
                ? new AccessDenied(message, reported.getCause())
                : new Failure(reported.kind(), message, reported.getCause());
    }

    private Connection connect(HostAndPort host) throws SQLException {
        Connection connection = driver.connect("jdbc:mysql://" + host + "/", properties);
        if (connection == null) {
            throw Failure.needsPerson("driver_class " + driver.getClass().getName()
                    + " does not take jdbc:mysql:// URLs. Use MySQL Connector/J.");
        }
        // The driver would refuse rows over the server's max_allowed_packet, which the server stores and sends.
        if (connection instanceof JdbcConnection bundled && !properties.containsKey("maxAllowedPacket")) {
            bundled.getPropertySet()
                    .getMemorySizeProperty(PropertyKey.maxAllowedPacket)
                    .setValue(Integer.MAX_VALUE);
        }
        return connection;
    }

    private Connection take() throws SQLException {
        for (Idle last = pollIdle(); last != null; last = pollIdle()) {
            if (System.nanoTime() - last.since() < TRUSTED_IDLE_NANOS
                    || last.connection().isValid(PING_SECONDS)) {
                return last.connection();
            }
            // Whatever ended this connection has also ended those that have been idle for longer.
            for (Idle dead = last; dead != null; dead = pollIdle()) {
                discard(dead.connection(), true);
            }
        }
        Connection connection = connect(server.host());
        try {
            synchronized (this) {
                requireOpen();
                open.add(connection);
            }
            server.prepare(connection);
            return connection;
        } catch (SQLException e) {
            discard(connection, true);
            throw e;
        }
    }

    private synchronized @Nullable Idle pollIdle() throws SQLException {
        requireOpen();
        return idle.pollFirst();
    }

    private void requireOpen() throws SQLException {
        if (closed) {
            throw new SQLException("The job has closed its connections", "08003");
        }
    }

    private void giveBack(Connection connection) {
        synchronized (this) {
            if (!closed && idle.size() < MAX_IDLE) {
                idle.addFirst(new Idle(connection, System.nanoTime()));
                return;
            }
        }
        discard(connection, false);
    }

    private void closeSpares() {
        for (Idle spare = pollSpare(); spare != null; spare = pollSpare()) {
            discard(spare.connection(), false);
        }
    }

    /** The connection that was given back last is taken first, so those that the job does not need grow old. */
    private synchronized @Nullable Idle pollSpare() {
        return idle.size() > 1 && System.nanoTime() - idle.getLast().since() > SPARE_NANOS ? idle.removeLast() : null;
    }

    /** @param abort whether to close the socket at once, since a normal close waits for an open result to end */
    private void discard(Connection connection, boolean abort) {
        synchronized (this) {
            open.remove(connection);
        }
        try {
            if (abort) {
                connection.abort(Runnable::run);
            } else {
                connection.close();
            }
        } catch (SQLException e) {
            LOG.debug("Could not close a connection to {}", server.host(), e);
        }
    }
}
