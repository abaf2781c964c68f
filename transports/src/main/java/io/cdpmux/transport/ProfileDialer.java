package io.cdpmux.transport;

import io.cdpmux.core.link.Connection;
import io.cdpmux.core.link.Dialer;
import io.cdpmux.transport.launch.ActivePort;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Dials whichever port a profile names at the time. */
final class ProfileDialer implements Dialer {
    private final Loops loops;
    private final Path profile;
    private @Nullable Dialer latest;

    ProfileDialer(Loops loops, Path profile) {
        this.loops = loops;
        this.profile = profile;
    }

    @Override
    public synchronized CompletableFuture<Connection> dial() {
        try {
            latest = WebSocketDialer.toEndpoint(loops, ActivePort.read(profile));
            return latest.dial();
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public synchronized void close() {
        if (latest != null) {
            latest.close();
        }
    }
}
