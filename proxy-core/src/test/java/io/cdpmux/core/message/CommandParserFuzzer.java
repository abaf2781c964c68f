package io.cdpmux.core.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** The parser takes exactly the commands that a strict parse of the whole text finds, and reads the same in them. */
public final class CommandParserFuzzer {
    private static final JsonMapper STRICT = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private CommandParserFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        check("", input, "");
        check("{\"id\":1,\"method\":\"é😀\",\"params\":{", input, "}}");
        // Long messages take another path, whose buffer ends within the input.
        check(" ".repeat(7960) + "{\"id\":1,\"params\":{", input, "},\"method\":\"m\"}" + " ".repeat(300));
    }

    /** A missing node if the bytes are not JSON in UTF-8. */
    static JsonNode strictParse(ByteBuffer bytes) {
        try {
            return STRICT.readTree(UTF_8.newDecoder().decode(bytes).toString());
        } catch (CharacterCodingException | JacksonException notJson) {
            return MissingNode.getInstance();
        }
    }

    private static void check(String before, byte[] input, String after) {
        ByteBuf bytes = Unpooled.copiedBuffer(("[" + before).getBytes(UTF_8), input, (after + "]").getBytes(UTF_8));
        int length = bytes.readableBytes() - 2;
        JsonNode tree = strictParse(bytes.nioBuffer(1, length));
        Parsed parsed = CommandParser.parse(bytes, 1, length);
        if (!(parsed instanceof Command command)) {
            assertFalse(isCommand(tree), parsed::toString);
            return;
        }
        assertTrue(isCommand(tree));
        assertEquals(tree.get("id").doubleValue(), command.id(), 0.0);
        assertEquals(tree.get("method").stringValue(), command.method());
        String session = tree.path("sessionId").asString("");
        assertEquals(session.isEmpty() ? null : new SessionId(session), command.session());
        JsonNode params = tree.path("params");
        assertEquals(
                params.isObject() ? params : MissingNode.getInstance(),
                strictParse(command.params().nioBuffer()));
        for (String key : params.propertyNames()) {
            assertEquals(Json.text(params, key), command.readString(key));
        }
    }

    private static boolean isCommand(JsonNode tree) {
        JsonNode id = tree.path("id");
        JsonNode params = tree.path("params");
        return isWithinLimits(tree, 1)
                && Set.of("id", "method", "sessionId", "params").containsAll(tree.propertyNames())
                && id.isNumber()
                && id.numberValue().doubleValue() == id.numberValue().intValue()
                && tree.path("method").isString()
                && (!tree.has("sessionId") || tree.get("sessionId").isString())
                && (params.isMissingNode() || params.isNull() || params.isContainer());
    }

    private static boolean isWithinLimits(JsonNode node, int depth) {
        return node.isContainer()
                ? depth <= 300 && node.valueStream().allMatch(child -> isWithinLimits(child, depth + 1))
                : !node.isNumber() || Double.isFinite(node.numberValue().doubleValue());
    }
}
