package io.cdpmux.core.routing;

import io.cdpmux.core.message.Reply;
import io.netty.util.collection.IntObjectHashMap;
import org.jspecify.annotations.Nullable;

/** A link's calls in flight. Ids are unique across its sessions, because Chromium's envelope errors name no session. */
final class Calls {
    private final IntObjectHashMap<Call> byId = new IntObjectHashMap<>();
    private int lastId;

    int nextId() {
        do {
            lastId = lastId == Integer.MAX_VALUE ? 1 : lastId + 1;
        } while (byId.containsKey(lastId));
        return lastId;
    }

    void add(Call call) {
        byId.put(call.id, call);
        call.leg.calls.add(call);
    }

    @Nullable
    Call find(int id) {
        return byId.get(id);
    }

    /** False if the call has ended already. */
    boolean remove(Call call) {
        return call.leg.calls.remove(call) && byId.remove(call.id) != null;
    }

    void complete(Call call, Reply reply) {
        if (remove(call)) {
            call.taker.accept(reply);
        }
    }
}
