package io.cdpmux.cli.admin;

import io.cdpmux.core.control.Operator;
import io.cdpmux.core.control.TargetRow;
import io.cdpmux.transport.http.Exchange;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Server-sent events for one reader. It polls, because Chromium sends no event for a title, and totals always move. */
final class EventStream {
    private final Exchange exchange;
    private final Supplier<CompletableFuture<JsonNode>> status;
    private final Operator operator;
    private @Nullable List<TargetRow> sent;
    private boolean ended;

    private EventStream(Exchange exchange, Supplier<CompletableFuture<JsonNode>> status, Operator operator) {
        this.exchange = exchange;
        this.status = status;
        this.operator = operator;
    }

    static void open(Exchange exchange, Supplier<CompletableFuture<JsonNode>> status, Operator operator) {
        EventStream stream = new EventStream(exchange, status, operator);
        exchange.beginStream("text/event-stream", () -> stream.ended = true);
        stream.poll();
    }

    private void poll() {
        if (!ended) {
            status.get()
                    .thenAcceptBothAsync(operator.targets(null), this::send, exchange.thread())
                    .whenComplete((done, failure) -> exchange.thread().schedule(this::poll, 1, TimeUnit.SECONDS));
        }
    }

    private void send(JsonNode now, List<TargetRow> targets) {
        offer("status", now);
        if (!targets.equals(sent) && offer("targets", targets)) {
            sent = targets;
        }
    }

    private boolean offer(String event, Object data) {
        return exchange.offer("event: " + event + "\ndata: " + Answers.JSON.writeValueAsString(data) + "\n\n");
    }
}
