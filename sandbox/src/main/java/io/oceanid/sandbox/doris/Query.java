package io.oceanid.sandbox.doris;

import static java.util.Objects.requireNonNull;

import io.oceanid.sandbox.doris.Result.Field;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates the queries of one statement into DuckDB's SQL. Used under the cluster's lock. */
final class Query implements AutoCloseable {
    /** A query whose columns are called c0, c1 and so on. */
    record Selected(String sql, List<Field> fields) {}

    /**
     * One side of a set operation.
     *
     * @param tail all that follows the select list
     * @param scope what an ORDER BY after it can name
     */
    private record Term(String keyword, List<Scope.Entry> items, String tail, Scope scope) {
        List<Expr> values() {
            return items.stream().map(Scope.Entry::value).toList();
        }

        List<Field> fields() {
            return items.stream()
                    .map(item -> new Field(item.name(), item.value().type()))
                    .toList();
        }

        String sql(List<Field> as) {
            return keyword
                    + IntStream.range(0, as.size())
                            .mapToObj(i -> items.get(i)
                                            .value()
                                            .convert(as.get(i).type())
                                            .sql() + " AS c" + i)
                            .collect(Collectors.joining(", "))
                    + tail;
        }
    }

    private final DorisTokens in;
    private final DorisSession session;
    private final List<RowStore.Scratch> scratch = new ArrayList<>();
    private final Map<String, Selected> named = new HashMap<>();
    private int relations;

    Query(DorisTokens in, DorisSession session) {
        this.in = in;
        this.session = session;
    }

    /** Opens a query; its scratch tables then belong to the cursor. */
    Result open(Selected selected) {
        List<RowStore.Scratch> used = List.copyOf(scratch);
        Result cursor = new RowIterator(
                session.cluster.store, selected.sql, selected.fields, () -> used.forEach(RowStore.Scratch::close));
        scratch.clear();
        return cursor;
    }

    @Override
    public void close() {
        scratch.forEach(RowStore.Scratch::close);
    }

    Expr expression(Scope scope) {
        return new Expressions(in, this, session, scope).parse();
    }

    /** The value of an expression that names no column. */
    Expr constant() {
        Expr value = expression(new Scope(null));
        if (value.literal() != null || value.equals(Expr.NULL)) {
            return value;
        }
        try (Result result = open(new Selected("SELECT " + value.sql(), List.of(new Field("", value.type()))))) {
            return Expr.constant(requireNonNull(result.next())[0], value.type());
        }
    }

    /** Applies the WHERE, ORDER BY and LIMIT that may end a SHOW statement. */
    Result filter(Rows rows) {
        if (in.atEnd()) {
            return rows;
        }
        Scope scope = new Scope(null);
        String from = " FROM " + relation(stage(rows), "", "", scope);
        Selected selected = ordered(new Term("SELECT ", scope.entries, from + where(scope), scope));
        in.end();
        return open(selected);
    }

    String where(Scope scope) {
        return in.take("WHERE") ? " WHERE " + expression(scope).truth() : "";
    }

    Selected select(@Nullable Scope outer) {
        if (in.take("WITH")) {
            do {
                String name = in.name();
                in.expect("AS", "(");
                named.put(name, select(outer));
                in.expect(")");
            } while (in.take(","));
        }
        List<Term> terms = new ArrayList<>(List.of(term(outer)));
        List<String> operators = new ArrayList<>();
        while (in.atAny("UNION", "EXCEPT", "INTERSECT")) {
            operators.add(in.next().upper() + (in.take("ALL") ? " ALL" : ""));
            in.take("DISTINCT");
            terms.add(term(outer));
        }
        return ordered(operators.isEmpty() ? terms.get(0) : wrap(combine(terms, operators)));
    }

    private Selected combine(List<Term> terms, List<String> operators) {
        List<Field> fields = new ArrayList<>(terms.get(0).fields());
        for (Term term : terms) {
            DorisError.require(term.items.size() == fields.size(), "Operands have unequal number of columns");
            for (int i = 0; i < fields.size(); i++) {
                fields.set(
                        i,
                        new Field(
                                fields.get(i).name(),
                                fields.get(i)
                                        .type()
                                        .common(term.items.get(i).value().type())));
            }
        }
        if (operators.stream().allMatch("UNION ALL"::equals) && terms.stream().allMatch(Query::isConstantRow)) {
            // DuckDB plans hundreds of one-row queries slowly, and refuses a thousand.
            Rows rows = new Rows(fields.stream().map(Field::name).toList());
            Collections.copy(rows.fields(), fields);
            terms.forEach(
                    term -> rows.add(term.values().stream().map(Expr::literal).toArray()));
            return stage(rows);
        }
        StringBuilder sql = new StringBuilder(terms.get(0).sql(fields));
        for (int i = 0; i < operators.size(); i++) {
            sql.append(' ')
                    .append(operators.get(i))
                    .append(' ')
                    .append(terms.get(i + 1).sql(fields));
        }
        return new Selected(sql.toString(), fields);
    }

    private static boolean isConstantRow(Term term) {
        return term.tail.isEmpty()
                && term.values().stream()
                        .allMatch(value -> value.literal() != null || value.equals(Expr.constant(null, value.type())));
    }

    private Term wrap(Selected inner) {
        Scope scope = new Scope(null);
        return new Term("SELECT ", scope.entries, " FROM " + relation(inner, "", "", scope), scope);
    }

    private Selected ordered(Term term) {
        String sql = term.sql(term.fields()) + orderBy(term.scope, term.values());
        if (in.take("LIMIT")) {
            long first = count();
            sql += in.take(",")
                    ? " OFFSET " + first + " LIMIT " + count()
                    : " LIMIT " + first + (in.take("OFFSET") ? " OFFSET " + count() : "");
        }
        return new Selected(sql, term.fields());
    }

    private long count() {
        if (in.peek().kind() != DorisToken.Kind.NUMBER) {
            throw in.unexpected();
        }
        return new BigDecimal(in.next().text())
                .min(BigDecimal.valueOf(Long.MAX_VALUE / 4))
                .longValue();
    }

    String orderBy(Scope scope, List<Expr> selected) {
        if (!in.take("ORDER", "BY")) {
            return "";
        }
        return " ORDER BY "
                + String.join(
                        ", ",
                        in.list(() -> positional(scope, selected)
                                + (in.atAny("ASC", "DESC") ? " " + in.next().upper() : "")
                                + (in.take("NULLS", "FIRST")
                                        ? " NULLS FIRST"
                                        : in.take("NULLS", "LAST") ? " NULLS LAST" : "")));
    }

    private String positional(Scope scope, List<Expr> selected) {
        Expr key = expression(scope);
        int position = key.literal() != null && key.type().equals(ColumnType.INT) ? Integer.parseInt(key.literal()) : 0;
        return position >= 1 && position <= selected.size() ? Integer.toString(position) : key.sql();
    }

    private Term term(@Nullable Scope outer) {
        if (in.take("(")) {
            Selected inner = select(outer);
            in.expect(")");
            return wrap(inner);
        }
        in.expect("SELECT");
        String keyword = in.take("DISTINCT") ? "SELECT DISTINCT " : "SELECT ";
        // The select list can be typed only once the tables after it are known.
        int listStart = in.position();
        skipSelectList();
        int listEnd = in.position();
        Scope scope = new Scope(outer);
        String tail = in.take("FROM") && !in.take("DUAL") ? " FROM " + from(scope) : "";
        int fromEnd = in.position();
        in.seek(listStart);
        List<Scope.Entry> items =
                in.list(() -> items(scope)).stream().flatMap(List::stream).toList();
        if (in.position() != listEnd) {
            throw in.unexpected();
        }
        in.seek(fromEnd);
        tail += where(scope);
        Scope withAliases = new Scope(scope);
        items.forEach(item -> withAliases.entries.add(new Scope.Entry("", "", item.name(), item.value())));
        if (in.take("GROUP", "BY")) {
            List<Expr> values = items.stream().map(Scope.Entry::value).toList();
            tail += " GROUP BY " + String.join(", ", in.list(() -> positional(withAliases, values)));
        }
        if (in.take("HAVING")) {
            tail += " HAVING " + expression(withAliases).truth();
        }
        return new Term(keyword, items, tail, withAliases);
    }

    private void skipSelectList() {
        int depth = 0;
        while (!in.atEnd()
                && (depth > 0
                        || !in.atAny(
                                "FROM",
                                "WHERE",
                                "GROUP",
                                "HAVING",
                                "ORDER",
                                "LIMIT",
                                "UNION",
                                "EXCEPT",
                                "INTERSECT",
                                ")"))) {
            depth += in.at("(") ? 1 : in.at(")") ? -1 : 0;
            in.next();
        }
    }

    private List<Scope.Entry> items(Scope scope) {
        int start = in.position();
        List<String> path = in.atName() ? in.path() : List.of();
        if (path.isEmpty() ? in.take("*") : in.take(".", "*")) {
            DorisError.require(!scope.of(path).isEmpty(), "unknown qualifier: " + in.textSince(start));
            return scope.of(path);
        }
        int pathEnd = in.position();
        in.seek(start);
        Expr value = expression(scope);
        String name = in.position() == pathEnd ? path.get(path.size() - 1) : in.textSince(start);
        return List.of(new Scope.Entry(
                "", "", in.take("AS") || in.atName() || in.atString() ? in.nameOrString() : name, value));
    }

    private String from(Scope scope) {
        StringBuilder sql = new StringBuilder(source(scope));
        while (in.atAny(",", "JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "FULL")) {
            String side = in.atAny("LEFT", "RIGHT", "FULL") ? in.next().upper() : "";
            if (!in.take(",")) {
                in.takeAny("INNER", "CROSS", "OUTER");
                in.expect("JOIN");
            }
            sql.append(' ').append(side).append(" JOIN ").append(source(scope));
            if (in.at("USING")) {
                throw DorisError.notModelled("JOIN ... USING");
            }
            sql.append(" ON ").append(in.take("ON") ? expression(scope).truth() : "true");
        }
        return sql.toString();
    }

    private String source(Scope scope) {
        if (in.take("(")) {
            Selected inner = select(null);
            in.expect(")");
            DorisError.require(in.at("AS") || in.atName(), "Every derived table must have its own alias");
            return relation(inner, "", alias(""), scope);
        }
        int start = in.position();
        List<String> path = in.path();
        String last = path.get(path.size() - 1);
        if (in.at("(")) {
            return relation(tableFunction(last), "", alias(last), scope);
        }
        Selected common = path.size() == 1 ? named.get(last) : null;
        if (common != null) {
            return relation(common, "", alias(last), scope);
        }
        DorisSession.Name name = session.resolve(path);
        if (name.database().equalsIgnoreCase(Cluster.SYSTEM_DATABASE)) {
            return relation(stage(SystemTables.read(last, session, onlyName())), name.database(), alias(last), scope);
        }
        Database database = session.cluster.database(name.database());
        String base = session.names().baseTable(name.table());
        if (session.cluster.version == DorisVersion.V4 && database.find(base).isEmpty()) {
            throw new DorisError(
                    "Table [" + last + "] does not exist in database [" + database.name + "]." + in.location(start));
        }
        Table table = database.table(base);
        session.names().refuseSystemTable(name.table());
        session.requireSelect(table);
        return table(table, scope);
    }

    /**
     * The table name that the rest of the statement is confined to, if it reads "WHERE a = 'x' AND TABLE_NAME = 'y'". The
     * condition is still evaluated; this only spares listing every table for a question about one.
     */
    private Optional<String> onlyName() {
        boolean confined = in.at("WHERE")
                && in.peek(2).is("=")
                && in.peek(4).is("AND")
                && in.peek(5).is("TABLE_NAME")
                && in.peek(6).is("=")
                && in.peek(7).kind() == DorisToken.Kind.STRING
                && in.peek(8).kind() == DorisToken.Kind.END;
        return confined ? Optional.of(in.peek(7).decoded(true)) : Optional.empty();
    }

    /** Brings a table's columns into scope, under the alias that may come next. */
    String table(Table table, Scope scope) {
        String alias = in.at("SET") ? table.name : alias(table.name);
        String range = "r" + relations++;
        for (Column column : table.visible()) {
            scope.entries.add(new Scope.Entry(
                    table.database.name, alias, column.name(), new Expr(range + "." + column.stored(), column.type())));
        }
        return table.stored() + " " + range;
    }

    private String alias(String otherwise) {
        return in.take("AS") || in.atName() ? in.name() : otherwise;
    }

    private String relation(Selected inner, String database, String alias, Scope scope) {
        String range = "r" + relations++;
        for (int i = 0; i < inner.fields.size(); i++) {
            Field field = inner.fields.get(i);
            scope.entries.add(new Scope.Entry(database, alias, field.name(), new Expr(range + ".c" + i, field.type())));
        }
        return "(" + inner.sql + ") " + range;
    }

    private Selected tableFunction(String name) {
        Map<String, String> arguments = in.take("(", ")") ? Map.of() : in.properties();
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "jobs" -> stage(session.cluster.jobs.jobs(arguments, session));
            case "tasks" -> stage(ScheduledJobs.tasks(arguments, session));
            case "frontends" -> stage(SystemTables.frontends(session));
            case "backends" -> stage(SystemTables.backends(session));
            case "numbers" ->
                new Selected(
                        "SELECT range AS c0 FROM range("
                                + Expr.text(arguments.get("number")).sql() + "::BIGINT)",
                        List.of(new Field("number", ColumnType.BIGINT)));
            default -> throw DorisError.notModelled("the table function " + name);
        };
    }

    private Selected stage(Rows rows) {
        List<Field> fields = rows.fields();
        if (rows.size() <= 1) {
            // Making and dropping a scratch table would take most of the time of a question about one table.
            @Nullable String[] row = rows.next();
            String list = IntStream.range(0, fields.size())
                    .mapToObj(i -> Expr.text(row == null ? null : row[i]).sql() + "::"
                            + fields.get(i).type().engine() + " AS c" + i)
                    .collect(Collectors.joining(", "));
            return new Selected("SELECT " + list + (row == null ? " WHERE false" : ""), fields);
        }
        RowStore.Scratch table = session.cluster.store.scratch(IntStream.range(0, fields.size())
                .mapToObj(i -> "v" + i + " VARCHAR")
                .toList());
        scratch.add(table);
        for (@Nullable String[] row = rows.next(); row != null; row = rows.next()) {
            table.add(row);
        }
        table.seal();
        String list = IntStream.range(0, fields.size())
                .mapToObj(i -> "v" + i + "::" + fields.get(i).type().engine() + " AS c" + i)
                .collect(Collectors.joining(", "));
        return new Selected("SELECT " + list + " FROM " + table.name, fields);
    }
}
