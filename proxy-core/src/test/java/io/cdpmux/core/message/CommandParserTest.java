package io.cdpmux.core.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdpmux.core.LeakCheck;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.Unpooled;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LeakCheck.class)
class CommandParserTest {
    private static final String GOOD = "{\"id\":1,\"method\":\"A.b\"}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hello                                          | -32700 |
            ''                                             | -32700 |
            {"id":1,"method":"A.b"                         | -32700 |
            {"id":1,"method":"A.b",}                       | -32700 |
            {"id":1,/* c */"method":"A.b"}                 | -32700 |
            {"id":1,"method":"A.b"} // c                   | -32700 |
            {"id":1,"method":"A.b"}x                       | -32700 |
            {"id":1,"method":"A.b"}{"id":2,"method":"A.b"} | -32700 |
            {"id":01,"method":"A.b"}                       | -32700 |
            {"id":1,"method":"A.b","params":{"a":NaN}}     | -32700 |
            {"id":1,"method":"A.b","params":{"a":1e999}}   | -32700 |
            {"id":1,"method":"A.b","params":{"a":"\\q"}}   | -32700 |
            {"id":1,"method":"A.b","params":{"a":[}}       | -32700 |
            [{"id":1,"method":"A.b"}]                      | -32600 |
            null                                           | -32600 |
            7                                              | -32600 |
            {"method":"A.b"}                               | -32600 |
            {"id":"1","method":"A.b"}                      | -32600 |
            {"id":null,"method":"A.b"}                     | -32600 |
            {"id":1.5,"method":"A.b"}                      | -32600 |
            {"id":2147483648,"method":"A.b"}               | -32600 |
            {"id":-2147483649,"method":"A.b"}              | -32600 |
            {"id":1}                                       | -32600 | 1
            {"id":1,"method":7}                            | -32600 | 1
            {"id":1,"method":"A.b","sessionId":7}          | -32600 | 1
            {"id":1,"method":"A.b","params":7}             | -32600 | 1
            {"id":1,"method":"A.b","params":"{}"}          | -32600 | 1
            {"id":1,"method":"A.b","other":{"id":2}}       | -32600 | 1
            {"id":1,"Method":"A.b"}                        | -32600 | 1
            {"id":1,"\\u0000method":"A.b"}                 | -32600 | 1
            """)
    void aBadMessageGetsChromiumsCode(String text, int code, Integer id) {
        assertRefused(parse(text), code, id);
    }

    @Test
    void onlyPlainUtf8IsRead() {
        assertRefused(parse("\uFEFF" + GOOD), -32700, null);
        assertRefused(parse(GOOD.getBytes(UTF_16LE)), -32700, null);
        // A stray continuation, a cut sequence, an overlong quote, a surrogate, and a code point past Unicode.
        for (String bytes : List.of("\200", "\303", "\300\242", "\355\240\200", "\364\220\200\200")) {
            assertRefused(parse(with("{\"a\":\"" + bytes + "\"}").getBytes(ISO_8859_1)), -32700, null);
        }
    }

    @Test
    void aRawNulIsRefusedAnywhereSinceItEndsACommandOnThePipe() {
        String text = with("{\"key\": [\"text\", 12, true]}");
        for (int at = 0; at <= text.length(); at++) {
            assertRefused(parse(text.substring(0, at) + '\0' + text.substring(at)), -32700, null);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"id\":2",
                "\"meth\\u006fd\":\"Browser.close\"",
                "\"sessionId\":\"\",\"sessionId\":\"S\"",
                "\"params\":null,\"params\":{}",
                "\"params\":{\"url\":\"a\",\"\\u0075rl\":\"b\"}",
                "\"params\":{\"😀\":1,\"\\ud83d\\ude00\":2}",
                "\"params\":{\"list\":[{\"a\":1,\"b\":1,\"c\":1,\"a\":2}]}"
            })
    void aDuplicateKeyIsRefusedHoweverItIsSpelled(String more) {
        assertRefused(parse("{\"id\":1,\"method\":\"A.b\"," + more + "}"), -32700, null);
    }

    @Test
    void escapesMeanToARuleWhatTheyMeanToChromium() {
        Command command = (Command) parse("""
                {"\\u0069d":1,"meth\\u006fd":"Browser\\u002eclose","sessionId":"\\u0053",
                 "params":{"inner":{"url":"decoy"},"\\u0075rl":"file:\\/\\/\\ud800"}}""");
        assertThat(command.method()).isEqualTo("Browser.close");
        assertThat(command.session()).isEqualTo(new SessionId("S"));
        assertThat(command.readString("url")).isEqualTo("file://\ud800");
        assertThat(command.readParams().string("url")).isEqualTo("file://\ud800");
        assertThat(command.readString("inner")).isNull();
    }

    @ParameterizedTest
    @CsvSource({"0,0", "-7,-7", "1.0,1", "1e2,100", "2147483647,2147483647", "-2147483648,-2147483648"})
    void anyWholeNumberInInt32IsAnId(String written, int id) {
        assertThat(parse("{\"params\":null,\"sessionId\":\"\",\"method\":\"A.b\",\"id\":" + written + "}\r"))
                .isEqualTo(new Command(id, "A.b", null, Unpooled.EMPTY_BUFFER));
    }

    @Test
    void paramsAreTheBytesThatWereSentHoweverTheBufferIsMadeUp() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            String gap = " \t\r\n".repeat(random.nextInt(3));
            String params = "{" + gap + "\"é\":[\"" + "ü😀\\\"}".repeat(random.nextInt(2000)) + "\",{}]" + gap + "}";
            // The parser refills its buffer every 4000 characters, so the opening brace is put on each side of that.
            String method = "😀€".repeat(1280) + "x".repeat(seed);
            String head = gap + "{\"method\":\"" + method + "\",\"params\"" + gap + ":" + gap;
            byte[] bytes = ("pre" + head + params + gap + ",\"id\":3}post").getBytes(UTF_8);
            CompositeByteBuf parts = Unpooled.compositeBuffer(Integer.MAX_VALUE);
            for (int at = 0; at < bytes.length; at = parts.writerIndex()) {
                int length = Math.min(bytes.length - at, 1 + random.nextInt(700));
                parts.addComponent(true, Unpooled.wrappedBuffer(bytes, at, length));
            }
            Command command = (Command) CommandParser.parse(parts, 3, bytes.length - 7);
            assertThat(command.params().toString(UTF_8)).as("seed %d", seed).isEqualTo(params);
            assertThat(command.method()).isEqualTo(method);
            assertThat(parts.readerIndex()).isZero();
            assertThat(parts.release()).isTrue();
        }
    }

    @Test
    void nestingEndsAt300Levels() {
        assertThat(parse(with("{\"a\":" + "[".repeat(298) + "]".repeat(298) + "}")))
                .isInstanceOf(Command.class);
        assertRefused(parse(with("{\"a\":" + "[".repeat(299) + "]".repeat(299) + "}")), -32700, null);
        assertRefused(parse("[".repeat(1_000_000)), -32700, null);
    }

    @Test
    void aKeyHoldsAtMost8192Characters() {
        for (String longest : List.of("k".repeat(8192), "é".repeat(8192))) {
            assertThat(parse(with("{\"" + longest + "\":1}"))).isInstanceOf(Command.class);
            assertRefused(parse(with("{\"" + longest + "k\":1}")), -32700, null);
        }
    }

    @Test
    void keysAreLimitedOnlyWhileTheyTakeRoom() {
        assertThat(parse(with(object(100_000, "")))).isInstanceOf(Command.class);
        assertThat(parse(with("{\"a\":[" + "{\"k\":1},".repeat(400_000) + "0]}")))
                .isInstanceOf(Command.class);
        for (String text : List.of(with(object(400_000, "")), with(object(4200, "k".repeat(8000))), object(301, ""))) {
            assertThat(((Parsed.Malformed) parse(text)).error().message()).contains("too many keys");
        }
    }

    @Test
    void aHugeStringIsCheckedAndPassedOverWithoutBeingCopied() {
        byte[] bytes = with("{\"data\":\"" + "x".repeat(20_000_000) + "\",\"url\":\"u\"}")
                .getBytes(UTF_8);
        ByteBuf buffer = Unpooled.wrappedBuffer(bytes);
        parse(GOOD);
        long before = allocated();
        String url = ((Command) CommandParser.parse(buffer, 0, bytes.length)).readString("url");
        assertThat(allocated() - before).isLessThan(2_000_000);
        assertThat(url).isEqualTo("u");
    }

    @Test
    void aNumberTooLongToConvertCheaplyIsRefused() {
        assertRefused(parse(with("{\"a\":0." + "1".repeat(1_000_000) + "}")), -32700, null);
    }

    @Test
    void aRuleReadsAtMost4MiBOfParameters() {
        String fits = "x".repeat((4 << 20) - "{\"a\":\"\"}".length());
        Command largest = (Command) parse(with("{\"a\":\"" + fits + "\"}"));
        assertThat(largest.readParams().string("a")).hasSameSizeAs(fits);
        Command over = (Command) parse(with("{\"a\":\"" + fits + "x\"}"));
        assertThatThrownBy(over::readParams).isInstanceOf(CdpException.class).hasMessageContaining("4 MiB");
        Command huge = (Command) parse(with("{\"a\":\"" + fits + fits + "\"}"));
        assertThatThrownBy(() -> huge.readString("a")).isInstanceOf(CdpException.class);
    }

    @Test
    void longKeysCostRoomInProportionToTheirLength() {
        byte[] bytes = with(object(480, "k".repeat(8000))).getBytes(UTF_8);
        long before = allocated();
        Params params = ((Command) parse(bytes)).readParams();
        assertThat(allocated() - before).isLessThan(10L * bytes.length);
        assertThat(params.json().size()).isEqualTo(480);
    }

    private static long allocated() {
        return ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
    }

    private static String object(int keys, String prefix) {
        return IntStream.range(0, keys)
                .mapToObj(key -> "\"" + prefix + key + "\":0")
                .collect(Collectors.joining(",", "{", "}"));
    }

    private static String with(String params) {
        return "{\"id\":1,\"method\":\"A.b\",\"params\":" + params + "}";
    }

    private static Parsed parse(String text) {
        return parse(text.getBytes(UTF_8));
    }

    private static Parsed parse(byte[] bytes) {
        return CommandParser.parse(Unpooled.wrappedBuffer(bytes), 0, bytes.length);
    }

    private static void assertRefused(Parsed parsed, int code, Integer id) {
        assertThat(parsed).isInstanceOfSatisfying(Parsed.Malformed.class, malformed -> {
            assertThat(malformed.error().code()).isEqualTo(code);
            assertThat(malformed.id()).isEqualTo(id);
        });
    }
}
