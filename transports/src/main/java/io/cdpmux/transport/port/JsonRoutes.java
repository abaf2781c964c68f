package io.cdpmux.transport.port;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.cdpmux.core.control.Endpoint;
import io.cdpmux.core.message.Json;
import io.cdpmux.core.message.Reply;
import java.net.URLEncoder;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Chromium's {@code /json} routes, each made of commands that run under the listener's policy. */
final class JsonRoutes {
    private static final Pattern ROUTE = Pattern.compile("/json(?:/([^/]*)(?:/(.*?))?)?/?");
    private static final Pattern ABSOLUTE_URL = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:");
    private static final Pattern WEBKIT = Pattern.compile("AppleWebKit/([\\d.]+)");
    private static final String FOR_TAB = "for_tab";

    private final Endpoint endpoint;
    private final Supplier<CompletableFuture<String>> protocol;

    JsonRoutes(Endpoint endpoint, Supplier<CompletableFuture<String>> protocol) {
        this.endpoint = endpoint;
        this.protocol = protocol;
    }

    CompletableFuture<Answer> answer(Visit visit) throws Refused {
        Matcher route = ROUTE.matcher(visit.path());
        if (!route.matches()) {
            throw new Refused(404, "Not found. Start from /json/version.");
        }
        String command = route.group(1) == null || route.group(1).isEmpty() ? "list" : route.group(1);
        String id = route.group(2) == null ? "" : route.group(2);
        if (!endpoint.servesPages() && !command.equals("version") && !command.equals("protocol")) {
            throw new Refused(404, "In scope connection, tabs belong to a websocket. Start from /json/version.");
        }
        return switch (command) {
            case "version" -> call("Browser.getVersion", Json.object(), result -> version(visit, result));
            // The version waits for a browser that is still starting.
            case "protocol" ->
                endpoint.call("Browser.getVersion", Json.object())
                        .thenCompose(up -> protocol.get())
                        .thenApply(Answer::json);
            case "list" -> list(visit);
            case "new" -> create(visit);
            case "activate" -> act("Target.activateTarget", id, "Target activated");
            case "close" -> act("Target.closeTarget", id, "Target is closing");
            default -> throw new Refused(404, "Unknown command: " + command);
        };
    }

    private JsonNode version(Visit visit, JsonNode version) {
        String agent = Json.text(version, "userAgent", "");
        Matcher webKit = WEBKIT.matcher(agent);
        return Json.object()
                .put("Browser", Json.text(version, "product", ""))
                .put("File-Path-Style", agent.contains("Windows") ? "windows" : "posix")
                .put("Protocol-Version", Json.text(version, "protocolVersion", ""))
                .put("User-Agent", agent)
                .put("V8-Version", Json.text(version, "jsVersion", ""))
                .put(
                        "WebKit-Version",
                        (webKit.find() ? webKit.group(1) : "") + " (" + Json.text(version, "revision", "") + ")")
                .put("webSocketDebuggerUrl", visit.webSocketUrl("/devtools/browser/" + endpoint.browserId()));
    }

    private CompletableFuture<Answer> list(Visit visit) {
        ObjectNode params = Json.object();
        if (visit.query().contains(FOR_TAB)) {
            ArrayNode filter = params.putArray("filter");
            filter.addObject().put("type", "browser").put("exclude", true);
            filter.addObject();
        }
        return call("Target.getTargets", params, result -> {
            ArrayNode targets = params.arrayNode();
            // Chromium lists the most recently active first, and tools take the first.
            result.path("targetInfos").forEach(info -> targets.insert(0, describe(visit, info)));
            return targets;
        });
    }

    private CompletableFuture<Answer> create(Visit visit) throws Refused {
        if (!visit.method().equalsIgnoreCase("PUT")) {
            throw new Refused(
                    405,
                    "Using unsafe HTTP verb " + visit.method()
                            + " to invoke /json/new. This action supports only PUT verb.");
        }
        String url = visit.query().isEmpty() ? "" : Gate.unescape(visit.query().get(0));
        ObjectNode params = Json.object().put("url", ABSOLUTE_URL.matcher(url).lookingAt() ? url : "about:blank");
        if (visit.query().contains(FOR_TAB)) {
            params.put("forTab", true);
        }
        return endpoint.call("Target.createTarget", params).thenCompose(created -> {
            if (!created.ok()) {
                return completedFuture(Answer.text(500, "Could not create new page: " + created.errorMessage()));
            }
            return call("Target.getTargetInfo", target(Json.text(created.body(), "targetId", "")), result -> {
                ObjectNode page = describe(visit, result.path("targetInfo"));
                // A target has no URL until its first navigation commits.
                return Json.text(page, "url", "").isEmpty() ? page.set("url", params.get("url")) : page;
            });
        });
    }

    private CompletableFuture<Answer> act(String method, String id, String done) {
        if (!endpoint.hasPage(id)) {
            return completedFuture(Answer.text(404, "No such target id: " + id));
        }
        return endpoint.call(method, target(id))
                .thenApply(reply -> reply.ok() ? Answer.text(200, done) : failed(reply));
    }

    private CompletableFuture<Answer> call(String method, ObjectNode params, Function<JsonNode, JsonNode> body) {
        return endpoint.call(method, params)
                .thenApply(reply -> reply.ok() ? Answer.json(body.apply(reply.body())) : failed(reply));
    }

    private static Answer failed(Reply reply) {
        return Answer.text(500, reply.errorMessage());
    }

    private static ObjectNode target(String id) {
        return Json.object().put("targetId", id);
    }

    private static ObjectNode describe(Visit visit, JsonNode info) {
        String id = Json.text(info, "targetId", "");
        String socket = visit.webSocketUrl("/devtools/page/" + id);
        String[] parts = socket.split("://", 2);
        // Chromium names a front end on the web, whose server would be sent the token.
        String frontEnd =
                "devtools://devtools/bundled/inspector.html?" + parts[0] + "=" + URLEncoder.encode(parts[1], UTF_8);
        ObjectNode target = Json.object()
                .put("description", "")
                .put("devtoolsFrontendUrl", frontEnd.replace("%3A", ":").replace("%2F", "/"))
                .put("id", id);
        if (info.has("parentId")) {
            target.set("parentId", info.get("parentId"));
        }
        return target.put("title", escapeHtml(Json.text(info, "title", "")))
                .put("type", Json.text(info, "type", ""))
                .put("url", Json.text(info, "url", ""))
                .put("webSocketDebuggerUrl", socket);
    }

    /** As Chromium does, so tools put a title in their pages as it is. */
    private static String escapeHtml(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }
}
