package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mpj.Comm.ANY_SOURCE;
import static org.mpj.suite.Failures.assertPeerFailed;
import static org.mpj.suite.Failures.assertRevoked;
import static org.mpj.suite.Failures.awaitFailed;
import static org.mpj.suite.Samples.NOTHING;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.Op;
import org.mpj.PersistentRequest;
import org.mpj.SendMode;
import org.mpj.suite.Failures.Waiters;
import org.mpj.testing.TestJob;

/** A death or a revocation ends every kind of blocking call. Ranks 0 to 2 make the call, and the last rank stays away. */
class BlockedCallsTest {
    private static final int RANKS = 4;
    private static final int ABSENT = 3;
    private static final int TAG = 5;

    private static Buf<int[]> large() {
        return Buf.of(new int[CheckedCollective.LARGE]);
    }

    private static Named<Consumer<Communicator>> call(String name, Consumer<Communicator> call) {
        return Named.of(name, call);
    }

    static Stream<Named<Consumer<Communicator>>> messages() {
        return Stream.of(
                call("recv", comm -> comm.recv(large(), ABSENT, TAG)),
                call("recvInt", comm -> comm.recvInt(ABSENT, TAG)),
                call("recv from any source", comm -> comm.recv(NOTHING, ANY_SOURCE, TAG)),
                call("probe", comm -> comm.probe(ABSENT, TAG)),
                call("probe of any source", comm -> comm.probe(ANY_SOURCE, TAG)),
                call("mprobe", comm -> comm.mprobe(ABSENT, TAG)),
                call("synchronous send", comm -> comm.send(NOTHING, ABSENT, TAG, SendMode.SYNCHRONOUS)),
                call("large send", comm -> comm.send(large(), ABSENT, TAG)),
                call("sendrecv", comm -> comm.sendrecv(large(), ABSENT, TAG, large(), ABSENT, TAG)),
                call("irecv", comm -> comm.irecv(NOTHING, ABSENT, TAG).await()),
                call("isend", comm -> comm.isend(large(), ABSENT, TAG).await()),
                call("persistent recv", comm -> startAndAwait(comm.recvInit(NOTHING, ABSENT, TAG))),
                call("persistent send", comm -> startAndAwait(comm.sendInit(large(), ABSENT, TAG))),
                call("object recv", comm -> comm.objects(Codec.of(String.class)).recv(ABSENT, TAG)),
                call(
                        "object send",
                        comm -> comm.objects(Codec.of(String.class)).send("", ABSENT, TAG, SendMode.SYNCHRONOUS)));
    }

    private static void startAndAwait(PersistentRequest request) {
        request.start();
        request.await();
    }

    /** The absent rank is the root. The nonblocking forms have large blocks, so that sends wait too. */
    static Stream<Named<Consumer<Communicator>>> collectives() {
        return Stream.of(CheckedCollective.values())
                .flatMap(collective -> Stream.of(Mode.values())
                        .filter(mode -> mode == Mode.BLOCKING || collective.takesBuffers())
                        .map(mode -> {
                            int count = mode == Mode.ASYNC ? CheckedCollective.LARGE : 3;
                            var arguments = new CheckedCollective.Arguments(mode, count, ABSENT, 1);
                            return call(mode + " " + collective, comm -> collective.run(comm, arguments));
                        }));
    }

    static Stream<Named<Consumer<Communicator>>> calls() {
        return Stream.concat(messages(), collectives());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("calls")
    void aDeathEnds(Consumer<Communicator> call) {
        dieDuring(Wire.MEMORY, call);
    }

    @Tag("slow")
    @ParameterizedTest(name = "{0}")
    @MethodSource("calls")
    void aDeathEndsOverSharedMemoryAndTcp(Consumer<Communicator> call) {
        dieDuring(Wire.SHM, call);
        dieDuring(Wire.TCP, call);
    }

    private static void dieDuring(Wire wire, Consumer<Communicator> call) {
        Waiters waiters = new Waiters();
        Failures.run(wire, RANKS, Set.of(ABSENT), world -> {
            world.barrier();
            world.agree(true);
            if (world.rank() == ABSENT) {
                waiters.awaitBlocked(RANKS - 1);
                TestJob.killThisRank();
            }
            waiters.add(world);
            assertPeerFailed(ABSENT, () -> callAndWait(call, world));
            awaitFailed(world, 1);
            assertPeerFailed(ABSENT, () -> call.accept(world));
            assertThat(world.shrink().allreduce(1, Op.SUM)).isEqualTo(RANKS - 1);
        });
    }

    /** A collective may succeed on a rank that needs nothing from the absent one. It has then checked its result. */
    private static void callAndWait(Consumer<Communicator> call, Communicator comm) {
        call.accept(comm);
        comm.recv(NOTHING, ABSENT, TAG);
    }

    @EveryPlainWire
    void aRevocationEndsEach(Wire wire) {
        List<Named<Consumer<Communicator>>> calls = calls().toList();
        List<Waiters> waiters =
                Stream.generate(Waiters::new).limit(calls.size()).toList();
        Failures.run(wire, RANKS, Set.of(), world -> {
            for (int i = 0; i < calls.size(); i++) {
                Consumer<Communicator> call = calls.get(i).getPayload();
                try (Communicator comm = world.dup()) {
                    comm.setName(calls.get(i).getName());
                    comm.barrier();
                    world.barrier();
                    if (world.rank() == ABSENT) {
                        waiters.get(i).awaitBlocked(RANKS - 1);
                        comm.revoke();
                    } else {
                        waiters.get(i).add(world);
                        assertRevoked(() -> callAndWait(call, comm));
                    }
                    assertThat(comm.isRevoked()).as(comm.name()).isTrue();
                    assertRevoked(() -> call.accept(comm));
                }
            }
            assertThat(world.allreduce(1, Op.SUM)).isEqualTo(RANKS);
        });
    }
}
