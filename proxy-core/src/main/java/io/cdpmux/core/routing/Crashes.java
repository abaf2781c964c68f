package io.cdpmux.core.routing;

import io.cdpmux.core.message.CdpError;
import io.cdpmux.core.message.Reply;
import io.cdpmux.table.Target;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * Fails the calls that are made to a crashed renderer, which Chromium holds until a reload. Those that the browser
 * process answers, the reload among them, get a moment to do so.
 */
final class Crashes {
    static final CdpError ERROR = CdpError.server("Target crashed");

    private static final Duration MOMENT = Duration.ofSeconds(1);

    private final Link link;
    private final Set<Target> crashed = new HashSet<>();

    Crashes(Link link) {
        this.link = link;
    }

    void crashed(Target target) {
        crashed.add(target);
    }

    /** The target has a renderer again, or is gone. */
    void forget(Target target) {
        crashed.remove(target);
    }

    void watch(Session session, Call call) {
        if (!crashed.isEmpty() && session instanceof TargetSession on && crashed.contains(on.target)) {
            link.hub.after(MOMENT, () -> {
                if (crashed.contains(on.target)) {
                    link.calls.complete(call, Reply.failure(ERROR));
                }
            });
        }
    }
}
