package io.cdpmux.it;

import io.cdpmux.it.harness.Chromium;
import io.cdpmux.it.harness.Daemon;
import io.cdpmux.it.harness.Rig;
import io.cdpmux.it.harness.Site;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real Puppeteer on the unix socket, with a hidden tab in the browser. The cases are in {@code src/test/node}. */
class PuppeteerIT {
    @RegisterExtension
    static final Rig rig = new Rig();

    private static Map<String, String> settings;

    @BeforeAll
    static void start() throws IOException {
        Site site = rig.site();
        site.serve("/dedicated.js", "text/javascript", "self.kind = 'dedicated'; postMessage('running');");
        site.serve(
                "/shared.js",
                "text/javascript",
                "self.kind = 'shared'; onconnect = e => e.ports[0].postMessage('running');");
        site.serve("/service/worker.js", "text/javascript", """
                self.kind = 'service';
                onfetch = e => e.respondWith(new Response('<title>from the worker</title>', {headers: {'content-type': 'text/html'}}));
                """);
        Chromium browser = rig.chromium();
        browser.connect().root().open(site.secret("/framed-vault"));
        Daemon daemon = rig.daemon("--upstream", browser.ws(), "--hide-url", Site.SECRET_PATTERN);
        settings = Map.of("socket", daemon.socket().toString(), "open", site.open(""), "frame", site.frame(""));
    }

    @TestFactory
    Stream<DynamicTest> puppeteer() throws IOException {
        return rig.scenarios("puppeteer.mjs", settings);
    }

    @TestFactory
    Stream<DynamicTest> devBrowserHabits() throws IOException {
        return rig.scenarios("dev-browser.mjs", settings);
    }
}
