package io.cdpmux.cli;

import org.jspecify.annotations.Nullable;

/** The outcome of one of the doctor's checks. Unless it is ok, the detail names cause and remedy. */
record Finding(Level level, String detail) {
    enum Level {
        OK,
        WARN,
        FAIL
    }

    static Finding ok(String detail) {
        return new Finding(Level.OK, detail);
    }

    static Finding warn(String detail) {
        return new Finding(Level.WARN, detail);
    }

    static Finding fail(@Nullable String detail) {
        return new Finding(Level.FAIL, String.valueOf(detail));
    }
}
