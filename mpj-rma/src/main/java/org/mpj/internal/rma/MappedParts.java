package org.mpj.internal.rma;

import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.internal.access.Handles;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.profile.Profiler;

/** The parts of one window that a call may go straight to. It is changed under the progress lock, and read without. */
final class MappedParts {
    private final @Nullable Primitive element;
    private final Supplier<String> windowName;

    /** By rank. Null for a part that is out of reach, whose owner has gone, or whose window is closed. */
    private final @Nullable MappedPart[] parts;

    MappedParts(@Nullable Primitive element, int ranks, Supplier<String> windowName) {
        this.element = element;
        this.windowName = windowName;
        this.parts = new MappedPart[ranks];
    }

    void set(int rank, @Nullable MappedPart part) {
        parts[rank] = part;
    }

    void clear() {
        Arrays.fill(parts, null);
    }

    /**
     * The part for a load or a store of one value. Null if the call must take the general path, which also reports wrong
     * arguments.
     */
    @Nullable
    MappedPart forValue(Primitive type, int rank, long offset) {
        return find(type, rank, offset, 1);
    }

    /** Makes a put or a get of an array if it can, and says whether it did. */
    boolean tryCopy(Buf<?> buf, int rank, long offset, boolean writes) {
        if (!(Handles.data(buf) instanceof ArrayData array)) {
            return false;
        }
        MappedPart part = find(array.type, rank, offset, array.count);
        if (part != null) {
            part.copy(offset << array.type.shift, array, writes);
        }
        return part != null;
    }

    /** As {@link #tryCopy}, for a sum. */
    boolean tryAdd(Buf<?> buf, int rank, long offset) {
        if (!(Handles.data(buf) instanceof ArrayData array) || !SumLoops.hasLoopFor(array.type)) {
            return false;
        }
        MappedPart part = find(array.type, rank, offset, array.count);
        if (part != null) {
            part.add(offset << array.type.shift, array);
        }
        return part != null;
    }

    private @Nullable MappedPart find(Primitive type, int rank, long offset, long count) {
        MappedPart part = type == element && rank >= 0 && rank < parts.length ? parts[rank] : null;
        if (part == null || !part.holds(offset, count)) {
            return null;
        }
        Profiler.addAccess(count << type.shift, windowName);
        return part;
    }
}
