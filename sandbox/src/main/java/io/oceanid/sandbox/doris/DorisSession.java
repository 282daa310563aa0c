package io.oceanid.sandbox.doris;

import static java.util.Objects.requireNonNull;

import io.oceanid.sandbox.doris.Accounts.Privilege;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;

/** What one SQL connection remembers, and the names as it sees them. */
final class DorisSession {
    record Name(String database, String table) {}

    final Cluster cluster;
    final long id;
    final String user;
    final Map<String, String> variables;
    final Map<String, Expr> userVariables = new HashMap<>();
    final List<Expr> parameters = new ArrayList<>();
    final Semaphore cancelled = new Semaphore(0);
    final Runnable hangUp;
    /** Empty until one is chosen. */
    volatile String database = "";
    /** How long sleep() in the current statement asked to wait. The wait comes after the cluster's lock is released. */
    volatile Duration sleep = Duration.ZERO;

    /** When wait_timeout ends the session, unless a command comes first. */
    volatile Instant idleUntil = Instant.MAX;

    boolean inTransaction;

    DorisSession(Cluster cluster, long id, String user, Runnable hangUp) {
        this.cluster = cluster;
        this.id = id;
        this.user = user;
        this.hangUp = hangUp;
        this.variables = new TreeMap<>(cluster.globals);
    }

    /** Doris counts wait_timeout from the start of the last command, not from its end. */
    void awaitCommand(Instant lastBegan) {
        idleUntil = lastBegan.plusSeconds(Integer.parseInt(requireNonNull(variables.get("wait_timeout"))));
    }

    boolean enabled(String variable) {
        return Boolean.parseBoolean(variables.get(variable));
    }

    ZoneId zone() {
        return Variables.zone(requireNonNull(variables.get("time_zone")));
    }

    Caster caster() {
        return new Caster(cluster.version, zone());
    }

    String time(Instant instant, int scale) {
        return Printer.text(instant.atZone(zone()).toLocalDateTime(), ColumnType.datetime(scale));
    }

    Expr parameter(int index) {
        DorisError.require(index < parameters.size(), "Syntax error: a placeholder outside a prepared statement");
        return parameters.get(index);
    }

    Database open(String name) {
        if (!cluster.accounts.sees(user, name, Accounts.ANY)) {
            throw new DorisError(
                    1044, "Access denied for user " + cluster.accounts.identity(user) + " to database '" + name + "'");
        }
        return cluster.database(name);
    }

    String currentDatabase() {
        if (database.isEmpty()) {
            throw new DorisError(1046, "No database selected");
        }
        return database;
    }

    static String databaseName(DorisTokens in) {
        in.take("internal", ".");
        return in.name();
    }

    Name resolve(List<String> path) {
        int size = path.size();
        DorisError.require(
                size < 3 || (size == 3 && path.get(0).equals("internal")), "Unknown catalog '" + path.get(0) + "'");
        return new Name(size == 1 ? currentDatabase() : path.get(size - 2), folded(path.get(size - 1)));
    }

    String folded(String table) {
        return cluster.options.lowerCaseTableNames() == 1 ? table.toLowerCase(Locale.ROOT) : table;
    }

    void require(Privilege privilege, Name name) {
        cluster.accounts.require(user, privilege, name.database, name.table);
    }

    void requireAdmin() {
        require(Privilege.ADMIN, new Name(Accounts.ANY, Accounts.ANY));
    }

    boolean isAdmin() {
        return cluster.accounts.has(user, Privilege.ADMIN, Accounts.ANY, Accounts.ANY);
    }

    /** Checks a privilege for a statement whose "denied" error names the command, and not the missing privilege. */
    void require(Privilege privilege, Name name, String command) {
        if (!cluster.accounts.has(user, privilege, name.database, name.table)) {
            throw commandDenied(command, name.database + ": " + name.table);
        }
    }

    private DorisError commandDenied(String command, String table) {
        return new DorisError(
                1142,
                command + " command denied to user '" + user + "'@'" + Cluster.HOST + "' for table '" + table + "'");
    }

    void requireSelect(Table table) {
        if (cluster.accounts.has(user, Privilege.SELECT, table.database.name, table.name)) {
            return;
        }
        throw cluster.version.choose(
                commandDenied("SELECT", table.database.name + "." + table.name),
                new DorisError("Permission denied: user [" + cluster.accounts.identity(user)
                        + "] does not have privilege for [priv predicate: OR, Admin_priv,Select_priv] command on [internal].["
                        + table.database.name + "].[" + table.name + "].["
                        + table.columns.get(0).name() + "]"));
    }

    /** Reads a table's name and finds the table. */
    Table table(DorisTokens in, Privilege needed) {
        Name name = resolve(in.path());
        require(needed, name);
        return cluster.database(name.database).table(name.table);
    }

    /** As {@link #table(DorisTokens, Privilege)}, for a statement whose "denied" error names the command. */
    Table table(DorisTokens in, Privilege needed, String command) {
        Name name = resolve(in.path());
        require(needed, name, command);
        return cluster.database(name.database).table(name.table);
    }

    /** Finds a table on which the user has any privilege. */
    Table shownTable(Name name, String command) {
        if (!cluster.accounts.sees(user, name.database, name.table)) {
            require(Privilege.SELECT, name, command);
        }
        return cluster.database(name.database).table(name.table);
    }

    List<Database> databases() {
        return cluster.databases.values().stream()
                .filter(each -> cluster.accounts.sees(user, each.name, Accounts.ANY))
                .toList();
    }

    List<Table> tables(Database of) {
        return of.tables().stream().filter(table -> sees(of, table)).toList();
    }

    boolean sees(Database of, Table table) {
        return cluster.accounts.sees(user, of.name, table.name);
    }

    Names names() {
        return new Names(cluster.version, enabled(Variables.UNICODE_NAMES));
    }
}
