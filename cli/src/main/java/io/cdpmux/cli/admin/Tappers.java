package io.cdpmux.cli.admin;

import io.cdpmux.core.control.Operator;
import io.cdpmux.core.control.Tap;
import io.cdpmux.transport.http.Exchange;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The router's one tap, which serves every reader of {@code /tap}. It is in place only while there is one. */
final class Tappers implements Tap {
    private final Operator operator;
    private final List<Tapper> readers = new CopyOnWriteArrayList<>();

    Tappers(Operator operator) {
        this.operator = operator;
    }

    /** Called on the server's thread. */
    void add(Exchange exchange) {
        Tapper reader;
        try {
            reader = new Tapper(exchange);
        } catch (IllegalArgumentException e) {
            Answers.error(exchange, 400, String.valueOf(e.getMessage()));
            return;
        }
        readers.add(reader);
        operator.tap(this);
        exchange.beginStream("application/x-ndjson", () -> {
            readers.remove(reader);
            operator.tap(readers.isEmpty() ? null : this);
        });
    }

    @Override
    public boolean hasRoom() {
        if (readers.stream().anyMatch(Tapper::hasRoom)) {
            return true;
        }
        readers.forEach(Tapper::miss);
        return false;
    }

    @Override
    public boolean wantsPayloads() {
        return readers.stream().anyMatch(reader -> reader.payloads);
    }

    @Override
    public void hear(Message message) {
        readers.forEach(reader -> reader.offer(message));
    }
}
