package io.cdpmux.core.routing;

import java.time.Duration;

/**
 * What one client may cost.
 *
 * @param clientBytes the most that may wait for one client before it is disconnected
 * @param pause how long a client may keep a new target paused
 */
public record Limits(int messageBytes, long clientBytes, Duration pause) {
    public static final Limits DEFAULT = new Limits(256 << 20, 512L << 20, Duration.ofSeconds(5));
}
