package org.mpj;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.CodecTest.roundTrip;

import com.sun.management.ThreadMXBean;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.mpj.CodecTest.Circle;
import org.mpj.CodecTest.Mark;
import org.mpj.CodecTest.Pair;
import org.mpj.CodecTest.Shape;
import org.mpj.internal.codec.SchemaMismatchException;

/** What {@link Codec#of} does with values that it cannot encode, and with bytes that it did not write. */
@SuppressWarnings({"ArrayRecordComponent", "SameNameButDifferent"})
class CodecGuardsTest {
    private static final int MAX_DEPTH = 1000;

    record Link(Link next) {}

    record Tree(List<Tree> children) {}

    record Nothing() {}

    record Positive(int value) {
        Positive {
            if (value <= 0) {
                throw new IllegalArgumentException(value + " is not positive");
            }
        }
    }

    record Sample(
            long id,
            String text,
            double[] numbers,
            Shape[] shapes,
            Set<Positive> set,
            Map<String, Sample> map,
            List<Nothing> nothings,
            Optional<Mark> mark,
            OptionalInt count) {}

    private static Link chain(int length) {
        Link link = null;
        for (int i = 0; i < length; i++) {
            link = new Link(link);
        }
        return link;
    }

    /** The codec's fingerprint, taken from a value's bytes, and then these. */
    private static <T> ByteArrayOutputStream forged(Codec<T> codec, T any, int... body) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(codec.encode(any), 0, Long.BYTES);
        Arrays.stream(body).forEach(bytes::write);
        return bytes;
    }

    private static void assertRefused(Codec<?> codec, ByteArrayOutputStream bytes, String text) {
        assertThatIOException()
                .isThrownBy(() -> codec.decode(ByteBuffer.wrap(bytes.toByteArray())))
                .withMessageContaining(text);
    }

    private static long allocatedBytes() {
        return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
    }

    @Test
    void nestingEndsAtTheLimit() throws IOException {
        Codec<Link> codec = Codec.of(Link.class);
        byte[] deepest = codec.encode(chain(MAX_DEPTH));
        assertThat(codec.encode(codec.decode(ByteBuffer.wrap(deepest)))).isEqualTo(deepest);
        assertThatIOException()
                .isThrownBy(() -> codec.encode(chain(MAX_DEPTH + 1)))
                .withMessageContaining("more than 1000 deep");

        ByteArrayOutputStream deeper = forged(codec, chain(1));
        Collections.nCopies(100_000, 1).forEach(deeper::write);
        assertRefused(codec, deeper, "more than 1000 deep");
    }

    @Test
    void mapsWithinKeysNestLessDeeply() throws IOException {
        record Key(Map<Key, String> map) {}
        Codec<Key> codec = Codec.of(Key.class);
        Key key = new Key(Map.of());
        for (int i = 0; i < 16; i++) {
            key = new Key(Map.of(key, "value"));
        }
        assertThat(codec.decode(ByteBuffer.wrap(codec.encode(key)))).isEqualTo(key);
        Key deeper = new Key(Map.of(key, "value"));
        assertThatThrownBy(() -> codec.encode(deeper)).hasMessageContaining("nests");
    }

    @Test
    void aValueThatContainsItselfIsRefused() {
        Tree tree = new Tree(new ArrayList<>());
        tree.children.add(tree);
        assertThatIOException()
                .isThrownBy(() -> Codec.of(Tree.class).encode(tree))
                .withMessageContaining("contains itself");
    }

    @Test
    @SuppressWarnings({"unchecked", "rawtypes"})
    void anObjectOfAnotherClassIsRefused() {
        record Holder(Pair<String, Circle> pair) {}
        assertThatIOException()
                .isThrownBy(() -> Codec.of(Holder.class).encode(new Holder(new Pair(7, null))))
                .withMessage("it has a java.lang.Integer where a java.lang.String is declared");
        assertThatIOException()
                .isThrownBy(() -> Codec.listOf(Codec.of(Long.class)).encode((List) List.of(1)));
        assertThatIOException().isThrownBy(() -> ((Codec) Codec.of(Circle.class)).encode("circle"));
    }

    @Test
    void aCollectionThatChangesIsRefused() {
        record Index(Map<String, List<String>> map) {}
        Map<String, List<String>> map = new ConcurrentHashMap<>();
        List<String> clearing = new CopyOnWriteArrayList<>() {
            @Override
            public int size() {
                map.clear();
                return 0;
            }
        };
        List.of("a", "b", "c").forEach(key -> map.put(key, clearing));
        assertThatIOException()
                .isThrownBy(() -> Codec.of(Index.class).encode(new Index(map)))
                .withCauseInstanceOf(ConcurrentModificationException.class);

        for (int change : new int[] {-1, 1}) {
            List<String> resized = new CopyOnWriteArrayList<>(List.of("a", "b")) {
                @Override
                public int size() {
                    return super.size() + change;
                }
            };
            assertThatIOException()
                    .isThrownBy(() -> Codec.listOf(Codec.utf8()).encode(resized))
                    .withMessage("a collection changed while it was being encoded");
        }
    }

    @Test
    void aConstructorsCheckRuns() throws IOException {
        Codec<Positive> codec = Codec.of(Positive.class);
        assertRefused(
                codec,
                forged(codec, new Positive(1), 0, 0, 0, 0),
                "Positive threw java.lang.IllegalArgumentException: 0 is not");
    }

    @Test
    void missingAndTrailingBytesAreRefused() throws IOException {
        Codec<Positive> codec = Codec.of(Positive.class);
        assertRefused(codec, forged(codec, new Positive(1), 1, 0, 0), "it needs 4 more bytes, but has 3");
        assertRefused(codec, forged(codec, new Positive(1), 1, 0, 0, 0, 0, 0), "2 bytes after its end");
        assertRefused(codec, forged(codec, null, 1, 0, 0, 0), "4 bytes after its end");
    }

    @Test
    @SuppressWarnings("IdentityHashMapUsage")
    void keysThatBecomeEqualAreNotDropped() {
        record Keyed(Set<Nothing> set, Map<Nothing, String> map) {}
        Map<Nothing, String> map = new IdentityHashMap<>();
        map.put(new Nothing(), "a");
        map.put(new Nothing(), "b");
        for (Keyed keyed : List.of(new Keyed(map.keySet(), null), new Keyed(null, map))) {
            assertThatIOException()
                    .isThrownBy(() -> roundTrip(Codec.of(Keyed.class), keyed))
                    .withMessageContaining("two equal");
        }
    }

    @Test
    void aFalseLengthIsRefused() throws IOException {
        int[] longest = {0xff, 0xff, 0xff, 0xff, 0x07};
        Codec<List<Nothing>> nothings = Codec.listOf(Codec.of(Nothing.class));
        assertRefused(nothings, forged(nothings, List.of(), longest), "too few bytes for the 2147483647 values");
        assertRefused(nothings, forged(nothings, List.of(), 0xff, 0xff, 0xff, 0xff, 0x0f), "no int");
        Codec<long[]> longs = Codec.of(long[].class);
        assertRefused(longs, forged(longs, new long[0], longest), "it needs 17179869176 more bytes");
    }

    @Test
    void nestedListsCannotClaimTheSameBytes() throws IOException {
        Codec<Tree> codec = Codec.of(Tree.class);
        ByteArrayOutputStream bytes = forged(codec, new Tree(null));
        for (int level = 0; level < MAX_DEPTH / 2 - 1; level++) {
            bytes.writeBytes(new byte[] {1, (byte) 0x80, (byte) 0x80, 0x40, 1}); // a list of 2^20, and its first tree
        }
        bytes.writeBytes(new byte[1 << 20]);
        assertRefused(codec, bytes, "too few bytes");

        long before = allocatedBytes();
        assertRefused(codec, bytes, "too few bytes");
        assertThat(allocatedBytes() - before).isLessThan(12L * bytes.size());
    }

    @Test
    void everyDifferenceInStructureChangesTheFingerprint() throws IOException {
        List<Codec<?>> codecs = new ArrayList<>();
        for (Class<?> type : List.of(
                First.P.class,
                Renamed.P.class,
                Retyped.P.class,
                Reordered.P.class,
                OtherConstants.P.class,
                OtherMembers.P.class,
                First.P[].class,
                String.class)) {
            codecs.add(Codec.of(type));
            codecs.add(Codec.listOf(Codec.of(type)));
        }
        codecs.add(Codec.listOf(Codec.utf8()));
        for (Codec<?> sender : codecs) {
            byte[] bytes = sender.encode(null);
            assertThat(codecs)
                    .filteredOn(receiver -> receiver != sender)
                    .allSatisfy(receiver -> assertThatIOException()
                            .isThrownBy(() -> receiver.decode(ByteBuffer.wrap(bytes)))
                            .isInstanceOf(SchemaMismatchException.class));
        }
    }

    @Test
    void theFingerprintDependsOnTheStructureAlone() throws IOException {
        byte[] bytes = Codec.of(First.P.class).encode(new First.P(1, First.E.B));
        assertThat(Codec.of(Elsewhere.P.class).decode(ByteBuffer.wrap(bytes)))
                .isEqualTo(new Elsewhere.P(1, Elsewhere.E.B));
        assertThat(ByteBuffer.wrap(bytes).getLong()).as("in every JVM").isEqualTo(-569006043013718249L);
    }

    interface First {
        sealed interface S permits E, Q {}

        enum E implements S {
            A,
            B
        }

        record Q() implements S {}

        record P(int x, S s) {}
    }

    interface Elsewhere {
        sealed interface S permits Q, E {}

        enum E implements S {
            A,
            B
        }

        record Q() implements S {}

        record P(int x, S s) {}
    }

    interface Renamed {
        record P(int y, First.S s) {}
    }

    interface Retyped {
        record P(float x, First.S s) {}
    }

    interface Reordered {
        record P(First.S s, int x) {}
    }

    interface OtherConstants {
        sealed interface S {}

        enum E implements S {
            B,
            A
        }

        record Q() implements S {}

        record P(int x, S s) {}
    }

    interface OtherMembers {
        sealed interface S {}

        enum E implements S {
            A,
            B
        }

        record P(int x, S s) {}
    }

    /** Damaged bytes either are refused with an {@link IOException}, or give a value that can be sent again. */
    @Property(seed = "1", tries = 200)
    void damagedBytesDoNoHarm(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Codec<Sample> codec = Codec.of(Sample.class);
        byte[] sound = codec.encode(sample(random, 2));
        assertThat(codec.encode(codec.decode(ByteBuffer.wrap(sound)))).isEqualTo(sound);
        for (int i = 0; i < 100; i++) {
            Sample decoded;
            try {
                decoded = codec.decode(ByteBuffer.wrap(damaged(sound, random)));
            } catch (IOException refused) {
                continue;
            }
            assertThat(codec.encode(roundTrip(codec, decoded))).isEqualTo(codec.encode(decoded));
        }
    }

    private static Sample sample(Random random, int depth) {
        return new Sample(
                random.nextLong(),
                String.valueOf((char) random.nextInt(512)).repeat(random.nextInt(4)),
                random.doubles(random.nextInt(3)).toArray(),
                new Shape[] {Mark.RING, new CodecTest.Group(List.of(new Circle(random.nextDouble()))), null},
                Set.of(new Positive(1 + random.nextInt(9))),
                depth == 0 ? null : Map.of("next", sample(random, depth - 1)),
                Collections.nCopies(random.nextInt(3), new Nothing()),
                random.nextBoolean() ? Optional.of(Mark.DOT) : Optional.empty(),
                OptionalInt.of(random.nextInt()));
    }

    /** Changes a few runs of bytes after the fingerprint, and sometimes the length. */
    private static byte[] damaged(byte[] sound, Random random) {
        int length = random.nextInt(4) == 0 ? Long.BYTES + 1 + random.nextInt(sound.length) : sound.length;
        byte[] bytes = Arrays.copyOf(sound, length);
        int[] likely = {0, 1, 2, 0x7f, 0x80, 0xff, random.nextInt()};
        for (int runs = 1 + random.nextInt(3); runs > 0; runs--) {
            int at = Long.BYTES + random.nextInt(length - Long.BYTES);
            Arrays.fill(bytes, at, Math.min(length, at + 1 + random.nextInt(4)), (byte)
                    likely[random.nextInt(likely.length)]);
        }
        return bytes;
    }
}
