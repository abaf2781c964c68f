package io.cdpmux.transport.launch;

import java.io.IOException;
import java.nio.file.Path;

/** The folder that a launched browser runs on. */
sealed interface Profile permits TemporaryProfile, KeptProfile {
    Path path();

    /** Whether this process runs as root. The JDK's {@code UnixSystem} says so of any user without a passwd entry. */
    boolean madeByRoot() throws IOException;

    /** The browser has ended. */
    void release();
}
