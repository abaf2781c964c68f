package io.cdpmux.core.message;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.CompositeByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * Collects the parts of one message, in linear time.
 *
 * <p>Parts are copied into chunks rather than retained, since a peer that sends a byte at a time would otherwise pin a
 * whole read buffer with each byte. Chunks grow with the message, so a short one stays cheap.
 */
public final class Assembler {
    private static final int SMALLEST_CHUNK = 2048;
    private static final int LARGEST_CHUNK = 256 * 1024;

    private @Nullable CompositeByteBuf full;
    private @Nullable ByteBuf filling;
    private int size;

    /** A copy of lent bytes, or a share in them if they are many. The caller releases it. */
    public static ByteBuf keep(ByteBuf bytes, int index, int length) {
        return length >= LARGEST_CHUNK
                ? bytes.retainedSlice(index, length)
                : ByteBufAllocator.DEFAULT.directBuffer(length).writeBytes(bytes, index, length);
    }

    public int size() {
        return size;
    }

    public void add(ByteBuf bytes, int index, int length) {
        int done = 0;
        while (done < length) {
            ByteBuf chunk = filling;
            if (chunk == null || !chunk.isWritable()) {
                chunk = nextChunk(length - done);
            }
            int step = Math.min(length - done, chunk.writableBytes());
            chunk.writeBytes(bytes, index + done, step);
            done += step;
            size += step;
        }
    }

    /** Hands over what was collected, for the caller to release, and starts afresh. */
    public ByteBuf take() {
        ByteBuf last = filling == null ? ByteBufAllocator.DEFAULT.directBuffer(0) : filling;
        ByteBuf whole = full == null ? last : full.addComponent(true, last);
        full = null;
        filling = null;
        size = 0;
        return whole;
    }

    public void clear() {
        if (size > 0) {
            take().release();
        }
    }

    private ByteBuf nextChunk(int wanted) {
        if (filling != null) {
            if (full == null) {
                full = ByteBufAllocator.DEFAULT.compositeDirectBuffer(Integer.MAX_VALUE);
            }
            full.addComponent(true, filling);
            filling = null;
        }
        int capacity = Math.min(LARGEST_CHUNK, Math.max(size, wanted + SMALLEST_CHUNK));
        filling = ByteBufAllocator.DEFAULT.directBuffer(capacity, capacity);
        return filling;
    }
}
