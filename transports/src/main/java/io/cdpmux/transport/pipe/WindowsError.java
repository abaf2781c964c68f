package io.cdpmux.transport.pipe;

import com.sun.jna.Native;
import java.io.IOException;

/** A Win32 call that failed. */
final class WindowsError extends IOException {
    private static final long serialVersionUID = 1;

    final int code;

    WindowsError(String call, int code) {
        super(call + " failed with Windows error " + code);
        this.code = code;
    }

    /** For the call that this thread made last. */
    static WindowsError last(String call) {
        return new WindowsError(call, Native.getLastError());
    }
}
