package io.cdpmux.core.message;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdpmux.core.LeakCheck;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LeakCheck.class)
class EnvelopeTest {
    private static final String SESSION = "0123456789ABCDEF0123456789ABCDEF";
    private static final String TAIL = ",\"sessionId\":\"" + SESSION + "\"}";
    private static final String EVENT = "{\"method\":\"Page.loadEventFired\",\"params\":{}" + TAIL;
    private static final String REPLY = "{\"id\":2147483647,\"result\":{}" + TAIL;

    @Test
    void anEventIsReadInTheMiddleOfABuffer() {
        ByteBuf bytes = bytes(REPLY + EVENT + REPLY);
        int at = REPLY.length();
        assertThat(Envelope.isEvent(bytes, at, EVENT.length())).isTrue();
        assertThat(Envelope.replyId(bytes, at, EVENT.length())).isEqualTo(Envelope.NO_ID);
        assertThat(Envelope.method(bytes, at, EVENT.length())).isEqualTo("Page.loadEventFired");
        assertThat(Envelope.methodWord(bytes, at)).isEqualTo(Envelope.word("Page.loa"));
        assertThat(Envelope.hasTail(bytes, at, EVENT.length())).isTrue();
        assertThat(Envelope.sessionHash(bytes, at + EVENT.length() - Envelope.TAIL_BYTES))
                .isEqualTo(Envelope.sessionHash(Envelope.tail(new SessionId(SESSION)), 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {",\"result\":{}}", ",\"error\":{\"code\":-32000}}"})
    void aReplyGivesItsIdAndWhereItsBodyBegins(String body) {
        for (int id : new int[] {1, 10, Integer.MAX_VALUE}) {
            String reply = Envelope.replyHead(id).toString(US_ASCII) + body;
            ByteBuf bytes = bytes(EVENT + reply);
            assertThat(Envelope.replyId(bytes, EVENT.length(), reply.length())).isEqualTo(id);
            assertThat(Envelope.afterId(bytes, EVENT.length(), reply.length()))
                    .isEqualTo(bytes.readableBytes() - body.length());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"id\":0,\"result\":{}",
                "{\"id\":-1,\"result\":{}",
                "{\"id\":1.5,\"result\":{}",
                "{\"id\":\"1\",\"result\":{}",
                "{\"id\":2147483648,\"result\":{}",
                "{\"id\":4294967297,\"result\":{}",
                "{\"id\":18446744073709551617,\"result\":{}",
                "{\"id\": 1,\"result\":{}",
                "{\"id\":1,\"method\":\"A.b\"",
                "{\"result\":{},\"id\":1",
                "{\"methods\":\"A.b\"",
                "{\"method\": \"A.b\"",
                "{\"params\":{},\"method\":\"A.b\""
            })
    void aHeadInAnyOtherFormIsLeftToTheParser(String head) {
        ByteBuf bytes = bytes(head + TAIL);
        assertThat(Envelope.isEvent(bytes, 0, bytes.readableBytes())).isFalse();
        assertThat(Envelope.replyId(bytes, 0, bytes.readableBytes())).isEqualTo(Envelope.NO_ID);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"a\":1,\"sessionId\":\"ID\"}}",
                "{\"a\":1,\"sessionId\":\"SHORT\"}}",
                "\",\\\"sessionId\\\":\\\"SHORT\"}",
                "{},\"a,\\\"sessionId\":\"ID\"}",
                "{},\"sessionID\":\"ID\"}",
                "{},\"sessionId\":\"SHORT\"}",
                "{},\"sessionId\":\"ID0\"}",
                "{},\"sessionId\": \"SHORT\"}"
            })
    void aLookAlikeIsNotTakenForTheTail(String end) {
        String filled = end.replace("\"ID", "\"" + SESSION).replace("SHORT", SESSION.substring(1));
        ByteBuf bytes = bytes("{\"method\":\"A.b\",\"params\":" + filled);
        assertThat(Envelope.hasTail(bytes, 0, bytes.readableBytes())).isFalse();
    }

    @Test
    void aShortMessageIsNeverReadPastItsEnds() {
        for (String whole : new String[] {EVENT, REPLY, "{\"id\":" + "0".repeat(60)}) {
            for (int length = 0; length < whole.length(); length++) {
                // The buffer is exactly as long as the message, so a read outside it throws.
                ByteBuf bytes = bytes(whole.substring(0, length));
                assertThat(Envelope.hasTail(bytes, 0, length)).isFalse();
                assertThat(Envelope.replyId(bytes, 0, length)).isIn(Envelope.NO_ID, Integer.MAX_VALUE);
                if (Envelope.isEvent(bytes, 0, length)) {
                    assertThat(Envelope.methodWord(bytes, 0)).isEqualTo(Envelope.word("Page.loa"));
                    assertThat(Envelope.method(bytes, 0, length)).isIn("", "Page.loadEventFired");
                }
            }
        }
        assertThat(Envelope.hasTail(bytes(EVENT), EVENT.length() - 10, 10)).isFalse();
    }

    @Test
    void everyDigitOfASessionIdCountsInItsHash() {
        Set<Long> hashes = new HashSet<>();
        for (int at = 0; at < SESSION.length(); at++) {
            String id = SESSION.substring(0, at) + "x" + SESSION.substring(at + 1);
            hashes.add(Envelope.sessionHash(Envelope.tail(new SessionId(id)), 0));
        }
        assertThat(hashes).hasSize(SESSION.length());
    }

    @Test
    void aWrittenTailIsChromiumsAndEscapesItsId() {
        assertThat(Envelope.tail(null).toString(US_ASCII)).isEqualTo("}");
        assertThat(Envelope.tail(new SessionId(SESSION)).toString(US_ASCII)).isEqualTo(TAIL);
        assertThat(Envelope.tail(new SessionId("\"\né")).toString(US_ASCII))
                .isEqualTo(",\"sessionId\":\"\\\"\\n\\u00e9\"}");
    }

    private static ByteBuf bytes(String text) {
        return Unpooled.wrappedBuffer(text.getBytes(US_ASCII));
    }
}
