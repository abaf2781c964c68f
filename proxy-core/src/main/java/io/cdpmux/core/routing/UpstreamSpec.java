package io.cdpmux.core.routing;

import io.cdpmux.core.link.Dialer;

/** A browser to share, and how to reach it. */
public record UpstreamSpec(String name, Dialer dialer) {}
