package io.cdpmux.core.control;

/** An operator's request that cannot be carried out. The message names cause and remedy. */
public final class Rejected extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean missing;

    private Rejected(String message, boolean missing) {
        super(message);
        this.missing = missing;
    }

    public static Rejected missing(String message) {
        return new Rejected(message, true);
    }

    public static Rejected conflict(String message) {
        return new Rejected(message, false);
    }

    /** Whether it names something that does not exist. */
    public boolean isMissing() {
        return missing;
    }
}
