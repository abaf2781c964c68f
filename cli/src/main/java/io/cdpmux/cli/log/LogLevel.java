package io.cdpmux.cli.log;

import org.slf4j.event.Level;

/** The least that is logged. */
public enum LogLevel {
    DEBUG(Level.DEBUG),
    INFO(Level.INFO),
    WARN(Level.WARN),
    ERROR(Level.ERROR);

    private final Level least;

    LogLevel(Level least) {
        this.least = least;
    }

    boolean admits(Level level) {
        return level.toInt() >= least.toInt();
    }
}
