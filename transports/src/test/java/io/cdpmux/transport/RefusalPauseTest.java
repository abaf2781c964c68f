package io.cdpmux.transport;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RefusalPauseTest {
    @Test
    void thePauseDoublesToALimitAndStartsOverAfterAYes() throws DialFailure {
        AtomicLong now = new AtomicLong();
        RefusalPause pause = new RefusalPause(now::get);
        for (int round = 0; round < 2; round++) {
            for (int minutes : new int[] {1, 2, 4, 8, 16, 32, 64, 64}) {
                DialFailure refusal = pause.refusedBy("peer");
                now.addAndGet(MINUTES.toNanos(minutes) - 1);
                assertThatThrownBy(pause::check).isSameAs(refusal).hasMessageEndingWith(minutes + " min");
                now.incrementAndGet();
                pause.check();
            }
            pause.accepted();
        }
    }
}
