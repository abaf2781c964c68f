package io.cdpmux.table.url;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A listener's rules for URLs. Each method names the rule that objects to a URL, or gives null.
 *
 * @param extraSchemes allowed beside the default ones, in lower case
 */
public record UrlRules(List<UrlPattern> hide, List<UrlPattern> only, Set<String> extraSchemes) {
    public static final UrlRules DEFAULT = new UrlRules(List.of(), List.of(), Set.of());

    private static final String ANY = "*";
    private static final Set<String> SCHEMES = Set.of("http", "https", "data", "blob");

    public UrlRules withAnyScheme() {
        return new UrlRules(hide, only, Set.of(ANY));
    }

    /** All rules: a hide pattern, then the scheme, then the only patterns. A blank page passes them all. */
    public @Nullable String objection(Url url) {
        String rule = hidePattern(url);
        if (rule == null) {
            rule = scheme(url);
        }
        return rule == null ? onlyPatterns(url) : rule;
    }

    public @Nullable String hidePattern(Url url) {
        for (UrlPattern pattern : hide) {
            if (pattern.matches(url)) {
                return "hide-url " + pattern;
            }
        }
        return null;
    }

    public @Nullable String scheme(Url url) {
        if (url.isBlank()) {
            return null;
        }
        if (!url.isValid()) {
            return "allow-scheme (the URL is not valid)";
        }
        for (String wrapper : url.wrappers()) {
            if (!allows(wrapper)) {
                return "allow-scheme (no " + wrapper + ")";
            }
        }
        return allows(url.scheme()) ? null : "allow-scheme (no " + url.scheme() + ")";
    }

    public @Nullable String onlyPatterns(Url url) {
        boolean passes = only.isEmpty() || url.isBlank() || only.stream().anyMatch(pattern -> pattern.matches(url));
        return passes ? null : "only-url";
    }

    private boolean allows(String scheme) {
        return SCHEMES.contains(scheme) || extraSchemes.contains(scheme) || extraSchemes.contains(ANY);
    }
}
