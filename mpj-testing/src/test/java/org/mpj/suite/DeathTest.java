package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.Comm.ANY_SOURCE;
import static org.mpj.suite.Failures.assertPeerFailed;
import static org.mpj.suite.Failures.awaitFailed;
import static org.mpj.suite.Failures.kill;
import static org.mpj.suite.Failures.worldRanks;
import static org.mpj.suite.Samples.NOTHING;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.InterCommunicator;
import org.mpj.Message;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.Request;
import org.mpj.testing.TestJob;

/** What the survivors of a death see, before they recover. */
class DeathTest {
    @EveryWire
    void aRankThatNeverTalkedToTheDeadHearsOfIt(Wire wire) {
        Failures.run(wire, 4, Set.of(2), world -> {
            assertThat(world.failed().size()).isZero();
            kill(world, 2);
            awaitFailed(world, 1);
            assertThat(worldRanks(world.failed(), world)).containsExactly(2);
            assertThat(world.job().self().failed().size()).isZero();
            assertThat(world.isRevoked()).isFalse();
            assertPeerFailed(2, () -> world.send(1, 2, 0));
            assertPeerFailed(2, () -> world.iprobe(2, 0));
            assertPeerFailed(2, () -> world.improbe(2, 0));
        });
    }

    @Test
    void oneRanksCallOfTolerateFailuresCountsForAll() {
        Wire.MEMORY.world().run(3, world -> {
            if (world.rank() == 1) {
                world.job().tolerateFailures();
            }
            kill(world, 1);
            assertPeerFailed(1, () -> world.recvInt(1, 0));
        });
    }

    @EveryPlainWire
    void theRankThatAnExceptionNamesIsAmongTheFailed(Wire wire) {
        Failures.run(wire, 5, Set.of(1, 4), world -> {
            world.barrier();
            kill(world, 4);
            assertPeerFailed(4, world::barrier);
            assertThat(worldRanks(world.failed(), world)).containsExactly(4);
            world.acknowledgeFailures();
            kill(world, 1);
            assertPeerFailed(1, () -> world.recvInt(1, 0));
            assertThat(worldRanks(world.failed(), world)).containsExactly(1, 4);
        });
    }

    @EveryPlainWire
    void communicatorsWithoutTheDeadAndMessagesAmongSurvivorsGoOn(Wire wire) {
        Failures.run(wire, 5, Set.of(4), world -> {
            int rank = world.rank();
            Communicator half = world.split(rank < 2 ? 0 : 1, 0);
            Request early = world.irecv(NOTHING, (rank + 1) % 4, 1);
            kill(world, 4);
            awaitFailed(world, 1);
            if (rank < 2) {
                assertThat(half.failed().size()).isZero();
                assertThat(half.allreduce(1, Op.SUM)).isEqualTo(2);
                assertThat(half.sendrecv(NOTHING, 1 - rank, 0, NOTHING, ANY_SOURCE, 0)
                                .source())
                        .isEqualTo(1 - rank);
                assertThat(half.agree(true)).isTrue();
            } else {
                assertPeerFailed(4, half::barrier);
            }
            half.close();
            world.send(NOTHING, (rank + 3) % 4, 1);
            assertThat(early.await().source()).isEqualTo((rank + 1) % 4);
        });
    }

    @Test
    void bothGroupsOfAnIntercommunicatorHearOfADeath() {
        Failures.run(Wire.MEMORY, 4, Set.of(3), world -> {
            boolean lower = world.rank() < 2;
            InterCommunicator both =
                    InterCommunicator.create(world.split(lower ? 0 : 1, 0), 0, world, lower ? 2 : 0, 0);
            kill(world, 3);
            assertPeerFailed(3, both::barrier);
            assertPeerFailed(3, () -> both.merge(!lower));
            if (lower) {
                assertPeerFailed(3, () -> both.recvInt(ANY_SOURCE, 0));
                both.send(world.rank(), 0, 1);
            } else {
                assertThat(both.recvInt(ANY_SOURCE, 1) + both.recvInt(ANY_SOURCE, 1))
                        .isEqualTo(1);
            }
        });
    }

    @Test
    void theSurvivorsCanMakeACommunicatorOfTheirGroup() {
        Failures.run(Wire.MEMORY, 4, Set.of(1), world -> {
            kill(world, 1);
            awaitFailed(world, 1);
            Communicator rest = world.createGroup(world.group().difference(world.failed()), 0);
            assertThat(rest.allgather(world.rank())).containsExactly(0, 2, 3);
        });
    }

    @Test
    void acknowledgingDoesNotMendCollectivesOrCallsThatNameTheDead() {
        Failures.run(Wire.MEMORY, 3, Set.of(2), world -> {
            kill(world, 2);
            awaitFailed(world, 1);
            world.acknowledgeFailures();
            assertPeerFailed(2, world::barrier);
            assertPeerFailed(2, () -> world.bcast(1, 0));
            assertPeerFailed(2, () -> world.recvInt(2, 0));
        });
    }

    @EveryPlainWire
    void anySourceFailsUntilEachDeathIsAcknowledged(Wire wire) {
        Failures.run(wire, 4, Set.of(2, 3), world -> {
            Communicator other = world.dup();
            for (int victim = 3; victim >= 2; victim--) {
                int[] value = {-1};
                Request pending = world.irecv(Buf.of(value), ANY_SOURCE, 0);
                kill(world, victim);
                assertPeerFailed(victim, pending::await);
                assertPeerFailed(victim, () -> world.recvInt(ANY_SOURCE, 0));
                assertPeerFailed(victim, () -> world.probe(ANY_SOURCE, 0));
                assertPeerFailed(victim, () -> world.iprobe(ANY_SOURCE, 0));
                world.acknowledgeFailures();
                assertThat(world.iprobe(ANY_SOURCE, 0)).isEmpty();
                assertPeerFailed(() -> other.recvInt(ANY_SOURCE, 0));
                Request again = world.irecv(Buf.of(value), ANY_SOURCE, 0);
                assertThat(again.test()).isFalse();
                assertThat(world.agree(true)).isTrue();
                world.send(victim, (world.rank() + 1) % victim, 0);
                assertThat(again.await().source()).isEqualTo((world.rank() + victim - 1) % victim);
                assertThat(value).containsExactly(victim);
            }
        });
    }

    @Test
    void anySourceTakesAMessageThatIsThereAlready() {
        Failures.run(Wire.MEMORY, 3, Set.of(2), world -> {
            if (world.rank() < 2) {
                world.send(7, 1 - world.rank(), 0);
                world.probe(1 - world.rank(), 0);
            }
            kill(world, 2);
            awaitFailed(world, 1);
            assertThat(world.recvInt(ANY_SOURCE, 0)).isEqualTo(7);
        });
    }

    @EveryPlainWire
    void aCollectorHearsFromEachWorkerOrOfItsDeath(Wire wire) {
        Failures.run(wire, 6, Set.of(2, 5), world -> {
            if (world.rank() % 3 == 2) {
                TestJob.killThisRank();
            } else if (world.rank() > 0) {
                world.send(world.rank(), 0, 0);
            } else {
                List<Integer> heard = new ArrayList<>();
                for (int dead = 0; heard.size() + dead < 5; ) {
                    try {
                        heard.add(world.recvInt(ANY_SOURCE, 0));
                    } catch (PeerFailedException e) {
                        world.acknowledgeFailures();
                        dead = world.failed().size();
                    }
                }
                assertThat(heard).containsExactlyInAnyOrder(1, 3, 4);
            }
            assertThat(world.shrink().size()).isEqualTo(4);
        });
    }

    @EveryPlainWire
    void aLargeMessageThatDiedWithItsSenderFails(Wire wire) {
        Failures.run(wire, 2, Set.of(1), world -> {
            Buf<int[]> large = Buf.of(new int[CheckedCollective.LARGE]);
            Message reserved = null;
            if (world.rank() == 1) {
                world.isend(large, 0, 1);
                world.isend(large, 0, 0);
            } else {
                reserved = world.mprobe(1, 0);
            }
            kill(world, 1);
            awaitFailed(world, 1);
            assertPeerFailed(1, reserved.irecv(large)::await);
            assertPeerFailed(1, () -> world.recv(large, 1, 1));
        });
    }

    @EveryPlainWire
    void aSendToARankThatClosedTheCommunicatorForADeathThrowsForTheDeath(Wire wire) {
        Failures.run(wire, 3, Set.of(2), world -> {
            Buf<int[]> large = Buf.of(new int[CheckedCollective.LARGE]);
            Communicator before = world.dup();
            kill(world, 2);
            if (world.rank() == 1) {
                assertPeerFailed(2, () -> before.recvInt(2, 0));
                before.close();
            } else {
                assertPeerFailed(() -> before.send(large, 1, 0));
            }
            Communicator after = world.shrink();
            if (world.rank() == 1) {
                after.close();
            } else {
                assertThatThrownBy(() -> after.send(large, 1, 0))
                        .isExactlyInstanceOf(MpjException.class)
                        .hasMessageEndingWith("closed the communicator without receiving the message");
            }
        });
    }

    @Test
    void aNonblockingCallThatNamesTheDeadFailsWhenItIsAwaited() {
        Failures.run(Wire.MEMORY, 2, Set.of(1), world -> {
            kill(world, 1);
            awaitFailed(world, 1);
            for (Request request : List.of(
                    world.isend(NOTHING, 1, 0),
                    world.irecv(NOTHING, 1, 0),
                    world.irecv(NOTHING, ANY_SOURCE, 0),
                    world.async().barrier(),
                    world.idup())) {
                assertPeerFailed(1, request::await);
                assertThat(request.failed()).isTrue();
                assertPeerFailed(1, request::status);
            }
        });
    }

    /** Rank 0 waits for ranks 1 to 4, of which 2 and 4 die. The others send when it has told them to. */
    private static void withTwoOfFourFailing(Consumer<List<Request>> beforeSends, Consumer<List<Request>> afterSends) {
        Failures.run(Wire.MEMORY, 5, Set.of(2, 4), world -> {
            if (world.rank() == 0) {
                List<Request> requests = IntStream.rangeClosed(1, 4)
                        .mapToObj(source -> world.irecv(NOTHING, source, 0))
                        .toList();
                awaitFailed(world, 2);
                beforeSends.accept(requests);
                world.send(NOTHING, 1, 0);
                world.send(NOTHING, 3, 0);
                afterSends.accept(requests);
                assertThat(requests).map(Request::failed).containsExactly(false, true, false, true);
                assertThat(requests.get(2).status().source()).isEqualTo(3);
                assertPeerFailed(4, requests.get(3)::status);
            } else if (world.rank() % 2 == 0) {
                TestJob.killThisRank();
            } else {
                world.recv(NOTHING, 0, 0);
                world.send(NOTHING, 0, 0);
            }
        });
    }

    @Test
    void awaitAllThrowsOnceTheRestAreComplete() {
        withTwoOfFourFailing(
                requests -> {
                    assertThat(Request.testAll(requests)).isFalse();
                    assertThat(requests).map(Request::failed).containsExactly(false, true, false, true);
                },
                requests -> assertPeerFailed(2, () -> Request.awaitAll(requests)));
    }

    @Test
    void awaitAnyThrowsOnceForEachFailure() {
        withTwoOfFourFailing(
                requests -> {
                    assertPeerFailed(2, () -> Request.awaitAny(requests));
                    assertPeerFailed(4, () -> Request.awaitAny(requests));
                    assertThat(Request.testAny(requests)).isEmpty();
                },
                requests -> {
                    assertThat(List.of(Request.awaitAny(requests), Request.awaitAny(requests)))
                            .containsExactlyInAnyOrder(0, 2);
                    assertThat(Request.awaitAny(requests)).isEqualTo(-1);
                });
    }

    @Test
    void awaitSomeLosesNoSuccessAmongFailures() {
        withTwoOfFourFailing(requests -> {}, requests -> {
            List<Integer> succeeded = new ArrayList<>();
            List<Integer> dead = new ArrayList<>();
            while (succeeded.size() + dead.size() < 4) {
                try {
                    int[] some = Request.awaitSome(requests);
                    assertThat(some).isNotEmpty();
                    IntStream.of(some).forEach(succeeded::add);
                } catch (PeerFailedException e) {
                    dead.add(e.worldRank().orElseThrow());
                }
            }
            assertThat(succeeded).containsExactlyInAnyOrder(0, 2);
            assertThat(dead).containsExactly(2, 4);
        });
    }

    @Test
    void strictModeForgivesWhatADeathHasLeftUnfinished() {
        Failures.run(new Route(Wire.MEMORY.world().with("mpj.strict", true), false), 3, Set.of(2), world -> {
            world.isend(NOTHING, 2, 0);
            world.irecv(NOTHING, 2, 1);
            if (world.rank() == 0) {
                world.async().barrier();
            }
            kill(world, 2);
            assertPeerFailed(2, () -> world.recvInt(2, 2));
        });
    }

    @Test
    void strictModeStillReportsWhereNothingHasFailed() {
        assertThatThrownBy(() -> Wire.MEMORY.world().with("mpj.strict", true).run(2, world -> {
                    world.job().tolerateFailures();
                    world.shrink().irecv(NOTHING, 0, 0);
                }))
                .isInstanceOf(MpjException.class)
                .hasMessageContaining("close");
    }

    @Test
    void anExceptionStillEndsTheJob() {
        assertThatThrownBy(() -> Failures.run(Wire.MEMORY, 3, Set.of(2), world -> {
                    kill(world, 2);
                    Communicator rest = world.shrink();
                    if (rest.rank() == 1) {
                        throw new ArithmeticException("a bug");
                    }
                    Thread.sleep(Long.MAX_VALUE);
                }))
                .isInstanceOf(ArithmeticException.class);
    }

    @Test
    void soDoesAFailureThatIsNotCaught() {
        assertPeerFailed(
                2,
                () -> Failures.run(Wire.MEMORY, 3, Set.of(2), world -> {
                    kill(world, 2);
                    world.recvInt(2, 0);
                }));
    }
}
