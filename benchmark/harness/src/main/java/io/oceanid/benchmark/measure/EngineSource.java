package io.oceanid.benchmark.measure;

import io.oceanid.sandbox.source.SourceServer;
import io.oceanid.source.Source;
import io.oceanid.source.SourceSettings;
import java.sql.SQLException;

/** The product's source layer on OceanBase's engine, for workloads that time it without a job. */
final class EngineSource {
    private EngineSource() {}

    static Source inNewDatabase(SourceServer server, String database) throws SQLException {
        server.execute("CREATE DATABASE " + database);
        return Source.open(new SourceSettings(
                true,
                server.jdbcUrl(),
                null,
                server.user(),
                server.password(),
                database,
                SourceSettings.SslMode.DISABLE,
                null,
                null,
                1,
                1,
                null));
    }
}
