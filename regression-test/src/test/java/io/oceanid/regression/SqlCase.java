package io.oceanid.regression;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.oceanid.sandbox.doris.Hold;
import io.oceanid.sandbox.source.Installer;
import io.oceanid.sandbox.source.SourceFlavour;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A regression case in one SQL file. docs/internals/testing.md lists the directives. */
final class SqlCase {
    private static final Path FOLDER = Path.of("src", "test", "cases");
    private static final ObjectMapper JSON = new ObjectMapper();

    private final String title;
    private final List<CaseStep> steps;
    private Map<String, String> defaults;
    private String position = "";
    private Hold hold;

    private SqlCase(Path file) {
        title = FOLDER.relativize(file).toString().replace(".sql", "");
        try {
            steps = CaseStep.parse(Files.readAllLines(file, UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every case whose path holds one of the comma-separated texts of the property {@code oceanid.cases}. */
    static List<SqlCase> all() throws IOException {
        try (Stream<Path> files = Files.walk(FOLDER)) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> Stream.of(
                                    System.getProperty("oceanid.cases", "").split(","))
                            .anyMatch(file.toString()::contains))
                    .sorted()
                    .map(SqlCase::new)
                    .toList();
        }
    }

    String title() {
        return title;
    }

    /** Whether the case asks to run on this source even when only a sample of the cases does. */
    boolean insistsOn(SourceFlavour flavour) {
        return uses("everywhere") || only().contains(flavour.spelling());
    }

    boolean kills() {
        return uses("kill");
    }

    private boolean uses(String directive) {
        return steps.stream().anyMatch(step -> step.directive().equals(directive));
    }

    boolean runsOn(Stack stack) {
        boolean needsServer = kills() || uses("logged");
        boolean needsSandbox = uses("hold") || (uses("unlogged") && stack.flavour() == SourceFlavour.OCEANBASE);
        return (only().isEmpty() || only().contains(stack.flavour().spelling()))
                && (stack.server() != null || !needsServer)
                && (stack.sandbox() != null || !needsSandbox);
    }

    private List<String> only() {
        return steps.stream()
                .filter(step -> step.directive().equals("only"))
                .flatMap(step -> Stream.of(step.text().split(" ")))
                .map(source ->
                        source.equals("mysql-9") && Installer.MYSQL_8_RELEASE.startsWith("9.") ? "mysql-8.0" : source)
                .toList();
    }

    /** @param defaults the properties of each job, unless its {@code create} gives others */
    void run(Stack stack, Map<String, String> defaults) throws Exception {
        this.defaults = defaults;
        String name = title.substring(title.indexOf('/') + 1).replace('-', '_');
        // Real clusters keep the databases of earlier runs.
        String unique =
                name.substring(0, Math.min(40, name.length())) + "_" + Long.toString(System.currentTimeMillis(), 36);
        try (JobFixture job = new JobFixture(stack, unique)) {
            for (CaseStep step : steps) {
                String text = step.text()
                        .replace("$NAME", unique)
                        .replace("$KIND", job.sourceKind())
                        .replace("$URL", stack.endpoints().source().jdbcUrl())
                        .replace("$NUMBERS", JobFixture.NUMBERS);
                try {
                    direct(stack, job, step.directive(), text);
                } catch (SQLException | AssertionError e) {
                    throw new AssertionError(
                            title + ".sql:" + step.line() + " on " + stack.flavour() + ": " + e.getMessage() + "\n"
                                    + job.state(),
                            e);
                }
            }
        } finally {
            if (hold != null) {
                hold.release();
            }
        }
    }

    private void direct(Stack stack, JobFixture job, String directive, String argument) throws Exception {
        switch (directive) {
            case "" -> job.write(argument);
            case "only", "everywhere" -> {}
            case "create" -> {
                Map<String, String> properties = new HashMap<>(defaults);
                if (!argument.isEmpty()) {
                    properties.putAll(JSON.readValue(argument, new TypeReference<Map<String, String>>() {}));
                }
                properties.replaceAll((key, value) -> value == null ? null : value.replace("$POSITION", position));
                job.create(properties);
            }
            case "hold" -> {
                String[] words = (argument + " 0").split(" ", 3);
                hold = stack.sandbox()
                        .doris()
                        .faults()
                        .holdLoads(job.name(), Pattern.compile(words[0]), Integer.parseInt(words[1]));
            }
            case "held" -> job.eventually(() -> assertThat(hold.reached()).isTrue());
            case "release" -> hold.release();
            case "refused" -> {
                String[] sides = argument.split(" -> ");
                assertThatThrownBy(() -> direct(stack, job, "create", sides[0])).hasMessageContaining(sides[1]);
            }
            case "remember-position" -> {
                List<String> status = job.write("SHOW MASTER STATUS").get(0);
                position = JSON.writeValueAsString(Map.of("file", status.get(0), "pos", status.get(1)));
            }
            case "unlogged" -> job.writeUnlogged(argument);
            case "run" -> job.run(argument.replace("$POSITION", position));
            case "pause", "resume" -> job.command(directive);
            case "kill" -> stack.killServer();
            case "equal" -> job.awaitEqual(argument.isEmpty() ? new String[0] : argument.split(" "));
            case "streaming" -> job.awaitStreaming();
            case "status" -> job.awaitStatus(argument);
            case "paused" -> job.awaitPaused(argument);
            case "healthy" ->
                job.eventually(() -> assertThat(job.tables("Problem"))
                        .isNotEmpty()
                        .allMatch(row -> row.get(0).isEmpty()));
            case "problem" -> {
                String[] words = argument.split(" ", 2);
                job.eventually(() -> assertThat(job.tables("TableName, Problem"))
                        .anyMatch(
                                row -> row.get(0).equals(words[0]) && row.get(1).contains(words[1])));
            }
            case "rows" -> {
                String[] sides = argument.split(" -> ");
                job.awaitRows(sides[0], JSON.readValue(sides[1], new TypeReference<>() {}));
            }
            case "now" -> {
                String[] sides = argument.split(" -> ");
                assertThat(job.run(sides[0])).isEqualTo(JSON.readValue(sides[1], List.class));
            }
            case "fails" -> {
                String[] sides = argument.split(" -> ");
                assertThatThrownBy(() -> job.run(sides[0])).hasMessageContaining(sides[1]);
            }
            case "logged" ->
                job.eventually(() -> assertThat(stack.server().log()).contains(argument));
            case "wait" -> job.awaitCaughtUp(argument);
            default -> throw new IllegalArgumentException("Unknown directive " + directive + " in " + title);
        }
    }
}
