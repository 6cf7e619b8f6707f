package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.TypeMismatchException;

/** Derived datatypes and NIO buffers in messages and collectives, with other layouts on the two sides. */
class LayoutsTest {
    private static final int SIDE = 300;

    @EverySetup
    void everyPrimitiveTravelsBetweenArraysAndBuffers(Setup setup) {
        setup.run(2, comm -> {
            for (int count : new int[] {3, 50_000}) {
                List<Buf<?>> arrays = List.of(
                        Buf.of(new byte[count]),
                        Buf.of(new char[count]),
                        Buf.of(new short[count]),
                        Buf.of(new int[count]),
                        Buf.of(new long[count]),
                        Buf.of(new float[count]),
                        Buf.of(new double[count]),
                        Buf.of(new boolean[count]));
                ByteBuffer direct = ByteBuffer.allocateDirect(8 * count);
                List<Buf<?>> buffers = List.of(
                        Buf.of(direct),
                        Buf.of(direct.asCharBuffer()),
                        Buf.of(ShortBuffer.allocate(count)),
                        Buf.of(direct.asIntBuffer()),
                        Buf.of(LongBuffer.allocate(count)),
                        Buf.of(direct.asFloatBuffer()),
                        Buf.of(direct.asDoubleBuffer()),
                        Buf.of(direct).asAll(Datatype.BOOLEAN));
                for (int i = 0; i < arrays.size(); i++) {
                    Buf<?> array = arrays.get(i);
                    Buf<?> buffer = buffers.get(i).slice(0, count);
                    array.unpack(ByteBuffer.wrap(Samples.bytes((int) array.sizeBytes(), i)));
                    byte[] expected = array.pack();
                    comm.sendrecv(array, 1 - comm.rank(), 0, buffer, 1 - comm.rank(), 0);
                    array.unpack(ByteBuffer.allocate(expected.length));
                    comm.sendrecv(buffer, 1 - comm.rank(), 0, array, 1 - comm.rank(), 0);
                    Samples.assertSame(array.pack(), expected);
                }
                assertThat(direct.position()).isZero();
            }
        });
    }

    @EverySetup
    void itemsMayOverlapWhenSent(Setup setup) {
        setup.run(2, comm -> {
            int[] in = new int[8];
            Buf<int[]> out =
                    Samples.of(0, 1, 2, 3, 4).as(Datatype.INT.contiguous(4).resized(0, 4), 2);
            comm.sendrecv(out, 1 - comm.rank(), 0, Buf.of(in), 1 - comm.rank(), 0);
            assertThat(in).containsExactly(0, 1, 2, 3, 1, 2, 3, 4);
        });
    }

    @EverySetup
    void aMatrixArrivesTransposed(Setup setup) {
        setup.run(2, comm -> {
            int[] matrix = IntStream.range(0, SIDE * SIDE).toArray();
            int[] transposed = new int[SIDE * SIDE];
            comm.sendrecv(Buf.of(matrix), 1 - comm.rank(), 0, columns(transposed, SIDE), 1 - comm.rank(), 0);
            Samples.assertSame(
                    transposed,
                    Arrays.stream(matrix).map(i -> i % SIDE * SIDE + i / SIDE).toArray());
        });
    }

    @EverySetup
    void structsNeedTheSameTypesButNotTheSameOffsets(Setup setup) {
        int[] ones = {1, 1};
        Datatype<byte[]> tight = Datatype.struct(ones, new int[] {0, 1}, Datatype.BYTE, Datatype.DOUBLE);
        Datatype<byte[]> turned = Datatype.struct(ones, new int[] {8, 0}, Datatype.BYTE, Datatype.DOUBLE)
                .resized(0, 16);
        Datatype<byte[]> swapped = Datatype.struct(ones, new int[] {0, 8}, Datatype.DOUBLE, Datatype.BYTE);
        int count = 40_000;
        setup.run(2, comm -> {
            if (comm.rank() == 0) {
                ByteBuffer out = ByteBuffer.allocate(9 * count).order(ByteOrder.LITTLE_ENDIAN);
                IntStream.range(0, count).forEach(i -> out.put((byte) i).putDouble(i / 3.0));
                comm.send(Buf.of(out.flip()).asAll(tight), 1, 0);
                comm.send(Buf.of(out).asOne(tight), 1, 0);
                return;
            }
            ByteBuffer in = ByteBuffer.allocate(16 * count).order(ByteOrder.BIG_ENDIAN);
            assertThat(comm.probe(0, 0).elements()).isEqualTo(2L * count);
            assertThat(comm.recv(Buf.of(in).asAll(turned), 0, 0).count(turned)).isEqualTo(count);
            assertThat(IntStream.range(0, count)
                            .filter(i -> in.getDouble(16 * i) != i / 3.0 || in.get(16 * i + 8) != (byte) i))
                    .isEmpty();
            assertThatThrownBy(() -> comm.recv(Buf.of(in).asOne(swapped), 0, 0))
                    .isInstanceOf(TypeMismatchException.class);
        });
    }

    @EverySetup
    void collectivesStepByExtent(Setup setup) {
        setup.run(3, comm -> {
            int rank = comm.rank();
            int[] matrix = new int[6];
            comm.allgather(Samples.of(rank, 10 + rank), columns(matrix, 3));
            assertThat(matrix).containsExactly(0, 1, 2, 10, 11, 12);

            int[] column = new int[2];
            comm.scatterv(columns(matrix, 3).blocks(new int[] {1, 1, 1}, new int[] {2, 0, 1}), Buf.of(column), 1);
            assertThat(column).containsExactly((rank + 2) % 3, 10 + (rank + 2) % 3);

            comm.allreduce(Buf.of(column), columns(matrix, 3).slice(1, 1), Op.SUM);
            assertThat(matrix).containsExactly(0, 3, 2, 10, 33, 12);

            int[] rows = new int[6];
            comm.alltoall(columns(matrix, 3), Buf.of(rows));
            assertThat(rows).containsOnly(matrix[rank], matrix[3 + rank]);
        });
    }

    @EverySetup
    void aLongReductionOfStridedDataLeavesTheGapsAlone(Setup setup) {
        int count = 70_001;
        setup.run(3, comm -> {
            int[] data = IntStream.range(0, 2 * count).toArray();
            comm.allreduce(Buf.of(data).asOne(Datatype.INT.vector(count, 1, 2)), Op.SUM);
            Samples.assertSame(
                    data,
                    IntStream.range(0, 2 * count)
                            .map(i -> i % 2 == 0 ? 3 * i : i)
                            .toArray());
        });
    }

    @EverySetup
    void eachBlockOfAnAlltoallMayHaveItsOwnType(Setup setup) {
        Datatype<byte[]> oneInt = Datatype.struct(new int[] {1}, new int[] {0}, Datatype.INT);
        Datatype<byte[]> twoShorts =
                Datatype.struct(new int[] {1, 1}, new int[] {0, 2}, Datatype.SHORT, Datatype.SHORT);
        setup.run(List.of("a", "b", "a", "b"), comm -> {
            byte[] out = Samples.bytes(16, comm.rank());
            byte[] in = new byte[16];
            Function<byte[], Blocks<byte[]>> typed = array -> Blocks.of(IntStream.range(0, 4)
                    .mapToObj(peer -> Buf.of(array).from(4L * peer).asOne(peer + comm.rank() < 3 ? oneInt : twoShorts))
                    .toList());
            comm.alltoallv(typed.apply(out), typed.apply(in));
            for (int i = 0; i < 16; i++) {
                assertThat(in[i]).isEqualTo(Samples.bytes(16, i / 4)[4 * comm.rank() + i % 4]);
            }
        });
    }

    @EverySetup
    void emptyTypesAreLegalEverywhere(Setup setup) {
        setup.run(3, comm -> {
            Buf<int[]> empty = Samples.of(7).as(Datatype.INT.vector(0, 2, 3), 6);
            assertThat(comm.sendrecv(empty, (comm.rank() + 1) % 3, 0, empty, Comm.ANY_SOURCE, 0)
                            .count(empty.type()))
                    .isZero();
            comm.bcast(empty, 1);
            comm.alltoall(empty, empty);
            comm.allgather(empty.slice(0, 2), empty);
            comm.allreduce(empty, Op.SUM);
            comm.alltoallv(empty.blocks(1, 2, 3), empty.blocks(3, 2, 1));
            assertThat(comm.allgatherv(empty).array()).isEmpty();
        });
    }

    /** A row-major matrix as a sequence of its columns. */
    private static Buf<int[]> columns(int[] matrix, int width) {
        return Buf.of(matrix)
                .as(Datatype.INT.vector(matrix.length / width, 1, width).resized(0, Integer.BYTES), width);
    }
}
