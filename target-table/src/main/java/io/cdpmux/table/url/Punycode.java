package io.cdpmux.table.url;

import java.util.Arrays;

/** The encoding of RFC 3492, which the JDK offers only behind the mapping of IDNA 2003. */
final class Punycode {
    private static final String DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789";
    private static final int BASE = 36;
    private static final int MIN_THRESHOLD = 1;
    private static final int MAX_THRESHOLD = 26;
    private static final int FIRST_NON_ASCII = 0x80;

    private Punycode() {}

    static String encode(String label) {
        int[] points = label.codePoints().toArray();
        StringBuilder out = new StringBuilder();
        Arrays.stream(points).filter(c -> c < FIRST_NON_ASCII).forEach(out::appendCodePoint);
        int ascii = out.length();
        if (ascii > 0) {
            out.append('-');
        }
        int[] ascending = Arrays.stream(points)
                .filter(c -> c >= FIRST_NON_ASCII)
                .distinct()
                .sorted()
                .toArray();
        int done = ascii;
        int next = FIRST_NON_ASCII;
        int bias = 72;
        long delta = 0;
        for (int current : ascending) {
            delta += (long) (current - next) * (done + 1);
            for (int point : points) {
                if (point < current) {
                    delta++;
                } else if (point == current) {
                    appendNumber(out, delta, bias);
                    bias = adapt(delta / (done == ascii ? 700 : 2), done + 1);
                    delta = 0;
                    done++;
                }
            }
            delta++;
            next = current + 1;
        }
        return out.toString();
    }

    private static void appendNumber(StringBuilder out, long number, int bias) {
        long rest = number;
        for (int k = BASE; ; k += BASE) {
            int threshold = Math.max(MIN_THRESHOLD, Math.min(MAX_THRESHOLD, k - bias));
            if (rest < threshold) {
                out.append(DIGITS.charAt((int) rest));
                return;
            }
            out.append(DIGITS.charAt((int) (threshold + (rest - threshold) % (BASE - threshold))));
            rest = (rest - threshold) / (BASE - threshold);
        }
    }

    private static int adapt(long damped, int count) {
        long delta = damped + damped / count;
        int k = 0;
        for (; delta > (BASE - MIN_THRESHOLD) * MAX_THRESHOLD / 2; k += BASE) {
            delta /= BASE - MIN_THRESHOLD;
        }
        return (int) (k + BASE * delta / (delta + 38));
    }
}
