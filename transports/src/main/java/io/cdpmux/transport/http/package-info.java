/** A small HTTP server for operators, on a thread apart from the router's. */
@NullMarked
package io.cdpmux.transport.http;

import org.jspecify.annotations.NullMarked;
