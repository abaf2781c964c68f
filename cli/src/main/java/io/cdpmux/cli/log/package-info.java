/** The SLF4J provider: writes text or JSON to standard error, and makes each line safe. */
@NullMarked
package io.cdpmux.cli.log;

import org.jspecify.annotations.NullMarked;
