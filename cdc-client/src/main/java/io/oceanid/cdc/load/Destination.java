package io.oceanid.cdc.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import io.oceanid.doris.DorisTable;
import io.oceanid.doris.Load;
import io.oceanid.types.DorisColumn;
import io.oceanid.types.DorisType;
import java.util.List;
import java.util.Map;

/**
 * The Doris table that one source table's rows go to.
 *
 * @param spellings as {@link DorisTable#spellings} gives them
 * @param deleteEnd what follows the key in the line that deletes a row
 */
public record Destination(String table, List<DorisColumn> columns, Map<String, String> spellings, byte[] deleteEnd) {
    static final byte[] UPSERT_END = (",\"" + Load.DELETE_SIGN + "\":0}\n").getBytes(UTF_8);

    /** Doris checks a delete like any row, so a user's NOT NULL columns need some value in it. */
    public static Destination of(DorisTable table, List<DorisColumn> columns) {
        StringBuilder end = new StringBuilder();
        for (DorisColumn column : columns) {
            table.column(column.name())
                    .filter(actual -> !actual.key() && !actual.nullable())
                    .ifPresent(actual -> end.append(',')
                            .append(new TextNode(column.name()))
                            .append(':')
                            .append(filler(actual.type())));
        }
        end.append(",\"").append(Load.DELETE_SIGN).append("\":1}\n");
        return new Destination(
                table.name(), columns, table.spellings(columns), end.toString().getBytes(UTF_8));
    }

    private static String filler(DorisType type) {
        return switch (type.kind()) {
            case DATE, DATETIME -> "\"1970-01-01\"";
            default -> "\"0\"";
        };
    }
}
