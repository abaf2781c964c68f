package io.cdpmux.it;

import io.cdpmux.it.harness.Rig;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The client libraries that run on Node 20. The cases are in {@code src/test/node}. */
class ClientsIT {
    @RegisterExtension
    static final Rig rig = new Rig();

    private static Stage stage;

    @BeforeAll
    static void start() throws IOException {
        stage = new Stage(rig, Port.withToken(rig));
    }

    @TestFactory
    Stream<DynamicTest> puppeteer() throws IOException {
        return stage.play("puppeteer.mjs", Map.of("socket", stage.socket()));
    }

    @TestFactory
    Stream<DynamicTest> devBrowserHabits() throws IOException {
        return stage.play("dev-browser.mjs", Map.of("socket", stage.socket()));
    }

    @TestFactory
    Stream<DynamicTest> playwright() throws IOException {
        return stage.play("playwright.mjs");
    }

    @TestFactory
    Stream<DynamicTest> chromeRemoteInterface() throws IOException {
        return stage.play("remote-interface.mjs");
    }
}
