package org.mpj;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.mpj.internal.datatype.WireBuffer;

/** Derived datatypes against the standard's examples, and against {@link NaiveType}. */
class DatatypeTest {
    private enum Memory {
        BYTES,
        INTS,
        DIRECT_INTS,
        BIG_ENDIAN
    }

    @Property(tries = 1500, seed = "1")
    void sizeAndBoundsAgreeWithTheModel(@ForAll long seed, @ForAll @IntRange(max = 4) int depth) {
        NaiveType model = NaiveType.random(new Random(seed), depth, true);
        Datatype<?> type = model.type();
        long low = NaiveType.low(model.values());
        assertThat(List.of(
                        type.sizeBytes(),
                        type.lowerBoundBytes(),
                        type.extentBytes(),
                        type.trueLowerBoundBytes(),
                        type.trueExtentBytes()))
                .as("%s", model)
                .containsExactly(
                        model.values().stream()
                                .mapToLong(NaiveType.Value::bytes)
                                .sum(),
                        model.lower(),
                        model.extent(),
                        low,
                        NaiveType.high(model.values()) - low);
    }

    @Property(tries = 1500, seed = "2")
    void packingInAnyFragmentsAgreesWithTheModel(
            @ForAll long seed, @ForAll @IntRange(max = 4) int depth, @ForAll Memory memory) {
        Random random = new Random(seed);
        NaiveType item = NaiveType.random(random, depth, memory == Memory.BYTES || memory == Memory.BIG_ENDIAN);
        int count = random.nextInt(4);
        List<NaiveType.Value> values =
                item.strided(item.type(), count, 1, item.extent()).values();
        long shift = -NaiveType.low(values);
        byte[] content = new byte[(int) (NaiveType.high(values) + shift)];
        random.nextBytes(content);
        int[] sources = values.stream()
                .flatMapToInt(value -> IntStream.range(0, value.bytes())
                        .map(i -> (int) (shift + value.offset())
                                + (memory == Memory.BIG_ENDIAN ? value.bytes() - 1 - i : i)))
                .toArray();
        byte[] packed = new byte[sources.length];
        byte[] unpacked = new byte[content.length];
        for (int i = 0; i < sources.length; i++) {
            packed[i] = content[sources[i]];
            unpacked[sources[i]] = packed[i];
        }
        Datatype<?> shifted = item.type().hindexed(new long[] {count}, new long[] {shift});

        Buf<?> from = view(memory, content).asOne(shifted);
        assertThat(from.pack()).as("%s", item).isEqualTo(packed);

        Buf<?> target = view(memory, new byte[content.length]);
        Buf<?> to = target.asOne(shifted);
        for (int at = 0, step; at < packed.length; at += step) {
            step = Math.min(packed.length - at, random.nextInt(1, 50));
            WireBuffer fragment = WireBuffer.allocate(step + 3);
            from.data.pack(at, fragment, 3, step);
            to.data.unpack(at, fragment, 3, step);
        }
        assertThat(target.pack()).as("%s", item).isEqualTo(unpacked);
    }

    @Property(tries = 1500, seed = "3")
    void twoViewsOverlapOnlyIfTheyShareAByte(@ForAll long seed, @ForAll @IntRange(max = 3) int depth) {
        Random random = new Random(seed);
        NaiveType first = NaiveType.random(random, depth, true);
        List<NaiveType> both = List.of(first, random.nextBoolean() ? first : NaiveType.random(random, depth, true));
        long middle = 1 << 19;
        Buf<byte[]> memory = Buf.of(new byte[2 * (int) middle]);
        List<Buf<?>> views = new ArrayList<>();
        List<BitSet> covered = new ArrayList<>();
        for (NaiveType type : both) {
            long origin = middle + random.nextInt(40);
            views.add(memory.asOne(type.type().hindexed(new long[] {1}, new long[] {origin})));
            BitSet bytes = new BitSet();
            type.values()
                    .forEach(value -> bytes.set(
                            (int) (origin + value.offset()), (int) (origin + value.offset()) + value.bytes()));
            covered.add(bytes);
        }
        assertThat(views.get(0).data.mayOverlap(views.get(1).data))
                .as("%s", both)
                .isEqualTo(covered.get(0).intersects(covered.get(1)));
    }

    @Property(tries = 1500, seed = "4")
    void blocksOverlapOnlyIfTheyCoverAByteTwice(@ForAll long seed, @ForAll @IntRange(max = 3) int depth) {
        Random random = new Random(seed);
        int middle = 1 << 15;
        byte[] memory = new byte[2 * middle];
        List<Buf<?>> blocks = new ArrayList<>();
        BitSet covered = new BitSet();
        long bytes = 0;
        for (int block = random.nextInt(3); block >= 0; block--) {
            NaiveType type = NaiveType.random(random, depth, true);
            int origin = middle + random.nextInt(100);
            int skipped = random.nextInt(50);
            blocks.add(Buf.of(ByteBuffer.wrap(memory).position(skipped).slice())
                    .asOne(type.type().hindexed(new long[] {1}, new long[] {origin - skipped})));
            for (NaiveType.Value value : type.values()) {
                covered.set(origin + (int) value.offset(), origin + (int) value.offset() + value.bytes());
                bytes += value.bytes();
            }
        }
        assertThat(Blocks.of(blocks).list.data().overlapsItself()).isEqualTo(covered.cardinality() < bytes);
    }

    @Test
    void largeIrregularBlocksAreJudgedExactly() {
        Buf<int[]> memory = Buf.of(new int[20_002]);
        long[] ones = new long[10_000];
        Arrays.fill(ones, 1);
        long[] even = new long[ones.length];
        Arrays.setAll(even, i -> 2 * (i * 7919L % even.length));
        Datatype<int[]> shuffled = Datatype.INT.indexed(ones, even);
        IntFunction<Boolean> overlapsAt = shift -> Blocks.of(
                        List.of(memory.asOne(shuffled), memory.from(shift).asOne(shuffled)))
                .list
                .data()
                .overlapsItself();
        assertThat(overlapsAt.apply(1)).isFalse();
        assertThat(overlapsAt.apply(2)).isTrue();
    }

    @Test
    void aLargeGridsEdgeAndHaloAreSeenToBeApart() {
        Buf<byte[]> grid = Buf.of(new byte[1_000_000]);
        IntFunction<Buf<byte[]>> column = at ->
                grid.asOne(Datatype.BYTE.subarray(new int[] {100_000, 10}, new int[] {99_998, 1}, new int[] {1, at}));
        assertThat(column.apply(1).data.mayOverlap(column.apply(0).data)).isFalse();
        assertThat(column.apply(1).data.mayOverlap(column.apply(1).data)).isTrue();
    }

    private static Buf<?> view(Memory memory, byte[] content) {
        Buf<?> view = switch (memory) {
            case BYTES -> Buf.of(new byte[content.length]);
            case INTS -> Buf.of(new int[content.length / 4]);
            case DIRECT_INTS -> Buf.of(ByteBuffer.allocateDirect(content.length).asIntBuffer());
            case BIG_ENDIAN -> Buf.of(ByteBuffer.allocate(content.length + 5).position(5));
        };
        view.unpack(ByteBuffer.wrap(content));
        return view;
    }

    @Test
    void negativeBoundsAndExtents() {
        Datatype<int[]> two = Datatype.INT.resized(-3, 9).contiguous(2);
        assertThat(List.of(two.lowerBoundBytes(), two.extentBytes())).containsExactly(-3L, 18L);
        assertThat(Buf.of(new byte[] {1, 2, 3, 4, 0, 0, 0, 0, 0, 5, 6, 7, 8})
                        .asOne(two)
                        .pack())
                .containsExactly(1, 2, 3, 4, 5, 6, 7, 8);

        Datatype<byte[]> three = Datatype.BYTE.contiguous(4).resized(6, -9).contiguous(3);
        assertThat(List.of(
                        three.lowerBoundBytes(),
                        three.extentBytes(),
                        three.trueLowerBoundBytes(),
                        three.trueExtentBytes()))
                .containsExactly(-12L, 9L, -18L, 22L);
    }

    @Test
    void typesNestToAnyDepth() {
        Datatype<int[]> nested = Datatype.INT;
        for (int depth = 0; depth < 20_000; depth++) {
            nested = nested.indexed(new int[] {1}, new int[] {0});
        }
        assertThat(Buf.of(new int[] {7}).asOne(nested).pack()).containsExactly(7, 0, 0, 0);

        Datatype<byte[]> list = Datatype.BYTE;
        for (int depth = 0; depth < 20_000; depth++) {
            list = Datatype.struct(new int[] {1, 1}, new int[] {0, 2}, Datatype.BYTE, list);
        }
        assertThat(Buf.of(new byte[40_001]).asOne(list).pack()).hasSize(20_001);
    }

    @Test
    void whatReachesOutsideItsBufferIsRefusedWithTheNumbers() {
        Buf<double[]> ten = Buf.of(new double[10]);
        assertThatThrownBy(() -> ten.asOne(Datatype.DOUBLE.vector(3, 1, 5)))
                .isInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageEndingWith("reach from byte 0 to 88, but the buffer has bytes 0 to 80 (10 doubles)");
        assertThatThrownBy(() -> ten.from(5).asOne(Datatype.DOUBLE.vector(2, 1, -1)))
                .hasMessageContaining("from byte -8");
        assertThatThrownBy(() -> ten.slice(2, Long.MAX_VALUE)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> ten.as(Datatype.DOUBLE, Long.MAX_VALUE)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> ten.blocks(new long[] {Long.MAX_VALUE}, new long[] {2}))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> ten.blocks(6, 5)).hasMessage("block 1 has 5 items from 6, but the buffer has 10");
        assertThatThrownBy(() -> ten.asAll(Datatype.DOUBLE.contiguous(3))).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> ten.asOne(Datatype.INT)).hasMessageContaining("only bytes take any type");
        assertThatThrownBy(() -> Datatype.INT.vector(Long.MAX_VALUE, 2, 2))
                .hasMessageContaining("does not fit in a long");
        assertThatThrownBy(() -> Datatype.INT.subarray(new int[] {4}, new int[] {3}, new int[] {2}))
                .hasMessageContaining("axis 0");
    }

    @Test
    void severalBuffersPackIntoOne() {
        ByteBuffer packed = ByteBuffer.allocate(12);
        Buf.of(new int[] {5}).pack(packed);
        Buf.of(new double[] {2.5}).pack(packed);
        int[] number = new int[1];
        double[] real = new double[1];
        Buf.of(number).unpack(packed.flip());
        Buf.of(real).unpack(packed);
        assertThat(number).containsExactly(5);
        assertThat(real).containsExactly(2.5);
        assertThat(packed.hasRemaining()).isFalse();
    }

    @Test
    void anyMemoryCanBeSeenAsItsBytes() {
        int[] halves = {1, 2, 3, 4};
        Buf<byte[]> bytes = Buf.of(halves).from(1).asBytes();
        assertThat(bytes.slice(3, 3).pack()).containsExactly(0, 3, 0);
        bytes.from(2).asOne(Datatype.SHORT.vector(2, 1, 2)).unpack(ByteBuffer.wrap(new byte[] {1, 0, 2, 0}));
        assertThat(halves).containsExactly(1, 0x10002, 0x20003, 4);
    }
}
