package io.cdpmux.table.url;

import java.net.IDN;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * ASCII spellings of international host names.
 *
 * <p>{@link IDN} follows IDNA 2003 on Unicode 3.2, which turns ß into ss and misses later characters that map to ASCII.
 * Chromium follows UTS 46, whose mapping is rebuilt here from the JDK's own Unicode tables. Its validity rules are left
 * out: a name that Chromium refuses loads nothing, whatever it matches.
 */
final class Idna {
    /** Five times the longest DNS name. Normalising and Punycode are both quadratic. */
    private static final int MAX_LENGTH = 1265;

    private static final Pattern IGNORED = Pattern.compile("[\\x{AD}\\x{34F}\\x{115F}\\x{1160}\\x{17B4}\\x{17B5}"
            + "\\x{180B}-\\x{180F}\\x{200B}\\x{2060}-\\x{2064}\\x{206A}-\\x{206F}\\x{3164}\\x{FE00}-\\x{FE0F}\\x{FEFF}"
            + "\\x{FFA0}\\x{1BCA0}-\\x{1BCA3}\\x{1D173}-\\x{1D17A}\\x{E0100}-\\x{E01EF}]");

    private Idna() {}

    /** Chromium's spelling, then that of IDNA 2003 if it has one; nothing if the name is unusable. */
    static List<String> toAscii(String name) {
        if (isAscii(name)) {
            return List.of(name);
        }
        String visible = IGNORED.matcher(name).replaceAll("");
        if (visible.length() > MAX_LENGTH || !visible.codePoints().allMatch(Idna::isKnown)) {
            return List.of();
        }
        List<String> spellings = new ArrayList<>();
        spellings.add(Arrays.stream(map(visible).split("[.。]", -1))
                .map(label -> isAscii(label) ? label : "xn--" + Punycode.encode(label))
                .collect(Collectors.joining(".")));
        try {
            spellings.add(IDN.toASCII(visible, IDN.ALLOW_UNASSIGNED));
        } catch (IllegalArgumentException refused) {
            // The older standard has no spelling of this name.
        }
        return spellings;
    }

    /** A character newer than the JDK's tables may be one that Chromium maps to ASCII. U+FFFD marks bad UTF-8. */
    private static boolean isKnown(int codePoint) {
        return Character.isDefined(codePoint) && codePoint != 0xFFFD;
    }

    private static String map(String name) {
        // A final sigma stays only if it was written as one.
        return nfkc(name.codePoints()
                .flatMap(c -> c == 'ς'
                        ? IntStream.of(c)
                        : nfkc(Character.toString(c)).replace('ς', 'σ').codePoints())
                .mapToObj(Idna::fold)
                .collect(Collectors.joining()));
    }

    private static String nfkc(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFKC);
    }

    private static String fold(int codePoint) {
        String letter = Character.toString(codePoint);
        if ("ßςı".contains(letter)) {
            return letter;
        }
        String upper = letter.toUpperCase(Locale.ROOT);
        // Cherokee is the one script that folds to upper case.
        return Character.UnicodeScript.of(codePoint) == Character.UnicodeScript.CHEROKEE
                ? upper
                : upper.toLowerCase(Locale.ROOT);
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(c -> c < 0x80);
    }
}
