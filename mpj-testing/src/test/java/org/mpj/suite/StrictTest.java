package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.DeadlockException;
import org.mpj.Mpj;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.PersistentRequest;
import org.mpj.Request;
import org.mpj.SendMode;
import org.mpj.TypeMismatchException;
import org.mpj.testing.MpjTest;
import org.mpj.testing.TestJob;

/** Bugs that small inputs hide. */
class StrictTest {
    private static AbstractThrowableAssert<?, ?> assertFails(int ranks, Mpj.Body body) {
        return assertThatThrownBy(() -> TestJob.of(ranks).strict().run(body));
    }

    private static Buf<int[]> ints(int count) {
        return Buf.of(new int[count]);
    }

    @Test
    void sendsDoNotBuffer() {
        Mpj.Body headToHead = world -> {
            world.send(ints(1), 1 - world.rank(), 0);
            world.recv(ints(1), 1 - world.rank(), 0);
        };
        TestJob.of(2).run(headToHead);

        assertFails(2, headToHead).isInstanceOf(DeadlockException.class).hasMessageContaining("send(dest 1, tag 0)");
    }

    @MpjTest(
            ranks = {1, 2, 5},
            strict = true,
            seeds = {1, 2})
    void aSoundProgramPasses(Communicator world) throws Exception {
        int next = (world.rank() + 1) % world.size();
        int[] data = {world.rank()};
        world.send(Buf.of(data), next, 0, SendMode.BUFFERED);
        world.sendrecv(Buf.of(data), next, 1, Buf.of(data), Comm.ANY_SOURCE, 1);
        world.irecv(ints(1), Comm.ANY_SOURCE, 0).toFuture().get();
        assertThat(world.irecv(ints(1), Comm.ANY_SOURCE, 2).cancel()).isTrue();
        PersistentRequest sum = world.persistent().allreduce(Buf.of(data), Op.SUM);
        for (int round = 0; round < 3; round++) {
            data[0] = round;
            sum.start();
            sum.await();
            assertThat(data).containsExactly(round * world.size());
        }
        assertThat(world.objects(Codec.utf8()).allgather("x")).hasSize(world.size());
    }

    private static void assertEveryRankSees(String first, String others, Mpj.Body call) {
        TestJob.of(3).strict().run(world -> {
            assertThatThrownBy(() -> call.run(world))
                    .isInstanceOf(TypeMismatchException.class)
                    .hasMessageContainingAll(
                            "called " + first + " at StrictTest.java:", "called " + others + " at StrictTest.java:");
            assertThat(world.allreduce(1, Op.SUM)).isEqualTo(3);
        });
    }

    @Test
    void everyRankSeesBothSidesOfADisagreement() {
        assertEveryRankSees("barrier()", "bcast(0 bytes, root 0)", world -> {
            if (world.rank() == 0) {
                world.barrier();
            } else {
                world.bcast(ints(0), 0);
            }
        });
        assertEveryRankSees(
                "bcast(1 int, root 0)",
                "bcast(1 int, root 1)",
                world -> world.async().bcast(ints(1), Math.min(world.rank(), 1)).await());
        assertEveryRankSees(
                "bcast(2 ints, root 0)",
                "bcast(1 int, root 0)",
                world -> world.bcast(ints(world.rank() == 0 ? 2 : 1), 0));
        assertEveryRankSees(
                "bcast(1 float, root 0)",
                "bcast(1 int, root 0)",
                world -> world.bcast(world.rank() == 0 ? Buf.of(new float[1]) : ints(1), 0));
        assertEveryRankSees("allreduce(1 int, MAX)", "allreduce(1 int, SUM)", world -> {
            PersistentRequest request = world.persistent().allreduce(ints(1), world.rank() == 0 ? Op.MAX : Op.SUM);
            request.start();
            request.await();
        });
    }

    @MpjTest(strict = true, shakes = 5)
    void cancellingIsEnoughEvenIfThePeerHasLeft(Communicator world) {
        Request never = world.irecv(ints(1), 1 - world.rank(), 0);
        if (world.rank() == 0) {
            assertThatThrownBy(() -> world.probe(1, 0)).isInstanceOf(PeerFailedException.class);
        }
        assertThat(never.cancel()).isTrue();
    }

    @Test
    void aSplitIsNotADuplicate() {
        assertFails(2, world -> (world.rank() == 0 ? world.split(7, 0) : world.dup()).close())
                .hasMessageContaining("in another way");
    }

    @Test
    void aBlockThatOnlyOneSideTakesToBeEmptyIsFound() {
        assertFails(2, world -> world.alltoallv(ints(2).blocks(0, world.rank() == 0 ? 2 : 0), ints(2).blocks(0, 0)))
                .isInstanceOf(TypeMismatchException.class)
                .hasMessageFindingMatch("sends 8 bytes.*expects 0|expects 0 bytes.*sends 8");
    }

    @Test
    void overlappingReceiveBlocksAreFound() {
        assertFails(2, world -> world.allgatherv(ints(2), ints(3).blocks(new int[] {2, 2}, new int[] {0, 1})))
                .hasMessageContaining("blocks that it receives into overlap");
    }

    @Test
    void aSendBufferMustNotChangeBeforeTheProgramKnowsOfTheCompletion() {
        List<BiFunction<Communicator, Buf<int[]>, Request>> starts = List.of(
                (world, data) -> {
                    Request sent = world.isend(data, 0, 0);
                    world.recv(ints(1), 0, 0);
                    return sent;
                },
                (world, data) -> world.async().allreduce(data, ints(1), Op.SUM),
                (world, data) -> world.async().bcast(data, 0));
        List<Consumer<Request>> ends = List.of(
                Request::await,
                Request::awaitAll,
                Request::awaitAny,
                request -> request.toFuture().join());
        starts.forEach(start -> ends.forEach(end -> assertFails(1, world -> {
                    int[] data = {1};
                    Request request = start.apply(world, Buf.of(data));
                    data[0] = 2;
                    end.accept(request);
                })
                .hasMessageContaining("the send buffer was changed between the start at StrictTest.java:")));
    }

    @Test
    void requestsNeverCompletedAreListedWithTheirPlaces() {
        assertFails(1, world -> {
                    world.irecv(ints(1), 0, 3);
                    world.async().barrier();
                })
                .isInstanceOf(MpjException.class)
                .hasMessageContainingAll(
                        "never completed: irecv(source 0, tag 3) on \"world\" at StrictTest.java:",
                        "never completed: barrier");
    }

    @ParameterizedTest
    @EnumSource
    void messagesNeverReceivedAreFoundWhicheverRankLeavesFirst(SendMode mode) {
        for (int seed = 0; seed < 10; seed++) {
            TestJob job = TestJob.of(2).strict().seed(seed);
            assertThatThrownBy(() -> job.run(world -> {
                        if (world.rank() == 0) {
                            world.send(ints(1), 1, 4, mode);
                        }
                    }))
                    .hasMessageContainingAll("never received", "tag 4");
        }
    }
}
