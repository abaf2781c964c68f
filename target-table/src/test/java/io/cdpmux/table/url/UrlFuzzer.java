package io.cdpmux.table.url;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;

/** Parsing never throws, its result is canonical, and what Chromium ignores in a URL changes nothing. */
public final class UrlFuzzer {
    private UrlFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        for (String start : List.of("", "http://", "https://a.example/", "file:")) {
            check(start + text);
        }
    }

    private static void check(String text) {
        Url url = Url.parse(text);
        if (!url.isValid() || text.isEmpty()) {
            return;
        }
        assertTrue(url.host().chars().allMatch(c -> c > ' ' && c < 0x7f), url::host);
        assertEquals(parts(url), parts(Url.parse(" " + text + " ")), text);
        assertEquals(parts(url), parts(Url.parse(String.join("\t", text.split("(?<=\\p{ASCII})")))), text);
        if (url.wrappers().isEmpty()) {
            assertEquals(parts(url), parts(Url.parse("view-source:" + text.trim())), text);
        }
        // A host loses only one of several dots at its end.
        if (url.origin() != null && !url.host().endsWith(".")) {
            assertEquals(parts(url), parts(Url.parse(url.origin() + url.pathAndQuery())), text);
        }
    }

    private static List<Object> parts(Url url) {
        return Arrays.asList(url.scheme(), url.host(), url.port(), url.origin(), url.pathAndQuery());
    }
}
