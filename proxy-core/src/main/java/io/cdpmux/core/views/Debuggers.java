package io.cdpmux.core.views;

import io.cdpmux.core.message.CdpError;
import io.cdpmux.core.message.Json;
import io.cdpmux.core.message.Reply;
import io.cdpmux.table.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The traffic with the views' debuggers. A debugger can name every target in the application, so what its root session
 * says goes no further than here, and a session's message passes only if the adapter knows that session of that view.
 */
final class Debuggers {
    private record Pending(View view, Consumer<Reply> taker) {}

    private final ViewsBrowser browser;

    /** The adapter's own calls have negative ids. The router's are positive, and pass through. */
    private final Map<Integer, Pending> pending = new LinkedHashMap<>();

    private int lastId;

    Debuggers(ViewsBrowser browser) {
        this.browser = browser;
    }

    /** Calls the debugger's root session. */
    void call(View view, String method, ObjectNode params, Consumer<Reply> taker) {
        pending.put(post(view, null, method, params), new Pending(view, taker));
    }

    int post(View view, @Nullable Session session, String method, ObjectNode params) {
        lastId = lastId == Integer.MIN_VALUE ? -1 : lastId - 1;
        ObjectNode command =
                Json.object().put("id", lastId).put("method", method).set("params", params);
        browser.host.send(view.id, session == null ? command : command.put("sessionId", session.id));
        return lastId;
    }

    /** Fails the calls to a view that is gone. */
    void abandon(View view) {
        for (Map.Entry<Integer, Pending> call : List.copyOf(Map.copyOf(pending).entrySet())) {
            if (call.getValue().view == view && pending.remove(call.getKey()) != null) {
                call.getValue().taker.accept(Reply.failure(CdpError.NO_TARGET));
            }
        }
    }

    void received(View view, JsonNode message) {
        Session session = browser.sessions.find(Json.text(message, "sessionId", ""));
        String method = Json.text(message, "method");
        JsonNode params = message.path("params").isObject() ? message.path("params") : Json.object();
        boolean ours = session != null && session.view == view && session.isReal();
        if (message.path("id").isInt()) {
            int id = message.path("id").intValue();
            Pending call = pending.remove(id);
            if (call != null) {
                call.taker.accept(Reply.of(message));
            } else if (id > 0 && ours) {
                browser.reply(id, session, Reply.of(message));
            }
        } else if (method == null) {
            browser.host.malformed("message: an id or a method is expected");
        } else if (session == browser.sessions.root) {
            rootEvent(view, method, params);
        } else if (session != null && ours) {
            sessionEvent(view, session, method, params);
        }
    }

    private void rootEvent(View view, String method, JsonNode params) {
        switch (method) {
            case "Target.targetCreated", "Target.targetInfoChanged" ->
                browser.views.described(view, params.path("targetInfo"));
            case "Target.targetDestroyed" -> browser.views.memberGone(view, Json.text(params, "targetId", ""));
            case "Target.detachedFromTarget" -> detached(view, params);
            case "Inspector.targetCrashed" -> browser.views.hide(view);
            case "Inspector.targetReloadedAfterCrash" -> browser.views.show(view);
            default -> {}
        }
    }

    private void sessionEvent(View view, Session session, String method, JsonNode params) {
        if (method.equals("Target.detachedFromTarget")) {
            detached(view, params);
        } else if (method.equals("Target.attachedToTarget")) {
            attached(view, session, params);
        } else if (!method.startsWith("Target.")) {
            browser.event(session, method, params);
        }
    }

    /** Auto-attach reaches a view's frames and workers, and may reach a guest page, which the host did not add. */
    private void attached(View view, Session parent, JsonNode params) {
        JsonNode info = params.path("targetInfo");
        String id = Json.text(params, "sessionId", "");
        Kind kind = Kind.of(Json.text(info, "type", ""));
        if (browser.sessions.find(id) != null) {
            return;
        }
        if (kind.needsParent() || kind == Kind.WORKER) {
            if (!view.has(Json.text(info, "targetId", ""))) {
                browser.views.adopt(view, info);
            }
            browser.sessions.adopt(parent, id, Json.text(info, "targetId", ""));
            browser.event(parent, "Target.attachedToTarget", params);
        } else {
            post(view, parent, "Target.detachFromTarget", Json.object().put("sessionId", id));
        }
    }

    private void detached(View view, JsonNode params) {
        Session session = browser.sessions.find(Json.text(params, "sessionId", ""));
        if (session != null && session.view == view) {
            browser.sessions.detached(session);
        }
    }
}
