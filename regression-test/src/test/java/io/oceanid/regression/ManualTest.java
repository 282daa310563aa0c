package io.oceanid.regression;

import static org.assertj.core.api.Assertions.assertThat;

import io.oceanid.cdc.state.Problem;
import io.oceanid.cdc.state.Stage;
import io.oceanid.fe.store.JobStatus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks the manual's links against its files, and its list of problems against the code. */
class ManualTest {
    private static final Path ROOT = ManualPage.ROOT;
    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ +(.*)$");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!https?:)([^) ]+)\\)");
    private static final Pattern MENTION = Pattern.compile("(?<![\\w/])docs/[\\w/-]+\\.md(#[\\w-]+)?");

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (MatchResult link : RELATIVE_LINK.matcher(prose(page)).results().toList()) {
                String target = link.group(1).startsWith("#") ? page.getFileName() + link.group(1) : link.group(1);
                if (!exists(page.getParent(), target)) {
                    broken.add(ROOT.relativize(page) + ": " + link.group(1));
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void everyPageThatTheCodeOrAConfigMentionsExists() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path file : sourcesAndConfigs()) {
            String text = Files.readString(file, StandardCharsets.ISO_8859_1);
            for (MatchResult mention : MENTION.matcher(text).results().toList()) {
                if (!exists(ROOT, mention.group())) {
                    broken.add(ROOT.relativize(file) + ": " + mention.group());
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        assertThat(Files.readString(ROOT.resolve("README.md")))
                .contains(filesUnder(ROOT.resolve("docs"), ".md").stream()
                        .map(page -> "(" + ROOT.relativize(page) + ")")
                        .toList());
    }

    @Test
    void everyErrorCodeAndProblemHasItsFix() throws IOException {
        String paged = Files.readString(ROOT.resolve("docs/guides/paged.md"));
        assertThat(paged)
                .contains(Stream.of(JobStatus.Code.values())
                        .map(code -> "| `" + code + "` |")
                        .toList())
                .contains(Stream.of(Problem.Kind.values())
                        .map(kind -> "# " + heading(kind) + "\n")
                        .toList())
                .contains(Stream.of(Stage.Exit.values()).map(ManualTest::phrase).toList());
    }

    /** The switches have no default, so a new constant does not compile until the guide covers it. */
    private static String heading(Problem.Kind kind) {
        return switch (kind) {
            case DIFFERS -> "A table differs";
            case PAUSED_BY_USER -> "A person paused it";
            case QUESTION -> "The job asks for consent";
            case ROW_REJECTED -> "Doris rejected a row";
            case FAILED -> "A step failed";
            case NEEDS_COPY -> "The binlog cannot continue the table";
            case SOURCE_BUSY -> "The source table is busy";
            case DORIS_BUSY -> "Doris is busy with the table";
        };
    }

    private static String phrase(Stage.Exit exit) {
        return switch (exit) {
            case SKIPPED, DROPPED, REMOVED -> "`" + exit + "`";
            case STOPPED -> "rebuilds kept failing";
            case EXCLUDED, HELD -> "excluded table";
        };
    }

    private static boolean exists(Path folder, String link) throws IOException {
        String[] fileAndAnchor = link.split("#", 2);
        Path file = folder.resolve(fileAndAnchor[0]);
        return Files.exists(file)
                && (fileAndAnchor.length == 1
                        || HEADING.matcher(prose(file))
                                .results()
                                .anyMatch(heading -> anchor(heading.group(1)).equals(fileAndAnchor[1])));
    }

    /** The anchor that GitHub gives a heading. */
    private static String anchor(String heading) {
        return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
    }

    private static String prose(Path page) throws IOException {
        return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    }

    private static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>(filesUnder(ROOT.resolve("docs"), ".md"));
        pages.addAll(List.of(ROOT.resolve("README.md"), ROOT.resolve("CHANGELOG.md")));
        return pages;
    }

    /** Never walks a build folder, in which other tests create and delete files. */
    private static List<Path> sourcesAndConfigs() throws IOException {
        List<Path> files = new ArrayList<>(filesUnder(ROOT.resolve("config"), ""));
        Stream.of("oceanid", "Dockerfile", "compose.yaml").map(ROOT::resolve).forEach(files::add);
        for (Path parent : List.of(ROOT, ROOT.resolve("benchmark"))) {
            try (Stream<Path> modules = Files.list(parent)) {
                for (Path sources : modules.map(module -> module.resolve("src"))
                        .filter(Files::isDirectory)
                        .toList()) {
                    files.addAll(filesUnder(sources, ""));
                }
            }
        }
        return files;
    }

    private static List<Path> filesUnder(Path folder, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(
                            file -> Files.isRegularFile(file) && file.toString().endsWith(ending))
                    .toList();
        }
    }
}
