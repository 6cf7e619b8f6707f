package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.mpj.Buf;
import org.mpj.Comm;

/** Data that a receiver can check. */
final class Samples {
    static final int EAGER_LIMIT = 128 << 10;
    static final Buf<byte[]> NOTHING = Buf.of(new byte[0]);

    private Samples() {}

    static byte[] bytes(int length, long seed) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    static int[] ints(int length, long seed) {
        return new SplittableRandom(seed).ints(length).toArray();
    }

    static Buf<int[]> of(int... values) {
        return Buf.of(values);
    }

    static int receiveInt(Comm comm, int source, int tag) {
        int[] value = new int[1];
        comm.recv(Buf.of(value), source, tag);
        return value[0];
    }

    /** Compares quickly, and says where long arrays differ without printing them. */
    static void assertSame(byte[] actual, byte[] expected) {
        assertThat(Arrays.mismatch(actual, expected))
                .as("the first index that differs")
                .isEqualTo(-1);
    }

    static void assertSame(int[] actual, int[] expected) {
        assertThat(Arrays.mismatch(actual, expected))
                .as("the first index that differs")
                .isEqualTo(-1);
    }

    /** Runs a task on several threads of the calling rank, and rethrows a failure. */
    static void onThreads(int count, IntConsumer task) throws Exception {
        List<FutureTask<Void>> tasks = IntStream.range(0, count)
                .mapToObj(index -> new FutureTask<Void>(() -> task.accept(index), null))
                .toList();
        tasks.forEach(each -> new Thread(each).start());
        for (FutureTask<Void> each : tasks) {
            each.get();
        }
    }
}
