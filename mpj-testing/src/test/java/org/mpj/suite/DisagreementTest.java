package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.InterCommunicator;
import org.mpj.Mpj;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.PersistentRequest;
import org.mpj.TypeMismatchException;
import org.mpj.topology.Cartesian;

/** Ranks that disagree on a collective fail, with both calls shown, also where no receive gets a message that tells. */
@Execution(CONCURRENT)
class DisagreementTest {
    private static final int LARGE = 100_000;

    private static Buf<int[]> ints(int count) {
        return Buf.of(new int[count]);
    }

    private static void fails(int ranks, Mpj.Body body, String... shown) {
        assertThatThrownBy(() -> Wire.MEMORY.world().run(ranks, body))
                .isInstanceOf(TypeMismatchException.class)
                .hasMessageContainingAll(shown);
    }

    private static void bcast(Comm comm, Mode mode, int count, int root) {
        mode.run(comm, () -> comm.bcast(ints(count), root), form -> form.bcast(ints(count), root));
    }

    private static void alltoallv(Comm comm, Mode mode, int[] sent, int[] received) {
        Blocks<int[]> out = ints(Arrays.stream(sent).sum()).blocks(sent);
        Blocks<int[]> in = ints(Arrays.stream(received).sum()).blocks(received);
        mode.run(comm, () -> comm.alltoallv(out, in), form -> form.alltoallv(out, in));
    }

    @ParameterizedTest
    @CsvSource({"BLOCKING, 0", "BLOCKING, 1", "ASYNC, 1", "PERSISTENT, 1", "BLOCKING, 100000", "PERSISTENT, 100000"})
    void twoRoots(Mode mode, int count) {
        fails(2, world -> bcast(world, mode, count, world.rank()), "root 0)", "root 1)", "bcast(");
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void ranksThatEachWaitForTheOtherAsTheRoot(Mode mode) {
        fails(2, world -> bcast(world, mode, 1, 1 - world.rank()), "bcast(1 int, root 0)", "bcast(1 int, root 1)");
    }

    @Test
    void ranksThatOnlyPollFindItToo() {
        fails(
                2,
                world -> {
                    var request = world.async().bcast(ints(1), 1 - world.rank());
                    while (!request.test()) {
                        Thread.sleep(1);
                    }
                },
                "bcast(1 int, root 0)",
                "bcast(1 int, root 1)");
    }

    @Test
    void differentCollectivesInWhichBothOnlySend() {
        fails(
                2,
                world -> {
                    if (world.rank() == 0) {
                        world.bcast(ints(2), 0);
                    } else {
                        world.gather(ints(1), null, 0);
                    }
                },
                "bcast(2 ints, root 0)",
                "gather(1 int, root 0)");
    }

    /** Rank 0 finishes an alltoallv, and then runs an action. Only after that does rank 1 send it a block in that call. */
    private static void sendTooLate(Communicator world, Communicator comm, Runnable action) {
        if (world.rank() == 1) {
            world.recv(ints(0), 0, 0);
        }
        alltoallv(comm, Mode.BLOCKING, new int[] {world.rank(), 0}, new int[2]);
        action.run();
        if (world.rank() == 0) {
            world.send(ints(0), 1, 0);
        }
    }

    private static final String[] SENT_TOO_LATE = {
        "an earlier collective", "rank 1 called alltoallv(), which sent this rank 1 int", "incoming blocks of [0, 0]"
    };

    @Test
    void theNextCollectiveThrowsForAMessageThatNoCallHasTaken() {
        Wire.MEMORY.world().run(2, world -> {
            sendTooLate(world, world, () -> {});
            if (world.rank() == 0) {
                assertThatThrownBy(world::barrier)
                        .isInstanceOf(TypeMismatchException.class)
                        .hasMessageContainingAll(SENT_TOO_LATE);
            } else {
                world.barrier();
            }
            assertThat(world.allreduce(1, Op.SUM)).isEqualTo(2);
        });
    }

    @Test
    void closingTheCommunicatorThrowsForIt() {
        Wire.MEMORY.world().run(2, world -> {
            Communicator own = world.dup();
            sendTooLate(world, own, () -> {});
            world.barrier();
            if (world.rank() == 0) {
                assertThatThrownBy(own::close)
                        .isInstanceOf(TypeMismatchException.class)
                        .hasMessageContainingAll(SENT_TOO_LATE);
            }
        });
    }

    @Test
    void leavingThrowsForOneThatComesAfterTheCommunicatorIsClosed() {
        fails(
                2,
                world -> {
                    Communicator own = world.dup();
                    sendTooLate(world, own, own::close);
                    world.barrier();
                },
                SENT_TOO_LATE);
    }

    @Test
    void aCallThatOnlyOneRankMakes() {
        fails(
                2,
                world -> {
                    if (world.rank() == 0) {
                        world.bcast(7, 0);
                    }
                    world.sendrecv(ints(0), 1 - world.rank(), 0, ints(0), 1 - world.rank(), 0);
                },
                "rank 0 called bcast(1 int, root 0), but this rank never made that call");
    }

    @ParameterizedTest
    @CsvSource({"BLOCKING, 1", "ASYNC, 1", "PERSISTENT, 1", "BLOCKING, 100000", "PERSISTENT, 100000"})
    void aBlockThatOnlyItsReceiverTakesForEmpty(Mode mode, int count) {
        fails(
                3,
                world -> {
                    alltoallv(world, mode, new int[] {0, 0, world.rank() == 0 ? count : 0}, new int[3]);
                    world.sendrecv(ints(0), 2 - world.rank(), 0, ints(0), 2 - world.rank(), 0);
                },
                "alltoallv()",
                "outgoing blocks of [0, 0, 0] and incoming blocks of [0, 0, 0]");
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void aBlockThatOnlyItsSenderTakesForEmpty(Mode mode) {
        fails(
                2,
                world -> {
                    alltoallv(world, mode, new int[2], new int[] {world.rank(), 0});
                    world.barrier();
                },
                "incoming blocks of [0, 0]",
                "incoming blocks of [4, 0]");
    }

    @Test
    void aSenderThatIsFarAheadStillAnswers() {
        fails(
                2,
                world -> {
                    for (int i = 0; i < 1000; i++) {
                        alltoallv(world, Mode.BLOCKING, new int[2], new int[] {world.rank(), 0});
                    }
                    world.barrier();
                },
                "rank 0 called a collective that it finished long ago",
                "incoming blocks of [4, 0]");
    }

    /** Ranks 0 and 1 know their own counts and the total, but have those of ranks 2 and 3 the wrong way round. */
    private static int[] swappedCounts(int rank) {
        return rank < 2 ? new int[] {1, 1, 1, 3} : new int[] {1, 1, 3, 1};
    }

    @ParameterizedTest
    @ValueSource(strings = {"allgatherv", "reduceScatter"})
    void countsThatDifferAlthoughTheirTotalsAgree(String collective) {
        fails(
                4,
                world -> {
                    int[] counts = swappedCounts(world.rank());
                    if (collective.equals("allgatherv")) {
                        world.allgatherv(ints(counts[world.rank()]), ints(6).blocks(counts));
                    } else {
                        world.reduceScatter(ints(6).blocks(counts), ints(counts[world.rank()]), Op.SUM);
                    }
                    world.barrier();
                },
                "called " + collective + "(6 ints",
                "with other block sizes",
                "blocks of [4, 4, ");
    }

    @Test
    void relayedBlocksThatDifferAlthoughTheirTotalsAgree() {
        assertThatThrownBy(() -> Wire.MEMORY.world().run(List.of("a", "a", "b", "b"), world -> {
                    int[] sent = world.rank() < 2 ? new int[] {0, 0, 1 + 2 * world.rank(), 0} : new int[4];
                    alltoallv(world, Mode.BLOCKING, sent, world.rank() == 2 ? new int[] {3, 1, 0, 0} : new int[4]);
                    world.barrier();
                }))
                .isInstanceOf(TypeMismatchException.class)
                .hasMessageContainingAll("with other block sizes", "incoming blocks of [12, 4, 0, 0]");
    }

    @Test
    void ranksOfOneGroupThatCutTheOtherGroupsBlocksDifferently() {
        fails(
                4,
                world -> {
                    boolean first = world.rank() < 2;
                    InterCommunicator inter =
                            InterCommunicator.create(world.split(first ? 0 : 1, 0), 0, world, first ? 2 : 0, 0);
                    int[] counts = world.rank() == 3 ? new int[] {2, 1} : new int[] {1, 2};
                    inter.allgatherv(ints(1 + inter.rank()), ints(3).blocks(counts));
                    world.barrier();
                },
                "with other block sizes",
                "blocks of [8, 4]");
    }

    @Test
    void objectCollectivesWithDifferentRoots() {
        fails(
                3,
                world -> world.objects(Codec.utf8()).reduce("a", String::concat, world.rank() / 2),
                "reduce(root 0)",
                "reduce(root 1)");
        fails(2, world -> world.objects(Codec.utf8()).gather("a", world.rank()), "gather(root 0)", "gather(root 1)");
        fails(
                2,
                world -> {
                    InterCommunicator inter =
                            InterCommunicator.create(world.job().self(), 0, world, 1 - world.rank(), 0);
                    inter.objects(Codec.utf8()).bcast("a", world.rank() == 0 ? Comm.PROC_NULL : 0);
                },
                "called bcast(root ",
                "called bcast(root PROC_NULL)");
    }

    @Test
    void aRankThatForwardsBlocksChecksTheTypeOfItsOwn() {
        fails(
                4,
                world -> world.scatter(ints(8), world.rank() == 2 ? Buf.of(new float[2]) : ints(2), 0),
                "rank 0 called scatter(2 ints, root 0), but this rank called scatter(2 floats, root 0)");
    }

    @Test
    void aCountOfZeroIsShown() {
        fails(2, world -> world.bcast(ints(1 - world.rank()), 0), "bcast(1 int, root 0)", "bcast(0 bytes, root 0)");
    }

    /** Over shared memory, a rank leaves without waiting for any other. */
    @EveryWire
    void aMessageThatComesAsItsReceiverLeaves(Wire wire) {
        for (int trial = 0; trial < 10; trial++) {
            assertThatThrownBy(() -> wire.world().run(3, world -> {
                        world.barrier();
                        alltoallv(world, Mode.BLOCKING, new int[] {world.rank() % 2, 0, 0}, new int[3]);
                    }))
                    .isInstanceOf(MpjException.class)
                    .hasMessageContaining("called alltoallv");
        }
    }

    @EveryWire
    void aRankThatIsOnlyLateIsNoDisagreement(Wire wire) {
        wire.world().run(List.of("a", "a", "b", "b"), world -> {
            int[] counts = {1, 0, LARGE, 2};
            for (Mode mode : Mode.values()) {
                if (world.rank() == mode.ordinal()) {
                    Thread.sleep(600);
                }
                int[] received = new int[4];
                Arrays.fill(received, counts[world.rank()]);
                alltoallv(world, mode, counts, received);
                assertThat(world.allreduce(1, Op.SUM)).isEqualTo(4);
            }
        });
    }

    /** A host's leader learns its members' sizes only when it starts. Until then it must not answer with those of a past call. */
    @Test
    void aLeaderThatIsLateToStartAPersistentCallIsNoDisagreement() {
        Wire.MEMORY.world().run(List.of("a", "a", "b", "b"), world -> {
            for (int i = 0; i < 200; i++) {
                alltoallv(world, Mode.BLOCKING, new int[4], new int[4]);
            }
            boolean leads = world.rank() % 2 == 0;
            int[] counts = leads ? new int[4] : new int[] {0, 1, 0, 1};
            int[] sent = leads ? new int[0] : new int[] {7, 7};
            int[] received = new int[sent.length];
            PersistentRequest request = world.persistent()
                    .alltoallv(Buf.of(sent).blocks(counts), Buf.of(received).blocks(counts));
            if (world.rank() == 0) {
                Thread.sleep(600);
            }
            request.start();
            request.await();
            assertThat(received).isEqualTo(sent);
        });
    }

    private static void overlapIsRefused(Consumer<Communicator> call, String... shown) {
        Wire.MEMORY.world().run(2, world -> {
            assertThatThrownBy(() -> call.accept(world))
                    .isInstanceOf(MpjException.class)
                    .hasMessageContainingAll(shown);
            assertThat(world.allreduce(1, Op.SUM)).isEqualTo(2);
        });
    }

    @Test
    void blocksThatOverlapWhereTheyAreReceived() {
        overlapIsRefused(
                world -> world.allgatherv(ints(2), ints(4).blocks(new int[] {2, 2}, new int[] {0, 1})),
                "overlap",
                "rank 0, 2 ints at index 0",
                "rank 1, 2 ints at index 1");
        Datatype<int[]> column = Datatype.INT.vector(3, 1, 4);
        overlapIsRefused(
                world -> {
                    Buf<int[]> grid = ints(16);
                    world.alltoallv(
                            ints(6).blocks(3, 3),
                            Blocks.of(List.of(grid.asOne(column), grid.from(4).asOne(column))));
                },
                "overlap",
                "at index 4");
        overlapIsRefused(
                world -> world.allgather(
                        ints(2), ints(3).as(Datatype.INT.contiguous(2).resized(0, 4), 2)),
                "overlap");
    }

    @Test
    void blocksMayInterleaveAndThoseOfAbsentNeighboursMayBeOne() {
        Wire.MEMORY.world().run(2, world -> {
            int[] columns = new int[6];
            world.allgather(
                    Buf.of(IntStream.range(0, 3).map(i -> 2 * i + world.rank()).toArray()),
                    Buf.of(columns).as(Datatype.INT.vector(3, 1, 2).resized(0, 4), 2));
            assertThat(columns).containsExactly(0, 1, 2, 3, 4, 5);

            int[] cell = {-1};
            Cartesian line = Cartesian.over(world).create();
            line.neighborAllgatherv(Buf.of(new int[] {world.rank()}), Blocks.of(List.of(Buf.of(cell), Buf.of(cell))));
            assertThat(cell).containsExactly(1 - world.rank());
        });
    }
}
