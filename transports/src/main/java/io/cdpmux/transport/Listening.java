package io.cdpmux.transport;

/** A listener that accepts clients. */
public interface Listening extends AutoCloseable {
    /** Stops accepting, and removes the socket file unless another has taken its place. Clients stay connected. */
    @Override
    void close();
}
