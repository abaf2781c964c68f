package io.cdpmux.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;

/** A fault that the user can mend. Its message names cause and remedy, and is all that they are shown. */
final class Failure extends Exception {
    private static final long serialVersionUID = 1;

    private final int status;

    private Failure(@Nullable String message, int status) {
        super(message);
        this.status = status;
    }

    /** What the user wrote is wrong on any machine. */
    static Failure usage(String message) {
        return new Failure(message, ExitCode.USAGE);
    }

    /** What the user asked for cannot be done here and now. */
    static Failure environment(@Nullable String message) {
        return new Failure(message, ExitCode.SOFTWARE);
    }

    int status() {
        return status;
    }
}
