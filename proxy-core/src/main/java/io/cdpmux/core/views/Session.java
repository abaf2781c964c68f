package io.cdpmux.core.views;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A session that the router has on the adapter. Those on the browser and on tabs are made up; the rest are real. */
final class Session {
    /** Null for the router's root, as is {@link #parent}. */
    final @Nullable String id;

    final @Nullable Session parent;

    /** Null for a browser session. */
    final @Nullable View view;

    final String target;

    /** The real session that attached this one, if it was not the debugger's root. */
    @Nullable
    Session realParent;

    /** What a made-up session auto-attaches to: "tab", "page" or nothing. */
    String autoAttach = "";

    /** The targets that its auto-attach has reached, or is reaching. */
    final Set<String> reached = new HashSet<>();

    final Set<Session> children = new LinkedHashSet<>();
    boolean automatic;
    boolean ended;

    Session(@Nullable String id, @Nullable Session parent, @Nullable View view, String target) {
        this.id = id;
        this.parent = parent;
        this.view = view;
        this.target = target;
    }

    boolean isReal() {
        return view != null && !target.equals(view.tabId);
    }
}
