package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.Status;

/** Ranks keep within their memory. */
class MemoryTest {
    /** Three ranks flood a fourth, which starts late and then serves one of them at a time. */
    static final class Flood {
        public static void main(String[] args) {
            int count = Integer.parseInt(args[1]);
            Mpj.run(world -> {
                long[] message = new long[args[0].equals("empty") ? 0 : 128];
                if (world.rank() == 0) {
                    Thread.sleep(2000);
                }
                if (args[0].equals("shift")) {
                    Buf<byte[]> both = Buf.of(new byte[1 << 20]);
                    for (int i = 0; i < count; i++) {
                        int rank = world.rank();
                        world.sendrecv(
                                both,
                                rank > 0 ? rank - 1 : Comm.PROC_NULL,
                                0,
                                both,
                                rank < 3 ? rank + 1 : Comm.PROC_NULL,
                                0);
                    }
                } else if (args[0].equals("reduce")) {
                    reduce(world, message, count);
                } else if (world.rank() > 0) {
                    for (int i = 0; i < count; i++) {
                        Arrays.fill(message, i);
                        world.send(Buf.of(message), 0, i);
                    }
                } else {
                    for (int i = 0; i < 3 * count; i++) {
                        Status status = world.recv(Buf.of(message), 1 + i / count, Comm.ANY_TAG);
                        check(status.tag() == i % count && (message.length == 0 || message[127] == i % count));
                    }
                }
            });
        }

        private static void reduce(Communicator world, long[] message, int count) {
            for (int i = 0; i < count; i++) {
                Arrays.fill(message, i);
                world.reduce(Buf.of(message), Buf.of(message), Op.SUM, 0);
                check(world.rank() > 0 || message[127] == 4L * i);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"full, 60000", "reduce, 60000", "shift, 200"})
    @Tag("slow")
    void sendersSlowDownForAReceiverWithASmallHeap(String kind, String count) throws Exception {
        assertThat(Run.finish(4, Flood.class, "-Xmx40m", kind, count).succeeds())
                .isEmpty();
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"full", "empty", "reduce"})
    void aMillionMessagesEachReachASleepingRank(String kind) throws Exception {
        try (Run run = Run.start(4, Flood.class, "-Xmx128m", kind, "1000000")) {
            assertThat(run.exitCodeWithin(Duration.ofSeconds(110)))
                    .as(run.err())
                    .isZero();
        }
    }

    /** The scan needs a copy of the vector, and there is no room for one. */
    static final class Cramped {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Buf<byte[]> vector = Buf.of(new byte[40 << 20]);
                world.exscan(vector, vector, Op.SUM);
            });
        }
    }

    @Test
    void runningOutOfMemoryInACollectiveEndsTheJobAndSaysSo() throws Exception {
        Run run = Run.finish(3, Cramped.class, "-Xmx72m");
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("mpjrun: rank 1 threw", "OutOfMemoryError");
    }

    static final class Huge {
        public static void main(String[] args) {
            Mpj.run(world -> {
                double[] values = new double[300_000_000];
                if (world.rank() == 0) {
                    Arrays.setAll(values, i -> i);
                    world.send(Buf.of(values), 1, 0);
                } else {
                    check(world.recv(Buf.of(values), 0, 0).bytes() == 2_400_000_000L);
                    check(IntStream.range(0, values.length).allMatch(i -> values[i] == i));
                }
            });
        }
    }

    @Tag("slow")
    @Test
    @Timeout(360)
    void aMessageBeyondTwoGigabytesNeedsLittleDirectMemory() throws Exception {
        try (Run run = Run.start(2, Huge.class, "-Xmx4g", "-XX:MaxDirectMemorySize=64m")) {
            run.exitCodeWithin(
                    Duration.ofMinutes(5)); // a virtual machine can be slow to supply ten gigabytes of fresh pages
            assertThat(run.succeeds()).isEmpty();
        }
    }

    static final class Steady {
        public static void main(String[] args) {
            Mpj.run(world -> {
                exchange(world, 100_000);
                long before = memoryInUse();
                exchange(world, 1_000_000);
                long growth = memoryInUse() - before;
                if (growth > 512 << 10) {
                    throw new AssertionError("memory grew by " + growth + " bytes");
                }
            });
        }

        private static void exchange(Communicator world, int count) {
            for (int tag = 0; tag < count; tag++) {
                Buf<int[]> cell = Buf.of(new int[1]);
                (world.rank() == 0 ? world.isend(cell, 1, tag) : world.irecv(cell, 0, tag)).await();
            }
            world.barrier();
        }

        /** What the collection left. The heap's present use would count megabytes for each thread's allocation buffer. */
        private static long memoryInUse() {
            System.gc();
            return ManagementFactory.getMemoryPoolMXBeans().stream()
                            .filter(pool -> pool.getType() == MemoryType.HEAP)
                            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                            .sum()
                    + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                            .mapToLong(BufferPoolMXBean::getMemoryUsed)
                            .sum();
        }
    }

    @Test
    @Tag("slow")
    void memoryIsFlatAfterAMillionReceives() throws Exception {
        assertThat(Run.finish(2, Steady.class, "-XX:+UseSerialGC", "-XX:MarkSweepAlwaysCompactCount=1")
                        .succeeds())
                .isEmpty();
    }

    private static void check(boolean sound) {
        if (!sound) {
            throw new AssertionError("a message was wrong or out of order");
        }
    }
}
