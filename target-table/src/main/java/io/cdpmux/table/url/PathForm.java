package io.cdpmux.table.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** The kinds of path. Each gives one spelling to all that name the same resource, in URLs and patterns alike. */
enum PathForm {
    /** Content, as in {@code data:} and {@code about:}. */
    OPAQUE,
    /** Segments below a host. */
    SEGMENTS,
    /** Segments that a file system reads, to which repeated slashes and most escapes mean nothing. */
    FILE;

    private static final String ALWAYS_ESCAPED = "\"'<>^`{|}";
    private static final String UNRESERVED_MARKS = "-._~";
    private static final String FILE_NAME_MARKS = "!$&()+,:;=@[]";
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    String normalise(String pathAndQuery) {
        String escaped = normaliseEscapes(pathAndQuery);
        if (this == OPAQUE) {
            return escaped;
        }
        int query = escaped.indexOf('?');
        int end = query < 0 ? escaped.length() : query;
        String path = removeDotSegments(escaped.substring(0, end).replace('\\', '/'));
        return (this == FILE ? path.replaceAll("//++", "/") : path) + escaped.substring(end);
    }

    private String normaliseEscapes(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        StringBuilder out = new StringBuilder(bytes.length);
        int i = 0;
        int stray = -1;
        while (i < bytes.length) {
            int c = bytes[i++] & 0xFF;
            boolean escape = c <= ' ' || c >= 0x7F || ALWAYS_ESCAPED.indexOf(c) >= 0;
            if (c == '%'
                    && i + 1 < bytes.length
                    && HexFormat.isHexDigit(bytes[i])
                    && HexFormat.isHexDigit(bytes[i + 1])) {
                c = HexFormat.fromHexDigit(bytes[i]) << 4 | HexFormat.fromHexDigit(bytes[i + 1]);
                i += 2;
                escape = !meansTheSameUnescaped(c);
            }
            if (escape) {
                out.append('%').append(HEX.toHighHexDigit(c)).append(HEX.toLowHexDigit(c));
            } else {
                stray = c == '%' ? out.length() : stray;
                out.append((char) c);
                // In %4%31, a stray % and the digit unescaped here would otherwise read as a new escape.
                if (stray >= 0
                        && stray == out.length() - 3
                        && HexFormat.isHexDigit(out.charAt(stray + 1))
                        && HexFormat.isHexDigit(c)) {
                    out.insert(stray + 1, "25");
                }
            }
        }
        return out.toString();
    }

    private boolean meansTheSameUnescaped(int c) {
        return (c < 0x80 && Character.isLetterOrDigit(c))
                || UNRESERVED_MARKS.indexOf(c) >= 0
                || (this == FILE && FILE_NAME_MARKS.indexOf(c) >= 0);
    }

    private static String removeDotSegments(String path) {
        StringBuilder out = new StringBuilder(path.length() + 1);
        int start = path.startsWith("/") ? 1 : 0;
        while (start <= path.length()) {
            int slash = path.indexOf('/', start);
            int end = slash < 0 ? path.length() : slash;
            boolean up = end - start == 2 && path.startsWith("..", start);
            boolean here = end - start == 1 && path.charAt(start) == '.';
            if (up) {
                out.setLength(Math.max(0, out.lastIndexOf("/")));
            }
            if (!up && !here) {
                out.append('/').append(path, start, end);
            } else if (slash < 0) {
                out.append('/');
            }
            start = end + 1;
        }
        return out.toString();
    }
}
