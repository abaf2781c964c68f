package io.cdpmux.cli;

import java.util.ResourceBundle;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code cdpmux} command. It exits with 2 for a wrong command line or file, and with 1 for any other failure. */
@Command(
        name = "cdpmux",
        description = "Lets several automation clients share one Chromium, each seeing only its own tabs.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT)
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Termination termination = new Termination();
        termination.runAndExit(() -> commandLine(termination).execute(args));
    }

    static CommandLine commandLine(Termination termination) {
        return new CommandLine(new Main())
                .addSubcommand(new ServeCommand(termination).command())
                .addSubcommand(new ConfigCommand())
                .addSubcommand(new CallCommand())
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((wrong, args) -> {
                    report(wrong.getCommandLine(), wrong.getMessage() + "; " + remedy(wrong));
                    return ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((thrown, command, parsed) -> {
                    if (thrown instanceof Failure failure) {
                        report(command, String.valueOf(failure.getMessage()));
                        return failure.status();
                    }
                    throw thrown;
                });
    }

    private static String remedy(ParameterException wrong) {
        String help = "see '" + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help'";
        if (wrong instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            return "try " + String.join(" or ", unmatched.getSuggestions()) + ", or " + help;
        }
        return help;
    }

    private static void report(CommandLine command, String message) {
        command.getErr().println("cdpmux: " + TerminalText.oneLine(message));
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "cdpmux " + ResourceBundle.getBundle("io.cdpmux.cli.build").getString("version")
            };
        }
    }
}
