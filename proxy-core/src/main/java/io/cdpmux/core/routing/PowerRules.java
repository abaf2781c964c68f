package io.cdpmux.core.routing;

import io.cdpmux.core.message.CdpError;
import io.cdpmux.core.message.CdpException;
import io.cdpmux.core.message.Params;

/** The methods that reach every tab of a context or of the browser, and those that no client gets by default. */
final class PowerRules {
    private PowerRules() {}

    /** Whether no listener on this link has a scope or a URL pattern to uphold. */
    static boolean isOpen(Link link) {
        return !link.isCurated()
                && link.listeners().stream()
                        .allMatch(listener -> listener.policy().isOpen());
    }

    /** Whether this request may act on tabs that are not the client's. */
    static boolean granted(Request request, Link link) {
        return granted(request.client(), request.method(), link);
    }

    static boolean granted(Client client, String method, Link link) {
        return isOpen(link) || client.listener.methods().allows(method);
    }

    static void browserWide(Request request) {
        if (!granted(request, request.session.link())) {
            throw tooWide(request, "the whole browser", "");
        }
        if (request.method().equals("Tracing.end")) {
            request.client().powers.remove("Tracing.start");
        } else if (request.method().equals("Tracing.start") || request.method().equals("Fetch.enable")) {
            request.client().powers.add(request.method());
        }
        request.forward(request.session.leg());
    }

    /** For a method that is local on a target's session, and browser-wide on a browser's. */
    static void wideOnBrowser(Request request) {
        if (request.session instanceof BrowserSession) {
            browserWide(request);
        } else {
            request.forward(request.session.leg());
        }
    }

    /** As {@link #wideOnBrowser}, for a method without which some client cannot connect. */
    static void wideOnBrowserOrIdle(Request request) {
        if (request.session instanceof BrowserSession && !granted(request, request.session.link())) {
            request.succeed();
        } else {
            request.forward(request.session.leg());
        }
    }

    /** For a method that acts on all of its session's context. */
    static void contextWide(Request request) {
        requireContext(request, Sites.of(request.session));
        request.forward(request.session.leg());
    }

    /** For a method that acts on all of a context that it may name. */
    static void namedContextWide(Request request) {
        Placement placement = Placement.of(request);
        requireContext(request, Sites.of(request.client(), placement));
        request.forward(placement.leg(), request.params().json());
    }

    static boolean mayChangeContext(Request request, Sites sites) {
        return sites.own() || granted(request, sites.link());
    }

    static void requireContext(Request request, Sites sites) {
        if (!mayChangeContext(request, sites)) {
            throw tooWide(request, "all of a browser context that is not this client's", "create a context, or ");
        }
    }

    private static CdpException tooWide(Request request, String reach, String otherRemedy) {
        return Refusal.TOO_WIDE.of(
                request,
                "it reaches " + reach + ", and a listener on this upstream has a scope, hide-url or only-url; "
                        + otherRemedy + "lift this with allow-method " + Refusal.name(request));
    }

    /** A wildcard does not lift these in {@code Target} and {@code Browser}, where it is meant for milder ones. */
    static void unsafe(Request request) {
        MethodPolicy methods = request.client().listener.methods();
        String method = request.method();
        if (MethodTable.isClosedDomain(method) ? !methods.allowsByName(method) : !methods.allows(method)) {
            throw Refusal.UNSAFE.of(
                    request, "it is off by default; lift this with allow-method " + Refusal.name(request));
        }
        forwardLifted(request);
    }

    static void unknown(Request request) {
        if (!request.client().listener.methods().allowsByName(request.method())) {
            throw Refusal.UNKNOWN.of(request, CdpError.notFound(Refusal.name(request)));
        }
        forwardLifted(request);
    }

    /** Whatever is allowed, a target, context or window that it names must be visible. */
    private static void forwardLifted(Request request) {
        Params params = request.params();
        Link link = request.session.link();
        if (params.has(Placement.KEY)) {
            link = Placement.of(request).leg().link;
        }
        if (params.has("targetId")) {
            link = TabRules.linkOf(request.client(), TabRules.named(request));
        }
        if (params.has("windowId")) {
            WindowRules.forwardToWindow(request);
        } else {
            request.forward(request.session.legOn(link), params.json());
        }
    }
}
