package io.cdpmux.core.routing;

import io.cdpmux.core.message.Envelope;
import io.cdpmux.core.message.Json;
import io.cdpmux.table.Target;
import io.cdpmux.table.TargetId;
import io.cdpmux.table.url.Url;
import io.netty.util.collection.LongObjectHashMap;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The events that can tell of more than their session's target. They are parsed, and what is hidden is left out. */
final class WideEvents {
    /** Sends an event on, changed or not, or drops it. */
    interface Filter {
        void event(Session session, Leg leg, String method, JsonNode params);
    }

    /** How long the watcher may take to hear of a frame whose first request is already under way. */
    private static final Duration FRAME_WAIT = Duration.ofMillis(200);

    private static final LongObjectHashMap<Filter> ON_TARGETS = new LongObjectHashMap<>();
    private static final LongObjectHashMap<Filter> ON_BROWSERS = new LongObjectHashMap<>();

    static {
        everywhere(WideEvents::download, "Browser.download", "Page.download");
        everywhere(WideEvents::site, "Storage.", "DOMStorage.", "BackgroundService.", "ServiceWorker.");
        ON_BROWSERS.put(Envelope.word("Fetch.requestPaused"), WideEvents::paused);
        ON_BROWSERS.put(Envelope.word("Fetch.authRequired"), WideEvents::paused);
        ON_BROWSERS.put(Envelope.word("Security."), WideEvents::certificate);
    }

    private WideEvents() {}

    private static void everywhere(Filter filter, String... prefixes) {
        for (String prefix : prefixes) {
            ON_TARGETS.put(Envelope.word(prefix), filter);
            ON_BROWSERS.put(Envelope.word(prefix), filter);
        }
    }

    /** The filter for events whose method begins with {@code word}; null if they pass as they are. */
    static @Nullable Filter find(Session session, long word) {
        return (session instanceof TargetSession ? ON_TARGETS : ON_BROWSERS).get(word);
    }

    static void send(Session session, String method, JsonNode params) {
        Outbox outbox = session.client.outbox;
        outbox.inOrder(() -> {
            if (session.state == Session.State.OPEN) {
                outbox.event(session, method, params);
            }
        });
    }

    private static void download(Session session, Leg leg, String method, JsonNode params) {
        session.client.downloads.event(session, leg, method, params);
    }

    private static void site(Session session, Leg leg, String method, JsonNode params) {
        Sites sites = Sites.of(session, leg.link);
        if (StorageRules.namesHiddenSite(sites, params)) {
            return;
        }
        for (String list : List.of("registrations", "versions")) {
            if (params.path(list) instanceof ArrayNode items) {
                items.removeIf(item -> StorageRules.namesHiddenSite(sites, item));
                items.forEach(item -> dropHiddenClients(session.client, item));
            }
        }
        send(session, method, params);
    }

    private static void dropHiddenClients(Client client, JsonNode version) {
        if (version.path("controlledClients") instanceof ArrayNode ids) {
            ids.removeIf(id -> client.view.find(new TargetId(id.asString(""))) == null);
        }
    }

    /** A request that the client must not see goes on as if nobody intercepted it. */
    private static void paused(Session session, Leg leg, String method, JsonNode params) {
        Url url = Url.parse(Json.text(params.path("request"), "url", ""));
        whenJudged(leg.link, Json.text(params, "frameId", ""), source -> {
            if (mayHear(session.client, source, url)) {
                send(session, method, params);
                return;
            }
            ObjectNode resume = Json.object().put("requestId", Json.text(params, "requestId", ""));
            if (method.equals("Fetch.authRequired")) {
                resume.putObject("authChallengeResponse").put("response", "Default");
                leg.post("Fetch.continueWithAuth", resume);
            } else {
                leg.post("Fetch.continueRequest", resume);
            }
        });
    }

    /** The event names no tab, so it is judged by its site. */
    private static void certificate(Session session, Leg leg, String method, JsonNode params) {
        String url = Json.text(params, "requestURL");
        if (url == null || Sites.of(session, leg.link).origin(Url.parse(url)) == null) {
            send(session, method, params);
        } else {
            leg.post(
                    "Security.handleCertificateError",
                    Json.object().put("action", "cancel").set("eventId", params.path("eventId")));
        }
    }

    /** Whether a client may hear that {@code source} loads {@code url}. A visible page may load from anywhere else. */
    static boolean mayHear(Client client, @Nullable Target source, Url url) {
        return source != null
                && client.view.shows(source)
                && client.viewer().policy().urls().hidePattern(url) == null;
    }

    /** Gives the target that holds a frame, once it has a verdict; null if no target does. */
    static void whenJudged(Link link, String frame, Consumer<@Nullable Target> taker) {
        Runnable judge = () -> {
            Target holder = holderOf(link, frame);
            if (holder == null) {
                taker.accept(null);
            } else {
                link.admission.whenJudged(holder.id(), () -> taker.accept(holder));
            }
        };
        if (holderOf(link, frame) == null) {
            link.hub.after(FRAME_WAIT, judge);
        } else {
            judge.run();
        }
    }

    private static @Nullable Target holderOf(Link link, String frame) {
        Target target = link.hub.table.find(new TargetId(frame));
        return target != null
                ? target
                : link.hub.table.all().stream()
                        .filter(each -> each.holdsFrame(frame))
                        .findFirst()
                        .orElse(null);
    }
}
