package io.cdpmux.core.routing;

import io.cdpmux.core.message.CdpError;
import io.cdpmux.core.message.Json;
import io.cdpmux.table.ContextId;
import io.cdpmux.table.Contexts;
import java.util.Objects;
import tools.jackson.databind.node.ObjectNode;

/** The methods that make, end or act on a browser context. */
final class ContextRules {
    private static final String KEY = "browserContextId";

    private ContextRules() {}

    static void create(Request request) {
request.requireBrowserSession();
        Client client = request.client();
        ObjectNode params = request.params().json();
        Leg leg = request.session.browserLegOn(request.session.link());
        Runnable made = leg.link.control.expectContext();
        leg.callToTheEnd(request.method(), params, reply -> {
            String id = Json.text(reply.result(), KEY);
            if (id != null) {
                client.hub
                        .table
                        .contexts()
                        .add(new ContextId(id), leg.link.name(), client.viewer().asOwner());
            }
            made.run();
            request.reply(reply);
        });
    }

    static void dispose(Request request) {
request.requireBrowserSession();
        Client client = request.client();
        ContextId id = new ContextId(request.params().string(KEY));
        Contexts.Context context = client.hub.table.contexts().find(id);
        if (context == null || !Contexts.isVisible(context, client.viewer())) {
            throw CdpError.server("Failed to find context with id " + id).exception();
        }
        if (!context.owner().equals(client.viewer().asOwner())) {
            throw CdpError.server("cdpmux lets a client dispose of its own contexts only, and this one is the host's")
                    .exception();
        }
        request.ask(request.session.browserLegOn(linkOf(client, context)), reply -> {
            if (reply.ok()) {
                client.hub.table.contexts().remove(id);
            }
            request.reply(reply);
        });
    }

    static void forward(Request request) {
        request.forward(place(request), request.params().json());
    }

    /**
     * Fills in the context that a command is for, and gives the browser leg that must carry it. Sent on a page session,
     * it would act on the host's default context, whatever the page's.
     */
    static Leg place(Request request) {
        Client client = request.client();
        String named = request.params().optionalString(KEY);
        ContextId id = named != null
                ? new ContextId(named)
                : request.session instanceof TargetSession on ? on.target.info().context() : null;
        Contexts.Context context =
                id == null ? null : client.hub.table.contexts().find(id);
        if (context != null && Contexts.isVisible(context, client.viewer())) {
            request.params().json().put(KEY, context.id().value());
            return request.session.browserLegOn(linkOf(client, context));
        }
        if (named == null) {
            return request.session.browserLegOn(request.session.link());
        }
        for (Link link : client.links()) {
            if (Objects.equals(id, link.control.defaultContext())) {
                return request.session.browserLegOn(link);
            }
        }
        throw (request.method().equals("Target.createTarget")
                        ? CdpError.server("Failed to find browser context with id " + named)
                        : CdpError.invalidParams("Failed to find browser context for id " + named))
                .exception();
    }

    private static Link linkOf(Client client, Contexts.Context context) {
        return Objects.requireNonNull(client.hub.link(context.upstream()), "a known context's upstream is up");
    }
}
