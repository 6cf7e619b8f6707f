package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.mpj.suite.Failures.assertPeerFailed;
import static org.mpj.suite.Failures.assertRevoked;
import static org.mpj.suite.Failures.awaitFailed;
import static org.mpj.suite.Failures.kill;
import static org.mpj.suite.WindowSamples.until;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.PeerFailedException;
import org.mpj.RevokedException;
import org.mpj.rma.Window;
import org.mpj.suite.Failures.Waiters;
import org.mpj.testing.TestJob;

/** Windows in a job that tolerates failures. {@link WindowFailuresTest} has the death of a rank of another job. */
class WindowRecoveryTest {
    private static final int RANKS = 4;

    /** On two hosts, rank 1 shares memory with ranks 0 and 2, and rank 3 with none. */
    private static final int HOLDER = 1;

    static Stream<Route> routes() {
        return Stream.of(
                Route.MIXED,
                new Route(Wire.TCP.world(), false),
                new Route(Wire.MEMORY.world().with("mpj.shake", 1), false));
    }

    /** The holder has the lock of rank 0, and acts once the others wait for it in three ways. */
    private static void actOnWaiters(
            Route route, Set<Integer> victims, Consumer<Communicator> act, Class<? extends MpjException> expected) {
        Waiters waiters = new Waiters();
        Failures.run(route, RANKS, victims, world -> {
            Window<long[]> window = Window.allocate(world, Datatype.LONG, 1);
            Window.Lock held = world.rank() == HOLDER ? window.lock(0) : null;
            world.agree(true);
            if (held != null) {
                waiters.awaitBlocked(RANKS - 1);
                act.accept(world);
                assertClosesOrThrows(held, expected);
            } else {
                waiters.add(world);
                assertThatThrownBy(() -> {
                            switch (world.rank()) {
                                case 0 -> window.fence();
                                case 2 -> window.access(HOLDER).close();
                                default -> window.lock(0);
                            }
                        })
                        .isInstanceOf(expected);
            }
            assertThatThrownBy(() -> until(() -> window.getLong(HOLDER, 0) != 0))
                    .isInstanceOf(expected);
            assertThatThrownBy(window::fence).isInstanceOf(expected);
            Communicator rest = world.shrink(); // or a call might fail first for a target that has closed the window
            assertClosesOrThrows(window, expected);
            checkNewWindow(rest);
        });
    }

    private static void assertClosesOrThrows(AutoCloseable resource, Class<? extends MpjException> expected) {
        Throwable thrown = catchThrowable(resource::close);
        if (thrown != null) {
            assertThat(thrown).isInstanceOf(expected);
        }
    }

    private static void checkNewWindow(Communicator comm) {
        try (Window<long[]> window = Window.allocate(comm, Datatype.LONG, 1)) {
            window.getAndAdd(1, 0, 0);
            window.fence();
            assertThat(window.getLong(0, 0)).isEqualTo(comm.size());
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("routes")
    void aDeathEndsTheWaitsForALockAFenceAndAnExposure(Route route) {
        actOnWaiters(route, Set.of(HOLDER), world -> TestJob.killThisRank(), PeerFailedException.class);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("routes")
    void soDoesARevocation(Route route) {
        actOnWaiters(route, Set.of(), Communicator::revoke, RevokedException.class);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("routes")
    void aRevocationEndsWaitsForALockInSharedMemoryAndForAnAccess(Route route) {
        Waiters waiters = new Waiters();
        Failures.run(route, RANKS, Set.of(), world -> {
            try (Window<long[]> window = Window.allocate(world, Datatype.LONG, 1)) {
                if (world.rank() == HOLDER) {
                    window.lock(3);
                    window.lock(0);
                    world.agree(true);
                    waiters.awaitBlocked(RANKS - 1);
                    world.revoke();
                } else {
                    world.agree(true);
                    waiters.add(world);
                    assertRevoked(() -> {
                        switch (world.rank()) {
                            case 0 -> window.expose(HOLDER).close();
                            case 2 -> window.lockShared(0);
                            default -> window.lock(3);
                        }
                    });
                }
                world.agree(true); // as in actOnWaiters
            }
        });
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("routes")
    void aRevocationEndsALoopThatReadsAValue(Route route) {
        CountDownLatch reading = new CountDownLatch(RANKS - 1);
        Failures.run(route, RANKS, Set.of(), world -> {
            try (Window<long[]> window = Window.allocate(world, Datatype.LONG, 1)) {
                if (world.rank() == HOLDER) {
                    reading.await();
                    world.revoke();
                } else {
                    window.getLong(0, 0);
                    window.getLong(world.rank(), 0);
                    reading.countDown();
                    assertRevoked(() -> {
                        while (window.getLong(world.rank() == 2 ? 2 : 0, 0) == 0 && !Thread.interrupted()) {
                            Thread.onSpinWait();
                        }
                    });
                }
                world.agree(true); // as in actOnWaiters
            }
        });
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("routes")
    void aRevocationEndsAClose(Route route) {
        Waiters waiters = new Waiters();
        Failures.run(route, RANKS, Set.of(), world -> {
            Window<long[]> window = Window.allocate(world, Datatype.LONG, 1);
            world.agree(true);
            if (world.rank() == HOLDER) {
                waiters.awaitBlocked(RANKS - 1);
                world.revoke();
            } else {
                waiters.add(world);
                assertClosesOrThrows(window, RevokedException.class);
                assertThatThrownBy(window::fence).isInstanceOf(IllegalStateException.class);
            }
            assertThat(world.agree(true)).isTrue();
        });
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("routes")
    void theSurvivorsPartsAndLocksStayInUse(Route route) {
        for (int victim : new int[] {HOLDER, RANKS - 1}) {
            Failures.run(route, RANKS, Set.of(victim), world -> {
                Window<long[]> window = Window.allocate(world, Datatype.LONG, 1);
                window.getAndAdd(1, 0, 0);
                kill(world, victim);
                awaitFailed(world, 1);
                assertPeerFailed(victim, () -> window.putLong(1, victim, 0));
                try (Window.Lock unused = window.lock(0)) {
                    window.putLong(window.getLong(0, 0) + 10, 0, 0);
                }
                Communicator rest = world.shrink();
                assertThat(window.getLong(0, 0)).isEqualTo(34);
                rest.barrier();
                assertClosesOrThrows(window, PeerFailedException.class);
            });
        }
    }

    /** Whatever the victim is doing, the others count on under a lock, or hear of the death. None of them closes the window. */
    @Tag("slow")
    @EveryRoute
    void aDeathAtAnyPointLeavesNoRankWaiting(Route route) {
        for (int seed = 0; seed < Integer.getInteger("suite.seeds", 3); seed++) {
            AtomicInteger survivors = new AtomicInteger();
            TestJob.of(RANKS)
                    .hosts(route.twoHosts() ? 2 : 1)
                    .transport(List.of(route.setup().wire().newProvider()))
                    .kill(TestJob.ANY_RANK)
                    .killWithin(120)
                    .seed(seed)
                    .run(world -> {
                        world.job().tolerateFailures();
                        try {
                            countForEver(world);
                        } catch (PeerFailedException | RevokedException e) {
                            world.revoke();
                        }
                        checkNewWindow(world.shrink());
                        survivors.incrementAndGet();
                    });
            assertThat(survivors).hasValue(RANKS - 1);
        }
    }

    private static void countForEver(Communicator world) {
        Window<long[]> window = Window.allocate(world, Datatype.LONG, 1);
        for (int round = 0; ; round++) {
            int target = round % RANKS;
            try (Window.Lock unused = window.lock(target)) {
                window.putLong(window.getLong(target, 0) + 1, target, 0);
            }
            window.fence();
            assertThat(window.getLong(target, 0)).isEqualTo(RANKS * (1L + round / RANKS));
        }
    }
}
