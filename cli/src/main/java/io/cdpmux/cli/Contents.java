package io.cdpmux.cli;

import java.nio.file.Path;
import java.util.List;

/**
 * What a file says.
 *
 * @param daemon the top-level keys and the limits
 */
record Contents(Values daemon, List<Values> listeners, List<Values> upstreams) {
    static Contents none() {
        return new Contents(new Values(Path.of("")), List.of(), List.of());
    }

    /** The tables of a section that repeats. */
    List<Values> tables(Section section) {
        return section == Section.LISTENER ? listeners : upstreams;
    }
}
