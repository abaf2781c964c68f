package io.cdpmux.core.routing;

/**
 * How a listener's clients may use tabs.
 *
 * @param evict at {@code max}, close the least recently used tab rather than refuse a new one
 * @param keepFocus clients do not raise windows
 */
public record TabPolicy(int max, boolean evict, boolean keepFocus) {
    public static final TabPolicy DEFAULT = new TabPolicy(32, false, false);
}
