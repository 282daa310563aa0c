package io.oceanid.cdc.spec;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import io.oceanid.cdc.state.JobIdentity;
import io.oceanid.cdc.state.Patterns;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.schema.TableName;
import io.oceanid.source.Databases;
import io.oceanid.source.SourceSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of the source's tables a job syncs, and which settings hold for each. Thread-safe. */
public final class TableScope {
    /** The working copies of gh-ost and pt-online-schema-change. */
    private static final Pattern HELPER_TABLE = Pattern.compile("_+(.+?)(?:_\\d{14})?_(?:gho|ghc|ghk|del|new|old)");

    final JobSpec.Scope scope;
    final JobIdentity job;
    final Selection included;
    final Selection excluded;
    private final Map<TableSetting, Selection> keys;
    private final Databases databases;
    private final @Nullable TableId heartbeat;

    TableScope(JobSpec.Scope scope, SourceSettings source, JobIdentity job) {
        this.scope = scope;
        this.job = job;
        included = new Selection(scope.includeTables(), job);
        excluded = new Selection(scope.excludeTables(), job);
        keys = Maps.toMap(
                EnumSet.allOf(TableSetting.class),
                setting -> new Selection(values(setting).keySet(), job));
        databases = databases(source, job.patterns(), job.sourceIgnoresCase());
        TableName beats = source.heartbeat();
        heartbeat = beats == null ? null : fold(TableId.of(beats));
    }

    public static Databases databases(SourceSettings source, Patterns patterns, boolean ignoreCase) {
        boolean whole = patterns.databaseNames().isEmpty()
                && patterns.databasePatterns().isEmpty();
        return new Databases(
                whole ? List.of(source.database()) : patterns.databaseNames(),
                patterns.databasePatterns().stream()
                        .<Predicate<String>>map(text -> new NamePattern(text, ignoreCase))
                        .toList(),
                ignoreCase);
    }

    public Databases databases() {
        return databases;
    }

    /** A name as the source compares it. */
    public String fold(String name) {
        return Selection.fold(name, job.sourceIgnoresCase());
    }

    /** A table as the source compares it: a key for maps, which need not be any feed's id. */
    public TableId fold(TableId table) {
        return job.sourceIgnoresCase() ? new TableId(fold(table.database()), fold(table.name())) : table;
    }

    public boolean isJobDatabase(String database) {
        return databases.contains(database);
    }

    /** The id of a table that the catalog lists. */
    public TableId id(TableName table) {
        return new TableId(databases.spelling(table.database()), table.table());
    }

    public boolean contains(TableId table) {
        return isJobDatabase(table.database())
                && (included.names(table)
                        || (mayInclude(table)
                                && !excluded.selects(table)
                                && !fold(table).equals(heartbeat)));
    }

    private boolean mayInclude(TableId table) {
        return included.isEmpty() || included.selects(table);
    }

    /** Whether {@code include_tables} lists the table by name. */
    public boolean named(TableId table) {
        return included.names(table) && isJobDatabase(table.database());
    }

    /**
     * The values of {@code include_tables} and {@code exclude_tables} that take a {@link #named} table out of the job,
     * and no other. Empty if it is all that the job selects, since an empty {@code include_tables} selects everything.
     */
    public Map<String, String> without(TableId table) {
        List<String> kept = new ArrayList<>();
        boolean stillSelected = included.all(table).anyMatch(this::isPattern);
        for (String element : scope.includeTables()) {
            if (isPattern(element) || included.all(table).noneMatch(element::equals)) {
                kept.add(element);
            } else if (databases.several() && fold(element).equals(fold(table.name()))) {
                // A bare name stands for a table in each database. As a pattern it still does, but an exclusion then
                // takes precedence.
                kept.add("(" + (NamePattern.isPlain(element) ? element : Pattern.quote(element)) + ")");
                stillSelected = true;
            }
        }
        if (kept.isEmpty()) {
            return Map.of();
        }
        Map<String, String> lists = new LinkedHashMap<>();
        lists.put("include_tables", String.join(",", kept));
        if (stillSelected) {
            List<String> excludes = new ArrayList<>(scope.excludeTables());
            excludes.add(databases.several() ? table.toString() : table.name());
            lists.put("exclude_tables", String.join(",", excludes));
        }
        return lists;
    }

    /** Whether {@code exclude_tables} keeps the table out. */
    public boolean excludes(TableId table) {
        return excluded.selects(table)
                && mayInclude(table)
                && !included.names(table)
                && isJobDatabase(table.database());
    }

    /** Whether the table is a tool's working copy of one of these. */
    public boolean isHelperTable(TableId table, Supplier<Stream<TableId>> tables) {
        Matcher matcher = HELPER_TABLE.matcher(table.name());
        return !named(table)
                && matcher.matches()
                && tables.get()
                        .anyMatch(other -> !other.equals(table)
                                && other.database().equals(table.database())
                                && CharMatcher.is('_')
                                        .trimLeadingFrom(other.name())
                                        .equals(matcher.group(1)));
    }

    public String target(TableId table) {
        return setting(table, TableSetting.TARGET_TABLE)
                .map(value -> TargetNames.expand(value, table))
                .orElse(table.name());
    }

    /** Whether {@code target_table} names the table's target outright, with no placeholder. */
    public boolean hasTarget(TableId table) {
        return setting(table, TableSetting.TARGET_TABLE)
                .filter(value -> !TargetNames.isTemplate(value))
                .isPresent();
    }

    /** Whether {@code target_table} could give the table's target to another table too, now or later. */
    public boolean mayMerge(TableId table) {
        Map<String, String> values = values(TableSetting.TARGET_TABLE);
        Optional<String> own =
                keys(TableSetting.TARGET_TABLE).strongest(table).stream().findFirst();
        if (own.isPresent()) {
            String value = requireNonNull(values.get(own.get()));
            if ((isPattern(own.get()) && !value.contains(TargetNames.TABLE))
                    || (databases.several()
                            && !value.contains(TargetNames.DATABASE)
                            && !fold(own.get()).equals(fold(table.toString())))) {
                return true;
            }
        }
        TargetId target = job.targetId(target(table));
        List<String> selecting = keys(TableSetting.TARGET_TABLE).all(table).toList();
        return values.entrySet().stream()
                .filter(other -> !own.equals(Optional.of(other.getKey())))
                .anyMatch(other -> targetBy(other.getKey(), other.getValue(), table, selecting.contains(other.getKey()))
                        .filter(name -> job.targetId(name).equals(target))
                        .isPresent());
    }

    /**
     * The name that a key gives to some other table than this one, as far as that shows without a catalog.
     *
     * @param overridden whether the key selects this table too, and has lost to another
     */
    private Optional<String> targetBy(String element, String value, TableId table, boolean overridden) {
        if (isPattern(element)) {
            return value.contains(TargetNames.TABLE) ? Optional.empty() : Optional.of(TargetNames.expand(value, table));
        }
        int dot = element.indexOf('.');
        TableId other = new TableId(dot < 0 ? table.database() : element.substring(0, dot), element.substring(dot + 1));
        return overridden && (!databases.several() || value.contains(TargetNames.DATABASE))
                ? Optional.empty()
                : Optional.of(TargetNames.expand(value, other));
    }

    /** The key column that says which table a row is from, where a Doris table has one. Empty if the user wants none. */
    public String sourceColumn(TableId table) {
        return settingOrDefault(table, TableSetting.SOURCE_COLUMN);
    }

    /** Whether any table has a setting that leaves out rows or columns, or hashes columns. */
    public boolean hidesData() {
        return Stream.of(
                        TableSetting.WHERE,
                        TableSetting.EXCLUDE_COLUMNS,
                        TableSetting.INCLUDE_COLUMNS,
                        TableSetting.HASH_COLUMNS)
                .anyMatch(setting -> !values(setting).isEmpty());
    }

    /** Whether any table has a setting that keeps its deleted rows. */
    public boolean keepsDeletedRows() {
        return values(TableSetting.ON_DELETE).values().stream().anyMatch("mark"::equalsIgnoreCase);
    }

    public Optional<String> sourceName() {
        return Optional.ofNullable(scope.sourceName());
    }

    /** The elements of a setting that is a list; none if the table does not have it. */
    public List<String> names(TableId table, TableSetting setting) {
        return setting(table, setting).map(TableSetting::names).orElse(List.of());
    }

    /**
     * The value that holds for a table, which has passed {@link TableSetting#validate}. Unless {@link #setByName}, it may
     * mention columns that the table lacks.
     */
    public Optional<String> setting(TableId table, TableSetting setting) {
        List<String> elements = keys(setting).strongest(table);
        return elements.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(values(setting).get(elements.get(0)));
    }

    String settingOrDefault(TableId table, TableSetting setting) {
        return setting(table, setting).orElse(setting.fallback());
    }

    /** Whether another scope gives the table the same value of every setting. */
    public boolean sameSettings(TableScope other, TableId table) {
        return Arrays.stream(TableSetting.values()).allMatch(setting -> sameSetting(other, table, setting))
                && disagreement(table).equals(other.disagreement(table));
    }

    public boolean sameSetting(TableScope other, TableId table, TableSetting setting) {
        return setting(table, setting).equals(other.setting(table, setting));
    }

    /** Whether the table has the setting under its own name, and not through a pattern or {@code *}. */
    public boolean setByName(TableId table, TableSetting setting) {
        return keys(setting).names(table);
    }

    /**
     * The message for a table that two patterns give different values, which keeps it out of the job; empty if none do.
     */
    public Optional<String> disagreement(TableId table) {
        for (TableSetting setting : TableSetting.values()) {
            List<String> elements = keys(setting).strongest(table);
            for (int i = 1; i < elements.size(); i++) {
                if (!meaning(setting, elements.get(0), table).equals(meaning(setting, elements.get(i), table))) {
                    return Optional.of("Table " + table + " matches both " + setting.key(elements.get(0)) + " and "
                            + setting.key(elements.get(i)) + ", which disagree. Narrow one of the patterns, or set "
                            + setting.key(table.name()) + ", since a name beats a pattern.");
                }
            }
        }
        return Optional.empty();
    }

    private String meaning(TableSetting setting, String element, TableId table) {
        String value = requireNonNull(values(setting).get(element));
        return setting == TableSetting.TARGET_TABLE ? TargetNames.expand(value, table) : value;
    }

    boolean isPattern(String element) {
        return job.patterns().tablePatterns().contains(element);
    }

    /** By the {@code <t>} of their keys. */
    Map<String, String> values(TableSetting setting) {
        return scope.settings().getOrDefault(setting, Map.of());
    }

    Selection keys(TableSetting setting) {
        return requireNonNull(keys.get(setting));
    }
}
