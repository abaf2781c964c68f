/** Sessions, calls and rules between clients and upstreams. One event loop owns all of it, so there are no locks. */
@NullMarked
package io.cdpmux.core.routing;

import org.jspecify.annotations.NullMarked;
