/** What a {@code ws://} listener says in HTTP: who is let in, the {@code /json} routes and the upgrade. */
@NullMarked
package io.cdpmux.transport.port;

import org.jspecify.annotations.NullMarked;
