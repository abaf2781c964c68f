package io.cdpmux.it.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdpmux.it.harness.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A client that keeps nothing, reads only when it waits for a reply, and can stop in the middle of a line. */
final class Line implements AutoCloseable {
    private final SocketChannel channel;
    private final BufferedReader reader;
    private int lastId;

    Line(Path socket) throws IOException {
        channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
        reader = new BufferedReader(Channels.newReader(channel, UTF_8));
    }

    void write(String text) throws IOException {
        channel.write(ByteBuffer.wrap(text.getBytes(UTF_8)));
    }

    /** The root session has the empty id. */
    void send(String session, String method, Object... params) throws IOException {
        ObjectNode command = Json.object("id", ++lastId, "method", method).set("params", Json.object(params));
        write((session.isEmpty() ? command : command.put("sessionId", session)) + "\n");
    }

    JsonNode call(String session, String method, Object... params) throws IOException {
        send(session, method, params);
        return result();
    }

    /** The result of the last command, which must succeed. */
    JsonNode result() throws IOException {
        for (String line = reader.readLine(); line != null; line = reader.readLine()) {
            if (!line.startsWith("{\"method\"")) {
                JsonNode reply = JsonMapper.shared().readTree(line);
                assertThat(reply.path("id").asInt(0)).isEqualTo(lastId);
                assertThat(reply.has("result")).as("success in %.300s", line).isTrue();
                return reply.get("result");
            }
        }
        throw new AssertionError("The connection ended before the reply to " + lastId);
    }

    String attach(String target) throws IOException {
        return Json.text(call("", "Target.attachToTarget", "targetId", target, "flatten", true), "/sessionId");
    }

    JsonNode evaluate(String session, String expression) throws IOException {
        return call(session, "Runtime.evaluate", "expression", expression).at("/result/value");
    }

    void endOutput() throws IOException {
        channel.shutdownOutput();
    }

    /** Waits for the first character of a message, and leaves the rest unread. */
    void readOne() throws IOException {
        assertThat(reader.read()).isEqualTo('{');
    }

    /** Reads until the daemon closes the connection. */
    void awaitEnd() {
        assertThat(reader.lines()).as("what follows the last reply").noneMatch(line -> line.startsWith("{\"id\""));
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
