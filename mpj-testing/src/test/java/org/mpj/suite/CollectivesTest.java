package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.suite.Samples.NOTHING;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.PersistentRequest;
import org.mpj.Request;
import org.mpj.TypeMismatchException;

/** The collectives as the table chooses them. */
class CollectivesTest {
    @EverySetup
    void everyCollectiveInEveryMode(Setup setup) {
        setup.run(3, comm -> {
            for (Mode mode : Mode.values()) {
                new Model(comm, mode, 0, false).checkAll();
                new Model(comm, mode, 3, false).checkAll();
                new Model(comm, mode, 5, true).checkAll();
            }
            new Model(comm, Mode.BLOCKING, 40_000, true).checkAll();
        });
    }

    @Property(tries = 25, seed = "1")
    void anyRanksHostsAndSizesAgreeWithTheModel(
            @ForAll @Size(min = 1, max = 12) List<@IntRange(max = 2) Integer> hosts,
            @ForAll @IntRange(max = 1500) int count,
            @ForAll Mode mode,
            @ForAll boolean inPlace) {
        Wire.MEMORY
                .world()
                .run(
                        hosts.stream().map(host -> "host" + host).toList(),
                        comm -> new Model(comm, mode, count, inPlace).checkAll());
    }

    @EverySetup
    void nobodyPassesABarrierBeforeAllHaveReachedIt(Setup setup) {
        AtomicInteger arrivals = new AtomicInteger();
        setup.run(5, comm -> {
            for (int round = 1; round <= 20; round++) {
                arrivals.incrementAndGet();
                comm.barrier();
                assertThat(arrivals.get()).isGreaterThanOrEqualTo(5 * round);
            }
        });
    }

    @EverySetup
    void nonblockingCollectivesCompleteInAnyOrderAndMatchNoReceive(Setup setup) {
        setup.run(4, comm -> {
            Request wildcard = comm.irecv(NOTHING, Comm.ANY_SOURCE, Comm.ANY_TAG);
            int[] sum = new int[50_000];
            Arrays.fill(sum, 1);
            int[] word = {comm.rank()};
            List<Request> requests = new ArrayList<>(List.of(
                    comm.async().barrier(),
                    comm.async().allreduce(Buf.of(sum), Op.SUM),
                    comm.async().bcast(Buf.of(word), 2)));
            assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(4);
            Collections.rotate(requests, comm.rank());
            requests.forEach(Request::await);
            assertThat(sum).containsOnly(4);
            assertThat(word).containsExactly(2);
            assertThat(wildcard.cancel()).isTrue();
        });
    }

    @EverySetup
    void persistentCollectivesRestartAndStartInAnyOrder(Setup setup) {
        setup.run(3, comm -> {
            int[] sum = new int[1];
            int[] max = new int[1];
            List<PersistentRequest> both = new ArrayList<>(List.of(
                    comm.persistent().allreduce(Buf.of(sum), Op.SUM),
                    comm.persistent().allreduce(Buf.of(max), Op.MAX)));
            Collections.rotate(both, comm.rank());
            for (int round = 0; round < 50; round++) {
                sum[0] = round;
                max[0] = round + comm.rank();
                PersistentRequest.startAll(both);
                Request.awaitAll(both);
                assertThat(List.of(sum[0], max[0])).containsExactly(3 * round, round + 2);
            }
        });
    }

    @EverySetup
    void overlappingSidesActAsIfTheSendingOneWasReadFirst(Setup setup) {
        setup.run(3, comm -> {
            int[] array = {comm.rank(), 10, 20, 30};
            comm.allreduce(Buf.of(array).slice(0, 3), Buf.of(array).slice(1, 3), Op.SUM);
            assertThat(array).containsExactly(comm.rank(), 3, 30, 60);
            comm.allgather(Buf.of(array).slice(0, 1), Buf.of(array).slice(0, 3));
            assertThat(array).containsExactly(0, 1, 2, 60);
        });
    }

    @EverySetup
    void singleValues(Setup setup) {
        setup.run(3, comm -> {
            int rank = comm.rank();
            assertThat(comm.bcast(rank == 1, 1)).isTrue();
            assertThat(comm.bcast(rank, 2)).isEqualTo(2);
            assertThat(comm.bcast((long) rank, 2)).isEqualTo(2);
            assertThat(comm.bcast((float) rank, 2)).isEqualTo(2);
            assertThat(comm.bcast((double) rank, 2)).isEqualTo(2);
            assertThat(comm.allreduce(rank == 1, Op.LOR)).isTrue();
            assertThat(comm.allreduce(rank + 0.5f, Op.SUM)).isEqualTo(4.5f);
            assertThat(comm.allreduce(1L << 40, Op.SUM)).isEqualTo(3L << 40);
            assertThat(comm.allgather(rank == 1)).containsExactly(false, true, false);
            assertThat(comm.allgather(rank)).containsExactly(0, 1, 2);
            assertThat(comm.allgather((float) rank)).containsExactly(0, 1, 2);
            assertThat(comm.allgather((double) rank)).containsExactly(0, 1, 2);
            assertThat(comm.reduce(rank, Op.SUM, 1)).isEqualTo(rank == 1 ? OptionalInt.of(3) : OptionalInt.empty());
            assertThat(comm.reduce(2L, Op.PROD, 0)).isEqualTo(rank == 0 ? OptionalLong.of(8) : OptionalLong.empty());
            assertThat(comm.reduce(0.5, Op.SUM, 2).orElse(-1)).isEqualTo(rank == 2 ? 1.5 : -1);
            assertThat(comm.scan(1, Op.SUM)).isEqualTo(rank + 1);
            assertThat(comm.scan(2L, Op.PROD)).isEqualTo(2L << rank);
            assertThat(comm.scan(-1.0 * rank, Op.MIN)).isEqualTo(-1.0 * rank);
            assertThat(comm.exscan(5, Op.MIN)).isEqualTo(rank == 0 ? Integer.MAX_VALUE : 5);
            assertThat(comm.exscan(1L, Op.SUM)).isEqualTo(rank);

            assertThat(comm.exscan(1.0, Op.MAX)).isEqualTo(rank == 0 ? Double.NEGATIVE_INFINITY : 1);
        });
    }

    @EverySetup
    void ranksThatDisagreeGetAnErrorAndCanGoOn(Setup setup) {
        setup.run(5, comm -> {
            assertThatThrownBy(() -> {
                        if (comm.rank() == 3) {
                            comm.allreduce(1L, Op.SUM);
                        } else {
                            comm.allreduce(1.0, Op.SUM);
                        }
                    })
                    .isInstanceOf(TypeMismatchException.class);
            assertThatThrownBy(() -> {
                        if (comm.rank() == 3) {
                            comm.allreduce(1, Op.SUM);
                        } else {
                            comm.allreduce(1L, Op.SUM);
                        }
                    })
                    .isInstanceOf(TypeMismatchException.class);
            assertThatThrownBy(() -> comm.allreduce(Buf.of(new int[comm.rank() == 0 ? 2 : 3]), Op.SUM))
                    .isInstanceOf(TypeMismatchException.class)
                    .hasMessageContainingAll("allreduce(2 ints, SUM)", "allreduce(3 ints, SUM)");
            assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(5);
        });
    }

    static Stream<Arguments> disagreements() {
        return Stream.of(
                mistake("allreduce(1 int, MAX)", comm -> comm.allreduce(1, comm.rank() == 0 ? Op.MAX : Op.SUM)),
                mistake("bcast(1 int, root 0)", comm -> {
                    int unused = comm.rank() == 0 ? comm.bcast(7, 0) : comm.allreduce(1, Op.SUM);
                }),
                mistake(
                        "allreduce(1024 longs, SUM)",
                        comm -> comm.allreduce(Buf.of(new long[comm.rank() < 2 ? 512 : 1024]), Op.SUM)),
                mistake(
                        "gather(10000 ints, root 0)",
                        comm -> comm.gather(Buf.of(new int[comm.rank() == 3 ? 10_000 : 10]), Buf.of(new int[40]), 0)),
                mistake(
                        "scatter(10000 ints, root 0)",
                        comm -> comm.scatter(Buf.of(new int[40]), Buf.of(new int[comm.rank() == 3 ? 10_000 : 10]), 0)));
    }

    private static Arguments mistake(String shown, Consumer<Communicator> call) {
        return Arguments.of(shown, call);
    }

    /** The sizes lie on both sides of a threshold, so the ranks run different algorithms. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("disagreements")
    void ranksInDifferentCallsGetAnErrorThatShowsBoth(String shown, Consumer<Communicator> call) {
        assertThatThrownBy(() -> Wire.MEMORY.world().run(4, comm -> {
                    call.accept(comm);
                    comm.recv(NOTHING, (comm.rank() + 1) % 4, 0);
                }))
                .isInstanceOf(TypeMismatchException.class)
                .hasMessageContainingAll(shown, "but this rank called");
    }

    @Test
    void aRankThatCannotAllocateTheResultStaysInStep() {
        Wire.MEMORY.world().run(2, comm -> {
            if (comm.rank() == 0) {
                assertThatThrownBy(() -> comm.gatherv(Buf.of(new double[1]), 0))
                        .isInstanceOf(TypeMismatchException.class);
            } else {
                comm.gatherv(Samples.of(777), 0);
            }
            assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(2);
        });
    }

    @Test
    void aLeaderThatFailsEarlyInARelayTellsTheOtherHosts() {
        CountDownLatch failed = new CountDownLatch(3);
        Wire.MEMORY.world().run(List.of("a", "a", "b", "b"), comm -> {
            if (comm.rank() != 1) {
                assertThatThrownBy(() -> comm.alltoallv(
                                Samples.of(1, 2, 3, 4).blocks(1, 1, 1, 1),
                                Samples.of(0, 0, 0, 0).blocks(1, 1, 1, 1)))
                        .isInstanceOf(PeerFailedException.class);
                failed.countDown();
                failed.await();
            }
        });
    }

    @Test
    void buffersThatCannotBeRightAreRefusedBeforeAnythingIsSent() {
        Wire.MEMORY.world().run(2, comm -> {
            assertThatThrownBy(() -> comm.allgather(Samples.of(1), Samples.of(0, 0, 0)))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("the buffer must hold exactly 2 blocks of 1 int, but it holds 3 ints");
            assertThatThrownBy(() -> comm.alltoall(Samples.of(1, 2, 3), Samples.of(0, 0, 0)))
                    .hasMessageContaining("equal blocks");
            assertThatThrownBy(() -> comm.bcast(NOTHING, 2)).hasMessageContaining("the root is 2");
            assertThatThrownBy(() -> comm.gather(NOTHING, null, comm.rank())).isInstanceOf(NullPointerException.class);
            assertThatThrownBy(() -> comm.allgatherv(NOTHING, NOTHING.blocks(0)))
                    .hasMessageContaining("1 blocks for 2 ranks");
            assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(2);
        });
    }
}
