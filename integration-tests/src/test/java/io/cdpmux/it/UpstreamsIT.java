package io.cdpmux.it;

import static io.cdpmux.it.harness.Json.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdpmux.it.harness.Chromium;
import io.cdpmux.it.harness.Daemon;
import io.cdpmux.it.harness.Rig;
import io.cdpmux.it.harness.Session;
import io.cdpmux.it.harness.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two browsers behind one daemon. */
class UpstreamsIT {
    @RegisterExtension
    static final Rig rig = new Rig();

    @Test
    void twoBrowsersAppearAsOneAndEachListenerPlacesItsTabs() throws IOException {
        Chromium a = rig.chromium();
        Chromium b = rig.chromium();
        Path folder = rig.folder();
        Path file = Files.writeString(folder.resolve("c.toml"), """
                [[listener]]
                address = "unix:pool"
                placement = "least-tabs"
                [[listener]]
                address = "unix:b"
                upstreams = ["b"]
                """);
        Daemon daemon = rig.daemon("--config=" + file, "--upstream=a=" + a.ws(), "--upstream=b=" + b.ws());
        Session inA = a.connect().root();
        Session inB = b.connect().root();
        Session all = daemon.connect().root();
        Wait.until(
                "both are up",
                () -> daemon.child().log().contains("a is up")
                        && daemon.child().log().contains("b is up"));

        String first = all.create("about:blank");
        assertThat(inA.targets().toString()).contains(first);
        String pooled = rig.connect(folder.resolve("pool")).root().create("about:blank");
        assertThat(inB.targets().toString()).contains(pooled);

        Session onlyB = rig.connect(folder.resolve("b")).root();
        String publicA = inA.create("about:blank");
        String publicB = inB.create("about:blank");
        assertThat(all.targets().toString()).contains(publicA, publicB);
        assertThat(onlyB.targets().toString()).contains(publicB).doesNotContain(publicA);
        String limited = onlyB.create("about:blank");
        assertThat(inB.targets().toString()).contains(limited);

        Session survivor = all.attach(publicB);
        assertThat(survivor.call("Absent.method").at("/error/code").asInt()).isEqualTo(-32601);
        Session lost = all.attach(publicA);
        a.child().close();
        all.client()
                .awaitEvent(
                        "Target.detachedFromTarget",
                        params -> text(params, "/sessionId").equals(lost.id()));
        assertThat(survivor.evaluate("6 * 7").asInt()).isEqualTo(42);
        String moved = all.create("about:blank");
        assertThat(inB.targets().toString()).contains(moved);
    }
}
