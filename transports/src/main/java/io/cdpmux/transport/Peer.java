package io.cdpmux.transport;

import io.netty.channel.unix.PeerCredentials;

/**
 * The process at the other end of a unix socket, as the kernel saw it connect.
 *
 * @param pid zero or less when the system does not tell, as for a peer outside this container
 * @param uid negative when the system does not tell
 */
record Peer(long pid, long uid) {
    static final Peer UNKNOWN = new Peer(0, -1);

    static Peer of(PeerCredentials credentials) {
        return of(credentials.pid(), credentials.uid());
    }

    /** Both native libraries hand over the unsigned uid as a signed number, where -1 is none. */
    static Peer of(long pid, int uid) {
        return new Peer(pid, uid == -1 ? -1 : Integer.toUnsignedLong(uid));
    }

    String process() {
        return pid > 0 ? "pid " + pid : "unknown pid";
    }
}
