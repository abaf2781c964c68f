package io.cdpmux.core.routing;

import io.cdpmux.table.Policy;

/** A listener is an identity: its name owns the tabs that its clients create. */
public record ListenerSpec(String name, Policy policy, MethodPolicy methods, TabPolicy tabs) {}
