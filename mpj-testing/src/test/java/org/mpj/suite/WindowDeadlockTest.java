package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mpj.Datatype;
import org.mpj.DeadlockException;
import org.mpj.Mpj;
import org.mpj.rma.Window;

/** What a deadlock report says of windows. These tests mostly wait, and so run side by side. */
@Execution(CONCURRENT)
class WindowDeadlockTest {
    private static String report(Wire wire, Mpj.Body body) {
        Throwable thrown = catchThrowable(() -> wire.world().run(2, body));
        assertThat(thrown).isInstanceOf(DeadlockException.class);
        return thrown.getMessage();
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void aCycleOfLocks(Wire wire) {
        assumeTrue(wire.isSupported());
        String report = report(wire, comm -> {
            Window<int[]> window = Window.allocate(comm, Datatype.INT, 1);
            window.setName("accounts");
            window.lock(comm.rank());
            comm.barrier();
            window.lockShared(1 - comm.rank());
        });
        assertThat(report)
                .contains(
                        "rank 0: holds lock(target 0) on \"accounts\"",
                        "rank 0: lockShared(target 1) on \"accounts\" at WindowDeadlockTest.java:");
        if (wire == Wire.SHM) {
            assertThat(report).contains("each waits for the next: 0 -> 1 -> 0");
        }
    }

    @Test
    void anAccessWithoutAnExposure() {
        String report = report(Wire.MEMORY, comm -> {
            Window<int[]> window = Window.over(comm, Samples.of(0));
            if (comm.rank() == 0) {
                window.access(1);
            }
            window.fence();
        });
        assertThat(report)
                .containsPattern("rank 0: access\\(.*1.*\\) on \"world.window\" at WindowDeadlockTest.java:")
                .containsPattern("rank 1: fence.* on \"world.window\" at WindowDeadlockTest.java:");
    }

    @Test
    void aCloseThatOnlyOneRankCalls() {
        String report = report(Wire.MEMORY, comm -> {
            Window<int[]> window = Window.over(comm, Samples.of(0));
            if (comm.rank() == 0) {
                window.close();
            }
            comm.barrier();
        });
        assertThat(report).containsPattern("rank 0: close.* on \"world.window\" at WindowDeadlockTest.java:");
    }

    /** The loop lasts twice as long as a verdict takes, and none of its calls enters the engine. */
    @Test
    void aRankThatWorksInSharedMemoryUnderALockIsNotStuck() {
        Wire.SHM.world().run(2, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 1)) {
                if (comm.rank() == 0) {
                    try (Window.Lock unused = window.lock(0)) {
                        comm.barrier();
                        while (window.getAndAdd(1, 0, 0) < 16) {
                            Thread.sleep(100);
                        }
                    }
                } else {
                    comm.barrier();
                    window.lock(0).close();
                }
            }
        });
    }
}
