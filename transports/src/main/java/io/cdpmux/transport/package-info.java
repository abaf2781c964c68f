/** Addresses of listeners and upstreams, and the event loop that turns them into connections. */
@NullMarked
package io.cdpmux.transport;

import org.jspecify.annotations.NullMarked;
