package io.cdpmux.transport;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Where clients connect. {@code toString} gives the address in the form that {@link #parse} reads. */
public sealed interface ListenAddress {
    /** A unix socket that carries one JSON message a line. */
    record Unix(Path path) implements ListenAddress {
        @Override
        public String toString() {
            return "unix:" + path;
        }
    }

    /** A Windows named pipe that carries one JSON message a line. */
    record Pipe(String name) implements ListenAddress {
        /** What a client opens. */
        public String path() {
            return PipeNames.FOLDER + name;
        }

        @Override
        public String toString() {
            return "pipe:" + name;
        }
    }

    /** Reads the command line's form. Bad text throws IllegalArgumentException, with one line that names cause and remedy. */
    static ListenAddress parse(String text) {
        String prefix = "unix:";
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("the listen address holds a control character; remove it");
        }
        if (text.regionMatches(true, 0, "pipe:", 0, "pipe:".length())) {
            return PipeNames.parse(
                    text.substring("pipe:".length()),
                    System.getProperty("os.name").startsWith("Windows"));
        }
        if (!text.regionMatches(true, 0, prefix, 0, prefix.length())) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a listen address; write unix:PATH, such as unix:/tmp/cdp.sock");
        }
        String path = text.substring(prefix.length());
        if (path.isBlank()) {
            throw new IllegalArgumentException("'" + text + "' names no socket; add a path, as in unix:/tmp/cdp.sock");
        }
        try {
            return new Unix(Path.of(path));
        } catch (InvalidPathException e) {
            throw new IllegalArgumentException(
                    "'" + path + "' is not a path here (" + e.getReason() + "); choose another", e);
        }
    }
}
