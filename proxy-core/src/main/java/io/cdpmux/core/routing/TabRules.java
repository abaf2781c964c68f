package io.cdpmux.core.routing;

import io.cdpmux.core.message.CdpError;
import io.cdpmux.core.message.Json;
import io.cdpmux.table.Target;
import io.cdpmux.table.TargetId;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The methods that create a tab or name a target. A hidden target gets the answer of a missing one. */
final class TabRules {
    private TabRules() {}

    static Target named(Request request) {
        return visible(request, new TargetId(request.params().string("targetId")), CdpError.NO_TARGET);
    }

    private static Target visible(Request request, TargetId id, CdpError missing) {
        Target target = request.client().view.find(id);
        if (target == null) {
            throw missing.exception();
        }
        return target;
    }

    static Link linkOf(Client client, Target target) {
        return Objects.requireNonNull(client.hub.link(target.upstream()), "a visible target's upstream is up");
    }

    static void forwardToTarget(Request request) {
        request.forward(request.session.legOn(linkOf(request.client(), named(request))));
    }

    static void getWindowForTarget(Request request) {
        String id = request.params().optionalString("targetId");
        Link link = id == null
                ? request.session.link()
                : linkOf(
                        request.client(),
                        visible(request, new TargetId(id), CdpError.server("No target with given id")));
        request.forward(request.session.legOn(link));
    }

    static void createTarget(Request request) {
        Client client = request.client();
        NavigationRules.check(request, request.params().string("url"));
        Leg leg = Placement.of(request).leg();
        Link link = leg.link;
        Consumer<@Nullable TargetId> claim =
                link.admission.expect(client.viewer().asOwner());
        // The tab is the client's even if the client is gone before the reply.
        leg.callToTheEnd(request.method(), request.params().json(), reply -> {
            String id = Json.text(reply.result(), "targetId");
            claim.accept(id == null ? null : new TargetId(id));
            if (id == null) {
                request.reply(reply);
            } else {
                link.admission.whenJudged(
                        new TargetId(id), () -> client.gate.afterRestoring(() -> request.reply(reply)));
            }
        });
        request.waitIfFull(link);
    }
}
