package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.suite.Samples.NOTHING;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.rma.Window;
import org.mpj.testing.MpjTest;

/** Strict mode reports two puts that nothing orders, and no others. */
class WindowStrictTest {
    private interface Puts {
        void make(Communicator comm, Window<int[]> window) throws Exception;
    }

    private static void betweenFences(Puts puts) {
        Route.MIXED.with("mpj.strict", true).run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 8)) {
                window.fence();
                puts.make(comm, window);
                window.fence();
            }
        });
    }

    @MpjTest(
            ranks = {1, 3},
            strict = true,
            seeds = 1)
    void aSoundProgramMayDropItsRequests(Communicator world) {
        int next = (world.rank() + 1) % world.size();
        for (Opening opening : Opening.values()) {
            try (Window<int[]> window = opening.open(world, Datatype.INT, 2)) {
                int[] seen = new int[1];
                window.iput(Samples.of(5), next, 0);
                window.iaccumulate(Samples.of(1), 0, 1, Op.SUM);
                window.fence();
                try (Window.Exposure unusedExposure = window.expose((world.rank() + world.size() - 1) % world.size());
                        Window.Access unused = window.access(next)) {
                    window.iget(Buf.of(seen), next, 0);
                }
                assertThat(seen).containsExactly(5);
                assertThat(window.getInt(0, 1)).isEqualTo(world.size());
                window.iput(Samples.of(6), next, 0);
            }
        }
        Window.allocate(world, Datatype.INT, 1).iput(Samples.of(1), next, 0);
    }

    @EveryRoute
    void conflictingPutsFailTheFenceOnAllRanks(Route route) {
        route.with("mpj.strict", true).run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 8)) {
                if (comm.rank() == 0) {
                    window.iput(Samples.of(1, 2, 3), 1, 1, Datatype.INT.vector(3, 1, 2));
                    window.flush();
                } else if (comm.rank() == 2) {
                    window.putInt(4, 1, 4);
                    window.putInt(4, 1, 5);
                }
                assertThatThrownBy(window::fence)
                        .isInstanceOf(MpjException.class)
                        .hasMessageContainingAll(
                                "conflicting puts",
                                "rank 0 at WindowStrictTest.java:",
                                "rank 2 at WindowStrictTest.java:",
                                "element 5 of rank 1");
                window.fence();
            }
        });
    }

    @Test
    void aConflictIsFoundRightAfterAnother() {
        betweenFences((comm, window) -> {
            for (int round = 0; round < 2; round++) {
                window.putInt(comm.rank(), 0, 0);
                assertThatThrownBy(window::fence).hasMessageContaining("conflicting puts");
            }
        });
    }

    @Test
    void putsThatInterleaveOrRepeatTheirOwnDoNotConflict() {
        betweenFences((comm, window) -> {
            window.put(Samples.of(1, 2), 0, comm.rank(), Datatype.INT.vector(2, 1, 3));
            window.putInt(3, 0, comm.rank());
            window.putInt(3, comm.rank(), 7);
            window.accumulate(Samples.of(1), 0, 6, Op.REPLACE);
        });
    }

    @Test
    void putsInTurnsBetweenFencesAreOrdered() {
        betweenFences((comm, window) -> {
            for (int turn = 0; turn < 3; turn++) {
                if (comm.rank() == turn) {
                    window.putInt(turn, 0, 0);
                }
                window.fence();
            }
        });
    }

    @Test
    void soAreThoseUnderALock() {
        betweenFences((comm, window) -> {
            try (Window.Lock unused = window.lock(0)) {
                window.iput(Samples.of(comm.rank()), 0, 0);
            }
        });
    }

    @Test
    void soAreThoseWithAMessageOrACollectiveBetweenThem() {
        betweenFences((comm, window) -> {
            comm.recv(NOTHING, comm.rank() == 0 ? Comm.PROC_NULL : comm.rank() - 1, 0);
            window.putInt(comm.rank(), 0, 0);
            comm.send(NOTHING, comm.rank() == 2 ? Comm.PROC_NULL : comm.rank() + 1, 0);
        });
        betweenFences((comm, window) -> {
            if (comm.rank() == 0) {
                window.putInt(1, 0, 0);
            }
            comm.barrier();
            if (comm.rank() == 1) {
                window.putInt(2, 0, 0);
            }
        });
    }

    @Test
    void evenIfTheReceiveBeganBeforeTheFence() {
        betweenFences((comm, window) -> {
            CompletableFuture<?> told = comm.irecv(NOTHING, comm.rank() == 1 ? 0 : Comm.PROC_NULL, 0)
                    .toFuture();
            window.fence();
            told.get();
            if (comm.rank() < 2) {
                window.putInt(comm.rank(), 0, 0);
            }
            if (comm.rank() == 0) {
                comm.send(NOTHING, 1, 0);
            }
        });
    }

    @Test
    void soAreThoseWithAFlagBetweenThem() {
        betweenFences((comm, window) -> {
            WindowSamples.until(() -> window.getInt(0, 1) == comm.rank());
            window.put(Samples.of(comm.rank()), 0, 0);
            window.putInt(comm.rank() + 1, 0, 1);
        });
    }

    @Test
    void evenIfThePutIsItsOwnFlag() {
        betweenFences((comm, window) -> {
            WindowSamples.until(() -> window.getInt(0, 0) == comm.rank());
            window.putInt(comm.rank() + 1, 0, 0);
        });
    }
}
