package io.oceanid.sandbox.doris;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** information_schema, and the lists of nodes. */
final class SystemTables {
    private SystemTables() {}

    static Rows read(String name, DorisSession session, Optional<String> onlyName) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "schemata" -> schemata(session);
            case "tables" -> tables(session, shown(session, onlyName));
            case "columns" -> columns(shown(session, onlyName));
            case "metadata_name_ids" -> ids(shown(session, onlyName));
            default -> throw DorisError.notModelled("information_schema." + name);
        };
    }

    private static Rows schemata(DorisSession session) {
        Rows rows = new Rows("CATALOG_NAME SCHEMA_NAME DEFAULT_CHARACTER_SET_NAME DEFAULT_COLLATION_NAME SQL_PATH");
        session.databases().forEach(database -> rows.add("internal", database.name, "utf8mb4", "utf8mb4_0900_bin"));
        return rows;
    }

    private static List<Table> shown(DorisSession session, Optional<String> onlyName) {
        return session.databases().stream()
                .flatMap(database -> onlyName.isEmpty()
                        ? session.tables(database).stream()
                        : database.find(onlyName.get()).stream()
                                .filter(table -> table.name.equals(onlyName.get()) && session.sees(database, table)))
                .toList();
    }

    private static Rows ids(List<Table> tables) {
        Rows rows =
                new Rows("CATALOG_ID:BIGINT CATALOG_NAME DATABASE_ID:BIGINT DATABASE_NAME TABLE_ID:BIGINT TABLE_NAME");
        tables.forEach(table -> rows.add(0, "internal", table.database.id, table.database.name, table.id, table.name));
        return rows;
    }

    private static Rows tables(DorisSession session, List<Table> tables) {
        Rows rows = new Rows("""
                TABLE_CATALOG TABLE_SCHEMA TABLE_NAME TABLE_TYPE ENGINE VERSION:BIGINT ROW_FORMAT TABLE_ROWS:BIGINT
                AVG_ROW_LENGTH:BIGINT DATA_LENGTH:BIGINT MAX_DATA_LENGTH:BIGINT INDEX_LENGTH:BIGINT DATA_FREE:BIGINT
                AUTO_INCREMENT:BIGINT CREATE_TIME:DATETIME UPDATE_TIME:DATETIME CHECK_TIME:DATETIME TABLE_COLLATION
                CHECKSUM:BIGINT CREATE_OPTIONS TABLE_COMMENT
                """);
        // The backend of 2.1 prints these times at +08:00, whatever the session's zone.
        ZoneId zone = session.cluster.version.choose(ZoneOffset.ofHours(8), session.zone());
        for (Table table : tables) {
            String created = Printer.text(table.created.atZone(zone).toLocalDateTime(), ColumnType.DATETIME);
            // Doris's sizes lag by up to a minute, so nothing may rely on them; here they never catch up.
            rows.add(
                    "internal",
                    table.database.name,
                    table.name,
                    "BASE TABLE",
                    "Doris",
                    null,
                    null,
                    0,
                    0,
                    0,
                    null,
                    0,
                    null,
                    null,
                    created,
                    created,
                    null,
                    "utf-8",
                    null,
                    null,
                    table.comment);
        }
        return rows;
    }

    private static Rows columns(List<Table> tables) {
        Rows rows = new Rows("""
                TABLE_CATALOG TABLE_SCHEMA TABLE_NAME COLUMN_NAME ORDINAL_POSITION:BIGINT COLUMN_DEFAULT IS_NULLABLE DATA_TYPE
                CHARACTER_MAXIMUM_LENGTH:BIGINT CHARACTER_OCTET_LENGTH:BIGINT NUMERIC_PRECISION:BIGINT NUMERIC_SCALE:BIGINT
                DATETIME_PRECISION:BIGINT CHARACTER_SET_NAME COLLATION_NAME COLUMN_TYPE COLUMN_KEY EXTRA PRIVILEGES
                COLUMN_COMMENT COLUMN_SIZE:BIGINT DECIMAL_DIGITS:BIGINT GENERATION_EXPRESSION SRS_ID:BIGINT
                """);
        for (Table table : tables) {
            int position = 0;
            for (Column column : table.visible()) {
                ColumnType type = column.type();
                Long length = type.isText() ? Long.valueOf(type.size() == 0 ? 2_147_483_643 : type.size()) : null;
                boolean decimal = type.is(ColumnType.Kind.DECIMAL);
                rows.add(
                        "internal",
                        table.database.name,
                        table.name,
                        column.name(),
                        ++position,
                        column.defaultText(),
                        column.nullable() ? "YES" : "NO",
                        type.dataType(),
                        length,
                        length == null ? null : length * 4,
                        decimal ? type.size() : null,
                        decimal ? type.scale() : null,
                        type.is(ColumnType.Kind.DATETIME) ? type.scale() : null,
                        null,
                        null,
                        type.columnType(),
                        column.key() ? table.model.name().substring(0, 3) : "",
                        "",
                        "",
                        column.comment());
            }
        }
        return rows;
    }

    private static void requireNodeAccess(DorisSession session) {
        if (session.cluster.version == DorisVersion.V2_1) {
            session.cluster.accounts.require(session.user, Accounts.Privilege.NODE, Accounts.ANY, Accounts.ANY);
        }
    }

    static Rows frontends(DorisSession session) {
        requireNodeAccess(session);
        Rows rows = new Rows(
                "Name Host EditLogPort HttpPort QueryPort RpcPort ArrowFlightSqlPort Role IsMaster ClusterId Join Alive ErrMsg Version");
        List<DorisFrontend> frontends = session.cluster.frontends;
        Optional<DorisFrontend> master =
                frontends.stream().filter(DorisFrontend::alive).findFirst();
        for (DorisFrontend frontend : frontends) {
            rows.add(
                    "fe_" + frontend.queryPort(),
                    Cluster.HOST,
                    -1,
                    frontend.httpPort(),
                    frontend.queryPort(),
                    -1,
                    -1,
                    "FOLLOWER",
                    master.equals(Optional.of(frontend)),
                    1,
                    true,
                    frontend.alive(),
                    "",
                    session.cluster.version.build);
        }
        return rows;
    }

    static Rows backends(DorisSession session) {
        requireNodeAccess(session);
        return new Rows(
                        "BackendId Host HeartbeatPort BePort HttpPort BrpcPort ArrowFlightSqlPort Alive SystemDecommissioned Tag ErrMsg Version NodeRole")
                .add(
                        1,
                        Cluster.HOST,
                        -1,
                        -1,
                        session.cluster.backendPort,
                        -1,
                        -1,
                        true,
                        false,
                        "{\"location\" : \"default\"}",
                        "",
                        session.cluster.version.build,
                        "mix");
    }
}
