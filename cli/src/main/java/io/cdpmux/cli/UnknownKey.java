package io.cdpmux.cli;

import java.util.Arrays;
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
        Section nearest = Collections.min(
                Arrays.asList(Section.values()), Comparator.comparingInt(each -> distance(key, each.key())));
        return misplaced(key).orElse("unknown key; the nearest is " + nearest.header());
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
                .map(setting -> "unknown key here; move it below a line "
                        + setting.section().header());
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
