package io.cdpmux.transport.launch;

import io.cdpmux.core.link.Connection;
import io.cdpmux.core.link.Dialer;
import io.cdpmux.transport.DialFailure;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Starts a fresh browser at each dial. The browser, and its profile if that is temporary, go when the connection
 * closes, at the next dial, or when the dialer closes. A browser that already serves a kept profile is dialled instead,
 * and left running.
 */
public final class LaunchDialer implements Dialer {
    static final ThreadFactory THREADS = new DefaultThreadFactory("cdpmux-launch", true);

    private static final Duration START_LIMIT = Duration.ofSeconds(60);
    private static final int STRANGER_SECONDS = 3;
    private static final String REMEDY = "; check that it starts by hand, or set CHROME_PATH or CHROME_EXTRA_ARGS";
    private static final String CLOSED = "the launch was cancelled, as cdpmux is stopping";

    private final EventExecutor loop;
    private final LaunchOptions options;
    private final Function<URI, Dialer> websocketDialer;
    private final Host host;
    private final Duration startLimit;
    private final @Nullable ProfileDialer running;

    private @Nullable Browser current;
    private volatile boolean closed;

    /** {@code websocketDialer} serves on Windows, where the JDK cannot hand a browser a pipe. */
    public LaunchDialer(EventExecutor loop, LaunchOptions options, Function<URI, Dialer> websocketDialer) {
        this(loop, options, websocketDialer, Host.current(), START_LIMIT);
    }

    LaunchDialer(
            EventExecutor loop,
            LaunchOptions options,
            Function<URI, Dialer> websocketDialer,
            Host host,
            Duration startLimit) {
        this.loop = loop;
        this.options = options;
        this.websocketDialer = websocketDialer;
        this.host = host;
        this.startLimit = startLimit;
        Path kept = options.profile();
        running = kept == null ? null : new ProfileDialer(kept, websocketDialer);
    }

    /** Whether the port that a profile names is open. Fails if the profile is locked and has none. */
    public static boolean isServed(Path profile) throws IOException {
        return Occupancy.of(profile, Host.current().system()).portOpen();
    }

    /** Fails for what waiting will not mend: no browser is installed, or the profile is unusable or locked. */
    public static void check(@Nullable Path profile) throws IOException {
        if (profile != null) {
            if (isServed(profile)) {
                return;
            }
            KeptProfile.open(profile);
        }
        BrowserFinder.find();
    }

    @Override
    public CompletableFuture<Connection> dial() {
        CompletableFuture<Connection> result = new CompletableFuture<>();
        THREADS.newThread(() -> {
                    try {
                        Connection attached = attach();
                        Connection connection = attached == null ? connect(replaceBrowser()) : attached;
                        if (!result.complete(connection)) {
                            loop.execute(connection::abort);
                        }
                    } catch (IOException | RuntimeException e) {
                        result.completeExceptionally(e);
                    }
                })
                .start();
        return result;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (running != null) {
            running.close();
        }
        endBrowser();
    }

    /** Null if no browser but ours runs on the profile. */
    private @Nullable Connection attach() throws IOException {
        Path kept = options.profile();
        if (kept == null || running == null) {
            return null;
        }
        endBrowser();
        Occupancy found = Occupancy.of(kept, host.system());
        if (!found.portOpen()) {
            return null;
        }
        CompletableFuture<Connection> dial = running.dial();
        try {
            // Only a browser that holds the lock has a user to wait for.
            return (found.lock().isPresent() ? dial : dial.copy().orTimeout(STRANGER_SECONDS, TimeUnit.SECONDS)).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof DialFailure.Refused refused) {
                throw refused;
            }
            running.abandon();
            dial.thenAcceptAsync(Connection::abort, loop);
            if (found.lock().isPresent()) {
                throw new IOException(found.lock().get().complaint(), e);
            }
            return null;
        }
    }

    private synchronized Browser replaceBrowser() throws IOException {
        if (closed) {
            throw new IOException(CLOSED);
        }
        endBrowser();
        current = Browser.start(host, options, usesPipe());
        return current;
    }

    private synchronized void endBrowser() {
        if (current != null) {
            current.close();
        }
    }

    private boolean usesPipe() {
        return host.system() != Host.Os.WINDOWS;
    }

    private Connection connect(Browser browser) throws IOException {
        // Ending the browser is the one way to end a blocked read of its pipe.
        CompletableFuture<Boolean> inTime = new CompletableFuture<>();
        inTime.completeOnTimeout(false, startLimit.toMillis(), TimeUnit.MILLISECONDS)
                .thenAccept(answered -> {
                    if (!answered) {
                        THREADS.newThread(browser::close).start();
                    }
                });
        try {
            Connection connection = usesPipe()
                    ? PipeHandshake.connect(loop, browser)
                    : PortConnection.connect(loop, browser, websocketDialer);
            inTime.complete(true);
            browser.noteChildren();
            return connection;
        } catch (IOException | RuntimeException e) {
            String cause = inTime.complete(true) ? e.getMessage() : "no answer in " + startLimit.toSeconds() + " s";
            String ending = browser.close();
            throw new IOException(closed ? CLOSED : "launch failed (" + cause + "): " + ending + REMEDY, e);
        }
    }
}
