package io.cdpmux.transport.launch;

/**
 * How to start a browser.
 *
 * @param headed whether it shows its windows
 */
public record LaunchOptions(boolean headed) {}
