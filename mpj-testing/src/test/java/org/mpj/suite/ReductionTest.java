package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.Op;

/** The arithmetic of reductions. */
class ReductionTest {
    private static final Map<Op<Object>, LongBinaryOperator> ON_INTEGERS = Map.ofEntries(
            Map.entry(Op.SUM, (a, b) -> a + b),
            Map.entry(Op.PROD, (a, b) -> a * b),
            Map.entry(Op.MIN, Math::min),
            Map.entry(Op.MAX, Math::max),
            Map.entry(Op.LAND, (a, b) -> a != 0 && b != 0 ? 1 : 0),
            Map.entry(Op.LOR, (a, b) -> a != 0 || b != 0 ? 1 : 0),
            Map.entry(Op.LXOR, (a, b) -> (a != 0) != (b != 0) ? 1 : 0),
            Map.entry(Op.BAND, (a, b) -> a & b),
            Map.entry(Op.BOR, (a, b) -> a | b),
            Map.entry(Op.BXOR, (a, b) -> a ^ b),
            Map.entry(Op.UNSIGNED_MIN, (a, b) -> Long.compareUnsigned(a, b) < 0 ? a : b),
            Map.entry(Op.UNSIGNED_MAX, (a, b) -> Long.compareUnsigned(a, b) > 0 ? a : b));

    private static final Map<Op<Object>, DoubleBinaryOperator> ON_REALS =
            Map.of(Op.SUM, (a, b) -> a + b, Op.PROD, (a, b) -> a * b, Op.MIN, Math::min, Op.MAX, Math::max);

    private static final int LENGTH = 3000;

    @Test
    void everyOperationOnEveryIntegerType() {
        Wire.MEMORY
                .world()
                .run(
                        2,
                        comm -> ON_INTEGERS.forEach((op, model) -> {
                            checkIntegers(comm, op, model, Datatype.BYTE, value -> (byte) value);
                            checkIntegers(comm, op, model, Datatype.SHORT, value -> (short) value);
                            checkIntegers(comm, op, model, Datatype.CHAR, value -> (char) value);
                            checkIntegers(comm, op, model, Datatype.INT, value -> (int) value);
                            checkIntegers(comm, op, model, Datatype.LONG, value -> value);
                        }));
    }

    private static void checkIntegers(
            Communicator comm, Op<Object> op, LongBinaryOperator model, Datatype<?> type, LongUnaryOperator narrow) {
        long[] a = integers(0, narrow);
        long[] b = integers(1, narrow);
        long[] expected = new long[LENGTH];
        Arrays.setAll(expected, i -> model.applyAsLong(a[i], b[i]));
        byte[] data = lowBytes(comm.rank() == 0 ? a : b, type);
        comm.allreduce(Buf.of(data).asAll(type), op);
        assertThat(data).as("%s of %s", op, type).isEqualTo(lowBytes(expected, type));
    }

    private static long[] integers(int rank, LongUnaryOperator narrow) {
        return new SplittableRandom(rank)
                .longs(LENGTH)
                .map(value -> value % 3 == 0 ? 0 : value)
                .map(narrow)
                .toArray();
    }

    private static byte[] lowBytes(long[] values, Datatype<?> type) {
        byte[] all = Buf.of(values).pack();
        return Buf.of(all)
                .asOne(Datatype.BYTE.vector(values.length, type.sizeBytes(), Long.BYTES))
                .pack();
    }

    @Test
    void everyOperationOnRealsAndBooleans() {
        double[][] given = {{1.5, -0.0, Double.NaN, 3}, {-2.25, 0.0, 1, Double.POSITIVE_INFINITY}};
        Wire.MEMORY.world().run(2, comm -> {
            ON_REALS.forEach((op, model) -> {
                for (int i = 0; i < given[0].length; i++) {
                    Double expected = model.applyAsDouble(given[0][i], given[1][i]);
                    assertThat((Object) comm.allreduce(given[comm.rank()][i], op))
                            .isEqualTo(expected);
                    assertThat((Object) comm.allreduce((float) given[comm.rank()][i], op))
                            .isEqualTo(expected.floatValue());
                }
            });
            Buf<boolean[]> mine = Buf.of(new boolean[] {false, comm.rank() == 0, true});
            boolean[] result = new boolean[3];
            comm.allreduce(mine, Buf.of(result), Op.LAND);
            assertThat(result).containsExactly(false, false, true);
            comm.allreduce(mine, Buf.of(result), Op.LOR);
            assertThat(result).containsExactly(false, true, true);
            comm.allreduce(mine, Buf.of(result), Op.LXOR);
            assertThat(result).containsExactly(false, true, false);
        });
    }

    @Test
    void anOperationThatMakesNoSenseIsRefused() {
        Wire.MEMORY.world().run(1, comm -> {
            assertThatThrownBy(() -> comm.allreduce(1.0, Op.BAND))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageEndingWith("BAND does not apply to double values");
            assertThatThrownBy(() -> comm.allreduce(true, Op.SUM)).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> comm.allreduce(Samples.of(1, 2, 3), Op.MINLOC))
                    .hasMessageContaining("items of 2 ints");
            assertThatThrownBy(() -> comm.allreduce(1L, Op.ofDouble(Double::sum)))
                    .isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> comm.exscan(1, Op.ofInt(Integer::sum))).hasMessageContaining("identity");
        });
    }

    @EverySetup
    void aSumOfRealsHasTheSameBitsEverywhereAndEveryTime(Setup setup) {
        Set<Long> results = ConcurrentHashMap.newKeySet();
        setup.run(4, comm -> {
            for (int round = 0; round < 100; round++) {
                if (round % 5 == comm.rank()) {
                    LockSupport.parkNanos(300_000); // each rank is the last in turn
                }
                double sum = comm.allreduce(new double[] {1e16, 1, -1e16, 1}[comm.rank()], Op.SUM);
                results.add(Double.doubleToRawLongBits(sum));
            }
        });
        assertThat(results).containsExactly(Double.doubleToRawLongBits((1e16 + 1) + (-1e16 + 1)));
    }

    /** The 12-byte pairs straddle every frame and every half that an algorithm makes. */
    @EverySetup
    void locationsBreakTiesTowardTheSmallerIndex(Setup setup) {
        int pairs = 30_001;
        Datatype<byte[]> pair = Datatype.struct(new int[] {1, 1}, new int[] {0, 8}, Datatype.DOUBLE, Datatype.INT)
                .resized(0, 16);
        setup.run(5, comm -> {
            int index = 10 - comm.rank();
            int[] small = {comm.rank() % 2, index};
            comm.allreduce(Buf.of(small), Op.MINLOC);
            assertThat(small).containsExactly(0, 6);

            ByteBuffer data = ByteBuffer.allocateDirect(16 * pairs);
            for (int i = 0; i < pairs; i++) {
                data.putDouble(16 * i, i + comm.rank() % 2).putInt(16 * i + 8, index);
            }
            comm.allreduce(Buf.of(data).asAll(pair), Op.MAXLOC);
            assertThat(IntStream.range(0, pairs)
                            .filter(i -> data.getDouble(16 * i) != i + 1 || data.getInt(16 * i + 8) != 7))
                    .isEmpty();
        });
    }

    @EverySetup
    void aUsersOperationGoesInRankOrderUnlessItCommutes(Setup setup) {
        setup.run(5, comm -> {
            assertThat(comm.allreduce(comm.rank(), Op.ofInt((left, right) -> left)))
                    .isZero();
            assertThat(comm.allreduce((long) comm.rank(), Op.ofLong((left, right) -> right)))
                    .isEqualTo(4);
            assertThat(comm.allreduce(2.0, Op.ofDouble((a, b) -> a * b).commutative()))
                    .isEqualTo(32);
        });
    }

    @EverySetup
    void anOperationThatThrowsFailsTheCollectiveAndNothingElse(Setup setup) {
        setup.run(4, comm -> {
            Op<int[]> op = Op.ofInt((a, b) -> {
                throw new ArithmeticException("boom");
            });
            assertThatThrownBy(() -> comm.allreduce(1, op))
                    .isInstanceOf(MpjException.class)
                    .hasMessageContaining("boom");
            assertThatThrownBy(() -> comm.allreduce(1, Op.ofInt((a, b) -> comm.bcast(a, 0))))
                    .hasMessageContaining("must not communicate");
            assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(4);
        });
    }

    @Test
    void anOperationAppliesLocallyAcrossLayouts() {
        int[] right = {1, 0, 2, 3};
        Datatype<int[]> ends = Datatype.struct(
                new long[] {1, 1}, new long[] {0, 8}, List.of(Datatype.INT, Datatype.INT.contiguous(2)));
        Op.ofInt((a, b) -> 10 * a + b)
                .apply(Buf.of(new int[] {4, 5, 6}), Buf.of(right).asOne(ends));
        assertThat(right).containsExactly(41, 0, 52, 63);
        assertThatThrownBy(() -> Op.SUM.apply(Buf.of(right), Buf.of(new int[1])))
                .hasMessageContaining("the operands differ");
    }

    @Test
    void everyNaNThatIsComputedHasTheSameBits() {
        Wire.SHM.world().run(3, comm -> {
            for (Op<Object> op : List.of(Op.SUM, Op.PROD, Op.MIN, Op.MAX)) {
                for (int length : List.of(1, 100)) {
                    double[] doubles = new double[length];
                    float[] floats = new float[length];
                    Arrays.fill(doubles, Double.longBitsToDouble(0xFFF8000000000001L + comm.rank()));
                    Arrays.fill(floats, Float.intBitsToFloat(0xFFC00001 + comm.rank()));
                    comm.allreduce(Buf.of(doubles), op);
                    comm.allreduce(Buf.of(floats), op);
                    assertThat(Double.doubleToRawLongBits(doubles[length - 1]))
                            .isEqualTo(Double.doubleToRawLongBits(Double.NaN));
                    assertThat(Float.floatToRawIntBits(floats[length - 1]))
                            .isEqualTo(Float.floatToRawIntBits(Float.NaN));
                }
            }
        });
    }
}
