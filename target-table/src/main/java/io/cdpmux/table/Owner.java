package io.cdpmux.table;

import org.jspecify.annotations.Nullable;

/** Whom a tab or a browser context belongs to. */
public sealed interface Owner {
    Owner HOST = new Host();
    Owner NOBODY = new Nobody();

    /** The name of the listener behind this owner, if there is one. */
    @Nullable
    String listener();

    /** The host application or its user: the tab is public. */
    record Host() implements Owner {
        @Override
        public @Nullable String listener() {
            return null;
        }
    }

    /** An owner that is gone or in doubt: the tab is hidden from every client. */
    record Nobody() implements Owner {
        @Override
        public @Nullable String listener() {
            return null;
        }
    }

    /** A listener, whichever of its clients is connected. */
    record Listener(String listener) implements Owner {}

    /** One client of a listener in scope {@code connection}. */
    record Connection(String listener, long client) implements Owner {}
}
