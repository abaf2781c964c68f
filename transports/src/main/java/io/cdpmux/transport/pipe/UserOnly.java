package io.cdpmux.transport.pipe;

import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.WString;
import com.sun.jna.ptr.IntByReference;
import com.sun.jna.ptr.PointerByReference;
import org.jspecify.annotations.Nullable;

/** Security attributes that admit this process's user and nobody else. By default, everyone may read a pipe. */
final class UserOnly implements AutoCloseable {
    private static final int TOKEN_QUERY = 8;
    private static final int TOKEN_USER = 1;
    private static final int TOKEN_USER_BYTES = 256;
    private static final int SDDL_REVISION = 1;

    static {
        Native.register(UserOnly.class, "advapi32");
    }

    private final Pointer descriptor;

    /** SECURITY_ATTRIBUTES: its length, the descriptor, and a zero that keeps the handle from child processes. */
    private final Memory attributes;

    UserOnly() throws WindowsError {
        String user = userSid();
        WString text = new WString("O:" + user + "D:P(A;;GA;;;" + user + ")");
        PointerByReference made = new PointerByReference();
        if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(text, SDDL_REVISION, made, null)) {
            throw WindowsError.last("ConvertStringSecurityDescriptorToSecurityDescriptor");
        }
        descriptor = made.getValue();
        attributes = new Memory(3L * Native.POINTER_SIZE);
        attributes.clear();
        attributes.setInt(0, (int) attributes.size());
        attributes.setPointer(Native.POINTER_SIZE, descriptor);
    }

    Pointer attributes() {
        return attributes;
    }

    @Override
    public void close() {
        attributes.close();
        Kernel32.LocalFree(descriptor);
    }

    private static String userSid() throws WindowsError {
        PointerByReference token = new PointerByReference();
        if (!OpenProcessToken(Kernel32.GetCurrentProcess(), TOKEN_QUERY, token)) {
            throw WindowsError.last("OpenProcessToken");
        }
        try (Memory user = new Memory(TOKEN_USER_BYTES)) {
            if (!GetTokenInformation(token.getValue(), TOKEN_USER, user, TOKEN_USER_BYTES, new IntByReference())) {
                throw WindowsError.last("GetTokenInformation");
            }
            PointerByReference text = new PointerByReference();
            if (!ConvertSidToStringSidW(user.getPointer(0), text)) {
                throw WindowsError.last("ConvertSidToStringSid");
            }
            String sid = text.getValue().getWideString(0);
            Kernel32.LocalFree(text.getValue());
            return sid;
        } finally {
            Kernel32.CloseHandle(token.getValue());
        }
    }

    private static native boolean OpenProcessToken(Pointer process, int access, PointerByReference token);

    private static native boolean GetTokenInformation(
            Pointer token, int kind, Pointer into, int bytes, IntByReference needed);

    private static native boolean ConvertSidToStringSidW(Pointer sid, PointerByReference text);

    private static native boolean ConvertStringSecurityDescriptorToSecurityDescriptorW(
            WString text, int revision, PointerByReference descriptor, @Nullable Pointer bytes);
}
