package io.cdpmux.cli.log;

import java.time.OffsetDateTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** Writes each record to standard error in one piece, on the caller's thread. */
final class LineLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1;

    private final boolean ours;

    LineLogger(String name) {
        this.name = name;
        this.ours = name.startsWith("io.cdpmux.");
    }

    @Override
    public boolean isTraceEnabled() {
        return false;
    }

    @Override
    public boolean isDebugEnabled() {
        // A library's debug lines may quote the traffic.
        return ours && LogSettings.current().level().admits(Level.DEBUG);
    }

    @Override
    public boolean isInfoEnabled() {
        return LogSettings.current().level().admits(Level.INFO);
    }

    @Override
    public boolean isWarnEnabled() {
        return LogSettings.current().level().admits(Level.WARN);
    }

    @Override
    public boolean isErrorEnabled() {
        return true;
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            @Nullable String pattern,
            @Nullable Object @Nullable [] arguments,
            @Nullable Throwable thrown) {
        String message = String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments));
        System.err.println(LogSettings.current()
                .format()
                .render(OffsetDateTime.now(ZoneId.systemDefault()), level, name, message, thrown));
    }
}
