package io.cdpmux.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdpmux.it.harness.Json;
import java.io.IOException;

/** What one client does, from its first command to its end. Its number decides, so every run does the same work. */
record Visit(int number, Line line, String page) {
    private static final int LARGE = 2 << 20;

    /** Shares no factor with the count of endings, so that each kind of work meets each ending. */
    private static final int CYCLE = 199;

    private enum Ending {
        CLEAN,
        HALF_CLOSE,
        MID_LINE,
        MID_CALL,
        MID_ATTACH
    }

    /** Returns a session on the shared page. */
    String begin() throws IOException {
        if (number % 7 == 0) {
            line.call("", "Target.setDiscoverTargets", "discover", true);
        }
        assertThat(line.call("", "Target.getTargets").findValuesAsString("targetId"))
                .contains(page);
        return line.attach(page);
    }

    void finish(String session) throws IOException {
        assertThat(line.evaluate(session, number + " + 1").asInt()).isEqualTo(number + 1);
        switch (number % CYCLE) {
            case 20 -> useTab();
            case 70 -> line.call("", "Target.createBrowserContext", "disposeOnDetach", true);
            case 120 -> moveLargeMessages(session);
            case 170 -> {
                line.send(session, "Runtime.evaluate", "expression", "'x'.repeat(" + LARGE + ")");
                line.readOne();
                return;
            }
            default -> {}
        }
        end(session, Ending.values()[number % Ending.values().length]);
    }

    private void useTab() throws IOException {
        String tab = Json.text(line.call("", "Target.createTarget", "url", "about:blank"), "/targetId");
        assertThat(line.evaluate(line.attach(tab), "6 * 7").asInt()).isEqualTo(42);
        line.call("", "Target.closeTarget", "targetId", tab);
    }

    private void moveLargeMessages(String session) throws IOException {
        assertThat(line.evaluate(session, "'" + "x".repeat(LARGE) + "'").asString())
                .hasSize(LARGE);
    }

    private void end(String session, Ending ending) throws IOException {
        switch (ending) {
            case CLEAN -> line.call("", "Target.detachFromTarget", "sessionId", session);
            case HALF_CLOSE -> {
                line.send(session, "Runtime.evaluate", "expression", "7");
                line.endOutput();
                assertThat(line.result().at("/result/value").asInt()).isEqualTo(7);
                line.awaitEnd();
            }
            case MID_LINE -> line.write("{\"id\":99,\"method\":\"" + "x".repeat(number));
            case MID_CALL ->
                line.send(session, "Runtime.evaluate", "expression", "new Promise(() => {})", "awaitPromise", true);
            case MID_ATTACH -> line.send("", "Target.attachToTarget", "targetId", page, "flatten", true);
        }
    }
}
