package io.cdpmux.transport.port;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request that was let in, with the token taken out of its path and query.
 *
 * @param query has the parts between ampersands, still escaped
 * @param base is scheme, host and port as the client knows them
 * @param urlToken is the token, if the request had it in its URL
 */
record Visit(
        String method,
        String path,
        List<String> query,
        String base,
        @Nullable String urlToken) {
    /** The token goes in the query, since tools that put it before a path do so to this one too. */
    String webSocketUrl(String endpoint) {
        return base + endpoint + (urlToken == null ? "" : "?token=" + URLEncoder.encode(urlToken, UTF_8));
    }

    @Override
    public String toString() {
        return method + " " + path;
    }
}
