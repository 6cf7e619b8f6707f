package org.mpj.foreign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.mpj.Buf;
import org.mpj.Datatype;

class ConfinedArenaTest {
    private static final List<Function<MemorySegment, Buf<?>>> VIEWS = List.of(
            memory -> Segments.buf(memory, Datatype.DOUBLE),
            memory -> Segments.buf(memory.asSlice(8).asReadOnly(), Datatype.BYTE),
            memory -> Segments.buf(MemorySegment.ofBuffer(memory.asByteBuffer()), Datatype.INT),
            memory -> Buf.of(memory.asByteBuffer()),
            memory -> Buf.of(memory.asByteBuffer().slice(8, 8).asReadOnlyBuffer()),
            memory -> Buf.of(memory.asByteBuffer().asCharBuffer()),
            memory -> Buf.of(memory.asByteBuffer().asShortBuffer()),
            memory -> Buf.of(memory.asByteBuffer().asIntBuffer()),
            memory -> Buf.of(memory.asByteBuffer().asLongBuffer()),
            memory -> Buf.of(memory.asByteBuffer().asFloatBuffer()),
            memory -> Buf.of(memory.asByteBuffer().asDoubleBuffer().duplicate()));

    @Test
    void everyViewOfItsMemoryIsRefusedWithAdvice() {
        try (Arena arena = Arena.ofConfined()) {
            for (MemorySegment memory : List.of(arena.allocate(64), Memory.sparseFile(64, arena))) {
                assertThat(VIEWS)
                        .allSatisfy(view -> assertThatIllegalArgumentException()
                                .isThrownBy(() -> view.apply(memory))
                                .withMessageContaining("confined arena")
                                .withMessageContaining("Arena.ofShared()"));
            }
        }
    }

    @Test
    void theSameViewsOfOtherMemoryAreTaken() {
        try (Arena shared = Arena.ofShared()) {
            for (MemorySegment memory : List.of(
                    shared.allocate(64),
                    Arena.ofAuto().allocate(64),
                    Arena.global().allocate(64),
                    MemorySegment.ofBuffer(ByteBuffer.allocateDirect(64)))) {
                assertThat(VIEWS)
                        .allSatisfy(
                                view -> assertThat(view.apply(memory).pack()).containsOnly(0));
            }
        }
    }
}
