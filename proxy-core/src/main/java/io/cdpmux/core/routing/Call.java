package io.cdpmux.core.routing;

import io.cdpmux.core.message.Reply;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A command that an upstream has yet to answer. */
final class Call {
    final int id;

    /** The leg whose end fails this call. */
    final Leg leg;

    /** The client's request, if the reply may go to it unparsed. */
    final @Nullable Request request;

    final Consumer<Reply> taker;

    Call(int id, Leg leg, @Nullable Request request, Consumer<Reply> taker) {
        this.id = id;
        this.leg = leg;
        this.request = request;
        this.taker = taker;
    }
}
