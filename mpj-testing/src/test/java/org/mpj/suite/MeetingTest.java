package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.suite.Samples.NOTHING;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mpj.Codec;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.InterCommunicator;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.Port;
import org.mpj.Request;
import org.mpj.net.Network;

/** Worlds of threads that spawn others, or meet at a port. */
class MeetingTest {
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private static Setup setup(Wire wire) {
        return wire.world().with(Network.INTERFACE, "127.0.0.0/8");
    }

    /** Merges with its parents and tells all its argument. With "again", all of them then spawn once more. */
    static final class Child {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Communicator all = world.job().parent().orElseThrow().merge(true);
                if (names(all, args[0] + world.rank()).contains("again0")) {
                    names(
                            all.spawn(Launch.of(Child.class).args("grandchild"), all.size() - 1)
                                    .merge(false),
                            "child");
                }
            });
        }
    }

    private static List<String> names(Communicator comm, String own) {
        return comm.objects(Codec.utf8()).alltoall(Collections.nCopies(comm.size(), own));
    }

    @EveryWire
    void severalProgramsMakeOneWorld(Wire wire) {
        setup(wire).run(2, world -> {
            Launch launch = Launch.of(Child.class)
                    .ranks(2)
                    .args("a")
                    .and(Launch.of(Child.class.getName()).args("b"));
            InterCommunicator children = world.spawn(world.rank() == 1 ? launch : null, 1);

            assertThat(world.job().parent()).isEmpty();
            assertThat(children.remoteSize()).isEqualTo(3);
            assertThat(names(children.merge(false), "parent")).containsExactly("parent", "parent", "a0", "a1", "b2");
        });
    }

    @EveryWire
    void aMergedCommunicatorSpawnsWithAChildAsRoot(Wire wire) {
        setup(wire).run(2, world -> {
            Communicator all =
                    world.spawn(Launch.of(Child.class).args("again"), 0).merge(false);
            names(all, "parent");

            assertThat(names(all.spawn(null, 2).merge(false), "parent"))
                    .containsExactly("parent", "parent", "child", "grandchild0");
        });
    }

    /** It never joins. */
    static final class Stillborn {
        public static void main(String[] args) {
            if (args.length == 0) {
                throw new IllegalStateException("boom");
            }
        }
    }

    @Test
    void aSpawnThatFailsThrowsOnEveryParentAndHarmsNothing() {
        setup(Wire.MEMORY).run(3, world -> {
            Launch sound = Launch.of(Child.class).args("a");
            assertThatThrownBy(() -> world.spawn(Launch.of("no.Such"), 0))
                    .isInstanceOf(MpjException.class)
                    .hasMessageContaining("cannot find the class no.Such");
            assertThatThrownBy(() -> world.spawn(sound.and(Launch.of(Stillborn.class)), 1))
                    .hasMessageContainingAll("rank 1 of spawned world", "boom");
            assertThatThrownBy(() ->
                            world.spawn(sound.and(Launch.of(Stillborn.class).args("quietly")), 2))
                    .hasMessageContaining("without joining");
            assertThat(names(world.spawn(sound, 0).merge(false), "parent")).hasSize(4);
        });
    }

    static final class Deaf {
        static final Semaphore RELEASE = new Semaphore(0);

        public static void main(String[] args) {
            RELEASE.acquireUninterruptibly();
        }
    }

    @Test
    void aSpawnGivesUpOnAThreadThatHeedsNoInterrupt() {
        try {
            setup(Wire.MEMORY)
                    .with("mpj.spawn.timeout", 1)
                    .run(
                            1,
                            world -> assertThatThrownBy(() -> world.spawn(Launch.of(Deaf.class), 0))
                                    .hasMessageContaining("did not join within 1 s"));
        } finally {
            Deaf.RELEASE.release();
        }
    }

    static final class Throws {
        public static void main(String[] args) {
            Mpj.run(world -> {
                throw new IllegalStateException("boom");
            });
        }
    }

    @Test
    void aChildsFailureIsTheJobs() {
        assertThatThrownBy(() -> setup(Wire.MEMORY)
                        .run(1, world -> world.spawn(Launch.of(Throws.class), 0).barrier()))
                .hasMessage("boom")
                .hasStackTraceContaining("rank 0 of spawned world 1");
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void twoJobsMeetAtAPortTwiceAndEndApart(Wire wire) throws Exception {
        CompletableFuture<String> name = new CompletableFuture<>();
        FutureTask<?> callers = new FutureTask<>(
                () -> setup(wire).run(3, world -> {
                    for (int round = 0; round < 2; round++) {
                        try (InterCommunicator other = world.connect(world.rank() == 2 ? name.get() : null, 2, LIMIT)) {
                            assertThat(names(other.merge(false), "caller"))
                                    .containsExactly("host", "host", "caller", "caller", "caller");
                        }
                    }
                }),
                null);
        new Thread(callers).start();
        setup(wire).run(2, world -> {
            Port port = world.job().openPort();
            if (world.rank() == 0) {
                name.complete(port.name());
            }
            for (int round = 0; round < 2; round++) {
                try (InterCommunicator other = world.accept(port, 0, LIMIT)) {
                    assertThat(names(other.merge(false), "host")).hasSize(5);
                }
            }
            callers.get();
            assertThat(world.allreduce(1, Op.SUM)).isEqualTo(2);
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void aJobThatDiesFailsWaitsForAnySourceOnlyWhereItIsAMember(Wire wire) {
        CompletableFuture<String> name = new CompletableFuture<>();
        FutureTask<?> caller = new FutureTask<>(
                () -> setup(wire).run(1, world -> {
                    Communicator all = world.connect(name.get(), 0, LIMIT).merge(true);
                    all.send(NOTHING, 0, 1);
                    all.recv(NOTHING, 0, 0);
                    throw new IllegalStateException("boom");
                }),
                null);
        new Thread(caller).start();
        setup(wire).run(2, world -> {
            Port port = world.job().openPort();
            if (world.rank() == 0) {
                name.complete(port.name());
            }
            Communicator all = world.accept(port, 0, LIMIT).merge(false);
            world.barrier();
            if (world.rank() == 1) {
                world.recv(NOTHING, Comm.ANY_SOURCE, 0);
                return;
            }
            Request outside = all.irecv(NOTHING, Comm.ANY_SOURCE, 0);
            Request inside = world.irecv(NOTHING, Comm.ANY_SOURCE, 0);
            all.send(NOTHING, 2, 0);

            assertThatThrownBy(outside::await)
                    .isInstanceOf(PeerFailedException.class)
                    .hasMessageContaining("rank 0 of another world is gone");
            assertThatThrownBy(() -> all.probe(Comm.ANY_SOURCE, 0)).isInstanceOf(PeerFailedException.class);
            assertThat(all.recv(NOTHING, Comm.ANY_SOURCE, 1).source()).isEqualTo(2);
            world.send(NOTHING, 0, 0);
            assertThat(inside.await().source()).isZero();
            world.send(NOTHING, 1, 0);
        });
        assertThatThrownBy(caller::get).hasRootCauseMessage("boom");
    }

    @Test
    void aMeetingThatCannotBeFailsOnEveryRankWithItsCause() {
        Duration brief = Duration.ofMillis(100);
        setup(Wire.TCP).run(2, world -> {
            Port port = world.job().openPort();
            String name = port.name();
            String otherKey = name.substring(0, name.length() - 64) + "0".repeat(64);

            assertThatThrownBy(() -> world.accept(port, 0, brief))
                    .isInstanceOf(MpjException.class)
                    .hasMessageContaining("nobody connected within 0.1 s");
            assertThatThrownBy(() -> world.connect(name, 0, brief))
                    .hasMessageContaining("nobody accepted within 0.1 s");
            assertThatThrownBy(() -> world.connect(otherKey, 0, LIMIT)).hasMessageContaining("refused the key");
            assertThatThrownBy(() -> world.connect(name.substring(0, 30), 0, LIMIT))
                    .hasMessageContaining("the name is damaged");
            port.close();
            assertThatThrownBy(() -> world.connect(name, 0, LIMIT))
                    .hasMessageContaining("no connection; tried 127.0.0.1:");
            assertThatThrownBy(() -> world.accept(port, 0, LIMIT)).hasMessageContaining("the port is closed");
        });
    }

    @Test
    void aServiceIsFoundWhileItIsPublished() {
        setup(Wire.MEMORY).run(2, world -> {
            if (world.rank() == 0) {
                world.job().publish("service", "port");
            }
            world.barrier();
            if (world.rank() == 1) {
                assertThat(world.job().lookup("service")).contains("port");
                world.job().unpublish("service");
                assertThat(world.job().lookup("service")).isEmpty();
            }
        });
    }
}
