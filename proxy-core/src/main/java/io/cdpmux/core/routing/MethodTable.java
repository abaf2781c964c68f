package io.cdpmux.core.routing;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rule for every method. Rules hold on every kind of session, as a page session can do what a browser's can. */
public final class MethodTable {
    private static final int LONGEST_NAME = 200;

    private static final Pattern SPACE = Pattern.compile("\\s+");
    private static final Map<String, Rule> ROWS = new HashMap<>();
    private static final Map<String, Rule> DOMAINS = new HashMap<>();
    private static final Rule PASS = new Rule(Reach.PAGE, MethodTable::pass);
    private static final Rule UNKNOWN = new Rule(Reach.REFUSED, PowerRules::unknown);

    // What holds for a domain's methods that have no row.
    static {
        domains(Reach.PAGE, MethodTable::pass, """
                Accessibility Ads Animation Audits Autofill CSS Console CrashReportContext DOM DOMDebugger DOMSnapshot
                Debugger DeviceAccess DeviceOrientation DigitalCredentials Emulation EventBreakpoints FedCm Fetch
                FindInPage HeadlessExperimental HeapProfiler IO Input Inspector LayerTree Log Media Network Overlay
                Page Performance PerformanceTimeline Preload Profiler Runtime Schema Security SmartCardEmulation
                WebAudio WebAuthn WebMCP""");
        domains(Reach.SITE, StorageRules::forward, "CacheStorage DOMStorage FileSystem IndexedDB");
        domains(Reach.CONTEXT, PowerRules::contextWide, "BackgroundService ServiceWorker Storage");
        domains(Reach.BROWSER, PowerRules::browserWide, "BluetoothEmulation Cast Memory SystemInfo Tracing");
        domains(Reach.REFUSED, PowerRules::unsafe, "Extensions PWA Tethering");
        domains(Reach.REFUSED, PowerRules::unknown, "Browser Target");
    }

    // Targets, sessions and navigation.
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
        row(Reach.PAGE, NavigationRules::load, "Fetch.continueRequest");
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

        row(Reach.BROWSER, ListingRules::getVersion, "Browser.getVersion");
        row(Reach.TARGET, WindowRules::forwardToWindow, "Browser.getWindowBounds");
        row(Reach.TARGET, WindowRules::setWindowBounds, "Browser.setWindowBounds");
        row(Reach.TARGET, WindowRules::setContentsSize, "Browser.setContentsSize");

        row(Reach.REFUSED, AttachRules::refuseNonFlat, "Target.sendMessageToTarget");
    }

    // Cookies, storage, permissions and downloads.
    static {
        rows(Reach.SITE, CookieRules::read, "Network", "getCookies getAllCookies");
        rows(Reach.SITE, CookieRules::write, "Network", "setCookie setCookies");
        row(Reach.SITE, CookieRules::delete, "Network.deleteCookies", "Page.deleteCookie");
        row(Reach.SITE, CookieRules::readContext, "Storage.getCookies");
        row(Reach.SITE, CookieRules::writeContext, "Storage.setCookies");

        rows(Reach.SITE, StorageRules::permission, "Browser", "setPermission grantPermissions");
        rows(Reach.SITE, StorageRules::clear, "Storage", "clearDataForOrigin clearDataForStorageKey");
        rows(Reach.SITE, StorageRules::forward, "Storage", """
                getUsageAndQuota overrideQuotaForOrigin clearTrustTokens clearPrivateVerificationTokens
                trackCacheStorageForOrigin trackCacheStorageForStorageKey untrackCacheStorageForOrigin
                untrackCacheStorageForStorageKey trackIndexedDBForOrigin trackIndexedDBForStorageKey
                untrackIndexedDBForOrigin untrackIndexedDBForStorageKey""");
        rows(Reach.SITE, StorageRules::bucket, "Storage", "setStorageBucketTracking deleteStorageBucket");
        rows(Reach.SITE, StorageRules::forward, "ServiceWorker", """
                deliverPushMessage dispatchSyncEvent dispatchPeriodicSyncEvent skipWaiting startWorker unregister
                updateRegistration""");
        rows(Reach.SITE, StorageRules::forward, "Network", "getCertificate fetchSchemefulSite");
        rows(Reach.PAGE, MethodTable::pass, "Storage", "getStorageKey getStorageKeyForFrame");
        // Their events are filtered.
        rows(Reach.PAGE, MethodTable::pass, "ServiceWorker", "enable disable");
        rows(Reach.PAGE, MethodTable::pass, "BackgroundService", "startObserving stopObserving");

        row(Reach.CONTEXT, PowerRules::namedContextWide, "Storage.clearCookies", "Browser.resetPermissions");
        row(Reach.CONTEXT, PowerRules::contextWide, "FedCm.resetCooldown");
        rows(Reach.CONTEXT, PowerRules::contextWide, "Network", """
                clearBrowserCookies clearBrowserCache enableReportingApi enableDeviceBoundSessions
                deleteDeviceBoundSession""");

        row(Reach.CONTEXT, Downloads::setBehavior, "Browser.setDownloadBehavior");
        row(Reach.CONTEXT, Downloads::setPageBehavior, "Page.setDownloadBehavior");
        row(Reach.CONTEXT, Downloads::cancel, "Browser.cancelDownload");

        row(Reach.PAGE, StreamRules::print, "Page.printToPDF");
        row(Reach.PAGE, StreamRules::load, "Network.loadNetworkResource");
        rows(Reach.PAGE, StreamRules::open, "Page", "startScreenRecording stopScreenRecording");
        row(Reach.PAGE, StreamRules::open, "Fetch.takeResponseBodyAsStream");
        row(Reach.PAGE, StreamRules::open, "Network.takeResponseBodyForInterceptionAsStream");
        rows(Reach.PAGE, StreamRules::use, "IO", "read close");
    }

    // Browser-wide powers, and the harmless methods of their domains.
    static {
        row(Reach.BROWSER, PowerRules::wideOnBrowser, "Fetch.enable", "Security.setOverrideCertificateErrors");
        row(Reach.BROWSER, PowerRules::wideOnBrowserOrIdle, "Security.setIgnoreCertificateErrors");
        rows(Reach.BROWSER, PowerRules::browserWide, "Browser", """
                getBrowserCommandLine getHistogram getHistograms setDockTile addMockCamera setGlobalPrivacyControl
                addPrivacySandboxEnrollmentOverride""");
        rows(
                Reach.BROWSER,
                PowerRules::browserWide,
                "Emulation",
                "addScreen updateScreen removeScreen setPrimaryScreen");
        row(Reach.BROWSER, MethodTable::pass, "Browser.getGlobalPrivacyControl", "SystemInfo.getFeatureState");
        rows(Reach.BROWSER, MethodTable::pass, "Tracing", "getCategories getTrackEventDescriptor");
        row(Reach.PAGE, MethodTable::pass, "Memory.getDOMCounters");

        rows(Reach.REFUSED, PowerRules::unsafe, "Browser", "crash crashGpuProcess executeBrowserCommand");
        rows(
                Reach.REFUSED,
                PowerRules::unsafe,
                "Target",
                "exposeDevToolsProtocol setRemoteLocations openDevTools getDevToolsTarget");
        row(Reach.REFUSED, PowerRules::unsafe, "Cast.startDesktopMirroring");
    }

    private MethodTable() {}

    /** The class of a domain's methods that have no row; null for a domain that the table does not know. */
    public static @Nullable Reach classOf(String domain) {
        Rule rule = DOMAINS.get(domain);
        return rule == null ? null : rule.reach();
    }

    /** A name out of a fixed set, whatever the method. */
    static String domainOf(String method) {
        String domain = method.substring(0, Math.max(0, method.indexOf('.')));
        return DOMAINS.containsKey(domain) ? domain : "other";
    }

    /** Whether a method is checked by a rule that was written for it, or for all of its domain. */
    public static boolean hasRule(String method) {
        Rule rule = find(method);
        return ROWS.containsKey(method)
                || rule.reach() == Reach.SITE
                || (rule.reach() == Reach.REFUSED && !isClosedDomain(method));
    }

    /** Whether a method is in one of the domains where only what has a row passes. */
    static boolean isClosedDomain(String method) {
        return method.startsWith("Target.") || method.startsWith("Browser.");
    }

    private static void domains(Reach reach, Consumer<Request> handler, String names) {
        SPACE.splitAsStream(names).forEach(name -> DOMAINS.put(name, new Rule(reach, handler)));
    }

    private static void rows(Reach reach, Consumer<Request> handler, String domain, String names) {
        SPACE.splitAsStream(names).forEach(name -> row(reach, handler, domain + "." + name));
    }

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
        if (!isName(method)) {
            return UNKNOWN;
        }
        return DOMAINS.getOrDefault(method.substring(0, Math.max(0, method.indexOf('.'))), PASS);
    }

    /** Only such a method goes to a browser, unescaped. */
    private static boolean isName(String method) {
        if (method.isEmpty() || method.length() > LONGEST_NAME) {
            return false;
        }
        for (int i = 0; i < method.length(); i++) {
            char c = method.charAt(i);
            if (c >= 0x80 || !(Character.isLetterOrDigit(c) || c == '.' || c == '_')) {
                return false;
            }
        }
        return true;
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
