package org.mpj.foreign;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.rma.Window;
import org.mpj.testing.MpjTest;

/** Segments of windows, and windows over segments. */
class WindowSegmentsTest {
    @MpjTest(transport = "shm")
    @EnabledOnOs(OS.LINUX)
    void aSegmentIsThePartItself(Communicator world) {
        int peer = 1 - world.rank();
        try (Window<long[]> window = Window.allocate(world, Datatype.LONG, 2 + world.rank())) {
            MemorySegment theirs = Segments.of(window, peer);
            assertThat(theirs.byteSize()).isEqualTo(8L * (2 + peer));
            theirs.setAtIndex(JAVA_LONG, 0, 5);
            window.putLong(6, peer, 1);
            window.fence();
            assertThat(window.getLong(world.rank(), 0)).isEqualTo(5);
            assertThat(Segments.of(window, world.rank()).getAtIndex(JAVA_LONG, 1))
                    .isEqualTo(6);
        }
    }

    @OnEveryTransport
    void aSegmentOutlivesItsWindow(Communicator world) {
        MemorySegment mine;
        try (Window<long[]> window = Window.allocate(world, Datatype.LONG, world.rank())) {
            mine = Segments.of(window, world.rank());
            window.putLong(7, 1, 0);
            window.fence();
        }
        world.barrier();
        System.gc();
        assertThat(mine.toArray(JAVA_LONG)).isEqualTo(world.rank() == 0 ? new long[0] : new long[] {7});
    }

    @MpjTest
    void onlyASharedPartOfAnOpenWindowHasOne(Communicator world) {
        Window<long[]> allocated = Window.allocate(world, Datatype.LONG, 1);
        try (allocated;
                Window<long[]> over = Window.over(world, Buf.of(new long[1]))) {
            assertThatThrownBy(() -> Segments.of(allocated, 1 - world.rank()))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("not in memory that this rank shares");
            assertThatThrownBy(() -> Segments.of(allocated, 2)).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> Segments.of(over, world.rank()))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("was not allocated");
        }
        assertThatThrownBy(() -> Segments.of(allocated, world.rank())).isInstanceOf(IllegalStateException.class);
    }

    @MpjTest(transport = "shm")
    @Tag("slow")
    void aPartOfSeveralChunksIsOneSegment(Communicator world) {
        long boundary = (1L << 30) / Long.BYTES;
        assumeTrue(Path.of("/dev/shm").toFile().getTotalSpace() > 4L << 30, "/dev/shm is too small");
        try (Window<long[]> window = Window.allocate(world, Datatype.LONG, world.rank() * (boundary + 1))) {
            if (world.rank() == 0) {
                window.put(Buf.of(new long[] {1, 2}), 1, boundary - 1);
            }
            window.fence();
            assertThat(Segments.of(window, 1).asSlice(8 * (boundary - 1)).toArray(JAVA_LONG))
                    .containsExactly(1, 2);
        }
    }

    @OnEveryTransport
    void aWindowOverAClosedArenaFailsItsCallers(Communicator world) {
        int peer = 1 - world.rank();
        Arena arena = Arena.ofShared();
        try (Window<long[]> window = Window.over(world, Segments.buf(arena.allocate(JAVA_LONG, 2), Datatype.LONG))) {
            window.getAndAdd(3, peer, 1);
            assertThat(window.getLong(peer, 1)).isEqualTo(3);
            window.fence();
            arena.close();
            window.fence();
            assertThatThrownBy(() -> window.getLong(peer, 1)).isInstanceOf(MpjException.class);
            assertThatThrownBy(() -> window.putLong(1, peer, 1)).isInstanceOf(MpjException.class);
            assertThatThrownBy(() -> window.getAndAdd(1, peer, 1)).isInstanceOf(MpjException.class);
        }
    }
}
