package org.mpj.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.Codec;

/** The sizes of batches, from durations that the test makes up. A stalled machine can only make a batch smaller. */
class PendingTasksTest {
    private final AtomicInteger read = new AtomicInteger();

    private PendingTasks<byte[]> tasks(long count, int bytes) {
        byte[] task = new byte[bytes];
        return new PendingTasks<>(
                Stream.generate(() -> {
                            read.incrementAndGet();
                            return task;
                        })
                        .limit(count)
                        .iterator(),
                Codec.bytes());
    }

    private static PendingTasks<byte[]> knownToBeTiny(PendingTasks<byte[]> tasks) {
        for (int i = 0; i < 20; i++) {
            tasks.measured(1000, 1000);
        }
        return tasks;
    }

    /** Has all tasks read, so that no clock plays a part in what follows. */
    private static PendingTasks<byte[]> allWaiting(PendingTasks<byte[]> tasks) throws IOException {
        List<PendingTasks.Entry<byte[]>> all = new ArrayList<>();
        for (List<PendingTasks.Entry<byte[]>> batch = tasks.take(1); !batch.isEmpty(); batch = tasks.take(1)) {
            all.addAll(batch);
        }
        tasks.giveBack(all);
        return tasks;
    }

    @Test
    void batchesGrowUntilTheyTakeLongEnoughAndShrinkAtOnce() throws IOException {
        PendingTasks<byte[]> tasks = allWaiting(tasks(1000, 1));
        List<Integer> sizes = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            int size = tasks.take(2).size();
            sizes.add(size);
            tasks.measured(size, size * PendingTasks.BATCH_NANOS / 25);
        }
        assertThat(sizes).containsExactly(1, 8, 25, 25);
        tasks.measured(1, 10 * PendingTasks.BATCH_NANOS);
        assertThat(tasks.take(2)).hasSize(1);
    }

    @Test
    void batchesShrinkAsTheTasksRunOut() throws IOException {
        PendingTasks<byte[]> tasks = knownToBeTiny(allWaiting(tasks(16, 1)));
        for (int size : new int[] {4, 3, 3, 2, 1, 1, 1, 1, 0}) {
            assertThat(tasks.take(2)).hasSize(size);
        }
    }

    @Test
    void largeTasksGoInSmallBatches() throws IOException {
        assertThat(knownToBeTiny(allWaiting(tasks(20, PendingTasks.BATCH_BYTES / 2)))
                        .take(1))
                .hasSize(2);
    }

    @Test
    void tasksThatAreGivenBackGoFirstAndInOrder() throws IOException {
        PendingTasks<byte[]> tasks = knownToBeTiny(allWaiting(tasks(8, 1)));
        tasks.giveBack(tasks.take(1).subList(1, 4));
        assertThat(tasks.take(1)).extracting(task -> task.index).containsExactly(1L, 2L, 3L, 4L);
    }

    @ParameterizedTest
    @CsvSource({"0,65536", "1048576,16"})
    void howeverManyThreadsThereAreOnlySoManyTasksWait(int bytes, int most) throws IOException {
        PendingTasks<byte[]> tasks = knownToBeTiny(tasks(1_000_000, bytes));
        int taken = 0;
        for (int i = 0; i < 20; i++) {
            taken += tasks.take(10_000).size();
            assertThat(read.get() - taken).isLessThan(most);
        }
    }
}
