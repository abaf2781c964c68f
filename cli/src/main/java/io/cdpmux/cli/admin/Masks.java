package io.cdpmux.cli.admin;

import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Takes cookies and credentials out of a payload. What scripts and pages say in free text cannot be known for one. */
final class Masks {
    private static final JsonNode MASK = StringNode.valueOf("***");

    /** Keys of CDP and names of headers. */
    private static final Pattern SECRET = Pattern.compile(
            "(?i)cookie|auth|passw|secret|token|credential|api.?key|private.?key|csrf|xsrf|session(?!Id$)"
                    + "|postData|headersText|binaryResponseHeaders|payloadData|promptText|userInput|^body$|^card$");

    /** Methods whose every text is what a user typed, or what a site stored or was sent. */
    private static final Pattern SECRET_METHOD = Pattern.compile(
            "(?i).*Cookie.*|Input\\.(insertText|dispatchKeyEvent|imeSetComposition)|(DOMStorage|IndexedDB|CacheStorage|Autofill|WebAuthn)\\..*"
                    + "|Network\\.(setExtraHTTPHeaders|getRequestPostData)|IO\\.read");

    private static final Pattern USER = Pattern.compile("(?<=://)[^/?#\\s]{0,512}@");
    private static final Pattern PARAMETER = Pattern.compile("([?&#][\\w.%\\[\\]-]{1,128}+=)[^&#\\s\"']++");

    private Masks() {}

    /** The {@code params}, {@code result} or {@code error} of a message. */
    static JsonNode payload(String method, String message) {
        JsonNode whole;
        try {
            whole = Answers.JSON.readTree(message);
        } catch (JacksonException e) {
            return MASK;
        }
        if (whole.has("error")) {
            return mask(whole.path("error"), false);
        }
        JsonNode body = whole.has("result") ? whole.path("result") : whole.path("params");
        return body.isMissingNode()
                ? Answers.JSON.createObjectNode()
                : mask(body, SECRET_METHOD.matcher(method).matches());
    }

    private static JsonNode mask(JsonNode node, boolean allText) {
        if (node instanceof ObjectNode object) {
            // Fetch gives headers as a list of names and values.
            boolean secretPair = isSecret(object.path("name").asString(""));
            ObjectNode masked = object.objectNode();
            for (Map.Entry<String, JsonNode> field : object.properties()) {
                String key = field.getKey();
                boolean secret =
                        isSecret(key) || (secretPair && key.equals("value")) || (allText && key.endsWith("KeyCode"));
                // Playwright fills a field by passing the text as an argument.
                masked.set(
                        key,
                        secret && !field.getValue().isBoolean()
                                ? MASK
                                : mask(field.getValue(), allText || key.equals("arguments")));
            }
            return masked;
        }
        if (node instanceof ArrayNode array) {
            return array.arrayNode()
                    .addAll(array.valueStream().map(each -> mask(each, allText)).toList());
        }
        if (!node.isString()) {
            return node;
        }
        String text = USER.matcher(node.stringValue()).replaceAll("***@");
        return allText ? MASK : StringNode.valueOf(PARAMETER.matcher(text).replaceAll("$1***"));
    }

    private static boolean isSecret(String name) {
        return SECRET.matcher(name).find();
    }
}
