package io.cdpmux.table;

/** A target's id as its upstream gave it. Ids are never rewritten, because clients store them. */
public record TargetId(String value) {
    @Override
    public String toString() {
        return value;
    }
}
