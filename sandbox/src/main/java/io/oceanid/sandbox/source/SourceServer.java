package io.oceanid.sandbox.source;

import io.oceanid.sandbox.Loopback;
import io.oceanid.sandbox.oceanbase.OceanBaseStandIn;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source on a loopback port, with a row binlog and an account that may do anything. */
public final class SourceServer implements AutoCloseable {
    static final String PLAIN_LOGIN = "/?sslMode=DISABLED&allowPublicKeyRetrieval=true";

    private final SourceFlavour flavour;
    private final Daemon server;
    private final int port;
    private final @Nullable OceanBaseStandIn standIn;

    private SourceServer(SourceFlavour flavour, Daemon server, int port, @Nullable OceanBaseStandIn standIn) {
        this.flavour = flavour;
        this.server = server;
        this.port = port;
        this.standIn = standIn;
    }

    /**
     * Installs the server if need be, and returns once it accepts logins.
     *
     * @param dir holds its data and its log, {@code server.log}
     * @param serverOptions such as {@code --binlog-row-image=MINIMAL}; they override the sandbox's own
     */
    public static SourceServer start(SourceFlavour flavour, Path dir, String... serverOptions) {
        if (flavour == SourceFlavour.OCEANBASE) {
            return startOceanBase(dir, List.of(serverOptions));
        }
        Mysqld server = new Mysqld(flavour, dir, List.of(serverOptions));
        server.start();
        return new SourceServer(flavour, server, server.port(), null);
    }

    private static SourceServer startOceanBase(Path dir, List<String> engineOptions) {
        Seekdb server = new Seekdb(dir, engineOptions);
        server.start();
        try {
            OceanBaseStandIn standIn = OceanBaseStandIn.start(server.engine(), dir.resolve("obbinlog"));
            return new SourceServer(
                    SourceFlavour.OCEANBASE, server, standIn.tenant().port(), standIn);
        } catch (RuntimeException e) {
            server.kill();
            throw e;
        }
    }

    /** Starts a stopped source again, on the same port and with the same data. */
    public void start() {
        server.start();
        if (standIn != null && server instanceof Seekdb seekdb) {
            standIn.resume(seekdb.engine());
        }
    }

    /** The stand-in's switches. */
    public OceanBaseStandIn oceanBase() {
        if (standIn == null) {
            throw new IllegalStateException("This source is " + flavour + ", not the OceanBase stand-in.");
        }
        return standIn;
    }

    public SourceFlavour flavour() {
        return flavour;
    }

    public String host() {
        return Loopback.HOST;
    }

    public int port() {
        return port;
    }

    public String user() {
        return standIn == null ? Mysqld.USER : OceanBaseStandIn.USER;
    }

    public String password() {
        return server.password();
    }

    /** With no database and no parameters. */
    public String jdbcUrl() {
        return "jdbc:mysql://" + host() + ":" + port();
    }

    /** A new connection, on which one call may run several statements. */
    public Connection connect() throws SQLException {
        return connect(port());
    }

    /** As {@link #connect()}, through another loopback port: a standby's, the observer's or a fault proxy's. */
    public Connection connect(int port) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:mysql://" + host() + ":" + port + PLAIN_LOGIN + "&allowMultiQueries=true&characterEncoding=UTF-8",
                user(),
                password());
    }

    /** Runs statements in order, on a connection of their own. */
    public void execute(String... statements) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** Shuts the source down cleanly. */
    public void stop() {
        if (standIn != null) {
            standIn.suspend();
        }
        server.stop();
    }

    public void restart() {
        stop();
        start();
    }

    /** Ends the source at once, as a crash would. Its folder stays. */
    @Override
    public void close() {
        try {
            if (standIn != null) {
                standIn.close();
            }
        } finally {
            server.kill();
        }
    }
}
