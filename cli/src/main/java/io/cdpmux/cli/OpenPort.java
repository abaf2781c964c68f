package io.cdpmux.cli;

import io.cdpmux.transport.ListenAddress;
import io.cdpmux.transport.port.Token;
import org.jspecify.annotations.Nullable;

/** A {@code ws://} listener that accepts, with its real port. */
record OpenPort(ListenAddress.WebSocket address, @Nullable Token token) {
    void announce() {
        System.out.println("Listening on " + address);
        System.out.println("  " + address + "/devtools/browser" + (token == null ? "" : "?token=TOKEN"));
        if (token != null) {
            System.out.println(
                    "  TOKEN is in " + TerminalText.shellWord(token.file().toString()));
        }
    }
}
