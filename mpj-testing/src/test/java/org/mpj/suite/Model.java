package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Collectives;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Op;

/**
 * Runs each collective on one rank, and checks it against a sequential model: every rank can compute what every other
 * gives. The reductions multiply 2x2 matrices, which shows any change of order, or add, which may go in any.
 *
 * @param count the items in a block; the v forms vary it, down to none
 * @param inPlace whether both sides lie in one array
 */
record Model(Communicator comm, Mode mode, int count, boolean inPlace) {
    static final int ITEM = 4;
    static final Op<int[]> PRODUCT = Op.of(Datatype.INT.contiguous(ITEM), (a, i, b, j, items) -> {
        for (int k = 0; k < ITEM * items; k += ITEM) {
            multiply(a, i + k, b, j + k);
        }
    });

    private static void multiply(int[] a, int i, int[] b, int j) {
        for (int column = 0; column < 2; column++) {
            int top = a[i] * b[j + column] + a[i + 1] * b[j + 2 + column];
            b[j + 2 + column] = a[i + 2] * b[j + column] + a[i + 3] * b[j + 2 + column];
            b[j + column] = top;
        }
    }

    /** Checks one collective, by the name that its property has, in all its forms and at every root. */
    void check(String collective) {
        for (int root = 0; root < size(); root++) {
            switch (collective) {
                case "bcast" -> bcast(root);
                case "gather" -> gathers(root);
                case "scatter" -> scatters(root);
                case "reduce" -> reduce(root);
                default -> {}
            }
        }
        switch (collective) {
            case "barrier" -> mode.run(comm, comm::barrier, Collectives::barrier);
            case "allgather" -> allgathers();
            case "alltoall" -> alltoall();
            case "alltoallv" -> alltoallv();
            case "allreduce" -> allreduce();
            case "reduceScatter" -> reduceScatter();
            case "scan" -> scans();
            default -> assertThat(collective).isIn("bcast", "gather", "scatter", "reduce");
        }
    }

    void checkAll() {
        Stream.of("barrier bcast gather scatter allgather alltoall alltoallv reduce allreduce reduceScatter scan"
                        .split(" ", -1))
                .forEach(this::check);
    }

    private void bcast(int root) {
        int[] data = rank() == root ? block(root, 0) : new int[count];
        Buf<int[]> buf = rank() == root ? Buf.of(IntBuffer.wrap(data).asReadOnlyBuffer()) : Buf.of(data);
        mode.run(comm, () -> comm.bcast(buf, root), c -> c.bcast(buf, root));
        Samples.assertSame(data, block(root, 0));
    }

    private void gathers(int root) {
        boolean isRoot = rank() == root;
        int[] all = new int[count * size()];
        Buf<int[]> mine = own(block(rank(), 0), Buf.of(all).slice((long) rank() * count, count));
        Buf<int[]> whole = isRoot ? Buf.of(all) : null;
        mode.run(comm, () -> comm.gather(mine, whole, root), c -> c.gather(mine, whole, root));
        if (isRoot) {
            Samples.assertSame(all, join(peer -> block(peer, 0)));
        }

        Blocks<int[]> blocks = backwards(peer -> uneven(peer, 0).length);
        Buf<int[]> part = own(uneven(rank(), 0), blocks.get(rank()));
        Blocks<int[]> atRoot = isRoot ? blocks : null;
        mode.run(comm, () -> comm.gatherv(part, atRoot, root), c -> c.gatherv(part, atRoot, root));
        Blocks<int[]> allocated = comm.gatherv(part, root);
        if (isRoot) {
            assertBlocks(blocks, peer -> uneven(peer, 0));
        }
        assertBlocks(allocated, peer -> isRoot ? uneven(peer, 0) : new int[0]);
    }

    private void scatters(int root) {
        boolean isRoot = rank() == root;
        Buf<int[]> all = isRoot ? Buf.of(join(peer -> block(root, peer))) : null;
        Buf<int[]> mine = isRoot && inPlace ? all.slice((long) root * count, count) : Buf.of(new int[count]);
        mode.run(comm, () -> comm.scatter(all, mine, root), c -> c.scatter(all, mine, root));
        assertHolds(mine, block(root, rank()));

        Blocks<int[]> blocks = isRoot ? separate(peer -> uneven(root, peer)) : null;
        Buf<int[]> part = isRoot && inPlace ? blocks.get(root) : Buf.of(new int[uneven(root, rank()).length]);
        mode.run(comm, () -> comm.scatterv(blocks, part, root), c -> c.scatterv(blocks, part, root));
        assertHolds(part, uneven(root, rank()));
    }

    private void allgathers() {
        Buf<int[]> all = Buf.of(new int[count * size()]);
        Buf<int[]> mine = own(block(rank(), 0), all.slice((long) rank() * count, count));
        mode.run(comm, () -> comm.allgather(mine, all), c -> c.allgather(mine, all));
        assertHolds(all, join(peer -> block(peer, 0)));

        Blocks<int[]> blocks = backwards(peer -> uneven(peer, 0).length);
        Buf<int[]> part = own(uneven(rank(), 0), blocks.get(rank()));
        mode.run(comm, () -> comm.allgatherv(part, blocks), c -> c.allgatherv(part, blocks));
        assertBlocks(blocks, peer -> uneven(peer, 0));
        Samples.assertSame(comm.allgatherv(part).array(), join(peer -> uneven(peer, 0)));
    }

    private void alltoall() {
        Buf<int[]> in = Buf.of(new int[count * size()]);
        Buf<int[]> out = own(join(peer -> block(rank(), peer)), in);
        mode.run(comm, () -> comm.alltoall(out, in), c -> c.alltoall(out, in));
        assertHolds(in, join(peer -> block(peer, rank())));
    }

    private void alltoallv() {
        Blocks<int[]> out = separate(peer -> uneven(rank(), peer));
        Blocks<int[]> in = backwards(peer -> uneven(peer, rank()).length);
        mode.run(comm, () -> comm.alltoallv(out, in), c -> c.alltoallv(out, in));
        assertBlocks(in, peer -> uneven(peer, rank()));
        assertBlocks(comm.alltoallv(out), peer -> uneven(peer, rank()));
    }

    private void reduce(int root) {
        withBothOps((op, mine, result) -> {
            Buf<int[]> atRoot = rank() == root ? result : null;
            mode.run(comm, () -> comm.reduce(mine, atRoot, op, root), c -> c.reduce(mine, atRoot, op, root));
            if (rank() == root) {
                assertHolds(result, fold(op, size(), count));
            }
        });
    }

    private void allreduce() {
        withBothOps((op, mine, result) -> {
            mode.run(comm, () -> comm.allreduce(mine, result, op), c -> c.allreduce(mine, result, op));
            assertHolds(result, fold(op, size(), count));
        });
    }

    private void scans() {
        withBothOps((op, mine, result) -> {
            mode.run(comm, () -> comm.scan(mine, result, op), c -> c.scan(mine, result, op));
            assertHolds(result, fold(op, rank() + 1, count));
        });
        withBothOps((op, mine, result) -> {
            int[] before = values(result);
            mode.run(comm, () -> comm.exscan(mine, result, op), c -> c.exscan(mine, result, op));
            assertHolds(result, rank() == 0 ? before : fold(op, rank(), count));
        });
    }

    private void reduceScatter() {
        int[] counts = IntStream.range(0, size())
                .map(peer -> ITEM * uneven(0, peer).length)
                .toArray();
        int total = Arrays.stream(counts).sum();
        int start = Arrays.stream(counts, 0, rank()).sum();
        for (Op<? super int[]> op : List.<Op<? super int[]>>of(PRODUCT, Op.SUM)) {
            Buf<int[]> mine = Buf.of(matrices(rank(), total / ITEM));
            Buf<int[]> result = inPlace ? mine.slice(0, counts[rank()]) : Buf.of(new int[counts[rank()]]);
            Blocks<int[]> parts = mine.blocks(counts);
            mode.run(comm, () -> comm.reduceScatter(parts, result, op), c -> c.reduceScatter(parts, result, op));
            assertHolds(result, Arrays.copyOfRange(fold(op, size(), total / ITEM), start, start + counts[rank()]));
        }
    }

    private interface Reducing {
        void check(Op<? super int[]> op, Buf<int[]> mine, Buf<int[]> result);
    }

    private void withBothOps(Reducing reducing) {
        for (Op<? super int[]> op : List.<Op<? super int[]>>of(PRODUCT, Op.SUM)) {
            Buf<int[]> result = Buf.of(new int[ITEM * count]);
            reducing.check(op, own(matrices(rank(), count), result), result);
        }
    }

    /** The combination of the first ranks' matrices. */
    private static int[] fold(Op<?> op, int ranks, int items) {
        int[] result = matrices(ranks - 1, items);
        for (int rank = ranks - 2; rank >= 0; rank--) {
            int[] left = matrices(rank, items);
            for (int i = 0; i < result.length; i++) {
                if (op == Op.SUM) {
                    result[i] += left[i];
                } else if (i % ITEM == 0) {
                    multiply(left, i, result, i);
                }
            }
        }
        return result;
    }

    /** Their determinants are odd, so that no product collapses to zero. */
    private static int[] matrices(int rank, int items) {
        int[] values = Samples.ints(ITEM * items, rank);
        Arrays.setAll(values, i -> i % ITEM == 1 ? values[i] << 1 : values[i] | 1);
        return values;
    }

    private int[] block(int from, int to) {
        return Samples.ints(count, 1000L * from + to);
    }

    private int[] uneven(int from, int to) {
        return Samples.ints((2 * from + to + 1) % 4 * count / 2, 1000L * from + to);
    }

    /** A buffer with these values: a new one, or the given place. */
    private Buf<int[]> own(int[] values, Buf<int[]> place) {
        if (!inPlace) {
            return Buf.of(values);
        }
        place.unpack(ByteBuffer.wrap(Buf.of(values).pack()));
        return place;
    }

    /** Blocks in one array, the last rank's first, with gaps. */
    private Blocks<int[]> backwards(IntUnaryOperator length) {
        int room = 2 * count + 1;
        return Buf.of(new int[room * size()])
                .blocks(
                        IntStream.range(0, size()).map(length).toArray(),
                        IntStream.range(0, size())
                                .map(peer -> room * (size() - 1 - peer))
                                .toArray());
    }

    private Blocks<int[]> separate(IntFunction<int[]> block) {
        return Blocks.of(IntStream.range(0, size()).mapToObj(block).map(Buf::of).toList());
    }

    private int[] join(IntFunction<int[]> block) {
        return IntStream.range(0, size())
                .mapToObj(block)
                .flatMapToInt(Arrays::stream)
                .toArray();
    }

    private void assertBlocks(Blocks<int[]> blocks, IntFunction<int[]> expected) {
        for (int peer = 0; peer < size(); peer++) {
            assertHolds(blocks.get(peer), expected.apply(peer));
        }
    }

    private static void assertHolds(Buf<int[]> buf, int[] expected) {
        Samples.assertSame(values(buf), expected);
    }

    private static int[] values(Buf<int[]> buf) {
        int[] values = new int[(int) buf.count()];
        Buf.of(values).unpack(ByteBuffer.wrap(buf.pack()));
        return values;
    }

    private int rank() {
        return comm.rank();
    }

    private int size() {
        return comm.size();
    }
}
