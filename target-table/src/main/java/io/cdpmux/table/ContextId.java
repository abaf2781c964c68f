package io.cdpmux.table;

/** A browser context's id as its upstream gave it. */
public record ContextId(String value) {
    @Override
    public String toString() {
        return value;
    }
}
