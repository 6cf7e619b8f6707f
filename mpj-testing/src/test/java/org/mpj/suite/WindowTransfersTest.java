package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.suite.WindowSamples.PAIR;
import static org.mpj.suite.WindowSamples.random;
import static org.mpj.suite.WindowSamples.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Job;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.Request;
import org.mpj.rma.Window;

/** Puts and gets, on every kind of window, element and memory. */
class WindowTransfersTest {
    @EveryRoute
    void everyElementTravelsInEveryKindOfWindow(Route route) {
        List<Datatype<?>> types = new ArrayList<>(WindowSamples.BASIC_TYPES);
        types.addAll(List.of(Datatype.COMPLEX, Datatype.FLOAT_COMPLEX, PAIR, Datatype.INT.vector(2, 1, 2)));
        route.run(3, comm -> {
            for (int i = 0; i < types.size(); i++) {
                // Only over shared memory do the ways differ in more than their storage.
                for (Opening opening :
                        route.twoHosts() ? List.of(Opening.values()) : List.of(Opening.values()[i % 3])) {
                    putToAllAndGetFromAll(comm, opening, types.get(i));
                }
            }
        });
    }

    private static <A> void putToAllAndGetFromAll(Communicator comm, Opening opening, Datatype<A> type) {
        int each = 5;
        try (Window<A> window = opening.open(comm, type, each * comm.size())) {
            for (int target = 0; target < comm.size(); target++) {
                window.put(random(type, each, 10L * comm.rank() + target), target, (long) each * comm.rank());
            }
            window.fence();
            for (int target = 0; target < comm.size(); target++) {
                Buf<A> all = Opening.zeros(type, each * comm.size());
                window.get(all, target, 0);
                for (int origin = 0; origin < comm.size(); origin++) {
                    assertThat(all.slice((long) each * origin, each).pack())
                            .as("%s of %s", opening, type)
                            .isEqualTo(random(type, each, 10L * origin + target).pack());
                }
            }
        }
    }

    @Test
    void singleValuesKeepAllTheirBits() {
        Route.MIXED.run(3, comm -> {
            try (Window<byte[]> bytes = Window.allocate(comm, Datatype.BYTE, 3);
                    Window<boolean[]> booleans = Window.allocate(comm, Datatype.BOOLEAN, 3);
                    Window<char[]> chars = Window.allocate(comm, Datatype.CHAR, 3);
                    Window<short[]> shorts = Window.allocate(comm, Datatype.SHORT, 3);
                    Window<int[]> ints = Window.allocate(comm, Datatype.INT, 3);
                    Window<long[]> longs = Window.allocate(comm, Datatype.LONG, 3);
                    Window<float[]> floats = Window.allocate(comm, Datatype.FLOAT, 3);
                    Window<double[]> doubles = Window.allocate(comm, Datatype.DOUBLE, 3)) {
                int mine = comm.rank();
                for (int target = 0; target < 3; target++) {
                    bytes.putByte((byte) (-1 - mine), target, mine);
                    booleans.putBoolean(mine != 1, target, mine);
                    chars.putChar((char) (0xfe00 + mine), target, mine);
                    shorts.putShort((short) (-300 - mine), target, mine);
                    ints.putInt(Integer.MIN_VALUE + mine, target, mine);
                    longs.putLong(Long.MIN_VALUE + mine, target, mine);
                    floats.putFloat(-1.5f * mine, target, mine);
                    doubles.putDouble(-Math.PI * mine, target, mine);
                }
                comm.barrier();
                for (int target = 0; target < 3; target++) {
                    for (int at = 0; at < 3; at++) {
                        assertThat(List.<Object>of(
                                        bytes.getByte(target, at),
                                        booleans.getBoolean(target, at),
                                        chars.getChar(target, at),
                                        shorts.getShort(target, at),
                                        ints.getInt(target, at),
                                        longs.getLong(target, at),
                                        floats.getFloat(target, at),
                                        doubles.getDouble(target, at)))
                                .containsExactly(
                                        (byte) (-1 - at),
                                        at != 1,
                                        (char) (0xfe00 + at),
                                        (short) (-300 - at),
                                        Integer.MIN_VALUE + at,
                                        Long.MIN_VALUE + at,
                                        -1.5f * at,
                                        -Math.PI * at);
                    }
                }
                assertThat(shorts.local().pack())
                        .isEqualTo(Buf.of(new short[] {-300, -301, -302}).pack());
            }
        });
    }

    @EverySetup
    void partsMayDifferInCountOrBeEmpty(Setup setup) {
        setup.run(3, comm -> {
            for (Opening opening : List.of(Opening.ALLOCATE, Opening.OVER)) {
                try (Window<int[]> window = opening.open(comm, Datatype.INT, 2 * comm.rank())) {
                    assertThat(IntStream.range(0, 3).mapToLong(window::count)).containsExactly(0L, 2L, 4L);
                    assertThat(window.local().count()).isEqualTo(2L * comm.rank());
                    window.put(Samples.of(), 0, 0);
                    window.get(Samples.of(), 2, 4);
                    window.lock(0).close();
                    window.put(Samples.of(comm.rank() + 1), 2, comm.rank() + 1);
                    window.fence();
                    assertThat(read(window, 1, 2)).containsExactly(0, 0);
                    assertThat(read(window, 2, 4)).containsExactly(0, 1, 2, 3);
                }
            }
        });
    }

    @Test
    void onlyAllocatedPartsOfTheSameHostAreShared() {
        Route.MIXED.run(3, comm -> {
            for (Opening opening : Opening.values()) {
                try (Window<int[]> window = opening.open(comm, Datatype.INT, 1)) {
                    for (int rank = 0; rank < 3; rank++) {
                        assertThat(window.isShared(rank))
                                .isEqualTo(opening == Opening.ALLOCATE && rank / 2 == comm.rank() / 2);
                    }
                }
            }
        });
    }

    @Test
    void aWindowLiesOverSlicesNestedArraysAndBuffers() {
        Wire.MEMORY.world().run(2, comm -> {
            int[] around = new int[16];
            List<Buf<int[]>> memories = List.of(
                    Buf.of(around).slice(3, 12),
                    Buf.of(new int[3][4]),
                    Buf.of(new int[2][2][3]),
                    Buf.of(new int[4][4]).slice(2, 12),
                    Buf.of(IntBuffer.allocate(14).position(2)),
                    Buf.of(ByteBuffer.allocateDirect(48).asIntBuffer()),
                    Buf.of(ByteBuffer.allocate(48).order(ByteOrder.BIG_ENDIAN)).asAll(Datatype.INT),
                    Buf.of(ByteBuffer.allocateDirect(49)
                                    .order(ByteOrder.LITTLE_ENDIAN)
                                    .position(1))
                            .asAll(Datatype.INT));
            int[] expected = {0, 0, 1, 2, 13, 4, 25, 6, 0, 0, 7, 9};
            for (Buf<int[]> memory : memories) {
                try (Window<int[]> window = Window.over(comm, memory)) {
                    int peer = 1 - comm.rank();
                    window.put(Samples.of(1, 2, 3, 4, 5, 6), peer, 2);
                    window.accumulate(Samples.of(10, 20), peer, 4, Op.SUM, Datatype.INT.vector(2, 1, 2));
                    assertThat(window.getAndAdd(7, peer, 10)).isZero();
                    assertThat(window.compareAndExchange(0, 9, peer, 11)).isZero();
                    assertThat(read(window, peer, 12)).as("%s", memory).isEqualTo(expected);
                }
                assertThat(memory.pack()).isEqualTo(Buf.of(expected).pack());
            }
            assertThat(around).containsExactly(0, 0, 0, 0, 0, 1, 2, 13, 4, 25, 6, 0, 0, 7, 9, 0);
        });
    }

    @Test
    void theDataMayBeABoxOrASelection() {
        Route.MIXED.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 4)) {
                int next = (comm.rank() + 1) % 3;
                int[][] grid = {{1, 2, 3}, {4, 5, 6}};
                window.put(Buf.of(grid).box(new int[] {0, 1}, new int[] {2, 2}), next, 0);
                int[] into = new int[5];
                window.get(Buf.of(into).select(4, 0, 3, 1), next, 0);
                assertThat(into).containsExactly(3, 6, 0, 5, 2);
            }
        });
    }

    @Test
    void readOnlyMemoryServesReadsAndRefusesWrites() {
        Wire.MEMORY.world().run(2, comm -> {
            try (Window<int[]> window =
                    Window.over(comm, Buf.of(IntBuffer.wrap(new int[] {4, 5}).asReadOnlyBuffer()))) {
                for (int rank = 0; rank < 2; rank++) {
                    int target = rank;
                    List<ThrowingCallable> writes = List.of(
                            () -> window.put(Samples.of(1), target, 0),
                            () -> window.accumulate(Samples.of(1), target, 0, Op.SUM),
                            () -> window.compareAndExchange(4, 1, target, 0));
                    writes.forEach(write -> assertThatThrownBy(write)
                            .hasMessageContaining("read-only")
                            .hasMessageNotContaining("org.mpj.internal"));
                    int[] old = new int[2];
                    window.getAndAccumulate(Buf.of(old), Buf.of(old), target, 0, Op.NO_OP);
                    assertThat(old).containsExactly(4, 5);
                    assertThat(read(window, target, 2)).containsExactly(4, 5);
                }
            }
        });
    }

    @Test
    void aCallToProcNullDoesNothing() {
        Wire.SHM.world().run(2, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 1)) {
                int[] seven = {7};
                Buf<int[]> buf = Buf.of(seven);
                window.put(buf, Comm.PROC_NULL, -1);
                window.get(buf, Comm.PROC_NULL, 99);
                window.accumulate(buf, Comm.PROC_NULL, 0, Op.REPLACE);
                window.getAndAccumulate(buf, buf, Comm.PROC_NULL, 0, Op.SUM);
                window.compareAndExchange(buf, buf, buf, Comm.PROC_NULL, 0);
                assertThat(Request.testAll(window.iput(buf, Comm.PROC_NULL, 0), window.iget(buf, Comm.PROC_NULL, 0)))
                        .isTrue();
                window.flush(Comm.PROC_NULL);
                window.putInt(7, Comm.PROC_NULL, 0);
                window.expose(Comm.PROC_NULL).close();
                window.access(Comm.PROC_NULL).close();
                window.fence();
                assertThat(seven).containsExactly(7);
                assertThat(window.getInt(comm.rank(), 0)).isZero();
            }
        });
    }

    @ParameterizedTest
    @EnumSource(Opening.class)
    void aProgramThatNobodyLaunchedHasWindowsToo(Opening opening) {
        try (Job job = Mpj.init();
                Window<int[]> window = opening.open(job.world(), Datatype.INT, 2)) {
            try (Window.Lock unused = window.lock(0)) {
                window.iput(Samples.of(3, 4), 0, 0).await();
            }
            window.fence();
            assertThat(window.getAndAdd(1, 0, 1)).isEqualTo(4);
            assertThat(read(window, 0, 2)).containsExactly(3, 5);
        }
    }

    /** Rank 0 makes a communicator more than the others, so the ranks know each window by different ids. */
    @EveryRoute
    void manyWindowsOnSplitCommunicatorsStayApart(Route route) {
        route.run(4, comm -> {
            if (comm.rank() == 0) {
                comm.job().self().dup();
            }
            List<Window<int[]>> windows = new ArrayList<>();
            try (Communicator half = comm.split(comm.rank() % 2, -comm.rank())) {
                for (int i = 0; i < 12; i++) {
                    windows.add(Opening.values()[i % 3].open(half, Datatype.INT, 1));
                }
            }
            int self = 1 - comm.rank() / 2;
            for (int i = 0; i < windows.size(); i++) {
                windows.get(i).iput(Samples.of(100 * comm.rank() + i), 1 - self, 0);
            }
            for (int i = 0; i < windows.size(); i++) {
                windows.get(i).fence();
                assertThat(windows.get(i).getInt(self, 0)).isEqualTo(100 * (comm.rank() ^ 2) + i);
                windows.get(i).close();
            }
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"ALLOCATE", "OVER"})
    void theDataMayOverlapItsTarget(Opening opening) {
        int count = 100_000;
        Wire.SHM.world().run(1, comm -> {
            try (Window<int[]> window = opening.open(comm, Datatype.INT, count + 3)) {
                int[] model = Samples.ints(count + 3, 1);
                window.put(Buf.of(model), 0, 0);
                Buf<int[]> low = window.local().slice(0, count);
                Buf<int[]> high = window.local().slice(3, count);

                window.put(low, 0, 3);
                System.arraycopy(model, 0, model, 3, count);
                Samples.assertSame(read(window, 0, count + 3), model);

                window.get(high, 0, 1);
                System.arraycopy(model, 1, model, 3, count);
                Samples.assertSame(read(window, 0, count + 3), model);

                window.accumulate(low, 0, 3, Op.SUM);
                for (int i = count - 1; i >= 0; i--) {
                    model[i + 3] += model[i];
                }
                Samples.assertSame(read(window, 0, count + 3), model);

                window.getAndAccumulate(high, high, 0, 0, Op.NO_OP);
                System.arraycopy(model, 0, model, 3, count);
                Samples.assertSame(read(window, 0, count + 3), model);
            }
        });
    }

    @Test
    void twoWindowsMayLieOverTheSameMemory() {
        Route.MIXED.run(3, comm -> {
            try (Window<int[]> whole = Window.allocate(comm, Datatype.INT, 4);
                    Window<int[]> tail = Window.over(comm, whole.local().from(2))) {
                int next = (comm.rank() + 1) % 3;
                tail.put(Samples.of(8, 9), next, 0);
                whole.putInt(7, next, 2);
                assertThat(read(whole, next, 4)).containsExactly(0, 0, 7, 9);
                assertThat(read(tail, next, 2)).containsExactly(7, 9);
            }
        });
    }

    @EveryRoute
    void requestsCompleteByThemselvesOrWithAFlush(Route route) {
        route.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 3)) {
                int next = (comm.rank() + 1) % 3;
                Request put = window.iput(Samples.of(1, 2, 3), next, 0);
                WindowSamples.until(put::test);
                window.iaccumulate(Samples.of(10), next, 1, Op.SUM).toFuture().get();
                int[] old = new int[1];
                window.igetAndAccumulate(Samples.of(5), Buf.of(old), next, 2, Op.PROD)
                        .await();
                int[] all = new int[3];
                Request get = window.iget(Buf.of(all), next, 0);
                window.flush(next);
                assertThat(old).containsExactly(3);
                assertThat(all).containsExactly(1, 12, 15);
                assertThat(get.test()).isTrue();
                assertThat(get.cancel()).isFalse();
            }
        });
    }

    /** Each rank appends nodes of its own to one list. A node is its value and the offset of the next, and offsets name their rank. */
    @EveryRoute
    void aListGrowsThroughAttachedNodes(Route route) {
        int nodes = 8;
        long perRank = 1L << 40;
        route.run(3, comm -> {
            try (Window<long[]> window = Window.dynamic(comm, Datatype.LONG)) {
                if (comm.rank() == 0) {
                    window.attach(Buf.of(new long[2]), 0);
                }
                comm.barrier();
                long tail = 0;
                for (int i = 1; i <= nodes; i++) {
                    long node = perRank * comm.rank() + 2L * i;
                    window.attach(Buf.of(new long[] {i, 0}), node);
                    for (long next;
                            (next = window.compareAndExchange(0, node, (int) (tail / perRank), tail + 1)) != 0; ) {
                        tail = next;
                    }
                }
                window.fence();
                long sum = 0;
                for (long node = window.getLong(0, 1);
                        node != 0;
                        node = window.getLong((int) (node / perRank), node + 1)) {
                    sum += window.getLong((int) (node / perRank), node);
                }
                assertThat(sum).isEqualTo(3L * nodes * (nodes + 1) / 2);
            }
        });
    }

    @EveryRoute
    void theTargetIsServedWhileItComputesOrSleeps(Route route) {
        for (boolean sleeps : new boolean[] {false, true}) {
            CountDownLatch busy = new CountDownLatch(1);
            CountDownLatch served = new CountDownLatch(1);
            route.run(2, comm -> {
                try (Window<int[]> window =
                        (sleeps ? Opening.OVER : Opening.ALLOCATE).open(comm, Datatype.INT, 100_000)) {
                    if (comm.rank() == 0) {
                        busy.await();
                        try (Window.Lock unused = window.lock(1)) {
                            window.put(Buf.of(Samples.ints(100_000, 1)), 1, 0);
                            window.getAndAdd(0, 1, 0);
                            Samples.assertSame(read(window, 1, 100_000), Samples.ints(100_000, 1));
                        }
                        served.countDown();
                        return;
                    }
                    busy.countDown();
                    while (!sleeps
                            && served.getCount() > 0
                            && !Thread.currentThread().isInterrupted()) {
                        Thread.onSpinWait();
                    }
                    served.await();
                }
            });
        }
    }
}
