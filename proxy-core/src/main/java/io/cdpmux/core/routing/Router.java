package io.cdpmux.core.routing;

import io.cdpmux.core.link.Connection;
import io.netty.util.concurrent.EventExecutor;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Shares upstreams among clients. This is the way in; the work is done by the classes that {@link Hub} joins. */
public final class Router {
    private final Hub hub;

    public Router(EventExecutor loop, List<UpstreamSpec> upstreams, List<ListenerSpec> listeners, Limits limits) {
        hub = new Hub(loop, listeners, limits);
        upstreams.forEach(spec -> hub.upstreams.add(new Upstream(hub, spec)));
    }

    /** Begins to dial. May be called on any thread. */
    public void start() {
        hub.loop.execute(() -> {
            hub.after(Hub.FIRST_WAIT, hub.firstDials::open);
            hub.upstreams.forEach(Upstream::dial);
        });
    }

    /** Takes a new client of the named listener. Must be called on the event loop. */
    public void accept(String listener, Connection connection) {
        new Client(hub, Objects.requireNonNull(hub.listeners.get(listener), listener), connection).start();
    }

    /** Ends every client and upstream connection. May be called on any thread; the dialers are the caller's to close. */
    public CompletableFuture<Void> stop() {
        return CompletableFuture.runAsync(
                () -> {
                    List.copyOf(hub.clients).forEach(client -> client.close("cdpmux is stopping"));
                    hub.upstreams.forEach(Upstream::stop);
                },
                hub.loop);
    }
}
