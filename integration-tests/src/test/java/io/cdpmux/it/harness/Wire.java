package io.cdpmux.it.harness;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;

/** Carries whole messages as bytes, so that a test can send what no library would. */
interface Wire extends Closeable {
    void send(byte[] message) throws IOException;

    /** Hands over each message, and returns when the peer has ended the stream. */
    void receive(Consumer<byte[]> receiver) throws IOException;

    void endOutput() throws IOException;
}
