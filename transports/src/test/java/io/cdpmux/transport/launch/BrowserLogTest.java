package io.cdpmux.transport.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import org.junit.jupiter.api.Test;

class BrowserLogTest {
    @Test
    void whatPagesWriteIsNotKept() {
        BrowserLog log = new BrowserLog();
        String output = "starting\n[1:1:INFO:CONSOLE:1] \"secret\n[1:1:FATAL] more\", source: x (1)\n";
        log.drain(new ByteArrayInputStream(output.getBytes(UTF_8)));
        assertThat(log.tail()).isEqualTo("starting");
    }
}
