package io.cdpmux.transport;

import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps redials from asking a user who has just said no. The pause doubles with each refusal in a row. */
final class RefusalPause {
    private static final Duration FIRST = Duration.ofMinutes(1);
    private static final int MOST_DOUBLINGS = 6;

    private final LongSupplier nanoClock;
    private @Nullable DialFailure refusal;
    private long until;
    private int doublings;

    RefusalPause(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
    }

    /** Throws the last refusal again while its pause lasts. */
    synchronized void check() throws DialFailure {
        if (refusal != null && nanoClock.getAsLong() - until < 0) {
            throw refusal;
        }
    }

    synchronized DialFailure refusedBy(String peer) {
        Duration pause = FIRST.multipliedBy(1L << doublings);
        doublings = Math.min(doublings + 1, MOST_DOUBLINGS);
        until = nanoClock.getAsLong() + pause.toNanos();
        refusal = new DialFailure.Refused(
                peer + " refused the websocket with status 403",
                "check the token and headers, or allow the connection in the browser when cdpmux asks again in "
                        + pause.toMinutes() + " min");
        return refusal;
    }

    synchronized void accepted() {
        doublings = 0;
    }
}
