package io.oceanid.sandbox.doris;

import static io.oceanid.sandbox.doris.DorisError.require;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The properties of a table: which exist, their defaults, and which can change. */
final class TableProperties {
    private static final String REPLICAS = "replication_allocation";
    private static final String BLOOM_FILTERS = "bloom_filter_columns";
    private static final String ESTIMATE = "estimate_partition_size";
    private static final String DEFAULT_TAG = "tag.location.default:";
    private static final Set<String> FIXED = Set.of(
            "enable_unique_key_merge_on_write",
            "function_column.sequence_col",
            "function_column.sequence_type",
            "storage_format");
    private static final Set<String> OPTIONAL = Set.of("""
            bloom_filter_columns bloom_filter_fpp colocate_with compaction_policy compression estimate_partition_size
            function_column.sequence_col function_column.sequence_type in_memory row_store_page_size storage_page_size
            store_row_column skip_write_index_on_load enable_unique_key_skip_bitmap_column
            """.split("\\s+"));

    /** In the order of SHOW CREATE TABLE, which prints any others after these. */
    private static final List<String> SHOWN = List.of("""
            replication_allocation min_load_replica_num bloom_filter_columns colocate_with is_being_synced storage_medium
            storage_format inverted_index_storage_format compression estimate_partition_size
            enable_unique_key_merge_on_write light_schema_change function_column.sequence_col
            function_column.sequence_type store_row_column disable_auto_compaction enable_single_replica_compaction
            group_commit_interval_ms group_commit_data_bytes enable_mow_light_delete
            """.split("\\s+"));

    private TableProperties() {}

    static Map<String, String> shown(Table table) {
        Map<String, String> ordered = new LinkedHashMap<>();
        SHOWN.stream().filter(table.properties::containsKey).forEach(key -> ordered.put(key, ""));
        ordered.putAll(table.properties);
        return ordered;
    }

    private static List<String> bloomFilters(Map<String, String> properties) {
        return Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToList(properties.getOrDefault(BLOOM_FILTERS, ""));
    }

    static boolean hasBloomFilter(Table table, Column column) {
        return bloomFilters(table.properties).stream().anyMatch(column.name()::equalsIgnoreCase);
    }

    /** Brings the properties that name columns up to date, for a table whose columns are about to become these. */
    static void follow(Table table, List<Column> columns) {
        Set<Long> filtered = table.columns.stream()
                .filter(column -> hasBloomFilter(table, column))
                .map(Column::id)
                .collect(Collectors.toSet());
        String names = columns.stream()
                .filter(column -> filtered.contains(column.id()))
                .map(Column::name)
                .collect(Collectors.joining(", "));
        table.properties.compute(BLOOM_FILTERS, (key, old) -> Strings.emptyToNull(names));
        columns.stream()
                .filter(column -> column.id() == table.sequence)
                .forEach(column -> table.properties.replace("function_column.sequence_col", column.name()));
    }

    static void initialize(Table table, Map<String, String> given, DorisVersion version) {
        Map<String, String> properties = table.properties;
        properties.put(REPLICAS, DEFAULT_TAG + " 3");
        properties.put("min_load_replica_num", "-1");
        properties.put("is_being_synced", "false");
        properties.put("storage_medium", "hdd");
        properties.put("storage_format", "V2");
        properties.put("inverted_index_storage_format", version.choose("V1", "V3"));
        if (table.model == Table.Model.UNIQUE) {
            properties.put("enable_unique_key_merge_on_write", "true");
            properties.put("enable_mow_light_delete", "false");
        }
        properties.put("light_schema_change", "true");
        properties.put("disable_auto_compaction", "false");
        properties.put("enable_single_replica_compaction", "false");
        properties.put("group_commit_interval_ms", "10000");
        properties.put("group_commit_data_bytes", "134217728");
        String estimate = given.get(ESTIMATE);
        if (estimate != null) {
            String volume = version.choose("volumn", "volume");
            require(table.buckets.equals("AUTO"), "Unknown properties: {" + ESTIMATE + "=" + estimate + "}");
            require(estimate.matches("(?i)\\d+[KMGTP]?B?"), "invalid data " + volume + " expression:" + estimate);
            require(!estimate.matches("0+\\D*"), "Data " + volume + " must larger than 0");
        }
        apply(table, given);
    }

    static void alter(Table table, Map<String, String> given) {
        require(!given.containsKey(ESTIMATE), "You can not modify estimate partition size");
        given.keySet().forEach(key -> require(!FIXED.contains(key), "Can not change property " + key));
        apply(table, given);
    }

    private static void apply(Table table, Map<String, String> given) {
        Map<String, String> properties = new LinkedHashMap<>(table.properties);
        given.forEach((typed, value) -> {
            String key = typed.startsWith("default.") ? typed.substring("default.".length()) : typed;
            if (key.equals("replication_num")) {
                properties.put(REPLICAS, DEFAULT_TAG + " " + value);
                return;
            }
            if (key.startsWith("dynamic_partition.")) {
                throw DorisError.notModelled("dynamic partitions");
            }
            require(
                    properties.containsKey(key)
                            || OPTIONAL.contains(key)
                            || key.startsWith("binlog.")
                            || key.startsWith("time_series_compaction_"),
                    "Unknown properties: {" + key + "=" + value + "}");
            properties.put(key, value);
        });
        for (String column : bloomFilters(properties)) {
            require(
                    Column.find(table.columns, column).isPresent(),
                    "Bloom filter column does not exist in table. invalid column: " + column);
        }
        String replicas = requireNonNull(properties.get(REPLICAS))
                .replace(DEFAULT_TAG, "")
                .trim();
        require(
                replicas.equals("1"),
                "replication num should be less than the number of available backends. replication num is " + replicas
                        + ", available backend num is 1");
        table.properties = properties;
    }
}
