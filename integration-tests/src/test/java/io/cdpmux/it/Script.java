package io.cdpmux.it;

import static io.cdpmux.it.harness.Json.text;

import io.cdpmux.it.harness.Client;
import io.cdpmux.it.harness.Session;
import io.cdpmux.it.harness.Site;
import io.cdpmux.it.harness.Wait;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The steps that differential scripts are made of. Each leaves the browser at rest, so that a run repeats exactly. */
final class Script {
    final Session root;

    private final Client client;
    private final Site site;
    private final Set<JsonNode> polls = new HashSet<>();

    Script(Client client, Site site) {
        this.client = client;
        this.site = site;
        root = client.root();
    }

    String url(String path) {
        return site.open(path);
    }

    /** The id of a target, once it has loaded far enough to have its title. */
    String find(String type, String path) {
        return text(
                Wait.until(type + " " + path + " has loaded", () -> lookUp(type, path), found -> !found.isEmpty())
                        .get(0),
                "/targetId");
    }

    /** Opens a tab that nobody pauses, and returns the id of its page. */
    String create(Session session, String path) {
        // cdpmux gives it a window unasked, and listings tell a tab's place in its window.
        session.result("Target.createTarget", "url", url(path), "newWindow", true);
        return find("page", path);
    }

    void close(Session session, String targetId) {
        String url = text(
                poll().stream()
                        .filter(info -> text(info, "/targetId").equals(targetId))
                        .findFirst()
                        .orElseThrow(),
                "/url");
        session.result("Target.closeTarget", "targetId", targetId);
        awaitGone(url);
    }

    void awaitGone(String url) {
        Wait.until(
                url + " is gone",
                () -> poll().stream().noneMatch(info -> text(info, "/url").equals(url)));
    }

    /** The newest session that auto-attach has announced on the parent, for a target of that type. */
    Session attached(Session parent, String type) {
        List<String> sessions = client.events("Target.attachedToTarget").stream()
                .filter(event -> text(event, "/sessionId").equals(parent.id())
                        && text(event, "/params/targetInfo/type").equals(type))
                .map(event -> text(event, "/params/sessionId"))
                .toList();
        if (sessions.isEmpty()) {
            throw new AssertionError("No " + type + " was attached before the reply: " + client.seen());
        }
        return client.session(sessions.get(sessions.size() - 1));
    }

    List<String> transcript() {
        poll();
        return new Transcript(client.seen()).lines(polls);
    }

    private List<JsonNode> lookUp(String type, String path) {
        return poll().stream()
                .filter(info ->
                        text(info, "/type").equals(type) && text(info, "/title").equals(path))
                .toList();
    }

    /** A listing that stays out of the transcript, because the number of polls varies. */
    private List<JsonNode> poll() {
        JsonNode reply = root.call("Target.getTargets", "filter", Session.EVERY_TYPE);
        polls.add(reply.get("id"));
        return reply.at("/result/targetInfos").valueStream().toList();
    }
}
