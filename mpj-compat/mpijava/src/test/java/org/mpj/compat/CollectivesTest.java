package org.mpj.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.User_function;
import org.junit.jupiter.api.Test;

/** Collectives with spare room, with blocks that overlap, of a rank's own objects, and with one rank's arguments refused. */
class CollectivesTest {
    private static final int RANKS = 3;
    private static final int[] BY_RANK = {0, 1, 2};
    private static final int[] ONES = {1, 1, 1};

    @Test
    void theyFollowMpjExpress() throws Exception {
        assertThat(Jobs.run("mpijava", RANKS, Program.class)).isEqualTo("0");
    }

    static final class Program {
        public static void main(String[] args) {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            // Blocks that travel in their headers, a mixture, and long ones.
            for (int length : new int[] {2, 15, 40_000}) {
                for (int stride : new int[] {length + 5, 1}) {
                    new Round(world, length, stride, MPI.INT).run();
                    if (length == 2) {
                        new Round(world, length, stride, MPI.OBJECT).run();
                    }
                }
                tooLittleRoom(world, length);
            }
            ownObjects(world, world.Rank());
            refusals(world);
            MPI.Finalize();
        }
    }

    /** Rank r sends {@code length + r} values in a "v" form. Rooms have {@code length + 4}, and lie {@code stride} apart there. */
    private static final class Round {
        final Intracomm world;
        final int rank;
        final int length;
        final int stride;
        final Datatype type;
        final int capacity;
        Object in;

        Round(Intracomm world, int length, int stride, Datatype type) {
            this.world = world;
            this.rank = world.Rank();
            this.length = length;
            this.stride = stride;
            this.type = type;
            this.capacity = RANKS * (length + 5) + 1;
            this.in = array(new int[capacity]);
        }

        Object array(int[] values) {
            return type == MPI.INT ? values : IntStream.of(values).boxed().toArray();
        }

        static int value(int sender, int index) {
            return 1_000_000 * sender + index + 1;
        }

        /** The senders' blocks are written in this order, {@code apart} for each rank after the offset 1. */
        void expect(int[] senders, int apart, int from, boolean varying) {
            int[] expected = new int[capacity];
            for (int sender : senders) {
                for (int i = 0; i < length + (varying ? sender : 0); i++) {
                    expected[1 + sender * apart + i] = value(sender, from + i);
                }
            }
            int[] actual = in instanceof int[] ints
                    ? ints
                    : Arrays.stream((Object[]) in).mapToInt(Integer.class::cast).toArray();
            assertThat(Arrays.mismatch(actual, expected))
                    .as("the first wrong index; length %d, stride %d", length, stride)
                    .isEqualTo(-1);
            in = array(new int[capacity]);
        }

        void run() {
            Object out =
                    array(IntStream.range(0, capacity).map(i -> value(rank, i)).toArray());
            int room = length + 4;
            int[] rooms = {room, room, room};
            int[] places = {0, stride, 2 * stride};
            int[] counts = {length + rank, length + rank, length + rank};
            int[] root = {1};
            int[] nobody = {};
            int[] ownLast = new int[][] {{1, 2, 0}, {0, 2, 1}, {0, 1, 2}}[rank];
            int[] ownFirst = new int[][] {{0, 1, 2}, {1, 0, 2}, {2, 0, 1}}[rank];

            world.Bcast(rank == 1 ? out : in, rank == 1 ? 0 : 1, rank == 1 ? length : Integer.MAX_VALUE, type, 1);
            expect(rank == 1 ? nobody : root, 0, 0, false);
            world.Gather(out, 0, length + rank, type, in, 1, room, type, 1);
            expect(rank == 1 ? BY_RANK : nobody, room, 0, true);
            world.Gatherv(out, 0, length + rank, type, in, 1, rooms, places, type, 1);
            expect(rank == 1 ? ownLast : nobody, stride, 0, true);
            world.Scatter(out, 0, length, type, in, 1, room, type, 1);
            expect(root, 0, rank * length, false);
            world.Scatterv(out, 0, counts, BY_RANK, type, in, 1, room, type, 1);
            expect(root, 0, rank, true);
            world.Allgather(out, 0, length + rank, type, in, 1, room, type);
            expect(BY_RANK, room, 0, true);
            world.Allgatherv(out, 0, length + rank, type, in, 1, rooms, places, type);
            expect(ownFirst, stride, 0, true);
            world.Alltoall(out, 0, length, type, in, 1, room, type);
            expect(BY_RANK, room, rank * length, false);
            world.Alltoallv(out, 0, counts, BY_RANK, type, in, 1, rooms, places, type);
            expect(ownLast, stride, rank, true);
        }
    }

    private static void tooLittleRoom(Intracomm world, int length) {
        int[] data = new int[length];
        if (world.Rank() == 1) {
            assertThatThrownBy(() -> world.Bcast(data, 0, length - 1, MPI.INT, 0))
                    .isInstanceOf(MPIException.class)
                    .hasMessageContaining("rank 1: bcast on \"world\": the message holds " + length
                            + " ints but its buffer holds " + (length - 1) + " int");
            assertThat(data[length - 1]).isZero();
        } else {
            data[length - 1] = 7 - world.Rank();
            world.Bcast(data, 0, length, MPI.INT, 0);
            assertThat(data[length - 1]).isEqualTo(7);
        }
    }

    private static void ownObjects(Intracomm world, int rank) {
        Object[] out = {new int[] {rank}, new int[] {rank}, new int[] {rank}};
        Datatype type = MPI.OBJECT;
        Object[] in = new Object[RANKS];
        // Each call, and then the place in "in" of this rank's own object.
        BiConsumer<Runnable, Integer> check = (call, place) -> {
            Arrays.fill(in, null);
            call.run();
            for (int i = 0; i < RANKS; i++) {
                assertThat(in[i] == out[rank]).isEqualTo(i == place);
            }
        };
        int atRoot = rank == 1 ? 1 : -1;
        check.accept(() -> world.Gather(out, rank, 1, type, in, 0, 1, type, 1), atRoot);
        check.accept(() -> world.Gatherv(out, rank, 1, type, in, 0, ONES, BY_RANK, type, 1), atRoot);
        check.accept(() -> world.Scatter(out, 0, 1, type, in, 1, 1, type, 1), atRoot);
        check.accept(() -> world.Scatterv(out, 0, ONES, BY_RANK, type, in, 1, 1, type, 1), atRoot);
        check.accept(() -> world.Allgather(out, rank, 1, type, in, 0, 1, type), rank);
        check.accept(() -> world.Allgatherv(out, rank, 1, type, in, 0, ONES, BY_RANK, type), rank);
        check.accept(() -> world.Alltoall(out, 0, 1, type, in, 0, 1, type), rank);
        check.accept(() -> world.Alltoallv(out, 0, ONES, BY_RANK, type, in, 0, ONES, BY_RANK, type), rank);

        Op right = new Op(
                new User_function() {
                    @Override
                    public void Call(Object left, int leftAt, Object inout, int at, int count, Datatype items) {}
                },
                false);
        Intracomm self = (Intracomm) MPI.COMM_SELF;
        check.accept(() -> world.Scan(out, rank, in, 0, 1, type, right), rank == 0 ? 0 : -1);
        check.accept(() -> self.Reduce(out, rank, in, 0, 1, type, right, 0), 0);
        check.accept(() -> self.Allreduce(out, rank, in, 0, 1, type, right), 0);
        check.accept(() -> self.Reduce_scatter(out, rank, in, 0, ONES, type, right), 0);
    }

    /** Each call takes some ints, and is refused if they are null. */
    private static void refusals(Intracomm world) {
        List<BiConsumer<Intracomm, int[]>> calls = List.of(
                (comm, ints) -> comm.Gather(ints, 0, 1, MPI.INT, new int[RANKS], 0, 1, MPI.INT, 0),
                (comm, ints) -> comm.Bcast(ints == null ? null : new Object[1], 0, 1, MPI.OBJECT, 1),
                (comm, ints) -> comm.Gatherv(ONES, 0, 1, MPI.INT, new int[RANKS], 0, ints, BY_RANK, MPI.INT, 1),
                (comm, ints) -> comm.Reduce(ints, 0, new int[1], 0, 1, MPI.INT, MPI.SUM, 0),
                (comm, ints) -> comm.Reduce_scatter(ONES, 0, new int[1], 0, ints, MPI.INT, MPI.SUM),
                (comm, ints) -> comm.Create(ints == null ? null : comm.Group()),
                (comm, ints) -> comm.Create_cart(ints, new boolean[RANKS], false),
                (comm, ints) -> comm.Create_graph(ONES, ints, false));
        for (BiConsumer<Intracomm, int[]> call : calls) {
            Intracomm comm = (Intracomm) world.clone();
            if (world.Rank() == 1) {
                assertThatThrownBy(() -> call.accept(comm, null)).isInstanceOf(MPIException.class);
            }
            // On that rank it would take the place of the refused call. A rank that only sends learns of it in the next
            // call.
            assertThatThrownBy(() -> {
                        call.accept(comm, ONES);
                        comm.Barrier();
                    })
                    .as("call %d", calls.indexOf(call))
                    .isInstanceOf(MPIException.class);
            world.Barrier();
            comm.Free();
        }
    }
}
