package io.oceanid.doris;

import io.oceanid.types.DorisColumn;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/**
 * One Stream Load.
 *
 * @param columns the members of each line, keys first
 * @param spellings as {@link DorisTable#spellings} gives them for these columns
 * @param deleteSign whether each line ends with the member {@link #DELETE_SIGN}
 * @param tolerant whether the load commits even if Doris filters rows
 * @param body JSON lines, which stay untouched until the load returns
 */
public record Load(
        String table,
        String label,
        List<DorisColumn> columns,
        Map<String, String> spellings,
        boolean deleteSign,
        boolean strict,
        boolean tolerant,
        List<ByteBuffer> body,
        long rows) {
    public static final String DELETE_SIGN = "__DORIS_DELETE_SIGN__";
}
