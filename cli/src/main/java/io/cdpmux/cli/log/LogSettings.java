package io.cdpmux.cli.log;

import org.slf4j.LoggerFactory;

/** How the process logs. */
public record LogSettings(LogFormat format, LogLevel level) {
    public static final LogSettings DEFAULT = new LogSettings(LogFormat.TEXT, LogLevel.INFO);

    private static volatile LogSettings current = DEFAULT;

    static LogSettings current() {
        return current;
    }

    /** Holds from now on, also for the loggers that exist. */
    public void apply() {
        current = this;
        // The JVM's own report would be neither safe nor JSON.
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) ->
                LoggerFactory.getLogger(LogSettings.class).error("thread {} failed", thread.getName(), thrown));
    }
}
