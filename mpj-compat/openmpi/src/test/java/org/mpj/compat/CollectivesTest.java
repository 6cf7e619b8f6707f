package org.mpj.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.compat.OpenMpiTest.assertFails;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.junit.jupiter.api.Test;

/** Collectives with spare room, with blocks that overlap, and with one rank's arguments refused. */
class CollectivesTest {
    private static final int RANKS = 3;
    private static final int UNTOUCHED = -1;

    @Test
    void theyFollowOpenMpi() throws Exception {
        assertThat(Jobs.run("openmpi", RANKS, Program.class)).isEqualTo("0");
    }

    static final class Program {
        public static void main(String[] args) throws MPIException {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            world.setErrhandler(MPI.ERRORS_RETURN);
            int rank = world.getRank();
            CartComm line = world.createCart(new int[] {RANKS}, new boolean[] {false}, false);
            Intercomm across = world.createIntercomm(world.split(rank / 2, 0), 0, rank < 2 ? 2 : 0, 0);
            // Blocks that travel in their headers, a mixture, and long ones.
            for (int length : new int[] {2, 15, 40_000}) {
                for (boolean blocking : new boolean[] {true, false}) {
                    for (int stride : new int[] {length + 5, 1}) {
                        int[] everyone = {0, 1, 2};
                        Round round = new Round(rank, length, stride, blocking);
                        round.withRoot(world, 1, rank == 1, everyone, rank);
                        round.amongAll(world, everyone, rank);
                        int[] remote = rank < 2 ? new int[] {2} : new int[] {0, 1};
                        round.withRoot(across, rank < 2 ? 0 : MPI.ROOT, rank == 2, remote, rank % 2);
                        round.withRoot(across, new int[] {MPI.PROC_NULL, MPI.ROOT, 1}[rank], rank == 1, remote, 0);
                        round.amongAll(across, remote, rank % 2);
                        round.withNeighbors(line);
                    }
                }
                inPlace(world, rank, length);
                derivedTypes(world, rank, length);
                misfits(world, rank, length);
            }
            outOfOrder(world, rank);
            refusals(world, rank);
            MPI.Finalize();
        }
    }

    private static int[] untouched(int length) {
        int[] array = new int[length];
        Arrays.fill(array, UNTOUCHED);
        return array;
    }

    private static int[] values(int sender, int from, int length) {
        return IntStream.range(from, from + length)
                .map(i -> 1_000_000 * sender + i)
                .toArray();
    }

    /** Rank r sends {@code length + r} ints in a "v" form. Rooms have {@code length + 4}, and lie {@code stride} apart there. */
    private static final class Round {
        final int rank;
        final int length;
        final int stride;
        final int room;
        final boolean blocking;
        final IntBuffer out;
        final int[] rooms = new int[RANKS];
        final int[] places;
        final int[] counts = new int[RANKS];
        final int[] starts = {0, 1, 2};
        final IntBuffer in;

        Round(int rank, int length, int stride, boolean blocking) {
            this.rank = rank;
            this.length = length;
            this.stride = stride;
            this.room = length + 4;
            this.blocking = blocking;
            this.places = new int[] {0, stride, 2 * stride};
            int capacity = RANKS * (room + 1);
            this.out = IntBuffer.wrap(values(rank, 0, capacity));
            this.in =
                    (blocking ? IntBuffer.allocate(capacity) : MPI.newIntBuffer(capacity)).put(0, untouched(capacity));
            Arrays.fill(rooms, room);
            Arrays.fill(counts, length + rank);
        }

        /** Block i is from world rank {@code senders[i]}, unless that is negative. Later blocks overwrite earlier ones. */
        void expect(int[] senders, int apart, IntUnaryOperator from, boolean varying) {
            int[] expected = untouched(in.capacity());
            for (int i = 0; i < senders.length; i++) {
                if (senders[i] >= 0) {
                    int[] block = values(senders[i], from.applyAsInt(i), length + (varying ? senders[i] : 0));
                    System.arraycopy(block, 0, expected, i * apart, block.length);
                }
            }
            int[] actual = new int[in.capacity()];
            in.get(0, actual).put(0, untouched(actual.length));
            assertThat(Arrays.mismatch(actual, expected))
                    .as("the first wrong index; length %d, stride %d, blocking %b", length, stride, blocking)
                    .isEqualTo(-1);
        }

        /** {@code place} is this rank's among the root's peers. */
        void withRoot(Comm comm, int root, boolean isRoot, int[] peers, int place) throws MPIException {
            int[] gathered = isRoot ? peers : new int[0];
            int[] fromRoot = root < 0 ? new int[0] : new int[] {peers[root]};
            if (blocking) comm.bcast(isRoot ? out : in, isRoot ? length : room, MPI.INT, root);
            else
                comm.iBcast(isRoot ? out : in, isRoot ? length : room, MPI.INT, root)
                        .waitFor();
            expect(isRoot ? new int[0] : fromRoot, 0, i -> 0, false);

            if (blocking) comm.gather(out, length, MPI.INT, in, room, MPI.INT, root);
            else comm.iGather(out, length, MPI.INT, in, room, MPI.INT, root).waitFor();
            expect(gathered, room, i -> 0, false);

            if (blocking) comm.gatherv(out, length + rank, MPI.INT, in, rooms, places, MPI.INT, root);
            else
                comm.iGatherv(out, length + rank, MPI.INT, in, rooms, places, MPI.INT, root)
                        .waitFor();
            expect(gathered, stride, i -> 0, true);

            if (blocking) comm.scatter(out, length, MPI.INT, in, room, MPI.INT, root);
            else comm.iScatter(out, length, MPI.INT, in, room, MPI.INT, root).waitFor();
            expect(fromRoot, 0, i -> place * length, false);

            if (blocking) comm.scatterv(out, counts, starts, MPI.INT, in, Integer.MAX_VALUE, MPI.INT, root);
            else
                comm.iScatterv(out, counts, starts, MPI.INT, in, Integer.MAX_VALUE, MPI.INT, root)
                        .waitFor();
            expect(fromRoot, 0, i -> place, true);
        }

        void amongAll(Comm comm, int[] peers, int place) throws MPIException {
            if (blocking) comm.allGather(out, length, MPI.INT, in, room, MPI.INT);
            else comm.iAllGather(out, length, MPI.INT, in, room, MPI.INT).waitFor();
            expect(peers, room, i -> 0, false);

            if (blocking) comm.allGatherv(out, length + rank, MPI.INT, in, rooms, places, MPI.INT);
            else
                comm.iAllGatherv(out, length + rank, MPI.INT, in, rooms, places, MPI.INT)
                        .waitFor();
            expect(peers, stride, i -> 0, true);

            if (blocking) comm.allToAll(out, length, MPI.INT, in, room, MPI.INT);
            else comm.iAllToAll(out, length, MPI.INT, in, room, MPI.INT).waitFor();
            expect(peers, room, i -> place * length, false);

            if (blocking) comm.allToAllv(out, counts, starts, MPI.INT, in, rooms, places, MPI.INT);
            else
                comm.iAllToAllv(out, counts, starts, MPI.INT, in, rooms, places, MPI.INT)
                        .waitFor();
            expect(peers, stride, i -> place, true);

            Datatype[] types = {MPI.INT, MPI.INT, MPI.INT};
            if (blocking) comm.allToAllw(out, counts, bytes(starts), types, in, rooms, bytes(places), types);
            else
                comm.iAllToAllw(out, counts, bytes(starts), types, in, rooms, bytes(places), types)
                        .waitFor();
            expect(peers, stride, i -> place, true);
        }

        private static int[] bytes(int[] ints) {
            return IntStream.of(ints).map(at -> at * Integer.BYTES).toArray();
        }

        void withNeighbors(CartComm line) throws MPIException {
            int[] peers = {rank - 1, rank + 1 < RANKS ? rank + 1 : -1};
            if (blocking) line.neighborAllGather(out, length, MPI.INT, in, room, MPI.INT);
            else
                line.iNeighborAllGather(out, length, MPI.INT, in, room, MPI.INT).waitFor();
            expect(peers, room, i -> 0, false);

            if (blocking) line.neighborAllGatherv(out, length + rank, MPI.INT, in, rooms, places, MPI.INT);
            else
                line.iNeighborAllGatherv(out, length + rank, MPI.INT, in, rooms, places, MPI.INT)
                        .waitFor();
            expect(peers, stride, i -> 0, true);

            if (blocking) line.neighborAllToAll(out, length, MPI.INT, in, room, MPI.INT);
            else line.iNeighborAllToAll(out, length, MPI.INT, in, room, MPI.INT).waitFor();
            expect(peers, room, i -> (1 - i) * length, false);

            if (blocking) line.neighborAllToAllv(out, counts, starts, MPI.INT, in, rooms, places, MPI.INT);
            else
                line.iNeighborAllToAllv(out, counts, starts, MPI.INT, in, rooms, places, MPI.INT)
                        .waitFor();
            expect(peers, stride, i -> 1 - i, true);
        }
    }

    private static void inPlace(Intracomm world, int rank, int length) throws MPIException {
        Round round = new Round(rank, length, length + 5, true);
        round.in.put(rank == 1 ? round.room : 0, values(rank, 0, length));
        world.gather(round.in, rank == 1 ? round.room : length, MPI.INT, 1);
        round.expect(rank == 1 ? new int[] {0, 1, 2} : new int[] {rank}, round.room, i -> 0, false);

        world.scatter(rank == 1 ? round.out.asReadOnlyBuffer() : round.in, rank == 1 ? length : round.room, MPI.INT, 1);
        round.expect(new int[] {rank == 1 ? -1 : 1}, 0, i -> rank * length, false);

        round.in.put(round.places[rank], values(rank, 0, length + rank));
        round.rooms[rank] = length + rank;
        world.allGatherv(round.in, round.rooms, round.places, MPI.INT);
        round.expect(new int[] {0, 1, 2}, round.stride, i -> 0, true);
    }

    /** Each rank's block fills a column of a matrix, without and with its last row. */
    private static void derivedTypes(Intracomm world, int rank, int length) throws MPIException {
        Datatype column = Datatype.createResized(Datatype.createVector(length + 1, 1, RANKS, MPI.INT), 0, 4);
        for (int rows : new int[] {length, length + 1}) {
            int[] matrix = untouched(RANKS * (length + 1));
            world.allGather(values(rank, 0, rows), rows, MPI.INT, matrix, 1, column);
            int[] expected = untouched(matrix.length);
            for (int i = 0; i < RANKS * rows; i++) {
                expected[i] = 1_000_000 * (i % RANKS) + i / RANKS;
            }
            assertThat(Arrays.mismatch(matrix, expected)).isEqualTo(-1);
        }
        // Items that all lie in one place: the last one wins.
        int[] cell = {UNTOUCHED};
        world.scatter(
                values(0, 0, RANKS * length), length, MPI.INT, cell, length, Datatype.createResized(MPI.INT, 0, 0), 0);
        assertThat(cell).containsExactly((rank + 1) * length - 1);
    }

    /** A block that does not fit fails its receiver alone, and the communicator goes on. */
    private static void misfits(Intracomm world, int rank, int length) throws MPIException {
        int[] data = values(rank, 0, length);
        if (rank == 1) {
            assertFails(MPI.ERR_TRUNCATE, () -> world.bcast(data, length - 1, MPI.INT, 0));
            assertFails(MPI.ERR_TYPE, () -> world.bcast(new float[length], length, MPI.FLOAT, 0));
            Request request = world.iGather(
                    IntBuffer.wrap(data), length, MPI.INT, IntBuffer.allocate(RANKS * length - 1), length, MPI.INT, 1);
            assertFails(MPI.ERR_TRUNCATE, request::waitFor);
            assertThat(data[length - 1]).isEqualTo(1_000_000 + length - 1);
        } else {
            world.bcast(data, length, MPI.INT, 0);
            world.bcast(data, length, MPI.INT, 0);
            assertThat(data[length - 1]).isEqualTo(length - 1);
            world.iGather(IntBuffer.wrap(data), length, MPI.INT, null, 0, MPI.INT, 1)
                    .waitFor();
        }
    }

    /** The second half of a nonblocking call needs no wait, and meets no later call. */
    private static void outOfOrder(Intracomm world, int rank) throws MPIException {
        IntBuffer first = IntBuffer.wrap(values(rank, 0, 100));
        IntBuffer second = IntBuffer.wrap(values(rank, 100, 100));
        Request[] requests = {world.iBcast(first, 100, MPI.INT, 0), world.iBcast(second, 100, MPI.INT, 2)};
        world.barrier();
        requests[rank % 2].waitFor();
        world.barrier();
        Request.waitAll(requests);
        assertThat(List.of(first.get(99), second.get(99))).containsExactly(99, 2_000_199);
    }

    /** Makes a call with these ints, or with null in their place. */
    private interface Call {
        void make(Intracomm comm, int[] ints) throws MPIException;
    }

    private static void refusals(Intracomm world, int rank) throws MPIException {
        int[] ones = {1, 1, 1};
        List<Call> calls = List.of(
                (comm, ints) -> comm.bcast(ints, 1, MPI.INT, 0),
                (comm, ints) -> comm.iBcast(ints == null ? null : IntBuffer.wrap(ints), 1, MPI.INT, 0)
                        .waitFor(),
                (comm, ints) -> comm.gatherv(ones, 1, MPI.INT, new int[3], ints, new int[] {0, 1, 2}, MPI.INT, 1),
                (comm, ints) -> comm.reduce(ints, new int[1], 1, MPI.INT, MPI.SUM, 0),
                (comm, ints) -> comm.iScan(ints == null ? null : IntBuffer.wrap(ints), 1, MPI.INT, MPI.SUM)
                        .waitFor(),
                (comm, ints) -> comm.create(ints == null ? null : comm.getGroup()),
                (comm, ints) -> comm.createGroup(ints == null ? null : comm.getGroup(), 4),
                (comm, ints) -> comm.createCart(ints, new boolean[3], false),
                (comm, ints) -> comm.createGraph(ints, new int[] {1}, false),
                (comm, ints) -> comm.createDistGraph(new int[1], ints, new int[1], MPI.INFO_NULL, false));
        for (Call call : calls) {
            Intracomm comm = world.dup();
            // If all ranks are refused, none is out of step.
            if (calls.indexOf(call) == 0) {
                assertFails(MPI.ERR_BUFFER, () -> call.make(comm, null));
                call.make(comm, ones.clone());
            }
            if (rank == 1) {
                assertThatThrownBy(() -> call.make(comm, null)).isInstanceOf(MPIException.class);
            }
            // On that rank it would take the place of the refused call. A rank that only sends learns of it in the next
            // call.
            assertThatThrownBy(() -> {
                        call.make(comm, ones.clone());
                        comm.barrier();
                    })
                    .as("call %d", calls.indexOf(call))
                    .isInstanceOf(MPIException.class);
            world.barrier();
            comm.free();
        }
    }
}
