package org.mpj.internal.rma;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.internal.access.Handles;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Primitive;

/** The parts of one window that a call may go straight to. It is changed under the progress lock, and read without. */
final class MappedParts {
    private final @Nullable Primitive element;

    /** By rank. Null for a part that is out of reach, whose owner has gone, or whose window is closed. */
    private final @Nullable MappedPart[] parts;

    /** Whether a trace is to show the calls. Those on buffers and the atomic ones then take the long way. */
    private final boolean traced;

    MappedParts(@Nullable Primitive element, int ranks, boolean traced) {
        this.element = element;
        this.parts = new MappedPart[ranks];
        this.traced = traced;
    }

    void set(int rank, @Nullable MappedPart part) {
        parts[rank] = part;
    }

    void clear() {
        Arrays.fill(parts, null);
    }

    /** For a load or a store. Null if the arguments are anything but plainly right. */
    @Nullable
    MappedPart forValue(Primitive type, int rank, long offset) {
        return find(type, rank, offset, 1);
    }

    /** As {@link #forValue}, for an atomic instruction. */
    @Nullable
    MappedPart forInstruction(Primitive type, int rank, long offset) {
        return traced ? null : find(type, rank, offset, 1);
    }

    /** Makes a put or a get of an array if it can, and says whether it did. */
    boolean tryCopy(Buf<?> buf, int rank, long offset, boolean writes) {
        if (traced || !(Handles.data(buf) instanceof ArrayData array)) {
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
        if (traced || !(Handles.data(buf) instanceof ArrayData array) || !SumLoops.hasLoopFor(array.type)) {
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
        return part != null && part.holds(offset, count) ? part : null;
    }
}
