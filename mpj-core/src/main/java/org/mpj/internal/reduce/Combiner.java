package org.mpj.internal.reduce;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.datatype.Storage;

/**
 * Applies a reduction a few kilobytes at a time, through two small arrays that stay in the cache. That gives the kernel
 * whole items in its own layout, whatever the layouts of the operands and wherever frames are cut.
 *
 * <p>As {@link Data}, it is the place where a message is received in order to be reduced as it arrives. It must then be
 * written from start to end.
 */
public final class Combiner extends Data {
    private static final int STAGING_BYTES = 8 << 10;

    private final Reduction reduction;
    private final Object leftArray;
    private final Object rightArray;
    private final Data left;
    private final Data right;
    private final int originIndex;
    private final long chunkBytes;

    private Data mine = EMPTY;
    private long mineAt;
    private Data result = EMPTY;
    private long resultAt;
    private long total;
    private boolean incomingIsLeft;
    private long staged;
    private @Nullable Throwable thrown;

    /** Makes one for operands of up to {@code maxBytes}. */
    public Combiner(Reduction reduction, long maxBytes) {
        Layout item = reduction.item();
        long extent = reduction.extent();
        boolean apart = extent >= item.high() - item.low();
        long items = apart ? Math.max(1, Math.min(STAGING_BYTES / extent, maxBytes / item.size())) : 1;
        Layout chunk = item.repeat(items, extent);
        long origin = Math.max(0, -chunk.low());
        long end = Math.max(chunk.high(), apart ? items * extent : 0);
        Primitive element = reduction.element();
        int length = Math.toIntExact((origin + end) / element.bytes());
        this.reduction = reduction;
        this.leftArray = element.newArray(length);
        this.rightArray = element.newArray(length);
        this.left = Data.of(Storage.ofArray(element, leftArray), origin, chunk);
        this.right = Data.of(Storage.ofArray(element, rightArray), origin, chunk);
        this.originIndex = (int) (origin / element.bytes());
        this.chunkBytes = chunk.size();
    }

    @SuppressWarnings("ReferenceEquality") // a quick test: an equal reduction only costs a new combiner
    public boolean serves(Reduction other) {
        return reduction == other;
    }

    /** Prepares {@code result = incoming op mine}, or the other way round. The result may be {@code mine} itself. */
    public Combiner aim(Data mine, long mineAt, Data result, long resultAt, long bytes, boolean incomingIsLeft) {
        this.mine = mine;
        this.mineAt = mineAt;
        this.result = result;
        this.resultAt = resultAt;
        this.total = bytes;
        this.incomingIsLeft = incomingIsLeft;
        staged = 0;
        thrown = null;
        return this;
    }

    @Override
    public void write(long at, ByteBuffer in, int index, int bytes) {
        Data staging = incomingIsLeft ? left : right;
        for (int done = 0, step; done < bytes; done += step) {
            step = (int) Math.min(bytes - done, chunkBytes - staged);
            staging.write(staged, in, index + done, step);
            staged += step;
            long end = at + done + step;
            if (staged == chunkBytes || end == total) {
                combine(end - staged, staged);
                staged = 0;
            }
        }
    }

    private void combine(long at, long bytes) {
        if (thrown != null) {
            return;
        }
        mine.copyTo(mineAt + at, incomingIsLeft ? right : left, 0, bytes);
        try {
            int items = (int) bytes / (int) reduction.item().size();
            reduction.kernel().combine(leftArray, rightArray, originIndex, items);
        } catch (Throwable e) { // the user's code, in the middle of the engine
            thrown = e;
            return;
        }
        right.copyTo(0, result, resultAt + at, bytes);
        if (at + bytes == total) {
            mine = EMPTY;
            result = EMPTY;
        }
    }

    /** What the kernel threw, if anything. */
    public @Nullable Throwable thrown() {
        return thrown;
    }

    @Override
    public long bytes() {
        return total;
    }

    @Override
    public void read(long at, ByteBuffer out, int index, int bytes) {
        throw new UnsupportedOperationException("a combiner can only be written");
    }

    @Override
    public long signature(long at, long bytes) {
        Layout item = reduction.item();
        Primitive uniform = item.uniformType();
        return uniform != null
                ? Signature.of(uniform)
                : item.repeat(total / item.size(), item.size()).signature(at, bytes);
    }
}
