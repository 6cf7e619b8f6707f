package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.suite.WindowSamples.PAIR;
import static org.mpj.suite.WindowSamples.random;
import static org.mpj.suite.WindowSamples.read;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.mpj.Buf;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.rma.Window;

/** Derived datatypes at both ends of a call, and calls that travel in several pieces. */
class WindowLayoutsTest {
    private static final int ATOMIC_PIECE_INTS = (64 << 10) / Integer.BYTES;
    private static final int COPY_PIECE_INTS = (1 << 20) / Integer.BYTES;
    private static final int PART_INTS = 400_000;

    /** Items of a type, whose origin is at {@code offset} in an array of {@code length} ints, and the indices that they cover. */
    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    private record Placed(Datatype<int[]> type, int offset, int length, int[] cells) {
        /** Packing says where the values lie; {@code DatatypeTest} compares that with the standard. */
        static Placed of(Datatype<int[]> type, int items) {
            Datatype<int[]> all = type.contiguous(items);
            int offset = 2 + (int) Math.max(0, -all.trueLowerBoundBytes() / 4);
            int length = offset + (int) Math.max(0, (all.trueLowerBoundBytes() + all.trueExtentBytes()) / 4);
            if (length > PART_INTS) {
                return of(type, items / 2);
            }
            int[] cells = new int[(int) (all.sizeBytes() / 4)];
            Buf<int[]> indices = Buf.of(IntStream.range(0, length).toArray());
            Buf.of(cells)
                    .unpack(ByteBuffer.wrap(indices.asOne(all.hindexed(new int[] {1}, new int[] {4 * offset}))
                            .pack()));
            return new Placed(type, offset, length, cells);
        }

        boolean repeatsACell() {
            BitSet seen = new BitSet();
            IntStream.of(cells).forEach(seen::set);
            return seen.cardinality() < cells.length;
        }
    }

    private static Datatype<int[]> randomType(Random random, int depth) {
        if (depth == 0) {
            return Datatype.INT;
        }
        Datatype<int[]> item = randomType(random, depth - 1);
        int count = random.nextInt(1, 4);
        return switch (random.nextInt(5)) {
            case 0 -> item.contiguous(count);
            case 1 -> item.vector(count, random.nextInt(1, 3), random.nextInt(-3, 5));
            case 2 ->
                item.indexed(
                        random.ints(count, 1, 3).toArray(),
                        random.ints(count, -5, 6).toArray());
            case 3 -> item.resized(4L * random.nextInt(-2, 2), item.extentBytes() + 4L * random.nextInt(3));
            default -> item.subarray(new int[] {3, 3}, new int[] {2, count}, new int[] {1, 0});
        };
    }

    /** So many ints of an array that is three times as long: in a row, spread out, or backwards. */
    private static Buf<int[]> spread(int[] array, int count, Random random) {
        int stride = random.nextInt(1, 4);
        return random.nextBoolean()
                ? Buf.of(array).asOne(Datatype.INT.vector(count, 1, stride))
                : Buf.of(array).asOne(Datatype.INT.vector(count, 1, -stride).hindexed(new int[] {1}, new int[] {
                    4 * (array.length - 1)
                }));
    }

    private static int[] valuesOf(Buf<int[]> buf) {
        int[] values = new int[(int) (buf.sizeBytes() / 4)];
        Buf.of(values).unpack(ByteBuffer.wrap(buf.pack()));
        return values;
    }

    @Property(tries = 6, seed = "1", shrinking = ShrinkingMode.OFF)
    void randomCallsAgreeWithAnArray(@ForAll long seed, @ForAll boolean tinyFrames) {
        (tinyFrames ? Route.MIXED.with("mpj.fragment", 64) : Route.MIXED).run(3, comm -> {
            Random random = new Random(seed + comm.rank());
            int target = (comm.rank() + 1) % 3;
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, PART_INTS)) {
                int[] model = new int[PART_INTS];
                for (int round = 0; round < 40; round++) {
                    Datatype<int[]> type = randomType(random, random.nextInt(4));
                    int items = round % 10 == 0 ? (int) (100_000 / type.sizeBytes()) : random.nextInt(1, 5);
                    randomCall(window, target, Placed.of(type, items), model, random);
                }
                Samples.assertSame(read(window, target, PART_INTS), model);
            }
        });
    }

    private static void randomCall(Window<int[]> window, int target, Placed at, int[] model, Random random) {
        int count = at.cells.length;
        Buf<int[]> data = spread(Samples.ints(3 * count, random.nextLong()), count, random);
        Buf<int[]> old = spread(new int[3 * count], count, random);
        int[] given = valuesOf(data);
        int[] before = IntStream.of(at.cells).map(cell -> model[cell]).toArray();
        window.get(old, target, at.offset, at.type);
        Samples.assertSame(valuesOf(old), before);
        if (at.repeatsACell()) {
            assertThatThrownBy(() -> window.put(data, target, at.offset, at.type))
                    .hasMessageContaining("twice");
            return;
        }
        int call = random.nextInt(4);
        switch (call) {
            case 0 -> window.put(data, target, at.offset, at.type);
            case 1 ->
                window.iaccumulate(data, target, at.offset, Op.REPLACE, at.type).await();
            case 2 -> window.accumulate(data, target, at.offset, Op.SUM, at.type);
            default -> {
                window.getAndAccumulate(data, data, target, at.offset, Op.SUM, at.type);
                Samples.assertSame(valuesOf(data), before);
            }
        }
        for (int i = 0; i < count; i++) {
            model[at.cells[i]] = given[i] + (call < 2 ? 0 : before[i]);
        }
        Samples.assertSame(read(window, target, at.length), Arrays.copyOf(model, at.length));
    }

    @EveryRoute
    void lengthsAroundThoseOfThePieces(Route route) {
        route.run(2, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, comm.rank() * (COPY_PIECE_INTS + 3L))) {
                for (int piece : comm.rank() == 0 ? new int[] {ATOMIC_PIECE_INTS, COPY_PIECE_INTS} : new int[0]) {
                    for (int count = piece - 1; count <= piece + 1; count++) {
                        int[] first = Samples.ints(count, count);
                        int[] second = Samples.ints(count, -count);
                        int[] seen = second.clone();
                        window.put(Buf.of(first), 1, 1);
                        window.getAndAccumulate(Buf.of(seen), Buf.of(seen), 1, 1, Op.BXOR);
                        Samples.assertSame(seen, first);
                        window.get(Buf.of(seen), 1, 1);
                        Arrays.setAll(first, i -> first[i] ^ second[i]);
                        Samples.assertSame(seen, first);
                        assertThat(List.of(window.getInt(1, 0), window.getInt(1, count + 1)))
                                .containsOnly(0);
                    }
                }
            }
        });
    }

    /** Neither a frame nor a piece holds a whole number of these items. */
    @EveryWire
    void structsSurviveTinyFramesAndTheSmallestBudget(Wire wire) {
        Datatype<byte[]> item = Datatype.struct(
                new int[] {1, 1, 1}, new int[] {0, 1, 10}, Datatype.BYTE, Datatype.DOUBLE, Datatype.SHORT);
        int count = 7_000;
        wire.world().with("mpj.fragment", 64).with("mpj.eager.budget", 4096).run(2, comm -> {
            try (Window<byte[]> window = Opening.OVER.open(comm, item, count)) {
                Buf<byte[]> seen = Opening.zeros(item, count);
                window.put(random(item, count, 1), 1 - comm.rank(), 0);
                window.getAndAccumulate(random(item, count, 2), seen, 1 - comm.rank(), 0, Op.REPLACE);
                Samples.assertSame(seen.pack(), random(item, count, 1).pack());
                window.get(seen, 1 - comm.rank(), 0);
                Samples.assertSame(seen.pack(), random(item, count, 2).pack());
            }
        });
    }

    @Test
    void aLayoutMayReachBackFromItsOffset() {
        Route.MIXED.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 6)) {
                int next = (comm.rank() + 1) % 3;
                window.put(Samples.of(1, 2, 3), next, 4, Datatype.INT.vector(3, 1, -2));
                window.iput(Samples.of(4), next, 6, Datatype.INT.indexed(new int[] {1}, new int[] {-1}))
                        .await();
                window.accumulate(Samples.of(10, 20), next, 1, Op.SUM, Datatype.INT.resized(0, -4));
                assertThat(read(window, next, 6)).containsExactly(23, 10, 2, 0, 1, 4);
            }
        });
    }

    @Test
    void aWindowOfBytesHoldsAnyValuesAtAnyOffset() {
        Route.MIXED.run(3, comm -> {
            try (Window<byte[]> window = Window.allocate(comm, Datatype.BYTE, 64)) {
                int next = (comm.rank() + 1) % 3;
                Buf<byte[]> pairs = random(PAIR, 2, 1);
                window.put(pairs, next, 3, PAIR);
                Datatype<byte[]> oneLong = Datatype.struct(new int[] {1}, new int[] {0}, Datatype.LONG);
                Buf<byte[]> sum = Buf.of(ByteBuffer.allocate(8).putLong(0, 255)).asOne(oneLong);
                window.accumulate(sum, next, 41, Op.SUM, oneLong);
                window.accumulate(sum, next, 41, Op.SUM, oneLong);

                Buf<byte[]> seen = Opening.zeros(PAIR, 2);
                window.get(seen, next, 3, PAIR);
                assertThat(seen.pack()).isEqualTo(pairs.pack());
                ByteBuffer total = ByteBuffer.allocate(8);
                window.get(Buf.of(total).asOne(oneLong), next, 41, oneLong);
                assertThat(total.getLong(0)).isEqualTo(510);
            }
        });
    }

    @Test
    void theGapsInElementsAreLeftAlone() {
        Wire.MEMORY.world().run(2, comm -> {
            int[] mine = {1, 2, 3, 4, 5};
            try (Window<int[]> window = Window.over(comm, Buf.of(mine).as(Datatype.INT.resized(0, 8), 3))) {
                window.put(Samples.of(-3, -5), 1 - comm.rank(), 1);
                window.accumulate(Samples.of(10, 10, 10), 1 - comm.rank(), 0, Op.PROD);
            }
            assertThat(mine).containsExactly(10, 2, -30, 4, -50);
        });
    }

    /** The description of this layout is longer than its data, and than a frame. */
    @EveryRoute
    void irregularCallsOfSeveralThreadsShareALinkWithMessages(Route route) {
        int count = 20_000;
        int[] lengths = new int[count];
        Arrays.fill(lengths, 1);
        Random random = new Random(1);
        int[] offsets = IntStream.range(0, count)
                .map(i -> 4 * (i * 7919 % count) + 2 * random.nextInt(2))
                .toArray();
        Datatype<int[]> scattered = Datatype.INT.indexed(lengths, offsets);
        route.run(2, comm -> {
            int peer = 1 - comm.rank();
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 4L * count)) {
                Samples.onThreads(2, thread -> {
                    int[] data = Samples.ints(count, thread);
                    int[] seen = new int[count];
                    byte[] message = Samples.bytes(2 * Samples.EAGER_LIMIT, thread);
                    window.iaccumulate(Buf.of(data), peer, thread, Op.SUM, scattered);
                    comm.sendrecv(Buf.of(message), peer, thread, Buf.of(message), peer, thread);
                    window.flush(peer);
                    window.iget(Buf.of(seen), peer, thread, scattered).await();
                    Samples.assertSame(seen, data);
                    Samples.assertSame(message, Samples.bytes(message.length, thread));
                });
            }
        });
    }

    @Test
    void noItemsAndItemsOfNoSizeDoNothing() {
        Datatype<int[]> empty = Datatype.INT.contiguous(0);
        Route.MIXED.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 1)) {
                int next = (comm.rank() + 1) % 3;
                for (Buf<int[]> none : List.of(Samples.of(), Samples.of(7).as(empty, 2))) {
                    window.put(none, next, 0);
                    window.accumulate(none, next, 0, Op.SUM);
                    for (Datatype<int[]> layout : List.of(empty, Datatype.INT.vector(2, 1, 5))) {
                        window.put(none, next, 0, layout);
                        window.iget(none, next, 0, layout).await();
                        window.igetAndAccumulate(none, Samples.of(), next, 0, Op.MAX, layout)
                                .await();
                    }
                }
                assertThat(window.getInt(next, 0)).isZero();
            }
        });
    }
}
