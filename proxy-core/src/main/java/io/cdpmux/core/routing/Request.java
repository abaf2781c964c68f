package io.cdpmux.core.routing;

import io.cdpmux.core.control.Observer;
import io.cdpmux.core.message.CdpError;
import io.cdpmux.core.message.Command;
import io.cdpmux.core.message.Envelope;
import io.cdpmux.core.message.Json;
import io.cdpmux.core.message.Params;
import io.cdpmux.core.message.Reply;
import io.netty.buffer.ByteBuf;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A client's command, from its arrival to its one reply. Whatever would answer it a second time is dropped. */
final class Request {
    final Session session;
    final long since = System.nanoTime();

    @Nullable
    Refusal refusal;

    private final Command command;
    private @Nullable Params params;

    Request(Session session, Command command) {
        this.session = session;
        this.command = command;
        session.requests.add(this);
        session.client.requests++;
        if (session instanceof TargetSession on) {
            session.client.hub.quota.used(on.target);
        }
    }

    int id() {
        return command.id();
    }

    String method() {
        return command.method();
    }

    Client client() {
        return session.client;
    }

    /** The first call must come before the rule returns, as the command's bytes are only lent. */
    Params params() {
        if (params == null) {
            params = command.readParams();
        }
        return params;
    }

    /** One string among parameters that may be too large for {@link #params}. Only before the rule returns. */
    @Nullable
    String optionalString(String name) {
        return command.readString(name);
    }

    /** Refuses, as Chromium does, what only a browser session may ask. */
    void requireBrowserSession() {
        if (!(session instanceof BrowserSession)) {
            throw CdpError.server("Not allowed").exception();
        }
    }

    /** Sends the command on as it came. Like {@link #params}, only before the rule returns. */
    void forward(Leg leg) {
        relay(leg, command.params());
    }

    void forward(Leg leg, ObjectNode rewritten) {
        relay(leg, Json.bytes(rewritten));
    }

    /** Sends the command on, and leaves the answering to {@code taker}. */
    void ask(Leg leg, Consumer<Reply> taker) {
        leg.link.crashes.watch(session, leg.call(method(), params().json(), taker));
        waitIfFull(leg.link);
    }

    private void relay(Leg leg, ByteBuf bytes) {
        leg.relay(this, bytes);
        waitIfFull(leg.link);
    }

    void waitIfFull(Link link) {
        if (link.isFull()) {
            link.whenDrained(client().inbox.hold());
        }
    }

    void answer(JsonNode result) {
        reply(Reply.success(result));
    }

    void succeed() {
        answer(Json.object());
    }

    void fail(CdpError error) {
        reply(Reply.failure(error));
    }

    void reply(Reply reply) {
        client().outbox.inOrder(() -> replyNow(reply));
    }

    void replyNow(Reply reply) {
        if (finish()) {
            String key = reply.ok() ? "result" : "error";
            client().outbox.send(Json.object().put("id", id()).set(key, reply.body()), session.shownId);
            client().hub.taps.reply(this, key, reply.body());
        }
    }

    /** Passes on the lent part of a reply that lies between its id and its tail. */
    void relay(ByteBuf bytes, int index, int length) {
        Outbox outbox = client().outbox;
        if (outbox.isFlowing()) {
            relayNow(bytes, index, length);
        } else {
            outbox.defer(bytes, index, length, kept -> relayNow(kept, 0, length));
        }
    }

    private void relayNow(ByteBuf bytes, int index, int length) {
        if (finish()) {
            Outbox outbox = client().outbox;
            outbox.write(Envelope.replyHead(id()), false);
            outbox.write(bytes, index, length, false);
            outbox.write(session.tail, true);
            client().hub.taps.reply(this, bytes, index, length);
        }
    }

    /** Claims the right to reply. False if there has been a reply. */
    boolean finish() {
        if (!session.requests.remove(this)) {
            return false;
        }
        client().requests--;
        Observer observer = client().hub.observer;
        if (observer != Observer.NONE) {
            observer.answered(MethodTable.domainOf(method()), System.nanoTime() - since);
        }
        client().inbox.requestFinished();
        return true;
    }
}
