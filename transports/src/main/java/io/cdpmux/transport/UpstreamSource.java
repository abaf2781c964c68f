package io.cdpmux.transport;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Where a browser comes from. {@code toString} is fit for logs: it leaves out a URL's path and query, which are often
 * all that guards the browser.
 */
public sealed interface UpstreamSource {
    /** A browser's websocket endpoint. */
    record WebSocket(URI uri) implements UpstreamSource {
        @Override
        public String toString() {
            return "ws://" + hostAndPort(uri);
        }
    }

    /** A debugging port, whose {@code /json/version} names the websocket endpoint. */
    record Http(URI uri) implements UpstreamSource {
        @Override
        public String toString() {
            return "http://" + hostAndPort(uri);
        }
    }

    /** The browser that runs on a profile, whose {@code DevToolsActivePort} names the websocket endpoint. */
    record Profile(Path folder) implements UpstreamSource {
        @Override
        public String toString() {
            return "profile:" + folder;
        }
    }

    /** A browser that cdpmux starts, with a temporary profile. */
    record Launch() implements UpstreamSource {
        @Override
        public String toString() {
            return "launch";
        }
    }

    /** As {@link #parse(String, Path)}, from the working folder. */
    static UpstreamSource parse(String text) {
        return parse(text, Path.of(""));
    }

    /** Reads the command line's form. Bad text throws IllegalArgumentException, with one line that names cause and remedy, and repeats no secret. */
    static UpstreamSource parse(String text, Path base) {
        String lower = text.toLowerCase(Locale.ROOT);
        if (lower.equals("launch")) {
            return new Launch();
        }
        if (lower.startsWith("profile:")) {
            return new Profile(folder(text, base));
        }
        if (lower.startsWith("ws://")) {
            return new WebSocket(url(text));
        }
        if (lower.startsWith("http://")) {
            return new Http(url(text));
        }
        String kind = lower.replaceFirst("(?s)^([a-z0-9.+-]{0,40}:?).*", "$1");
        throw new IllegalArgumentException(
                "'" + kind + (kind.length() < text.length() ? "..." : "")
                        + "' is not an upstream; write launch, profile:DIR, http://HOST:PORT or ws://HOST:PORT/devtools/browser/ID");
    }

    private static Path folder(String text, Path base) {
        String name = text.substring(text.indexOf(':') + 1);
        if (name.isBlank() || name.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(
                    "the upstream's folder is empty or holds a control character; name the browser's --user-data-dir after the colon");
        }
        if (Path.of(name).startsWith("~")) {
            throw new IllegalArgumentException("~ is not expanded in '" + text + "'; write the folder in full");
        }
        return base.resolve(name).toAbsolutePath().normalize();
    }

    private static URI url(String text) {
        String remedy = "; write http://HOST:PORT or ws://HOST:PORT/devtools/browser/ID";
        URI uri;
        try {
            uri = new URI(text).parseServerAuthority();
        } catch (URISyntaxException e) {
            // Not chained: its message repeats the whole URL.
            throw new IllegalArgumentException("the upstream URL is malformed (" + e.getReason() + ")" + remedy);
        }
        if (uri.getHost() == null) {
            throw new IllegalArgumentException("the upstream URL names no host" + remedy);
        }
        if (uri.getPort() == 0 || uri.getPort() > 65535) {
            throw new IllegalArgumentException(
                    "the upstream's port is " + uri.getPort() + "; give one from 1 to 65535");
        }
        if (uri.getRawUserInfo() != null) {
            throw new IllegalArgumentException(
                    "the upstream URL holds a user name, which a debugging port does not take" + remedy);
        }
        return uri;
    }

    private static String hostAndPort(URI uri) {
        return uri.getPort() < 0 ? uri.getHost() : uri.getHost() + ":" + uri.getPort();
    }
}
