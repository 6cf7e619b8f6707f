package org.mpj.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.concurrent.Executors;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.MpjException;
import org.mpj.Op;

/** A rank that runs out of stack or heap is consistent, or says that it is broken; and a job with a full heap ends. */
class ErrorsTest {
    /** Rank 0 makes each call from the very end of its stack, and again one frame higher for as long as that overflows. */
    static final class Overflowing {
        private static final int CALLS = 40;

        private final Communicator world;
        private final String kind;
        private final int[] cell = new int[1];
        private final Buf<int[]> buf = Buf.of(cell);

        Overflowing(Communicator world, String kind) {
            this.world = world;
            this.kind = kind;
        }

        public static void main(String[] args) {
            Mpj.run(world -> new Overflowing(world, args[0]).run());
        }

        void run() throws InterruptedException {
            try {
                for (int number = 0; number < CALLS; number++) {
                    cell[0] = world.rank() == sender() ? number : -1;
                    if (world.rank() == 0 && number >= CALLS / 2) {
                        callAtTheEndOfTheStack();
                    } else {
                        call();
                    }
                    if (cell[0] != number) {
                        throw new AssertionError("call " + number + " gave " + cell[0]);
                    }
                }
                System.out.println("consistent");
            } catch (MpjException e) {
                Thread other = new Thread(() -> {
                    try {
                        world.recv(buf, 1 - world.rank(), 1);
                    } catch (MpjException again) {
                        System.out.println("broken: " + again.getMessage());
                    }
                });
                other.start();
                other.join();
                if (world.rank() == 0) {
                    Run.hang(); // the other rank must learn of it although this one lives
                }
                throw e;
            }
        }

        private int sender() {
            return kind.equals("send") ? 0 : 1;
        }

        @SuppressWarnings("InfiniteRecursion")
        private void callAtTheEndOfTheStack() {
            try {
                callAtTheEndOfTheStack();
            } catch (StackOverflowError e) {
                call();
            }
        }

        private void call() {
            if (kind.equals("allreduce")) {
                world.allreduce(buf, Op.MAX);
            } else if (world.rank() == sender()) {
                world.send(buf, 1 - world.rank(), 0);
            } else {
                world.recv(buf, sender(), 0);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"send, auto", "recv, tcp", "allreduce, auto"})
    void afterAStackOverflowNoValueIsWrongAndNoThreadOrRankHangs(String kind, String transport) throws Exception {
        try (Run run = Run.start(2, Overflowing.class, "-Xss256k", "--transport=" + transport, kind)) {
            run.await("both ranks' outcomes", () -> run.out().lines().count() == 2 || !run.process.isAlive());
            assertThat(run.err()).doesNotContain("AssertionError");
            assertThat(run.out())
                    .containsAnyOf(
                            "consistent\nconsistent", "broken: rank 0 can communicate no more", "broken: rank 1");
        }
    }

    private static final class Heap {
        static volatile Object[] kept;

        static void leak() {
            while (true) {
                kept = new Object[] {kept};
            }
        }

        static void fill() {
            try {
                leak();
            } catch (OutOfMemoryError e) {
                // That is the aim.
            }
        }
    }

    /** Rank 0 receives with a full heap, frees it, and receives again. */
    static final class Squeezed {
        public static void main(String[] args) {
            Mpj.run(world -> {
                int[] cell = new int[1];
                Buf<int[]> buf = Buf.of(cell);
                world.barrier();
                if (world.rank() == 1) {
                    world.recv(buf, 0, 1);
                    for (cell[0] = 1; cell[0] <= 2; cell[0]++) {
                        world.send(buf, 0, 0);
                    }
                    return;
                }
                world.send(buf, 1, 1);
                world.recv(buf, 1, 0);
                Heap.fill();
                try {
                    world.recv(buf, 1, 0);
                    Heap.kept = null;
                } catch (OutOfMemoryError e) {
                    Heap.kept = null;
                    world.recv(buf, 1, 0);
                }
                System.out.println(cell[0]);
            });
        }
    }

    @Test
    void aReceiveThatRunsOutOfMemoryLosesNoMessageInSilence() throws Exception {
        Run run = Run.finish(2, Squeezed.class, "-Xmx16m");
        assertThat(run.out() + run.err())
                .containsAnyOf(
                        "2\n",
                        "rank 0 can communicate no more, since a call was cut short by java.lang.OutOfMemoryError");
    }

    /** Each rank has room for one large array, which it holds. Every call here needs a second one on some rank. */
    static final class NoRoomForACopy implements Codec<Boolean> {
        private final byte[] large = new byte[70 << 20];

        @Override
        public byte[] encode(Boolean isLarge) {
            return isLarge ? large : new byte[0];
        }

        @Override
        public Boolean decode(ByteBuffer bytes) {
            return bytes.hasRemaining();
        }

        public static void main(String[] args) {
            Mpj.run(world -> {
                NoRoomForACopy codec = new NoRoomForACopy();
                var objects = world.objects(codec);
                BinaryOperator<Boolean> largeAtTheTop = (left, right) -> world.rank() == 0;
                countFailures(world, "child", () -> objects.allreduce(world.rank() == 3, Boolean::logicalOr));
                countFailures(world, "allreduce", () -> objects.allreduce(false, largeAtTheTop));
                countFailures(world, "reduce", () -> objects.reduce(false, largeAtTheTop, 1));
                countFailures(
                        world,
                        "to itself",
                        () -> world.isend(Buf.of(codec.large), world.rank(), 0).await());
            });
        }

        private static void countFailures(Communicator world, String name, Runnable call) {
            int failed = 0;
            try {
                call.run();
            } catch (MpjException e) {
                failed = 1;
            }
            int failures = world.allreduce(failed, Op.SUM);
            if (world.rank() == 0) {
                System.out.println(name + ": " + failures);
            }
        }
    }

    @Test
    void aCallWithNoRoomForAMessageFailsAndTheJobGoesOn() throws Exception {
        Run run = Run.finish(4, NoRoomForACopy.class, "-Xmx128m");
        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out().lines()).containsExactly("child: 4", "allreduce: 3", "reduce: 1", "to itself: 4");
    }

    /** A rank fills its heap and keeps it so. A pool's thread would keep its JVM alive. */
    static final class Leaking {
        public static void main(String[] args) {
            Mpj.run(world -> {
                world.barrier();
                if (world.rank() == (args[0].equals("caught") ? 0 : 1)) {
                    Executors.newFixedThreadPool(1).submit(() -> 1).get();
                    switch (args[0]) {
                        case "main" -> Heap.leak();
                        case "threads" -> {
                            for (int i = 0; i < 4; i++) {
                                new Thread(Heap::leak).start();
                            }
                        }
                        default -> {
                            byte[] line = "full\n".getBytes(UTF_8);
                            Thread.sleep(1);
                            System.out.write(line, 0, 0);
                            Heap.fill();
                            Thread.sleep(3000); // the launcher asks every 2 s what a rank does, and gets no answer
                            System.out.write(line, 0, line.length);
                        }
                    }
                    Thread.sleep(120_000);
                }
                world.barrier();
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"main", "threads"})
    void aFullHeapEndsTheJobAndNamesTheRank(String where) throws Exception {
        Run run = Run.finish(2, Leaking.class, "-Xmx16m", where);
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("rank 1 threw java.lang.OutOfMemoryError");
    }

    @Test
    @Tag("slow")
    void aRankWithAFullHeapDoesNotOutliveAKilledLauncher() throws Exception {
        try (Run run = Run.start(1, Leaking.class, "-Xmx16m", "caught")) {
            run.awaitLines("full", 1);
            run.noteProcesses();
            run.process.destroyForcibly();
            run.awaitNoProcess(Run.PROMISE);
        }
    }
}
