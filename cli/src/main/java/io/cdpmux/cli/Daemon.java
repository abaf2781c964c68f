package io.cdpmux.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.cdpmux.core.link.Dialer;
import io.cdpmux.core.routing.Router;
import io.cdpmux.core.routing.UpstreamSpec;
import io.cdpmux.transport.Transports;
import io.cdpmux.transport.UpstreamSource;
import io.cdpmux.transport.launch.LaunchDialer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Wires listeners, the router and dialers together from {@link Settings}, and takes them apart in reverse order. */
final class Daemon implements AutoCloseable {
    private static final int STOP_SECONDS = 5;

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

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
            keep(transports.listen(
                    listener.address(),
                    listener.access(),
                    client -> router.accept(listener.spec().name(), client)));
        }
        // Last, so that an unusable address launches no browser.
        router.start();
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
