package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.Datatype.COMPLEX;
import static org.mpj.Datatype.DOUBLE;
import static org.mpj.Datatype.FLOAT_COMPLEX;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.InterCommunicator;
import org.mpj.Op;
import org.mpj.TypeMismatchException;

/** Reductions of complex numbers. The parts are small integers, so that every order of the ranks gives the same product. */
class ComplexTest {
    private static double[] numbers(int rank, int count) {
        return IntStream.range(0, 2 * count)
                .mapToDouble(i -> 1 + (i * 7 + rank * 3) % 5)
                .toArray();
    }

    private static double[] product(IntStream ranks, int count) {
        return ranks.mapToObj(rank -> numbers(rank, count))
                .reduce((a, b) -> IntStream.range(0, 2 * count)
                        .mapToDouble(
                                i -> i % 2 == 0 ? a[i] * b[i] - a[i + 1] * b[i + 1] : a[i - 1] * b[i] + a[i] * b[i - 1])
                        .map(part -> part + 0.0)
                        .toArray())
                .orElse(new double[2 * count]);
    }

    private static Buf<double[]> complex(double... parts) {
        return Buf.of(parts).asAll(COMPLEX);
    }

    /** Then clears the result for the next call. The sign of a zero depends on the order of the ranks. */
    private static void assertResult(double[] result, double[] expected) {
        assertThat(Arrays.stream(result).map(part -> part + 0.0).toArray()).isEqualTo(expected);
        Arrays.fill(result, 0);
    }

    @ParameterizedTest
    @CsvSource({"doubling, binomial, halving, 1", "halving, halving, halving, 37", "ring, halving, ring, 1031"})
    void everyReductionInEveryFormKeepsThePairs(String allreduce, String reduce, String reduceScatter, int count) {
        Setup setup = Wire.MEMORY
                .world()
                .with("mpj.eager.limit", 72)
                .with("mpj.collective.allreduce", allreduce)
                .with("mpj.collective.reduce", reduce)
                .with("mpj.collective.reduceScatter", reduceScatter);
        setup.run(5, comm -> {
            for (Mode mode : Mode.values()) {
                checkAll(comm, mode, count);
            }
        });
    }

    private static void checkAll(Communicator comm, Mode mode, int count) {
        int rank = comm.rank();
        double[] all = product(IntStream.range(0, comm.size()), count);
        double[] result = new double[2 * count];
        Buf<double[]> in = complex(numbers(rank, count));
        Buf<double[]> out = complex(result);

        mode.run(comm, () -> comm.allreduce(in, out, Op.PROD), form -> form.allreduce(in, out, Op.PROD));
        assertResult(result, all);
        mode.run(comm, () -> comm.reduce(in, out, Op.PROD, 2), form -> form.reduce(in, out, Op.PROD, 2));
        assertResult(result, rank == 2 ? all : new double[2 * count]);
        mode.run(comm, () -> comm.scan(in, out, Op.PROD), form -> form.scan(in, out, Op.PROD));
        assertResult(result, product(IntStream.rangeClosed(0, rank), count));
        mode.run(comm, () -> comm.exscan(in, out, Op.PROD), form -> form.exscan(in, out, Op.PROD));
        assertResult(result, product(IntStream.range(0, rank), count));

        Blocks<double[]> parts = in.blocks(IntStream.range(0, comm.size())
                .map(peer -> (count + peer) / comm.size())
                .toArray());
        double[] own = new double[2 * (int) parts.count(rank)];
        mode.run(
                comm,
                () -> comm.reduceScatter(parts, Buf.of(own), Op.PROD),
                form -> form.reduceScatter(parts, Buf.of(own), Op.PROD));
        int start = (int) parts.offset(rank);
        assertResult(own, Arrays.copyOfRange(all, start, start + own.length));
    }

    @Test
    void throughTheSlotsOfSharedMemory() {
        Wire.SHM.world().run(3, comm -> {
            checkAll(comm, Mode.BLOCKING, 14);
            float[] z = {1, comm.rank()};
            comm.allreduce(Buf.of(z).asAll(FLOAT_COMPLEX), Op.PROD);
            assertThat(z).containsExactly(-1, 3);
            comm.allreduce(Buf.of(z).asAll(FLOAT_COMPLEX), Op.SUM);
            assertThat(z).containsExactly(-3, 9);
        });
    }

    @Test
    void betweenTwoGroupsOnlyTheBuffersThatARankUsesCount() {
        Wire.MEMORY.world().run(5, world -> {
            boolean first = world.rank() < 2;
            InterCommunicator both =
                    InterCommunicator.create(world.split(first ? 0 : 1, 0), 0, world, first ? 2 : 0, 0);
            double[] result = new double[6];
            Buf<double[]> mine = complex(numbers(world.rank(), 3));
            double[] theirs = product(first ? IntStream.range(2, 5) : IntStream.range(0, 2), 3);
            both.allreduce(mine, complex(result), Op.PROD);
            assertResult(result, theirs);

            int root = !first ? 0 : world.rank() == 0 ? InterCommunicator.ROOT : Comm.PROC_NULL;
            both.reduce(first ? Buf.of(new double[0]) : mine, first ? complex(result) : null, Op.PROD, root);
            assertResult(result, world.rank() == 0 ? theirs : new double[6]);
            both.reduce(first ? mine : Buf.of(new double[6]), first ? Buf.of(result) : mine, Op.MAX, root);
        });
    }

    @Test
    void typesMadeOfComplexNumbersAreComplex() {
        for (Datatype<double[]> type : List.of(
                COMPLEX.vector(2, 1, 2),
                COMPLEX.resized(0, 32).contiguous(2),
                COMPLEX.indexed(new int[] {1, 1}, new int[] {2, 0}),
                COMPLEX.subarray(new int[] {2, 2}, new int[] {2, 1}, new int[] {0, 0}),
                Datatype.struct(new long[] {1, 0, 1}, new long[] {0, 16, 32}, List.of(COMPLEX, DOUBLE, COMPLEX)))) {
            double[] z = {0, 1, 7, 7, 1, 2};
            Op.PROD.apply(Buf.of(z).asOne(type), Buf.of(z).asOne(type));
            assertThat(z).containsExactly(-1, 0, 7, 7, -3, 4);
        }
    }

    @Test
    void aNanIsCanonical() {
        double[] z = {1, 1};
        Op.PROD.apply(complex(Double.longBitsToDouble(-1), 1), complex(z));
        assertThat(Arrays.stream(z).mapToLong(Double::doubleToRawLongBits))
                .containsOnly(Double.doubleToRawLongBits(Double.NaN));
        float[] w = {Float.POSITIVE_INFINITY, 0};
        Op.PROD.apply(Buf.of(w).asAll(FLOAT_COMPLEX), Buf.of(w));
        assertThat(Float.floatToRawIntBits(w[1])).isEqualTo(Float.floatToRawIntBits(Float.NaN));
    }

    @Test
    void otherOperationsAreRefused() {
        Wire.MEMORY.world().run(2, comm -> {
            for (Op<Object> op : List.of(Op.MIN, Op.MAXLOC, Op.BAND)) {
                assertThatThrownBy(() -> comm.allreduce(complex(1, 2), op))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageEndingWith(op + " does not apply to complex numbers; only SUM and PROD do");
            }
            double[] values = {1, 2, 3, 4};
            Buf<double[]> mixed = Buf.of(values)
                    .asOne(Datatype.struct(new long[] {1, 2}, new long[] {0, 16}, List.of(COMPLEX, DOUBLE)));
            assertThatThrownBy(() -> comm.allreduce(mixed, Op.PROD))
                    .hasMessageEndingWith("PROD does not apply to a mixture of complex numbers and other values");
            comm.allreduce(mixed, Op.SUM);
            comm.allreduce(complex(values), Op.ofDouble(Math::max));
            assertThat(values).containsExactly(2, 4, 6, 8);
        });
    }

    @Test
    void theyMatchPlainDoublesExceptInAProduct() {
        Wire.MEMORY.world().run(2, comm -> {
            double[] z = {1, 2};
            Buf<double[]> mine = comm.rank() == 0 ? complex(z) : Buf.of(z);
            comm.sendrecv(mine, 1 - comm.rank(), 0, mine, 1 - comm.rank(), 0);
            comm.allreduce(mine, Op.SUM);
            assertThat(z).containsExactly(2, 4);
            assertThat(comm.allgatherv(mine).count(0)).isEqualTo(2);
            assertThatThrownBy(() -> comm.allreduce(mine, Op.PROD))
                    .isInstanceOf(TypeMismatchException.class)
                    .hasMessageContainingAll("allreduce(2 doubles, COMPLEX_PROD)", "allreduce(2 doubles, PROD)");
        });
    }
}
