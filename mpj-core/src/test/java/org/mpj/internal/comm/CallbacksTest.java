package org.mpj.internal.comm;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CallbacksTest {
    private final AtomicInteger threads = new AtomicInteger();
    private final CountDownLatch left = new CountDownLatch(3);
    private final Callbacks callbacks = new Callbacks(thread -> allowOnlyOneThread());

    /** Two more tasks come before the first thread has started, so that it asks for a second. */
    private void allowOnlyOneThread() {
        if (threads.incrementAndGet() > 1) {
            throw new OutOfMemoryError("unable to create native thread");
        }
        callbacks.run(left::countDown);
        callbacks.run(left::countDown);
    }

    @Test
    void everyTaskRunsThoughOnlyOneThreadCanBeStarted() throws InterruptedException {
        callbacks.run(left::countDown);
        assertThat(left.await(10, SECONDS)).isTrue();
        assertThat(threads).hasValueGreaterThan(1);
        callbacks.close();
    }
}
