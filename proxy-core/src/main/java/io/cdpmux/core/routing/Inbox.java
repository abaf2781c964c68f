package io.cdpmux.core.routing;

import io.cdpmux.core.link.Receiver;
import io.cdpmux.core.message.Assembler;
import io.cdpmux.core.message.CdpError;
import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns what a client sends into messages for the {@link Dispatcher}, in order, and holds them while they must wait. */
final class Inbox implements Receiver {
    /** How long calls in flight may take once the client has finished sending. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private static final Pattern LEADING_ID = Pattern.compile("\\s*\\{\\s*\"id\"\\s*:\\s*(-?\\d{1,9})\\s*,");
    private static final int HEAD_BYTES = 64;

    private final Client client;
    private final Assembler assembler = new Assembler();
    private final ArrayDeque<ByteBuf> held = new ArrayDeque<>();
    private int holds;
    private boolean discarding;
    private boolean paused;
    private boolean resuming;
    private boolean ended;
    private boolean waitedForBrowser;

    Inbox(Client client) {
        this.client = client;
    }

    @Override
    public void read(ByteBuf bytes, int index, int length, boolean last) {
        if (discarding || client.isClosed()) {
            discarding = !last;
        } else if (assembler.size() + (long) length
                > client.hub.limits.messageBytes() + crAtEnd(bytes, index, length)) {
            assembler.add(bytes, index, Math.min(length, HEAD_BYTES));
            refuseOversized(assembler.take());
            discarding = !last;
        } else if (last && assembler.size() == 0) {
            message(bytes, index, length);
        } else {
            assembler.add(bytes, index, length);
            if (last) {
                ByteBuf whole = assembler.take();
                message(whole, 0, whole.readableBytes());
                whole.release();
            }
        }
    }

    private static int crAtEnd(ByteBuf bytes, int index, int length) {
        return length == 0 || bytes.getByte(index + length - 1) == '\r' ? 1 : 0;
    }

    private void refuseOversized(ByteBuf start) {
        Matcher id = LEADING_ID.matcher(
                start.toString(0, Math.min(start.readableBytes(), HEAD_BYTES), StandardCharsets.ISO_8859_1));
        start.release();
        client.outbox.error(
                id.lookingAt() ? Integer.valueOf(id.group(1)) : null,
                CdpError.invalidRequest("The message is longer than the limit of "
                        + (client.hub.limits.messageBytes() >> 20) + " MiB"));
    }

    private void message(ByteBuf bytes, int index, int length) {
        if (bytes.forEachByte(index, length, value -> value == ' ' || value == '\t' || value == '\r') < 0) {
            return;
        }
        if (holds > 0 || !held.isEmpty() || !Dispatcher.dispatch(client, bytes, index, length)) {
            held.add(Assembler.keep(bytes, index, length));
            setPaused(true);
        }
    }

    /** Holds further commands back until the result is run, once. */
    Runnable hold() {
        holds++;
        return () -> {
            holds--;
            if (holds == 0 && !held.isEmpty() && !resuming) {
                // Not from here: the caller may be in the middle of a change.
                resuming = true;
                client.hub.loop.execute(this::resume);
            }
        };
    }

    /** Whether the command at hand must wait because no browser has come up yet. A client waits for that once. */
    boolean awaitsFirstBrowser() {
        if (waitedForBrowser || client.hub.firstBrowser.isOpen()) {
            return false;
        }
        waitedForBrowser = true;
        client.hub.firstBrowser.await(client.hub, Hub.FIRST_WAIT, hold());
        return true;
    }

    private void resume() {
        resuming = false;
        while (holds == 0 && !held.isEmpty()) {
            ByteBuf next = held.remove();
            if (Dispatcher.dispatch(client, next, 0, next.readableBytes())) {
                next.release();
            } else {
                held.addFirst(next);
            }
        }
        if (held.isEmpty()) {
            setPaused(false);
            if (ended) {
                inputEnded();
            }
        }
    }

    private void setPaused(boolean pause) {
        if (paused != pause) {
            paused = pause;
            client.connection.setReading(!pause);
        }
    }

    @Override
    public void inputEnded() {
        ended = true;
        if (held.isEmpty()) {
            client.hub.after(GRACE, () -> client.close("it ended its input"));
            requestFinished();
        }
    }

    void requestFinished() {
        if (ended && client.requests == 0 && held.isEmpty()) {
            client.hub.loop.execute(() -> {
                // A streamed reply counts as finished when it begins.
                if (!client.outbox.isStreaming()) {
                    client.close("it ended its input");
                }
            });
        }
    }

    void discard() {
        assembler.clear();
        held.forEach(ByteBuf::release);
        held.clear();
    }

    @Override
    public void readComplete() {
        client.hub.flusher.flush();
    }

    @Override
    public void drained() {}

    @Override
    public void closed(String reason) {
        client.abort(reason);
    }
}
