package io.cdpmux.core.routing;

import io.cdpmux.table.url.Url;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/** The methods that name a site's storage or permissions, by origin, storage key, scope or cache id. */
final class StorageRules {
    /** Every place where a command or an event names a site. */
    private static final List<JsonPointer> PLACES = Stream.of(
                    "/origin",
                    "/securityOrigin",
                    "/issuerOrigin",
                    "/storageKey",
                    "/cacheId",
                    "/scopeURL",
                    "/scriptURL",
                    "/storageId/securityOrigin",
                    "/storageId/storageKey",
                    "/storageBucket/storageKey",
                    "/bucket/storageKey",
                    "/bucketInfo/bucket/storageKey",
                    "/bucketFileSystemLocator/storageKey",
                    "/backgroundServiceEvent/origin",
                    "/backgroundServiceEvent/storageKey",
                    "/errorMessage/sourceURL")
            .map(JsonPointer::compile)
            .toList();

    private StorageRules() {}

    static void forward(Request request) {
        check(request, Sites.of(request.session));
        request.forward(request.session.leg());
    }

    /** A browser session has no storage of its own, and Chromium crashes when one deletes a bucket. */
    static void bucket(Request request) {
        if (request.session instanceof BrowserSession) {
            throw Refusal.UNSAFE.of(request, "it can crash the browser from a browser session; send it on a page's");
        }
        forward(request);
    }

    /** Cookies know no ports, so clearing one origin's can clear a hidden one's. */
    static void clear(Request request) {
        Sites sites = Sites.of(request.session);
        String types = request.params().string("storageTypes");
        if (types.contains("cookies") || types.contains("all")) {
            for (String key : keys(request.params().json())) {
                Sites.require(request, sites.cookieByPatterns(originOf(key).host()));
            }
        }
        forward(request);
    }

    /** The scope does not count here, since clients grant a site's permissions before they open it. */
    static void permission(Request request) {
        Placement placement = Placement.of(request);
        Sites sites = Sites.of(request.client(), placement);
        if (!request.params().has("origin")) {
            PowerRules.requireContext(request, sites);
        }
        for (String name : List.of("origin", "embeddedOrigin")) {
            String origin = request.params().optionalString(name);
            if (origin != null) {
                Url url = Url.parse(origin);
                requireContextIfOpaque(request, sites, url);
                Sites.require(request, sites.originByPatterns(url));
            }
        }
        request.forward(placement.leg(), request.params().json());
    }

    private static void check(Request request, Sites sites) {
        for (String key : keys(request.params().json())) {
            if (!requireContextIfOpaque(request, sites, originOf(key))) {
                Sites.require(request, objection(sites, key));
            }
        }
    }

    /** To Chromium, text that is no origin, such as {@code *}, can mean every origin. */
    private static boolean requireContextIfOpaque(Request request, Sites sites, Url url) {
        boolean opaque = Sites.isOpaque(url);
        if (opaque) {
            PowerRules.requireContext(request, sites);
        }
        return opaque;
    }

    static boolean namesHiddenSite(Sites sites, JsonNode node) {
        return keys(node).stream().anyMatch(key -> objection(sites, key) != null);
    }

    /** A partitioned storage key reads {@code ORIGIN/^0TOP_LEVEL_SITE}, and a cache id {@code KEY|NAME}. */
    private static @Nullable String objection(Sites sites, String key) {
        String rule = sites.origin(originOf(key));
        int partition = key.indexOf("/^0");
        return rule != null || partition < 0 ? rule : sites.partition(upToSeparator(key.substring(partition + 3)));
    }

    private static Url originOf(String key) {
        // A URL's user name may hold a separator, so the text is cut only if it is no URL as it stands.
        Url whole = Url.parse(key);
        return whole.isValid() ? whole : Url.parse(upToSeparator(key));
    }

    private static String upToSeparator(String key) {
        return key.split("[|^]", 2)[0];
    }

    private static List<String> keys(JsonNode node) {
        return PLACES.stream()
                .map(node::at)
                .filter(JsonNode::isString)
                .map(JsonNode::stringValue)
                .toList();
    }
}
