package io.cdpmux.core.views;

import io.cdpmux.core.link.Connection;
import io.cdpmux.core.link.Receiver;
import io.cdpmux.core.message.Assembler;
import io.cdpmux.core.message.Json;
import io.netty.buffer.ByteBuf;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A connection whose messages are JSON trees. A host has parsed each of them already, so this is not the hot path. */
final class JsonPeer implements Receiver {
    interface Handler {
        void message(ObjectNode message);

        void malformed(String problem);

        void batchEnded();

        void drained();

        void closed(String reason);
    }

    private static final int LARGEST_BYTES = 256 << 20;

    final Connection connection;
    private final Handler handler;
    private final Assembler assembler = new Assembler();
    private boolean discarding;

    JsonPeer(Connection connection, Handler handler) {
        this.connection = connection;
        this.handler = handler;
    }

    void send(JsonNode message) {
        ByteBuf bytes = Json.bytes(message);
        connection.write(bytes, 0, bytes.readableBytes(), true);
    }

    @Override
    public void read(ByteBuf bytes, int index, int length, boolean last) {
        if (!discarding && length > LARGEST_BYTES - assembler.size()) {
            discarding = true;
            assembler.clear();
            handler.malformed("the message is longer than " + (LARGEST_BYTES >> 20) + " MiB");
        }
        if (discarding) {
            discarding = !last;
            return;
        }
        assembler.add(bytes, index, length);
        if (last) {
            parse(assembler.take());
        }
    }

    private void parse(ByteBuf whole) {
        JsonNode message;
        try {
            message = Json.parse(whole, 0, whole.readableBytes());
        } catch (JacksonException e) {
            handler.malformed("the message is not JSON");
            return;
        } finally {
            whole.release();
        }
        if (message instanceof ObjectNode object) {
            handler.message(object);
        } else if (!message.isMissingNode()) {
            handler.malformed("the message is not a JSON object");
        }
    }

    @Override
    public void readComplete() {
        handler.batchEnded();
    }

    @Override
    public void drained() {
        handler.drained();
    }

    @Override
    public void inputEnded() {
        connection.close();
    }

    @Override
    public void closed(String reason) {
        assembler.clear();
        handler.closed(reason);
    }
}
