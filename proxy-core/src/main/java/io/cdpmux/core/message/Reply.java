package io.cdpmux.core.message;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A parsed reply: its {@code result} if it is {@code ok}, else its {@code error}. */
public record Reply(boolean ok, JsonNode body) {
    public static Reply of(JsonNode message) {
        return message.has("error") ? new Reply(false, message.get("error")) : success(message.path("result"));
    }

    public static Reply success(JsonNode result) {
        return new Reply(true, result.isObject() ? result : Json.object());
    }

    public static Reply failure(CdpError error) {
        return new Reply(false, error.toJson());
    }

    /** The result; after an error, a node in which nothing is found. */
    public JsonNode result() {
        return ok ? body : MissingNode.getInstance();
    }

    public String errorMessage() {
        return Json.text(body, "message", "no reason given");
    }
}
