package io.cdpmux.it;

import static io.cdpmux.it.harness.Json.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdpmux.it.harness.Chromium;
import io.cdpmux.it.harness.Client;
import io.cdpmux.it.harness.Daemon;
import io.cdpmux.it.harness.Json;
import io.cdpmux.it.harness.Rig;
import io.cdpmux.it.harness.Session;
import io.cdpmux.it.harness.Site;
import io.cdpmux.it.harness.Wait;
import java.io.IOException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** What a debugger does with a raw connection, beside a hidden tab. */
class DebuggingIT {
    @RegisterExtension
    static final Rig rig = new Rig();

    private static final String BUTTON = "document.querySelector('button')";

    private static Site site;
    private static Daemon daemon;

    @BeforeAll
    static void start() throws IOException {
        site = rig.site();
        Chromium browser = rig.chromium();
        browser.connect().root().open(site.secret("/vault"));
        daemon = rig.daemon("--upstream", browser.ws(), "--hide-url", Site.SECRET_PATTERN);
    }

    @Test
    void thePickerTakesAClickForItselfAndNamesTheElement() throws IOException {
        Client client = daemon.connect();
        Session page = client.root().open(site.open("/picker"));
        page.result("DOM.enable");
        page.result("Overlay.enable");
        page.result(
                "Overlay.setInspectMode", "mode", "searchForNode", "highlightConfig", Json.object("showInfo", true));

        clickButton(page);

        JsonNode picked = client.awaitEvent("Overlay.inspectNodeRequested", params -> true);
        assertThat(text(picked, "/sessionId")).isEqualTo(page.id());
        JsonNode node = page.result("DOM.describeNode", "backendNodeId", picked.at("/params/backendNodeId"));
        assertThat(text(node, "/node/nodeName")).isEqualTo("BUTTON");
        assertThat(page.evaluate(BUTTON + ".textContent").asString()).isEqualTo("click");
    }

    @Test
    void mouseInputClicksAButtonAsAPersonDoes() throws IOException {
        Session page = daemon.connect().root().open(site.open("/button"));
        page.evaluate("void (window.trusted = new Promise(done => onclick = event => done(event.isTrusted)))");

        clickButton(page);

        assertThat(page.evaluate("trusted").asBoolean()).isTrue();
        assertThat(page.evaluate(BUTTON + ".textContent").asString()).isEqualTo("clicked");
    }

    @Test
    void anIsolatedWorldOfACrossSiteFrameSharesItsDocumentAndNotItsGlobals() throws IOException {
        Client client = daemon.connect();
        Session page = client.root().open(site.open("/framed"));
        page.result("Target.setAutoAttach", "autoAttach", true, "waitForDebuggerOnStart", false, "flatten", true);
        JsonNode attached = client.awaitEvent(
                "Target.attachedToTarget",
                params -> text(params, "/targetInfo/type").equals("iframe"));
        Session frame = client.session(text(attached, "/params/sessionId"));
        Wait.until(
                "the frame loads",
                () -> frame.evaluate("document.title").asString().equals("/inner"));
        frame.evaluate("window.ofPage = 1");

        JsonNode world = frame.result(
                "Page.createIsolatedWorld",
                "frameId",
                text(attached, "/params/targetInfo/targetId"),
                "worldName",
                "tool");
        JsonNode seen = frame.result(
                "Runtime.evaluate",
                "contextId",
                world.path("executionContextId"),
                "expression",
                "window.ofTool = 1; document.URL + ' ' + typeof ofPage");

        assertThat(text(seen, "/result/value")).isEqualTo(site.frame("/inner") + " undefined");
        assertThat(frame.evaluate("typeof ofPage + ' ' + typeof ofTool").asString())
                .isEqualTo("number undefined");
    }

    private static void clickButton(Session page) {
        // Input that comes before the first frame is dropped.
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
        JsonNode box = page.evaluate(BUTTON + ".getBoundingClientRect().toJSON()");
        double x = box.path("x").asDouble() + box.path("width").asDouble() / 2;
        double y = box.path("y").asDouble() + box.path("height").asDouble() / 2;
        page.result("Input.dispatchMouseEvent", "type", "mouseMoved", "x", x, "y", y);
        for (String type : new String[] {"mousePressed", "mouseReleased"}) {
            page.result("Input.dispatchMouseEvent", "type", type, "x", x, "y", y, "button", "left", "clickCount", 1);
        }
    }
}
