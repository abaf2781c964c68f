package io.cdpmux.cli.admin;

import io.cdpmux.core.control.Operator;
import io.cdpmux.table.url.UrlPattern;
import io.cdpmux.transport.Transports;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The running daemon, as its admin API needs it. Methods that fail throw {@code Rejected}. */
public interface Instance {
    /** How clients reach a listener. {@code connect} is a line to paste, and holds no token. */
    record Door(String address, String connect, @Nullable String tokenFile) {}

    String name();

    String version();

    Operator operator();

    Transports transports();

    /** By listener. */
    Map<String, Door> doors();

    /** Reads the configuration again, and gives the changes that need a restart. Blocks. */
    List<String> reload();

    /** Hides these URLs from every listener until the daemon stops. Blocks until that holds. */
    void conceal(UrlPattern pattern);
}
