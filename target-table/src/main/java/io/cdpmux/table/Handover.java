package io.cdpmux.table;

import java.util.HashSet;
import java.util.Set;

/** What an operator has done to a tab: handed it to listeners beside its owner, or hidden it from all. */
public record Handover(Set<String> sharedWith, boolean hidden) {
    public static final Handover NONE = new Handover(Set.of(), false);
    public static final Handover HIDDEN = new Handover(Set.of(), true);

    public Handover with(String listener, boolean shared) {
        Set<String> names = new HashSet<>(sharedWith);
        names.remove(listener);
        if (shared) {
            names.add(listener);
        }
        return new Handover(Set.copyOf(names), hidden);
    }
}
