package io.oceanid.sandbox.source;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;

/**
 * One source of each flavour for all tests in a JVM, started on first use and removed at exit. A test takes a database
 * of its own there, and starts its own source if it stops it or changes a global setting.
 */
public final class SharedSources {
    private static final Map<SourceFlavour, SourceServer> SOURCES = new EnumMap<>(SourceFlavour.class);

    private SharedSources() {}

    public static synchronized SourceServer get(SourceFlavour flavour) {
        return SOURCES.computeIfAbsent(flavour, SharedSources::untilExit);
    }

    private static SourceServer untilExit(SourceFlavour flavour) {
        try {
            Path dir = Files.createTempDirectory("oceanid-source-");
            SourceServer source = SourceServer.start(flavour, dir);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(source, dir)));
            return source;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void remove(SourceServer source, Path dir) {
        source.close();
        try {
            Cache.delete(dir);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
