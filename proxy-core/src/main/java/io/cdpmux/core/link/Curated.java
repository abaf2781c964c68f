package io.cdpmux.core.link;

import io.cdpmux.table.TargetId;
import org.jspecify.annotations.Nullable;

/**
 * A connection to an upstream whose targets a host has chosen, out of a browser that holds more. They show whatever
 * their scheme. It has no windows or contexts, and no power that reaches the whole browser.
 */
public interface Curated extends Connection {
    /** The listener that the host added this target for; null if it is public. */
    @Nullable
    String listenerOf(TargetId target);
}
