package mpi;

import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.internal.access.Handles;

/**
 * Views of a program's buffers. As in C, a buffer is all of an array's or a NIO buffer's memory, whatever its position, limit
 * and byte order. It may hold any datatype.
 */
final class Memory {
    /** That of MPJ's packed data, and of every common processor. */
    static final ByteOrder ORDER = ByteOrder.LITTLE_ENDIAN;

    private static final Buf<byte[]> NOTHING = Buf.of(new byte[0]);

    private static final int BUFFERS_KEPT = 16;
    private static final int VIEWS_KEPT = 8;

    /**
     * The buffers of the last calls. A loop passes the same arguments again and again, and to make their views anew costs more than a
     * short message does. The references are weak, so no buffer outlives the program's use of it. Threads that race only miss.
     */
    private static final @Nullable WeakReference<?>[] RECENT = new WeakReference<?>[BUFFERS_KEPT];

    private static int nextRecent;

    private record View(long offsetBytes, long count, Datatype type, boolean isRoom, Buf<Object> buf) {}

    private final @Nullable Object buffer;
    private final @Nullable View[] views = new View[VIEWS_KEPT];
    private int nextView;

    /** Kept so that the views of one buffer have one storage, by which the library joins them. */
    private @Nullable Buf<?> all;

    private Memory(@Nullable Object buffer) {
        this.buffer = buffer;
    }

    static Memory of(@Nullable Object buffer) {
        for (WeakReference<?> recent : RECENT) {
            if (recent != null && recent.get() instanceof Memory known && known.buffer == buffer) {
                return known;
            }
        }
        Memory fresh = new Memory(buffer);
        RECENT[nextRecent++ & (BUFFERS_KEPT - 1)] = new WeakReference<>(fresh);
        return fresh;
    }

    static Buf<Object> view(@Nullable Object buffer, long count, Datatype type) throws MPIException {
        return of(buffer).viewAt(0, count, type);
    }

    static Buf<Object> room(@Nullable Object buffer, int count, Datatype type) throws MPIException {
        return of(buffer).roomAt(0, count, type);
    }

    static org.mpj.Datatype<?> layout(Datatype type) throws MPIException {
        MPIException.require(!type.isNull(), MPI.ERR_TYPE, "the datatype is null, or has been freed");
        return type.layout();
    }

    /** The length of so many of a buffer's elements. */
    static long bytes(Buffer buffer, int elements) throws MPIException {
        return elements * whole(buffer).type().sizeBytes();
    }

    Buf<Object> viewAt(long offsetBytes, long count, Datatype type) throws MPIException {
        return find(offsetBytes, count, type, false);
    }

    /** What a receive writes. A program may name more items than the buffer holds, if the message has no more. */
    Buf<Object> roomAt(long offsetBytes, int count, Datatype type) throws MPIException {
        return find(offsetBytes, count, type, true);
    }

    /** One method, too long for the JIT compiler to copy into each of its callers. */
    @SuppressWarnings("unchecked")
    private Buf<Object> find(long offsetBytes, long givenCount, Datatype type, boolean isRoom) throws MPIException {
        org.mpj.Datatype<Object> layout = (org.mpj.Datatype<Object>) layout(type);
        for (View view : views) {
            if (view != null
                    && view.offsetBytes == offsetBytes
                    && view.count == givenCount
                    && view.type == type
                    && view.isRoom == isRoom) {
                return view.buf;
            }
        }
        MPIException.require(givenCount >= 0, MPI.ERR_COUNT, "the count is negative");
        long count = givenCount;
        if (isRoom && count > 0 && layout.sizeBytes() > 0 && layout.extentBytes() > 0) {
            long spare = all().sizeBytes() - offsetBytes - layout.trueLowerBoundBytes() - layout.trueExtentBytes();
            count = Math.min(count, spare < 0 ? 0 : spare / layout.extentBytes() + 1);
        }
        long lowest = layout.trueLowerBoundBytes() + Math.min(0, (count - 1) * layout.extentBytes());
        Buf<Object> made;
        if (count == 0 || layout.sizeBytes() == 0) {
            made = NOTHING.as(layout, count);
        } else if (offsetBytes + lowest < 0 && buffer instanceof Buffer slice) {
            return beforeSlice(slice, offsetBytes, layout, count);
        } else if (lowest < 0 || offsetBytes < 0) {
            made = shifted(all(), offsetBytes, layout, count);
        } else {
            long unit = all().type().sizeBytes();
            Buf<?> rest = all().type() == type.element && type.aligned && offsetBytes % unit == 0
                    ? all().from(offsetBytes / unit)
                    : all().asBytes().from(offsetBytes);
            made = rest.as(layout, count);
        }
        views[nextView++ & (VIEWS_KEPT - 1)] = new View(offsetBytes, givenCount, type, isRoom, made);
        return made;
    }

    /** For items that reach back before the start of a slice, into what it was cut from. */
    private static Buf<Object> beforeSlice(Buffer slice, long offsetBytes, org.mpj.Datatype<Object> layout, long count)
            throws MPIException {
        Slices.Origin origin = Slices.origin(slice);
        Buf<?> outer = whole(slice.hasArray() ? slice.array() : origin.whole());
        long start = (slice.hasArray() ? slice.arrayOffset() : origin.offset())
                * outer.type().sizeBytes();
        return shifted(outer, start + offsetBytes, layout, count);
    }

    /** For items that reach back before their origin, which a view cannot start at. */
    private static Buf<Object> shifted(Buf<?> memory, long originBytes, org.mpj.Datatype<Object> layout, long count) {
        return memory.asBytes()
                .as(
                        org.mpj.Datatype.struct(new long[] {1}, new long[] {originBytes}, List.of(layout))
                                .resized(0, layout.extentBytes()),
                        count);
    }

    private Buf<?> all() throws MPIException {
        if (buffer == null) {
            throw new MPIException(MPI.ERR_BUFFER, "the buffer is null");
        }
        if (all == null) {
            all = whole(buffer);
        }
        return all;
    }

    private static Buf<?> whole(Object buffer) throws MPIException {
        if (buffer instanceof Buffer heap && heap.hasArray()) {
            return whole(heap.array()).slice(heap.arrayOffset(), heap.capacity());
        }
        Buf<?> all =
                buffer instanceof Buffer direct ? ofBuffer(direct.duplicate().clear()) : ofArray(buffer);
        if (all == null) {
            throw new MPIException(
                    MPI.ERR_BUFFER,
                    "a " + buffer.getClass().getSimpleName() + " is neither an array of primitives nor a NIO buffer");
        }
        return all;
    }

    private static @Nullable Buf<?> ofBuffer(Buffer buffer) {
        if (buffer instanceof ByteBuffer bytes) return Buf.of(bytes.order(ORDER));
        if (buffer instanceof IntBuffer ints) return Buf.of(ints);
        if (buffer instanceof DoubleBuffer doubles) return Buf.of(doubles);
        if (buffer instanceof LongBuffer longs) return Buf.of(longs);
        if (buffer instanceof FloatBuffer floats) return Buf.of(floats);
        if (buffer instanceof ShortBuffer shorts) return Buf.of(shorts);
        return buffer instanceof CharBuffer chars ? Buf.of(chars) : null;
    }

    private static @Nullable Buf<?> ofArray(Object array) {
        if (array instanceof byte[] bytes) return Buf.of(bytes);
        if (array instanceof int[] ints) return Buf.of(ints);
        if (array instanceof double[] doubles) return Buf.of(doubles);
        if (array instanceof long[] longs) return Buf.of(longs);
        if (array instanceof float[] floats) return Buf.of(floats);
        if (array instanceof short[] shorts) return Buf.of(shorts);
        if (array instanceof char[] chars) return Buf.of(chars);
        return array instanceof boolean[] flags ? Buf.of(flags) : null;
    }

    /** The bytes of a NIO buffer from its start, as an array of a basic type. */
    static Object toArray(ByteBuffer bytes, org.mpj.Datatype<?> element) throws MPIException {
        int length = (int) (bytes.capacity() / element.sizeBytes());
        Object array = Handles.element(element).newArray(length);
        whole(array).unpack(bytes.duplicate().clear());
        return array;
    }

    static void fromArray(Object array, ByteBuffer bytes) throws MPIException {
        whole(array).pack(bytes.duplicate().clear());
    }
}
