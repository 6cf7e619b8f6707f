package org.mpj;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.NestedArray;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Shape;
import org.mpj.internal.datatype.Storage;
import org.mpj.internal.datatype.UserData;

/**
 * A view of memory to send from or receive into: a number of items of one {@link Datatype}, in an array or a NIO buffer.
 * The view is immutable and copies nothing.
 *
 * <p><b>Nested arrays.</b> The rows of an array of two or three dimensions lie end to end, and may differ in length. The view holds on
 * to the outer array and to the lengths, and each call finds the rows that the array has then. So between calls, and between the runs of a persistent request,
 * a program may swap rows or planes, or replace one by another of the same length. While a request is pending, it must not. An
 * {@link IllegalArgumentException} gives the index of a row that is null, or that a call would receive into twice. A call that finds a
 * row with another length than before fails, with the row's index.
 *
 * <p><b>Shapes.</b> A nested array that is not ragged has its own shape, and {@link #shaped} and {@link #box} give one. {@link #asAll} keeps it.
 * Any other view, such as a slice, has one axis.
 *
 * <p><b>NIO buffers.</b> A view covers what lies between the buffer's position and limit when the view is made, and never
 * moves them. Typed values in a {@link ByteBuffer} have the byte order that it had then; in a {@code byte[]} they are
 * little-endian. A call that would write into a read-only buffer throws a {@link java.nio.ReadOnlyBufferException}.
 * A buffer in the memory of a confined {@code Arena} is refused, since any thread of the rank may move the data.
 *
 * @param <A> the array type of its elements
 */
public final class Buf<A> {

    /** Where the first item has its origin, in bytes from the start of the storage. For a box or a selection, its lowest byte. */
    final long origin;

    final UserData data;

    private final Datatype<A> type;
    private final long count;

    /** Null for the plain case: one axis, with the items one extent apart. */
    private final @Nullable Shape shape;

    /** It does not call the other one, which HotSpot would not inline while the class {@link Shape} has not been loaded. */
    private Buf(UserData data, long origin, Datatype<A> type, long count) {
        this.shape = null;
        this.data = data;
        this.origin = origin;
        this.type = type;
        this.count = count;
    }

    private Buf(UserData data, long origin, Datatype<A> type, long count, Shape shape) {
        this.shape = shape;
        this.data = data;
        this.origin = origin;
        this.type = type;
        this.count = count;
    }

    /** The caller has checked the bounds. */
    private static <A> Buf<A> view(Storage storage, long origin, Datatype<A> type, long count) {
        UserData data = type.basic
                ? Data.of(storage, type.element, origin, count * type.element.bytes())
                : Data.of(storage, origin, type.map.layout(), type.extentBytes(), count);
        return new Buf<>(data, origin, type, count);
    }

    /** A view of the whole array. */
    public static Buf<byte[]> of(byte[] array) {
        return ofArray(Datatype.BYTE, array, array.length);
    }

    /** A view of the whole array. */
    public static Buf<boolean[]> of(boolean[] array) {
        return ofArray(Datatype.BOOLEAN, array, array.length);
    }

    /** A view of the whole array. */
    public static Buf<char[]> of(char[] array) {
        return ofArray(Datatype.CHAR, array, array.length);
    }

    /** A view of the whole array. */
    public static Buf<short[]> of(short[] array) {
        return ofArray(Datatype.SHORT, array, array.length);
    }

    /** A view of the whole array. */
    public static Buf<int[]> of(int[] array) {
        return ofArray(Datatype.INT, array, array.length);
    }

    /** A view of the whole array. */
    public static Buf<long[]> of(long[] array) {
        return ofArray(Datatype.LONG, array, array.length);
    }

    /** A view of the whole array. */
    public static Buf<float[]> of(float[] array) {
        return ofArray(Datatype.FLOAT, array, array.length);
    }

    /** A view of the whole array. */
    public static Buf<double[]> of(double[] array) {
        return ofArray(Datatype.DOUBLE, array, array.length);
    }

    /** A view of the rows, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<byte[]> of(byte[][] rows) {
        return ofNested(Datatype.BYTE, rows);
    }

    /** A view of the rows, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<boolean[]> of(boolean[][] rows) {
        return ofNested(Datatype.BOOLEAN, rows);
    }

    /** A view of the rows, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<char[]> of(char[][] rows) {
        return ofNested(Datatype.CHAR, rows);
    }

    /** A view of the rows, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<short[]> of(short[][] rows) {
        return ofNested(Datatype.SHORT, rows);
    }

    /** A view of the rows, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<int[]> of(int[][] rows) {
        return ofNested(Datatype.INT, rows);
    }

    /** A view of the rows, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<long[]> of(long[][] rows) {
        return ofNested(Datatype.LONG, rows);
    }

    /** A view of the rows, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<float[]> of(float[][] rows) {
        return ofNested(Datatype.FLOAT, rows);
    }

    /** A view of the rows, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<double[]> of(double[][] rows) {
        return ofNested(Datatype.DOUBLE, rows);
    }

    /** A view of the rows of all planes, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<byte[]> of(byte[][][] planes) {
        return ofNested(Datatype.BYTE, planes);
    }

    /** A view of the rows of all planes, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<boolean[]> of(boolean[][][] planes) {
        return ofNested(Datatype.BOOLEAN, planes);
    }

    /** A view of the rows of all planes, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<char[]> of(char[][][] planes) {
        return ofNested(Datatype.CHAR, planes);
    }

    /** A view of the rows of all planes, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<short[]> of(short[][][] planes) {
        return ofNested(Datatype.SHORT, planes);
    }

    /** A view of the rows of all planes, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<int[]> of(int[][][] planes) {
        return ofNested(Datatype.INT, planes);
    }

    /** A view of the rows of all planes, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<long[]> of(long[][][] planes) {
        return ofNested(Datatype.LONG, planes);
    }

    /** A view of the rows of all planes, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<float[]> of(float[][][] planes) {
        return ofNested(Datatype.FLOAT, planes);
    }

    /** A view of the rows of all planes, end to end. See {@linkplain Buf nested arrays}. */
    public static Buf<double[]> of(double[][][] planes) {
        return ofNested(Datatype.DOUBLE, planes);
    }

    /** A view of the buffer from its position to its limit. */
    public static Buf<byte[]> of(ByteBuffer buffer) {
        return ofBuffer(Datatype.BYTE, buffer);
    }

    /** A view of the buffer from its position to its limit. */
    public static Buf<char[]> of(CharBuffer buffer) {
        return ofBuffer(Datatype.CHAR, buffer);
    }

    /** A view of the buffer from its position to its limit. */
    public static Buf<short[]> of(ShortBuffer buffer) {
        return ofBuffer(Datatype.SHORT, buffer);
    }

    /** A view of the buffer from its position to its limit. */
    public static Buf<int[]> of(IntBuffer buffer) {
        return ofBuffer(Datatype.INT, buffer);
    }

    /** A view of the buffer from its position to its limit. */
    public static Buf<long[]> of(LongBuffer buffer) {
        return ofBuffer(Datatype.LONG, buffer);
    }

    /** A view of the buffer from its position to its limit. */
    public static Buf<float[]> of(FloatBuffer buffer) {
        return ofBuffer(Datatype.FLOAT, buffer);
    }

    /** A view of the buffer from its position to its limit. */
    public static Buf<double[]> of(DoubleBuffer buffer) {
        return ofBuffer(Datatype.DOUBLE, buffer);
    }

    /** A view of a new array. */
    static <A> Buf<A> allocate(Datatype<A> basic, long count) {
        return ofArray(basic, basic.element.newArray(count), (int) count);
    }

    static <A> Buf<A> ofArray(Datatype<A> type, Object array, int length) {
        return new Buf<>(new ArrayData(array, type.element, 0, length), 0, type, length);
    }

    private static <A> Buf<A> ofNested(Datatype<A> type, Object[] outer) {
        NestedArray array = new NestedArray(type.element, outer);
        Storage storage = Storage.ofNested(array);
        UserData data = Data.of(storage, type.element, 0, array.values() << type.element.shift);
        return new Buf<>(data, 0, type, array.values(), Shape.ofRegular(storage, 0, type.map, array.shape));
    }

    /** As many items as fill the first bytes of a storage. */
    @SuppressWarnings("unused") // Handles calls it
    private static <A> Buf<A> ofStorage(Storage storage, long bytes, Datatype<A> type) {
        if (bytes % type.element.bytes() != 0) {
            throw new IllegalArgumentException("the memory's " + bytes + " bytes are no whole number of " + type);
        }
        return view(storage, 0, type.elementType(), bytes >> type.element.shift).asAll(type);
    }

    private static <A> Buf<A> ofBuffer(Datatype<A> type, Buffer buffer) {
        long origin = (long) buffer.position() * type.element.bytes();
        return view(Storage.ofBuffer(type.element, buffer), origin, type, buffer.remaining());
    }

    /**
     * {@code count} of this view's items, from item {@code offset} on.
     *
     * @throws IndexOutOfBoundsException if the view has fewer
     */
    public Buf<A> slice(long offset, long count) {
        if ((offset | count) < 0 || count > this.count - offset) {
            Objects.checkFromIndexSize(offset, count, this.count);
        }
        if (type.basic && data instanceof ArrayData array) {
            return new Buf<>(
                    array.slice((int) offset, (int) count), origin + (offset << type.element.shift), type, count);
        }
        return isRegular()
                ? view(data.storage(), origin + offset * type.extentBytes(), type, count)
                : irregular(data.range(offset * type.sizeBytes(), count * type.sizeBytes()), count);
    }

    /** This view's items from {@code offset} on, as {@link #slice} takes them. */
    public Buf<A> from(long offset) {
        Objects.checkFromToIndex(offset, count, count);
        return slice(offset, count - offset);
    }

    /**
     * The same items, as a row-major array of this shape.
     *
     * @throws IllegalArgumentException unless the shape has as many items as this view
     */
    public Buf<A> shaped(int... shape) {
        double items = shape.length == 0
                ? -1
                : 1; // a double cannot overflow, and is exact for any count of items that fits in memory
        for (int size : shape) {
            items *= size < 0 ? Double.NaN : size;
        }
        if (items != count) {
            throw new IllegalArgumentException(
                    "the view has " + count + " items, which do not make the shape " + Arrays.toString(shape));
        }
        long[] sizes = Datatype.widen(shape);
        return new Buf<>(
                data,
                origin,
                type,
                count,
                isRegular()
                        ? Shape.ofRegular(data.storage(), origin, type.map, sizes)
                        : Shape.ofIrregular(data, type.map, sizes));
    }

    /**
     * The items of a box within this view's shape, in row-major order. The result has the shape {@code size}, in which a size may be 0.
     *
     * @throws IllegalArgumentException if the view is ragged, or has another number of axes
     * @throws IndexOutOfBoundsException if the box reaches outside
     */
    public Buf<A> box(int[] start, int[] size) {
        Shape box = shape().box(Datatype.widen(start), Datatype.widen(size));
        UserData items = box.data();
        return new Buf<>(items, items.low(), type, box.count(), box);
    }

    /**
     * The items at these indices, in this order. An index counts in row-major order, whatever the shape. It may occur twice in a view
     * that is only sent.
     *
     * @throws IndexOutOfBoundsException if the view has no such item
     */
    public Buf<A> select(int... indices) {
        for (int index : indices) {
            Objects.checkIndex(index, count);
        }
        return irregular(data.select(indices, type.map.layout()), indices.length);
    }

    private Buf<A> irregular(UserData items, long count) {
        return new Buf<>(items, items.low(), type, count, Shape.ofIrregular(items, type.map, count));
    }

    /** Handles calls it too. */
    private Shape shape() {
        return shape != null ? shape : Shape.ofRegular(data.storage(), origin, type.map, count);
    }

    private boolean isRegular() {
        return shape == null || shape.isRegular();
    }

    /** The layout of its items from their origin, for a view of another type. */
    private Layout span() {
        if (!isRegular()) {
            throw new IllegalStateException("a box or a selection takes no other type; give the type first");
        }
        return layout(type, count);
    }

    /**
     * {@code count} items of another type, the first with its origin at the start of this view.
     *
     * @param type a type of this view's elements; over bytes, any type
     * @throws IndexOutOfBoundsException if the items reach outside this view
     * @throws IllegalStateException if this view is a box or a selection
     */
    public <B> Buf<B> as(Datatype<B> type, long count) {
        Storage storage = data.storage();
        Primitive element = storage.element();
        if (element != Primitive.BYTE && element != type.element) {
            throw new IllegalArgumentException(
                    "a datatype of " + type.element + "s cannot view " + element + "s; only bytes take any type");
        }
        Layout wanted = layout(type, count);
        if (!wanted.isAlignedTo(element)) {
            throw new IllegalArgumentException("the datatype has offsets that are not multiples of " + element.bytes()
                    + " bytes, the size of a " + element + "; resized, hvector and hindexed count bytes");
        }
        Layout own = span();
        if (wanted.size() > 0 && (wanted.low() < own.low() || wanted.high() > own.high())) {
            throw new IndexOutOfBoundsException(count + " of " + type + " reach from byte " + wanted.low() + " to "
                    + wanted.high() + ", but the buffer has bytes " + own.low() + " to " + own.high()
                    + (element == Primitive.BYTE
                            ? ""
                            : " (" + element.amount((own.high() - own.low()) / element.bytes()) + ")"));
        }
        return view(storage, origin, type, count);
    }

    /** One item of another type, as {@link #as} makes it. */
    public <B> Buf<B> asOne(Datatype<B> type) {
        return as(type, 1);
    }

    /**
     * As many items of another type as fill this view, as {@link #as} makes them. The view keeps its axes, of which the last changes its length.
     * If a row is no whole number of the items, it has no shape.
     *
     * @throws IllegalArgumentException if neither the data nor the extent of the last item ends where the view does
     */
    public <B> Buf<B> asAll(Datatype<B> type) {
        long room = span().high();
        long extent = type.extentBytes();
        long itemEnd = type.map.layout().high();
        if (room == 0) {
            return withRowsOfThisView(as(type, 0));
        }
        if (extent <= 0) {
            throw new IllegalArgumentException("items with an extent of " + extent + " bytes cannot fill a buffer");
        }
        long items = room < itemEnd ? 0 : type.sizeBytes() == 0 ? room / extent : (room - itemEnd) / extent + 1;
        if (items == 0 || (items * extent != room && (items - 1) * extent + itemEnd != room)) {
            throw new IllegalArgumentException("the buffer's " + room + " bytes are no whole number of " + type);
        }
        return withRowsOfThisView(as(type, items));
    }

    /** Gives a view of the same memory this view's axes, of which only the last changes its length. */
    private <B> Buf<B> withRowsOfThisView(Buf<B> retyped) {
        if (shape == null || shape.axes() == 1) {
            return retyped;
        }
        return new Buf<>(
                retyped.data,
                origin,
                retyped.type,
                retyped.count,
                shape.retyped(retyped.data.storage(), retyped.type.map, retyped.count));
    }

    /**
     * The memory from this view's start to its end, gaps included, as bytes; values in an array are little-endian. Since bytes take
     * any type, this is how to see an {@code int[]} as doubles, as C may. It keeps its axes, as with {@link #asAll}.
     */
    public Buf<byte[]> asBytes() {
        long bytes = Math.max(0, span().high());
        return withRowsOfThisView(view(data.storage().raw(), origin, Datatype.BYTE, bytes));
    }

    /**
     * Cuts this view into blocks of these numbers of items, back to back from its start. They need not fill it.
     *
     * @throws IndexOutOfBoundsException if they do not fit
     */
    public Blocks<A> blocks(int... counts) {
        return Blocks.cut(this, Datatype.widen(counts), null);
    }

    /** As {@link #blocks(int...)}. */
    public Blocks<A> blocks(long[] counts) {
        return Blocks.cut(this, counts.clone(), null);
    }

    /** Cuts blocks of these numbers of items out of this view, each from its offset in items. */
    public Blocks<A> blocks(int[] counts, int[] offsets) {
        return Blocks.cut(this, Datatype.widen(counts), Datatype.widen(offsets));
    }

    /** As {@link #blocks(int[], int[])}. */
    public Blocks<A> blocks(long[] counts, long[] offsets) {
        return Blocks.cut(this, counts.clone(), offsets.clone());
    }

    /** The number of items. */
    public long count() {
        return count;
    }

    /** The type of the items. */
    public Datatype<A> type() {
        return type;
    }

    /** The bytes of data in all items: the length of a message that holds them ({@code MPI_Pack_size}). */
    public long sizeBytes() {
        return data.bytes();
    }

    /** The data without gaps, as little-endian bytes ({@code MPI_Pack}). */
    public byte[] pack() {
        Buf<byte[]> packed = allocate(Datatype.BYTE, sizeBytes());
        data.copyTo(0, packed.data, 0, sizeBytes());
        return packed.array();
    }

    /** Puts what {@link #pack()} returns at a buffer's position, and moves the position past it. */
    public void pack(ByteBuffer out) {
        copyInto(of(out).slice(0, sizeBytes()));
        out.position(out.position() + (int) sizeBytes());
    }

    /** Fills this view with packed data from a buffer's position, and moves the position past it ({@code MPI_Unpack}). */
    public void unpack(ByteBuffer in) {
        of(in).slice(0, sizeBytes()).copyInto(this);
        in.position(in.position() + (int) sizeBytes());
    }

    private void copyInto(Buf<?> target) {
        Data into = target.data.writable();
        (data.mayOverlap(into) ? of(pack()).data : data).copyTo(0, into, 0, sizeBytes());
    }

    @Override
    public String toString() {
        return "Buf(" + count + " of " + type + ")";
    }

    /** This view and the next as one, if that begins where this ends; else null. */
    @Nullable
    Buf<A> joinedWith(Buf<A> next) {
        return isRegular()
                        && next.isRegular()
                        && data.storage().isSameAs(next.data.storage())
                        && type == next.type
                        && origin + count * type.extentBytes() == next.origin
                ? view(data.storage(), origin, type, count + next.count)
                : null;
    }

    /** The whole array behind it. */
    @SuppressWarnings("unchecked")
    A array() {
        Storage storage = data.storage();
        if (!storage.isArrayOf(type.element)) {
            throw new IllegalStateException("no array of " + type.element + "s lies behind this memory");
        }
        return (A) storage.identity();
    }

    /** A null argument is passed on, since the other ranks of a collective must learn that it is refused. */
    static @Nullable Data dataOf(@Nullable Buf<?> buf) {
        return buf == null ? null : buf.data;
    }

    static Layout layout(Datatype<?> type, long count) {
        if (count < 0) {
            throw new IllegalArgumentException("the count is negative: " + count);
        }
        try {
            return type.map.layout().repeat(count, type.extentBytes());
        } catch (ArithmeticException e) {
            throw new IndexOutOfBoundsException(count + " of " + type + " reach further than a long can count");
        }
    }
}
