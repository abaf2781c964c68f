package io.cdpmux.core.routing;

import java.util.regex.Pattern;

/** Makes text from a client or a page safe for a log line: short, and with nothing that ends it or drives a terminal. */
final class LogText {
    private static final int LONGEST = 500;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private LogText() {}

    static String of(String text) {
        String shortened = text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
        return UNPRINTABLE.matcher(shortened).replaceAll("?");
    }
}
