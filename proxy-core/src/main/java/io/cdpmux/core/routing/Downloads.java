package io.cdpmux.core.routing;

import io.cdpmux.core.message.CdpError;
import io.cdpmux.core.message.Json;
import io.cdpmux.table.Target;
import io.cdpmux.table.url.Url;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One client's download settings, and the downloads that it may hear of and cancel: those of the tabs it sees. */
final class Downloads {
    /** Chromium reports a download to each session that listens, once for each of two domains. */
    private record Key(Session session, boolean pageDomain, String guid) {}

    private static final class Download {
        /** Events that wait for the tab's verdict. */
        final List<Runnable> waiting = new ArrayList<>();

        @Nullable
        Target source;
    }

    private final Client client;
    private final Map<Key, Download> running = new HashMap<>();

    Downloads(Client client) {
        this.client = client;
    }

    /** Playwright and chromedriver cannot connect if this fails, so where it must not act, it succeeds. */
    static void setBehavior(Request request) {
        Placement placement = Placement.of(request);
        if (PowerRules.mayChangeContext(request, Sites.of(request.client(), placement))) {
            // The events go to the session that asked.
            request.forward(
                    request.session.legOn(placement.leg().link),
                    request.params().json());
        } else {
            request.succeed();
        }
    }

    static void setPageBehavior(Request request) {
        if (PowerRules.mayChangeContext(request, Sites.of(request.session))) {
            request.forward(request.session.leg());
        } else {
            request.succeed();
        }
    }

    static void cancel(Request request) {
        String guid = request.params().string("guid");
        Placement placement = Placement.of(request);
        Downloads downloads = request.client().downloads;
        if (downloads.running.entrySet().stream()
                .noneMatch(entry -> entry.getKey().guid.equals(guid) && downloads.isVisible(entry.getValue()))) {
            throw CdpError.invalidParams("No download item found for the given GUID")
                    .exception();
        }
        request.forward(placement.leg(), request.params().json());
    }

    void event(Session session, Leg leg, String method, JsonNode params) {
        Key key = new Key(session, method.startsWith("Page."), Json.text(params, "guid", ""));
        boolean begins = method.endsWith(".downloadWillBegin");
        Download download = begins ? new Download() : running.get(key);
        if (download == null) {
            return;
        }
        Runnable deliver = () -> {
            if (isVisible(download)) {
                WideEvents.send(session, method, params);
            }
            if (!Json.text(params, "state", "inProgress").equals("inProgress")) {
                running.remove(key);
            }
        };
        if (download.source != null) {
            deliver.run();
            return;
        }
        download.waiting.add(deliver);
        if (begins) {
            running.keySet().removeIf(old -> old.session.state == Session.State.CLOSED);
            running.put(key, download);
            Url url = Url.parse(Json.text(params, "url", ""));
            WideEvents.whenJudged(leg.link, Json.text(params, "frameId", ""), source -> {
                if (WideEvents.mayHear(client, source, url)) {
                    download.source = source;
                    download.waiting.forEach(Runnable::run);
                    download.waiting.clear();
                } else {
                    running.remove(key);
                }
            });
        }
    }

    /** A download outlives its tab, and a popup that only starts one closes at once. */
    private boolean isVisible(Download download) {
        Target source = download.source;
        return source != null && (source.isRemoved() || client.view.shows(source));
    }
}
