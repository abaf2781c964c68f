/** Presents a host's chosen views to the router as one more browser. All of it runs on the router's event loop. */
@NullMarked
package io.cdpmux.core.views;

import org.jspecify.annotations.NullMarked;
