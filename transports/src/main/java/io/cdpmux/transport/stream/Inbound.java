package io.cdpmux.transport.stream;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The bounded queue from the thread that reads a stream to the event loop. */
final class Inbound {
    /** The capacity of a Linux pipe, and so the most that one read of it gives. */
    private static final int READ_BYTES = 64 * 1024;

    static final int MAX_BUFFERS = 16;

    private final ArrayDeque<ByteBuf> queue = new ArrayDeque<>(MAX_BUFFERS);
    private final ByteBufAllocator allocator;
    private boolean ended;
    private boolean dropped;

    Inbound(ByteBufAllocator allocator) {
        this.allocator = allocator;
    }

    /** Reads until the stream ends or {@link #drop}. Runs {@code ready} when an empty queue fills, and at the end. */
    void pump(InputStream input, Runnable ready) {
        // The JDK's buffered streams step aside for an array larger than their own.
        byte[] scratch = new byte[READ_BYTES];
        try {
            for (int count; awaitRoom() && (count = input.read(scratch)) >= 0; ) {
                // Sized to fit, so that a receiver that retains a small message pins little else.
                if (add(allocator.directBuffer(count).writeBytes(scratch, 0, count))) {
                    ready.run();
                }
            }
        } catch (IOException | InterruptedException e) {
            // A broken stream ends as a closed one does, and the duplex gives the reason for both.
        } finally {
            end();
            ready.run();
        }
    }

    /** The next buffer, which the caller releases. */
    synchronized @Nullable ByteBuf poll() {
        if (queue.size() == MAX_BUFFERS) {
            notifyAll();
        }
        return queue.poll();
    }

    synchronized boolean isEmpty() {
        return queue.isEmpty();
    }

    /** Whether the stream has ended and all of it has been taken. */
    synchronized boolean isExhausted() {
        return ended && queue.isEmpty();
    }

    /** Releases what is queued, and whatever is read from now on. */
    synchronized void drop() {
        dropped = true;
        queue.forEach(ByteBuf::release);
        queue.clear();
        notifyAll();
    }

    private synchronized boolean awaitRoom() throws InterruptedException {
        while (queue.size() == MAX_BUFFERS) {
            wait();
        }
        return !dropped;
    }

    /** Takes the buffer over, and tells whether it is the only one queued. */
    private synchronized boolean add(ByteBuf buffer) {
        if (dropped) {
            buffer.release();
            return false;
        }
        queue.add(buffer);
        return queue.size() == 1;
    }

    private synchronized void end() {
        ended = true;
    }
}
