package io.oceanid.sandbox.doris;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that the frontend makes up from its metadata. */
final class Rows implements Result {
    private final List<Field> fields = new ArrayList<>();
    private final Deque<@Nullable String[]> rows = new ArrayDeque<>();

    /**
     * Takes the column names, separated by spaces. A column is text unless its name is followed by a colon and a type.
     */
    Rows(String header) {
        for (String column : header.trim().split("\\s+")) {
            String[] parts = column.split(":");
            fields.add(new Field(
                    parts[0],
                    parts.length == 1 ? ColumnType.TEXT : new ColumnType(ColumnType.Kind.valueOf(parts[1]), 0, 0)));
        }
    }

    Rows(List<String> names) {
        names.forEach(name -> fields.add(new Field(name, ColumnType.TEXT)));
    }

    /** Adds a row, cut to the number of columns or filled up with NULL. */
    Rows add(@Nullable Object... cells) {
        @Nullable String[] row = new String[fields.size()];
        for (int i = 0; i < Math.min(row.length, cells.length); i++) {
            Object cell = cells[i];
            row[i] = cell == null ? null : cell.toString();
        }
        rows.add(row);
        return this;
    }

    /** How many rows have not been read. */
    int size() {
        return rows.size();
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public @Nullable String @Nullable [] next() {
        return rows.poll();
    }
}
