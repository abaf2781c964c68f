package io.cdpmux.metrics;

import io.cdpmux.core.control.Observer;
import io.cdpmux.core.control.Status;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;

/** All the metrics of a process. It has no thread or timer: work is done when a command ends and when it is scraped. */
public final class Metrics {
    public static final String CONTENT_TYPE = "text/plain; version=0.0.4";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final StatusMeters figures;
    private final Latency latency;

    public Metrics() {
        registry.config().meterFilter(new MeterFilter() {
            @Override
            public Meter.Id map(Meter.Id id) {
                return id.withName("cdpmux." + id.getName());
            }
        });
        figures = new StatusMeters(registry);
        latency = new Latency(registry);
        List<MeterBinder> jvm = List.of(
                new JvmMemoryMetrics(),
                new JvmGcMetrics(),
                new JvmThreadMetrics(),
                new ProcessorMetrics(),
                new FileDescriptorMetrics(),
                new UptimeMetrics());
        jvm.forEach(binder -> binder.bindTo(registry));
    }

    /** For the router, which tells it how long commands take. */
    public Observer observer() {
        return latency;
    }

    /** Prometheus's text format. It takes milliseconds, so it is not for the router's loop. */
    public synchronized String scrape(Status status) {
        figures.show(status);
        return registry.scrape();
    }
}
