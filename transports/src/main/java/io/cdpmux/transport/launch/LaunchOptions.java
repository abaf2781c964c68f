package io.cdpmux.transport.launch;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How to start a browser.
 *
 * @param headed whether it shows its windows
 * @param profile the folder that it keeps its data in; null for a temporary one
 */
public record LaunchOptions(boolean headed, @Nullable Path profile) {
    public LaunchOptions(boolean headed) {
        this(headed, null);
    }
}
