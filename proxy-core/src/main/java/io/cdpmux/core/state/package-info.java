/** What the router remembers beyond a connection to a browser, and where it keeps that. */
@NullMarked
package io.cdpmux.core.state;

import org.jspecify.annotations.NullMarked;
