package io.cdpmux.core.message;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A command's parameters, read with Chromium's errors for one that is missing or of the wrong type. */
public record Params(ObjectNode json) {
    public boolean has(String name) {
        return json.hasNonNull(name);
    }

    public String string(String name) {
        return present(name, optionalString(name));
    }

    public @Nullable String optionalString(String name) {
        if (has(name) && !json.get(name).isString()) {
            throw CdpError.badParameter(name, "string value expected").exception();
        }
        return Json.text(json, name);
    }

    public boolean bool(String name) {
        present(name, has(name) ? name : null);
        return optionalBool(name);
    }

    public boolean optionalBool(String name) {
        if (has(name) && !json.get(name).isBoolean()) {
            throw CdpError.badParameter(name, "bool value expected").exception();
        }
        return Json.flag(json, name);
    }

    /** The array under {@code name}; a node without elements if there is none. */
    public JsonNode optionalArray(String name) {
        if (has(name) && !json.get(name).isArray()) {
            throw CdpError.badParameter(name, "array start expected").exception();
        }
        return json.path(name);
    }

    private static <T> T present(String name, @Nullable T value) {
        if (value == null) {
            throw CdpError.badParameter(name, "mandatory field missing").exception();
        }
        return value;
    }
}
