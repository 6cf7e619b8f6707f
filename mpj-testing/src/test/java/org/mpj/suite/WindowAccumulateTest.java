package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.mpj.suite.WindowSamples.PAIR;
import static org.mpj.suite.WindowSamples.random;
import static org.mpj.suite.WindowSamples.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.rma.Window;

/** What accumulates compute, that they are atomic, and their order. */
class WindowAccumulateTest {
    private static final List<Op<Object>> OPS = List.of(
            Op.SUM,
            Op.PROD,
            Op.MIN,
            Op.MAX,
            Op.LAND,
            Op.LOR,
            Op.LXOR,
            Op.BAND,
            Op.BOR,
            Op.BXOR,
            Op.UNSIGNED_MIN,
            Op.UNSIGNED_MAX,
            Op.MINLOC,
            Op.MAXLOC,
            Op.REPLACE,
            Op.NO_OP);

    @Test
    void everyOperationOnEveryTypeAgreesWithALocalReduction() {
        Route.MIXED.run(3, comm -> {
            for (Datatype<?> type : WindowSamples.BASIC_TYPES) {
                compare(comm, type, OPS, 1, 2, 38);
            }
        });
    }

    /** The longer count takes two pieces, and the first must end between two items. */
    @Test
    void soDoThoseOnComplexNumbersPairsAndStructs() {
        Datatype<byte[]> odd = Datatype.struct(new int[] {1, 1}, new int[] {0, 2}, Datatype.SHORT, Datatype.LONG);
        Route.MIXED.run(3, comm -> {
            for (Datatype<?> type : List.of(
                    Datatype.COMPLEX,
                    Datatype.FLOAT_COMPLEX,
                    Datatype.COMPLEX.resized(0, 24),
                    Datatype.INT.contiguous(2),
                    PAIR,
                    odd)) {
                compare(
                        comm,
                        type,
                        List.of(Op.SUM, Op.PROD, Op.MAX, Op.MINLOC, Op.MAXLOC, Op.REPLACE, Op.NO_OP),
                        1,
                        9_001);
            }
        });
    }

    @Test
    void anElementMayBeLongerThanAPiece() {
        Datatype<byte[]> large =
                Datatype.struct(new int[] {1, 10_000}, new int[] {0, 8}, Datatype.INT, Datatype.DOUBLE);
        Route.MIXED.run(3, comm -> {
            compare(comm, large, List.of(Op.REPLACE, Op.NO_OP), 2);
            compare(comm, Datatype.COMPLEX.contiguous(5_000), List.of(Op.PROD, Op.REPLACE), 2);
        });
    }

    private static <A> void compare(Communicator comm, Datatype<A> type, List<Op<Object>> ops, int... counts) {
        try (Window<A> window = Window.allocate(comm, type, counts[counts.length - 1])) {
            for (Op<Object> op : ops) {
                for (int count : counts) {
                    compare(window, (comm.rank() + 1) % comm.size(), type, op, count);
                }
            }
        }
    }

    /** Where the local reduction is refused, so must the accumulate be. */
    private static <A> void compare(Window<A> window, int target, Datatype<A> type, Op<Object> op, int count) {
        String what = op + " of " + count + " " + type + " at rank " + target;
        Buf<A> start = random(type, count, 1);
        Buf<A> data = random(type, count, 2);
        Buf<A> expected = random(type, count, op.equals(Op.REPLACE) ? 2 : 1);
        window.put(start, target, 0);
        if (!op.equals(Op.REPLACE) && !op.equals(Op.NO_OP) && catchThrowable(() -> op.apply(data, expected)) != null) {
            assertThatThrownBy(() -> window.accumulate(data, target, 0, op), what)
                    .isInstanceOf(IllegalArgumentException.class);
            return;
        }
        Buf<A> seen = Opening.zeros(type, count);
        window.accumulate(data, target, 0, op);
        window.getAndAccumulate(start, seen, target, 0, Op.REPLACE);
        assertThat(Arrays.mismatch(seen.pack(), expected.pack())).as(what).isEqualTo(-1);

        window.getAndAccumulate(data, data, target, 0, op);
        window.get(seen, target, 0);
        assertThat(Arrays.mismatch(data.pack(), start.pack()))
                .as("the old values of " + what)
                .isEqualTo(-1);
        assertThat(Arrays.mismatch(seen.pack(), expected.pack())).as(what).isEqualTo(-1);
    }

    @Test
    void minlocKeepsTheSmallestIndexOfEqualValues() {
        Route.MIXED.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 4)) {
                window.accumulate(Samples.of(-5, comm.rank() + 1, -comm.rank(), comm.rank()), 0, 0, Op.MINLOC);
                window.fence();
                assertThat(read(window, 0, 4)).containsExactly(-5, 1, -2, 2);
            }
        });
    }

    @Test
    void aProductIsComplexIfTheWindowOrTheDataIs() {
        Route.MIXED.run(3, comm -> {
            try (Window<double[]> plain = Window.allocate(comm, Datatype.DOUBLE, 2);
                    Window<double[]> complex = Window.allocate(comm, Datatype.COMPLEX, 1)) {
                int next = (comm.rank() + 1) % 3;
                for (Window<double[]> window : List.of(plain, complex)) {
                    double[] number = {1, 2};
                    Buf<double[]> factor = Buf.of(new double[] {3, 4});
                    window.put(Buf.of(number), next, 0);
                    window.accumulate(window.equals(plain) ? factor.asAll(Datatype.COMPLEX) : factor, next, 0, Op.PROD);
                    window.get(Buf.of(number), next, 0);
                    assertThat(number).containsExactly(-5, 10);
                }
            }
        });
    }

    @Test
    void compareAndExchangeComparesBits() {
        Route.MIXED.run(3, comm -> {
            int next = (comm.rank() + 1) % 3;
            for (Datatype<?> type : WindowSamples.BASIC_TYPES) {
                exchangeOnlyOnce(comm, type, next);
            }
            try (Window<double[]> window = Window.allocate(comm, Datatype.DOUBLE, 1)) {
                Buf<double[]> nan = Buf.of(new double[] {Double.NaN});
                Buf<double[]> old = Buf.of(new double[1]);
                window.compareAndExchange(Buf.of(new double[] {-0.0}), nan, old, next, 0);
                assertThat(window.getDouble(next, 0)).isZero();
                window.put(nan, next, 0);
                window.compareAndExchange(nan, Buf.of(new double[] {2}), old, next, 0);
                assertThat(window.getDouble(next, 0)).isEqualTo(2);
            }
        });
    }

    private static <A> void exchangeOnlyOnce(Communicator comm, Datatype<A> type, int target) {
        try (Window<A> window = Window.allocate(comm, type, 2)) {
            Buf<A> zero = Opening.zeros(type, 1);
            Buf<A> value = Opening.zeros(type, 1);
            value.unpack(ByteBuffer.wrap(new byte[] {1, 2, 3, 4, 5, 6, 7, 8}));
            Buf<A> old = Opening.zeros(type, 1);
            window.compareAndExchange(zero, value, old, target, 1);
            assertThat(old.pack()).containsOnly(0);
            window.compareAndExchange(zero, zero, old, target, 1);
            assertThat(old.pack()).isEqualTo(value.pack());
            window.get(old, target, 1);
            assertThat(old.pack()).isEqualTo(value.pack());
        }
    }

    @Test
    void intsWrapAroundAndKeepTheirSign() {
        Route.MIXED.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 2)) {
                int next = (comm.rank() + 1) % 3;
                assertThat(window.getAndAdd(-1, next, 0)).isZero();
                assertThat(window.compareAndExchange(-1, Integer.MAX_VALUE, next, 0))
                        .isEqualTo(-1);
                assertThat(window.getAndAdd(1, next, 0)).isEqualTo(Integer.MAX_VALUE);
                assertThat(window.getAndAdd(0, next, 0)).isEqualTo(Integer.MIN_VALUE);
                assertThat(window.getInt(next, 1)).isZero();
            }
        });
    }

    /** Threads go on until all have done their rounds, so that fast callers in shared memory overlap slow ones by messages. */
    @EveryRoute
    void noUpdateIsLostAmongAllKindsOfCaller(Route route) {
        int count = 300;
        int hot = 150;
        long[] ones = new long[count];
        Arrays.fill(ones, 1);
        AtomicInteger unfinished = new AtomicInteger(3 * 2);
        AtomicLong rounds = new AtomicLong();
        route.run(3, comm -> {
            try (Window<long[]> window = Window.allocate(comm, Datatype.LONG, count)) {
                Samples.onThreads(2, thread -> {
                    for (int round = 1; unfinished.get() > 0; round++) {
                        window.getAndAdd(1, 0, hot);
                        window.iaccumulate(Buf.of(ones), 0, 0, Op.SUM);
                        window.accumulate(Buf.of(ones).slice(0, 1), 0, hot, Op.SUM);
                        long guess = window.getLong(0, hot);
                        if (window.compareAndExchange(guess, guess + 1, 0, hot) != guess) {
                            window.getAndAccumulate(Buf.of(ones).slice(0, 1), Buf.of(new long[1]), 0, hot, Op.SUM);
                        }
                        rounds.incrementAndGet();
                        if (round == 25) {
                            unfinished.decrementAndGet();
                        }
                    }
                });
                window.fence();
                assertThat(window.getLong(0, hot)).isEqualTo(4 * rounds.get());
                assertThat(window.getLong(0, count - 1)).isEqualTo(rounds.get());
            }
        });
    }

    @Test
    void sumsOfSingleDoublesMixWithLongerOnes() {
        Route.MIXED.run(3, comm -> {
            try (Window<double[]> window = Window.allocate(comm, Datatype.DOUBLE, 2)) {
                Samples.onThreads(2, thread -> {
                    Buf<double[]> halves = Buf.of(new double[] {0.5, 0.5}).slice(0, 1 + thread);
                    for (int round = 0; round < 5_000; round++) {
                        window.iaccumulate(halves, 0, 0, Op.SUM);
                    }
                });
                window.fence();
                assertThat(window.getDouble(0, 0)).isEqualTo(15_000);
            }
        });
    }

    @Test
    void aCounterGivesEachNumberOnce() {
        Route.MIXED.run(3, comm -> {
            try (Window<int[]> counter = Window.allocate(comm, Datatype.INT, comm.rank() == 0 ? 1 : 0)) {
                int[] drawn = new int[900];
                for (int i = 0; i < 300; i++) {
                    drawn[(int) counter.getAndAdd(1, 0, 0)]++;
                }
                comm.allreduce(Buf.of(drawn), Op.SUM);
                assertThat(drawn).containsOnly(1);
            }
        });
    }

    @Test
    void noComplexNumberIsEverSeenHalfReplaced() {
        int count = 5_000;
        Route.MIXED.run(3, comm -> {
            try (Window<double[]> window = Window.allocate(comm, Datatype.COMPLEX, count)) {
                double[] values = new double[2 * count];
                Buf<double[]> numbers = Buf.of(values).asAll(Datatype.COMPLEX);
                for (int round = 0; round < 30; round++) {
                    Arrays.fill(values, 3 * round + comm.rank());
                    window.getAndAccumulate(numbers, numbers, 0, 0, Op.REPLACE);
                    assertThat(IntStream.range(0, count).filter(i -> values[2 * i] != values[2 * i + 1]))
                            .isEmpty();
                }
            }
        });
    }

    /** A piece of 64 KiB ends in the middle of one of these pairs, unless it is cut between items. */
    @Test
    void noPairIsEverSeenHalfChanged() {
        Datatype<byte[]> pair = Datatype.struct(new int[] {1, 1}, new int[] {0, 4}, Datatype.INT, Datatype.LONG);
        int count = 5_500;
        Route.MIXED.run(3, comm -> {
            try (Window<byte[]> window = Window.allocate(comm, pair, count)) {
                ByteBuffer bytes = ByteBuffer.allocate(12 * count).order(ByteOrder.LITTLE_ENDIAN);
                Buf<byte[]> pairs = Buf.of(bytes).asAll(pair);
                for (int round = 0; round < 200; round++) {
                    int value = 3 * round + comm.rank();
                    for (int i = 0; i < count; i++) {
                        bytes.putInt(12 * i, value).putLong(12 * i + 4, value);
                    }
                    window.getAndAccumulate(pairs, pairs, 0, 0, comm.rank() == 2 ? Op.NO_OP : Op.MAXLOC);
                    assertThat(IntStream.range(0, count).filter(i -> bytes.getInt(12 * i) != bytes.getLong(12 * i + 4)))
                            .as("the pairs that are torn")
                            .isEmpty();
                }
            }
        });
    }

    /** The long call takes several pieces, and the short ones change its last element. */
    @EveryRoute
    void thoseOfOneThreadTakeEffectInOrder(Route route) {
        int count = 40_000;
        route.run(2, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, count)) {
                int peer = 1 - comm.rank();
                int[] data = Samples.ints(count, 1);
                int[] seen = new int[50];
                window.iaccumulate(Buf.of(data), peer, 0, Op.REPLACE);
                for (int i = 0; i < seen.length; i++) {
                    window.igetAndAccumulate(Samples.of(i), Buf.of(seen).slice(i, 1), peer, count - 1, Op.REPLACE);
                    window.iaccumulate(Samples.of(2), peer, count - 1, Op.PROD);
                }
                assertThat(window.getAndAdd(0, peer, count - 1)).isEqualTo(98);
                window.flush();
                assertThat(seen)
                        .isEqualTo(IntStream.range(0, 50)
                                .map(i -> i == 0 ? data[count - 1] : 2 * (i - 1))
                                .toArray());
            }
        });
    }

    @Test
    void reductionsRefuseReplaceAndNoOp() {
        Wire.MEMORY.world().run(2, comm -> {
            for (Op<Object> op : List.of(Op.REPLACE, Op.NO_OP)) {
                List<ThrowingCallable> reductions = List.of(
                        () -> comm.allreduce(1, op),
                        () -> comm.allreduce(1.0, op),
                        () -> comm.allreduce(true, op),
                        () -> comm.allreduce(Samples.of(1), op),
                        () -> comm.async().allreduce(Samples.of(1), op).await(),
                        () -> comm.job().self().allreduce(1L, op),
                        () -> op.apply(Samples.of(1), Samples.of(2)));
                reductions.forEach(reduction -> assertThatThrownBy(reduction)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(op.toString()));
            }
        });
    }

    @Test
    void itemsOfBytesMayEndWithinTheValuesOfTheLayout() {
        int item = 32_767;
        Datatype<byte[]> doubles = Datatype.struct(new long[] {item}, new long[] {0}, Datatype.DOUBLE);
        Wire.MEMORY.world().run(2, comm -> {
            Buf<byte[]> data = WindowSamples.random(Datatype.BYTE, 8 * (item + 1), 1)
                    .as(Datatype.BYTE.contiguous(item).resized(0, item + 1), 8);
            try (Window<byte[]> window = Window.allocate(comm, Datatype.BYTE, 8L * item)) {
                window.accumulate(data, 1, 0, Op.REPLACE, doubles);
                window.fence();
                assertThat(window.local().pack()).isEqualTo(comm.rank() == 1 ? data.pack() : new byte[8 * item]);
            }
        });
    }
}
