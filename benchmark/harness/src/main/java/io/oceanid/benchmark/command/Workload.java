package io.oceanid.benchmark.command;

import io.oceanid.benchmark.BenchmarkFailure;
import io.oceanid.benchmark.contender.Contenders;
import io.oceanid.benchmark.data.Recipe;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * The workloads, in the order in which they run. Neighbours share a recipe, so that its server is started only once.
 */
enum Workload {
    SNAPSHOT(Kind.THROUGHPUT, Recipe.MIXED, true),
    BINLOG_BULK(Kind.THROUGHPUT, Recipe.MIXED, false),
    COSTLY_SNAPSHOT(Kind.COSTLY, Recipe.MIXED, true),
    COSTLY_BACKLOG(Kind.COSTLY, Recipe.MIXED, false),
    JOB_CHECK(Kind.JOB_CHECK, Recipe.MIXED, true),
    ENCODERS(Kind.ENCODERS, Recipe.MIXED, true),
    HEAP_ROWS_BASE(Kind.HEAP, Recipe.MIXED, true),
    HEAP_ROWS_TENFOLD(Kind.HEAP, Recipe.LARGE, true),
    HEAP_TRANSACTION(Kind.HEAP, Recipe.LARGE, false),
    BINLOG_OLTP(Kind.THROUGHPUT, Recipe.OLTP, false),
    COSTLY_TABLES(Kind.COSTLY, Recipe.TABLES, true),
    HEAP_TABLES_SNAPSHOT(Kind.HEAP, Recipe.TABLES, true),
    HEAP_TABLES_BINLOG(Kind.HEAP, Recipe.TABLES, false),
    HEAP_WIDE_SNAPSHOT(Kind.HEAP, Recipe.WIDE, true),
    HEAP_WIDE_BINLOG(Kind.HEAP, Recipe.WIDE, false),
    COSTLY_LATENCY(Kind.COSTLY_LATENCY, Recipe.BUSY_TABLES, false),
    LATENCY_BUSY(Kind.LATENCY, Recipe.MIXED, false),
    LATENCY_QUIET(Kind.LATENCY, Recipe.MIXED, false),
    CHECK(Kind.CHECK, Recipe.MIXED, true),
    OCEANBASE_SNAPSHOT(Kind.OCEANBASE, Recipe.PARTITIONED, true),
    SHAPES(Kind.SHAPES, Recipe.MIXED, true),
    REREADS(Kind.REREADS, Recipe.MIXED, false),
    PARTITIONS(Kind.PARTITIONS, Recipe.MIXED, true),
    ESTATE(Kind.ESTATE, Recipe.MIXED, true),
    OPERATIONS(Kind.OPERATIONS, Recipe.MIXED, true);

    enum Kind {
        THROUGHPUT,
        OCEANBASE,
        COSTLY,
        COSTLY_LATENCY,
        JOB_CHECK,
        HEAP,
        ENCODERS,
        LATENCY,
        CHECK,
        SHAPES,
        REREADS,
        PARTITIONS,
        ESTATE,
        OPERATIONS
    }

    final Kind kind;
    final Recipe recipe;
    final boolean snapshot;

    Workload(Kind kind, Recipe recipe, boolean snapshot) {
        this.kind = kind;
        this.recipe = recipe;
        this.snapshot = snapshot;
    }

    /** Whether it writes to the source as it runs, and so cannot use generated data that is kept. */
    boolean live() {
        return kind == Kind.LATENCY
                || kind == Kind.COSTLY_LATENCY
                || kind == Kind.CHECK
                || kind == Kind.SHAPES
                || kind == Kind.REREADS
                || kind == Kind.PARTITIONS
                || kind == Kind.ESTATE
                || kind == Kind.OPERATIONS;
    }

    /** Whether its data outlasts the command, under {@code --data}. */
    boolean keepsData() {
        return !live() && kind != Kind.OCEANBASE;
    }

    /** Whether a contender takes part, in a workload that compares several. */
    boolean isRunBy(String contender) {
        boolean costly = kind == Kind.COSTLY || kind == Kind.COSTLY_LATENCY;
        return switch (contender) {
            case Contenders.OCEANID -> true;
            case Contenders.VIA_SERVICE -> this == BINLOG_BULK;
            case Contenders.FLINK_DORIS -> costly;
            case Contenders.CANAL -> !costly && !snapshot;
            default -> !costly;
        };
    }

    /** The workloads that the words select, by full name, by the start of the name, or by kind. No words select all. */
    static List<Workload> select(List<String> words) {
        for (String word : words) {
            if (Arrays.stream(values()).noneMatch(workload -> workload.answersTo(word))) {
                throw new BenchmarkFailure("Unknown workload '" + word + "'. Use throughput, costly, heap, latency"
                        + " or one of " + Arrays.toString(values()) + ".");
            }
        }
        return Arrays.stream(values())
                .filter(workload -> words.isEmpty() || words.stream().anyMatch(workload::answersTo))
                .toList();
    }

    private boolean answersTo(String word) {
        String wanted = word.strip().toUpperCase(Locale.ROOT);
        return kind.name().equals(wanted) || (name() + "_").startsWith(wanted + "_");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
