package org.mpj;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Storage;
import org.mpj.internal.datatype.UserData;

/**
 * A view of memory to send from or receive into: an array or a NIO buffer, a position, a count and a {@link Datatype}.
 * The view is immutable and copies nothing.
 *
 * <p>A view of a NIO buffer covers what lies between the buffer's position and limit when the view is made, and never
 * moves them. Typed values in a {@link ByteBuffer} have the byte order that it had then; in a {@code byte[]} they are
 * little-endian. A call that would write into a read-only buffer throws a {@link java.nio.ReadOnlyBufferException}.
 *
 * @param <A> the array type of its elements
 */
public final class Buf<A> {

    /** Where the first item has its origin, in bytes from the start of the storage. */
    final long origin;

    final UserData data;

    private final Datatype<A> type;
    private final long count;

    private Buf(UserData data, long origin, Datatype<A> type, long count) {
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
        return view(data.storage(), origin + offset * type.extentBytes(), type, count);
    }

    /** This view's items from {@code offset} on, as {@link #slice} takes them. */
    public Buf<A> from(long offset) {
        Objects.checkFromToIndex(offset, count, count);
        return slice(offset, count - offset);
    }

    /**
     * {@code count} items of another type, the first with its origin at the start of this view.
     *
     * @param type a type of this view's elements; over bytes, any type
     * @throws IndexOutOfBoundsException if the items reach outside this view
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
        Layout own = layout(this.type, this.count);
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
     * As many items of another type as fill this view, as {@link #as} makes them.
     *
     * @throws IllegalArgumentException if neither the data nor the extent of the last item ends where the view does
     */
    public <B> Buf<B> asAll(Datatype<B> type) {
        long room = layout(this.type, count).high();
        long extent = type.extentBytes();
        long itemEnd = type.map.layout().high();
        if (room == 0) {
            return as(type, 0);
        }
        if (extent <= 0) {
            throw new IllegalArgumentException("items with an extent of " + extent + " bytes cannot fill a buffer");
        }
        long items = room < itemEnd ? 0 : type.sizeBytes() == 0 ? room / extent : (room - itemEnd) / extent + 1;
        if (items == 0 || (items * extent != room && (items - 1) * extent + itemEnd != room)) {
            throw new IllegalArgumentException("the buffer's " + room + " bytes are no whole number of " + type);
        }
        return as(type, items);
    }

    /**
     * The memory from this view's start to its end, gaps included, as bytes; values in an array are little-endian. Since bytes take
     * any type, this is how to see an {@code int[]} as doubles, as C may.
     */
    public Buf<byte[]> asBytes() {
        return view(
                data.storage().raw(),
                origin,
                Datatype.BYTE,
                Math.max(0, layout(type, count).high()));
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
        return data.storage().isSameAs(next.data.storage())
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
