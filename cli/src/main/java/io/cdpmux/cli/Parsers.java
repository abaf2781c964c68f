package io.cdpmux.cli;

import io.cdpmux.transport.ListenAddress;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Reads the values that have no type to read them. Each method follows {@link Setting.Parser}. */
final class Parsers {
    private Parsers() {}

    static ListenAddress address(String text, Path base) {
        ListenAddress address = ListenAddress.parse(text);
        if (!(address instanceof ListenAddress.Unix unix)) {
            return address;
        }
        if (unix.path().startsWith("~")) {
            throw new IllegalArgumentException("~ is not expanded in '" + text + "'; write the folder in full");
        }
        return new ListenAddress.Unix(base.resolve(unix.path()));
    }

    static String name(String text) {
        require(
                text.matches("[A-Za-z0-9][\\w.-]{0,63}"),
                text,
                "cannot be a name; use an ASCII letter or digit, then up to 63 more or any of . _ -");
        return text;
    }

    static String scheme(String text) {
        require(text.matches("[A-Za-z][A-Za-z0-9+.-]*"), text, "is not a scheme; write its name alone, as in file");
        return text.toLowerCase(Locale.ROOT);
    }

    static int count(String text) {
        require(text.matches("0*[1-9][0-9]{0,8}"), text, "is out of range; give a whole number from 1 to 999999999");
        return Integer.parseInt(text);
    }

    static int mode(String text) {
        require(text.matches("0?[0-7]{3}"), text, "is not a mode; write three octal digits, as in \"0660\"");
        return Integer.parseInt(text, 8);
    }

    static <E extends Enum<E>> Function<String, E> oneOf(E[] choices) {
        return text -> {
            List<String> words = Arrays.stream(choices)
                    .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                    .toList();
            int index = words.indexOf(text.toLowerCase(Locale.ROOT));
            require(index >= 0, text, "is not a choice; write one of " + String.join(", ", words));
            return choices[index];
        };
    }

    private static void require(boolean valid, String text, String complaint) {
        if (!valid) {
            throw new IllegalArgumentException("'" + text + "' " + complaint);
        }
    }
}
