package io.cdpmux.core.simulation;

import java.util.ArrayList;
import java.util.List;

/** A session of the {@link ModelBrowser}. One without a tab is on the browser. */
final class ModelSession {
    final String id;
    final ModelSession parent;
    final Tab tab;
    final boolean onPage;
    /** Answers that a renderer has yet to give. They end with the session. */
    final List<Runnable> unanswered = new ArrayList<>();

    boolean automatic;
    boolean waiting;
    boolean pageEnabled;
    boolean autoAttach;
    boolean autoAttachWaits;
    boolean autoAttachesTabs;

    ModelSession(String id, ModelSession parent, Tab tab, boolean onPage) {
        this.id = id;
        this.parent = parent;
        this.tab = tab;
        this.onPage = onPage;
    }

    boolean isOn(Tab other, boolean page) {
        return tab == other && onPage == page;
    }
}
