/** The daemon's side of the admin API and of the live page. */
@NullMarked
package io.cdpmux.cli.admin;

import org.jspecify.annotations.NullMarked;
