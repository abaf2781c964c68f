package io.cdpmux.core.simulation;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;

/** What the actors of one run share: its dice, its trace, and the truth about every tab that has existed. */
final class World {
    final Random random;
    final List<Tab> tabs = new ArrayList<>();
    final List<String> trace = new ArrayList<>();
    final Set<ByteBuf> lent = Collections.newSetFromMap(new IdentityHashMap<>());
    int linksLost;
    int creationsAsked;
    /** The targets that a reply to {@code createTarget} has named to a client. */
    final Set<String> acknowledged = new HashSet<>();

    private int numbers;

    World(long seed) {
        // Neighbouring seeds would begin with nearly the same numbers.
        random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    int nextNumber() {
        return ++numbers;
    }

    boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    <T> T oneOf(Collection<T> choices) {
        return new ArrayList<>(choices).get(random.nextInt(choices.size()));
    }

    <T> void withOneOf(Collection<T> choices, Consumer<T> action) {
        if (!choices.isEmpty()) {
            action.accept(oneOf(choices));
        }
    }

    String someUrl() {
        return (oneIn(3) ? Tab.HIDDEN_URL : "https://site.test/") + nextNumber();
    }

    ByteBuf lend(ByteBuf bytes) {
        lent.add(bytes);
        return bytes;
    }

    void note(String line) {
        trace.add(line);
    }

    static void check(boolean holds, String invariant, Object evidence) {
        if (!holds) {
            throw new AssertionError(invariant + ": " + evidence);
        }
    }
}
