/** Finds a browser, starts it on a temporary profile, and leaves nothing of either behind. */
@NullMarked
package io.cdpmux.transport.launch;

import org.jspecify.annotations.NullMarked;
