package io.cdpmux.core.routing;

import io.cdpmux.core.message.CdpError;
import io.cdpmux.core.message.CdpException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Why a listener's rules turn a command down. Every refusal is made here. */
enum Refusal {
    /** {@code deny-method} names it. */
    DENIED,
    /** No client gets it unless {@code allow-method} names it. */
    UNSAFE,
    /** A {@code Target} or {@code Browser} method that the table does not know. */
    UNKNOWN,
    /** It reaches tabs that some listener must not see. */
    TOO_WIDE,
    HIDDEN_SITE,
    HIDDEN_URL,
    /** The listener has reached {@code max-tabs}. */
    TAB_CAP;

    private static final Logger LOG = LoggerFactory.getLogger(Refusal.class);
    private static final int LONGEST_NAME = 200;

    /** For the rule to throw. {@code why} names the rule and the remedy. */
    CdpException of(Request request, String why) {
        return of(request, CdpError.server("cdpmux refuses " + name(request) + ": " + why));
    }

    CdpException of(Request request, CdpError error) {
        LOG.debug("refused {} of {}: {}", LogText.of(name(request)), request.client(), this);
        return error.exception();
    }

    /** The request's method, cut to a length that is fit to repeat. */
    static String name(Request request) {
        String method = request.method();
        return method.substring(0, Math.min(method.length(), LONGEST_NAME));
    }
}
