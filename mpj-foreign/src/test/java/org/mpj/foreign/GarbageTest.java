package org.mpj.foreign;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Datatype;
import org.mpj.internal.access.Handles;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.WireBuffer;

class GarbageTest {
    private static final int FRAGMENTS = 10_000;
    private static final int FRAGMENT_BYTES = 1024;

    @ParameterizedTest
    @ValueSource(longs = {1L << 20, 5L << 30})
    void aFragmentOfANativeSegmentAllocatesNothing(long bytes) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        WireBuffer wire = WireBuffer.allocate(FRAGMENT_BYTES);
        try (Arena arena = Arena.ofShared()) {
            Data data = Handles.data(Segments.buf(Memory.sparseFile(bytes, arena), Datatype.DOUBLE));
            moveFragments(data, wire);

            long before = threads.getCurrentThreadAllocatedBytes();
            moveFragments(data, wire);
            assertThat((threads.getCurrentThreadAllocatedBytes() - before) / FRAGMENTS)
                    .isZero();
        }
    }

    private static void moveFragments(Data data, WireBuffer wire) {
        for (int i = 0; i < FRAGMENTS; i++) {
            data.pack(0, wire, 0, FRAGMENT_BYTES);
            data.unpack(data.bytes() - FRAGMENT_BYTES, wire, 0, FRAGMENT_BYTES);
        }
    }
}
