package org.mpj;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.TypeMap;
import org.mpj.internal.reduce.NumberKind;

/**
 * The layout of one item in memory: a sequence of basic values at given displacements ({@code MPI_Datatype}). Immutable;
 * there is nothing to commit or free.
 *
 * <p>Counts, strides and offsets are in items of this type, and so step by its extent, unless their name ends in
 * {@code Bytes}. Strides and offsets may be negative. A type too large for a {@code long} is refused.
 *
 * @param <A> the type of the array that holds such items
 */
public final class Datatype<A> {
    /** A {@code byte} ({@code MPI_BYTE}). Bytes match any type in a message. */
    public static final Datatype<byte[]> BYTE = basic(Primitive.BYTE);
    /** A {@code boolean}, which packs into one byte ({@code MPI_C_BOOL}). */
    public static final Datatype<boolean[]> BOOLEAN = basic(Primitive.BOOLEAN);
    /** A {@code char} ({@code MPI_UINT16_T}). */
    public static final Datatype<char[]> CHAR = basic(Primitive.CHAR);
    /** A {@code short} ({@code MPI_INT16_T}). */
    public static final Datatype<short[]> SHORT = basic(Primitive.SHORT);
    /** An {@code int} ({@code MPI_INT32_T}). */
    public static final Datatype<int[]> INT = basic(Primitive.INT);
    /** A {@code long} ({@code MPI_INT64_T}). */
    public static final Datatype<long[]> LONG = basic(Primitive.LONG);
    /** A {@code float} ({@code MPI_FLOAT}). */
    public static final Datatype<float[]> FLOAT = basic(Primitive.FLOAT);
    /** A {@code double} ({@code MPI_DOUBLE}). */
    public static final Datatype<double[]> DOUBLE = basic(Primitive.DOUBLE);

    /**
     * A complex number: two {@code double}s, the real part first ({@code MPI_C_DOUBLE_COMPLEX}). View an array as such numbers with
     * {@code Buf.of(array).asAll(COMPLEX)}.
     *
     * <p>{@link Op#SUM} and {@link Op#PROD} are the complex sum and product, also in every type that is made of this one alone. The other
     * built-in operations are refused, and so is {@code PROD} on a struct that has other values too. The product is
     * {@code (ac - bd, ad + bc)} with no special cases, so an infinite part may give NaN. A reduction is complex if any of the buffers that
     * a rank uses is, and ranks that disagree on that for a product get a {@link TypeMismatchException}.
     *
     * <p>Everywhere else it is two plain doubles, and matches them. So the collectives that allocate, such as
     * {@link Communicator#allgatherv(Buf)}, return blocks of doubles and count 2 for each number.
     */
    public static final Datatype<double[]> COMPLEX = complex(Primitive.DOUBLE);

    /** Two {@code float}s, on the terms of {@link #COMPLEX} ({@code MPI_C_FLOAT_COMPLEX}). */
    public static final Datatype<float[]> FLOAT_COMPLEX = complex(Primitive.FLOAT);

    /** How a multi-dimensional array is flattened. */
    public enum Order {
        /** The last index varies fastest, as in Java and C. */
        ROW_MAJOR,
        /** The first index varies fastest, as in Fortran. */
        COLUMN_MAJOR
    }

    final Primitive element;
    final TypeMap map;
    final boolean basic;
    final NumberKind numberKind;

    private Datatype(Primitive element, TypeMap map, boolean basic, NumberKind numberKind) {
        this.element = element;
        this.map = map;
        this.basic = basic;
        this.numberKind = numberKind;
    }

    private static <A> Datatype<A> basic(Primitive element) {
        return new Datatype<>(element, TypeMap.of(element), true, NumberKind.PLAIN);
    }

    private static <A> Datatype<A> complex(Primitive part) {
        return new Datatype<>(part, TypeMap.of(part).contiguous(2), false, NumberKind.COMPLEX);
    }

    private Datatype<A> derive(Supplier<TypeMap> derived) {
        return derive(element, numberKind, derived);
    }

    private static <A> Datatype<A> derive(Primitive element, NumberKind numberKind, Supplier<TypeMap> map) {
        try {
            return new Datatype<>(element, map.get(), false, numberKind);
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException("the datatype's size or extent does not fit in a long", e);
        }
    }

    /** The basic type of the array that holds such items. */
    @SuppressWarnings("unchecked")
    Datatype<A> elementType() {
        return (Datatype<A>)
                List.of(BYTE, BOOLEAN, CHAR, SHORT, INT, LONG, FLOAT, DOUBLE).get(element.ordinal());
    }

    /** {@code count} items in a row ({@code MPI_Type_contiguous}). */
    public Datatype<A> contiguous(long count) {
        return derive(() -> map.contiguous(count));
    }

    /** {@code count} blocks of items, whose starts are {@code stride} items apart ({@code MPI_Type_vector}). */
    public Datatype<A> vector(long count, long blockLength, long stride) {
        return derive(() -> map.contiguous(blockLength).repeat(count, map.bytesOf(stride)));
    }

    /** As {@link #vector}, with the stride in bytes ({@code MPI_Type_create_hvector}). */
    public Datatype<A> hvector(long count, long blockLength, long strideBytes) {
        return derive(() -> map.contiguous(blockLength).repeat(count, strideBytes));
    }

    /** Blocks of items with these lengths, at these offsets ({@code MPI_Type_indexed}). */
    public Datatype<A> indexed(long[] lengths, long[] offsets) {
        return derive(() ->
                TypeMap.blocks(lengths, Arrays.stream(offsets).map(map::bytesOf).toArray(), i -> map));
    }

    /** As {@link #indexed(long[], long[])}. */
    public Datatype<A> indexed(int[] lengths, int[] offsets) {
        return indexed(widen(lengths), widen(offsets));
    }

    /** As {@link #indexed(long[], long[])}, with the offsets in bytes ({@code MPI_Type_create_hindexed}). */
    public Datatype<A> hindexed(long[] lengths, long[] offsetsBytes) {
        return derive(() -> TypeMap.blocks(lengths, offsetsBytes, i -> map));
    }

    /** As {@link #hindexed(long[], long[])}. */
    public Datatype<A> hindexed(int[] lengths, int[] offsetsBytes) {
        return hindexed(widen(lengths), widen(offsetsBytes));
    }

    /**
     * A box of this {@code size} at {@code start}, in a row-major array of this {@code shape}
     * ({@code MPI_Type_create_subarray}). Its extent is the whole array's. A size may be 0.
     */
    public Datatype<A> subarray(long[] shape, long[] size, long[] start) {
        return subarray(shape, size, start, Order.ROW_MAJOR);
    }

    /** As {@link #subarray(long[], long[], long[])}, in either order. */
    public Datatype<A> subarray(long[] shape, long[] size, long[] start, Order order) {
        boolean rowMajor = requireNonNull(order, "order") == Order.ROW_MAJOR;
        return derive(() -> map.subarray(shape, size, start, rowMajor));
    }

    /** As {@link #subarray(long[], long[], long[])}. */
    public Datatype<A> subarray(int[] shape, int[] size, int[] start) {
        return subarray(shape, size, start, Order.ROW_MAJOR);
    }

    /** As {@link #subarray(long[], long[], long[], Order)}. */
    public Datatype<A> subarray(int[] shape, int[] size, int[] start, Order order) {
        return subarray(widen(shape), widen(size), widen(start), order);
    }

    /** The same data with other bounds, which set the distance from one item to the next ({@code MPI_Type_create_resized}). */
    public Datatype<A> resized(long lowerBoundBytes, long extentBytes) {
        return derive(() -> map.resized(lowerBoundBytes, extentBytes));
    }

    /**
     * Blocks of different types at byte offsets ({@code MPI_Type_create_struct}), for a {@code byte[]} or a
     * {@link ByteBuffer}. No padding is added: use {@link #resized} for that.
     */
    public static Datatype<byte[]> struct(long[] lengths, long[] offsetsBytes, Datatype<?>... types) {
        if (types.length != lengths.length) {
            throw new IllegalArgumentException(
                    "there are " + lengths.length + " lengths but " + types.length + " types");
        }
        NumberKind numberKind = IntStream.range(0, types.length)
                .filter(i -> lengths[i] > 0 && types[i].sizeBytes() > 0)
                .mapToObj(i -> types[i].numberKind)
                .reduce(NumberKind::beside)
                .orElse(NumberKind.PLAIN);
        return derive(Primitive.BYTE, numberKind, () -> TypeMap.blocks(lengths, offsetsBytes, i -> types[i].map));
    }

    /** As {@link #struct(long[], long[], Datatype...)}. */
    public static Datatype<byte[]> struct(int[] lengths, int[] offsetsBytes, Datatype<?>... types) {
        return struct(widen(lengths), widen(offsetsBytes), types);
    }

    /** As {@link #struct(long[], long[], Datatype...)}, of types that all lie in one kind of array, for that kind. */
    public static <A> Datatype<A> struct(long[] lengths, long[] offsetsBytes, List<Datatype<A>> types) {
        if (types.isEmpty()) {
            throw new IllegalArgumentException(
                    "a struct for an array needs at least one type, to tell the kind of array");
        }
        Datatype<byte[]> ofBytes = struct(lengths, offsetsBytes, types.toArray(Datatype<?>[]::new));
        return new Datatype<>(types.get(0).element, ofBytes.map, false, ofBytes.numberKind);
    }

    /** The bytes of data in one item, without gaps ({@code MPI_Type_size}). */
    public long sizeBytes() {
        return map.layout().size();
    }

    /** The distance from one item to the next ({@code MPI_Type_get_extent}). */
    public long extentBytes() {
        return map.extent();
    }

    /** Where the extent starts, from an item's origin. */
    public long lowerBoundBytes() {
        return map.lower();
    }

    /** The distance from an item's lowest byte of data to just past its highest ({@code MPI_Type_get_true_extent}). */
    public long trueExtentBytes() {
        return map.layout().high() - map.layout().low();
    }

    /** The lowest byte of data, from an item's origin. */
    public long trueLowerBoundBytes() {
        return map.layout().low();
    }

    @Override
    public String toString() {
        if (this == COMPLEX || this == FLOAT_COMPLEX) {
            return element + " complex";
        }
        return basic ? element.toString() : "derived(size " + sizeBytes() + " B, extent " + extentBytes() + " B)";
    }

    static long[] widen(int[] numbers) {
        long[] wide = new long[numbers.length];
        for (int i = 0; i < wide.length; i++) {
            wide[i] = numbers[i];
        }
        return wide;
    }
}
