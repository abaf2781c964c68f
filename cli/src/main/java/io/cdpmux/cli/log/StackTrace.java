package io.cdpmux.cli.log;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The safe lines that tell where an exception came from. */
final class StackTrace {
    /** Also ends a chain of causes that loops. */
    private static final int MOST_CAUSES = 8;

    private static final int MOST_FRAMES = 40;

    private StackTrace() {}

    static List<String> lines(Throwable thrown) {
        List<String> lines = new ArrayList<>();
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
            lines.add((depth == 0 ? "" : "Caused by: ") + heading(cause));
            Arrays.stream(cause.getStackTrace()).limit(MOST_FRAMES).forEach(frame -> lines.add("at " + frame));
        }
        return lines.stream().map(SafeText::of).toList();
    }

    /** The system and the JVM word these three. Any other message may quote a payload, as a parser's does. */
    private static String heading(Throwable thrown) {
        return thrown instanceof IOException
                        || thrown instanceof VirtualMachineError
                        || thrown instanceof NullPointerException
                ? thrown.toString()
                : thrown.getClass().getName();
    }
}
