package org.mpj.compat.mpijava;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;

/**
 * An mpiJava datatype: a layout of elements of one kind, with every distance in elements.
 *
 * @param layout with the same bounds, in bytes
 */
public record ElementMap(BaseType base, org.mpj.Datatype<Object> layout, Bound lower, Bound upper) {
    /** One end of the extent. A bound that a marker has set has priority over one from data, and that over {@link #NONE}. */
    public record Bound(long at, int priority) {
        static final Bound NONE = new Bound(0, 0);
        private static final int DATA = 1;
        private static final int MARKER = 2;

        Bound plus(long elements) {
            return priority == 0 ? this : new Bound(at + elements, priority);
        }

        Bound or(Bound other, LongBinaryOperator outer) {
            return priority == other.priority
                    ? new Bound(outer.applyAsLong(at, other.at), priority)
                    : priority > other.priority ? this : other;
        }
    }

    public static ElementMap of(BaseType base) {
        return new ElementMap(base, base.type, new Bound(0, Bound.DATA), new Bound(1, Bound.DATA));
    }

    /** {@code MPI.LB}, {@code MPI.UB}, or with neither a type of nothing. */
    public static ElementMap marker(boolean lower, boolean upper) {
        int other = lower || upper ? Bound.DATA : 0;
        return bounded(
                BaseType.NONE,
                BaseType.NONE.type.contiguous(0),
                new Bound(0, lower ? Bound.MARKER : other),
                new Bound(0, upper ? Bound.MARKER : other));
    }

    private static ElementMap bounded(BaseType base, org.mpj.Datatype<Object> layout, Bound lower, Bound upper) {
        return new ElementMap(
                base, layout.resized(lower.at * base.bytes, (upper.at - lower.at) * base.bytes), lower, upper);
    }

    public long extent() {
        return upper.at - lower.at;
    }

    /** The number of elements in one item. */
    public long size() {
        return layout.sizeBytes() / base.bytes;
    }

    /** So many items, {@code stride} elements apart. */
    public ElementMap repeat(int count, long stride) {
        long last = (count - 1L) * stride;
        return bounded(
                base,
                layout.hvector(count, 1, stride * base.bytes),
                count == 0 ? Bound.NONE : lower.plus(Math.min(0, last)),
                count == 0 ? Bound.NONE : upper.plus(Math.max(0, last)));
    }

    /** Block i is {@code lengths[i]} items of its map, from {@code starts[i]} elements on. */
    public static ElementMap blocks(int[] lengths, long[] starts, List<ElementMap> maps) {
        List<BaseType> bases = maps.stream()
                .map(ElementMap::base)
                .filter(base -> base != BaseType.NONE)
                .distinct()
                .toList();
        if (bases.size() > 1) {
            throw new IllegalArgumentException("the parts of a datatype must be of one kind, but they are of " + bases);
        }
        BaseType base = bases.isEmpty() ? BaseType.NONE : bases.get(0);
        Bound lower = Bound.NONE;
        Bound upper = Bound.NONE;
        List<org.mpj.Datatype<Object>> parts = new ArrayList<>(List.of(base.type.contiguous(0)));
        for (int i = 0; i < lengths.length; i++) {
            ElementMap block = maps.get(i).repeat(lengths[i], maps.get(i).extent());
            lower = lower.or(block.lower.plus(starts[i]), Math::min);
            upper = upper.or(block.upper.plus(starts[i]), Math::max);
            parts.add(block.layout);
        }
        long[] offsets = LongStream.concat(
                        LongStream.of(0), LongStream.of(starts).limit(lengths.length))
                .map(start -> start * base.bytes)
                .toArray();
        return bounded(
                base,
                org.mpj.Datatype.struct(LongStream.of(offsets).map(any -> 1).toArray(), offsets, parts),
                lower,
                upper);
    }

    public boolean holdsObjects() {
        return base == BaseType.OBJECT;
    }

    /** The items from an element of an array on. Where they hold nothing, the array may be null. */
    public Buf<Object> view(@Nullable Object array, long offset, long count) {
        if (count == 0 || layout.sizeBytes() == 0) {
            return Buf.of(new byte[0]).as(layout, 0);
        }
        if (array == null) {
            throw base.misfit(null);
        }
        Buf<?> all = base.view(array);
        try {
            return place(all, offset, count);
        } catch (IndexOutOfBoundsException e) {
            throw new IllegalArgumentException(
                    "an array of " + all.count() + " elements has no room for " + count * size() + ", which span "
                            + count * extent() + " from the offset " + offset
                            + "; in a collective, a count is that of one rank's block",
                    e);
        }
    }

    @SuppressWarnings("unchecked")
    private Buf<Object> place(Buf<?> all, long offset, long count) {
        if (layout == base.type) {
            return (Buf<Object>) all.slice(offset, count);
        }
        return layout.trueLowerBoundBytes() >= 0 && extent() >= 0
                ? all.from(offset).as(layout, count)
                : all.asOne(layout.hindexed(new long[] {count}, new long[] {offset * base.bytes}));
    }

    /** How many of so many items the array has room for. A program may name more than its message can fill. */
    public long fitting(@Nullable Object array, long offset, long count) {
        if (array == null
                || extent() <= 0
                || !(array instanceof ByteBuffer || array.getClass().isArray())) {
            return array == null ? 0 : count;
        }
        long spare = (array instanceof ByteBuffer bytes ? bytes.capacity() : Array.getLength(array))
                - offset
                - (layout.trueLowerBoundBytes() + layout.trueExtentBytes()) / base.bytes;
        return Math.min(count, spare < 0 ? 0 : spare / extent() + 1);
    }

    /** The objects that the items cover, in an array of the same type. */
    public Object[] pick(@Nullable Object array, long offset, long count) {
        int[] slots = slots(array, offset, count);
        Object[] from = slots.length == 0 ? new Object[0] : (Object[]) requireNonNull(array);
        Object[] picked = (Object[]) Array.newInstance(from.getClass().getComponentType(), slots.length);
        Arrays.setAll(picked, i -> from[slots[i]]);
        return picked;
    }

    /** Replaces the objects that the items cover, or the first of them. */
    public void put(Object[] objects, @Nullable Object array, long offset, long count) {
        int[] slots = slots(array, offset, fitting(array, offset, count));
        if (objects.length > slots.length) {
            throw new IllegalArgumentException(
                    "the message holds " + objects.length + " objects but the buffer holds " + slots.length);
        }
        for (int i = 0; i < objects.length; i++) {
            Object[] target = (Object[]) requireNonNull(array);
            if (objects[i] != null && !target.getClass().getComponentType().isInstance(objects[i])) {
                throw new IllegalArgumentException("the message holds objects of the type "
                        + objects[i].getClass().getSimpleName() + ", but the buffer's type is "
                        + target.getClass().getSimpleName());
            }
            target[slots[i]] = objects[i];
        }
    }

    private int[] slots(@Nullable Object array, long offset, long count) {
        if (count == 0) {
            return new int[0];
        }
        if (!(array instanceof Object[] objects)) {
            throw base.misfit(array);
        }
        if (layout == base.type) {
            return IntStream.range(
                            (int) Objects.checkFromIndexSize(offset, count, objects.length), (int) (offset + count))
                    .toArray();
        }
        int[] slots = new int[Math.toIntExact(count * size())];
        Buf.of(slots)
                .unpack(ByteBuffer.wrap(
                        place(Buf.of(IntStream.range(0, objects.length).toArray()), offset, count)
                                .pack()));
        return slots;
    }

    /** The data as it is now, with its type. */
    public Buf<?> copy(Buf<?> data) {
        return Buf.of(data.pack()).asAll(base.type);
    }
}
