package io.oceanid.schema;

import io.oceanid.types.Dialect;
import io.oceanid.types.SourceTypes;
import io.oceanid.types.TableMapping;
import io.oceanid.types.TableModel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that one statement does to one table. The readers fill it in; after that it does not change. */
final class TableEdit implements Alteration {
    private final Session session;
    private final List<ColumnEdit> columns = new ArrayList<>();
    private List<String> addedKey = List.of();
    private boolean addedKeyOptional;
    private boolean dropsKey;
    private boolean converts;
    private boolean truncates;
    private @Nullable String charset;
    private @Nullable String rowsChange;
    private @Nullable NotUnderstood notUnderstood;

    TableEdit(Session session) {
        this.session = session;
    }

    void add(ColumnEdit column) {
        columns.add(column);
    }

    void addKey(List<String> names, boolean optional) {
        addedKey = names;
        addedKeyOptional = optional;
    }

    void dropKey() {
        dropsKey = true;
    }

    void defaultCharset(String name) {
        String named = SourceTypes.charset(name, session.dialect());
        if (session.dialect() == Dialect.OCEANBASE && charset != null && !charset.equals(named)) {
            throw new NotUnderstood("it names two default charsets");
        }
        charset = named;
    }

    void convertColumns() {
        if (session.dialect() == Dialect.OCEANBASE) {
            // There it does not grow a TEXT, and it drops a NOT NULL that another clause of the statement adds.
            throw new NotUnderstood("it converts the table to another charset");
        }
        converts = true;
    }

    void truncate() {
        truncates = true;
    }

    /** Rows change with no event, for this reason. */
    void rowsChange(String reason) {
        rowsChange = reason;
    }

    void notUnderstood(NotUnderstood error) {
        notUnderstood = error;
    }

    @Override
    public Plan plan(TableMapping before, @Nullable TableModel now) {
        Reshaped reshaped;
        try {
            reshaped = reshape(before.model(), now);
        } catch (RuntimeException e) {
            return new Plan.Rebuild("an ALTER TABLE could not be followed, as " + e.getMessage(), null);
        }
        if (rowsChange != null || (truncates && !reshaped.model().equals(before.model()))) {
            return new Plan.Rebuild(Objects.requireNonNullElse(rowsChange, "it was truncated"), reshaped.model());
        }
        return truncates ? new Plan.Truncate() : new Planner(session, before, reshaped).plan();
    }

    Optional<TableModel> apply(TableModel before) {
        try {
            return Optional.of(reshape(before, null).model());
        } catch (RuntimeException e) {
            return Optional.empty();
        }
    }

    private Reshaped reshape(TableModel before, @Nullable TableModel now) {
        if (notUnderstood != null) {
            throw notUnderstood;
        }
        Reshaped reshaped = new Reshaped(session, before, now, charset == null ? before.charset() : charset, converts);
        reshaped.editColumns(columns);
        boolean keyStays = addedKeyOptional && !before.primaryKey().isEmpty() && !dropsKey;
        reshaped.editKey(dropsKey, keyStays ? List.of() : addedKey);
        return reshaped;
    }

    @Override
    public Optional<TableModel> undo(TableModel after) {
        // Only additions and renames leave no doubt about what was there.
        boolean reversible = columns.stream()
                .allMatch(edit -> !edit.optional()
                        && (edit.oldName() == null
                                || (edit.newName() != null && edit.definition().isEmpty())));
        if (!reversible || dropsKey || converts || !addedKey.isEmpty() || notUnderstood != null) {
            return Optional.empty();
        }
        TableEdit inverse = new TableEdit(session);
        for (ColumnEdit edit : columns) {
            inverse.add(new ColumnEdit(edit.newName(), edit.oldName(), List.of(), ColumnEdit.Place.KEEP, "", false));
        }
        return inverse.apply(after)
                .filter(before -> apply(before).filter(after::sameShape).isPresent());
    }

    @Override
    public Map<String, String> renamedColumns() {
        Map<String, String> renamed = new LinkedHashMap<>();
        for (ColumnEdit edit : columns) {
            String from = edit.oldName();
            String to = edit.newName();
            if (from != null && to != null && !from.equals(to)) {
                renamed.put(from, to);
            }
        }
        return renamed;
    }
}
