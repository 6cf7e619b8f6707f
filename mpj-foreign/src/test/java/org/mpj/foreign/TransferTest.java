package org.mpj.foreign;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.foreign.Memory.bytesOf;
import static org.mpj.foreign.Memory.randomBytes;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ReadOnlyBufferException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.TypeMismatchException;
import org.mpj.io.ParallelFile;
import org.mpj.testing.MpjTest;

/** Segments in messages, collectives and files. */
class TransferTest {
    /** None, one frame, several eager frames, and a rendezvous. */
    private static final int[] BYTES = {0, 8, 100_000, 300_008};

    @OnEveryTransport
    void everyTypeGoesFromEveryKindOfMemoryToAnother(Communicator world) {
        int peer = 1 - world.rank();
        Memory[] kinds = Memory.values();
        for (int bytes : BYTES) {
            byte[] mine = randomBytes(bytes, world.rank());
            byte[] theirs = randomBytes(bytes, peer);
            for (int k = 0; k < kinds.length; k++) {
                MemorySegment out = kinds[k].copyOf(mine);
                int next = k;
                for (Datatype<?> type : SegmentsTest.BASIC_TYPES) {
                    MemorySegment in = kinds[next++ % kinds.length].zeros(bytes);
                    Buf<?> sent = Segments.buf(world.rank() == 0 ? out : out.asReadOnly(), type);
                    world.sendrecv(sent, peer, 0, Segments.buf(in, type), peer, 0);
                    assertThat(in.mismatch(MemorySegment.ofArray(theirs)))
                            .as("%s from %s", sent, kinds[k])
                            .isEqualTo(-1);
                }
            }
        }
    }

    @MpjTest(ranks = 1)
    void aSegmentHoldsTheValuesThatAnArrayDoes(Communicator world) {
        char[] chars = {'a', 0x1234};
        short[] shorts = {-2, 0x1234};
        int[] ints = {-2, 0x12345678};
        long[] longs = {-2, 0x123456789abcdefL};
        float[] floats = {1.5f, -0.1f};
        double[] doubles = {1.5, -0.1};
        for (Memory kind : Memory.values()) {
            arrivesAs(world, kind, Buf.of(new boolean[] {true, false}), MemorySegment.ofArray(new byte[] {1, 0}));
            arrivesAs(world, kind, Buf.of(chars), MemorySegment.ofArray(chars));
            arrivesAs(world, kind, Buf.of(shorts), MemorySegment.ofArray(shorts));
            arrivesAs(world, kind, Buf.of(ints), MemorySegment.ofArray(ints));
            arrivesAs(world, kind, Buf.of(longs), MemorySegment.ofArray(longs));
            arrivesAs(world, kind, Buf.of(floats), MemorySegment.ofArray(floats));
            arrivesAs(world, kind, Buf.of(doubles), MemorySegment.ofArray(doubles));
        }
    }

    private static void arrivesAs(Communicator world, Memory kind, Buf<?> sent, MemorySegment expected) {
        MemorySegment in = kind.zeros((int) expected.byteSize());
        world.sendrecv(sent, 0, 0, Segments.buf(in, sent.type()), 0, 0);
        assertThat(bytesOf(in)).as("%s in %s", sent, kind).isEqualTo(bytesOf(expected));
    }

    /** A struct packs into 30 bytes, so frames end in the middle of values. */
    @OnEveryTransport
    void structsAndBoxesSurviveBeingCutIntoFrames(Communicator world) {
        int peer = 1 - world.rank();
        int bytes = 32 * 10_000;
        List<Function<Buf<byte[]>, Buf<?>>> views = List.of(
                all -> all.asAll(SegmentsTest.STRUCT),
                all -> all.asAll(Datatype.DOUBLE).shaped(200, 200).box(new int[] {1, 1}, new int[] {198, 197}),
                all -> all.asAll(Datatype.INT).select(79_999, 4, 2));
        for (Memory kind : Memory.values()) {
            for (Function<Buf<byte[]>, Buf<?>> view : views) {
                MemorySegment out = kind.copyOf(randomBytes(bytes, world.rank()));
                MemorySegment in = kind.zeros(bytes);
                world.sendrecv(
                        view.apply(Segments.buf(out, Datatype.BYTE)),
                        peer,
                        0,
                        view.apply(Segments.buf(in, Datatype.BYTE)),
                        peer,
                        0);

                byte[] expected = new byte[bytes];
                view.apply(inNativeOrder(expected))
                        .unpack(ByteBuffer.wrap(view.apply(inNativeOrder(randomBytes(bytes, peer)))
                                .pack()));
                assertThat(in.mismatch(MemorySegment.ofArray(expected)))
                        .as("%s", kind)
                        .isEqualTo(-1);
            }
        }
    }

    private static Buf<byte[]> inNativeOrder(byte[] bytes) {
        return Buf.of(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()));
    }

    @OnEveryTransport
    void oneAndAHalfTwiceIsThree(Communicator world) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment value = arena.allocateFrom(JAVA_DOUBLE, 1.5);
            world.allreduce(Segments.buf(value, Datatype.DOUBLE), Op.SUM);
            assertThat(value.get(JAVA_DOUBLE, 0)).isEqualTo(3.0);
        }
    }

    @MpjTest(
            ranks = {1, 3, 4},
            transport = {"memory", "auto"})
    void reductionsGiveWhatTheyDoOnArrays(Communicator world) {
        Random random = new Random(world.rank());
        for (int count : new int[] {3, 400, 40_001}) {
            double[] doubles = random.doubles(count).toArray();
            double[] sums = new double[count];
            world.allreduce(Buf.of(doubles), Buf.of(sums), Op.SUM);
            int[] ints = random.ints(count).toArray();
            int[] maxima = new int[count];
            world.scan(Buf.of(ints), Buf.of(maxima), Op.MAX);
            long[] longs = random.longs(count).toArray();
            long[] products = longs.clone();
            Op<long[]> times = Op.ofLong((a, b) -> a * b);
            world.allreduce(Buf.of(products), times);

            for (Memory kind : Memory.values()) {
                MemorySegment in = kind.copyOf(MemorySegment.ofArray(doubles)).asReadOnly();
                MemorySegment out = kind.zeros(8 * count);
                world.allreduce(Segments.buf(in, Datatype.DOUBLE), Segments.buf(out, Datatype.DOUBLE), Op.SUM);
                assertThat(out.toArray(JAVA_DOUBLE_UNALIGNED)).isEqualTo(sums);

                out = kind.zeros(4 * count);
                world.scan(Buf.of(ints), Segments.buf(out, Datatype.INT), Op.MAX);
                assertThat(out.toArray(JAVA_INT_UNALIGNED)).isEqualTo(maxima);

                out = kind.copyOf(MemorySegment.ofArray(longs));
                world.allreduce(Segments.buf(out, Datatype.LONG), times);
                assertThat(out.toArray(JAVA_LONG_UNALIGNED)).isEqualTo(products);
            }
        }
    }

    @MpjTest
    void aMessageHasTheTypeOfTheViewAndNotOfTheArrayBehindIt(Communicator world) {
        if (world.rank() == 0) {
            world.send(Segments.buf(MemorySegment.ofArray(new double[2]), Datatype.LONG), 1, 0);
        } else {
            assertThatThrownBy(() -> world.recv(Buf.of(new double[2]), 0, 0)).isInstanceOf(TypeMismatchException.class);
        }
    }

    @MpjTest(ranks = 1)
    void aReceiveIntoReadOnlyMemoryIsRefused(Communicator world) {
        for (Memory kind : Memory.values()) {
            assertThatThrownBy(() -> world.irecv(Segments.buf(kind.zeros(8).asReadOnly(), Datatype.INT), 0, 0))
                    .isInstanceOf(ReadOnlyBufferException.class);
        }
    }

    @MpjTest(ranks = 3)
    void aFileTakesAndFillsSegments(Communicator world, @TempDir Path folder) {
        int[] shape = {200, 100 * world.size()};
        double[] tile = new Random(world.rank()).doubles(200 * 100).toArray();
        for (Memory kind : Memory.values()) {
            try (ParallelFile file = ParallelFile.open(world, folder.resolve(kind.name()), CREATE, READ, WRITE)) {
                file.setView(0, Datatype.DOUBLE.subarray(shape, new int[] {200, 100}, new int[] {0, 100 * world.rank()
                }));
                file.writeAll(
                        Segments.buf(kind.copyOf(MemorySegment.ofArray(tile)).asReadOnly(), Datatype.DOUBLE));

                double[] array = new double[tile.length];
                file.readAtAll(0, Buf.of(array));
                assertThat(array).isEqualTo(tile);
                MemorySegment segment = kind.zeros(8 * tile.length);
                file.readAt(0, Segments.buf(segment, Datatype.DOUBLE));
                assertThat(segment.toArray(JAVA_DOUBLE_UNALIGNED)).isEqualTo(tile);
            }
        }
    }
}
