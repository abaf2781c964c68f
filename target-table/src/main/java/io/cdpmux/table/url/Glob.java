package io.cdpmux.table.url;

import java.util.List;

/** Literal pieces with any text between them. Each piece is looked for once, so matching never backtracks. */
record Glob(List<String> pieces) {
    static Glob of(String pattern) {
        return new Glob(List.of(pattern.split("\\*", -1)));
    }

    boolean matchesEverything() {
        return pieces.size() > 1 && pieces.stream().allMatch(String::isEmpty);
    }

    boolean matches(String text) {
        String first = pieces.get(0);
        if (pieces.size() == 1) {
            return text.equals(first);
        }
        if (!text.startsWith(first)) {
            return false;
        }
        int position = first.length();
        for (String piece : pieces.subList(1, pieces.size() - 1)) {
            int found = text.indexOf(piece, position);
            if (found < 0) {
                return false;
            }
            position = found + piece.length();
        }
        String last = pieces.get(pieces.size() - 1);
        return text.length() - last.length() >= position && text.endsWith(last);
    }
}
