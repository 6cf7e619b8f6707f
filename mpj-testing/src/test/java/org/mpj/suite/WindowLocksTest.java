package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.suite.Samples.NOTHING;
import static org.mpj.suite.WindowSamples.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.mpj.Buf;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.rma.Window;
import org.mpj.suite.WindowSamples.Background;

/** Locks, and exposures with their accesses. */
class WindowLocksTest {
    /** Writers keep two elements equal, with plain calls. */
    @EveryRoute
    void aLockExcludesWritersAndReaders(Route route) {
        route.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 2)) {
                Samples.onThreads(2, thread -> {
                    for (int round = 0; round < 15; round++) {
                        try (Window.Lock unused = window.lock(0)) {
                            int next = window.getInt(0, 0) + 1;
                            window.putInt(next, 0, 0);
                            window.iput(Samples.of(next), 0, 1);
                        }
                        try (Window.Lock unused = window.lockShared(0)) {
                            assertThat(window.getInt(0, 0)).isEqualTo(window.getInt(0, 1));
                        }
                    }
                });
                window.fence();
                assertThat(read(window, 0, 2)).containsOnly(90);
            }
        });
    }

    @EveryRoute
    void allRanksHoldSharedLocksOnAllAtOnce(Route route) {
        route.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 0)) {
                List<Window.Lock> locks =
                        IntStream.range(0, 3).mapToObj(window::lockShared).toList();
                comm.barrier();
                locks.forEach(Window.Lock::close);
                window.lock(0).close();
            }
        });
    }

    @Test
    void aLockExcludesNoCallNoOtherTargetAndNoOtherWindow() {
        Route.MIXED.run(3, comm -> {
            try (Window<int[]> one = Window.allocate(comm, Datatype.INT, 1);
                    Window<int[]> other = Window.allocate(comm, Datatype.INT, 1);
                    Window.Lock unused = one.lock(comm.rank())) {
                comm.barrier();
                other.lock(0).close();
                one.getAndAdd(1, 0, 0);
                one.fence();
                assertThat(one.getInt(0, 0)).isEqualTo(3);
            }
        });
    }

    /** The first holder shares, so a reader that did not wait its turn would pass the writer before it. */
    @EveryRoute
    void locksAreGrantedInTheOrderOfArrival(Route route) {
        int[] askers = {2, 1, 0, 2, 1, 0};
        List<Integer> order = Collections.synchronizedList(new ArrayList<>());
        route.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 1)) {
                Window.Lock first = window.lockShared(0);
                List<Background> mine = new ArrayList<>();
                for (int i = 0; i < askers.length; i++) {
                    int turn = i;
                    comm.barrier();
                    if (askers[turn] == comm.rank()) {
                        mine.add(Background.queued(window, 0, () -> {
                            try (Window.Lock unused = turn % 2 == 0 ? window.lock(0) : window.lockShared(0)) {
                                order.add(turn);
                            }
                        }));
                    }
                }
                assertThat(order).isEmpty();
                comm.barrier();
                first.close();
                for (Background asker : mine) {
                    asker.join();
                }
            }
        });
        assertThat(order).containsExactly(0, 1, 2, 3, 4, 5);
    }

    @Test
    void aStreamOfReadersDoesNotStarveAWriter() {
        Route.MIXED.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 2)) {
                if (comm.rank() == 2) {
                    WindowSamples.until(() -> window.getInt(0, 1) > 100);
                    try (Window.Lock unused = window.lock(0)) {
                        window.putInt(1, 0, 0);
                    }
                    return;
                }
                Samples.onThreads(2, thread -> {
                    for (boolean written = false; !written; ) {
                        try (Window.Lock unused = window.lockShared(0)) {
                            window.getAndAdd(1, 0, 1);
                            written = window.getInt(0, 0) == 1;
                        }
                    }
                });
            }
        });
    }

    @Test
    void moreThreadsThanTheQueueHasRoomForTakeTurns() {
        Route.MIXED.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 1)) {
                Window.Lock gate = window.lockShared(0);
                comm.barrier();
                List<Background> threads = Stream.generate(() -> Background.start(() -> {
                            try (Window.Lock unused = window.lock(0)) {
                                window.putInt(window.getInt(0, 0) + 1, 0, 0);
                            }
                        }))
                        .limit(24)
                        .toList();
                WindowSamples.until(() -> threads.stream()
                                .filter(each -> each.isIn("Progress", "await"))
                                .count()
                        >= 15);
                comm.barrier();
                gate.close();
                for (Background thread : threads) {
                    thread.join();
                }
                window.fence();
                assertThat(window.getInt(0, 0)).isEqualTo(72);
            }
        });
    }

    private static void assertInterrupted(Window<int[]> window) {
        assertThatThrownBy(() -> window.lock(0))
                .isInstanceOf(MpjException.class)
                .hasMessageContainingAll("lock(target 0)", "interrupt");
        assertThat(Thread.interrupted()).isTrue();
    }

    @EveryRoute
    void anInterruptEndsTheWaitAndWithdrawsTheRequest(Route route) {
        route.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 1)) {
                try (Window.Lock unused = window.lockShared(0)) {
                    comm.barrier();
                    Background writer = Background.queued(window, 0, () -> {
                        assertInterrupted(window);
                        window.lockShared(0).close();
                    });
                    writer.thread().interrupt();
                    writer.join();
                    comm.barrier();
                }
                window.lock(0).close();
            }
        });
    }

    @Test
    void anInterruptAlsoEndsTheWaitOfASeventeenthThread() {
        Wire.MEMORY.world().run(1, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 1)) {
                Samples.onThreads(16, thread -> window.lockShared(0));
                Background writer = Background.start(() -> assertInterrupted(window));
                WindowSamples.until(() -> writer.isIn("LockSupport", "park") || writer.isIn("Progress", "await"));
                writer.thread().interrupt();
                writer.join();
            }
        });
    }

    @Test
    void aThreadCannotLockTwiceButAnyMayUnlockTwice() {
        Route.MIXED.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 1)) {
                Window.Lock first = window.lockShared(0);
                assertThatThrownBy(() -> window.lock(0))
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContaining("holds a lock on rank 0 already");
                assertThatThrownBy(() -> window.lockShared(0)).isInstanceOf(IllegalStateException.class);
                Samples.onThreads(2, thread -> first.close());
                try (Window.Lock unused = window.lock(0)) {
                    first.close();
                    assertThatThrownBy(() -> window.lock(0)).isInstanceOf(IllegalStateException.class);
                }
            }
        });
    }

    /** Each rank hands a lock on rank 0 on, after a long put to another rank. */
    @Test
    void closingALockCompletesTheCallsToEveryTarget() {
        int count = 300_000;
        Wire.TCP.world().run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, count);
                    Window.Lock unused = window.lock(0)) {
                int turn = (int) window.getAndAdd(1, 0, 0);
                assertThat(window.getInt(1, count - 1)).isEqualTo(turn);
                int[] data = new int[count];
                Arrays.fill(data, turn + 1);
                window.iput(Buf.of(data), 1, 0);
            }
        });
    }

    @EveryRoute
    void neighboursExposeAndAccessInRounds(Route route) {
        route.run(3, comm -> {
            int left = (comm.rank() + 2) % 3;
            int right = (comm.rank() + 1) % 3;
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 3)) {
                for (int round = 1; round <= 10; round++) {
                    window.put(Samples.of(-1, -1, -1), comm.rank(), 0);
                    try (Window.Exposure unusedExposure = window.expose(left, comm.rank(), right);
                            Window.Access unused = window.access(right, left, comm.rank())) {
                        for (int target = 0; target < 3; target++) {
                            window.iput(Samples.of(round), target, comm.rank());
                        }
                    }
                    assertThat(read(window, comm.rank(), 3)).containsOnly(round);
                }
            }
        });
    }

    @Test
    void anExposureEndsWithTheLastAccess() {
        Route.MIXED.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 1)) {
                window.access().close();
                assertThat(window.expose().test()).isTrue();
                for (int round = 1; round <= 2; round++) {
                    if (comm.rank() == 0) {
                        try (Window.Exposure exposure = window.expose(1, 2)) {
                            comm.recv(NOTHING, 1, 0);
                            assertThat(exposure.test()).isFalse();
                            comm.send(NOTHING, 2, 0);
                            WindowSamples.until(exposure::test);
                            assertThat(window.getInt(0, 0)).isEqualTo(2 * round);
                        }
                        continue;
                    }
                    Window.Access access = window.access(0);
                    if (comm.rank() == 2) {
                        comm.recv(NOTHING, 0, 0);
                    }
                    window.iaccumulate(Samples.of(1), 0, 0, Op.SUM);
                    access.close();
                    access.close();
                    if (comm.rank() == 1) {
                        comm.send(NOTHING, 0, 0);
                    }
                }
            }
        });
    }

    @Test
    void aRankMayAccessBeforeItExposes() {
        Route.MIXED.run(2, comm -> {
            int peer = 1 - comm.rank();
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 1)) {
                Window.Access early = comm.rank() == 0 ? window.access(peer) : null;
                try (Window.Exposure unusedExposure = window.expose(peer);
                        Window.Access unused = early != null ? early : window.access(peer)) {
                    window.iput(Samples.of(5 + peer), peer, 0);
                }
                assertThat(window.getInt(comm.rank(), 0)).isEqualTo(5 + comm.rank());
            }
        });
    }
}
