package org.mpj;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.mpj.internal.datatype.WireBuffer;

/** Nested arrays, shapes, boxes and selections, against a model that lists the index of each item. */
class BufTest {
    private static final List<Class<?>> TYPES = List.of(
            byte.class, boolean.class, char.class, short.class, int.class, long.class, float.class, double.class);

    /** @param indices of its items in the whole memory */
    @SuppressWarnings("ArrayRecordComponent")
    private record View(Buf<?> buf, int[] indices, int[] shape) {}

    @Property(tries = 1500, seed = "17")
    void anyChainOfViewsMovesJustItsItems(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        Class<?> type = TYPES.get(random.nextInt(TYPES.size()));
        int[] shape = random.ints(1 + random.nextInt(3), 1, 13).toArray();
        Object array = Array.newInstance(type, shape);
        boolean ragged = shape.length > 1 && random.nextInt(4) == 0;
        if (ragged) {
            makeRagged((Object[]) array, random);
        }
        Buf<?> whole = (Buf<?>) Buf.class.getMethod("of", array.getClass()).invoke(null, array);
        int itemBytes = (int) whole.type().sizeBytes();
        byte[] memory = randomBytes((int) whole.sizeBytes(), type, random);
        whole.unpack(ByteBuffer.wrap(memory));
        assertThat(flatten(array)).isEqualTo(memory);

        int count = (int) whole.count();
        View view = ragged
                ? new View(whole.shaped(count), IntStream.range(0, count).toArray(), new int[] {count})
                : new View(whole, IntStream.range(0, count).toArray(), shape);
        for (int step = random.nextInt(5); step > 0; step--) {
            view = derive(view, random);
        }
        assertThat(view.buf.count()).isEqualTo(view.indices.length);
        byte[] expected = new byte[view.indices.length * itemBytes];
        byte[] fresh = randomBytes(expected.length, type, random);
        for (int i = 0; i < view.indices.length; i++) {
            System.arraycopy(memory, view.indices[i] * itemBytes, expected, i * itemBytes, itemBytes);
            System.arraycopy(fresh, i * itemBytes, memory, view.indices[i] * itemBytes, itemBytes);
        }
        assertThat(view.buf.pack()).isEqualTo(expected);

        WireBuffer wire = WireBuffer.allocate(fresh.length);
        wire.bytes.put(0, fresh);
        for (int at = 0, length; at < fresh.length; at += length) { // fragments may cut values
            length = 1 + random.nextInt(fresh.length - at);
            view.buf.data.unpack(at, wire, at, length);
        }
        assertThat(flatten(array)).isEqualTo(memory);
    }

    private static View derive(View view, Random random) {
        int count = view.indices.length;
        switch (random.nextInt(5)) {
            case 0 -> {
                int from = random.nextInt(count + 1);
                int length = random.nextInt(count - from + 1);
                return new View(
                        view.buf.slice(from, length),
                        Arrays.copyOfRange(view.indices, from, from + length),
                        new int[] {length});
            }
            case 1 -> {
                int[] picks = IntStream.range(0, count)
                        .filter(i -> random.nextInt(3) > 0)
                        .map(i -> count % 2 == 0 ? i : count - 1 - i)
                        .toArray();
                return new View(
                        view.buf.select(picks),
                        Arrays.stream(picks).map(i -> view.indices[i]).toArray(),
                        new int[] {picks.length});
            }
            case 2 -> {
                int rows = count % 3 == 0 ? 3 : count % 2 == 0 ? 2 : 1;
                return new View(view.buf.shaped(rows, count / rows), view.indices, new int[] {rows, count / rows});
            }
            default -> {
                int[] size = Arrays.stream(view.shape)
                        .map(all -> all - random.nextInt(all + 1) * random.nextInt(2))
                        .toArray();
                int[] start = new int[size.length];
                Arrays.setAll(start, axis -> random.nextInt(view.shape[axis] - size[axis] + 1));
                int[] inside = IntStream.range(0, count)
                        .filter(i -> isInside(i, view.shape, start, size))
                        .map(i -> view.indices[i])
                        .toArray();
                return new View(view.buf.box(start, size), inside, size);
            }
        }
    }

    private static boolean isInside(int index, int[] shape, int[] start, int[] size) {
        boolean inside = true;
        for (int axis = shape.length - 1, rest = index; axis >= 0; rest /= shape[axis], axis--) {
            inside &= rest % shape[axis] >= start[axis] && rest % shape[axis] < start[axis] + size[axis];
        }
        return inside;
    }

    private static void makeRagged(Object[] array, Random random) {
        for (int i = 0; i < array.length; i++) {
            if (array[i] instanceof Object[] plane) {
                array[i] = Arrays.copyOf(plane, random.nextInt(plane.length + 1));
                if (array.length % 2 == 0) {
                    makeRagged((Object[]) array[i], random);
                }
            } else {
                array[i] = Array.newInstance(array[i].getClass().getComponentType(), random.nextInt(12));
            }
        }
    }

    /** No byte is large, so no value is a NaN. */
    private static byte[] randomBytes(int length, Class<?> type, Random random) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) random.nextInt(type == boolean.class ? 2 : 100);
        }
        return bytes;
    }

    private static byte[] flatten(Object array) throws Exception {
        if (!(array instanceof Object[] parts)) {
            return ((Buf<?>) Buf.class.getMethod("of", array.getClass()).invoke(null, array)).pack();
        }
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (Object part : parts) {
            all.write(flatten(part));
        }
        return all.toByteArray();
    }

    private static int[] ints(Buf<?> buf) {
        int[] values = new int[(int) buf.sizeBytes() / Integer.BYTES];
        ByteBuffer.wrap(buf.pack()).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(values);
        return values;
    }

    @Test
    void theItemsOfADerivedTypeStayWhole() {
        int[][] rows = {{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11}};
        Buf<int[]> pairs = Buf.of(rows).asAll(Datatype.INT.contiguous(2));
        Buf<int[]> right = pairs.box(new int[] {0, 1}, new int[] {3, 1});

        assertThat(ints(right)).containsExactly(2, 3, 6, 7, 10, 11);
        assertThat(ints(right.select(2, 0, 2))).containsExactly(10, 11, 2, 3, 10, 11);
        assertThat(ints(right.blocks(1, 2).get(1))).containsExactly(6, 7, 10, 11);
        assertThat(ints(Buf.of(rows).from(11).asOne(Datatype.INT))).containsExactly(11);
        assertThat(ints(Buf.of(rows).asBytes().slice(12, 8))).containsExactly(3, 4);
    }

    @Test
    void aViewFindsTheRowsThatTheArrayHasNow() {
        int[][][] planes = {{{1}, {2}}, {{3}, {4}}};
        Buf<int[]> view = Buf.of(planes);
        planes[0] = new int[][] {planes[1][1], {5}};

        assertThat(ints(view)).containsExactly(4, 5, 3, 4);
        planes[1][0] = new int[2];
        assertThatThrownBy(view::pack).hasMessage("row [1][0] has length 2, but had length 1 when the Buf was made");
        planes[0] = null;
        assertThatThrownBy(view::pack).hasMessageStartingWith("plane 0 is null");
    }

    @Test
    void aNullRowIsRefusedWithItsIndex() {
        assertThatThrownBy(() -> Buf.of(new double[][] {{1}, null}))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage("row 1 is null");
        assertThatThrownBy(() -> Buf.of(new char[2][])).hasMessage("row 0 is null");
        assertThatThrownBy(() -> Buf.of(new long[][][] {{}, {{1}, null}})).hasMessage("row [1][1] is null");
        assertThatThrownBy(() -> Buf.of(new long[][][] {{}, null})).hasMessage("plane 1 is null");
    }

    @Test
    void aRepeatedRowIsRefusedOnlyWhereItWouldBeWrittenTwice() {
        int[] row = {7};
        int[] none = {};
        Buf<int[]> view = Buf.of(new int[][] {row, none, {8}, none, row});

        assertThat(ints(view)).containsExactly(7, 8, 7);
        view.from(1).unpack(ByteBuffer.allocate(8));
        assertThat(ints(view)).containsExactly(0, 0, 0);
        assertThatThrownBy(() -> view.unpack(ByteBuffer.allocate(12)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("both row 0 and row 4");
    }

    @Test
    void badShapesAndBoxesAreRefused() {
        Buf<int[]> view = Buf.of(new int[3][4]);
        int[] corner = {0, 0};

        assertThatThrownBy(() -> view.shaped(5, 2)).hasMessageContainingAll("12 items", "[5, 2]");
        assertThatThrownBy(() -> view.shaped(-3, -4)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> view.box(new int[] {1, 1}, new int[] {2, 4}))
                .isInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageContaining("axis 1");
        assertThatThrownBy(() -> view.from(0).box(corner, corner)).hasMessageContaining("the shape [12]");
        assertThatThrownBy(() -> Buf.of(new int[][] {{1}, {}}).box(corner, corner))
                .hasMessageContaining("no shape");
        assertThatThrownBy(() -> view.select(5, 2, 5).unpack(ByteBuffer.allocate(12)))
                .hasMessageContaining("twice");
        assertThatThrownBy(() -> view.asAll(Datatype.INT.contiguous(3)).box(corner, corner))
                .hasMessageContaining("no shape");
        assertThatThrownBy(() -> view.select(12)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> view.select(1).asBytes()).isInstanceOf(IllegalStateException.class);
        assertThat(Buf.of(new int[0][4]).box(corner, new int[] {0, 4}).count()).isZero();
    }
}
