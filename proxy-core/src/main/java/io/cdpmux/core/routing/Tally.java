package io.cdpmux.core.routing;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** One listener's totals. They are plain numbers, since every message adds to them. */
final class Tally {
    long messagesIn;
    long messagesOut;
    long bytesIn;
    long bytesOut;
    long forcedResumes;

    private final Map<Refusal, Long> refusals = new EnumMap<>(Refusal.class);

    void refused(Refusal reason) {
        refusals.merge(reason, 1L, Long::sum);
    }

    Map<String, Long> refusals() {
        Map<String, Long> all = new LinkedHashMap<>();
        for (Refusal reason : Refusal.values()) {
            all.put(reason.label(), refusals.getOrDefault(reason, 0L));
        }
        return all;
    }
}
