package io.cdpmux.transport;

import java.io.IOException;

/** A failed dial, whose message names cause and remedy and holds no secret. */
final class DialFailure extends IOException {
    private static final long serialVersionUID = 1;

    DialFailure(String cause, String remedy) {
        super(cause + "; " + remedy);
    }
}
