package io.cdpmux.cli.log;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Makes any text fit for a log: one short line that cannot drive a terminal, less the secret parts of its URLs. */
public final class SafeText {
    private static final int LONGEST = 4000;
    private static final Pattern USER = Pattern.compile("://[^\\s/?#]*@");
    /** What comes before a query or fragment, a token, the key to a DevTools port, or the content of a data URL. */
    private static final Pattern SECRET = Pattern.compile(
            "(://[^\\s?#]*+[?#]|token=|/devtools/browser/|\\bdata:[^\\s,]*+,)\\S+", Pattern.CASE_INSENSITIVE);

    private SafeText() {}

    public static String of(String text) {
        String cut = text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
        StringBuilder safe = new StringBuilder();
        cut.codePoints().forEach(point -> {
            if (isPrintable(point)) {
                safe.appendCodePoint(point);
                return;
            }
            for (char half : Character.toChars(point)) {
                spell(safe, half);
            }
        });
        // After the spelling, so that a line break does not end a query.
        return SECRET.matcher(USER.matcher(safe).replaceAll("://")).replaceAll("$1...");
    }

    /** The escape of JSON and Java. */
    static void spell(StringBuilder text, char c) {
        text.append("\\u").append(HexFormat.of().toHexDigits(c));
    }

    private static boolean isPrintable(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR,
                    Character.SURROGATE -> false;
            default -> true;
        };
    }
}
