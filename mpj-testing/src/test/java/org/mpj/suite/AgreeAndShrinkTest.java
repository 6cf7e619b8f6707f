package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;
import static org.mpj.Comm.ANY_SOURCE;
import static org.mpj.suite.Failures.assertPeerFailed;
import static org.mpj.suite.Failures.assertRevoked;
import static org.mpj.suite.Failures.awaitFailed;
import static org.mpj.suite.Failures.kill;
import static org.mpj.suite.Failures.worldRanks;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Communicator;
import org.mpj.Comparison;
import org.mpj.DeadlockException;
import org.mpj.InterCommunicator;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.RevokedException;
import org.mpj.suite.Failures.Waiters;
import org.mpj.testing.TestJob;

/** The two collectives that survive deaths. {@link SeededDeathsTest} has deaths at any point in them. */
class AgreeAndShrinkTest {
    @Test
    void withNoDeathAgreeIsAnAndAndShrinkIsADup() {
        Failures.run(Wire.MEMORY, 4, Set.of(), world -> {
            assertThat(world.agree(~(1 << world.rank()))).isEqualTo(~0b1111);
            assertThat(world.agree(true)).isTrue();
            assertThat(world.agree(world.rank() != 2)).isFalse();
            Communicator same = world.shrink();
            assertThat(same.compare(world)).isEqualTo(Comparison.CONGRUENT);
            world.send(1, same.rank(), 0);
            same.send(2, same.rank(), 0);
            assertThat(same.recvInt(ANY_SOURCE, 0)).isEqualTo(2);
            assertThat(world.recvInt(ANY_SOURCE, 0)).isEqualTo(1);
        });
    }

    @Test
    void aWorldOfOneHasAllTheCalls() {
        Failures.run(Wire.MEMORY, 1, Set.of(), world -> {
            world.acknowledgeFailures();
            assertThat(world.failed().size()).isZero();
            world.revoke();
            assertRevoked(world::barrier);
            assertThat(world.agree(5)).isEqualTo(5);
            assertThat(world.shrink().allreduce(3, Op.SUM)).isEqualTo(3);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void aDeathWhileTheOthersWaitMakesAgreeThrowUntilAllHaveAcknowledged(int victim) {
        Waiters waiters = new Waiters();
        Failures.run(Wire.MEMORY, 4, Set.of(victim), world -> {
            if (world.rank() == victim) {
                waiters.awaitBlocked(3);
                TestJob.killThisRank();
            }
            waiters.add(world);
            assertPeerFailed(victim, () -> world.agree(true));
            assertThat(worldRanks(world.failed(), world)).containsExactly(victim);
            if (world.rank() != 1) {
                world.acknowledgeFailures();
            }
            assertPeerFailed(victim, () -> world.agree(true));
            world.acknowledgeFailures();
            assertThat(world.agree(~(1 << world.rank()))).isEqualTo(~0b1111 | 1 << victim);
        });
    }

    @EveryPlainWire
    void shrinkKeepsTheOrderWhenRankZeroDiesInIt(Wire wire) {
        Waiters waiters = new Waiters();
        Failures.run(wire, 4, Set.of(3), world -> {
            Communicator reversed = world.split(0, -world.rank());
            if (reversed.rank() == 0) {
                waiters.awaitBlocked(3);
                TestJob.killThisRank();
            }
            waiters.add(world);
            Communicator rest = reversed.shrink();
            assertThat(rest.allgather(world.rank())).containsExactly(2, 1, 0);
            assertThat(rest.failed().size()).isZero();
            assertThat(rest.agree(true)).isTrue();
        });
    }

    @EveryPlainWire
    void ranksDieOneByOneUntilTheLastIsAlone(Wire wire) {
        Failures.run(wire, 5, Set.of(0, 1, 2, 3), world -> {
            for (Communicator comm = world; comm.size() > 1; ) {
                kill(comm, 0);
                assertThatThrownBy(comm::barrier).isInstanceOfAny(PeerFailedException.class, RevokedException.class);
                comm.revoke();
                int before = comm.size();
                comm = comm.shrink();
                assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(before - 1);
            }
            assertThat(worldRanks(world.failed(), world)).containsExactly(0, 1, 2, 3);
        });
    }

    @Test
    void acknowledgingUntilAgreeReturnsGivesAllTheSameFailedGroup() {
        Failures.run(Wire.MEMORY, 6, Set.of(0, 2, 4), world -> {
            if (world.rank() % 2 == 0) {
                TestJob.killThisRank();
            }
            do {
                world.acknowledgeFailures();
            } while (!Failures.allSucceeded(world, true));
            assertThat(worldRanks(world.failed(), world)).containsExactly(0, 2, 4);
        });
    }

    @Test
    void agreeTellsAllRowsThatOneHasFailed() {
        Failures.run(Wire.MEMORY, 6, Set.of(5), world -> {
            Communicator row = world.split(world.rank() / 3, 0);
            kill(world, 5);
            awaitFailed(world, 1);
            world.acknowledgeFailures();
            boolean rowIsWhole = Failures.allSucceeded(row, true);
            assertThat(rowIsWhole).isEqualTo(world.rank() < 3);
            assertThat(world.agree(rowIsWhole)).isFalse();
        });
    }

    @Test
    void threadsAgreeOnDifferentCommunicatorsAtOnce() {
        Failures.run(Wire.MEMORY, 3, Set.of(), world -> {
            List<Communicator> comms = Stream.generate(world::dup).limit(3).toList();
            Samples.onThreads(3, thread -> {
                for (int round = 0; round < 10; round++) {
                    assertThat(comms.get(thread).agree(100 * thread + round)).isEqualTo(100 * thread + round);
                }
            });
        });
    }

    @EveryPlainWire
    void aRankThatLeavesCountsAsFailed(Wire wire) {
        wire.world().run(3, world -> {
            if (world.rank() > 0) {
                assertPeerFailed(0, () -> world.agree(true));
                assertThat(worldRanks(world.failed(), world)).containsExactly(0);
                world.acknowledgeFailures();
                assertThat(world.agree(true)).isTrue();
                assertThat(world.shrink().allgather(world.rank())).containsExactly(1, 2);
            }
        });
    }

    @EveryPlainWire
    void theMessagesOfARankThatHasLeftOutlastAgreeAndShrink(Wire wire) {
        wire.world().run(2, world -> {
            if (world.rank() == 0) {
                IntStream.range(0, 200).forEach(i -> world.send(i, 1, 0));
            } else {
                assertThat(world.shrink().size()).isEqualTo(1);
                assertPeerFailed(0, () -> world.agree(true));
                IntStream.range(0, 200)
                        .forEach(i -> assertThat(world.recvInt(0, 0)).isEqualTo(i));
            }
        });
    }

    /** Takes the number that its parents give it, and then does as they do. */
    public static final class Replacement {
        private Replacement() {}

        public static void main(String[] args) {
            Mpj.run(world ->
                    useWhole(world.job().parent().orElseThrow().merge(true).split(0, Integer.parseInt(args[0]))));
        }
    }

    private static void useWhole(Communicator whole) {
        assertThat(whole.allgather(whole.rank())).containsExactly(0, 1, 2, 3);
        kill(whole, 1);
        assertPeerFailed(whole::barrier);
        assertThat(whole.failed().size()).isEqualTo(1);
        assertPeerFailed(() -> whole.agree(true));
        whole.revoke();
        assertThat(whole.shrink().allgather(whole.rank())).containsExactly(0, 2, 3);
    }

    /** The second death is of the replacement in one case, and of one of its parents in the other. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void spawnAndMergeReplaceARank(int victim) {
        Failures.run(Wire.MEMORY, 4, new HashSet<>(List.of(victim, 1)), world -> {
            kill(world, victim);
            Communicator rest = world.shrink();
            InterCommunicator child = rest.spawn(Launch.of(Replacement.class).args("" + victim), 0);
            Communicator whole = child.merge(false).split(0, world.rank());
            assertThat(whole.rank()).isEqualTo(world.rank());
            useWhole(whole);
        });
    }

    @Execution(CONCURRENT)
    @Test
    void aDeadlockReportNamesThem() {
        assertThatThrownBy(() -> Failures.run(Wire.MEMORY, 4, Set.of(3), world -> {
                    kill(world, 3);
                    switch (world.rank()) {
                        case 0 -> world.agree(true);
                        case 1 -> world.shrink();
                        default -> world.recvInt(0, 9);
                    }
                }))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContainingAll("agree on \"world\"", "shrink on \"world\"", "tag 9");
    }
}
