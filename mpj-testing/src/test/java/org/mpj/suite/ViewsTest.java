package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mpj.Buf;
import org.mpj.Datatype;
import org.mpj.Op;

/** A call whose two sides are different views of one memory reads the sending side first. */
class ViewsTest {
    private static final int COUNT = 300_000;

    /** The receiving side starts this many ints after the sending one. */
    private static final int SHIFT = 1000;

    /** @param all the whole memory */
    private record Views(IntBuffer all, Buf<int[]> out, Buf<int[]> in) {}

    enum Kind {
        DIRECT_VIEWS,
        HEAP_VIEWS,
        DIRECT_SLICES,
        ARRAY_AND_WRAPPER,
        ARRAY_AND_READ_ONLY,
        BYTES_AND_VIEW;

        Views make() {
            int length = COUNT + SHIFT;
            ByteBuffer bytes = (this == DIRECT_VIEWS || this == DIRECT_SLICES
                            ? ByteBuffer.allocateDirect(4 * length)
                            : ByteBuffer.allocate(4 * length))
                    .order(ByteOrder.LITTLE_ENDIAN);
            int[] array = new int[length];
            Buf<int[]> viewed = Buf.of(bytes.asIntBuffer()).slice(0, COUNT);
            return switch (this) {
                case DIRECT_VIEWS, HEAP_VIEWS ->
                    new Views(
                            bytes.asIntBuffer(),
                            viewed,
                            Buf.of(bytes.asIntBuffer()).from(SHIFT));
                case DIRECT_SLICES ->
                    new Views(
                            bytes.asIntBuffer(),
                            viewed,
                            Buf.of(bytes.asIntBuffer().slice(SHIFT, COUNT)));
                case BYTES_AND_VIEW ->
                    new Views(
                            bytes.asIntBuffer(),
                            viewed,
                            Buf.of(bytes.array()).from(4 * SHIFT).asAll(Datatype.INT));
                case ARRAY_AND_WRAPPER ->
                    new Views(
                            IntBuffer.wrap(array),
                            Buf.of(array).slice(0, COUNT),
                            Buf.of(IntBuffer.wrap(array).slice(SHIFT, COUNT)));
                case ARRAY_AND_READ_ONLY ->
                    new Views(
                            IntBuffer.wrap(array),
                            Buf.of(IntBuffer.wrap(array).asReadOnlyBuffer()).slice(0, COUNT),
                            Buf.of(array).from(SHIFT));
            };
        }
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void theSendingSideIsReadFirst(Kind kind) {
        Wire.MEMORY.world().run(2, world -> {
            Views views = kind.make();
            int rank = world.rank();
            int half = COUNT / 2;

            fill(views, rank);
            world.alltoall(views.out, views.in);
            assertThat(received(views))
                    .isEqualTo(IntStream.range(0, COUNT)
                            .map(i -> i / half * COUNT + rank * half + i % half)
                            .toArray());

            fill(views, rank);
            world.allreduce(views.out, views.in, Op.SUM);
            assertThat(received(views))
                    .isEqualTo(IntStream.range(0, COUNT).map(i -> COUNT + 2 * i).toArray());

            fill(views, rank);
            world.sendrecv(views.out, 1 - rank, 0, views.in, 1 - rank, 0);
            assertThat(received(views))
                    .isEqualTo(IntStream.range(0, COUNT)
                            .map(i -> (1 - rank) * COUNT + i)
                            .toArray());
        });
    }

    private static void fill(Views views, int rank) {
        views.all.put(0, IntStream.range(0, COUNT).map(i -> rank * COUNT + i).toArray());
    }

    private static int[] received(Views views) {
        int[] values = new int[COUNT];
        views.all.get(SHIFT, values);
        return values;
    }
}
