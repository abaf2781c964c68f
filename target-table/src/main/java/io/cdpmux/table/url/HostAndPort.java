package io.cdpmux.table.url;

import org.jspecify.annotations.Nullable;

/** The two halves of {@code host[:port]}, as written. */
record HostAndPort(String host, String port) {
    static HostAndPort split(String text) {
        int colon = text.lastIndexOf(':');
        return colon <= text.lastIndexOf(']')
                ? new HostAndPort(text, "")
                : new HostAndPort(text.substring(0, colon), text.substring(colon + 1));
    }

    /** Null unless the port is a number from 0 to 65535. */
    @Nullable
    Integer portNumber() {
        long number = IpAddresses.number(port, 10);
        return number < 0 || number > 0xFFFF ? null : (int) number;
    }
}
