package io.cdpmux.cli;

import io.cdpmux.core.routing.ListenerSpec;
import io.cdpmux.core.routing.MethodPattern;
import io.cdpmux.core.routing.MethodPolicy;
import io.cdpmux.core.routing.TabPolicy;
import io.cdpmux.table.Policy;
import io.cdpmux.table.Scope;
import io.cdpmux.table.url.UrlPattern;
import io.cdpmux.table.url.UrlRules;
import io.cdpmux.transport.ListenAddress;
import io.cdpmux.transport.UpstreamSource;
import io.cdpmux.transport.launch.LaunchOptions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The flags of {@code serve}, and how they become {@link Settings}. */
final class ServeFlags {
    /** A URL has a colon before any {@code =} of its own. */
    private static final Pattern NAMED_UPSTREAM = Pattern.compile("([^:=]*)=(.*)", Pattern.DOTALL);

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,63}");

    @Option(
            names = "--listen",
            paramLabel = "ADDRESS",
            description = "Where clients connect: unix:PATH. Repeatable. Default: cdp.sock in the runtime folder, "
                    + "such as $XDG_RUNTIME_DIR/cdpmux.")
    private List<String> listen = new ArrayList<>();

    @Option(
            names = "--upstream",
            paramLabel = "[NAME=]SOURCE",
            description = "The browser to share: launch, http://HOST:PORT or a ws:// URL. Repeatable. Default: launch.")
    private List<String> upstream = new ArrayList<>();

    @Option(
            names = "--hide-url",
            paramLabel = "PATTERN",
            description = "Hide tabs whose URL matches, as in '*://localhost/*' or 'https://*.example.com/app/*'. "
                    + "Repeatable.")
    private List<String> hideUrl = new ArrayList<>();

    @Option(names = "--headed", description = "Show the windows of a launched browser.")
    private boolean headed;

    @Option(names = "--only-url", paramLabel = "PATTERN", description = "Show only tabs whose URL matches.")
    private List<String> onlyUrl = new ArrayList<>();

    @Option(names = "--allow-scheme", paramLabel = "SCHEME", description = "Allow one more URL scheme.")
    private List<String> allowScheme = new ArrayList<>();

    @Option(names = "--allow-method", paramLabel = "METHOD", description = "Allow a refused method.")
    private List<String> allowMethod = new ArrayList<>();

    @Option(names = "--deny-method", paramLabel = "METHOD", description = "Refuse a method.")
    private List<String> denyMethod = new ArrayList<>();

    @Option(names = "--scope", description = "shared, own or connection.")
    private String scope = "shared";

    @Option(names = "--max-tabs", paramLabel = "N", description = "The most tabs that a listener owns.")
    private int maxTabs = TabPolicy.DEFAULT.max();

    @Option(names = "--evict", description = "At the cap, close the least recently used tab.")
    private boolean evict;

    @Option(names = "--focus", description = "keep or follow.")
    private String focus = "follow";

    private enum Focus {
        KEEP,
        FOLLOW
    }

    Settings toSettings(RuntimeFolder runtime) throws Failure {
        List<Settings.Upstream> upstreams = upstreams();
        return new Settings(listeners(runtime), upstreams);
    }

    private ListenerSpec spec(String name) throws Failure {
        UrlRules urls = new UrlRules(
                all("--hide-url", hideUrl, UrlPattern::parse),
                all("--only-url", onlyUrl, UrlPattern::parse),
                Set.copyOf(all("--allow-scheme", allowScheme, text -> text.toLowerCase(Locale.ROOT))));
        return new ListenerSpec(
                name,
                new Policy(parse("--scope", scope, text -> Scope.valueOf(text.toUpperCase(Locale.ROOT))), urls),
                new MethodPolicy(
                        all("--allow-method", allowMethod, MethodPattern::new),
                        all("--deny-method", denyMethod, MethodPattern::new)),
                new TabPolicy(
                        maxTabs,
                        evict,
                        parse("--focus", focus, text -> Focus.valueOf(text.toUpperCase(Locale.ROOT))) == Focus.KEEP));
    }

    private static <T> List<T> all(String flag, List<String> texts, Function<String, T> parser) throws Failure {
        List<T> values = new ArrayList<>();
        for (String text : texts) {
            values.add(parse(flag, text, parser));
        }
        return List.copyOf(values);
    }

    private List<Settings.Listener> listeners(RuntimeFolder runtime) throws Failure {
        List<String> addresses =
                listen.isEmpty() ? List.of("unix:" + runtime.create().resolve("cdp.sock")) : listen;
        List<Settings.Listener> listeners = new ArrayList<>();
        Set<ListenAddress> seen = new HashSet<>();
        for (String text : addresses) {
            ListenAddress address = parse("--listen", text, ListenAddress::parse);
            if (!seen.add(address)) {
                throw Failure.usage("--listen: " + address + " is given twice; give each address once");
            }
            listeners.add(new Settings.Listener(spec(text), address));
        }
        return List.copyOf(listeners);
    }

    private List<Settings.Upstream> upstreams() throws Failure {
        List<Settings.Upstream> upstreams = new ArrayList<>();
        Set<String> names = new HashSet<>();
        Set<UpstreamSource> dialed = new HashSet<>();
        for (String text : upstream.isEmpty() ? List.of("launch") : upstream) {
            Settings.Upstream next = upstream(text);
            if (!(next.source() instanceof UpstreamSource.Launch) && !dialed.add(next.source())) {
                throw Failure.usage("--upstream: " + next.source() + " is given twice; give each browser once");
            }
            if (!names.add(next.name())) {
                throw Failure.usage("--upstream: two upstreams are called '" + next.name()
                        + "'; give each a name of its own, as NAME=SOURCE");
            }
            upstreams.add(next);
        }
        if (headed && dialed.size() == upstreams.size()) {
            throw Failure.usage("--headed: no upstream is launched; drop the flag, or add --upstream launch");
        }
        return List.copyOf(upstreams);
    }

    private Settings.Upstream upstream(String text) throws Failure {
        Matcher matcher = NAMED_UPSTREAM.matcher(text);
        boolean named = matcher.matches();
        UpstreamSource source = parse("--upstream", named ? matcher.group(2) : text, UpstreamSource::parse);
        String name = named ? matcher.group(1) : source.toString();
        if (named && !NAME.matcher(name).matches()) {
            throw Failure.usage("--upstream: '" + name
                    + "' cannot name an upstream; use a letter or digit, then up to 63 more or any of . _ -");
        }
        return new Settings.Upstream(name, source, new LaunchOptions(headed));
    }

    private static <T> T parse(String flag, String text, Function<String, T> parser) throws Failure {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException wrong) {
            throw Failure.usage(flag + ": " + wrong.getMessage());
        }
    }
}
