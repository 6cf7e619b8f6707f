package org.mpj.internal.rma;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Datatype;
import org.mpj.internal.access.Handles;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Primitive;

/**
 * The type of a window's elements.
 *
 * @param basic null unless it is one basic value with no gap
 * @param extent the bytes from one element to the next
 * @param end where an element's data ends, in bytes
 */
record ElementType(Datatype<?> type, @Nullable Primitive basic, long extent, long end) {
    /** Throws {@link IllegalArgumentException} if elements of this type cannot lie one after the other. */
    static ElementType of(Datatype<?> type) {
        Layout layout = Handles.map(type).layout();
        long extent = type.extentBytes();
        Primitive array = Handles.element(type);
        if (layout.size() == 0 || layout.low() < 0 || layout.high() > extent || layout.overlapsItself()) {
            throw new IllegalArgumentException(
                    "a window's element must hold data, all within its extent and none of it twice, but it is " + type);
        }
        if (!layout.isAlignedTo(array) || extent % array.bytes() != 0) {
            throw new IllegalArgumentException(
                    "the offsets and the extent of the window's element must be whole " + array + "s");
        }
        boolean basic = layout.uniformType() == array && extent == array.bytes();
        return new ElementType(type, basic ? array : null, extent, layout.high());
    }

    /** The most elements that a part can have. */
    long maxCount() {
        return Long.MAX_VALUE / 2 / extent;
    }

    /** The bytes from the start of so many elements to the end of their data. */
    long span(long count) {
        return count == 0 ? 0 : (count - 1) * extent + end;
    }

    /** The memory of a buffer of such elements. Throws {@link IllegalArgumentException} if they do not lie in a row. */
    static WindowPart.Memory memoryOf(Buf<?> buf) {
        if (!Handles.shape(buf).isRegular()) {
            throw new IllegalArgumentException(
                    "a window's memory cannot be a box or a selection; give the whole, and a layout in each call");
        }
        return WindowPart.Memory.of(Handles.data(buf).storage(), Handles.origin(buf));
    }

    /** A hash of which values the type has and where. It does not depend on how the type was built. */
    long fingerprint() {
        Layout layout = Handles.map(type).layout();
        // Where two stretches touch, their terms cancel, so they hash as one stretch would.
        long[] places = {0};
        layout.forEachStretch(0, layout.size(), (start, bytes, stride, count) -> {
            for (long i = 0; i < count; i++) {
                places[0] += hash(start + i * stride + bytes) - hash(start + i * stride);
            }
        });
        return (layout.signature(0, layout.size()) * 31 + extent) * 31 + places[0];
    }

    private static long hash(long place) {
        return new SplittableRandom(place).nextLong();
    }
}
