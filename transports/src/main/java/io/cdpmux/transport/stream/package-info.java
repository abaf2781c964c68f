/** A connection over blocking streams, for channels that no selector serves. */
@NullMarked
package io.cdpmux.transport.stream;

import org.jspecify.annotations.NullMarked;
