package io.cdpmux.core.message;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads the head and tail of a message in Chromium's key order, without parsing or allocating:
 *
 * <pre>
 * {"id":7,"result":…,"sessionId":"32 hex digits"}
 * {"method":"Domain.event","params":…,"sessionId":"32 hex digits"}
 * </pre>
 *
 * <p>A {@code sessionId} inside {@code params} is followed by two braces, and a quote inside a string by a backslash,
 * so neither can pass for the tail. A message in any other form matches nothing here, and is parsed.
 */
public final class Envelope {
    public static final int TAIL_BYTES = 48;
    public static final int NO_ID = -1;

    private static final int ID_AT = 6;
    private static final int METHOD_AT = 11;
    private static final int SESSION_AT = 14;
    private static final int SHORTEST = 20;
    private static final long EVENT_HEAD = word("{\"method");
    private static final long EVENT_HEAD_END = word("ethod\":\"");
    private static final long REPLY_HEAD = word("{\"id\":\0\0");
    private static final long RESULT_KEY = word(",\"result");
    private static final long ERROR_KEY = word(",\"error\"");
    private static final long TAIL_HEAD = word(",\"sessio");
    private static final long TAIL_HEAD_END = word("onId\":\"\0") >>> 8;
    private static final short TAIL_END = ('"' << 8) | '}';
    private static final ByteBuf BRACE = constant("}");

    private Envelope() {}

    /** The first eight characters of {@code text}, as {@link #methodWord} reads them. */
    public static long word(String text) {
        return Unpooled.wrappedBuffer(text.getBytes(US_ASCII)).getLong(0);
    }

    public static boolean isEvent(ByteBuf bytes, int index, int length) {
        return length >= SHORTEST && bytes.getLong(index) == EVENT_HEAD && bytes.getLong(index + 3) == EVENT_HEAD_END;
    }

    /** The first eight characters of an event's method. */
    public static long methodWord(ByteBuf bytes, int index) {
        return bytes.getLong(index + METHOD_AT);
    }

    public static String method(ByteBuf bytes, int index, int length) {
        int end = bytes.indexOf(index + METHOD_AT, index + length, (byte) '"');
        return end < 0 ? "" : bytes.toString(index + METHOD_AT, end - index - METHOD_AT, US_ASCII);
    }

    /** A reply's id, which cdpmux chose and so is positive, or {@link #NO_ID}. */
    public static int replyId(ByteBuf bytes, int index, int length) {
        if (length < SHORTEST || (bytes.getLong(index) & ~0xFFFFL) != REPLY_HEAD) {
            return NO_ID;
        }
        long id = 0;
        int at = index + ID_AT;
        int last = index + length - Long.BYTES;
        for (; at < last && id <= Integer.MAX_VALUE; at++) {
            int digit = bytes.getByte(at) - '0';
            if (digit < 0 || digit > 9) {
                break;
            }
            id = id * 10 + digit;
        }
        long next = bytes.getLong(at);
        return id > 0 && id <= Integer.MAX_VALUE && (next == RESULT_KEY || next == ERROR_KEY) ? (int) id : NO_ID;
    }

    /** Where a reply goes on after its id: the index of the comma. */
    public static int afterId(ByteBuf bytes, int index, int length) {
        return bytes.indexOf(index + ID_AT, index + length, (byte) ',');
    }

    public static boolean hasTail(ByteBuf bytes, int index, int length) {
        int tail = index + length - TAIL_BYTES;
        return length > TAIL_BYTES
                && bytes.getShort(tail + TAIL_BYTES - 2) == TAIL_END
                && bytes.getLong(tail) == TAIL_HEAD
                && (bytes.getLong(tail + SESSION_AT - Long.BYTES) & (-1L >>> 8)) == TAIL_HEAD_END;
    }

    /** A hash of the session id in the tail that begins at {@code tail}. */
    public static long sessionHash(ByteBuf bytes, int tail) {
        long hash = 0;
        for (int at = tail + SESSION_AT; at < tail + TAIL_BYTES - 2; at += Long.BYTES) {
            hash = Long.rotateLeft((hash ^ bytes.getLong(at)) * 0x9E3779B97F4A7C15L, 29);
        }
        return hash;
    }

    /** The session id in a tail of the usual length, for {@link #hasSession}. */
    public static long[] sessionWords(ByteBuf tail) {
        long[] words = new long[4];
        Arrays.setAll(words, i -> tail.getLong(SESSION_AT + i * Long.BYTES));
        return words;
    }

    public static boolean hasSession(ByteBuf bytes, int tail, long[] words) {
        int at = tail + SESSION_AT;
        return bytes.getLong(at) == words[0]
                && bytes.getLong(at + 8) == words[1]
                && bytes.getLong(at + 16) == words[2]
                && bytes.getLong(at + 24) == words[3];
    }

    /** What ends a message of this session, or of the root if it is null. The buffer needs no release. */
    public static ByteBuf tail(@Nullable SessionId session) {
        if (session == null) {
            return BRACE;
        }
        ByteBuf tail = Json.bytes(Json.object().put("sessionId", session.value()));
        return Unpooled.unreleasableBuffer(tail.setByte(0, ','));
    }

    /** What begins a reply. The buffer needs no release. */
    public static ByteBuf replyHead(int id) {
        return Unpooled.wrappedBuffer(("{\"id\":" + id).getBytes(US_ASCII));
    }

    private static ByteBuf constant(String text) {
        return Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(text.getBytes(US_ASCII)));
    }
}
