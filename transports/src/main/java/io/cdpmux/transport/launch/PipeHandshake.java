package io.cdpmux.transport.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdpmux.core.link.Connection;
import io.cdpmux.transport.stream.StreamConnection;
import io.netty.util.concurrent.EventExecutor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Reaches a browser through {@code --remote-debugging-pipe}. */
final class PipeHandshake {
    /** Chromium's buffer of 100 MiB holds the delimiter too. One byte more, and it runs on without reading the pipe. */
    static final int MAX_MESSAGE_BYTES = 100 * 1024 * 1024 - 1;

    private static final int MAX_REPLY_BYTES = 64 * 1024;
    private static final byte DELIMITER = 0;

    private PipeHandshake() {}

    /** Blocks until the browser has answered a command, or is gone. */
    static Connection connect(EventExecutor loop, Browser browser) throws IOException {
        browser.output().write("{\"id\":0,\"method\":\"Browser.getVersion\"}\0".getBytes(UTF_8));
        browser.output().flush();
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        for (int next; (next = browser.input().read()) != DELIMITER; ) {
            if (next < 0 || reply.size() == MAX_REPLY_BYTES) {
                throw new IOException("no reply on the DevTools pipe");
            }
            reply.write(next);
        }
        // The shell's own warnings, as of a missing locale, may stand before the reply.
        if (!reply.toString(UTF_8).contains("\"protocolVersion\"")) {
            throw new IOException("a wrong reply on the DevTools pipe");
        }
        return new StreamConnection(loop, browser, DELIMITER, MAX_MESSAGE_BYTES, browser.name());
    }
}
