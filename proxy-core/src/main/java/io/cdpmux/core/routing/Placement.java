package io.cdpmux.core.routing;

import io.cdpmux.core.message.CdpError;
import io.cdpmux.table.ContextId;
import io.cdpmux.table.Contexts;
import io.cdpmux.table.Scope;
import io.cdpmux.table.Target;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The browser context that a command is for, and the browser leg that must carry it. Sent on a page session, such a
 * command would act on the host's default context, whatever the page's.
 *
 * @param context null for the host's default context
 * @param own whether the client owns the context
 */
record Placement(Leg leg, @Nullable ContextId context, boolean own) {
    static final String KEY = "browserContextId";

    /** Also fills the context into the request's parameters. {@code home} is asked only if nothing else decides. */
    static Placement of(Request request, Supplier<Link> home) {
        String named = request.params().optionalString(KEY);
        Placement placement;
        if (named != null) {
            placement = named(request, new ContextId(named));
        } else if (request.session instanceof TargetSession on) {
            placement = in(request, on.link(), on.target.info().context());
        } else {
            Link link = home.get();
            placement = in(request, link, request.client().home.defaultContext(link));
        }
        if (placement.context == null) {
            request.params().json().remove(KEY);
        } else {
            request.params().json().put(KEY, placement.context.value());
        }
        return placement;
    }

    static Placement of(Request request) {
        return of(request, request.session::link);
    }

    private static Placement named(Request request, ContextId id) {
        Client client = request.client();
        Contexts.Context known = client.hub.table.contexts().find(id);
        for (Link link : client.links()) {
            boolean here = known != null
                    ? known.upstream().equals(link.name()) && Contexts.isVisible(known, client.viewer())
                    : client.viewer().policy().scope() != Scope.CONNECTION && id.equals(link.control.defaultContext());
            if (here) {
                return in(request, link, id);
            }
        }
        for (Target target : client.view.targets()) {
            if (id.equals(target.info().context())) {
                return in(request, TabRules.linkOf(client, target), id);
            }
        }
        throw (request.method().equals("Target.createTarget")
                        ? CdpError.server("Failed to find browser context with id " + id)
                        : CdpError.invalidParams("Failed to find browser context for id " + id))
                .exception();
    }

    private static Placement in(Request request, Link link, @Nullable ContextId id) {
        Client client = request.client();
        Contexts contexts = client.hub.table.contexts();
        ContextId usual = link.control.defaultContext();
        // A browser that does not name its default context lists all the others.
        boolean isDefault = id == null || (usual == null ? contexts.find(id) == null : usual.equals(id));
        return new Placement(
                request.session.browserLegOn(link),
                isDefault ? null : id,
                contexts.ownerOf(id).equals(client.viewer().asOwner()));
    }
}
