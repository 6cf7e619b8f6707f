package org.mpj;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.AllocatingCollectives;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.UserData;

/**
 * One {@link Buf} for each rank: the argument of the collectives whose blocks differ in size, place or type (MPI's "v"
 * and "w" forms). Immutable. Cut one buffer with {@link Buf#blocks(int...)}, or list separate ones with {@link #of}.
 *
 * @param <A> the array type of the elements
 */
public final class Blocks<A> {
    final BlockList list;

    /** The buffer that the blocks are cut from; or null, if they are listed. */
    private final @Nullable Buf<A> whole;

    private final List<Buf<A>> listed;

    private Blocks(BlockList list, @Nullable Buf<A> whole, List<Buf<A>> listed) {
        this.list = list;
        this.whole = whole;
        this.listed = listed;
    }

    /** Blocks that may lie in different arrays, and have different types ({@code MPI_Alltoallw}). */
    @SuppressWarnings("unchecked") // a Buf takes no A in
    public static <A> Blocks<A> of(List<? extends Buf<? extends A>> parts) {
        List<Buf<A>> bufs = (List<Buf<A>>) List.copyOf(parts);
        List<UserData> blocks = new ArrayList<>(bufs.size());
        // Most blocks lie back to back, and are then as fast as one buffer.
        Buf<A> joined = null;
        for (Buf<A> buf : bufs) {
            joined = blocks.isEmpty() ? buf : joined == null ? null : joined.joinedWith(buf);
            blocks.add(buf.data);
        }
        return new Blocks<>(BlockList.of(blocks, Buf.dataOf(joined)), null, bufs);
    }

    /** Takes over the arrays. Without offsets, the blocks lie back to back. */
    static <A> Blocks<A> cut(Buf<A> whole, long[] counts, long @Nullable [] givenOffsets) {
        long[] offsets = givenOffsets == null ? new long[counts.length] : givenOffsets;
        if (offsets.length != counts.length) {
            throw new IllegalArgumentException(
                    "there are " + counts.length + " counts but " + offsets.length + " offsets");
        }
        long itemBytes = whole.type().sizeBytes();
        long[] starts = new long[counts.length + 1];
        long end = 0;
        for (int i = 0; i < counts.length; i++) {
            long offset = givenOffsets == null ? end : offsets[i];
            if ((counts[i] | offset) < 0 || counts[i] > whole.count() - offset) {
                throw new IndexOutOfBoundsException("block " + i + " has " + counts[i] + " items from " + offset
                        + ", but the buffer has " + whole.count());
            }
            end = offset + counts[i];
            offsets[i] = offset * itemBytes;
            starts[i + 1] = Math.addExact(starts[i], counts[i] * itemBytes);
        }
        if (itemBytes == 0) { // then bytes cannot tell the counts
            return of(LongStream.of(counts)
                    .mapToObj(count -> whole.slice(0, count))
                    .toList());
        }
        return new Blocks<>(BlockList.cut(whole.data, offsets, starts), whole, List.of());
    }

    /** The result of an allocating collective. */
    static <A> Blocks<A> allocated(AllocatingCollectives.Result result, Datatype<A> type) {
        long[] starts = result.starts();
        Buf<A> whole = Buf.ofArray(
                type.elementType(), result.array(), (int) (starts[starts.length - 1] >> type.element.shift));
        return new Blocks<>(BlockList.backToBack(whole.data, starts), whole, List.of());
    }

    /** The number of blocks. */
    public int size() {
        return list.parts();
    }

    /** One rank's block. */
    public Buf<A> get(int peer) {
        Objects.checkIndex(peer, size());
        if (whole == null) {
            return listed.get(peer);
        }
        long itemBytes = whole.type().sizeBytes();
        return whole.slice(list.offset(peer) / itemBytes, list.size(peer) / itemBytes);
    }

    /**
     * The number of items in one rank's block. In the result of a collective that allocates, an item is one array
     * element.
     */
    public long count(int peer) {
        return get(peer).count();
    }

    /** The index at which one rank's block starts, in the {@link #array()} or NIO buffer behind it. It counts elements, never items. */
    public long offset(int peer) {
        Buf<A> block = get(peer);
        return block.origin / block.data.storage().element().bytes();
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

    /** As {@link Buf#dataOf}. */
    static @Nullable Data dataOf(@Nullable Blocks<?> blocks) {
        return blocks == null ? null : blocks.list;
    }
}
