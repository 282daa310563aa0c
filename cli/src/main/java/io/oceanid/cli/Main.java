package io.oceanid.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.oceanid.fe.Warmup;
import io.oceanid.types.Failure;
import java.io.IOException;
import java.io.PrintStream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code oceanid} command. */
@Command(
        name = "oceanid",
        description = "Mirrors OceanBase into Apache Doris.",
        versionProvider = Main.Version.class,
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT)
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.setOut(new PrintStream(System.out, true, UTF_8));
        System.setErr(new PrintStream(System.err, true, UTF_8));
        if (isServer(args)) {
            Warmup.start();
        }
        System.exit(commandLine(args).execute(args));
    }

    private static boolean isServer(String[] args) {
        return args.length > 0 && args[0].equals("server");
    }

    public static CommandLine commandLine(String... args) {
        var oceanid = new CommandLine(new Main()).addSubcommand(ServerCommand.class);
        // Picocli inspects every command that it is given, which would delay a server's start.
        if (!isServer(args)) {
            addOtherCommands(oceanid);
        }
        return oceanid.setExpandAtFiles(false).setExecutionExceptionHandler((problem, command, parsed) -> {
            if (!(problem instanceof Failure)) {
                throw problem;
            }
            command.getErr().println("oceanid: " + problem.getMessage());
            return command.getCommandSpec().exitCodeOnExecutionException();
        });
    }

    private static void addOtherCommands(CommandLine oceanid) {
        oceanid.addSubcommand(BinlogServiceCommand.class)
                .addSubcommand(StatusCommand.class)
                .addSubcommand(WaitCommand.class)
                .addSubcommand(CheckCommand.class)
                .addSubcommand(SelftestCommand.class)
                .addSubcommand(ImportCommand.class)
                .addSubcommand(CopyStoreCommand.class);
        // A server runs without the sandbox's jars, and these commands cannot even be loaded then.
        if (Main.class.getResource("/io/oceanid/sandbox/stack/Sandbox.class") != null) {
            oceanid.addSubcommand(DemoCommand.class)
                    .addSubcommand(SandboxCommand.class)
                    .addSubcommand(DorisReplayCommand.class);
        }
        var completion = new CommandLine(new AutoComplete.GenerateCompletion());
        completion
                .getCommandSpec()
                .name("completion")
                .usageMessage()
                .description("Prints a script for bash or zsh: source <(oceanid completion)");
        oceanid.addSubcommand(completion);
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() throws IOException {
            return new String[] {"oceanid " + number()};
        }

        static String number() throws IOException {
            return Resources.toString(Resources.getResource(Main.class, "version.txt"), UTF_8)
                    .strip();
        }
    }
}
