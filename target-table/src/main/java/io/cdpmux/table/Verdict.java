package io.cdpmux.table;

/** Whether one client sees one target, and the rule that decided it. */
public record Verdict(boolean visible, String reason) {
    static Verdict shown(String reason) {
        return new Verdict(true, reason);
    }

    static Verdict hidden(String reason) {
        return new Verdict(false, reason);
    }
}
