package org.mpj.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.mpj.Codec;
import org.mpj.Communicator;

/** What the tests of the task pool share. */
final class Pools {
    static final Codec<Integer> INTEGERS = Codec.of(Integer.class);

    private Pools() {}

    static TaskPool<Integer, Integer> of(Communicator comm) {
        return TaskPool.of(comm, INTEGERS, INTEGERS);
    }

    static List<Integer> upTo(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    /** Holds each of the first tasks until the latch's count of them run at once. Those are then on different threads. */
    static void meet(CountDownLatch threads) throws InterruptedException {
        threads.countDown();
        threads.await();
    }

    /** Collective among the live ranks. */
    static void assertWorks(Communicator comm, TaskPool<Integer, Integer> pool) {
        assertThat(pool.map(upTo(50), task -> task * task))
                .isEqualTo(
                        comm.rank() == 0
                                ? upTo(50).stream().map(task -> task * task).toList()
                                : List.of());
    }
}
