package io.cdpmux.cli;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Says what a key that the schema lacks was probably meant to be. */
final class UnknownKey {
    private UnknownKey() {}

    static String atTop(String key) {
        Section table = Collections.min(Section.TABLES, Comparator.comparingInt(each -> distance(key, each.key())));
        String nearest = Schema.of(Section.TOP).stream()
                .filter(each -> distance(key, each) < distance(key, table.key()))
                .min(Comparator.comparingInt(each -> distance(key, each)))
                .map(Setting::key)
                .orElse(table.header());
        // The key upstreams of a listener is also a likely slip for the table.
        return misplaced(key)
                .filter(advice -> distance(key, table.key()) > 1)
                .orElse("unknown key; the nearest is " + nearest);
    }

    static String in(Section section, String key) {
        List<Setting<?>> known = Schema.of(section);
        Setting<?> nearest = Collections.min(known, Comparator.comparingInt(each -> distance(key, each)));
        return misplaced(key).orElse("unknown key in " + section.header() + "; the nearest is " + nearest.key());
    }

    private static Optional<String> misplaced(String key) {
        return Schema.all().stream()
                .filter(setting -> setting.key().equals(key))
                .findFirst()
                .map(setting -> "unknown key here; move it "
                        + (setting.section() == Section.TOP
                                ? "above the first table"
                                : "below a line " + setting.section().header()));
    }

    /** People also write a flag's name where its key has another. */
    private static int distance(String key, Setting<?> setting) {
        int toKey = distance(key, setting.key());
        return setting.flag() == null
                ? toKey
                : Math.min(toKey, distance(key, setting.flag().substring(2)));
    }

    /** Levenshtein's, whatever the letter case. */
    private static int distance(String written, String known) {
        int[] row = IntStream.rangeClosed(0, known.length()).toArray();
        for (char letter : written.toLowerCase(Locale.ROOT).toCharArray()) {
            int diagonal = row[0]++;
            for (int i = 1; i < row.length; i++) {
                int replaced = diagonal + (letter == known.charAt(i - 1) ? 0 : 1);
                diagonal = row[i];
                row[i] = Math.min(replaced, Math.min(row[i], row[i - 1]) + 1);
            }
        }
        return row[known.length()];
    }
}
