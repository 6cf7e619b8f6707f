package org.mpj.internal.datatype;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Layouts one after the other. */
final class Sequence extends Layout {
    /** A sequence this short dissolves into its parent, which keeps the tree shallow however deeply types nest. */
    private static final int FEW_PARTS = 256;

    private final Layout[] parts;
    private final Partition partition;
    final long offset;
    /** Computed when first asked for. Threads that race compute the same immutable value. */
    private @Nullable TypeSequence whole;

    private Sequence(Layout[] parts, Partition partition, long offset, long low, long high, long types, long bits) {
        super(partition.total(), low, high, types, bits);
        this.parts = parts;
        this.partition = partition;
        this.offset = offset;
    }

    static Layout of(List<Layout> given) {
        List<Layout> parts = new ArrayList<>();
        for (Layout part : given) {
            if (part instanceof Sequence inner && inner.parts.length <= FEW_PARTS) {
                for (Layout piece : inner.parts) {
                    append(parts, inner.offset == 0 ? piece : piece.shift(inner.offset));
                }
            } else if (part.size > 0) {
                append(parts, part);
            }
        }
        if (parts.size() < 2) {
            return parts.isEmpty() ? Run.EMPTY : parts.get(0);
        }
        long low = Long.MAX_VALUE;
        long high = Long.MIN_VALUE;
        long types = 0;
        long offsetBits = 0;
        for (Layout part : parts) {
            low = Math.min(low, part.low);
            high = Math.max(high, part.high);
            types |= part.types;
            offsetBits |= part.offsetBits;
        }
        Partition partition = new Partition(parts.size(), i -> parts.get(i).size);
        return new Sequence(parts.toArray(new Layout[0]), partition, 0, low, high, types, offsetBits);
    }

    private static void append(List<Layout> parts, Layout next) {
        int last = parts.size() - 1;
        if (last >= 0
                && parts.get(last) instanceof Run before
                && next instanceof Run run
                && before.type == run.type
                && before.high == run.low) {
            parts.set(last, new Run(run.type, before.low, Math.addExact(before.size, run.size)));
        } else {
            parts.add(next);
        }
    }

    @Override
    public Layout shift(long bytes) {
        return new Sequence(
                parts,
                partition,
                Math.addExact(offset, bytes),
                Math.addExact(low, bytes),
                Math.addExact(high, bytes),
                types,
                offsetBits | bytes);
    }

    /** From an origin of their own. */
    List<Layout> parts() {
        return Arrays.asList(parts);
    }

    boolean anyPart(BiPredicate<Layout, Long> test) {
        return Arrays.stream(parts).anyMatch(part -> test.test(part, offset));
    }

    @Override
    Layout properSlice(long from, long bytes) {
        List<Layout> slices = new ArrayList<>();
        long end = from + bytes;
        for (int i = partition.indexOf(from); partition.start(i) < end; i++) {
            slices.add(parts[i].slice(partition.skipped(i, from), partition.shared(i, from, end)));
        }
        return of(slices).shift(offset);
    }

    @Override
    public boolean isAscending() {
        for (int i = 0; i < parts.length; i++) {
            if (!parts[i].isAscending() || (i > 0 && parts[i - 1].high > parts[i].low)) {
                return false;
            }
        }
        return true;
    }

    @Override
    TypeSequence typeSequence(long from, long bytes) {
        TypeSequence sequence = whole;
        if (bytes == size && sequence != null) {
            return sequence;
        }
        sequence = TypeSequence.EMPTY;
        long end = from + bytes;
        for (int i = partition.indexOf(from); partition.start(i) < end; i++) {
            sequence = sequence.then(parts[i].typeSequence(partition.skipped(i, from), partition.shared(i, from, end)));
        }
        if (bytes == size) {
            whole = sequence;
        }
        return sequence;
    }

    @Override
    void walk(long origin, long from, long bytes, Visitor visitor, WireBuffer packed, int index) {
        long end = from + bytes;
        for (int i = partition.indexOf(from); partition.start(i) < end; i++) {
            int next = index + (int) Math.max(0, partition.start(i) - from);
            parts[i].walk(
                    origin + offset, partition.skipped(i, from), partition.shared(i, from, end), visitor, packed, next);
        }
    }
}
