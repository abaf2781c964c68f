package io.cdpmux.transport;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.concurrent.ThreadLocalRandom;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** The two requests that a dial makes of a debugging port, and what their answers mean. */
final class DevToolsRequests {
    private static final String ACCEPT_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

    private DevToolsRequests() {}

    static FullHttpRequest version(InetSocketAddress address, URI port) {
        String folder = port.getRawPath().replaceFirst("(/json/version)?/*$", "");
        return get(address, folder + "/json/version" + query(port));
    }

    /** The path and query of the endpoint that the answer to {@link #version} names. */
    static String endpoint(String peer, FullHttpResponse response) throws DialFailure {
        int status = response.status().code();
        if (status != 200) {
            throw new DialFailure(
                    peer + " answered /json/version with status " + status,
                    HttpExchange.WRONG_PORT + ", or give the browser's ws:// URL");
        }
        byte[] body = ByteBufUtil.getBytes(response.content());
        try (JsonParser json = new JsonFactory().createParser(ObjectReadContext.empty(), body)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.VALUE_STRING && "webSocketDebuggerUrl".equals(json.currentName())) {
                    return target(new URI(json.getString()).parseServerAuthority());
                }
            }
        } catch (JacksonException | URISyntaxException e) {
            throw new DialFailure(peer + " gave a malformed /json/version", HttpExchange.WRONG_PORT);
        }
        throw new DialFailure(peer + " names no webSocketDebuggerUrl in /json/version", HttpExchange.WRONG_PORT);
    }

    /** What follows the host in a request for this URL. */
    static String target(URI url) {
        URI ascii = URI.create(url.toASCIIString());
        String path = ascii.getRawPath();
        return (path == null || path.isEmpty() ? "/" : path) + query(ascii);
    }

    static String newKey() {
        byte[] nonce = new byte[16];
        ThreadLocalRandom.current().nextBytes(nonce);
        return Base64.getEncoder().encodeToString(nonce);
    }

    /** Has no Origin, which Chromium refuses, and offers no deflate, which doubles the time of large messages. */
    static FullHttpRequest upgrade(InetSocketAddress address, String target, String key) {
        FullHttpRequest request = get(address, target);
        request.headers()
                .set("Upgrade", "websocket")
                .set("Connection", "Upgrade")
                .set("Sec-WebSocket-Key", key)
                .set("Sec-WebSocket-Version", "13");
        return request;
    }

    static void checkUpgraded(String peer, FullHttpResponse response, String key) throws DialFailure {
        int status = response.status().code();
        if (status != 101) {
            String remedy = switch (status) {
                case 404 -> "the path changes each time the browser starts, so use http://" + peer + " instead";
                case 401, 403 -> "check the URL's token, or allow the connection in the browser";
                default -> "give the webSocketDebuggerUrl from /json/version, or http://" + peer;
            };
            throw new DialFailure(peer + " refused the websocket with status " + status, remedy);
        }
        if (!response.headers().contains("Upgrade", "websocket", true)
                || !accept(key).equals(response.headers().get("Sec-WebSocket-Accept"))) {
            throw new DialFailure(peer + " gave a wrong websocket handshake", HttpExchange.WRONG_PORT);
        }
    }

    private static FullHttpRequest get(InetSocketAddress address, String target) {
        FullHttpRequest request =
                new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, target, Unpooled.EMPTY_BUFFER);
        // Chromium refuses a Host that is a name, such as a Docker service's.
        request.headers()
                .set(
                        "Host",
                        NetUtil.toSocketAddressString(
                                NetUtil.toAddressString(address.getAddress()), address.getPort()));
        return request;
    }

    private static String query(URI url) {
        return url.getRawQuery() == null ? "" : "?" + url.getRawQuery();
    }

    private static String accept(String key) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-1")
                    .digest((key + ACCEPT_SUFFIX).getBytes(StandardCharsets.US_ASCII));
            return Base64.getEncoder().encodeToString(digest);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-1", e);
        }
    }
}
