package io.cdpmux.cli;

import java.nio.file.Path;
import java.util.Map;

/** Where the configuration is looked for when no file is named. */
record ConfigFolder(Map<String, String> environment, String system) {
    static ConfigFolder ofThisProcess() {
        return new ConfigFolder(System.getenv(), System.getProperty("os.name"));
    }

    Path file() {
        return parent().resolve("cdpmux").resolve("config.toml");
    }

    private Path parent() {
        Path xdg = Path.of(environment.getOrDefault("XDG_CONFIG_HOME", ""));
        if (xdg.isAbsolute()) {
            return xdg;
        }
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        if (system.startsWith("Windows")) {
            return Path.of(environment.getOrDefault(
                    "APPDATA", home.resolve("AppData/Roaming").toString()));
        }
        return home.resolve(system.startsWith("Mac") ? "Library/Application Support" : ".config");
    }
}
