package io.cdpmux.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.cdpmux.core.link.Dialer;
import io.cdpmux.core.routing.Router;
import io.cdpmux.core.routing.UpstreamSpec;
import io.cdpmux.transport.ListenAddress;
import io.cdpmux.transport.Transports;
import io.cdpmux.transport.UpstreamSource;
import io.cdpmux.transport.WebSocketListener;
import io.cdpmux.transport.launch.LaunchDialer;
import io.cdpmux.transport.port.PortAccess;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Wires listeners, the router and dialers together from {@link Settings}, and takes them apart in reverse order. */
final class Daemon implements AutoCloseable {
    private static final int STOP_SECONDS = 5;

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final Map<Settings.Listener, OpenPort> ports = new HashMap<>();

    /** Returns once every listener accepts. Close the daemon also if this fails. */
    void start(Settings settings) throws Failure {
        try {
            for (Settings.Upstream upstream : settings.upstreams()) {
                if (upstream.source() instanceof UpstreamSource.Launch launch) {
                    LaunchDialer.check(launch.profile());
                }
            }
            wire(settings);
        } catch (IOException e) {
            throw Failure.environment(e.getMessage());
        }
    }

    private void wire(Settings settings) throws IOException {
        StateFile state = keep(StateFile.open(StateFolder.ofThisProcess().file(settings.instance())));
        Transports transports = keep(new Transports());
        List<UpstreamSpec> upstreams = new ArrayList<>();
        for (Settings.Upstream upstream : settings.upstreams()) {
            Dialer dialer = keep(transports.dialer(upstream.source(), upstream.launch()));
            upstreams.add(new UpstreamSpec(upstream.name(), dialer));
        }
        Router router = new Router(
                transports.loop(),
                upstreams,
                settings.listeners().stream().map(Settings.Listener::spec).toList(),
                settings.limits(),
                state);
        parts.push(() -> router.stop().get(STOP_SECONDS, SECONDS));
        // Listeners are kept after the router, so they stop accepting before it lets calls finish.
        // A folder that a private socket made first would be closed to the users of a shared one beside it.
        List<Settings.Listener> sharedFirst = settings.listeners().stream()
                .sorted(Comparator.comparing(listener -> !listener.access().isShared()))
                .toList();
        for (Settings.Listener listener : sharedFirst) {
            if (listener.address() instanceof ListenAddress.WebSocket address) {
                String name = listener.spec().name();
                PortAccess access = listener.port().access(StateFolder.ofThisProcess(), settings.instance(), name);
                WebSocketListener port =
                        keep(transports.listen(address, access, router.endpoint(name), sources(settings, listener)));
                ports.put(listener, new OpenPort(port.address(), access.token()));
                continue;
            }
            keep(transports.listen(
                    listener.address(),
                    listener.access(),
                    client -> router.accept(listener.spec().name(), client)));
        }
        // Last, so that an unusable address launches no browser.
        router.start();
    }

    /** What became of a {@code ws://} listener; empty for any other. */
    Optional<OpenPort> port(Settings.Listener listener) {
        return Optional.ofNullable(ports.get(listener));
    }

    private static List<UpstreamSource> sources(Settings settings, Settings.Listener listener) {
        List<String> used = listener.spec().policy().upstreams();
        return settings.upstreams().stream()
                .filter(upstream -> used.isEmpty() || used.contains(upstream.name()))
                .map(Settings.Upstream::source)
                .toList();
    }

    private <T extends AutoCloseable> T keep(T part) {
        parts.push(part);
        return part;
    }

    @Override
    public void close() {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception e) {
                // The parts that remain may own a browser and its profile.
                LoggerFactory.getLogger(Daemon.class).warn("a part of the daemon did not stop cleanly", e);
            }
        }
    }
}
