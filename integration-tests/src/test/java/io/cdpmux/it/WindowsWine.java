package io.cdpmux.it;

import static io.cdpmux.it.Listeners.pages;
import static io.cdpmux.it.harness.Json.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdpmux.it.harness.Child;
import io.cdpmux.it.harness.Chromium;
import io.cdpmux.it.harness.Client;
import io.cdpmux.it.harness.Json;
import io.cdpmux.it.harness.Rig;
import io.cdpmux.it.harness.Session;
import io.cdpmux.it.harness.Wait;
import io.cdpmux.it.harness.Wine;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.json.JsonMapper;

/** The packaged daemon on a Windows JDK. Only the profile {@code wine} runs this. */
class WindowsWine {
    private static final int MIB = 1 << 20;

    @RegisterExtension
    static final Rig rig = new Rig();

    private static Chromium browser;
    private static Wine wine;
    private static Child daemon;
    private static Wine.Relay pipe;

    @BeforeAll
    static void start() throws Exception {
        wine = new Wine(rig);
        browser = rig.chromium();
        daemon = wine.serve("--upstream", browser.ws(), "--listen", "pipe:\\\\.\\pipe\\cdp", "--scope", "connection");
        pipe = wine.relay("cdp");
    }

    @Test
    void severalClientsWorkAtOnceAndEachSeesOnlyItsOwnTab() throws IOException {
        List<Session> tabs = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            tabs.add(pipe.connect().root().open("data:text/html,<title>" + i + "</title>"));
        }
        List<Integer> calls = tabs.stream()
                .map(tab -> tab.send("Runtime.evaluate", "expression", "document.title"))
                .toList();
        for (int i = 0; i < tabs.size(); i++) {
            Client client = tabs.get(i).client();
            assertThat(text(client.awaitReply(calls.get(i)), "/result/result/value"))
                    .isEqualTo(String.valueOf(i));
            assertThat(pages(client.root())).hasSize(1);
        }
    }

    @Test
    void aLineOf60MiBArrivesIntact() throws IOException {
        Session tab = pipe.connect().root().open("data:text/html,big");
        // Seven characters, so that a buffer lost, doubled or out of order shows.
        int times = 60 * MIB / 7 + 1;
        String big = tab.evaluate("'abcdefg'.repeat(" + times + ")").asString();
        assertThat(big.equals("abcdefg".repeat(times))).isTrue();
    }

    /** No larger, because under Wine a command of 60 MiB gets the upstream connection reset. */
    @Test
    void aCommandLargerThanThePipesBufferArrivesIntact() throws IOException {
        Session tab = pipe.connect().root().open("data:text/html,echo");
        String text = "abcdefg".repeat(14_000);
        assertThat(tab.evaluate("'" + text + "'").asString()).isEqualTo(text);
    }

    @Test
    void aClientThatStopsReadingHoldsNobodyUpAndLosesNothing() throws IOException {
        SocketChannel slow = pipe.open();
        BufferedReader in = new BufferedReader(Channels.newReader(slow, UTF_8));
        OutputStream out = Channels.newOutputStream(slow);
        String target = ask(out, in, "Target.createTarget", "/result/targetId", "url", "about:blank");
        String session =
                ask(out, in, "Target.attachToTarget", "/result/sessionId", "targetId", target, "flatten", true);
        var large = Json.object("id", 2, "method", "Runtime.evaluate", "sessionId", session)
                .set("params", Json.object("expression", "'x'.repeat(" + 16 * MIB + ")"));
        out.write((large + "\n").getBytes(UTF_8));
        assertThat(in.read()).isEqualTo('{');

        Session other = pipe.connect().root().open("data:text/html,other");
        assertThat(other.evaluate("6 * 7").asInt()).isEqualTo(42);

        String value = text(JsonMapper.shared().readTree("{" + in.readLine()), "/result/result/value");
        assertThat(value.length()).isEqualTo(16 * MIB);
    }

    @Test
    void aClientIsKnownByItsPidAndItsTabsGoWithIt() throws IOException {
        Session host = browser.connect().root();
        Client client = pipe.connect();
        String tab = client.root().create("about:blank");
        assertThat(host.targets().toString()).contains(tab);
        client.close();
        Wait.until("the tab closes", () -> !host.targets().toString().contains(tab));
        assertThat(daemon.log()).contains("pid " + pipe.pid());
    }

    @Test
    void theDefaultPipeStopsAtControlCAndItsTabsOutliveARestart() throws IOException {
        String name = "cdpmux-" + System.getProperty("user.name");
        String[] flags = {"--upstream", browser.ws(), "--scope", "own", "--instance", "restart"};
        Child first = wine.serve(flags);
        assertThat(first.log()).contains("Listening on pipe:" + name);
        Wine.Relay relay = wine.relay(name);
        Client client = relay.connect();
        String tab = client.root().create("about:blank");
        assertThat(wine.localAppData().resolve("cdpmux/restart.json")).content().contains(tab);

        assertThat(wine.pressControlC(first)).isZero();
        client.awaitEnd();

        wine.serve(flags);
        assertThat(relay.connect().root().targets().toString()).contains(tab);
    }

    @Test
    void theLauncherPassesArgumentsAndTheExitStatus() throws IOException {
        Child refused = wine.launcher("serve", "--listen", "pipe:a/b");
        assertThat(refused.awaitExit()).isEqualTo(2);
        assertThat(refused.log()).contains("'a/b' is not the name of a local pipe");
    }

    private static String ask(OutputStream out, BufferedReader in, String method, String pointer, Object... params)
            throws IOException {
        out.write((Json.object("id", 1, "method", method).set("params", Json.object(params)) + "\n").getBytes(UTF_8));
        while (true) {
            var message = JsonMapper.shared().readTree(in.readLine());
            if (message.has("id")) {
                return text(message, pointer);
            }
        }
    }
}
