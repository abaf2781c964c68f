package io.cdpmux.cli;

import io.cdpmux.core.routing.Limits;
import io.cdpmux.core.routing.ListenerSpec;
import io.cdpmux.transport.ListenAddress;
import io.cdpmux.transport.SocketAccess;
import io.cdpmux.transport.UpstreamSource;
import io.cdpmux.transport.launch.LaunchOptions;
import java.util.List;

/** All that a daemon is told, checked and with defaults filled in. Names are unique in each list. */
record Settings(List<Listener> listeners, List<Upstream> upstreams, Limits limits, String instance) {
    record Listener(ListenerSpec spec, ListenAddress address, SocketAccess access, PortSettings port) {}

    record Upstream(String name, UpstreamSource source, LaunchOptions launch) {}
}
