package io.cdpmux.core.routing;

import java.util.List;

/** A listener's exceptions to the method table. Deny wins. */
public record MethodPolicy(List<MethodPattern> allow, List<MethodPattern> deny) {
    public static final MethodPolicy DEFAULT = new MethodPolicy(List.of(), List.of());
}
