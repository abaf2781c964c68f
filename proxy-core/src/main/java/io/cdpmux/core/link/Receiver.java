package io.cdpmux.core.link;

import io.netty.buffer.ByteBuf;

/** Takes what a {@link Connection} reads. Every method is called on the router's event loop. */
public interface Receiver {
    /**
     * The next part of a message, without its delimiter or frame header; {@code last} ends the message. A part may be
     * empty. The bytes are lent for this call: a receiver that needs them longer copies or retains them, so the
     * connection must not overwrite them afterwards.
     */
    void read(ByteBuf bytes, int index, int length, boolean last);

    /** The end of a batch of parts: the moment to flush. */
    void readComplete();

    /** A queue that had grown past 1 MiB has shrunk below 256 KiB. */
    void drained();

    /** The other end will send no more, and may still be reading, as {@code echo … | socat} does. */
    void inputEnded();

    /** The connection is gone, whichever side ended it. Called exactly once, and last. */
    void closed(String reason);
}
