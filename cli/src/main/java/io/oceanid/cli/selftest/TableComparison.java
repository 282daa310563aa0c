package io.oceanid.cli.selftest;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.oceanid.wire.ServerError;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A small source table as it was read once, to be compared with Doris until the two are equal. */
final class TableComparison {
    private static final int SHOWN_CHARACTERS = 60;

    private final String table;
    private final List<SourceColumn> columns;
    private final Multiset<List<Optional<String>>> expected;

    TableComparison(ScratchSource source, String table) {
        this.table = table;
        columns = source.columns(table);
        expected = values(
                source.select(
                        table,
                        columns.stream().map(SourceColumn::sourceExpression).toList()),
                (column, text) -> column.fromSource(text, source.zone()));
    }

    /** Describes the first difference; empty if there is none. */
    Optional<String> difference(ScratchDoris doris) throws IOException {
        Multiset<List<Optional<String>>> found;
        try {
            Map<String, String> types = doris.columnTypes(table);
            List<String> names = columns.stream().map(SourceColumn::name).toList();
            if (types.size() != names.size() || !names.stream().allMatch(types::containsKey)) {
                return Optional.of(table + " has the columns " + brief(names) + " in the source, and "
                        + brief(types.keySet()) + " in Doris.");
            }
            List<String> expressions = columns.stream()
                    .map(column -> column.dorisExpression(types.getOrDefault(column.name(), "")))
                    .toList();
            found = values(doris.select(table, expressions), (column, text) -> Optional.of(column.fromDoris(text)));
        } catch (ServerError e) {
            return Optional.of(table + " cannot be read in Doris: " + e.getMessage());
        }
        Multiset<List<Optional<String>>> missing = Multisets.difference(expected, found);
        Multiset<List<Optional<String>>> extra = Multisets.difference(found, expected);
        return missing.stream()
                .findFirst()
                .map(row -> extra.stream()
                        .filter(other -> key(other).equals(key(row)))
                        .findFirst()
                        .map(other -> firstDifferentCell(row, other))
                        .orElseGet(() -> "Doris lacks the row " + key(row) + " of " + table + "."))
                .or(() -> extra.stream()
                        .findFirst()
                        .map(row -> "Doris has an extra row " + key(row) + " in " + table + "."));
    }

    private Multiset<List<Optional<String>>> values(
            List<List<@Nullable String>> rows, BiFunction<SourceColumn, String, Optional<String>> value) {
        return rows.stream()
                .map(row -> IntStream.range(0, columns.size())
                        .mapToObj(
                                i -> Optional.ofNullable(row.get(i)).flatMap(text -> value.apply(columns.get(i), text)))
                        .toList())
                .collect(ImmutableMultiset.toImmutableMultiset());
    }

    private String key(List<Optional<String>> row) {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).key())
                .mapToObj(i -> columns.get(i).name() + " = " + row.get(i).orElse("NULL"))
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private String firstDifferentCell(List<Optional<String>> inSource, List<Optional<String>> inDoris) {
        int at = IntStream.range(0, columns.size())
                .filter(i -> !inSource.get(i).equals(inDoris.get(i)))
                .findFirst()
                .orElseThrow();
        int alike = Strings.commonPrefix(
                        inSource.get(at).orElse(""), inDoris.get(at).orElse(""))
                .length();
        int from = Math.max(0, alike - SHOWN_CHARACTERS / 2);
        return "In the row " + key(inSource) + " of " + table + ", "
                + columns.get(at).name() + " is " + shown(inSource.get(at), from) + " in the source, and "
                + shown(inDoris.get(at), from) + " in Doris.";
    }

    private static String shown(Optional<String> cell, int from) {
        return cell.map(text -> (from > 0 ? "..." : "") + Ascii.truncate(text.substring(from), SHOWN_CHARACTERS, "..."))
                .map(text -> TextNode.valueOf(text).toString())
                .orElse("NULL");
    }

    private static String brief(Iterable<String> names) {
        return Ascii.truncate(String.join(", ", names), 200, "...");
    }
}
