package io.cdpmux.it;

import io.cdpmux.it.harness.Rig;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The clients that need Node 24 or chromedriver, which the profile {@code clients} runs. */
@Tag("clients")
class ToolsIT {
    private static final String PUPPETEER_25 = "./clients/puppeteer-25.mjs";

    @RegisterExtension
    static final Rig rig = new Rig();

    private static Stage stage;

    @BeforeAll
    static void start() throws IOException {
        stage = new Stage(rig, Port.withToken(rig));
    }

    @TestFactory
    Stream<DynamicTest> puppeteer26OnTheWebSocket() throws IOException {
        return stage.play("puppeteer.mjs", Map.of("library", "./clients/puppeteer-26.mjs"));
    }

    @TestFactory
    Stream<DynamicTest> puppeteer25OnTheUnixSocket() throws IOException {
        return stage.play("puppeteer.mjs", Map.of("library", PUPPETEER_25, "socket", stage.socket()));
    }

    @TestFactory
    Stream<DynamicTest> devBrowserHabits() throws IOException {
        return stage.play("dev-browser.mjs", Map.of("library", PUPPETEER_25, "socket", stage.socket()));
    }

    @TestFactory
    Stream<DynamicTest> mcpServers() throws IOException {
        return stage.play("clients/mcp.mjs");
    }

    @TestFactory
    Stream<DynamicTest> chromedriver() throws IOException {
        return new Stage(rig, Port.withoutToken(), "--scope", "own", "--starter-page").play("clients/chromedriver.mjs");
    }

    @TestFactory
    Stream<DynamicTest> lighthouse() throws IOException {
        return new Stage(
                        rig,
                        Port.withoutToken(),
                        "--allow-method",
                        "Tracing.*",
                        "--allow-method",
                        "Network.clearBrowserCache")
                .play("clients/lighthouse.mjs");
    }
}
