package io.cdpmux.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.util.ResourceLeakDetector;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a test class that leaks a buffer. It leaks one itself, to know when the detector has caught up. */
public final class LeakCheck implements BeforeAllCallback, AfterAllCallback {
    private static final Logger DETECTOR_LOG = Logger.getLogger(ResourceLeakDetector.class.getName());

    private final List<String> leaks = new CopyOnWriteArrayList<>();

    @Override
    public void beforeAll(ExtensionContext context) {
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
        DETECTOR_LOG.setUseParentHandlers(false);
        ByteBufUtil.setLeakListener((type, records) -> leaks.add(records));
    }

    @Override
    public void afterAll(ExtensionContext context) {
        // The second round starts after everything that the first collection found has been queued.
        for (int round = 0; round < 2; round++) {
            String marker = UUID.randomUUID().toString();
            ByteBufAllocator.DEFAULT.directBuffer(1).touch(marker);
            await().pollInterval(Duration.ofMillis(5)).until(() -> {
                System.gc();
                ByteBufAllocator.DEFAULT.directBuffer(1).release();
                return leaks.removeIf(records -> records.contains(marker));
            });
        }
        assertThat(leaks).as("leaked buffers").isEmpty();
    }
}
