package io.oceanid.cli;

import io.oceanid.sandbox.SandboxException;
import io.oceanid.sandbox.doris.DorisVersion;
import io.oceanid.sandbox.doris.replay.Difference;
import io.oceanid.sandbox.doris.replay.Replay;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "doris-replay",
        description = "Replays a recording of a real Doris on the stand-in, and lists the answers that differ.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {"0:No answer differs.", "1:Some differ.", "2:The arguments or the recording cannot be used."})
@SuppressWarnings("NullAway.Init") // picocli fills in the options.
final class DorisReplayCommand implements Callable<Integer> {
    @Option(
            names = "--doris",
            required = true,
            paramLabel = "VERSION",
            converter = SandboxCommand.Versions.class,
            description = "The Doris release that was recorded: 2.1 or 4.")
    private DorisVersion doris;

    @Parameters(paramLabel = "RECORDING", description = "A file of JSON lines, each a request with Doris's answer.")
    private Path recording;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException, SQLException {
        Replay.Report report;
        try {
            report = Replay.run(recording, doris);
        } catch (SandboxException e) {
            spec.commandLine().getErr().println("oceanid: " + e.getMessage());
            return ExitCode.USAGE;
        }
        PrintWriter out = spec.commandLine().getOut();
        report.differences().forEach(difference -> out.println(difference.describe()));
        out.println(report.differences().size() + " of " + report.requests() + " answers differ: "
                + report.count(Difference.Kind.OUTCOME) + " in outcome, " + report.count(Difference.Kind.RESULT)
                + " in result, "
                + report.count(Difference.Kind.ERROR) + " in error.");
        return report.differences().isEmpty() ? 0 : 1;
    }
}
