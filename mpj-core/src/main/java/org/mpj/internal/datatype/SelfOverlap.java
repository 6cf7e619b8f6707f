package org.mpj.internal.datatype;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.LongStream;

/** Finds out whether data certainly covers some byte twice. Regular layouts take a few steps; irregular ones a sort of their pieces. */
final class SelfOverlap {
    /** The parts that lie in one memory, all from the start of this storage. */
    private record Memory(Storage storage, List<Layout> parts) {}

    /** By {@link Aliasing#memory}. */
    private final IdentityHashMap<Object, Memory> memories = new IdentityHashMap<>();

    private SelfOverlap() {}

    /** @param rowByRow whether to take nested arrays apart, which is slow and needed only where {@link RowAliasing} finds something */
    static boolean isIn(List<UserData> parts, boolean rowByRow) {
        SelfOverlap search = new SelfOverlap();
        for (UserData part : parts) {
            if (rowByRow) {
                RowAliasing.forEachPiece(part, search::add);
            } else {
                search.add(part.storage(), part.layout());
            }
        }
        for (Memory memory : search.memories.values()) {
            if (isWithin(memory.parts)) {
                return true;
            }
        }
        return false;
    }

    /** For layouts from one origin. */
    static boolean isWithin(List<Layout> parts) {
        return Overlap.isWithin(parts).orElseGet(() -> anyPiecesOverlap(parts));
    }

    private void add(Storage storage, Layout layout) {
        Memory memory = memories.get(Aliasing.memory(storage));
        if (memory == null) {
            memory = new Memory(storage, new ArrayList<>());
            memories.put(Aliasing.memory(storage), memory);
        }
        memory.parts.add(layout.shift(Aliasing.distance(memory.storage, storage)));
    }

    private static boolean anyPiecesOverlap(List<Layout> parts) {
        LongStream.Builder starts = LongStream.builder();
        LongStream.Builder ends = LongStream.builder();
        for (Layout part : parts) {
            part.forEachStretch(0, part.size, (start, bytesEach, stride, count) -> {
                for (long i = 0; i < count; i++) {
                    starts.add(start + i * stride);
                    ends.add(start + i * stride + bytesEach);
                }
            });
        }
        long[] low = starts.build().toArray();
        long[] high = ends.build().toArray();
        Arrays.sort(low);
        Arrays.sort(high);
        for (int i = 1; i < low.length; i++) {
            if (low[i] < high[i - 1]) {
                return true;
            }
        }
        return false;
    }
}
