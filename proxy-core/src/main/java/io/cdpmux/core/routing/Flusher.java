package io.cdpmux.core.routing;

import io.netty.util.concurrent.EventExecutor;
import java.util.ArrayDeque;

/** Flushes each connection once for a batch of messages: after a read, or else before the event loop sleeps. */
final class Flusher {
    private final EventExecutor loop;
    private final ArrayDeque<Runnable> due = new ArrayDeque<>();
    private final Runnable scheduledFlush = this::flushScheduled;
    private boolean scheduled;

    Flusher(EventExecutor loop) {
        this.loop = loop;
    }

    void add(Runnable flush) {
        due.add(flush);
        if (!scheduled) {
            scheduled = true;
            loop.execute(scheduledFlush);
        }
    }

    private void flushScheduled() {
        scheduled = false;
        flush();
    }

    void flush() {
        for (Runnable next = due.poll(); next != null; next = due.poll()) {
            next.run();
        }
    }
}
