package io.cdpmux.table;

/** A target's place in a family, which decides where its verdict comes from. */
public enum Kind {
    /** The root of a family. */
    TAB,
    /** A top-level document. Most have a tab; one that has none is a root itself. */
    PAGE,
    /** A cross-process frame, under a page or another frame. */
    FRAME,
    /** A dedicated worker or a worklet, under whatever started it. */
    DEPENDENT,
    /** A shared or service worker, which belongs to no page. */
    WORKER,
    /** One of Chromium's browser sessions. These never enter the table. */
    BROWSER;

    public static Kind of(String type) {
        return switch (type) {
            case "tab" -> TAB;
            case "iframe" -> FRAME;
            case "shared_worker", "service_worker" -> WORKER;
            case "browser" -> BROWSER;
            default -> type.equals("worker") || type.endsWith("worklet") ? DEPENDENT : PAGE;
        };
    }

    /** Whether a target of this kind has no verdict but its parent's. */
    public boolean needsParent() {
        return this == FRAME || this == DEPENDENT;
    }
}
