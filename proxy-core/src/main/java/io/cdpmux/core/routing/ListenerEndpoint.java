package io.cdpmux.core.routing;

import io.cdpmux.core.control.Endpoint;
import io.cdpmux.core.link.Connection;
import io.cdpmux.core.message.CdpError;
import io.cdpmux.core.message.Json;
import io.cdpmux.core.message.Reply;
import io.cdpmux.table.Scope;
import io.cdpmux.table.Target;
import io.cdpmux.table.TargetId;
import io.cdpmux.table.Viewer;
import io.netty.buffer.ByteBuf;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Makes clients of one listener's connections and calls, within the limit on clients. */
final class ListenerEndpoint implements Endpoint {
    private static final Logger LOG = LoggerFactory.getLogger(ListenerEndpoint.class);

    private final Hub hub;
    private final String name;

    ListenerEndpoint(Hub hub, String name) {
        this.hub = hub;
        this.name = name;
    }

    private ListenerSpec listener() {
        return Objects.requireNonNull(hub.listeners.get(name), name);
    }

    @Override
    public void accept(Connection connection) {
        admit(connection, null);
    }

    @Override
    public boolean servesPages() {
        return listener().policy().scope() != Scope.CONNECTION;
    }

    @Override
    public boolean hasPage(String targetId) {
        Target target = hub.table.find(new TargetId(targetId));
        return target != null
                && hub.table
                        .verdict(target, new Viewer(name, 0, listener().policy()))
                        .visible();
    }

    @Override
    public void acceptPage(String targetId, Connection connection) {
        admit(connection, new TargetId(targetId));
    }

    @Override
    public String browserId() {
        return hub.browserId.value();
    }

    @Override
    public CompletableFuture<Reply> call(String method, ObjectNode params) {
        OneCall call = new OneCall(
                hub.loop, Json.object().put("id", 1).put("method", method).set("params", params));
        accept(call);
        return call.reply;
    }

    private void admit(Connection connection, @Nullable TargetId page) {
        if (hub.clients.size() >= hub.limits.clients()) {
            turnAway(connection, "cdpmux has " + hub.limits.clients() + " clients, which is the limit clients");
        } else if (hub.stopping) {
            turnAway(connection, "cdpmux is stopping");
        } else {
            new Client(hub, listener(), connection, page).start();
        }
    }

    private static void turnAway(Connection connection, String reason) {
        LOG.warn("a client ({}) was turned away: {}", connection.peer(), reason);
        ByteBuf error =
                Json.bytes(Json.object().set("error", CdpError.server(reason).toJson()));
        connection.write(error, 0, error.readableBytes(), true);
        connection.close();
    }
}
