package org.mpj.internal.datatype;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which bytes a datatype covers, relative to an origin, and in what order: a tree of runs, repeats and sequences.
 * Immutable. The factories merge whatever is contiguous, so that it moves as one bulk copy, and throw
 * {@link ArithmeticException} if a number overflows.
 */
public abstract sealed class Layout permits Run, Repeat, Sequence {

    final long size;
    final long low;
    final long high;
    /** One bit for each basic type that occurs, as in a {@link Signature}. */
    final long types;
    /** The bits of every offset and stride, or-ed together. */
    final long offsetBits;

    /** Computed when first asked for, if the types are mixed. */
    private volatile long wholeSignature;

    Layout(long size, long low, long high, long types, long offsetBits) {
        if (high - low < 0) {
            throw new ArithmeticException("long overflow");
        }
        this.size = size;
        this.low = low;
        this.high = high;
        this.types = types;
        this.offsetBits = offsetBits;
    }

    /** One value at the origin. It is the same object each time. */
    public static Layout of(Primitive type) {
        return Run.SINGLE[type.ordinal()];
    }

    /** {@code count} values side by side, from the origin on. */
    public static Layout of(Primitive type, long count) {
        return of(type).repeat(count, type.bytes());
    }

    /** The parts, one after the other, all from one origin. */
    public static Layout sequence(List<Layout> parts) {
        return Sequence.of(parts);
    }

    /** {@code count} copies, each {@code stride} bytes after the one before. */
    public final Layout repeat(long count, long stride) {
        if (count == 0 || size == 0) {
            return Run.EMPTY;
        }
        if (count == 1) {
            return this;
        }
        if (this instanceof Run run && stride == size) {
            return new Run(run.type, low, Math.multiplyExact(count, size));
        }
        if (this instanceof Repeat inner && inner.continuesAt(stride)) {
            return new Repeat(inner.item, Math.multiplyExact(count, inner.count), inner.stride, inner.offset);
        }
        return new Repeat(this, count, stride, 0);
    }

    /** The same, {@code bytes} further from the origin. */
    public abstract Layout shift(long bytes);

    /** The part that holds a range of the packed data. The range cuts no value. */
    public final Layout slice(long from, long bytes) {
        return bytes == 0 ? Run.EMPTY : bytes == size ? this : properSlice(from, bytes);
    }

    /** Where the value starts that holds a byte of the packed data. */
    public final long startOfValue(long at) {
        long[] start = {at};
        walk(
                0,
                at,
                1,
                new Visitor() {
                    @Override
                    public void run(Primitive type, long address, long from, long bytes, WireBuffer packed, int index) {
                        start[0] -= from % type.bytes();
                    }

                    @Override
                    public void runs(Run each, long address, long stride, long count, WireBuffer packed, int index) {}
                },
                WireBuffer.EMPTY,
                0);
        return start[0];
    }

    /** Whether it is values of one type, side by side. */
    public final boolean isContiguous() {
        return this instanceof Run;
    }

    /** Whether it covers some byte twice. */
    public final boolean overlapsItself() {
        return !isAscending() && SelfOverlap.isWithin(List.of(this));
    }

    /** As {@link #slice}, for a range that is neither empty nor the whole. */
    abstract Layout properSlice(long from, long bytes);

    /** The length of the packed data. */
    public final long size() {
        return size;
    }

    /** The lowest byte that is covered. */
    public final long low() {
        return low;
    }

    /** The byte after the highest that is covered. */
    public final long high() {
        return high;
    }

    /** The basic types that occur. */
    public final List<Primitive> primitives() {
        return Arrays.stream(Primitive.values())
                .filter(type -> (types & Signature.of(type)) != 0)
                .toList();
    }

    /** The only basic type that occurs, or null if there are several. */
    public final @Nullable Primitive uniformType() {
        return Signature.uniformType(types);
    }

    /** Whether every value starts at a multiple of this type's size, as it must in an array of that type. */
    public final boolean isAlignedTo(Primitive type) {
        return (offsetBits & (type.bytes() - 1)) == 0;
    }

    /** Whether each value lies after the one before it. */
    public abstract boolean isAscending();

    /** Takes {@code count} pieces of memory, {@code stride} bytes apart. */
    public interface Stretches {
        void take(long start, long bytesEach, long stride, long count);
    }

    /** Tells where a range of the packed data lies, in order. */
    public final void forEachStretch(long from, long bytes, Stretches stretches) {
        if (bytes == 0) {
            return;
        }
        walk(
                0,
                from,
                bytes,
                new Visitor() {
                    @Override
                    public void run(
                            Primitive type, long start, long skipped, long length, WireBuffer packed, int index) {
                        stretches.take(start + skipped, length, 0, 1);
                    }

                    @Override
                    public void runs(Run each, long start, long stride, long count, WireBuffer packed, int index) {
                        stretches.take(start, each.size, stride, count);
                    }
                },
                WireBuffer.EMPTY,
                0);
    }

    /** The signature of a range of the packed data. */
    public final long signature(long from, long bytes) {
        if (bytes == 0) {
            return Signature.BYTES;
        }
        if (Long.bitCount(types) == 1) {
            return types;
        }
        if (bytes < size) {
            return typeSequence(from, bytes).signature();
        }
        if (wholeSignature == 0) {
            wholeSignature = typeSequence(0, size).signature();
        }
        return wholeSignature;
    }

    /** The signature of a range of as many copies of this layout as that takes. */
    public final long signatureOfRepeats(long from, long bytes) {
        return Long.bitCount(types) == 1
                ? types
                : repeat((from + bytes + size - 1) / size, size).signature(from, bytes);
    }

    /** The types of the values that a range of the packed data touches. The range is not empty. */
    abstract TypeSequence typeSequence(long from, long bytes);

    /** Visits the memory behind a range of the packed data, in order. The range is not empty, and lies in {@code packed} at {@code index}. */
    abstract void walk(long origin, long from, long bytes, Visitor visitor, WireBuffer packed, int index);

    interface Visitor {
        /** Visits the bytes from {@code from} on of the run of values at {@code start}. */
        void run(Primitive type, long start, long from, long bytes, WireBuffer packed, int index);

        /** Visits {@code count} whole runs, {@code stride} bytes apart. */
        void runs(Run each, long start, long stride, long count, WireBuffer packed, int index);
    }
}
