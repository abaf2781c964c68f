/** The commands, the settings that their flags become, and the daemon wired from those. */
@NullMarked
package io.cdpmux.cli;

import org.jspecify.annotations.NullMarked;
