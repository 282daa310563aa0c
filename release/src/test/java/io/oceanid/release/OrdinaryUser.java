package io.oceanid.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.sandbox.ChildProcesses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** An ordinary user with an empty home, a bare environment and a given Java. As root, that is the account nobody. */
final class OrdinaryUser {
    /** Java options for a short life. With -Xshare, the launcher spends no time on a class archive. */
    static final String BRIEF_RUN = "-XX:TieredStopAtLevel=1 -Xshare:auto";

    private static final String NOBODY = "65534";

    final Path home;
    private final Map<String, String> environment = new HashMap<>();
    private final AtomicInteger runs = new AtomicInteger();

    record Result(int code, String out, String err) {}

    OrdinaryUser(Path folder, Path javaHome) throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        home = Files.createDirectory(folder.resolve("a home"));
        if (asRoot()) {
            Files.setAttribute(home, "unix:uid", Integer.valueOf(NOBODY));
        }
        environment.putAll(Map.of(
                "PATH",
                "/usr/local/bin:/usr/bin:/bin",
                "JAVA_HOME",
                javaHome.toString(),
                "XDG_CACHE_HOME",
                home.resolve("cache").toString(),
                "OCEANID_JAVA_OPTS",
                BRIEF_RUN));
    }

    private static boolean asRoot() {
        return System.getProperty("user.name").equals("root");
    }

    void set(String variable, String value) {
        environment.put(variable, value);
    }

    Process start(Path out, Path err, Object... words) {
        List<String> command = new ArrayList<>();
        if (asRoot()) {
            // A change of user clears the parent-death signal, so it is set again.
            command.addAll(
                    List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups", "--pdeathsig", "KILL"));
        }
        Stream.of(words).map(Object::toString).forEach(command::add);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return ChildProcesses.start(builder);
    }

    Result run(Object... words) throws IOException, InterruptedException {
        Path out = home.resolve(runs.incrementAndGet() + ".out");
        Path err = home.resolve(runs.get() + ".err");
        Process process = start(out, err, words);
        try {
            assertThat(process.waitFor(10, TimeUnit.MINUTES)).as("ends").isTrue();
        } finally {
            ChildProcesses.stop(process);
        }
        return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    /** The output of a command that has to succeed. */
    String output(Object... words) throws IOException, InterruptedException {
        Result result = run(words);
        assertThat(result.code()).as("%s", result).isZero();
        return result.out();
    }
}
