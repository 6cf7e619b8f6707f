package mpi;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mpj.Blocks;
import org.mpj.Buf;

/**
 * Views of a program's buffers. As in C, a buffer is all of an array's or a NIO buffer's memory, whatever its position, limit
 * and byte order. It may hold any datatype.
 */
final class Memory {
    /** That of MPJ's packed data, and of every common processor. */
    static final ByteOrder ORDER = ByteOrder.LITTLE_ENDIAN;

    private static final Buf<byte[]> NOTHING = Buf.of(new byte[0]);

    private Memory() {}

    static Buf<Object> view(@Nullable Object buffer, long count, Datatype type) throws MPIException {
        return view(buffer, 0, count, type);
    }

    /** What a receive writes. A program may name more items than the buffer holds, if the message has no more. */
    static Buf<Object> room(@Nullable Object buffer, int count, Datatype type) throws MPIException {
        if (buffer == null || count <= 0 || type.isNull() || type.layout().extentBytes() <= 0) {
            return view(buffer, count, type);
        }
        long spare = whole(buffer).sizeBytes()
                - type.layout().trueLowerBoundBytes()
                - type.layout().trueExtentBytes();
        return view(
                buffer, Math.min(count, spare < 0 ? 0 : spare / type.layout().extentBytes() + 1), type);
    }

    /** The displacements count items. The arrays may be longer than there are peers. */
    static Blocks<Object> blocks(@Nullable Object buffer, int[] counts, int[] displacements, Datatype type, int peers)
            throws MPIException {
        int[] starts = new int[peers];
        long end = 0;
        for (int peer = 0; peer < peers; peer++) {
            MPIException.require(counts[peer] >= 0, MPI.ERR_COUNT, "a count is negative");
            starts[peer] = counts[peer] == 0 ? 0 : displacements[peer];
            end = Math.max(end, (long) starts[peer] + counts[peer]);
        }
        return view(buffer, 0, end, type).blocks(Arrays.copyOf(counts, peers), starts);
    }

    /** The displacements count bytes. */
    static Blocks<Object> blocks(
            @Nullable Object buffer, int[] counts, int[] displacements, Datatype[] types, int peers)
            throws MPIException {
        List<Buf<Object>> blocks = new ArrayList<>();
        for (int peer = 0; peer < peers; peer++) {
            blocks.add(view(buffer, displacements[peer], counts[peer], types[peer]));
        }
        return Blocks.of(blocks);
    }

    @SuppressWarnings("unchecked")
    private static Buf<Object> view(@Nullable Object buffer, long offsetBytes, long count, Datatype type)
            throws MPIException {
        MPIException.require(!type.isNull(), MPI.ERR_TYPE, "the datatype is null, or has been freed");
        MPIException.require(count >= 0, MPI.ERR_COUNT, "the count is negative");
        org.mpj.Datatype<Object> layout = (org.mpj.Datatype<Object>) type.layout();
        if (count == 0 || layout.sizeBytes() == 0) {
            return NOTHING.as(layout, count);
        }
        if (buffer == null) {
            throw new MPIException(MPI.ERR_BUFFER, "the buffer is null");
        }
        if (buffer instanceof Buffer slice
                && offsetBytes + layout.trueLowerBoundBytes() + Math.min(0, (count - 1) * layout.extentBytes()) < 0) {
            return reachingBack(slice, offsetBytes, layout, count);
        }
        Buf<?> all = whole(buffer);
        boolean typed = all.type() == type.element && type.aligned && offsetBytes == 0;
        return (typed ? all : all.asBytes().from(offsetBytes)).as(layout, count);
    }

    private static Buf<Object> reachingBack(Buffer slice, long offsetBytes, org.mpj.Datatype<Object> layout, long count)
            throws MPIException {
        Slices.Origin origin = Slices.origin(slice);
        Buf<?> all = whole(slice.hasArray() ? slice.array() : origin.whole());
        long start = (slice.hasArray() ? slice.arrayOffset() : origin.offset())
                        * all.type().sizeBytes()
                + offsetBytes;
        return all.asBytes()
                .as(
                        org.mpj.Datatype.struct(new long[] {1}, new long[] {start}, List.of(layout))
                                .resized(0, layout.extentBytes()),
                        count);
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
        Class<?> kind = Map.of(
                        org.mpj.Datatype.BYTE,
                        byte.class,
                        org.mpj.Datatype.BOOLEAN,
                        boolean.class,
                        org.mpj.Datatype.CHAR,
                        char.class,
                        org.mpj.Datatype.SHORT,
                        short.class,
                        org.mpj.Datatype.INT,
                        int.class,
                        org.mpj.Datatype.LONG,
                        long.class,
                        org.mpj.Datatype.FLOAT,
                        float.class,
                        org.mpj.Datatype.DOUBLE,
                        double.class)
                .get(element);
        Object array = Array.newInstance(kind, length);
        whole(array).unpack(bytes.duplicate().clear());
        return array;
    }

    static void fromArray(Object array, ByteBuffer bytes) throws MPIException {
        whole(array).pack(bytes.duplicate().clear());
    }
}
