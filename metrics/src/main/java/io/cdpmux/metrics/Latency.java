package io.cdpmux.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.cdpmux.core.control.Observer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/** A histogram of command times for each domain. Only the router's loop records. */
final class Latency implements Observer {
    private static final Duration[] BUCKETS = LongStream.of(1, 5, 25, 100, 500, 2_500, 10_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final MeterRegistry registry;
    private final Map<String, Timer> timers = new HashMap<>();

    Latency(MeterRegistry registry) {
        this.registry = registry;
        // The first timer loads many classes, which would hold up the loop.
        add("other");
    }

    @Override
    public void answered(String domain, long nanos) {
        Timer timer = timers.get(domain);
        (timer == null ? add(domain) : timer).record(nanos, NANOSECONDS);
    }

    private Timer add(String domain) {
        Timer timer = Timer.builder("command")
                .description("The time from a client's command to its reply")
                .tag("domain", domain)
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
        timers.put(domain, timer);
        return timer;
    }
}
