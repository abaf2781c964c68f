package io.cdpmux.table;

import io.cdpmux.table.url.UrlRules;

/** What a listener's clients see. */
public record Policy(Scope scope, UrlRules urls) {
    /** Whether this policy hides nothing but other listeners' tabs and the schemes that are not allowed. */
    public boolean isOpen() {
        return scope == Scope.SHARED && urls.hide().isEmpty() && urls.only().isEmpty();
    }
}
