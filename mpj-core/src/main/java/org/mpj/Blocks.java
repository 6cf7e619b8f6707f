package org.mpj;

import java.nio.ReadOnlyBufferException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Concatenation;
import org.mpj.internal.datatype.Data;

/**
 * One {@link Buf} for each rank: the argument of the collectives whose blocks differ in size, place or type (MPI's "v"
 * and "w" forms). Immutable. Cut one buffer with {@link Buf#blocks(int...)}, or list separate ones with {@link #of}.
 *
 * @param <A> the array type of the elements
 */
public final class Blocks<A> {
    /** The packed size of each block. */
    final long[] bytes;
    /** The blocks, one after the other. */
    final Data data;

    private final IntFunction<Buf<A>> parts;
    private final boolean readOnly;

    private Blocks(IntFunction<Buf<A>> parts, long[] bytes, Data data, boolean readOnly) {
        this.parts = parts;
        this.bytes = bytes;
        this.data = data;
        this.readOnly = readOnly;
    }

    /** Blocks that may lie in different arrays, and have different types ({@code MPI_Alltoallw}). */
    @SuppressWarnings("unchecked") // a Buf takes no A in
    public static <A> Blocks<A> of(List<? extends Buf<? extends A>> parts) {
        List<Buf<A>> bufs = (List<Buf<A>>) List.copyOf(parts);
        long[] bytes = new long[bufs.size()];
        boolean readOnly = false;
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = bufs.get(i).sizeBytes();
            readOnly |= bufs.get(i).storage.readOnly();
        }
        return new Blocks<>(bufs::get, bytes, inARow(bufs), readOnly);
    }

    /** Most blocks lie back to back, and are then as fast as one buffer. */
    private static <A> Data inARow(List<Buf<A>> bufs) {
        Buf<A> whole = bufs.isEmpty() ? null : bufs.get(0);
        for (int i = 1; i < bufs.size() && whole != null; i++) {
            whole = whole.joinedWith(bufs.get(i));
        }
        return whole != null
                ? whole.data
                : new Concatenation(bufs.stream()
                        .map(buf -> new Concatenation.Part(buf.data, 0, buf.sizeBytes()))
                        .toList());
    }

    /** Keeps the arrays. Without offsets, the blocks lie back to back. */
    static <A> Blocks<A> cut(Buf<A> whole, long[] counts, long @Nullable [] givenOffsets) {
        long[] offsets = givenOffsets == null ? new long[counts.length] : givenOffsets;
        if (offsets.length != counts.length) {
            throw new IllegalArgumentException(
                    "there are " + counts.length + " counts but " + offsets.length + " offsets");
        }
        long[] bytes = new long[counts.length];
        boolean backToBack = true;
        long end = offsets.length == 0 ? 0 : offsets[0];
        for (int i = 0; i < counts.length; i++) {
            if (givenOffsets == null) {
                offsets[i] = end;
            }
            if (counts[i] < 0 || offsets[i] < 0 || counts[i] > whole.count() - offsets[i]) {
                throw new IndexOutOfBoundsException("block " + i + " has " + counts[i] + " items from " + offsets[i]
                        + ", but the buffer has " + whole.count());
            }
            backToBack &= offsets[i] == end;
            end = offsets[i] + counts[i];
            bytes[i] = counts[i] * whole.type().sizeBytes();
        }
        IntFunction<Buf<A>> parts = i -> whole.slice(offsets[i], counts[i]);
        if (backToBack && counts.length > 0) {
            return new Blocks<>(parts, bytes, whole.slice(offsets[0], end - offsets[0]).data, whole.storage.readOnly());
        }
        return of(IntStream.range(0, counts.length).mapToObj(parts).toList());
    }

    /** The number of blocks. */
    public int size() {
        return bytes.length;
    }

    /** One rank's block. */
    public Buf<A> get(int peer) {
        return parts.apply(Objects.checkIndex(peer, size()));
    }

    /** The number of items in one rank's block. They are array elements only if its type is basic, as from an allocating collective. */
    public long count(int peer) {
        return get(peer).count();
    }

    /** The index at which one rank's block starts, in the {@link #array()} or NIO buffer behind it. It counts elements, never items. */
    public long offset(int peer) {
        Buf<A> block = get(peer);
        return block.origin / block.storage.element().bytes();
    }

    /**
     * The one array that all blocks lie in, as those from the allocating collectives do.
     *
     * @throws IllegalStateException if there is no such array
     */
    public A array() {
        A array = size() == 0 ? null : get(0).array();
        if (array == null
                || IntStream.range(1, size()).anyMatch(peer -> get(peer).array() != array)) {
            throw new IllegalStateException("the blocks do not lie in one array");
        }
        return array;
    }

    @Override
    public String toString() {
        return IntStream.range(0, size())
                .mapToObj(peer -> Long.toString(count(peer)))
                .collect(Collectors.joining(", ", "Blocks(", ")"));
    }

    Data writable() {
        if (readOnly) {
            throw new ReadOnlyBufferException();
        }
        return data;
    }

    /** Where a block starts in {@link #data}. */
    long packedOffset(int peer) {
        return Arrays.stream(bytes, 0, peer).sum();
    }
}
