/** URLs as Chromium normalises them, and the patterns and rules that judge them. */
@NullMarked
package io.cdpmux.table.url;

import org.jspecify.annotations.NullMarked;
