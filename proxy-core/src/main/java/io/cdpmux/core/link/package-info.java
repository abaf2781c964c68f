/** What the router needs from a transport: connections that carry messages, and dialers that open them. */
@NullMarked
package io.cdpmux.core.link;

import org.jspecify.annotations.NullMarked;
