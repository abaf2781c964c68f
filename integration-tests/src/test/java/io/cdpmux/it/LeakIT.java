package io.cdpmux.it;

import static io.cdpmux.it.harness.Json.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdpmux.it.harness.Chromium;
import io.cdpmux.it.harness.Client;
import io.cdpmux.it.harness.Json;
import io.cdpmux.it.harness.Rig;
import io.cdpmux.it.harness.Session;
import io.cdpmux.it.harness.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Calls every command of the browser's protocol that can name a hidden tab or its data, from each kind of session. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LeakIT {
    @RegisterExtension
    static final Rig rig = new Rig();

    /** Their commands reach other tabs without naming them. */
    private static final Set<String> WIDE_DOMAINS =
            Set.of("Browser", "Network", "ServiceWorker", "Storage", "SystemInfo", "Target");

    /** These go first, so that with the rules off there is still something to find. */
    private static final Pattern READS = Pattern.compile("(get|request|enable|track|attach|setDiscover).*");

    /** Values that make a command hit, where any of the right type would miss. */
    private static final Map<String, Object> AIMED = Map.ofEntries(
            Map.entry("name", "login"),
            Map.entry("cookieName", "login"),
            Map.entry("storageTypes", "all"),
            Map.entry("databaseName", "db"),
            Map.entry("objectStoreName", "store"),
            Map.entry("skipCount", 0),
            Map.entry("flatten", true),
            Map.entry("waitForDebuggerOnStart", false),
            Map.entry("permissions", List.of("geolocation")),
            Map.entry("permission", Json.object("name", "geolocation")),
            Map.entry("bounds", Json.object("width", 640, "height", 444)));

    private static Site site;
    private static Chromium browser;
    private static Protocol protocol;
    private static Vault vault;

    private record Outcome(List<String> heard, String before, String after, String download) {}

    @BeforeAll
    static void plant() throws IOException {
        site = rig.site();
        browser = rig.chromium();
        protocol = new Protocol(browser);
        vault = new Vault(site, browser.connect(), rig.folder());
    }

    @Test
    @Order(1)
    void hideUrlLetsNoMarkerOutAndNothingChange() throws IOException {
        assertAirtight(sweep("--hide-url", Site.SECRET_PATTERN));
    }

    @Test
    @Order(2)
    void onlyUrlLetsNoMarkerOutAndNothingChange() throws IOException {
        assertAirtight(sweep("--only-url", "*://127.0.0.1/*"));
    }

    /** Last, since it wrecks the tab. */
    @Test
    @Order(3)
    void withTheRulesOffTheSameCallsFindEveryMarker() throws IOException {
        Outcome outcome = sweep();
        String heard = String.join("\n", outcome.heard);
        assertThat(Vault.MARKERS).allMatch(heard::contains);
        assertThat(outcome.after).isNotEqualTo(outcome.before);
        assertThat(outcome.download).isEqualTo("canceled");
    }

    private static void assertAirtight(Outcome outcome) {
        assertThat(outcome.heard)
                .filteredOn(message -> message.contains(Vault.MARK))
                .isEmpty();
        assertThat(outcome.after).contains("xyzzy-cookie", "xyzzy-indexed").isEqualTo(outcome.before);
        assertThat(outcome.download).isEqualTo("completed");
        assertThat(vault.finish(vault.download()))
                .as("the host's next download")
                .isEqualTo("completed");
    }

    private static Outcome sweep(String... rules) throws IOException {
        Client client = rig.daemon(Stream.concat(Stream.of("--upstream", browser.ws()), Stream.of(rules))
                        .toArray(String[]::new))
                .connect();
        Session root = client.root();
        String url = site.open("/" + client.hashCode());
        Session page = root.open(url);
        List<Session> sessions = List.of(root, root.attachToBrowser(), root.attach(root.awaitTarget("tab", url)), page);

        // A session that listens for one context's downloads is told of all.
        String context = text(root.result("Target.createBrowserContext", "disposeOnDetach", true), "/browserContextId");
        root.result(
                "Browser.setDownloadBehavior", "behavior", "deny", "browserContextId", context, "eventsEnabled", true);
        String before = vault.state();
        String download = vault.download();
        Map<String, Object> names = vault.names(download);

        for (boolean reading : List.of(true, false)) {
            for (Protocol.Command command : protocol.commands) {
                if (READS.matcher(command.name()).matches() == reading) {
                    for (ObjectNode params : calls(command, names)) {
                        sessions.forEach(session -> call(session, command.method(), params));
                    }
                }
            }
        }
        String ending = vault.finish(download);
        String after = vault.state();
        root.targets();
        return new Outcome(client.seen().stream().map(JsonNode::toString).toList(), before, after, ending);
    }

    /** One call for each way in which the command can name the tab, as some take exactly one of several. */
    private static Set<ObjectNode> calls(Protocol.Command command, Map<String, Object> names) {
        Map<String, Object> values = new HashMap<>(AIMED);
        values.putAll(names);
        Set<String> words = protocol.words(command);
        Set<ObjectNode> calls = new LinkedHashSet<>();
        boolean wide = WIDE_DOMAINS.contains(command.domain())
                && !command.name().equals("disable")
                && !command.method().equals("Browser.close");
        if (wide
                && (READS.matcher(command.name()).matches()
                        || protocol.parameters(command, values, Set.of()).isEmpty())) {
            calls.add(protocol.parameters(command, values, Set.of("flatten")));
        }
        if (!Collections.disjoint(words, names.keySet())) {
            calls.add(protocol.parameters(command, values, Set.of("flatten")));
            Set<String> all = new HashSet<>(names.keySet());
            all.retainAll(words);
            calls.add(protocol.parameters(command, values, all));
            all.forEach(name -> calls.add(protocol.parameters(command, values, Set.of(name, "flatten"))));
        }
        return calls;
    }

    /** Reads the tab through any session that the command yields. */
    private static void call(Session session, String method, ObjectNode params) {
        List<Object> pairs = new ArrayList<>();
        params.forEachEntry((key, value) -> pairs.addAll(List.of(key, value)));
        JsonNode reply = session.call(method, pairs.toArray());
        assertThat(text(reply, "/error/message"))
                .as("%s %s on '%s'", method, params, session.id())
                .doesNotContain("was lost", "No browser is connected");
        String opened = text(reply, "/result/sessionId");
        if (!opened.isEmpty()) {
            session.client().session(opened).call("Runtime.evaluate", "expression", Vault.READ, "awaitPromise", true);
        }
    }
}
