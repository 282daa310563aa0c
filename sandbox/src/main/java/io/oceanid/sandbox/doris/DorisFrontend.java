package io.oceanid.sandbox.doris;

import io.oceanid.wire.PacketChannel;
import java.io.IOException;
import java.util.function.Consumer;

/** One frontend of the stand-in: a SQL port and an HTTP port over the cluster's shared state. */
public final class DorisFrontend {
    private final Port sql;
    private final Port http;

    DorisFrontend(Cluster cluster, Consumer<String> statementLog) throws IOException {
        sql = new Port(socket -> SqlConnection.serve(new PacketChannel(socket), cluster, statementLog));
        http = new Port(HttpExchange.serving(cluster, cluster.options.httpTls(), new FrontendHttp(cluster)));
        cluster.faults.govern(sql);
        cluster.faults.govern(http);
    }

    public int queryPort() {
        return sql.number();
    }

    public int httpPort() {
        return http.number();
    }

    /** This frontend's ports refuse, and its connections are cut. The backend and other frontends go on. */
    public void down() {
        sql.down();
        http.down();
    }

    public void up() {
        sql.up();
        http.up();
    }

    boolean alive() {
        return sql.isUp();
    }

    void close() {
        sql.close();
        http.close();
    }
}
