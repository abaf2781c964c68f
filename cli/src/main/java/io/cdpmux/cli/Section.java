package io.cdpmux.cli;

/** What a setting applies to: a kind of table in the file. */
enum Section {
    LISTENER("listener"),
    UPSTREAM("upstream");

    private final String key;

    Section(String key) {
        this.key = key;
    }

    String key() {
        return key;
    }

    String header() {
        return "[[" + key + "]]";
    }
}
