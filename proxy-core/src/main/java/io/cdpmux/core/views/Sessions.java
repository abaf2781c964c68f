package io.cdpmux.core.views;

import io.cdpmux.core.message.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The router's sessions on the adapter: attaching, auto-attach to tabs and pages, and detaching. */
final class Sessions {
    final Session root = new Session(null, null, null, "");

    private final ViewsBrowser browser;
    private final Map<String, Session> byId = new LinkedHashMap<>();

    Sessions(ViewsBrowser browser) {
        this.browser = browser;
    }

    @Nullable
    Session find(String id) {
        return id.isEmpty() ? root : byId.get(id);
    }

    Session openOnBrowser(Session parent) {
        return register(new Session(View.hex(UUID.randomUUID()), parent, null, ""));
    }

    private Session register(Session session) {
        byId.put(Objects.requireNonNull(session.id), session);
        Objects.requireNonNull(session.parent).children.add(session);
        return session;
    }

    /** Chromium has auto-attached a frame or worker under a real session. */
    void adopt(Session parent, String id, String target) {
        register(new Session(id, parent, parent.view, target)).realParent = parent;
    }

    /** {@code taker} gets the new session, after its event; or null. */
    void attach(Session parent, View view, String target, Consumer<@Nullable Session> taker) {
        if (target.equals(view.tabId)) {
            taker.accept(announce(new Session(View.hex(UUID.randomUUID()), parent, view, target), view));
            return;
        }
        view.attaching++;
        ObjectNode params = Json.object().put("targetId", target).put("flatten", true);
        browser.debuggers.call(view, "Target.attachToTarget", params, reply -> {
            String id = Json.text(reply.result(), "sessionId");
            boolean wanted = !parent.ended && view.shown && view.has(target) && !byId.containsKey(id);
            Session session = id == null ? null : new Session(id, parent, view, target);
            if (session != null && !wanted) {
                detachReal(session);
            }
            taker.accept(session != null && wanted ? announce(session, view) : null);
            if (--view.attaching == 0) {
                List<Runnable> tasks = List.copyOf(view.awaitingAttaches);
                view.awaitingAttaches.clear();
                tasks.forEach(Runnable::run);
            }
        });
    }

    private Session announce(Session session, View view) {
        register(session);
        ObjectNode params = Json.object().put("sessionId", session.id).set("targetInfo", view.info(session.target));
        browser.event(session.parent, "Target.attachedToTarget", params.put("waitingForDebugger", false));
        return session;
    }

    /** Runs {@code task} once these views have no attach in flight, since clients expect those before a reply. */
    static void afterAttaches(List<View> views, Runnable task) {
        for (int i = 0; i < views.size(); i++) {
            if (views.get(i).attaching > 0) {
                List<View> rest = views.subList(i + 1, views.size());
                views.get(i).awaitingAttaches.add(() -> afterAttaches(rest, task));
                return;
            }
        }
        task.run();
    }

    void setAutoAttach(Session session, String type, Runnable done) {
        session.autoAttach = type;
        if (type.isEmpty()) {
            List.copyOf(session.children).stream()
                    .filter(child -> child.automatic)
                    .forEach(this::detach);
            session.reached.clear();
        }
        List<View> views = session.view == null ? browser.views.shown() : List.of(session.view);
        views.forEach(view -> autoAttach(session, view));
        afterAttaches(views, done);
    }

    void autoAttach(View view) {
        List.copyOf(byId.values()).stream()
                .filter(session -> session.view == null)
                .forEach(session -> autoAttach(session, view));
    }

    private void autoAttach(Session parent, View view) {
        String target = parent.autoAttach.equals("tab") ? view.tabId : view.id;
        if (!parent.autoAttach.isEmpty() && parent.reached.add(target)) {
            attach(parent, view, target, session -> {
                if (session != null) {
                    session.automatic = true;
                }
            });
        }
    }

    void endAll(View view) {
        List<Session> all = new ArrayList<>(byId.values());
        Collections.reverse(all);
        for (Session session : all) {
            session.reached.removeAll(List.of(view.id, view.tabId));
            if (session.view == view) {
                detach(session);
            }
        }
    }

    /** Ends a session here and in the debugger. As in Chromium, its children end without events. */
    void detach(Session session) {
        if (!session.ended) {
            detachReal(session);
            detached(session);
        }
    }

    /** The debugger has ended a session. */
    void detached(Session session) {
        forget(session);
        ObjectNode params = Json.object().put("sessionId", session.id).put("targetId", session.target);
        browser.event(session.parent, "Target.detachedFromTarget", params);
    }

    private void forget(Session session) {
        session.ended = true;
        byId.remove(session.id);
        Objects.requireNonNull(session.parent).children.remove(session);
        for (Session child : List.copyOf(session.children)) {
            if (child.realParent == null) {
                detachReal(child);
            }
            forget(child);
        }
    }

    private void detachReal(Session session) {
        if (session.view != null && session.isReal()) {
            browser.debuggers.post(
                    session.view,
                    session.realParent,
                    "Target.detachFromTarget",
                    Json.object().put("sessionId", session.id));
        }
    }
}
