package io.oceanid.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DorisReplayCommandTest {
    /** No Doris gave these answers. The first 16 are the stand-in's with other ids and times, and the rest are wrong. */
    private static final Path INVENTED = Path.of("src/test/resources/invented-recording.jsonl");

    @TempDir
    Path folder;

    private static String replay(Path recording, int exitCode) {
        StringWriter text = new StringWriter();
        PrintWriter writer = new PrintWriter(text, true);
        int actual = Main.commandLine()
                .setOut(writer)
                .setErr(writer)
                .execute("doris-replay", "--doris", "4", recording.toString());
        assertThat(actual).as("%s", text).isEqualTo(exitCode);
        return text.toString();
    }

    @Test
    void listsEachWrongAnswerAndNoOther() {
        String report = replay(INVENTED, 1);
        assertThat(report.lines()
                        .filter(line -> line.startsWith("line "))
                        .map(line -> line.substring(0, line.indexOf(':'))))
                .containsExactly(
                        "line 17, outcome",
                        "line 18, result (row 1, eggs)",
                        "line 19, error",
                        "line 20, result (row 1, TABLE_ID)",
                        "line 21, outcome",
                        "line 22, result (rows)",
                        "line 23, result (columns)",
                        "line 24, result (data)",
                        "line 25, outcome");
        assertThat(report).contains("""
                        line 19, error: DESC fish
                          Doris:    error 1105: errCode = 2, detailMessage = No such table
                          stand-in: error 1105: errCode = 2, detailMessage = Unknown table 'fish'
                        """).endsWith("9 of 25 answers differ: 3 in outcome, 5 in result, 1 in error.\n");
    }

    @Test
    void succeedsIfNothingDiffers() throws IOException {
        Path recording = Files.write(
                folder.resolve("right.jsonl"), Files.readAllLines(INVENTED).subList(0, 7));
        assertThat(replay(recording, 0)).startsWith("0 of 7 answers differ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                              | holds no request
            SELECT 1                                                        | is not JSON
            {"user": "root"}                                                | needs either "sql" or "load"
            {"sql": "SYNC", "columns": [], "rows": []}                      | needs a text in "user"
            {"user": "root", "sql": "SYNC"}                                 | needs "error", or "columns" and "rows"
            {"user": "root", "sql": "SYNC", "columns": [], "rows": [["1"]]} | not a list of 0 values
            {"user": "root", "load": "/api/health"}                         | needs an object in "reply"
            """)
    void refusesWhatIsNoRecording(String line, String problem) throws IOException {
        Path recording = Files.writeString(folder.resolve("bad.jsonl"), line);
        assertThat(replay(recording, 2)).contains(recording.toString(), problem);
    }

    @Test
    void namesAFileThatIsMissing() {
        assertThat(replay(folder.resolve("absent.jsonl"), 2)).contains("Could not read the recording", "absent.jsonl");
    }
}
