package io.cdpmux.cli;

import io.cdpmux.transport.ListenAddress;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;

@Command(
        name = "serve",
        description = "Share a browser with the clients that connect, until SIGTERM or SIGINT.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nEnvironment:%n",
        footer = {
            "  CHROME_PATH         The browser to launch.",
            "  CHROME_EXTRA_ARGS   More arguments for it.",
            "  CDPMUX_JAVA_OPTS    More options for the JVM."
        })
final class ServeCommand implements Callable<Integer> {
    private final Termination termination;
    private final CommandSpec command = ServeFlags.addTo(CommandSpec.forAnnotatedObject(this));

    ServeCommand(Termination termination) {
        this.termination = termination;
    }

    CommandSpec command() {
        return command;
    }

    @Override
    public Integer call() throws Failure {
        Settings settings = new ServeFlags(command.commandLine().getParseResult())
                .toSettings(
                        RuntimeFolder.ofThisProcess(),
                        ConfigFolder.ofThisProcess().file());
        CompletableFuture<Void> stop = termination.catchSignals();
        try (Daemon daemon = new Daemon()) {
            daemon.start(settings);
            settings.listeners()
                    .forEach(listener -> daemon.port(listener)
                            .ifPresentOrElse(OpenPort::announce, () -> announce(listener.address())));
            stop.join();
        }
        return ExitCode.OK;
    }

    private static void announce(ListenAddress given) {
        // The line must work from any folder.
        ListenAddress address = given instanceof ListenAddress.Unix unix
                ? new ListenAddress.Unix(unix.path().toAbsolutePath())
                : given;
        System.out.println("Listening on " + address);
        System.out.println("  dev-browser --connect " + TerminalText.shellWord(address.toString()));
    }
}
