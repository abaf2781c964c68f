package io.cdpmux.cli;

import java.nio.file.Path;
import java.util.Map;

/** Where state files are kept. */
record StateFolder(Map<String, String> environment, String system) {
    static StateFolder ofThisProcess() {
        return new StateFolder(System.getenv(), System.getProperty("os.name"));
    }

    Path file(String instance) {
        return parent().resolve("cdpmux").resolve(instance + ".json");
    }

    private Path parent() {
        Path xdg = Path.of(environment.getOrDefault("XDG_STATE_HOME", ""));
        if (xdg.isAbsolute()) {
            return xdg;
        }
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        if (system.startsWith("Windows")) {
            return Path.of(environment.getOrDefault(
                    "LOCALAPPDATA", home.resolve("AppData/Local").toString()));
        }
        return home.resolve(system.startsWith("Mac") ? "Library/Application Support" : ".local/state");
    }
}
