/** Targets, their lineage and owners, and what each client sees of them. No I/O, and one thread. */
@NullMarked
package io.cdpmux.table;

import org.jspecify.annotations.NullMarked;
