package io.cdpmux.core.control;

/** Hears of what a {@link Status} cannot total. It is called on the event loop, so it must be quick. */
public interface Observer {
    Observer NONE = (domain, nanos) -> {};

    /** A command has its reply. {@code domain} is one that the method table knows, or {@code other}. */
    void answered(String domain, long nanos);
}
