package io.cdpmux.it;

import static io.cdpmux.it.Listeners.click;
import static io.cdpmux.it.Listeners.pages;
import static io.cdpmux.it.harness.Json.object;
import static io.cdpmux.it.harness.Json.text;
import static io.cdpmux.it.harness.Session.EVERY_TYPE;
import static org.assertj.core.api.Assertions.assertThat;

import io.cdpmux.it.harness.Chromium;
import io.cdpmux.it.harness.Rig;
import io.cdpmux.it.harness.Session;
import io.cdpmux.it.harness.Site;
import io.cdpmux.it.harness.Wait;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Who sees what in each scope. A stranger is a client of another listener, or in scope connection of the same. */
class ScopesIT {
    private static final int CROWD = 20;

    @RegisterExtension
    static final Rig rig = new Rig();

    private static final Map<String, Listeners> scopes = new HashMap<>();
    private static Site site;
    private static Session host;
    private static String hostsPage;

    @BeforeAll
    static void start() throws IOException {
        site = rig.site();
        site.serve("/dedicated.js", "text/javascript", "postMessage(1)");
        site.serve("/shared.js", "text/javascript", "onconnect = event => event.ports[0].postMessage(1)");
        site.serve("/service.js", "text/javascript", "");
        Chromium browser = rig.chromium();
        host = browser.connect().root();
        hostsPage = pages(host).get(0);
        scopes.put("shared", Listeners.serve(rig, browser, 2));
        scopes.put("own", Listeners.serve(rig, browser, CROWD, "--scope", "own"));
        scopes.put("connection", Listeners.serve(rig, browser, 1, "--scope", "connection"));
    }

    @AfterEach
    void closeTabs() {
        Wait.until("the tabs close", () -> {
            List<String> open = pages(host);
            open.stream()
                    .filter(id -> !id.equals(hostsPage))
                    .forEach(id -> host.call("Target.closeTarget", "targetId", id));
            return open.size() == 1;
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shared", "own", "connection"})
    void aTabsPopupsFramesAndWorkersAreItsOwnersAlone(String scope) throws IOException {
        Session stranger = watching(stranger(scope), true);
        Session owner = scopes.get(scope).connect(0);
        Session page = owner.open(site.open("/framed-family"));
        page.evaluate("new Promise(done => (self.worker = new Worker('/dedicated.js')).onmessage = () => done())");
        click(page, "open('/opened')");
        click(page, "open('/severed', '_blank', 'noopener')");
        click(page, "open()");

        owner.awaitTarget("iframe", site.frame("/inner"));
        owner.awaitTarget("worker", site.open("/dedicated.js"));
        owner.awaitTarget("page", site.open("/opened"));
        owner.awaitTarget("page", site.open("/severed"));
        Wait.until("the blank popup shows", () -> ownPages(owner).size() == 4);
        assertThat(pages(owner).contains(hostsPage)).isEqualTo(scope.equals("shared"));

        List<String> family = owner.targets().stream()
                .filter(info -> text(info, "/url").startsWith("http"))
                .filter(info -> !text(info, "/type").endsWith("_worker"))
                .map(info -> text(info, "/targetId"))
                .toList();
        for (String id : family) {
            assertThat(text(stranger.call("Target.attachToTarget", "targetId", id, "flatten", true), "/error/message"))
                    .isEqualTo("No target with given id found");
        }
        assertThat(ownPages(stranger)).isEmpty();
        assertThat(heardBy(stranger)).doesNotContain(family).doesNotContain(ownPages(owner));
    }

    @ParameterizedTest
    @ValueSource(strings = {"shared", "own", "connection"})
    void sharedAndServiceWorkersFollowTheirContextAndOrigin(String scope) throws IOException {
        Session stranger = watching(stranger(scope), false);
        Session owner = scopes.get(scope).connect(0);
        Session page = owner.open(site.open("/workers"));
        page.evaluate("""
                new Promise(done => (self.worker = new SharedWorker('/shared.js?%1$s')).port.onmessage = done)
                    .then(() => navigator.serviceWorker.register('/service.js?%1$s')).then(() => 0)
                """.formatted(scope));
        List<String> workers = List.of(
                owner.awaitTarget("shared_worker", site.open("/shared.js?" + scope)),
                owner.awaitTarget("service_worker", site.open("/service.js?" + scope)));

        if (scope.equals("shared")) {
            assertThat(stranger.targets().toString()).contains(workers);
        } else {
            assertThat(heardBy(stranger)).doesNotContain(workers);
            stranger.open(site.open("/same-origin"));
            assertThat(stranger.targets().toString().contains(workers.get(0))).isEqualTo(scope.equals("own"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shared", "own", "connection"})
    void aContextAndItsCookiesAreItsCreatorsAlone(String scope) throws IOException {
        Session owner = scopes.get(scope).connect(0);
        Session stranger = stranger(scope);
        String context =
                text(owner.result("Target.createBrowserContext", "disposeOnDetach", true), "/browserContextId");
        JsonNode cookie = object("name", "user", "value", "incognito", "url", site.open("/"));
        owner.result("Storage.setCookies", "browserContextId", context, "cookies", List.of(cookie));

        assertThat(stranger.result("Target.getBrowserContexts").toString()).doesNotContain(context);
        for (String method : List.of("Storage.getCookies", "Target.disposeBrowserContext", "Target.createTarget")) {
            assertThat(text(stranger.call(method, "browserContextId", context, "url", ""), "/error/message"))
                    .as(method)
                    .startsWith("Failed to find");
        }
        assertThat(owner.result("Storage.getCookies", "browserContextId", context)
                        .toString())
                .contains("incognito");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shared", "own"})
    void tabsStayTheListenersEvenIfTheirCreatorLeavesBeforeTheReply(String scope) throws IOException {
        Session stranger = watching(stranger(scope), true);
        for (int i = 0; i < 3; i++) {
            Session hasty = scopes.get(scope).connect(0);
            hasty.result("Browser.getVersion");
            hasty.send("Target.createTarget", "url", site.open("/hasty" + i));
            hasty.client().close();
        }
        Session successor = scopes.get(scope).connect(0);
        for (int i = 0; i < 3; i++) {
            String id = successor.awaitTarget("page", site.open("/hasty" + i));
            assertThat(heardBy(stranger)).doesNotContain(id);
        }
    }

    @Test
    void aConnectionHasItsOwnCookiesAndLeavesNothingBehind() throws IOException {
        Session leaver = scopes.get("connection").connect(0);
        Session page = leaver.open(site.open("/login"));
        page.evaluate("document.cookie = 'user=leaver'");
        leaver.result("Target.createBrowserContext");
        assertThat(leaver.result("Storage.getCookies").toString()).contains("leaver");
        assertThat(host.result("Storage.getCookies").toString()).doesNotContain("leaver");
        try (var other = stranger("connection").client()) {
            assertThat(other.root()
                            .open(site.open("/login"))
                            .evaluate("document.cookie")
                            .asString())
                    .isEmpty();
        }

        leaver.send("Target.createTarget", "url", site.open("/hasty"));
        leaver.client().close();
        Wait.until(
                "the contexts are disposed of",
                () -> host.result("Target.getBrowserContexts")
                        .get("browserContextIds")
                        .isEmpty());
        Wait.until("the tabs close", () -> pages(host).equals(List.of(hostsPage)));
    }

    @Test
    void aHiddenTabsPopupRunsWhileOthersWaitForDebuggers() throws IOException {
        watching(stranger("own"), true);
        watching(stranger("connection"), true);
        Session page = host.open(site.open("/hosts"));
        click(page, "self.popup = open('/hosts-popup')");
        Wait.until(
                "the popup loads",
                () -> page.evaluate("popup.document.title").asString().equals("/hosts-popup"));
        assertThat(scopes.values())
                .allSatisfy(each -> assertThat(each.daemon().child().log()).doesNotContain("past the deadline"));
    }

    @Test
    void anIdleClientHearsNothingOfAnothersDialog() throws IOException {
        Session idle = watching(stranger("shared"), true);
        Session page = scopes.get("shared").connect(0).open(site.open("/asking"));
        page.result("Page.enable");
        int asked = page.send("Runtime.evaluate", "expression", "prompt('who?')");
        page.client().awaitEvent("Page.javascriptDialogOpening", params -> true);

        assertThat(heardBy(idle)).doesNotContain("/asking", "who?");
        assertThat(idle.client()
                        .session(page.id())
                        .call("Page.handleJavaScriptDialog", "accept", false)
                        .has("error"))
                .isTrue();
        page.result("Page.handleJavaScriptDialog", "accept", true, "promptText", "me");
        assertThat(text(page.client().awaitReply(asked), "/result/result/value"))
                .isEqualTo("me");
    }

    @Test
    void twentyClientsOpeningTabsAndPopupsAtOnceSeeOnlyTheirOwn() throws IOException {
        List<Session> crowd = new ArrayList<>();
        for (int i = 0; i < CROWD; i++) {
            crowd.add(watching(scopes.get("own").connect(i), false));
        }
        List<Integer> creations = crowd.stream()
                .map(client -> client.send("Target.createTarget", "url", "about:blank"))
                .toList();
        for (int i = 0; i < CROWD; i++) {
            Session client = crowd.get(i);
            String tab = text(client.client().awaitReply(creations.get(i)), "/result/targetId");
            String script = i % 2 == 0 ? "void open()" : "open('about:blank', '_blank', 'noopener')";
            client.attach(tab).send("Runtime.evaluate", "expression", script, "userGesture", true);
        }
        List<List<String>> owned = crowd.stream()
                .map(client -> Wait.until("a tab and its popup", () -> pages(client), ids -> ids.size() == 2))
                .toList();

        for (int i = 0; i < CROWD; i++) {
            List<String> others =
                    new ArrayList<>(owned.stream().flatMap(List::stream).toList());
            owned.get(i).forEach(others::remove);
            assertThat(heardBy(crowd.get(i))).doesNotContain(others);
        }
    }

    private static Session stranger(String scope) throws IOException {
        return scopes.get(scope).connect(scope.equals("connection") ? 0 : 1);
    }

    /** Subscribes to all that a client can hear of. It never resumes a target that waits for it. */
    private static Session watching(Session client, boolean waiting) {
        client.result("Target.setDiscoverTargets", "discover", true, "filter", EVERY_TYPE);
        client.result("Target.setAutoAttach", "autoAttach", true, "waitForDebuggerOnStart", waiting, "flatten", true);
        return client;
    }

    /** All that a client has received, up to and including a fresh listing. */
    private static String heardBy(Session client) {
        client.targets();
        return client.client().seen().toString();
    }

    private static List<String> ownPages(Session client) {
        return pages(client).stream().filter(id -> !id.equals(hostsPage)).toList();
    }
}
