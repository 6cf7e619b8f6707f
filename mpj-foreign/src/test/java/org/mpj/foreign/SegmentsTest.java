package org.mpj.foreign;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.foreign.Memory.bytesOf;
import static org.mpj.foreign.Memory.randomBytes;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ReadOnlyBufferException;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mpj.Buf;
import org.mpj.Datatype;

/** The views themselves, with no job. A byte buffer in native order is the model. */
class SegmentsTest {
    static final List<Datatype<?>> BASIC_TYPES = List.of(
            Datatype.BYTE,
            Datatype.BOOLEAN,
            Datatype.CHAR,
            Datatype.SHORT,
            Datatype.INT,
            Datatype.LONG,
            Datatype.FLOAT,
            Datatype.DOUBLE);

    /** It has a gap, and a double that is not aligned. */
    static final Datatype<byte[]> STRUCT = Datatype.struct(
                    new int[] {1, 3, 1}, new int[] {0, 2, 28}, Datatype.SHORT, Datatype.DOUBLE, Datatype.INT)
            .resized(0, 32);

    /** Views of 1,200 items. */
    private static final List<Function<Buf<?>, Buf<?>>> VIEWS = List.of(
            all -> all,
            all -> all.slice(7, 0),
            all -> all.slice(7, 1),
            all -> all.slice(7, 16),
            all -> all.slice(7, 17),
            all -> all.from(3).asOne(all.type().vector(100, 1, 11)),
            all -> all.asOne(all.type().vector(20, 40, 55)),
            all -> all.as(all.type().indexed(new int[] {2, 30, 1}, new int[] {40, 5, 0}), 3),
            all -> all.asOne(all.type()
                    .hvector(5, 2, -3 * all.type().extentBytes())
                    .hindexed(new long[] {1}, new long[] {20 * all.type().extentBytes()})),
            all -> all.shaped(30, 40).box(new int[] {2, 3}, new int[] {25, 33}),
            all -> all.shaped(10, 10, 12).box(new int[] {1, 1, 11}, new int[] {8, 8, 1}),
            all -> all.select(1199, 0, 5, 6, 7, 600),
            all -> all.asBytes().slice(3, 1001));

    @ParameterizedTest
    @EnumSource
    void everyViewOfEveryTypePacksAndUnpacks(Memory kind) {
        for (Datatype<?> type : BASIC_TYPES) {
            VIEWS.forEach(view -> compareWithModel(kind, type, view));
        }
    }

    @ParameterizedTest
    @EnumSource
    void soDoesEveryViewOfStructs(Memory kind) {
        VIEWS.forEach(view -> compareWithModel(kind, STRUCT, view));
    }

    @ParameterizedTest
    @EnumSource
    void bytesTakeAnyTypeAtAnyOffset(Memory kind) {
        for (Datatype<?> type : BASIC_TYPES) {
            compareWithModel(kind, Datatype.BYTE, bytes -> bytes.from(3).as(type, 100));
            compareWithModel(kind, Datatype.BYTE, bytes -> bytes.from(1).asOne(type.hvector(50, 1, 13)));
        }
    }

    private static void compareWithModel(Memory kind, Datatype<?> type, Function<Buf<?>, Buf<?>> view) {
        byte[] bytes = randomBytes(1200 * (int) type.extentBytes(), 1);
        MemorySegment memory = kind.copyOf(bytes);
        Buf<?> model = view.apply(
                Buf.of(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder())).asAll(type));
        Buf<?> actual = view.apply(Segments.buf(memory, type));

        assertThat(actual.pack()).as("%s", actual).isEqualTo(model.pack());
        assertThat(view.apply(Segments.buf(memory.asReadOnly(), type)).pack()).isEqualTo(model.pack());

        byte[] packed = randomBytes((int) model.sizeBytes(), 2);
        model.unpack(ByteBuffer.wrap(packed));
        actual.unpack(ByteBuffer.wrap(packed));
        assertThat(bytesOf(memory)).as("%s", actual).isEqualTo(bytes);
    }

    @Test
    void aDerivedTypeCountsItsItems() {
        MemorySegment memory = Arena.ofAuto().allocate(JAVA_DOUBLE, 12);

        assertThat(Segments.buf(memory, Datatype.DOUBLE.contiguous(3)).count()).isEqualTo(4);
        assertThat(Segments.buf(memory, STRUCT).count()).isEqualTo(3);
        assertThat(Segments.buf(MemorySegment.NULL, Datatype.DOUBLE).pack()).isEmpty();
    }

    @Test
    void aPartOfAnItemIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Segments.buf(Memory.NATIVE.zeros(12), Datatype.DOUBLE))
                .withMessageContaining("12 bytes are no whole number");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Segments.buf(Memory.NATIVE.zeros(32), Datatype.DOUBLE.contiguous(3)))
                .withMessageContaining("32 bytes are no whole number");
    }

    @ParameterizedTest
    @EnumSource
    void readOnlyMemoryIsNotWritten(Memory kind) {
        Buf<int[]> ints = Segments.buf(kind.zeros(8).asReadOnly(), Datatype.INT);

        assertThatThrownBy(() -> ints.unpack(ByteBuffer.allocate(8))).isInstanceOf(ReadOnlyBufferException.class);
    }

    @Test
    void aClosedArenaIsRefused() {
        MemorySegment memory;
        try (Arena arena = Arena.ofShared()) {
            memory = arena.allocate(8);
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> Segments.buf(memory, Datatype.BYTE))
                .withMessageContaining("closed");
    }
}
