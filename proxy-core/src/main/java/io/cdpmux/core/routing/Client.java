package io.cdpmux.core.routing;

import io.cdpmux.core.link.Connection;
import io.cdpmux.core.message.CdpError;
import io.cdpmux.core.message.Json;
import io.cdpmux.table.ContextId;
import io.cdpmux.table.Scope;
import io.cdpmux.table.Target;
import io.cdpmux.table.View;
import io.cdpmux.table.Viewer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection to a listener. To the program at its other end, it is a browser. */
final class Client implements View.Changes {
    private static final Logger LOG = LoggerFactory.getLogger(Client.class);

    /** An upstream that is slower than this to give a client its session does not hold up the client's other work. */
    static final Duration LEG_WAIT = Duration.ofSeconds(5);

    /** Longer, because contexts are slow to make when many clients connect at once. */
    private static final Duration CONTEXT_WAIT = Duration.ofSeconds(20);

    final Hub hub;
    final long number;
    final ListenerSpec listener;
    final Connection connection;
    final Inbox inbox = new Inbox(this);
    final Outbox outbox = new Outbox(this);
    final SessionTree sessions = new SessionTree(this);
    final Announcer announcer = new Announcer(this);
    final AttachGate gate = new AttachGate(this);
    final Downloads downloads = new Downloads(this);
    final BrowserSession root;
    final View view;

    /** In scope {@code connection}, the context on each link that this client takes for the default one. */
    final Map<Link, ContextId> privateContexts = new HashMap<>();

    /** Commands that have no reply yet. */
    int requests;

    private boolean closed;

    Client(Hub hub, ListenerSpec listener, Connection connection) {
        this.hub = hub;
        this.number = hub.nextClientNumber();
        this.listener = listener;
        this.connection = connection;
        this.root = new BrowserSession(this, null, null);
        this.view = hub.table.open(new Viewer(listener.name(), number, listener.policy()), this);
    }

    void start() {
        LOG.info("{} connected", this);
        hub.clients.add(this);
        sessions.open(root);
        hub.firstDials.await(inbox.hold());
        hub.links().forEach(this::linkOpened);
        connection.start(inbox);
    }

    boolean isClosed() {
        return closed;
    }

    Viewer viewer() {
        return view.viewer();
    }

    /** The links that this client may use, in order of preference. */
    List<Link> links() {
        return hub.links();
    }

    /** Where a command goes that names no session, target or context. */
    Link home() {
        List<Link> links = links();
        if (links.isEmpty()) {
            throw CdpError.server(hub.upstreams.stream()
                            .map(upstream -> "upstream " + upstream.name() + ": " + upstream.trouble())
                            .collect(Collectors.joining("; ", "No browser is connected (", ")")))
                    .exception();
        }
        return links.get(0);
    }

    /** The context of a command that names none, as far as it has an id. */
    @Nullable
    ContextId knownDefaultContext(Link link) {
        return hasPrivateContexts() ? privateContexts.get(link) : link.control.defaultContext();
    }

    /** As {@link #knownDefaultContext}, but never the host's in place of a private one that is missing. */
    @Nullable
    ContextId defaultContext(Link link) {
        if (hasPrivateContexts() && !privateContexts.containsKey(link)) {
            throw CdpError.server(
                            "Upstream " + link.name() + " has not made the browser context that scope connection needs")
                    .exception();
        }
        return knownDefaultContext(link);
    }

    private boolean hasPrivateContexts() {
        return viewer().policy().scope() == Scope.CONNECTION;
    }

    void linkOpened(Link link) {
        Runnable release = inbox.hold();
        Join join = new Join();
        for (BrowserSession session : sessions.browserSessions()) {
            Runnable done = join.fork();
            session.openLeg(
                    link, session == root && hasPrivateContexts() ? () -> makePrivateContext(link, done) : done);
        }
        join.then(hub, hasPrivateContexts() ? CONTEXT_WAIT : LEG_WAIT, release);
    }

    private void makePrivateContext(Link link, Runnable done) {
        if (!root.hasLegOn(link)) {
            done.run();
            return;
        }
        ContextRules.create(this, root.legOn(link), Json.object().put("disposeOnDetach", true), reply -> {
            String id = Json.text(reply.result(), Placement.KEY);
            if (id != null) {
                privateContexts.put(link, new ContextId(id));
            }
            done.run();
        });
    }

    void linkClosed(Link link) {
        privateContexts.remove(link);
        sessions.browserSessions().forEach(session -> session.linkClosed(link));
    }

    /** Sends what is queued, and ends the connection. */
    void close(String reason) {
        if (end(reason)) {
            connection.close();
        }
    }

    void abort(String reason) {
        if (end(reason)) {
            connection.abort();
        }
    }

    private boolean end(String reason) {
        if (closed) {
            return false;
        }
        closed = true;
        LOG.info("{} disconnected: {}", this, LogText.of(reason));
        hub.clients.remove(this);
        hub.table.close(view);
        inbox.discard();
        outbox.discard();
        sessions.detach(root);
        if (hub.table.contexts().anyOwnedBy(viewer().asOwner())) {
            // Chromium sends no event when it disposes of a context.
            links().forEach(link -> link.control.refresh(() -> {}));
        }
        return true;
    }

    @Override
    public void shown(Target target) {
        announcer.created(target);
        gate.returned(target);
        // Chromium attaches to a tab before it announces the tab's page.
        outbox.drain();
    }

    @Override
    public void changed(Target target) {
        announcer.changed(target);
    }

    @Override
    public void withdrawn(Target target) {
        for (TargetSession session : sessions.on(target)) {
            gate.withhold(session);
            sessions.withdraw(session);
        }
        announcer.destroyed(target);
    }

    /** In order, so that replies which came before the end of the target are not lost. */
    @Override
    public void removed(Target target) {
        gate.forget(target);
        outbox.inOrder(() -> {
            sessions.on(target).forEach(sessions::withdraw);
            announcer.destroyed(target);
        });
    }

    @Override
    public String toString() {
        return "client " + number + " (" + connection.peer() + ") of " + LogText.of(listener.name());
    }
}
