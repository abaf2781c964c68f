package io.cdpmux.core.message;

import org.jspecify.annotations.Nullable;

/** What a client's message turned out to be. */
public sealed interface Parsed permits Command, Parsed.Malformed {
    /** Not a command. It has an id if one could be read. */
    record Malformed(@Nullable Integer id, CdpError error) implements Parsed {}
}
