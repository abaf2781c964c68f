package io.cdpmux.core.message;

/** A flat session's id. */
public record SessionId(String value) {
    @Override
    public String toString() {
        return value;
    }
}
