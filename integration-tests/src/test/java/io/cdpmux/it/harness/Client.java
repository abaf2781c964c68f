package io.cdpmux.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A raw CDP connection that keeps every message it receives, in order. Commands go through its {@link Session}s. */
public final class Client implements AutoCloseable {
    private final Wire wire;
    private final AtomicInteger ids = new AtomicInteger();
    private final List<JsonNode> seen = new ArrayList<>();
    private String ending;

    Client(Wire wire) {
        this.wire = wire;
        Thread reader = new Thread(this::read, "cdp-client");
        reader.setDaemon(true);
        reader.start();
    }

    public Session root() {
        return session("");
    }

    public Session session(String sessionId) {
        return new Session(this, sessionId);
    }

    /** Sends one message exactly as given. */
    public void write(String message) {
        write(message.getBytes(UTF_8));
    }

    public void write(byte[] message) {
        try {
            wire.send(message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Closes the sending half only. */
    public void endOutput() throws IOException {
        wire.endOutput();
    }

    public synchronized List<JsonNode> seen() {
        return List.copyOf(seen);
    }

    public List<JsonNode> events(String method) {
        return seen().stream()
                .filter(message -> Json.text(message, "/method").equals(method))
                .toList();
    }

    public List<JsonNode> replies(int id) {
        return seen().stream().filter(answers(id)).toList();
    }

    public JsonNode awaitReply(int id) {
        return await("the reply to " + id, answers(id));
    }

    /** The first event, past or future, with that method and fitting params. */
    public JsonNode awaitEvent(String method, Predicate<JsonNode> params) {
        return await(
                method, message -> Json.text(message, "/method").equals(method) && params.test(message.path("params")));
    }

    /** The first fitting message, past or future. */
    public synchronized JsonNode await(String what, Predicate<JsonNode> condition) {
        for (int i = 0; ; i++) {
            JsonNode message = awaitMessage(what, i);
            if (condition.test(message)) {
                return message;
            }
        }
    }

    /** The message at that position of {@link #seen}. */
    public synchronized JsonNode awaitMessage(String what, int index) {
        block(what, () -> seen.size() > index);
        return seen.get(index);
    }

    public void awaitEnd() {
        block("the end of the connection", () -> ending != null);
    }

    int nextId() {
        return ids.incrementAndGet();
    }

    private static Predicate<JsonNode> answers(int id) {
        return message -> message.path("id").isInt() && message.path("id").intValue() == id;
    }

    private synchronized void block(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + Wait.PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            long left = deadline - System.nanoTime();
            if (ending != null || left <= 0) {
                throw new AssertionError("Waited in vain for " + what + ": " + (ending == null ? "timed out" : ending)
                        + ". The last messages:\n" + tail());
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new AssertionError("Interrupted while waiting for " + what, e);
            }
        }
    }

    private String tail() {
        return seen.stream()
                .skip(Math.max(0, seen.size() - 15))
                .map(message -> String.format("%.400s", message))
                .collect(Collectors.joining("\n"));
    }

    private void read() {
        String cause = "the peer closed the connection";
        try {
            wire.receive(bytes -> add(Json.MAPPER.readTree(bytes)));
        } catch (IOException | RuntimeException e) {
            cause = e.toString();
        }
        synchronized (this) {
            ending = cause;
            notifyAll();
        }
    }

    private synchronized void add(JsonNode message) {
        seen.add(message);
        notifyAll();
    }

    @Override
    public void close() throws IOException {
        wire.close();
    }
}
