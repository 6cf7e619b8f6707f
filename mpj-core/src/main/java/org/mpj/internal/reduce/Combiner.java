package org.mpj.internal.reduce;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Staging;
import org.mpj.internal.datatype.Storage;
import org.mpj.internal.datatype.WireBuffer;

/**
 * Applies a reduction a few kilobytes at a time, through two small arrays that stay in the cache. That gives the kernel
 * whole items in its own layout, whatever the layouts of the operands and wherever frames are cut.
 *
 * <p>As {@link Data}, it is the place where a message is received in order to be reduced as it arrives. It must then be
 * written from start to end.
 */
public final class Combiner extends Data {
    private static final int STAGING_BYTES = 8 << 10;

    private final Staging staging = new Staging();
    private final Object leftArray;
    private final Object rightArray;
    private final Data left;
    private final Data right;
    private final int originIndex;
    private final long chunkBytes;
    private final Layout item;
    private final long extent;

    /** The longest operands that it is worth keeping for. */
    private final long maxBytes;

    private Reduction.@Nullable Kernel kernel;
    private Data mine = ArrayData.EMPTY;
    private long mineAt;
    private Data result = ArrayData.EMPTY;
    private long resultAt;
    private long total;
    private boolean incomingIsLeft;
    private long staged;
    private @Nullable Throwable thrown;

    /** Makes one for operands of up to {@code maxBytes}. */
    public Combiner(Reduction reduction, long maxBytes) {
        this.item = reduction.item();
        this.extent = reduction.extent();
        boolean apart = extent >= item.high() - item.low();
        long items = apart ? Math.max(1, Math.min(STAGING_BYTES / extent, maxBytes / item.size())) : 1;
        Layout chunk = item.repeat(items, extent);
        long origin = Math.max(0, -chunk.low());
        long end = Math.max(chunk.high(), apart ? items * extent : 0);
        Primitive element = reduction.element();
        int length = Math.toIntExact((origin + end) / element.bytes());
        this.leftArray = element.newArray(length);
        this.rightArray = element.newArray(length);
        this.left = Data.of(Storage.ofArray(element, leftArray), origin, item, extent, items);
        this.right = Data.of(Storage.ofArray(element, rightArray), origin, item, extent, items);
        this.originIndex = (int) (origin / element.bytes());
        this.chunkBytes = chunk.size();
        this.maxBytes = apart && items < STAGING_BYTES / extent ? maxBytes : Long.MAX_VALUE;
    }

    /** Whether it suits a reduction of so many bytes, on the same type of array. */
    public boolean serves(Reduction next, long bytes) {
        return bytes <= maxBytes && next.item() == item && next.extent() == extent;
    }

    /** Prepares {@code result = incoming op mine}, or the other way round. The result may be {@code mine} itself. */
    public Combiner prepare(
            Reduction reduction,
            Data mine,
            long mineAt,
            Data result,
            long resultAt,
            long bytes,
            boolean incomingIsLeft) {
        this.kernel = reduction.kernel();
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
    public void unpack(long at, WireBuffer in, int index, int bytes) {
        assert thrown != null || (at - staged) % chunkBytes == 0 : "it is written from start to end";
        Data incoming = incomingIsLeft ? left : right;
        for (int done = 0, step; done < bytes && thrown == null; done += step) {
            step = (int) Math.min(bytes - done, chunkBytes - staged);
            incoming.unpack(staged, in, index + done, step);
            staged += step;
            long end = at + done + step;
            if (staged == chunkBytes || end == total) {
                mine.copyTo(mineAt + end - staged, incomingIsLeft ? right : left, 0, staged, staging);
                try {
                    int items = (int) staged / (int) item.size();
                    requireNonNull(kernel).combine(leftArray, rightArray, originIndex, items);
                } catch (Throwable e) { // the user's code, in the middle of the engine
                    thrown = e;
                    break;
                }
                right.copyTo(0, result, resultAt + end - staged, staged, staging);
                staged = 0;
            }
        }
        if (at + bytes == total) { // the combiner outlives the call, so it lets go of the program's objects
            mine = ArrayData.EMPTY;
            result = ArrayData.EMPTY;
            kernel = null;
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
    public void pack(long at, WireBuffer out, int index, int bytes) {
        throw new UnsupportedOperationException("a combiner can only be written");
    }

    @Override
    public long signature(long at, long bytes) {
        return item.signatureOfRepeats(at, bytes);
    }
}
