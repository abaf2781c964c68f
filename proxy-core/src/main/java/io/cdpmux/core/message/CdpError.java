package io.cdpmux.core.message;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The {@code error} of a reply. Where Chromium has an error for the same case, code and words are Chromium's. */
public record CdpError(int code, String message, @Nullable String data) {
    public static final CdpError NO_SESSION = new CdpError(-32001, "Session with given id not found.", null);
    public static final CdpError NO_TARGET = invalidParams("No target with given id found");

    public static CdpError parse(String message) {
        return new CdpError(-32700, message, null);
    }

    public static CdpError invalidRequest(String message) {
        return new CdpError(-32600, message, null);
    }

    public static CdpError notFound(String method) {
        return new CdpError(-32601, "'" + method + "' wasn't found", null);
    }

    public static CdpError invalidParams(String message) {
        return new CdpError(-32602, message, null);
    }

    /** A parameter is missing, or of the wrong type. */
    public static CdpError badParameter(String name, String problem) {
        return new CdpError(
                -32602, "Invalid parameters", "Failed to deserialize params." + name + " - BINDINGS: " + problem);
    }

    public static CdpError server(String message) {
        return new CdpError(-32000, message, null);
    }

    public ObjectNode toJson() {
        ObjectNode error = Json.object().put("code", code).put("message", message);
        return data == null ? error : error.put("data", data);
    }

    public CdpException exception() {
        return new CdpException(this);
    }
}
