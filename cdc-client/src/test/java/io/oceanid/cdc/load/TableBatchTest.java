package io.oceanid.cdc.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.doris.DorisTable;
import io.oceanid.types.Column;
import io.oceanid.types.LineBuffer;
import io.oceanid.types.RowKey;
import io.oceanid.types.Shaping;
import io.oceanid.types.SourceType;
import io.oceanid.types.TableMapping;
import io.oceanid.types.TableModel;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableBatchTest {
    private static final Column ID = new Column(
            "id", new SourceType(SourceType.Kind.INT, 0, 0, false, "", List.of()), false, Column.Generated.NO, "");
    private static final TableMapping ONLY_ID = TableMapping.of(
            new TableModel("shop", "t", List.of(ID), List.of("id"), "utf8mb4"), Shaping.NONE, ZoneOffset.UTC);

    /** Enough changes to span several chunks. */
    @Test
    void onlyTheLastChangeOfEachKeyIsLoadedOrReread() {
        TableBatch batch = new TableBatch(
                Destination.of(new DorisTable("db", "t", true, ONLY_ID.dorisColumns(), "", "", false), ONLY_ID));
        Map<String, String> last = new HashMap<>();
        Random random = new Random(3);
        for (int change = 0; change < 50_000; change++) {
            String key = "{\"id\":" + random.nextInt(9000);
            LineBuffer out = batch.buffer();
            int start = out.size();
            out.append(key.getBytes(UTF_8));
            int keyEnd = out.size();
            switch (random.nextInt(3)) {
                case 0 -> {
                    out.append((",\"v\":" + change).getBytes(UTF_8));
                    batch.upsert(start, keyEnd);
                    last.put(key, key + ",\"v\":" + change + ",\"__DORIS_DELETE_SIGN__\":0}");
                }
                case 1 -> {
                    batch.delete(start);
                    last.put(key, key + ",\"__DORIS_DELETE_SIGN__\":1}");
                }
                default -> {
                    batch.reread(start);
                    last.put(key, key + "}");
                }
            }
        }
        List<String> outcome =
                new ArrayList<>(batch.merge().stream().map(RowKey::toString).toList());
        List<String> lines = batch.body().stream()
                .flatMap(part -> UTF_8.decode(part).toString().lines())
                .toList();
        outcome.addAll(lines);
        assertThat(outcome.stream().sorted())
                .containsExactlyElementsOf(last.values().stream().sorted().toList());
        assertThat(batch.mergedRows()).isEqualTo(lines.size());
    }

    /** Lines have a key, a place, and a value. */
    private static void change(TableBatch batch, Random random, int number) {
        batch.at(number * 1000L);
        LineBuffer out = batch.buffer();
        int start = out.size();
        out.append(("{\"id\":" + random.nextInt(9000)).getBytes(UTF_8));
        int keyEnd = out.size();
        int kind = random.nextInt(7);
        if (kind < 4) {
            out.append((",\"place\":" + random.nextInt(3)).getBytes(UTF_8));
        }
        switch (kind) {
            case 0, 1 -> {
                out.append((",\"v\":" + number).getBytes(UTF_8));
                batch.upsert(start, keyEnd);
                if (kind == 1) {
                    batch.mayHaveMoved();
                    batch.dateNulled();
                }
            }
            case 2 -> batch.vacate(start, keyEnd);
            case 3 -> batch.deleted(start, keyEnd);
            case 4 -> batch.delete(start);
            case 5 -> batch.reread(start);
            default -> batch.rereadWritten(start);
        }
    }

    private static TableBatch batch(boolean history) {
        return new TableBatch(new Destination(
                "t",
                List.of(),
                Map.of(),
                Map.of(),
                ",\"gone\":1}\n".getBytes(UTF_8),
                new RowHistory(history, history, history ? "UTC" : null)));
    }

    private static List<String> lines(List<ByteBuffer> body) {
        return body.stream()
                .flatMap(part -> UTF_8.decode(part).toString().lines())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void appendedBatchesLoadAsOneBatchWould(boolean history) {
        TableBatch whole = batch(history);
        TableBatch joined = batch(history);
        Random forWhole = new Random(5);
        Random forPieces = new Random(5);
        int number = 0;
        for (int size : List.of(3, 0, 13, 1, 9000, 16, 4000)) {
            TableBatch piece = batch(history);
            for (int change = 0; change < size; change++, number++) {
                change(whole, forWhole, number);
                change(piece, forPieces, number);
            }
            joined.append(piece);
        }
        assertThat(outcome(joined)).isEqualTo(outcome(whole));
    }

    private static List<Object> outcome(TableBatch batch) {
        batch.reread(new RowKey("{\"id\":-1".getBytes(UTF_8)));
        return List.of(
                batch.memory(),
                batch.nulledDates(),
                batch.merge(),
                batch.openChanges().rereads(),
                batch.openChanges().takeMarks(),
                Set.copyOf(batch.placeChanges().take(1).keySet()),
                batch.takeDeletes(),
                lines(batch.body()));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 500})
    void slicesAreNearlyEvenAndShareNoKey(int moved) {
        TableBatch batch = batch(false);
        Random random = new Random(7);
        IntStream.range(0, 20_000).forEach(number -> change(batch, random, number));
        batch.merge();
        batch.keys().stream().limit(moved).forEach(key -> batch.deleteAt(key, ",\"place\":9".getBytes(UTF_8)));
        long bytes = batch.body().stream().mapToLong(ByteBuffer::remaining).sum();

        List<String> all = new ArrayList<>();
        Set<String> keys = new HashSet<>();
        for (Slices.Slice slice : Slices.cut(List.of(batch), 7, bytes)) {
            List<String> lines = lines(slice.body());
            assertThat(slice.rows()).isEqualTo(lines.size()).isBetween(1L, batch.mergedRows() / 6L);
            all.addAll(lines);
            lines.stream()
                    .map(line -> line.substring(0, line.indexOf(',')))
                    .distinct()
                    .forEach(key -> assertThat(keys.add(key)).as(key).isTrue());
        }
        assertThat(all.stream().sorted().toList())
                .isEqualTo(lines(batch.body()).stream().sorted().toList());
    }
}
