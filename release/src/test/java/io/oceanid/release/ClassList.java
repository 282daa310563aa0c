package io.oceanid.release;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** The list from which the launcher makes its class archive. It is recorded from a server at work. */
final class ClassList {
    private static final String HEADER = "# The classes that a server loads, as ArchiveTest records them. Do not edit.";
    private static final Path RECORDED = Path.of("target/classes.list");

    private ClassList() {}

    /** The JVM options that record a list. */
    static String recordIn(String file) {
        return "-Xshare:off -XX:DumpLoadedClassList=" + file;
    }

    /** A class that the shipped list lacks only loads more slowly, so a tenth of Oceanid's may be missing. */
    static void assertCovers(Path shipped, Path... recordings) throws IOException {
        List<String> lines = new ArrayList<>();
        for (Path recording : recordings) {
            lines.addAll(Files.readAllLines(recording));
        }
        SortedSet<String> recorded = lines.stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.replaceFirst(" id: \\d+$", ""))
                .collect(toCollection(TreeSet::new));
        recorded.add(HEADER);
        Files.write(RECORDED, recorded);

        Set<String> listed = Set.copyOf(Files.readAllLines(shipped));
        List<String> ours =
                recorded.stream().filter(line -> line.startsWith("io/oceanid/")).toList();
        assertThat(ours.stream().filter(name -> !listed.contains(name)).count())
                .as("classes not listed. With JDK 17, run: cp release/%s release/src/dist/cds/", RECORDED)
                .isLessThan(ours.size() / 10);
    }
}
