package io.cdpmux.it;

import static io.cdpmux.it.harness.Json.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdpmux.it.harness.Chromium;
import io.cdpmux.it.harness.Daemon;
import io.cdpmux.it.harness.Rig;
import io.cdpmux.it.harness.Session;
import io.cdpmux.it.harness.Wait;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StarterPageIT {
    @RegisterExtension
    static final Rig rig = new Rig();

    private static Chromium browser;

    @BeforeAll
    static void start() throws IOException {
        browser = rig.chromium();
    }

    @ParameterizedTest
    @CsvSource({"own, true", "connection, false"})
    void aClientFindsOneBlankPageAtOnceAndAgainWhenItClosesIt(String scope, boolean shared) throws IOException {
        Daemon daemon = rig.daemon("--upstream", browser.ws(), "--scope", scope, "--starter-page");
        Session root = daemon.connect().root();

        List<String> first = pages(root);

        assertThat(first).hasSize(1);
        assertThat(text(root.result("Target.getTargetInfo", "targetId", first.get(0)), "/targetInfo/url"))
                .isIn("about:blank", "");
        List<String> others = pages(daemon.connect().root());
        assertThat(others).hasSize(1);
        assertThat(others.equals(first)).isEqualTo(shared);
        root.result("Target.closeTarget", "targetId", first.get(0));
        Wait.until("another page", () -> pages(root), now -> now.size() == 1 && !now.equals(first));
    }

    private static List<String> pages(Session root) {
        return root.result("Target.getTargets").findValuesAsString("targetId");
    }
}
