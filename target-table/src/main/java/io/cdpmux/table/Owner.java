package io.cdpmux.table;

/** Whom a tab or a browser context belongs to. */
public sealed interface Owner {
    Owner HOST = new Host();

    /** The host application or its user: the tab is public. */
    record Host() implements Owner {}

    /** A listener, whichever of its clients is connected. */
    record Listener(String name) implements Owner {}

    /** One client of a listener in scope {@code connection}. */
    record Connection(String listener, long client) implements Owner {}
}
