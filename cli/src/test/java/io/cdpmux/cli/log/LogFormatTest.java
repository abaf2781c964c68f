package io.cdpmux.cli.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.OffsetDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.event.Level;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LogFormatTest {
    private static final String HOSTILE = "a\r\n\033[2J\u009b\u007f\u202e\u2028\ud800 \"\\ é\udb40\udc01";
    private static final String SPELT =
            "a\\u000d\\u000a\\u001b[2J\\u009b\\u007f\\u202e\\u2028\\ud800 \"\\ é\\udb40\\udc01";

    @Test
    void textSpellsOutWhatIsNotPrintable() {
        assertThat(render(LogFormat.TEXT, HOSTILE, null)).isEqualTo("2026-01-02T03:04:05.000+01:00 WARN " + SPELT);
    }

    @Test
    void jsonIsOneLineOfAscii() {
        String line = render(LogFormat.JSON, HOSTILE, new IOException(HOSTILE));

        assertThat(line).matches("[ -~]+");
        JsonNode record = JsonMapper.shared().readTree(line);
        assertThat(record.propertyNames()).containsExactly("time", "level", "logger", "message", "stack");
        assertThat(record.get("message").asString()).isEqualTo(SPELT);
        assertThat(record.get("stack").asString()).startsWith("java.io.IOException: " + SPELT + "\nat ");
    }

    @Test
    void aStackTraceIsIndentedAndQuotesNoPayload() {
        Exception cause = new IOException(HOSTILE);
        Exception thrown = new IllegalStateException("cannot read {\"cookie\": \"hush\"}", cause);
        cause.initCause(thrown);

        String record = render(LogFormat.TEXT, "failed", thrown);

        assertThat(record).doesNotContain("hush");
        assertThat(record.lines().skip(1))
                .allMatch(line -> line.startsWith("\t"))
                .contains("\tjava.lang.IllegalStateException", "\tCaused by: java.io.IOException: " + SPELT)
                .anyMatch(line -> line.startsWith("\tat io.cdpmux.cli.log.LogFormatTest."));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "at https://a.test/b?c=d#e and on | at https://a.test/b?... and on",
                "https://a.test/#access           | https://a.test/#...",
                "hide-url *://*/*?key=hush        | hide-url *://*/*?...",
                "wss://me:p@ss@a.test/b           | wss://a.test/b",
                "GET /json?Token=hush             | GET /json?Token=...",
                "ws://a:1/devtools/browser/0-1    | ws://a:1/devtools/browser/...",
                "data:text/html,<p>hush           | data:text/html,...",
                "is unix:/a@b up? ws://a:1 is     | is unix:/a@b up? ws://a:1 is"
            })
    void urlsLoseTheirSecrets(String text, String safe) {
        assertThat(SafeText.of(text)).isEqualTo(safe);
    }

    @Test
    void aLongMessageIsCut() {
        assertThat(SafeText.of("x".repeat(1 << 20))).isEqualTo("x".repeat(4000) + "...");
    }

    private static String render(LogFormat format, String message, Throwable thrown) {
        return format.render(OffsetDateTime.parse("2026-01-02T03:04:05+01:00"), Level.WARN, "a.B", message, thrown);
    }
}
