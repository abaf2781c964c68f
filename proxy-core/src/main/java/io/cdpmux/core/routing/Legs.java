package io.cdpmux.core.routing;

import io.cdpmux.core.message.Envelope;
import io.cdpmux.core.message.SessionId;
import io.netty.buffer.ByteBuf;
import io.netty.util.collection.LongObjectHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A link's real sessions, found by id or, without allocating, by the tail of a message. */
final class Legs {
    private static final class Entry {
        final Leg leg;
        final long[] words;

        Entry(Leg leg) {
            this.leg = leg;
            this.words = Envelope.sessionWords(leg.tail);
        }
    }

    private final Map<SessionId, Leg> byId = new LinkedHashMap<>();
    private final LongObjectHashMap<Entry> byHash = new LongObjectHashMap<>();

    /** Events come in runs, so the leg of the one before is tried first. */
    private @Nullable Entry last;

    void add(Leg leg) {
        byId.put(Objects.requireNonNull(leg.id), leg);
        if (hasUsualId(leg)) {
            byHash.put(Envelope.sessionHash(leg.tail, 0), new Entry(leg));
            last = null;
        }
    }

    void remove(Leg leg) {
        if (byId.remove(leg.id, leg) && hasUsualId(leg)) {
            byHash.remove(Envelope.sessionHash(leg.tail, 0));
            last = null;
        }
    }

    @Nullable
    Leg find(SessionId id) {
        return byId.get(id);
    }

    /** Null sends the message down the slow path, which also copes with two ids of one hash. */
    @Nullable
    Leg findByTail(ByteBuf bytes, int tail) {
        Entry entry = last;
        if (entry != null && Envelope.hasSession(bytes, tail, entry.words)) {
            return entry.leg;
        }
        entry = byHash.get(Envelope.sessionHash(bytes, tail));
        last = entry;
        return entry != null && Envelope.hasSession(bytes, tail, entry.words) ? entry.leg : null;
    }

    List<Leg> all() {
        return List.copyOf(byId.values());
    }

    private static boolean hasUsualId(Leg leg) {
        return leg.tail.readableBytes() == Envelope.TAIL_BYTES;
    }
}
