package io.cdpmux.it;

import static io.cdpmux.it.harness.Json.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a client received, in a form that two runs can share. These are all the liberties taken.
 *
 * <p>Because Chromium differs from itself: random ids become names and command ids go; listings, and announcements of
 * targets that were there before the script, are sorted; an error's {@code data}, which holds a byte offset, goes.
 *
 * <p>Because cdpmux differs by design: the browser's own UI goes, and browser targets go from discovery and listings
 * ({@link HiddenTargetsIT} checks both). A target is announced only once it has a verdict, and so with later state:
 * {@code targetInfoChanged} goes, and announcements lose the fields that change. Listings keep them.
 */
final class Transcript {
    private static final Pattern ID = Pattern.compile("[0-9A-F]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final Pattern OLD_TARGET = Pattern.compile("\"targetId\":\"<\\w+ (about:blank|/existing)>\"");

    private final List<JsonNode> messages;
    private final Map<String, String> names = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private final Set<String> browsers = new HashSet<>();
    private final Set<String> browserUi = new HashSet<>();

    Transcript(List<JsonNode> messages) {
        this.messages = messages;
        for (JsonNode message : messages) {
            // Only a target's info has this field.
            for (JsonNode info : message.findParents("canAccessOpener")) {
                String id = text(info, "/targetId");
                String type = text(info, "/type");
                String url = text(info, "/url");
                if (type.equals("browser")) {
                    browsers.add(id);
                    names.put(id, "<browser>");
                } else if (type.equals("browser_ui") || url.startsWith("chrome")) {
                    browserUi.add(id);
                } else if (!url.isEmpty()) {
                    names.put(id, "<" + type + " " + url.replaceFirst("^http://[^/]+", "") + ">");
                }
            }
        }
    }

    /** One line for each message, except the replies with these ids. */
    List<String> lines(Set<JsonNode> polls) {
        List<String> lines = new ArrayList<>();
        int sortFrom = 0;
        for (JsonNode message : messages) {
            if (polls.contains(message.get("id")) || isLeftOut(message)) {
                continue;
            }
            String line = rename(trim(message).toString());
            lines.add(line);
            if (message.has("method") && OLD_TARGET.matcher(line).find()) {
                lines.subList(sortFrom, lines.size()).sort(null);
            } else {
                sortFrom = lines.size();
            }
        }
        return lines;
    }

    private boolean isLeftOut(JsonNode message) {
        String target = text(message, "/params/targetId") + text(message, "/params/targetInfo/targetId");
        return switch (text(message, "/method")) {
            case "Target.targetInfoChanged" -> true;
            case "Target.targetCreated", "Target.targetDestroyed" -> isBrowserUi(target) || browsers.contains(target);
            case "Target.attachedToTarget", "Target.detachedFromTarget" -> isBrowserUi(target);
            default -> false;
        };
    }

    /** The tab around a piece of browser UI never gets a URL, and so no name. */
    private boolean isBrowserUi(String target) {
        return browserUi.contains(target) || !names.containsKey(target);
    }

    private JsonNode trim(JsonNode original) {
        ObjectNode message = (ObjectNode) original.deepCopy();
        message.remove("id");
        if (message.get("error") instanceof ObjectNode error) {
            error.remove("data");
        }
        if (message.at("/params/targetInfo") instanceof ObjectNode info) {
            info.remove(List.of("url", "title", "attached", "embedderData"));
        }
        if (message.at("/result/targetInfos") instanceof ArrayNode listing) {
            List<JsonNode> kept = listing.valueStream()
                    .filter(info ->
                            !isBrowserUi(text(info, "/targetId")) && !browsers.contains(text(info, "/targetId")))
                    .sorted(Comparator.comparing(info -> names.get(text(info, "/targetId"))))
                    .toList();
            listing.removeAll().addAll(kept);
        }
        if (text(message, "/method").equals("Target.attachedToTarget")) {
            String target = names.get(text(message, "/params/targetInfo/targetId"));
            names.computeIfAbsent(text(message, "/params/sessionId"), id -> numbered("session on " + target));
        }
        return message;
    }

    private String rename(String line) {
        return ID.matcher(line)
                .replaceAll(id -> Matcher.quoteReplacement(names.computeIfAbsent(id.group(), key -> numbered("id"))));
    }

    private String numbered(String kind) {
        return kind + " #" + counts.merge(kind, 1, Integer::sum);
    }
}
