package io.oceanid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs {@code oceanid} as processes, whose output goes to files in a folder. */
final class Commands {
    private static final List<String> MAIN = List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dfile.encoding=UTF-8",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName());

    final Map<String, String> environment = new HashMap<>(Map.of("OCEANID_LOG_LEVEL", "DEBUG"));

    private final Path folder;
    private final List<Process> processes = new ArrayList<>();

    Commands(Path folder) {
        this.folder = folder;
    }

    /** A script that runs the classes under test, for a command that starts a server of its own. */
    Path launcher() throws IOException {
        Path script = Files.writeString(
                folder.resolve("oceanid"), "#!/bin/sh\nexec '" + String.join("' '", MAIN) + "' \"$@\"\n");
        return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }

    Process start(String log, String password, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(MAIN);
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(log).toFile());
        builder.environment().putAll(environment);
        builder.environment().put("OCEANID_PASSWORD", password);
        processes.add(builder.start());
        return processes.get(processes.size() - 1);
    }

    String output(int exitCode, String password, String... arguments) throws IOException, InterruptedException {
        int actual = start("command.log", password, arguments).waitFor();
        String output = Files.readString(folder.resolve("command.log"));
        assertThat(actual).as(output).isEqualTo(exitCode);
        return output;
    }

    void endAll() throws InterruptedException {
        for (Process process : processes) {
            process.destroyForcibly().waitFor();
        }
    }
}
