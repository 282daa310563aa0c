package io.oceanid.source.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.source.snapshot.KeyReader;
import io.oceanid.source.values.Specimens.Specimen;
import io.oceanid.types.TableMapping;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Group;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.BeforeProperty;

/** A row gives the same bytes through the snapshot and the binlog, and they say what the server's SELECT says. */
class SameBytesTest {
    @Group
    class OnMariaDb extends On {
        OnMariaDb() {
            super(SourceFlavour.MARIADB);
        }
    }

    @Group
    class OnMySql57 extends On {
        OnMySql57() {
            super(SourceFlavour.MYSQL_5_7);
        }
    }

    @Group
    class OnMySql80 extends On {
        OnMySql80() {
            super(SourceFlavour.MYSQL_8_0);
        }
    }

    @Group
    class OnTheOceanBaseStandIn extends On {
        OnTheOceanBaseStandIn() {
            super(SourceFlavour.OCEANBASE);
        }
    }

    abstract static class On {
        private final SourceFlavour flavour;

        On(SourceFlavour flavour) {
            this.flavour = flavour;
        }

        @BeforeProperty
        void needsTheServer() {
            assumeTrue(flavour.available());
        }

        @Provide
        Arbitrary<List<Specimen>> tables() {
            return Specimens.tables(flavour == SourceFlavour.OCEANBASE);
        }

        @Property(seed = "20270101", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
        void snapshotBinlogAndSelectAgree(@ForAll("tables") List<Specimen> table) throws Exception {
            check(flavour, table);
        }
    }

    private static void check(SourceFlavour flavour, List<Specimen> table) throws Exception {
        try (Scratch scratch = new Scratch(flavour).inZone("America/St_Johns")) {
            scratch.run(create(table));
            TableMapping mapping = scratch.mapping("t");
            Lines binlog = scratch.streamed(
                    mapping,
                    insert(table),
                    "UPDATE t SET id = id + 100 WHERE id % 2 = 0",
                    "DELETE FROM t WHERE id = 1");
            KeyReader reader = new KeyReader(scratch.source, mapping);
            reader.read(binlog.rereads, binlog);
            reader.read(reader.wrapped(binlog.mayBeWrapped), binlog);
            Lines snapshot = scratch.snapshot(mapping);

            ServerOracle.assertMirrors(scratch, mapping, snapshot);
            ServerOracle.assertMirrors(scratch, mapping, binlog);
            assertThat(binlog.table).isEqualTo(snapshot.table);

            // The snapshot came in binary, and rows that are read again come as text.
            Lines text = new Lines();
            reader.read(snapshot.keys(), text);
            assertThat(text.table).isEqualTo(snapshot.table);
        }
    }

    static String create(List<Specimen> table) {
        return IntStream.range(0, table.size())
                .mapToObj(i -> "c" + i + " " + table.get(i).type() + " NULL")
                .collect(Collectors.joining(", ", "CREATE TABLE t (", ", id INT PRIMARY KEY)"));
    }

    static String insert(List<Specimen> table) {
        return IntStream.range(0, table.get(0).literals().size())
                .mapToObj(row -> table.stream()
                        .map(column -> column.literals().get(row))
                        .collect(Collectors.joining(", ", "(", ", " + row + ")")))
                .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", ""));
    }
}
