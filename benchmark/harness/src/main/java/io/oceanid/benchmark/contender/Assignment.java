package io.oceanid.benchmark.contender;

import io.oceanid.benchmark.data.Dataset;
import io.oceanid.sandbox.source.SourceFlavour;
import io.oceanid.sandbox.source.SourceServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a contender is asked to do in one run.
 *
 * @param tables those of the source's database, for a contender that cannot find them by itself
 * @param backlog null for a snapshot
 * @param rows how many rows or changes there are to deliver
 * @param transactions how many the backlog has
 * @param loadPort where Stream Loads go
 * @param folder empty, and the contender's own
 * @param javaOptions for the contender's JVM
 * @param settings the rest of the contender's settings
 */
public record Assignment(
        SourceServer source,
        List<String> tables,
        Dataset.@Nullable Backlog backlog,
        long rows,
        long transactions,
        int parallelism,
        int loadPort,
        Path folder,
        String javaOptions,
        Map<String, String> settings) {
    public Assignment loadingInto(int port) {
        return new Assignment(
                source, tables, backlog, rows, transactions, parallelism, port, folder, javaOptions, settings);
    }

    public Assignment reading(Dataset.Backlog changes) {
        return new Assignment(
                source, tables, changes, rows, transactions, parallelism, loadPort, folder, javaOptions, settings);
    }

    boolean onOceanBase() {
        return source.flavour() == SourceFlavour.OCEANBASE;
    }

    /** Where the contender's output goes. */
    public Path log() {
        return folder.resolve("output.log");
    }
}
