/** Turns a router's figures and the JVM's into metrics for Prometheus. */
@NullMarked
package io.cdpmux.metrics;

import org.jspecify.annotations.NullMarked;
