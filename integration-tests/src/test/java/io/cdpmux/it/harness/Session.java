package io.cdpmux.it.harness;

import static io.cdpmux.it.harness.Json.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One session of a client; the root has the empty id. Params are alternating keys and values. */
public record Session(Client client, String id) {
    /** The target filter that lets every type through. */
    public static final List<JsonNode> EVERY_TYPE = List.of(Json.object());

    /** Sends a command without waiting, and returns its id. */
    public int send(String method, Object... params) {
        int command = client.nextId();
        ObjectNode message = Json.object("id", command, "method", method).set("params", Json.object(params));
        if (!id.isEmpty()) {
            message.put("sessionId", id);
        }
        client.write(Json.MAPPER.writeValueAsBytes(message));
        return command;
    }

    /** The whole reply, be it a result or an error. */
    public JsonNode call(String method, Object... params) {
        JsonNode reply = client.awaitReply(send(method, params));
        assertThat(text(reply, "/sessionId"))
                .as("the session of the reply to %s", method)
                .isIn(reply.at("/error/code").asInt(0) == -32001 ? List.of(id, "") : List.of(id));
        return reply;
    }

    /** The result of a command that must succeed. */
    public JsonNode result(String method, Object... params) {
        JsonNode reply = call(method, params);
        if (!reply.has("result")) {
            throw new AssertionError(method + " failed: " + reply);
        }
        return reply.get("result");
    }

    /** The value of a script, once any promise has settled. */
    public JsonNode evaluate(String expression) {
        JsonNode result =
                result("Runtime.evaluate", "expression", expression, "returnByValue", true, "awaitPromise", true);
        if (result.has("exceptionDetails")) {
            throw new AssertionError("The script threw: " + result);
        }
        return result.at("/result/value");
    }

    public List<JsonNode> targets() {
        return result("Target.getTargets", "filter", EVERY_TYPE)
                .get("targetInfos")
                .valueStream()
                .toList();
    }

    /** The id of the target with that type and URL, once it is listed. */
    public String awaitTarget(String type, String url) {
        return Wait.until(
                        "a " + type + " at " + url,
                        () -> targets().stream()
                                .filter(info -> text(info, "/type").equals(type)
                                        && text(info, "/url").equals(url))
                                .map(info -> text(info, "/targetId"))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Opens a tab, and returns the id of its page. */
    public String create(String url) {
        return text(result("Target.createTarget", "url", url), "/targetId");
    }

    public Session attach(String targetId) {
        return client.session(
                text(result("Target.attachToTarget", "targetId", targetId, "flatten", true), "/sessionId"));
    }

    public Session attachToBrowser() {
        return client.session(text(result("Target.attachToBrowserTarget"), "/sessionId"));
    }

    /** Opens a tab, and returns a session on its page once that shows the URL. */
    public Session open(String url) {
        Session page = attach(create(url));
        // An error here is a document being replaced.
        Wait.until(
                url + " loads",
                () -> text(
                                page.call(
                                        "Runtime.evaluate", "expression", "document.readyState + ' ' + location.href"),
                                "/result/result/value")
                        .equals("complete " + url));
        return page;
    }

    public String targetId() {
        return text(result("Target.getTargetInfo"), "/targetInfo/targetId");
    }
}
