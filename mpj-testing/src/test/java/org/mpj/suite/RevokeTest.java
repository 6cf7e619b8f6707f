package org.mpj.suite;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.Comm.ANY_SOURCE;
import static org.mpj.suite.Failures.assertPeerFailed;
import static org.mpj.suite.Failures.assertRevoked;
import static org.mpj.suite.Failures.kill;
import static org.mpj.suite.Samples.NOTHING;
import static org.mpj.suite.WindowSamples.until;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.InterCommunicator;
import org.mpj.ObjectRequest;
import org.mpj.Op;
import org.mpj.PersistentRequest;
import org.mpj.Request;
import org.mpj.RevokedException;
import org.mpj.SendMode;
import org.mpj.io.ParallelFile;
import org.mpj.suite.Failures.Waiters;
import org.mpj.testing.MpjTest;
import org.mpj.testing.TestJob;
import org.mpj.topology.Cartesian;

/** How far a revocation reaches. {@link BlockedCallsTest} has the calls that it ends, and {@link WindowRecoveryTest} the windows. */
class RevokeTest {
    @MpjTest
    void aRevocationReachesADescendantThroughManyClosedGenerations(Communicator world) {
        Communicator descendant = world.dup();
        for (int generation = 0; generation < 300; generation++) {
            try (Communicator parent = descendant) {
                descendant = parent.dup();
            }
        }
        world.agree(true);
        world.revoke();
        assertThat(descendant.isRevoked()).isTrue();
    }

    /** Rank 0 revokes once the others are blocked in their call, which must then throw. */
    private static void revokeDuring(Waiters waiters, Communicator revoked, Runnable call) throws InterruptedException {
        Communicator world = revoked.job().world();
        world.agree(true);
        if (world.rank() == 0) {
            waiters.awaitBlocked(world.size() - 1);
            revoked.revoke();
        } else {
            waiters.add(world);
        }
        assertRevoked(call::run);
    }

    @EveryPlainWire
    void itReachesAllAlthoughTheRevokerDiesAtOnce(Wire wire) {
        Failures.run(wire, 4, Set.of(0), world -> {
            if (world.rank() == 0) {
                world.revoke();
                TestJob.killThisRank();
            }
            assertThatThrownBy(() -> world.recvInt(1 + world.rank() % 3, 0))
                    .isInstanceOf(RevokedException.class)
                    .hasMessageContaining("world rank 0 has revoked \"world\"");
            assertThat(world.shrink().size()).isEqualTo(3);
        });
    }

    @Test
    void aRankThatOnlyAsksHearsOfIt() {
        Failures.run(Wire.MEMORY, 3, Set.of(), world -> {
            assertThat(world.isRevoked()).isFalse();
            world.agree(true);
            if (world.rank() == 1) {
                world.revoke();
                assertThat(world.isRevoked()).isTrue();
            }
            until(world::isRevoked);
            assertThat(world.failed().size()).isZero();
            assertThat(world.job().self().isRevoked()).isFalse();
        });
    }

    @Test
    void allMayRevokeAndMoreThanOnce() {
        Wire.MEMORY.world().run(3, world -> {
            world.revoke();
            world.revoke();
            world.acknowledgeFailures();
            assertThat(world.agree(6 | world.rank())).isEqualTo(6);
            assertRevoked(() -> world.isend(NOTHING, 0, 0));
            assertRevoked(() -> world.irecv(NOTHING, 0, 0));
            assertRevoked(() -> world.iprobe(0, 0));
            assertRevoked(() -> world.async().barrier());
        });
    }

    @EveryPlainWire
    void pendingRequestsEndAndTheCommunicatorCanBeReplacedAgainAndAgain(Wire wire) {
        Failures.run(wire, 4, Set.of(), world -> {
            Communicator comm = world.dup();
            for (int round = 0; round < 8; round++) {
                int next = (comm.rank() + 1) % 4;
                Buf<int[]> large = Buf.of(new int[CheckedCollective.LARGE]);
                List<Request> requests = List.of(comm.isend(large, next, 0), comm.irecv(NOTHING, next, 1));
                world.barrier();
                if (comm.rank() == round % 4) {
                    comm.revoke();
                }
                assertRevoked(comm::barrier);
                requests.forEach(request -> assertRevoked(request::await));
                Communicator old = comm;
                comm = old.shrink();
                old.close();
                assertThat(comm.allreduce(round, Op.SUM)).isEqualTo(4 * round);
            }
        });
    }

    @EveryPlainWire
    void aSendEndsAlthoughItsReceiverMakesNoCall(Wire wire) {
        CountDownLatch ended = new CountDownLatch(1);
        Failures.run(wire, 2, Set.of(), world -> {
            if (world.rank() == 0) {
                List<Request> sends = List.of(
                        world.isend(Buf.of(new int[CheckedCollective.LARGE]), 1, 0),
                        world.isend(NOTHING, 1, 0, SendMode.SYNCHRONOUS));
                world.revoke();
                sends.forEach(send -> assertRevoked(send::await));
                ended.countDown();
            }
            ended.await();
        });
    }

    @Test
    void aMessageThatComesAfterTheRevokerHasClosedItFailsAsRevoked() {
        FaultyNetwork network = new FaultyNetwork("host0", "host1");
        TestJob.of(2).hosts(2).transport(List.of(network)).run(world -> {
            Communicator comm = world.dup();
            world.agree(true);
            if (world.rank() == 0) {
                until(() -> network.heldFrames() > 0);
                comm.revoke();
                comm.close();
                network.release();
            } else {
                network.holdAt("host0");
                assertRevoked(() -> comm.send(NOTHING, 0, 0, SendMode.SYNCHRONOUS));
            }
            world.agree(true);
        });
    }

    @Test
    void itReachesDescendantsButNoParentSiblingOrResultOfShrink() {
        Failures.run(Wire.MEMORY, 4, Set.of(), world -> {
            Communicator sibling = world.dup();
            Communicator comm = world.dup();
            Communicator child = comm.split(world.rank() % 2, 0);
            List<Communicator> descendants = List.of(
                    child,
                    child.dup(),
                    comm.splitByHost(),
                    comm.createGroup(comm.group(), 0),
                    comm.create(comm.group()).orElseThrow());
            Communicator shrunk = comm.shrink();
            List<Communicator> spared = List.of(world, sibling, shrunk, shrunk.dup());
            world.barrier();
            if (world.rank() == 0) {
                comm.revoke();
            }
            descendants.forEach(each -> assertRevoked(() -> each.recvInt(ANY_SOURCE, 0)));
            spared.forEach(each -> assertThat(each.allreduce(1, Op.SUM)).isEqualTo(4));
        });
    }

    @Test
    void itReachesAChildWhoseParentThisRankHasClosed() {
        Waiters waiters = new Waiters();
        Failures.run(Wire.MEMORY, 3, Set.of(), world -> {
            Communicator parent = world.dup();
            Communicator between = parent.dup();
            Communicator child = between.dup();
            between.close();
            if (world.rank() > 0) {
                parent.close();
            }
            revokeDuring(waiters, parent, child::barrier);
        });
    }

    /** Rank 0 revokes as soon as it has the child, when the others may or may not have it. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itReachesAChildThatIsStillBeingMade(boolean revokesChild) {
        Failures.run(new Route(Wire.MEMORY.world().with("mpj.shake", 1), false), 5, Set.of(), world -> {
            for (int round = 0; round < 12; round++) {
                int way = round % 4;
                try (Communicator parent = world.shrink()) {
                    assertRevoked(() -> {
                        Communicator child = switch (way) {
                            case 0 -> parent.dup();
                            case 1 -> parent.split(0, 0);
                            case 2 -> parent.createGroup(parent.group(), 0);
                            default -> {
                                ObjectRequest<Communicator> making = parent.idup();
                                making.await();
                                yield making.value();
                            }
                        };
                        if (world.rank() == 0) {
                            (revokesChild ? child : parent).revoke();
                        }
                        child.recvInt(ANY_SOURCE, 0);
                    });
                }
            }
        });
    }

    @Test
    void itReachesATopology() {
        Waiters waiters = new Waiters();
        Failures.run(Wire.MEMORY, 3, Set.of(), world -> {
            try (Cartesian ring = Cartesian.over(world).dims(3).periodic(true).create()) {
                Buf<int[]> field = Buf.of(new int[4]);
                PersistentRequest halo = ring.haloInit(field, 1);
                revokeDuring(waiters, world, () -> ring.exchangeHalo(field, 1));
                assertRevoked(halo::start);
                assertRevoked(() -> ring.neighborAllgather(Samples.of(1), Samples.of(0, 0)));
                assertRevoked(() -> ring.sub(true));
            }
        });
    }

    @Test
    void itReachesAFile(@TempDir Path folder) {
        Waiters waiters = new Waiters();
        Failures.run(Wire.MEMORY, 3, Set.of(), world -> {
            ParallelFile file = ParallelFile.open(world, folder.resolve("data"), CREATE, WRITE);
            revokeDuring(waiters, world, () -> file.writeAtAll(4L * world.rank(), Samples.of(1)));
            assertRevoked(file::sync);
            file.close();
            assertThatThrownBy(file::size).isInstanceOf(IllegalStateException.class);
        });
    }

    @Test
    @DisabledOnOs(
            value = OS.WINDOWS,
            disabledReason = "the dead rank leaves the file open, so its folder cannot be deleted")
    void aDeathFailsTheCollectivesOfAFileAndOfATopology(@TempDir Path folder) {
        Failures.run(Wire.MEMORY, 3, Set.of(1), world -> {
            ParallelFile file = ParallelFile.open(world, folder.resolve("data"), CREATE, WRITE);
            Cartesian ring = Cartesian.over(world).dims(3).periodic(true).create();
            kill(world, 1);
            assertPeerFailed(1, () -> file.writeAtAll(4L * world.rank(), Samples.of(1)));
            assertPeerFailed(1, () -> ring.exchangeHalo(Buf.of(new int[4]), 1));
            assertPeerFailed(1, file::sync);
            file.close();
            assertThatThrownBy(file::size).isInstanceOf(IllegalStateException.class);
        });
    }

    /** The upper half has not made its side from the communicator that is revoked. */
    @EveryPlainWire
    void itReachesBothGroupsOfAnIntercommunicator(Wire wire) {
        Waiters waiters = new Waiters();
        Failures.run(wire, 4, Set.of(), world -> {
            boolean lower = world.rank() < 2;
            Communicator half = world.split(lower ? 0 : 1, 0);
            InterCommunicator both = InterCommunicator.create(half, 0, world, lower ? 2 : 0, 0);
            Communicator merged = both.merge(!lower);
            InterCommunicator copy = both.dup();
            revokeDuring(waiters, half, () -> both.recvInt(0, 0));
            assertRevoked(both::barrier);
            assertRevoked(() -> copy.recvInt(0, 0));
            assertRevoked(() -> merged.recvInt(ANY_SOURCE, 0));
            assertThat(half.isRevoked()).isEqualTo(lower);
            assertThat(world.allreduce(1, Op.SUM)).isEqualTo(4);
        });
    }

    @MpjTest(ranks = 4)
    void itReachesBothGroupsOfAMergedCommunicatorWhoseIntercommunicatorIsClosed(Communicator world) {
        boolean lower = world.rank() < 2;
        Communicator half = world.split(lower ? 0 : 1, 0);
        Communicator merged;
        try (InterCommunicator both = InterCommunicator.create(half, 0, world, lower ? 2 : 0, 0)) {
            merged = both.merge(!lower);
        }
        world.agree(true);
        if (world.rank() == 0) {
            half.revoke();
        }
        assertRevoked(() -> merged.recvInt(ANY_SOURCE, 0));
    }

    @Test
    void strictModeForgivesWhatARevocationHasLeftUnfinished() {
        Failures.run(new Route(Wire.MEMORY.world().with("mpj.strict", true), false), 3, Set.of(), world -> {
            world.isend(NOTHING, (world.rank() + 1) % 3, 0);
            world.irecv(NOTHING, ANY_SOURCE, 1);
            if (world.rank() == 1) {
                world.async().barrier();
            }
            world.agree(true);
            if (world.rank() == 0) {
                world.revoke();
            }
            assertRevoked(() -> world.recvInt(ANY_SOURCE, 2));
        });
    }

    @Test
    void aClosedCommunicatorRefusesAllCallsOfRecovery() {
        Failures.run(Wire.MEMORY, 1, Set.of(), world -> {
            Communicator closed = world.dup();
            closed.close();
            for (Runnable call : List.<Runnable>of(
                    closed::revoke,
                    closed::isRevoked,
                    closed::failed,
                    closed::acknowledgeFailures,
                    closed::shrink,
                    () -> closed.agree(true))) {
                assertThatThrownBy(call::run)
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContaining("has been closed");
            }
        });
    }
}
