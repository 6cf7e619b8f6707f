package org.mpj;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The types that {@link Codec#of} and {@link Codec#listOf} take, and those that they refuse. */
@SuppressWarnings({"ArrayRecordComponent", "UnusedVariable"})
class CodecTest {
    private record Primitives(byte b, boolean z, char c, short s, int i, long j, float f, double d) {}

    record Pair<A, B>(A first, B second) {}

    sealed interface Shape {}

    sealed interface Round extends Shape {}

    record Circle(double radius) implements Round, Shape {}

    record Group(List<Shape> parts) implements Shape {}

    enum Mark implements Round {
        DOT,
        RING {
            @Override
            public String toString() {
                return "o";
            }
        }
    }

    sealed interface Result<T> {}

    record Ok<V>(V value) implements Result<V> {}

    record Many<V>(V one, V other) implements Result<List<V>> {}

    record Failed<V>(String why) implements Result<V> {}

    record Framed<S extends Shape>(S shape, S[] others) {}

    static <T> T roundTrip(Codec<T> codec, T value) throws IOException {
        return codec.decode(ByteBuffer.wrap(codec.encode(value)));
    }

    private static <T> void assertComesBack(Class<T> type, T value) throws IOException {
        assertThat(roundTrip(Codec.of(type), value)).isEqualTo(value);
    }

    private static void assertRefused(Class<?> type, String... texts) {
        assertThatIllegalArgumentException().isThrownBy(() -> Codec.of(type)).withMessageContainingAll(texts);
    }

    @Test
    void primitivesComeBackAloneBoxedAndBesideReferences() throws IOException {
        record Boxes(Byte b, Boolean z, int between, Character c, Short s, Integer i, Long j, Float f, Double d) {}
        assertComesBack(
                Primitives.class, new Primitives((byte) -1, true, '\uffff', (short) -2, -3, -4L << 40, 5.5f, 6.5));
        assertComesBack(Boxes.class, new Boxes((byte) -1, true, 9, '\uffff', (short) -2, -3, -4L << 40, 5.5f, 6.5));
        assertComesBack(Boxes.class, new Boxes(null, null, 9, null, null, null, null, null, null));
        assertComesBack(int.class, 7);
        assertComesBack(TimeUnit.class, TimeUnit.DAYS);
    }

    @Test
    void everyBitOfANumberComesBack() throws IOException {
        record Numbers(double plain, Double boxed, double[] array, float single) {}
        for (long bits : new long[] {0x7ff8_0000_dead_beefL, 0xfff8_0000_7fc0_0001L, Long.MIN_VALUE}) {
            double number = Double.longBitsToDouble(bits);
            float single = Float.intBitsToFloat((int) bits);
            Numbers got =
                    roundTrip(Codec.of(Numbers.class), new Numbers(number, number, new double[] {number, 1}, single));
            assertThat(List.of(got.plain, got.boxed, got.array[0]))
                    .allMatch(each -> Double.doubleToRawLongBits(each) == bits);
            assertThat(Float.floatToRawIntBits(got.single)).isEqualTo((int) bits);
        }
    }

    @Test
    void everyCharOfAStringComesBack() throws IOException {
        for (String text :
                List.of("", "gr\u00fc\u00df", "\u0100", "\ud83d\ude00", "a\ud83d", "\ude00\0", "x".repeat(70_000))) {
            assertComesBack(String.class, text);
        }
    }

    @Test
    void arraysComeBack() throws IOException {
        record All(
                byte[] b,
                boolean[] z,
                char[] c,
                short[] s,
                int[][] i,
                long[] j,
                float[] f,
                Shape[][] shapes,
                List<String>[] lists) {}
        @SuppressWarnings("unchecked")
        List<String>[] lists = (List<String>[]) new List<?>[] {List.of("a"), null};
        All all = new All(
                new byte[] {1},
                new boolean[] {true, false},
                new char[] {'c'},
                new short[] {2, 3},
                new int[][] {{4, 5}, null, {}},
                new long[500],
                new float[] {6, 7},
                new Shape[][] {{Mark.DOT, null}},
                lists);
        assertThat(roundTrip(Codec.of(All.class), all))
                .usingRecursiveComparison()
                .isEqualTo(all);
        assertComesBack(String[].class, new String[] {"a", null});
    }

    @Test
    void collectionsKeepTheirOrderAndAreMutable() throws IOException {
        record Bag(
                List<String> list,
                Set<Integer> set,
                Map<String, Integer> map,
                HashMap<Mark, ArrayList<Long>> concrete) {}
        Map<String, Integer> map = new LinkedHashMap<>();
        map.put("z", null);
        map.put(null, 1);
        map.put("a", 2);
        Bag bag = new Bag(
                Arrays.asList("b", null),
                new LinkedHashSet<>(Arrays.asList(9, null, 1)),
                map,
                new HashMap<>(Map.of(Mark.RING, new ArrayList<>(List.of(1L)))));
        Bag got = roundTrip(Codec.of(Bag.class), bag);
        assertThat(got).isEqualTo(bag);
        assertThat(got.set).containsExactly(9, null, 1);
        assertThat(got.map.keySet()).containsExactly("z", null, "a");
        assertThat(got.list.add("c") && got.set.add(2) && got.map.remove("a", 2))
                .isTrue();
    }

    @Test
    @SuppressWarnings("NullOptional")
    void optionalsMayBePresentEmptyOrNull() throws IOException {
        record Maybe(Optional<Optional<String>> text, OptionalInt i, OptionalLong j, OptionalDouble d) {}
        assertComesBack(
                Maybe.class,
                new Maybe(Optional.of(Optional.of("a")), OptionalInt.of(1), OptionalLong.of(2), OptionalDouble.of(3)));
        assertComesBack(
                Maybe.class,
                new Maybe(
                        Optional.of(Optional.empty()),
                        OptionalInt.empty(),
                        OptionalLong.empty(),
                        OptionalDouble.empty()));
        assertComesBack(Maybe.class, new Maybe(null, null, null, null));
    }

    @Test
    void theWholeValueMayBeNullOrEmpty() throws IOException {
        record Nothing() {}
        assertComesBack(Nothing.class, new Nothing());
        for (Class<?> type : List.of(Nothing.class, Primitives.class, Shape.class, String.class, int[].class)) {
            assertComesBack(type, null);
        }
    }

    @Test
    void aSealedInterfaceMayPermitRecordsEnumsAndItsOwnKind() throws IOException {
        assertComesBack(
                Shape.class, new Group(Arrays.asList(new Circle(1), Mark.RING, null, new Group(List.of(Mark.DOT)))));
        assertComesBack(Round.class, Mark.RING);
    }

    @Test
    void typeArgumentsComeFromTheUseOrTheBound() throws IOException {
        record Uses(
                Pair<String, Pair<Integer, Mark>> pair,
                List<? extends Shape> shapes,
                Framed<?> any,
                List<Result<List<Long>>> results) {}
        assertComesBack(
                Uses.class,
                new Uses(
                        new Pair<>("a", new Pair<>(1, Mark.DOT)),
                        List.of(new Circle(2)),
                        new Framed<>(Mark.DOT, null),
                        List.of(new Ok<>(List.of(1L)), new Many<>(2L, 3L), new Failed<>("no"))));
        assertComesBack(Framed.class, new Framed<>(new Circle(1), null));

        record Circles(Framed<Circle> framed) {}
        Circle[] others = {new Circle(2)};
        Circle[] got = roundTrip(Codec.of(Circles.class), new Circles(new Framed<>(null, others)))
                .framed()
                .others();
        assertThat(got).isEqualTo(others);
    }

    @Test
    void fieldsAreReadAndNotAccessors() throws IOException {
        record Secretive(String word) {
            @Override
            public String word() {
                return "***";
            }
        }
        Secretive secretive = new Secretive("open");
        assertThat(secretive.word()).isEqualTo("***");
        assertComesBack(Secretive.class, secretive);
    }

    @Test
    void anUnsupportedComponentIsRefusedWithItsPath() {
        record Line(BigDecimal price) {}
        record Order(List<Line> lines) {}
        record Index(Map<String, Optional<Thread>> owners) {}
        record Sorted(SortedSet<String> names) {}
        record Unbounded(List<? super Circle> shapes) {}
        record Outcome(Result<Object> result) {}
        assertRefused(Order.class, "Order.lines[].price: java.math.BigDecimal is no record");
        assertRefused(Index.class, "Index.owners[value]: java.lang.Thread");
        assertRefused(Sorted.class, "Sorted.names", "declare a List, a Set or a Map");
        assertRefused(Unbounded.class, "Unbounded.shapes[]", "no upper bound");
        assertRefused(Outcome.class, "Outcome.result(Many).one");
        assertRefused(Pair.class, "Pair.first", "missing");
        assertRefused(void.class, "void");
    }

    sealed interface Open {}

    non-sealed interface Anything extends Open {}

    @Test
    void aSealedInterfaceWithAnOpenMemberIsRefused() {
        assertRefused(Open.class, "Open(Anything)", "is no record, enum or sealed interface");
    }

    @Test
    void aTypeThatGrowsWithoutEndIsRefused() {
        record Nest<T>(Nest<List<T>> next) {}
        record Ranked<T extends Comparable<T>>(T value) {}
        assertRefused(Nest.class, "Nest.next.next", "type arguments nest more than 16 deep");
        assertRefused(Ranked.class, "Ranked.value: java.lang.Comparable");
    }

    @Test
    void listOfTakesAnyCodec() throws IOException {
        List<String> words = Arrays.asList("a", null, "");
        assertThat(roundTrip(Codec.listOf(Codec.utf8()), words)).isEqualTo(words);
        assertThat(roundTrip(Codec.listOf(Codec.utf8()), null)).isNull();
        List<List<Shape>> nested = Arrays.asList(List.of(Mark.DOT, new Circle(1)), null, List.of());
        assertThat(roundTrip(Codec.listOf(Codec.listOf(Codec.of(Shape.class))), nested))
                .isEqualTo(nested);
        assertThatIOException().isThrownBy(() -> Codec.listOf(Codec.utf8()).encode(List.of("\ud83d")));
    }

    @Test
    void anyKindOfBufferIsDecoded() throws IOException {
        Codec<Circle> codec = Codec.of(Circle.class);
        byte[] bytes = codec.encode(new Circle(3));
        for (ByteBuffer memory : List.of(ByteBuffer.allocate(99), ByteBuffer.allocateDirect(99))) {
            ByteBuffer part = memory.put(5, bytes).slice(2, 90).position(3).limit(3 + bytes.length);
            assertThat(codec.decode(part.asReadOnlyBuffer())).isEqualTo(new Circle(3));
            assertThat(codec.decode(part)).isEqualTo(new Circle(3));
        }
    }
}
