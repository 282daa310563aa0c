package io.oceanid.cdc.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.cdc.decide.Command;
import io.oceanid.cdc.decide.Route;
import io.oceanid.cdc.load.Lines;
import io.oceanid.cdc.state.TableId;
import io.oceanid.cdc.state.TargetId;
import io.oceanid.doris.DorisTable;
import io.oceanid.types.Column;
import io.oceanid.types.RowKey;
import io.oceanid.types.Shaping;
import io.oceanid.types.SourceType;
import io.oceanid.types.TableMapping;
import io.oceanid.types.TableModel;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BatchTest {
    private static final Column ID = new Column(
            "id", new SourceType(SourceType.Kind.INT, 0, 0, false, "", List.of()), false, Column.Generated.NO, "");
    private static final TableMapping MAPPING = TableMapping.of(
            new TableModel("shop", "t", List.of(ID), List.of("id"), "utf8mb4"), Shaping.NONE, ZoneOffset.UTC);
    private static final Route ROUTE = new Route(
            new TableId("shop", "t"), MAPPING, new DorisTable("db", "t", true, MAPPING.dorisColumns(), "", "", false));
    private static final Command.Join JOIN = new Command.Join(new TargetId("t"), Map.of(), List.of());

    @AfterEach
    void restoreTheHeap() {
        Lines.confineTo(Runtime.getRuntime().maxMemory());
    }

    private static Batch.Part waitingPartOfOneRow() {
        Batch.Share share = new Batch().share(JOIN, ROUTE, PartLoader.destination(ROUTE));
        share.rows.reread(new RowKey("{\"id\":1".getBytes(UTF_8)));
        share.part.countWhileWaiting();
        return share.part;
    }

    /** While Doris hangs, each job queues one such part a second for each of its busy tables. */
    @Test
    void smallPartsThatWaitUseUpTheMemoryThatAllJobsShare() {
        Lines.confineTo(96 << 20);
        long usual = Lines.queueBytes();

        List<Batch.Part> parts =
                Stream.generate(BatchTest::waitingPartOfOneRow).limit(10_000).toList();
        assertThat(Lines.queueBytes()).isLessThan(usual);

        parts.get(0).append(parts.subList(1, parts.size() / 2));
        parts.forEach(Batch.Part::discard);
        assertThat(Lines.queueBytes()).isEqualTo(usual);
    }
}
