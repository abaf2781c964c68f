package io.cdpmux.transport.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.cdpmux.core.link.Connection;
import io.cdpmux.core.link.Dialer;
import io.cdpmux.core.link.Receiver;
import io.netty.buffer.ByteBuf;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A websocket to a launched browser's loopback port. The browser ends with it, as it would with a pipe. */
final class PortConnection implements Connection {
    /** Matches only the whole file, which Chromium does not write atomically. */
    private static final Pattern ACTIVE_PORT = Pattern.compile("(\\d{1,5})\\r?\\n(/devtools/browser/[\\w-]{36})\\s*");

    private static final Duration POLL = Duration.ofMillis(20);

    private final EventExecutor loop;
    private final Connection socket;
    private final Dialer dialer;
    private final Browser browser;
    private boolean started;
    private boolean closedByUs;

    private PortConnection(EventExecutor loop, Connection socket, Dialer dialer, Browser browser) {
        this.loop = loop;
        this.socket = socket;
        this.dialer = dialer;
        this.browser = browser;
    }

    /** Blocks until the browser has accepted a websocket, or is gone. */
    static Connection connect(EventExecutor loop, Browser browser, Function<URI, Dialer> websocketDialer)
            throws IOException {
        Dialer dialer = websocketDialer.apply(awaitAddress(browser));
        try {
            return new PortConnection(loop, dialer.dial().join(), dialer, browser);
        } catch (CompletionException e) {
            dialer.close();
            throw new IOException(
                    e.getCause() == null ? e.toString() : e.getCause().getMessage(), e);
        }
    }

    private static URI awaitAddress(Browser browser) throws IOException {
        while (!browser.awaitExit(POLL)) {
            try {
                Matcher file = ACTIVE_PORT.matcher(
                        Files.readString(browser.profile().resolve("DevToolsActivePort"), ISO_8859_1));
                if (file.matches()) {
                    return URI.create("ws://127.0.0.1:" + file.group(1) + file.group(2));
                }
            } catch (IOException e) {
                // Not there yet, or on Windows still held by the browser.
            }
        }
        throw new IOException("no DevTools port was opened");
    }

    @Override
    public void start(Receiver receiver) {
        started = true;
        socket.start(new Receiver() {
            @Override
            public void read(ByteBuf bytes, int index, int length, boolean last) {
                receiver.read(bytes, index, length, last);
            }

            @Override
            public void readComplete() {
                receiver.readComplete();
            }

            @Override
            public void drained() {
                receiver.drained();
            }

            @Override
            public void inputEnded() {
                receiver.inputEnded();
            }

            @Override
            public void closed(String reason) {
                endBrowser().thenAcceptAsync(end -> receiver.closed(closedByUs ? reason : reason + "; " + end), loop);
            }
        });
    }

    @Override
    public void write(ByteBuf bytes, int index, int length, boolean last) {
        socket.write(bytes, index, length, last);
    }

    @Override
    public void flush() {
        socket.flush();
    }

    @Override
    public long queuedBytes() {
        return socket.queuedBytes();
    }

    @Override
    public void setReading(boolean reading) {
        socket.setReading(reading);
    }

    @Override
    public int maxMessageBytes() {
        return socket.maxMessageBytes();
    }

    @Override
    public String peer() {
        return browser.name();
    }

    @Override
    public void close() {
        socket.close();
        closing();
    }

    @Override
    public void abort() {
        socket.abort();
        closing();
    }

    private void closing() {
        closedByUs = true;
        if (!started) {
            // A socket that was never started reports no end.
            endBrowser();
        }
    }

    private CompletableFuture<String> endBrowser() {
        return CompletableFuture.supplyAsync(
                () -> {
                    dialer.close();
                    return browser.close();
                },
                task -> LaunchDialer.THREADS.newThread(task).start());
    }
}
