/** CDP messages as bytes: assembling them from parts, reading clients' strictly, and routing upstreams' unparsed. */
@NullMarked
package io.cdpmux.core.message;

import org.jspecify.annotations.NullMarked;
