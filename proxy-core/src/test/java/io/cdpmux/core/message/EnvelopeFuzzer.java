package io.cdpmux.core.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import tools.jackson.databind.JsonNode;

/** A glance at head and tail stays inside the message, and whatever it finds a full parse finds too. */
public final class EnvelopeFuzzer {
    private static final SessionId SESSION = new SessionId("0123456789ABCDEF0123456789ABCDEF");
    private static final ByteBuf TAIL = Envelope.tail(SESSION);

    private EnvelopeFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        check("", input, "");
        check("{\"id\":", input, ",\"result\":{}}");
        check("{\"method\":\"A.b\",\"params\":{", input, "}}");
        check("{\"id\":7,\"result\":", input, TAIL.toString(UTF_8));
    }

    private static void check(String before, byte[] input, String after) {
        // The buffer is no larger than the message, so a stray read throws.
        ByteBuf bytes = Unpooled.copiedBuffer(before.getBytes(UTF_8), input, after.getBytes(UTF_8));
        int length = bytes.readableBytes();
        int id = Envelope.replyId(bytes, 0, length);
        String method = Envelope.isEvent(bytes, 0, length) ? Envelope.method(bytes, 0, length) : null;
        boolean hasTail = Envelope.hasTail(bytes, 0, length);
        JsonNode tree = CommandParserFuzzer.strictParse(bytes.nioBuffer());
        if (!tree.isObject()) {
            return;
        }
        if (id != Envelope.NO_ID) {
            assertEquals(tree.get("id").intValue(), id);
            assertEquals(Envelope.replyHead(id), bytes.slice(0, Envelope.afterId(bytes, 0, length)));
        }
        // Chromium's method names need no escapes.
        if (method != null && method.matches("[\\w.]*")) {
            assertEquals(Json.text(tree, "method"), method);
        }
        // As in the router, a tail counts only if it is that of a known session.
        int tail = length - Envelope.TAIL_BYTES;
        if (tail > 0 && ByteBufUtil.equals(bytes, tail, TAIL, 0, Envelope.TAIL_BYTES)) {
            assertTrue(hasTail);
            assertEquals(Json.text(tree, "sessionId"), SESSION.value());
            assertEquals(Envelope.sessionHash(TAIL, 0), Envelope.sessionHash(bytes, tail));
        } else if (hasTail) {
            assertTrue(tree.has("sessionId"));
        }
    }
}
