package io.cdpmux.core.views;

import io.cdpmux.core.message.CdpError;
import io.cdpmux.core.message.CdpException;
import io.cdpmux.core.message.Json;
import io.cdpmux.core.message.Params;
import io.cdpmux.core.message.Reply;
import io.cdpmux.core.message.TargetFilter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The router's commands. Those that can reach beyond a page are carried out here, on whichever session they come, and
 * never meet a debugger. The rest go to their real session.
 */
final class Commands {
    private record Command(Session session, Params params, Consumer<Reply> taker) {
        void answer(JsonNode result) {
            taker.accept(Reply.success(result));
        }

        void succeed() {
            answer(Json.object());
        }
    }

    private final ViewsBrowser browser;
    private final Map<String, Consumer<Command>> rows = Map.ofEntries(
            Map.entry("Browser.getVersion", this::getVersion),
            Map.entry("Target.getBrowserContexts", this::getBrowserContexts),
            Map.entry("Target.setDiscoverTargets", this::discover),
            Map.entry("Target.getTargets", this::getTargets),
            Map.entry("Target.attachToBrowserTarget", this::attachToBrowser),
            Map.entry("Target.attachToTarget", this::attach),
            Map.entry("Target.detachFromTarget", this::detach),
            Map.entry("Target.createTarget", this::create),
            Map.entry("Target.closeTarget", this::close),
            Map.entry("Page.close", this::close),
            Map.entry("Target.activateTarget", this::activate));

    /** For sessions that have no debugger behind them. */
    private final Map<String, Consumer<Command>> madeUpRows =
            Map.of("Target.setAutoAttach", this::setAutoAttach, "Runtime.runIfWaitingForDebugger", Command::succeed);

    Commands(ViewsBrowser browser) {
        this.browser = browser;
    }

    void run(ObjectNode message) {
        int id = message.path("id").asInt(0);
        String method = Json.text(message, "method", "");
        Session session = browser.sessions.find(Json.text(message, "sessionId", ""));
        if (session == null) {
            browser.reply(id, null, Reply.failure(CdpError.NO_SESSION));
            return;
        }
        Consumer<Command> row = rows.getOrDefault(method, session.isReal() ? null : madeUpRows.get(method));
        boolean wide = method.startsWith("Browser.")
                || (method.startsWith("Target.") && !method.equals("Target.setAutoAttach"));
        if (row == null && !wide && session.view != null && session.isReal()) {
            browser.host.send(session.view.id, message);
            return;
        }
        Consumer<Reply> taker = reply -> browser.reply(id, session, reply);
        if (row == null) {
            taker.accept(Reply.failure(new CdpError(
                    -32601,
                    "'" + method + "' wasn't found: this upstream is a host's views, and not a whole browser",
                    null)));
            return;
        }
        try {
            row.accept(new Command(
                    session,
                    new Params(message.get("params") instanceof ObjectNode given ? given : Json.object()),
                    taker));
        } catch (CdpException e) {
            taker.accept(Reply.failure(e.error()));
        }
    }

    private void getVersion(Command command) {
        browser.host.ask(Host.Favour.VERSION, Json.object(), command.taker);
    }

    private void getBrowserContexts(Command command) {
        ObjectNode result = Json.object();
        result.putArray("browserContextIds");
        command.answer(result);
    }

    private void discover(Command command) {
        browser.views.discover();
        command.succeed();
    }

    /** Chromium sends no event for a title, and a page's endpoint has no host to report it. */
    private void getTargets(Command command) {
        List<View> views = browser.views.shown();
        int[] open = {views.size() + 1};
        Runnable arrive = () -> {
            if (--open[0] == 0) {
                ObjectNode result = Json.object();
                ArrayNode infos = result.putArray("targetInfos");
                browser.views.shown().forEach(view -> view.targets().forEach(target -> infos.add(view.info(target))));
                command.answer(result);
            }
        };
        for (View view : views) {
            browser.debuggers.call(view, "Target.getTargetInfo", Json.object(), reply -> {
                browser.views.update(view, null, Json.text(reply.result().path("targetInfo"), "title"));
                arrive.run();
            });
        }
        arrive.run();
    }

    private void attachToBrowser(Command command) {
        command.answer(Json.object().put("sessionId", browser.sessions.openOnBrowser(command.session).id));
    }

    private void attach(Command command) {
        String target = command.params.string("targetId");
        browser.sessions.attach(
                command.session,
                holderOf(target),
                target,
                session -> command.taker.accept(
                        session == null
                                ? Reply.failure(CdpError.NO_TARGET)
                                : Reply.success(Json.object().put("sessionId", session.id))));
    }

    private void detach(Command command) {
        Session child = browser.sessions.find(command.params.string("sessionId"));
        if (child == null || child.parent != command.session) {
            throw CdpError.invalidParams("No session with given id").exception();
        }
        browser.sessions.detach(child);
        command.succeed();
    }

    private void setAutoAttach(Command command) {
        boolean pages = passes(command.params, "page");
        boolean tabs = command.session.view == null && passes(command.params, "tab");
        String type = !command.params.bool("autoAttach") ? "" : tabs ? "tab" : pages ? "page" : "";
        browser.sessions.setAutoAttach(command.session, type, command::succeed);
    }

    private static boolean passes(Params params, String type) {
        return TargetFilter.read(params, TargetFilter.DEFAULT).matches(type);
    }

    private void create(Command command) {
        boolean forTab = command.params.optionalBool("forTab");
        browser.host.ask(Host.Favour.CREATE, Json.object().put("url", command.params.string("url")), reply -> {
            View view = browser.views.find(Json.text(reply.result(), "targetId", ""));
            if (view == null) {
                command.taker.accept(
                        reply.ok()
                                ? Reply.failure(CdpError.server("The host did not add the view that it made"))
                                : reply);
            } else {
                Sessions.afterAttaches(
                        List.of(view),
                        () -> command.answer(Json.object().put("targetId", forTab ? view.tabId : view.id)));
            }
        });
    }

    private void close(Command command) {
        ask(command, Host.Favour.CLOSE, Json.object().put("success", true));
    }

    private void activate(Command command) {
        ask(command, Host.Favour.ACTIVATE, Json.object());
    }

    private void ask(Command command, Host.Favour favour, JsonNode result) {
        String target = Objects.requireNonNullElse(command.params.optionalString("targetId"), command.session.target);
        View view = holderOf(target);
        if (view.members.containsKey(target)) {
            throw CdpError.server("Only a whole view can be closed or activated")
                    .exception();
        }
        browser.host.ask(
                favour,
                Json.object().put("view", view.id),
                reply -> command.taker.accept(reply.ok() ? Reply.success(result) : reply));
    }

    private View holderOf(String target) {
        View view = browser.views.holderOf(target);
        if (view == null) {
            throw CdpError.NO_TARGET.exception();
        }
        return view;
    }
}
