package io.cdpmux.core.routing;

import io.cdpmux.core.message.CdpError;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The rule for every method. Rules hold on every kind of session, as a page session can do what a browser's can. */
public final class MethodTable {
    private static final int LONGEST_NAME = 200;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_.]{1," + LONGEST_NAME + "}");
    private static final Map<String, Rule> ROWS = new HashMap<>();
    private static final Rule PASS = new Rule(Reach.PAGE, MethodTable::pass);
    private static final Rule UNKNOWN = new Rule(Reach.REFUSED, request -> {
        String name = request.method();
        request.fail(CdpError.notFound(name.substring(0, Math.min(name.length(), LONGEST_NAME))));
    });

    static {
        row(Reach.TABLE, ListingRules::setDiscoverTargets, "Target.setDiscoverTargets");
        row(Reach.TABLE, ListingRules::getTargets, "Target.getTargets");
        row(Reach.TABLE, ListingRules::getTargetInfo, "Target.getTargetInfo");
        row(Reach.TABLE, ListingRules::getBrowserContexts, "Target.getBrowserContexts");
        row(Reach.TABLE, AttachRules::setAutoAttach, "Target.setAutoAttach");
        row(Reach.TABLE, AttachRules::attachToBrowserTarget, "Target.attachToBrowserTarget");
        row(Reach.TABLE, AttachRules::attachToTarget, "Target.attachToTarget");
        row(Reach.TABLE, AttachRules::detachFromTarget, "Target.detachFromTarget");
        row(Reach.TABLE, MethodTable::closeClient, "Browser.close");
        row(Reach.PAGE, AttachRules::resume, Pauses.RESUME);

        row(Reach.PAGE, NavigationRules::navigate, "Page.navigate");
        row(Reach.PAGE, NavigationRules::load, "Network.loadNetworkResource", "Fetch.continueRequest");
        row(Reach.PAGE, NavigationRules::load, "Network.continueInterceptedRequest");
        row(Reach.PAGE, NavigationRules::getNavigationHistory, "Page.getNavigationHistory");
        row(Reach.PAGE, NavigationRules::navigateToHistoryEntry, "Page.navigateToHistoryEntry");

        row(Reach.TARGET, TabRules::closeTarget, "Target.closeTarget");
        row(Reach.TARGET, WindowRules::activateTarget, "Target.activateTarget");
        row(Reach.PAGE, WindowRules::bringToFront, "Page.bringToFront");
        row(Reach.TARGET, TabRules::forwardToTarget, "Target.autoAttachRelated");
        row(Reach.TARGET, TabRules::getWindowForTarget, "Browser.getWindowForTarget");

        row(Reach.CONTEXT, TabRules::createTarget, "Target.createTarget");
        row(Reach.CONTEXT, ContextRules::create, "Target.createBrowserContext");
        row(Reach.CONTEXT, ContextRules::dispose, "Target.disposeBrowserContext");
        row(Reach.CONTEXT, ContextRules::forward, "Browser.setPermission", "Browser.grantPermissions");
        row(Reach.CONTEXT, ContextRules::forward, "Browser.resetPermissions", "Browser.setDownloadBehavior");
        row(Reach.CONTEXT, ContextRules::forward, "Browser.cancelDownload");
        row(Reach.CONTEXT, ContextRules::forward, "Storage.getCookies", "Storage.setCookies", "Storage.clearCookies");

        row(Reach.BROWSER, ListingRules::getVersion, "Browser.getVersion");
        row(Reach.TARGET, WindowRules::getWindowBounds, "Browser.getWindowBounds");
        row(Reach.TARGET, WindowRules::setWindowBounds, "Browser.setWindowBounds");
        row(Reach.TARGET, WindowRules::setContentsSize, "Browser.setContentsSize");

        row(Reach.REFUSED, AttachRules::refuseNonFlat, "Target.sendMessageToTarget");
    }

    private MethodTable() {}

    private static void row(Reach reach, Consumer<Request> handler, String... methods) {
        for (String method : methods) {
            ROWS.put(method, new Rule(reach, handler));
        }
    }

    static Rule find(String method) {
        Rule row = ROWS.get(method);
        if (row != null) {
            return row;
        }
        boolean passes =
                NAME.matcher(method).matches() && !method.startsWith("Target.") && !method.startsWith("Browser.");
        return passes ? PASS : UNKNOWN;
    }

    private static void pass(Request request) {
        request.forward(request.session.leg());
    }

    /** The browser is not the client's to close. To the client, it has closed. */
    private static void closeClient(Request request) {
        request.succeed();
        request.client().outbox.inOrder(() -> request.client().close("it sent Browser.close"));
    }
}
