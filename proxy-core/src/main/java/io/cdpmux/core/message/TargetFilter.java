package io.cdpmux.core.message;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A {@code Target.TargetFilter}: the first entry that matches a type decides, and no match excludes it. */
public record TargetFilter(List<Entry> entries) {
    public record Entry(@Nullable String type, boolean exclude) {}

    public static final TargetFilter DEFAULT =
            new TargetFilter(List.of(new Entry("browser", true), new Entry("tab", true), new Entry(null, false)));

    public static TargetFilter read(Params params, TargetFilter otherwise) {
        if (!params.has("filter")) {
            return otherwise;
        }
        // Only the first entry for a type can decide, so a long filter costs no more than a short one.
        Map<Optional<String>, Entry> entries = new LinkedHashMap<>();
        for (JsonNode json : params.optionalArray("filter")) {
            if (!(json instanceof ObjectNode object)) {
                throw CdpError.badParameter("filter", "map start expected").exception();
            }
            Params entry = new Params(object);
            String type = entry.optionalString("type");
            entries.putIfAbsent(Optional.ofNullable(type), new Entry(type, entry.optionalBool("exclude")));
        }
        return new TargetFilter(List.copyOf(entries.values()));
    }

    public boolean matches(String type) {
        for (Entry entry : entries) {
            if (entry.type == null || entry.type.equals(type)) {
                return !entry.exclude;
            }
        }
        return false;
    }
}
