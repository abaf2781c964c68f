package io.cdpmux.transport.pipe;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.WString;
import com.sun.jna.ptr.IntByReference;
import org.jspecify.annotations.Nullable;

/** The calls into kernel32.dll. After each, {@link Native#getLastError} holds its error code. */
final class Kernel32 {
    static final int ERROR_ACCESS_DENIED = 5;
    static final int ERROR_BROKEN_PIPE = 109;
    static final int ERROR_PIPE_BUSY = 231;
    static final int ERROR_NO_DATA = 232;
    static final int ERROR_PIPE_CONNECTED = 535;
    static final int ERROR_OPERATION_ABORTED = 995;
    static final int ERROR_IO_PENDING = 997;

    static {
        Native.register(Kernel32.class, "kernel32");
    }

    private Kernel32() {}

    static native Pointer CreateNamedPipeW(
            WString name,
            int openMode,
            int pipeMode,
            int maxInstances,
            int outBytes,
            int inBytes,
            int timeoutMillis,
            Pointer security);

    static native boolean ConnectNamedPipe(Pointer pipe, Pointer overlapped);

    static native boolean GetNamedPipeClientProcessId(Pointer pipe, IntByReference pid);

    static native boolean ReadFile(Pointer file, Pointer buffer, int bytes, @Nullable Pointer done, Pointer overlapped);

    static native boolean WriteFile(
            Pointer file, Pointer buffer, int bytes, @Nullable Pointer done, Pointer overlapped);

    static native boolean GetOverlappedResult(Pointer file, Pointer overlapped, IntByReference done, boolean wait);

    static native boolean CancelIoEx(Pointer file, @Nullable Pointer overlapped);

    static native @Nullable Pointer CreateEventW(
            @Nullable Pointer security, boolean manualReset, boolean set, @Nullable WString name);

    static native Pointer GetCurrentProcess();

    static native boolean CloseHandle(Pointer handle);

    static native @Nullable Pointer LocalFree(Pointer memory);
}
