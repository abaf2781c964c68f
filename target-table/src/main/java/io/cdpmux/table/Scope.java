package io.cdpmux.table;

/** Whose tabs a listener's clients see, before URL rules. */
public enum Scope {
    /** Public tabs and the listener's own. */
    SHARED,
    /** The listener's own tabs. */
    OWN,
    /** What one connection created, in a browser context of its own. */
    CONNECTION
}
