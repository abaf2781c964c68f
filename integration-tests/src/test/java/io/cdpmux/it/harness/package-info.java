/** Starts browsers, sites, daemons and clients for a test, and ends them; {@link io.cdpmux.it.harness.Rig} is the way in. */
package io.cdpmux.it.harness;
