package io.oceanid.sandbox.doris.replay;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that differ from one cluster or run to the next, and what is still compared of each. */
final class VaryingValues {
    private static final Set<String> OBJECT_IDS = Set.of("TABLE_ID", "TableId", "DATABASE_ID", "DbId", "PartitionId");
    private static final Pattern OTHER_IDS = Pattern.compile("\\w+Id|SchemaVersion|SchemaHash");
    private static final Pattern TIMES = Pattern.compile("\\w+(Time|_TIME|_time)");
    private static final Pattern ZONES = Pattern.compile("(@@)?(system_)?time_zone");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+");

    /** In order: a transaction's id in two forms, a generated label in two, and the name of a build. */
    private static final Pattern IN_TEXT = Pattern.compile(
            "(?<=txn \\[)\\d+|(?<='txnId':')\\d+|label_\\p{XDigit}+_\\p{XDigit}+|\\p{XDigit}{8}(-\\p{XDigit}+){4}|(?<=oris version )\\S+");

    /** From the recording's id for a database, table or partition to the stand-in's. */
    private final BiMap<String, String> ids = HashBiMap.create();

    /** An object's id must stay the same where the recorded one did, and change where that one changed. */
    boolean match(String column, @Nullable String recorded, @Nullable String given) {
        if (recorded == null || given == null) {
            return recorded == null && given == null;
        }
        if (OBJECT_IDS.contains(column)
                && NUMBER.matcher(recorded).matches()
                && NUMBER.matcher(given).matches()) {
            if (!ids.containsKey(recorded) && !ids.containsValue(given)) {
                ids.put(recorded, given);
            }
            return given.equals(ids.get(recorded));
        }
        return form(column, recorded).equals(form(column, given));
    }

    private static String form(String column, String value) {
        if (OTHER_IDS.matcher(column).matches()) {
            return NUMBER.matcher(value).replaceAll("0");
        }
        if (TIMES.matcher(column).matches()) {
            return value.replaceAll("\\d", "0");
        }
        return ZONES.matcher(column).matches() ? "" : masked(value);
    }

    static String masked(String text) {
        return IN_TEXT.matcher(text).replaceAll("?");
    }

    /** Puts the stand-in's ids in place of the recorded ones. */
    String withOwnIds(String sql) {
        return NUMBER.matcher(sql).replaceAll(number -> ids.getOrDefault(number.group(), number.group()));
    }
}
