package io.oceanid.doris;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import io.oceanid.crypto.TrustStoreFile;
import io.oceanid.doris.DorisSettings.Frontend;
import io.oceanid.types.Failure;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connections to the frontends' SQL ports. It stays with one frontend until that one fails. */
final class SqlPool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SqlPool.class);
    // Doris allows an account 100 connections by default, and the frontend's users need some too.
    private static final int MAX_BUSY = 24;
    private static final int MAX_IDLE = 8;
    private static final int CONNECT_MILLIS = 10_000;
    private static final int STATEMENT_MILLIS = 120_000;

    private record Pooled(Connection connection, int generation) {}

    private final List<Frontend> frontends;
    private final BlockingCalls calls;
    private final Properties properties = new Properties();
    private final Semaphore permits = new Semaphore(MAX_BUSY, true);
    private final BlockingDeque<Pooled> idle = new LinkedBlockingDeque<>(MAX_IDLE);
    private final AtomicInteger generation = new AtomicInteger();
    private final @Nullable TrustStoreFile trustStore;
    private volatile int preferred;

    SqlPool(DorisSettings settings, @Nullable KeyStore trusted, BlockingCalls calls) {
        this.frontends = settings.frontends();
        this.calls = calls;
        properties.setProperty("user", settings.user());
        properties.setProperty("password", settings.password());
        properties.setProperty("sslMode", settings.tls().sql() ? "VERIFY_IDENTITY" : "DISABLED");
        properties.setProperty("connectTimeout", Integer.toString(CONNECT_MILLIS));
        properties.setProperty("socketTimeout", Integer.toString(CONNECT_MILLIS));
        properties.setProperty("characterEncoding", "UTF-8");
        properties.setProperty("tinyInt1isBit", "false");
        properties.setProperty("jdbcCompliantTruncation", "false");
        properties.setProperty("enableEscapeProcessing", "false");
        // The driver would send a statement of its own before each DDL.
        properties.setProperty("readOnlyPropagatesToServer", "false");
        trustStore = trusted == null ? null : save(trusted);
        if (trustStore != null) {
            properties.putAll(trustStore.driverOptions());
        }
    }

    private static TrustStoreFile save(KeyStore trusted) {
        try {
            return new TrustStoreFile(trusted);
        } catch (IOException | GeneralSecurityException e) {
            throw new Failure(
                    Failure.Kind.NEEDS_PERSON,
                    "Could not write Doris's root certificate to the temporary folder: " + e.getMessage(),
                    e);
        }
    }

    <T> T run(String what, Doris.Work<T> work) {
        try {
            if (!permits.tryAcquire(STATEMENT_MILLIS, TimeUnit.MILLISECONDS)) {
                throw new Failure(
                        Failure.Kind.TRANSIENT,
                        "Could not " + what + ": all " + MAX_BUSY + " connections are waiting for Doris.",
                        null);
            }
        } catch (InterruptedException e) {
            throw BlockingCalls.interrupted(e);
        }
        AtomicReference<@Nullable Pooled> held = new AtomicReference<>();
        try {
            return calls.run(() -> runHolding(held, work), () -> false, () -> discard(held.getAndSet(null)));
        } catch (ExecutionException e) {
            throw SqlErrors.failure(what, (SQLException) requireNonNull(e.getCause()));
        } finally {
            permits.release();
        }
    }

    private <T> T runHolding(AtomicReference<@Nullable Pooled> held, Doris.Work<T> work) throws SQLException {
        Pooled pooled = borrow();
        held.set(pooled);
        try {
            // If the caller gave up while this thread was connecting, the statement must not be sent.
            if (Thread.currentThread().isInterrupted()) {
                throw new SQLException("interrupted", "08000");
            }
            T result = work.run(pooled.connection());
            boolean usable = pooled.generation() == generation.get()
                    && !pooled.connection().isClosed();
            if (held.getAndSet(null) != null && !(usable && idle.offerFirst(pooled))) {
                discard(pooled);
            }
            return result;
        } finally {
            discard(held.getAndSet(null));
        }
    }

    private Pooled borrow() throws SQLException {
        Pooled pooled = idle.pollFirst();
        if (pooled != null) {
            if (pooled.connection().isValid(CONNECT_MILLIS / 1000)) {
                return pooled;
            }
            discard(pooled);
            retireConnections();
        }
        int current = generation.get();
        return new Pooled(connect(), current);
    }

    private Connection connect() throws SQLException {
        int first = preferred;
        for (int i = 0; ; i++) {
            int index = (first + i) % frontends.size();
            Frontend frontend = frontends.get(index);
            HostAndPort address = HostAndPort.fromParts(frontend.host(), frontend.queryPort());
            try {
                Connection connection = new NonRegisteringDriver().connect("jdbc:mysql://" + address + "/", properties);
                connection.setNetworkTimeout(Runnable::run, STATEMENT_MILLIS);
                // The driver would refuse rows over Doris's max_allowed_packet, which Doris itself loads and sends.
                connection
                        .unwrap(JdbcConnection.class)
                        .getPropertySet()
                        .getMemorySizeProperty(PropertyKey.maxAllowedPacket)
                        .setValue(Integer.MAX_VALUE);
                preferred = index;
                return connection;
            } catch (SQLException e) {
                if (i == frontends.size() - 1) {
                    throw new SQLException(
                            SqlErrors.NO_CONNECTION + address + " (" + SqlErrors.text(e) + ")",
                            e.getSQLState(),
                            e.getErrorCode(),
                            e);
                }
            }
        }
    }

    /**
     * Closes the idle connections, and the busy ones when they are returned, so that later work runs on new sessions.
     */
    void retireConnections() {
        generation.incrementAndGet();
        for (Pooled pooled = idle.poll(); pooled != null; pooled = idle.poll()) {
            discard(pooled);
        }
    }

    private static void discard(@Nullable Pooled pooled) {
        if (pooled != null) {
            try {
                pooled.connection().abort(Runnable::run);
            } catch (SQLException | RuntimeException e) {
                LOG.debug("Could not close a connection to Doris", e);
            }
        }
    }

    @Override
    public void close() {
        retireConnections();
        if (trustStore != null) {
            trustStore.close();
        }
    }
}
