package io.cdpmux.core.control;

import org.jspecify.annotations.Nullable;

/** Hears of each message of each client. It is called on the event loop, and must never wait. */
public interface Tap {
    /** Longer payloads are left out, since copying them would slow their client. */
    int LARGEST_PAYLOAD = 64 << 10;

    enum Kind {
        COMMAND,
        REPLY,
        ERROR,
        REFUSAL,
        EVENT
    }

    /**
     * One message.
     *
     * @param target that of its session; null on a browser session
     * @param id null for an event
     * @param bytes -1 for a reply that is passed on as it arrives
     * @param nanos how long its command took; 0 for a command or an event
     * @param reason set on a refusal
     * @param payload a JSON object with {@code params}, {@code result} or {@code error}, unmasked
     */
    record Message(
            Kind kind,
            long client,
            String listener,
            @Nullable String target,
            @Nullable Integer id,
            String method,
            int bytes,
            long nanos,
            @Nullable String reason,
            @Nullable String payload) {}

    /** False while it is behind. It then counts the message as missed, and the router does no work for it. */
    boolean hasRoom();

    boolean wantsPayloads();

    void hear(Message message);
}
