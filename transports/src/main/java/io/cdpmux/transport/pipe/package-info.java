/** Windows named pipes, through JNA, which loads only when a pipe is opened. */
@NullMarked
package io.cdpmux.transport.pipe;

import org.jspecify.annotations.NullMarked;
