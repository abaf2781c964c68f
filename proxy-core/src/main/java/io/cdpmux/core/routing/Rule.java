package io.cdpmux.core.routing;

import io.cdpmux.core.message.CdpException;
import java.util.function.Consumer;

/** A row of the {@link MethodTable}. The handler answers its request, forwards it, or throws a {@link CdpException}. */
record Rule(Reach reach, Consumer<Request> handler) {}
