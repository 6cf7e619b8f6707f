package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mpj.suite.Samples.assertSame;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.ObjectCommunicator;
import org.mpj.ObjectRequest;
import org.mpj.Op;
import org.mpj.topology.Cartesian;

/** A collective of each family, for any number of ranks. If it returns, it has checked its result. */
enum CheckedCollective {
    BARRIER,
    BCAST,
    GATHER,
    SCATTER,
    ALLGATHER,
    ALLTOALL,
    REDUCE,
    ALLREDUCE,
    REDUCE_SCATTER,
    SCAN,
    SINGLE_VALUES,
    ALLGATHERV,
    ALLTOALLV,
    EXCHANGE,
    OBJECTS,
    OBJECT_BLOCKS,
    OBJECT_REDUCTIONS,
    OBJECT_EXCHANGE,
    DUP,
    IDUP,
    SPLIT,
    CREATE,
    CREATE_GROUP,
    NEIGHBORS;

    /** So many ints are not sent before their receive has begun. */
    static final int LARGE = Samples.EAGER_LIMIT / Integer.BYTES + 1;

    /** Whether {@link Arguments#mode} and {@link Arguments#count} make a difference. */
    boolean takesBuffers() {
        return compareTo(SCAN) <= 0;
    }

    /**
     * What all ranks must pass alike.
     *
     * @param count the ints in a block
     * @param salt changes the data, so that a message of an earlier call would show
     */
    record Arguments(Mode mode, int count, int root, int salt) {
        int[] block(int rank) {
            return ints(count, i -> salt + 1000 * rank + i);
        }

        /** Those of so many ranks, one after another. */
        int[] blocks(int ranks) {
            return ints(ranks * count, i -> salt + 1000 * (i / count) + i % count);
        }

        int[] sum(int ranks) {
            return ints(count, i -> ranks * (salt + i) + 1000 * ranks * (ranks - 1) / 2);
        }
    }

    void run(Communicator comm, Arguments with) {
        if (takesBuffers()) {
            onBuffers(comm, with);
        } else if (compareTo(DUP) < 0) {
            onValues(comm, with.root, with.salt);
        } else {
            makeCommunicator(comm, with.salt);
        }
    }

    private void onBuffers(Communicator comm, Arguments with) {
        int rank = comm.rank();
        int size = comm.size();
        int root = with.root;
        Mode mode = with.mode;
        Buf<int[]> mine = Buf.of(with.block(rank));
        int[] one = new int[with.count];
        int[] all = new int[size * with.count];
        Buf<int[]> intoOne = Buf.of(one);
        Buf<int[]> intoAll = Buf.of(all);
        switch (this) {
            case BARRIER -> mode.run(comm, comm::barrier, calls -> calls.barrier());
            case BCAST -> {
                int[] data = with.block(rank);
                mode.run(comm, () -> comm.bcast(Buf.of(data), root), calls -> calls.bcast(Buf.of(data), root));
                assertSame(data, with.block(root));
            }
            case GATHER -> {
                mode.run(comm, () -> comm.gather(mine, intoAll, root), calls -> calls.gather(mine, intoAll, root));
                assertSame(all, rank == root ? with.blocks(size) : new int[all.length]);
            }
            case SCATTER -> {
                Buf<int[]> out = Buf.of(with.blocks(size));
                mode.run(comm, () -> comm.scatter(out, intoOne, root), calls -> calls.scatter(out, intoOne, root));
                assertSame(one, with.block(rank));
            }
            case ALLGATHER -> {
                mode.run(comm, () -> comm.allgather(mine, intoAll), calls -> calls.allgather(mine, intoAll));
                assertSame(all, with.blocks(size));
            }
            case ALLTOALL -> {
                Buf<int[]> out = Buf.of(ints(all.length, i -> with.salt + 1000 * rank + i));
                mode.run(comm, () -> comm.alltoall(out, intoAll), calls -> calls.alltoall(out, intoAll));
                assertSame(
                        all,
                        IntStream.of(with.blocks(size))
                                .map(value -> value + rank * with.count)
                                .toArray());
            }
            case REDUCE -> {
                mode.run(
                        comm,
                        () -> comm.reduce(mine, intoOne, Op.SUM, root),
                        calls -> calls.reduce(mine, intoOne, Op.SUM, root));
                assertSame(one, rank == root ? with.sum(size) : new int[one.length]);
            }
            case ALLREDUCE -> {
                mode.run(
                        comm,
                        () -> comm.allreduce(mine, intoOne, Op.SUM),
                        calls -> calls.allreduce(mine, intoOne, Op.SUM));
                assertSame(one, with.sum(size));
            }
            case REDUCE_SCATTER -> {
                Blocks<int[]> parts = Blocks.of(IntStream.range(0, size)
                        .mapToObj(to -> Buf.of(with.block(rank)))
                        .toList());
                mode.run(
                        comm,
                        () -> comm.reduceScatter(parts, intoOne, Op.SUM),
                        calls -> calls.reduceScatter(parts, intoOne, Op.SUM));
                assertSame(one, with.sum(size));
            }
            case SCAN -> {
                mode.run(comm, () -> comm.scan(mine, intoOne, Op.SUM), calls -> calls.scan(mine, intoOne, Op.SUM));
                assertSame(one, with.sum(rank + 1));
            }
            default -> throw new AssertionError(this);
        }
    }

    private void onValues(Communicator comm, int root, int salt) {
        int rank = comm.rank();
        int size = comm.size();
        int left = (rank + size - 1) % size;
        int right = (rank + 1) % size;
        ObjectCommunicator<String> texts = comm.objects(Codec.of(String.class));
        List<String> expected =
                IntStream.range(0, size).mapToObj(from -> salt + "/" + from).toList();
        String own = expected.get(rank);
        switch (this) {
            case SINGLE_VALUES -> {
                assertThat(comm.bcast(salt + rank, root)).isEqualTo(salt + root);
                assertThat(comm.allreduce(salt + rank, Op.MAX)).isEqualTo(salt + size - 1);
                assertThat(comm.exscan(salt, Op.SUM)).isEqualTo(rank * salt);
            }
            case ALLGATHERV ->
                assertSame(
                        comm.allgatherv(Buf.of(ints(rank, i -> salt + rank))).array(),
                        IntStream.range(0, size)
                                .flatMap(from -> Arrays.stream(ints(from, i -> salt + from)))
                                .toArray());
            case ALLTOALLV ->
                assertSame(
                        comm.alltoallv(Blocks.of(IntStream.range(0, size)
                                        .mapToObj(to -> Buf.of(ints(to, i -> salt + rank)))
                                        .toList()))
                                .array(),
                        ints(size * rank, i -> salt + i / rank));
            case EXCHANGE ->
                assertThat(comm.exchange(Map.of(right, Samples.of(salt + rank)), Datatype.INT))
                        .containsOnlyKeys(left)
                        .containsEntry(left, new int[] {salt + left});
            case OBJECTS -> {
                assertThat(texts.bcast(own, root)).isEqualTo(expected.get(root));
                assertThat(texts.allgather(own)).isEqualTo(expected);
            }
            case OBJECT_BLOCKS -> {
                assertThat(texts.scatter(expected, root)).isEqualTo(own);
                assertThat(texts.gather(own, root)).isEqualTo(rank == root ? expected : List.of());
                assertThat(texts.alltoall(expected)).hasSize(size).containsOnly(own);
            }
            case OBJECT_REDUCTIONS -> {
                String joined = String.join("", expected);
                assertThat(texts.reduce(own, String::concat, root).orElse("")).isEqualTo(rank == root ? joined : "");
                assertThat(texts.allreduce(own, String::concat)).isEqualTo(joined);
            }
            case OBJECT_EXCHANGE ->
                assertThat(texts.exchange(List.of(own), text -> right)).containsExactly(expected.get(left));
            default -> throw new AssertionError(this);
        }
    }

    private void makeCommunicator(Communicator comm, int salt) {
        int size = comm.size();
        switch (this) {
            case DUP -> checkAndClose(comm.dup(), size, salt);
            case IDUP -> {
                ObjectRequest<Communicator> making = comm.idup();
                making.await();
                checkAndClose(making.value(), size, salt);
            }
            case SPLIT -> checkAndClose(comm.split(comm.rank() % 2, 0), (size + 1 - comm.rank() % 2) / 2, salt);
            case CREATE -> checkAndClose(comm.create(comm.group()).orElseThrow(), size, salt);
            case CREATE_GROUP -> checkAndClose(comm.createGroup(comm.group(), 7), size, salt);
            case NEIGHBORS -> {
                try (Cartesian ring =
                        Cartesian.over(comm).dims(size).periodic(true).create()) {
                    int[] in = new int[2];
                    ring.neighborAllgather(Samples.of(salt + ring.rank()), Buf.of(in));
                    assertThat(in)
                            .containsExactly(salt + (ring.rank() + size - 1) % size, salt + (ring.rank() + 1) % size);
                }
            }
            default -> throw new AssertionError(this);
        }
    }

    private static void checkAndClose(Communicator made, int size, int salt) {
        try (made) {
            assertThat(made.allreduce(salt, Op.SUM)).isEqualTo(size * salt);
        }
    }

    private static int[] ints(int length, IntUnaryOperator value) {
        int[] values = new int[length];
        Arrays.setAll(values, value);
        return values;
    }
}
