package org.mpj.foreign;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.internal.access.Handles;
import org.mpj.testing.MpjTest;

/** The two sides of a call lie in one memory, each through a view of another kind. */
class OverlapTest {
    /** The longs of one side: enough for many frames. */
    private static final int COUNT = 20_000;

    /** How far the two sides are apart, in longs. It is more than a copy moves at once. */
    private static final int SHIFT = 5_000;

    /** Each view makes a side that starts at a given long. */
    private record Views(
            MemorySegment memory, List<IntFunction<Buf<long[]>>> writable, List<IntFunction<Buf<long[]>>> all) {}

    private static List<Views> memories() {
        return List.of(
                viewsOf(Memory.UNALIGNED_NATIVE.zeros(16 * COUNT)),
                viewsOf(Memory.UNALIGNED_BYTE_ARRAY.zeros(16 * COUNT)),
                viewsOf(Memory.UNALIGNED_SHORT_ARRAY.zeros(16 * COUNT)),
                viewsOf(MemorySegment.ofArray(new long[2 * COUNT])));
    }

    private static Views viewsOf(MemorySegment memory) {
        IntFunction<MemorySegment> slice = first -> memory.asSlice(8L * first, 8L * COUNT);
        List<IntFunction<Buf<long[]>>> writable = new ArrayList<>();
        writable.add(first -> Segments.buf(memory, Datatype.LONG).slice(first, COUNT));
        writable.add(first -> Segments.buf(slice.apply(first), Datatype.BYTE).asAll(Datatype.LONG));
        Object array = memory.heapBase().orElse(null);
        if (array instanceof long[] longs) {
            writable.add(first -> Buf.of(longs).slice(first, COUNT));
            writable.add(first -> Buf.of(new long[][] {longs}).slice(first, COUNT));
            writable.add(first -> Buf.of(LongBuffer.wrap(longs).slice(first, COUNT)));
        } else if (!(array instanceof short[])) {
            IntFunction<ByteBuffer> bytes =
                    first -> slice.apply(first).asByteBuffer().order(ByteOrder.nativeOrder());
            writable.add(first -> Buf.of(bytes.apply(first)).asAll(Datatype.LONG));
            writable.add(first -> Buf.of(bytes.apply(first).asLongBuffer()));
        }
        List<IntFunction<Buf<long[]>>> all = new ArrayList<>(writable);
        all.add(first -> Segments.buf(slice.apply(first).asReadOnly(), Datatype.LONG));
        return new Views(memory, writable, all);
    }

    @MpjTest
    void sendrecvSendsWhatWasThereBefore(Communicator world) {
        int peer = 1 - world.rank();
        compareWithSeparateArrays(world, (out, in) -> world.sendrecv(out, peer, 0, in, peer, 0));
    }

    @MpjTest(ranks = 1)
    void soDoesItToItself(Communicator world) {
        compareWithSeparateArrays(world, (out, in) -> world.sendrecv(out, 0, 0, in, 0, 0));
    }

    @MpjTest
    void allreduceReducesWhatWasThereBefore(Communicator world) {
        compareWithSeparateArrays(world, (out, in) -> world.allreduce(out, in, Op.SUM));
    }

    @MpjTest
    void alltoallSendsWhatWasThereBefore(Communicator world) {
        compareWithSeparateArrays(world, world::alltoall);
    }

    private static void compareWithSeparateArrays(Communicator world, BiConsumer<Buf<long[]>, Buf<long[]>> call) {
        long[] before = new Random(world.rank()).longs(2 * COUNT).toArray();
        long[] sent = Arrays.copyOfRange(before, SHIFT, SHIFT + COUNT);
        for (int target : new int[] {0, SHIFT, 2 * SHIFT}) {
            long[] expected = before.clone();
            call.accept(Buf.of(sent), Buf.of(expected).slice(target, COUNT));
            for (Views views : memories()) {
                for (IntFunction<Buf<long[]>> out : views.all) {
                    for (IntFunction<Buf<long[]>> in : views.writable) {
                        views.memory.copyFrom(MemorySegment.ofArray(before));
                        call.accept(out.apply(SHIFT), in.apply(target));
                        assertThat(Arrays.mismatch(views.memory.toArray(JAVA_LONG_UNALIGNED), expected))
                                .as(
                                        "view %d to view %d of %s",
                                        views.all.indexOf(out), views.all.indexOf(in), views.memory)
                                .isEqualTo(-1);
                    }
                }
            }
        }
    }

    /** Sides that are wrongly thought to overlap give the right result too, at the cost of a copy. */
    @Test
    void segmentsThatTouchAreFoundApartAndOnesThatShareAByteAreNot() {
        for (Memory kind : Memory.values()) {
            MemorySegment memory = kind.zeros(64);
            assertThat(mayOverlap(memory.asSlice(0, 32), memory.asSlice(32))).isFalse();
            assertThat(mayOverlap(memory.asSlice(0, 33), memory.asSlice(32))).isTrue();
            assertThat(mayOverlap(memory, kind.zeros(64))).isFalse();
        }
    }

    private static boolean mayOverlap(MemorySegment one, MemorySegment other) {
        return Handles.data(Segments.buf(one, Datatype.BYTE))
                .mayOverlap(Handles.data(Segments.buf(other, Datatype.BYTE)));
    }
}
