/** How the HTTP routes and the operator reach the router, beside the protocol itself. */
@NullMarked
package io.cdpmux.core.control;

import org.jspecify.annotations.NullMarked;
