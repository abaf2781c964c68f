package io.cdpmux.table;

import io.cdpmux.table.url.Url;
import java.util.HashMap;
import java.util.Map;

/**
 * The frames that one page or frame target holds in its own process, by frame id. Its main frame has the target's id.
 *
 * <p>Changed only through {@link TargetTable#changeFrames}, so that verdicts follow.
 */
public final class Frames {
    private static final Url BLANK = Url.parse("");

    final Map<String, Url> committed = new HashMap<>();
    final Map<String, Url> approaching = new HashMap<>();
    boolean known = true;

    Frames() {}

    /** Replaces all that is known of the committed documents. */
    public void replace(Map<String, Url> frames) {
        committed.clear();
        committed.putAll(frames);
        known = true;
    }

    public Map<String, Url> snapshot() {
        return Map.copyOf(committed);
    }

    /** The target has frames that nobody has listed yet. */
    public void forget() {
        known = false;
    }

    public void commit(String frame, Url url) {
        committed.put(frame, url);
    }

    /** A load has begun that will not be stopped; it counts as the frame's URL until {@link #settle}. */
    public void approach(String frame, Url url) {
        approaching.put(frame, url);
    }

    public void settle(String frame, Url url) {
        approaching.remove(frame, url);
    }

    /** The frame exists, and has loaded nothing unless that is known already. */
    public void note(String frame) {
        committed.putIfAbsent(frame, BLANK);
    }

    public void remove(String frame) {
        committed.remove(frame);
        approaching.remove(frame);
    }

    /** A new document in the main frame ends the loads of all other frames. */
    public void endLoadsBelow(String main) {
        approaching.keySet().removeIf(frame -> !frame.equals(main));
    }
}
