package org.mpj.internal.datatype;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The blocks of a collective whose blocks differ in size or place. Immutable: it keeps the arrays that it is given. */
public final class BlockList extends Concatenation {
    /** One for each block, or one for all. */
    private final UserData[] sources;

    private final long[] offsets;
    private final long[] starts;
    private final Data data;

    /** Whether it is known not to overlap itself. Threads that race find the same. */
    private boolean disjoint;

    private BlockList(UserData[] sources, long[] offsets, long[] starts, @Nullable Data joined) {
        this.sources = sources;
        this.offsets = offsets;
        this.starts = starts;
        this.data = joined != null ? joined : this;
    }

    /** Blocks at these byte offsets of one buffer, each of whole items. {@code starts} is as {@link #starts()} has it. */
    public static BlockList cut(UserData whole, long[] offsets, long[] starts) {
        boolean backToBack = offsets.length > 0;
        for (int block = 1; block < offsets.length; block++) {
            backToBack &= offsets[block] - offsets[0] == starts[block];
        }
        Data joined = backToBack ? whole.range(offsets[0], starts[offsets.length]) : null;
        return new BlockList(new UserData[] {whole}, offsets, starts, joined);
    }

    /** Blocks that lie back to back from the start of a buffer. {@code starts} is as {@link #starts()} has it. */
    public static BlockList backToBack(UserData whole, long[] starts) {
        return cut(whole, Arrays.copyOf(starts, starts.length - 1), starts);
    }

    /** Blocks that lie anywhere. {@code joined} is all of them as one buffer, if they lie back to back in one. */
    public static BlockList of(List<UserData> blocks, @Nullable Data joined) {
        long[] sizes = new long[blocks.size()];
        for (int block = 0; block < sizes.length; block++) {
            sizes[block] = blocks.get(block).bytes();
        }
        return new BlockList(blocks.toArray(new UserData[0]), new long[sizes.length], startsOf(sizes), joined);
    }

    /** The {@link #starts()} of blocks of these sizes. */
    public static long[] startsOf(long[] sizes) {
        long[] starts = new long[sizes.length + 1];
        for (int block = 0; block < sizes.length; block++) {
            starts[block + 1] = Math.addExact(starts[block], sizes[block]);
        }
        return starts;
    }

    /** The blocks one after the other, in the fastest form. */
    public Data data() {
        return data;
    }

    /** Where each block starts in {@link #data()}, and then where the last ends. It must not be changed. */
    public long[] starts() {
        return starts;
    }

    @Override
    public int parts() {
        return offsets.length;
    }

    @Override
    public UserData source(int block) {
        return sources[sources.length == 1 ? 0 : block];
    }

    @Override
    public long offset(int block) {
        return offsets[block];
    }

    @Override
    public long start(int block) {
        return starts[block];
    }

    public long size(int block) {
        return starts[block + 1] - starts[block];
    }

    public UserData block(int block) {
        UserData source = source(block);
        return size(block) == source.bytes() ? source : source.range(offsets[block], size(block));
    }

    /** The index of a block's first byte of data in the array or buffer behind it, in elements. */
    public long arrayIndex(int block) {
        return block(block).low() / source(block).storage().element.bytes();
    }

    /** The {@link #data()}, to be received into. */
    @Override
    public Data writable() {
        for (UserData source : sources) {
            source.writable();
        }
        return data;
    }

    @Override
    public boolean mayOverlap(Data other) {
        if (sources.length == 1 && !sources[0].mayOverlap(other)) {
            return false;
        }
        if (isNested() || other.isNested()) {
            return RowAliasing.mayOverlap(userParts(), other.userParts());
        }
        for (int block = 0; block < offsets.length; block++) {
            if (block(block).mayOverlap(other)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean overlapsItself() {
        if (sources.length > 1 && isNested() && RowAliasing.anyRowIsReachedTwice(userParts())) {
            return SelfOverlap.isIn(userParts(), true);
        }
        disjoint = disjoint
                || (sources.length > 1 && data != this && !data.overlapsItself())
                || (sources.length == 1 && isAscending() && !sources[0].overlapsItself())
                || !SelfOverlap.isIn(userParts(), false);
        return !disjoint;
    }

    @Override
    public boolean isNested() {
        for (UserData source : sources) {
            if (source.isNested()) {
                return true;
            }
        }
        return false;
    }

    @Override
    List<UserData> userParts() {
        return IntStream.range(0, offsets.length).mapToObj(this::block).toList();
    }

    private boolean isAscending() {
        boolean ascending = true;
        for (int block = 1; block < offsets.length; block++) {
            ascending &= offsets[block] >= offsets[block - 1] + size(block - 1);
        }
        return ascending;
    }

    @Override
    public boolean contains(Data part, long at) {
        if (part.bytes() == 0 || at >= bytes()) {
            return false;
        }
        int block = partAt(at);
        return at + part.bytes() <= starts[block + 1] && source(block).contains(part, inSource(block, at));
    }
}
