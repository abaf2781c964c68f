package io.cdpmux.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.cdpmux.core.link.Connection;
import io.cdpmux.core.link.Dialer;
import io.cdpmux.transport.launch.LaunchOptions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(LeakCheck.class)
@Timeout(120)
class ChromiumDialTest {
    @TempDir
    static Path profile;

    private static Process browser;
    private static String port;
    private static String endpoint;

    private Transports transports;
    private Inbox inbox;

    @BeforeAll
    static void startBrowser() throws Exception {
        List<String> command = new ArrayList<>(List.of(
                executable(),
                "--headless",
                "--disable-gpu",
                "--no-first-run",
                "--no-startup-window",
                "--disable-background-networking",
                "--disable-component-update",
                "--remote-debugging-port=0",
                "--user-data-dir=" + profile));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        ProcessBuilder builder = new ProcessBuilder(command);
        // A browser that is ended by a signal leaves its own temporary folder behind.
        builder.environment().put("TMPDIR", profile.toString());
        browser = builder.redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        List<String> lines = await().atMost(Duration.ofSeconds(60))
                .ignoreExceptions()
                .until(() -> Files.readAllLines(profile.resolve("DevToolsActivePort")), read -> read.size() == 2);
        port = lines.get(0);
        endpoint = lines.get(1);
    }

    @AfterAll
    static void stopBrowser() throws Exception {
        if (browser != null) {
            List<ProcessHandle> children = browser.descendants().toList();
            browser.destroy();
            browser.waitFor(10, TimeUnit.SECONDS);
            browser.destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    @AfterEach
    void close() {
        transports.close();
    }

    @ParameterizedTest
    @CsvSource({
        "native, ws://127.0.0.1:PORT/ENDPOINT",
        "native, http://localhost:PORT",
        "native, http://127.0.0.1:PORT/json/version/",
        "junixsocket, http://localhost:PORT/"
    })
    void aDialledBrowserAnswers(String transport, String source) throws Exception {
        Connection connection = dial(transport, source.replace("PORT", port).replace("/ENDPOINT", endpoint));
        transports.loop().execute(() -> {
            Inbox.write(connection, "{\"id\":1,", false);
            connection.flush();
            Inbox.write(connection, "\"method\":\"Browser.getVersion\"}", true);
            connection.flush();
        });
        assertThat(inbox.next()).startsWith("{\"id\":1,\"result\":").contains("Chrome/");
        transports.loop().execute(connection::close);
        assertThat(inbox.next()).isEqualTo("<closed: closed by cdpmux>");
    }

    @Test
    void aStalePathPointsToTheHttpForm() {
        assertThatThrownBy(() -> dial("native", "ws://127.0.0.1:" + port + "/devtools/browser/stale"))
                .hasMessageContaining("use http://127.0.0.1:" + port);
    }

    @Test
    void chromiumTakesAMessageOfTheLargestSize() throws Exception {
        Connection connection = dial("native", "http://127.0.0.1:" + port);
        String head = "{\"id\":2,\"method\":\"Browser.getVersion\",\"params\":{\"padding\":\"";
        String tail = "\"}}";
        String block = "x".repeat(1 << 20);
        transports.loop().execute(() -> {
            Inbox.write(connection, head, false);
            for (int left = connection.maxMessageBytes() - head.length() - tail.length();
                    left > 0;
                    left -= block.length()) {
                Inbox.write(connection, block.substring(0, Math.min(left, block.length())), false);
            }
            Inbox.write(connection, tail, true);
            connection.flush();
        });
        assertThat(List.of(inbox.next(), inbox.next()))
                .contains("<drained>")
                .anyMatch(event -> event.startsWith("{\"id\":2,\"result\":"));
    }

    private Connection dial(String transport, String source) throws Exception {
        System.setProperty("cdpmux.transport", transport);
        transports = new Transports();
        System.clearProperty("cdpmux.transport");
        inbox = new Inbox(transports.loop());
        try (Dialer dialer = transports.dialer(UpstreamSource.parse(source), new LaunchOptions(false))) {
            Connection connection = dialer.dial().get();
            transports.loop().execute(() -> connection.start(inbox));
            return connection;
        }
    }

    private static String executable() {
        return Optional.ofNullable(System.getenv("CHROME_PATH"))
                .filter(path -> !path.isBlank())
                .or(() -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .flatMap(folder -> Stream.of("chromium", "chromium-browser", "google-chrome")
                                .map(name -> Path.of(folder, name)))
                        .filter(Files::isExecutable)
                        .map(Path::toString)
                        .findFirst())
                .orElseThrow(() -> new AssertionError("no browser found; install Chromium, or set CHROME_PATH"));
    }
}
