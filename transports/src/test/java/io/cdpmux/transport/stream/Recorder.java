package io.cdpmux.transport.stream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdpmux.core.link.Receiver;
import io.netty.buffer.ByteBuf;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Collects what a connection reports. A message shows once its batch is complete, as it would to a client. */
public final class Recorder implements Receiver {
    final AtomicLong bytesRead = new AtomicLong();
    final AtomicInteger drains = new AtomicInteger();
    final AtomicInteger closes = new AtomicInteger();
    final BlockingQueue<String> messages = new LinkedBlockingQueue<>();

    private final BlockingQueue<String> batch = new LinkedBlockingQueue<>();
    private final CompletableFuture<String> closed = new CompletableFuture<>();
    private final StringBuilder partial = new StringBuilder();

    public String next() throws InterruptedException {
        String message = messages.poll(60, SECONDS);
        assertThat(message)
                .as("a message; the connection's end: %s", closed.getNow("none"))
                .isNotNull();
        return message;
    }

    public String closeReason() throws Exception {
        return closed.get(60, SECONDS);
    }

    @Override
    public void read(ByteBuf bytes, int index, int length, boolean last) {
        partial.append(bytes.toString(index, length, ISO_8859_1));
        bytesRead.addAndGet(length);
        if (last) {
            batch.add(partial.toString());
            partial.setLength(0);
        }
    }

    @Override
    public void readComplete() {
        batch.drainTo(messages);
    }

    @Override
    public void drained() {
        drains.incrementAndGet();
    }

    @Override
    public void inputEnded() {
        closed.completeExceptionally(new AssertionError("this connection cannot be half closed"));
    }

    @Override
    public void closed(String reason) {
        closes.incrementAndGet();
        closed.complete(reason);
    }
}
