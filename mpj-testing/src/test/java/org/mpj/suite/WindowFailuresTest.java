package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;
import static org.mpj.suite.Samples.NOTHING;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.parallel.Execution;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.Port;
import org.mpj.rma.Window;
import org.mpj.spi.TransportProvider;
import org.mpj.suite.WindowSamples.Background;

/** A rank dies while others use its part, or wait for its lock. They mostly wait for the news, and so run side by side. */
@Execution(CONCURRENT)
class WindowFailuresTest {
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final int VICTIM = 2;

    private interface Role {
        void play(Communicator all, Window<int[]> window) throws Exception;
    }

    /** Two survivors and a victim share a window. The victim is a job of its own, so that its end does not stop the others. It dies after its role. */
    private static void run(Wire wire, Opening opening, Role victim, Role survivor) {
        Setup setup = wire.world().with("mpj.interface", "127.0.0.0/8");
        List<TransportProvider> transports = List.of(wire.newProvider());
        CompletableFuture<String> portName = new CompletableFuture<>();
        Background doomed = Background.start(() -> setup.run(List.of("here"), transports, world -> {
            Communicator all = world.connect(portName.get(), 0, LIMIT).merge(true);
            Window<int[]> window = opening.open(all, Datatype.INT, 1);
            all.barrier();
            victim.play(all, window);
            throw new IllegalStateException("boom");
        }));
        setup.run(List.of("here", "here"), transports, world -> {
            Port port = world.job().openPort();
            if (world.rank() == 0) {
                portName.complete(port.name());
            }
            Communicator all = world.accept(port, 0, LIMIT).merge(false);
            Window<int[]> window = opening.open(all, Datatype.INT, 1);
            assertThat(window.isShared(VICTIM)).isEqualTo(wire == Wire.SHM && opening == Opening.ALLOCATE);
            all.barrier();
            survivor.play(all, window);
            world.barrier();
            Throwable closing = catchThrowable(window::close);
            if (closing != null || opening != Opening.ALLOCATE) {
                assertThat(closing).isInstanceOf(PeerFailedException.class);
            }
        });
        assertThatThrownBy(doomed::join).hasRootCauseMessage("boom");
    }

    private static void awaitSurvivors(Communicator all) {
        all.recv(NOTHING, 0, 0);
        all.recv(NOTHING, 1, 0);
    }

    private static void assertPeerFailed(ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(PeerFailedException.class);
    }

    @EveryWire
    void everyCallOnADeadTargetFails(Wire wire) {
        run(wire, Opening.ALLOCATE, (all, window) -> awaitSurvivors(all), (all, window) -> {
            window.getAndAdd(1, VICTIM, 0);
            all.send(NOTHING, VICTIM, 0);
            assertPeerFailed(() -> WindowSamples.until(() -> window.getInt(VICTIM, 0) < 0));
            assertPeerFailed(() -> window.put(Samples.of(1), VICTIM, 0));
            assertPeerFailed(() -> window.iget(Samples.of(1), VICTIM, 0).await());
            assertPeerFailed(() -> window.getAndAdd(1, VICTIM, 0));
            assertPeerFailed(() -> window.lock(VICTIM));
            assertPeerFailed(() -> window.access(VICTIM));
            assertPeerFailed(() -> window.expose(VICTIM).close());
            try (Window.Lock unused = window.lock(1 - all.rank())) {
                assertThat(window.getAndAdd(1, 1 - all.rank(), 0)).isZero();
            }
            assertPeerFailed(window::fence);
        });
    }

    @EveryWire
    void soDoesAStreamOfDroppedRequests(Wire wire) {
        run(
                wire,
                Opening.OVER,
                (all, window) -> WindowSamples.until(() -> window.getInt(VICTIM, 0) > 1000),
                (all, window) -> assertPeerFailed(() -> {
                    while (true) {
                        for (int i = 0; i < 2000; i++) {
                            window.iaccumulate(Samples.of(1), VICTIM, 0, Op.SUM);
                        }
                        window.flush();
                    }
                }));
    }

    @EveryWire
    void aDeadHolderFailsThoseThatWaitAndThoseThatComeLater(Wire wire) {
        Role holds = (all, window) -> {
            window.lock(0);
            all.barrier();
            awaitSurvivors(all);
        };
        run(wire, Opening.ALLOCATE, holds, (all, window) -> {
            all.barrier();
            Background waiter = Background.queued(window, 0, () -> assertPeerFailed(() -> window.lock(0)));
            all.send(NOTHING, VICTIM, 0);
            waiter.join();
            assertThatThrownBy(() -> window.lockShared(0))
                    .isInstanceOf(PeerFailedException.class)
                    .hasMessageContaining("holds the lock");
            window.lock(1).close();
        });
    }

    @EveryWire
    void aDeadTargetFailsThoseThatWaitForItsLock(Wire wire) {
        run(wire, Opening.ALLOCATE, (all, window) -> awaitSurvivors(all), (all, window) -> {
            Window.Lock held = window.lockShared(VICTIM);
            all.sendrecv(NOTHING, 1 - all.rank(), 0, NOTHING, 1 - all.rank(), 0);
            Background waiter = Background.queued(window, VICTIM, () -> assertPeerFailed(() -> window.lock(VICTIM)));
            all.send(NOTHING, VICTIM, 0);
            waiter.join();
            held.close();
        });
    }

    /** Rank 1 waits behind the victim. Rank 0 lets go once it knows of the death. */
    @EveryWire
    void aDeadRankThatOnlyWaitedDoesNotBreakTheLock(Wire wire) {
        Role waits = (all, window) -> {
            all.barrier();
            Background.queued(window, 0, () -> window.lock(0));
            all.send(NOTHING, 1, 0);
            all.recv(NOTHING, 1, 0);
        };
        run(wire, Opening.ALLOCATE, waits, (all, window) -> {
            if (all.rank() == 0) {
                try (Window.Lock unused = window.lock(0)) {
                    all.barrier();
                    assertPeerFailed(() -> all.recv(NOTHING, VICTIM, 0));
                }
            } else {
                all.barrier();
                all.recv(NOTHING, VICTIM, 0);
                Background next =
                        Background.queued(window, 0, () -> window.lock(0).close());
                all.send(NOTHING, VICTIM, 0);
                next.join();
            }
            window.lock(0).close();
        });
    }

    /** Rank 1 holds the lock on rank 0, and lets go once both know of the death. */
    @EveryWire
    void notEvenIfNobodyWaitsBehindIt(Wire wire) {
        Role waits = (all, window) -> {
            all.recv(NOTHING, 1, 0);
            Background.queued(window, 0, () -> window.lock(0));
        };
        run(wire, Opening.ALLOCATE, waits, (all, window) -> {
            if (all.rank() == 0) {
                assertPeerFailed(() -> all.recv(NOTHING, VICTIM, 0));
                all.send(NOTHING, 1, 0);
                return;
            }
            try (Window.Lock unused = window.lock(0)) {
                all.send(NOTHING, VICTIM, 0);
                assertPeerFailed(() -> all.recv(NOTHING, VICTIM, 0));
                all.recv(NOTHING, 0, 0);
            }
            window.lock(0).close();
        });
    }

    /** In shared memory it is the holder that passes the lock on, and the owner may not know of the death yet. */
    @RepeatedTest(3)
    void aHolderThatKnowsOfTheDeathDoesNotPassTheLockToTheDeadRank() {
        Role waits = (all, window) -> {
            all.recv(NOTHING, 1, 0);
            Background.queued(window, 0, () -> window.lock(0));
        };
        run(Wire.SHM, Opening.ALLOCATE, waits, (all, window) -> {
            if (all.rank() == 0) {
                WindowSamples.until(() -> window.getInt(0, 0) == 1);
                return;
            }
            try (Window.Lock unused = window.lock(0)) {
                all.send(NOTHING, VICTIM, 0);
                assertPeerFailed(() -> all.recv(NOTHING, VICTIM, 0));
            }
            try (Window.Lock unused = window.lock(0)) {
                window.putInt(1, 0, 0);
            }
        });
    }
}
