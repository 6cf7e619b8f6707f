package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;
import static org.mpj.suite.Samples.NOTHING;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.mpj.Buf;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.TypeMismatchException;
import org.mpj.rma.Window;
import org.mpj.suite.WindowSamples.Background;

/** How a window ends, and what it leaves behind. */
class WindowClosingTest {
    @ParameterizedTest
    @EnumSource(Opening.class)
    void aSecondCloseDoesNothingAndOtherCallsThrow(Opening opening) {
        Route.MIXED.run(3, comm -> {
            Window<int[]> window = opening.open(comm, Datatype.INT, 1);
            int next = (comm.rank() + 1) % 3;
            window.putInt(1, next, 0);
            Window.Lock lock = window.lock(next);
            window.close();
            window.close();
            lock.close();
            Buf<int[]> one = Samples.of(1);
            List<ThrowingCallable> calls = List.of(
                    () -> window.put(one, next, 0),
                    () -> window.iget(one, next, 0),
                    () -> window.accumulate(one, next, 0, Op.SUM),
                    () -> window.getInt(next, 0),
                    () -> window.getAndAdd(1, next, 0),
                    () -> window.lock(next),
                    () -> window.attach(one, 5),
                    window::expose,
                    window::access,
                    window::local,
                    window::flush,
                    window::fence);
            calls.forEach(call -> assertThatThrownBy(call)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageEndingWith("the window has been closed"));
        });
    }

    @Test
    void anAllocatedPartIsUselessOnceAllHaveClosed() {
        Wire.SHM.world().run(2, comm -> {
            Window<int[]> window = Window.allocate(comm, Datatype.INT, 1);
            Buf<int[]> part = window.local();
            window.close();
            WindowSamples.until(() -> catchThrowable(part::pack) != null);
            assertThatThrownBy(part::pack).hasMessageContaining("a window that has been closed");
        });
    }

    @EveryRoute
    void aRankThatClosesEarlyLetsGoOfItsLocksAndIsStillServed(Route route) {
        route.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 1)) {
                if (comm.rank() == 0) {
                    window.lock(0);
                    window.iput(Samples.of(7), 2, 0);
                    window.close();
                    comm.barrier();
                    return;
                }
                comm.barrier();
                assertThat(window.getInt(2, 0)).isEqualTo(7);
                for (int round = 0; round < 20; round++) {
                    try (Window.Lock unused = window.lock(0)) {
                        window.putInt(window.getInt(0, 0) + 1, 0, 0);
                    }
                }
                WindowSamples.until(() -> window.getInt(0, 0) == 40);
            }
        });
    }

    @EveryWire
    void afterCloseTheProgramsMemoryHoldsAllWrites(Wire wire) {
        wire.world().run(2, comm -> {
            int[] mine = new int[300_000];
            try (Window<int[]> window = Window.over(comm, Buf.of(mine))) {
                window.iput(Buf.of(Samples.ints(mine.length, comm.rank())), 1 - comm.rank(), 0);
            }
            Samples.assertSame(mine, Samples.ints(mine.length, 1 - comm.rank()));
        });
    }

    @Test
    void closingEndsAnotherThreadsWaitForALock() {
        Route.MIXED.run(3, comm -> {
            Window<int[]> window = Window.allocate(comm, Datatype.INT, 1);
            if (comm.rank() == 0) {
                window.lock(0);
            }
            comm.barrier();
            if (comm.rank() != 0) {
                Background waiter = Background.queued(window, 0, () -> window.lock(0));
                window.close();
                assertThatThrownBy(waiter::join).hasMessageEndingWith("the window has been closed");
            }
            comm.barrier();
        });
    }

    /** The first ranks end at once, and the last goes on using their parts. */
    @EveryRoute
    void windowsThatAreLeftOpenServeUntilAllRanksEnd(Route route) {
        int[] own = new int[1];
        route.run(3, comm -> {
            Window<int[]> allocated = Window.allocate(comm, Datatype.INT, 1);
            Window<int[]> over = Window.over(comm, Buf.of(comm.rank() == 0 ? own : new int[0]));
            for (int round = 0; round < (comm.rank() == 2 ? 100 : 0); round++) {
                assertThat(allocated.getAndAdd(1, 1, 0)).isEqualTo(round);
                over.iaccumulate(Samples.of(1), 0, 0, Op.SUM);
            }
        });
        assertThat(own).containsExactly(100);
    }

    @ParameterizedTest
    @CsvSource({
        "ALLOCATE, close",
        "ALLOCATE, fence",
        "ALLOCATE, barrier",
        "ALLOCATE, access",
        "ALLOCATE, poll",
        "OVER, close",
        "OVER, fence",
        "OVER, barrier",
        "OVER, access"
    })
    @Execution(CONCURRENT)
    @EnabledOnOs(OS.LINUX)
    void anExceptionInsideTryWithResourcesEndsTheJob(Opening opening, String othersCall) {
        IllegalStateException boom = new IllegalStateException("boom");
        assertThatThrownBy(() -> Route.MIXED.run(3, comm -> {
                    try (Window<int[]> window = opening.open(comm, Datatype.INT, 1)) {
                        if (comm.rank() == 1) {
                            throw boom;
                        }
                        switch (othersCall) {
                            case "fence" -> window.fence();
                            case "barrier" -> comm.barrier();
                            case "access" -> window.access(1);
                            case "poll" -> WindowSamples.until(() -> window.getInt(1, 0) != 0);
                            default -> {}
                        }
                    }
                }))
                .isSameAs(boom);
    }

    @ParameterizedTest
    @EnumSource(names = {"ALLOCATE", "OVER"})
    void aFenceAgainstACloseSaysSo(Opening opening) {
        Route.MIXED.run(2, comm -> {
            Window<int[]> window = opening.open(comm, Datatype.INT, 1);
            if (comm.rank() == 0) {
                assertThatThrownBy(window::fence)
                        .isInstanceOf(TypeMismatchException.class)
                        .hasMessageContaining("another rank closes the window in place of this call");
            }
            // A close that waits may report the same mix-up.
            Throwable unused = catchThrowable(window::close);
        });
    }

    @Test
    void manyWindowsLeaveNoThreadDescriptorOrMapping(@TempDir Path directory) {
        assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")));
        Route.MIXED.with("mpj.shm.directory", directory).run(3, comm -> {
            comm.alltoall(Buf.of(new int[3]), Buf.of(new int[3]));
            comm.barrier();
            long descriptors = descriptorsIn(directory);
            long files = mappedFilesIn(directory);
            int threads = Thread.activeCount();
            comm.barrier();
            for (int round = 0; round < 60; round++) {
                try (Window<int[]> window = Opening.values()[round % 3].open(comm, Datatype.INT, 1);
                        Window.Lock unused = window.lock(0)) {
                    window.getAndAdd(1, 0, 0);
                }
            }
            comm.barrier();
            WindowSamples.until(() -> descriptorsIn(directory) <= descriptors);
            // The threads that complete futures are a pool, which ends with the rank.
            assertThat(Thread.activeCount()).isLessThan(threads + 10);
            if (comm.rank() == 0) {
                WindowSamples.until(() -> {
                    System.gc();
                    return mappedFilesIn(directory) <= files;
                });
            }
            comm.barrier();
            Window.allocate(comm, Datatype.INT, 1);
        });
        assertThat(descriptorsIn(directory)).isZero();
        assertThat(directory).isEmptyDirectory();
    }

    private static long descriptorsIn(Path directory) {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return descriptors
                    .filter(descriptor -> leadsTo(descriptor, directory))
                    .count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean leadsTo(Path descriptor, Path directory) {
        try {
            return Files.readSymbolicLink(descriptor).startsWith(directory.toRealPath());
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    private static long mappedFilesIn(Path directory) {
        try (Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"))) {
            String name = directory.toRealPath().toString();
            return mappings.filter(line -> line.contains(name))
                    .map(line -> line.substring(line.indexOf(name)))
                    .distinct()
                    .count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @EveryWire
    void aRankThatLeavesTheJobStillServesAWindowThatItHasClosed(Wire wire) {
        wire.world().run(2, comm -> {
            Window<int[]> window = Window.allocate(comm, Datatype.INT, 1);
            if (comm.rank() == 0) {
                window.close();
                comm.send(NOTHING, 1, 0);
            } else {
                comm.recv(NOTHING, 0, 0);
                for (int round = 0; round < 200; round++) {
                    assertThat(window.getAndAdd(1, 0, 0)).isEqualTo(round);
                }
                window.close();
            }
            comm.job().close();
        });
    }

    @EveryWire
    void aRankThatLeavesTheJobWithAnOpenWindowFailsItsCallers(Wire wire) {
        wire.world().run(2, comm -> {
            Window<int[]> window = Window.allocate(comm, Datatype.INT, 1);
            if (comm.rank() == 0) {
                window.lock(1);
                comm.barrier();
                comm.job().close();
                assertThatThrownBy(() -> window.getInt(1, 0)).hasMessageEndingWith("this rank has left the job");
            } else {
                comm.barrier();
                assertThatThrownBy(() -> window.lock(1)).isInstanceOf(PeerFailedException.class);
                assertThatThrownBy(() -> window.getInt(0, 0)).isInstanceOf(PeerFailedException.class);
            }
        });
    }

    @Test
    void aLockOrAnAccessMayOutliveItsWindow() {
        Wire.MEMORY.world().run(1, comm -> {
            Window<int[]> window = Window.over(comm, Samples.of(0));
            Window.Exposure unused = window.expose(0);
            Window.Access access = window.access(0);
            Window.Lock lock = window.lock(0);
            window.close();
            assertThatCode(lock::close).doesNotThrowAnyException();
            assertThatCode(access::close).doesNotThrowAnyException();
        });
    }
}
