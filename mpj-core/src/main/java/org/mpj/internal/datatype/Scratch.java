package org.mpj.internal.datatype;

import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/**
 * The library's own memory for packed data, of any length. It takes in data of any type, and can remember the types, so
 * that a rank further on can still check them.
 */
public final class Scratch extends Data {
    private static final int PAGE_SHIFT = 28;
    private static final int PAGE_BYTES = 1 << PAGE_SHIFT;

    private final WireBuffer[] pages;
    private final long size;
    private long signature = Signature.BYTES;
    private @Nullable SoftReference<Scratch> softReference;

    public Scratch(long size) {
        this.size = size;
        pages = new WireBuffer[Math.toIntExact((size + PAGE_BYTES - 1) >> PAGE_SHIFT)];
        for (int i = 0; i < pages.length; i++) {
            pages[i] = WireBuffer.allocate((int) Math.min(PAGE_BYTES, size - ((long) i << PAGE_SHIFT)));
        }
    }

    /** Notes that data with this signature has been put in. */
    public void noteTypes(long added) {
        signature = Signature.loosely(signature == Signature.BYTES ? added : signature, added);
    }

    /** Made once, so that a pool allocates nothing. */
    SoftReference<Scratch> softReference() {
        if (softReference == null) {
            softReference = new SoftReference<>(this);
        }
        return softReference;
    }

    void forgetTypes() {
        signature = Signature.BYTES;
    }

    @Override
    public long bytes() {
        return size;
    }

    @Override
    public void pack(long at, WireBuffer out, int index, int bytes) {
        for (int done = 0, step; done < bytes; done += step) {
            step = stepAt(at + done, bytes - done);
            out.bytes.put(index + done, page(at + done).bytes, indexInPage(at + done), step);
        }
    }

    @Override
    public void unpack(long at, WireBuffer in, int index, int bytes) {
        for (int done = 0, step; done < bytes; done += step) {
            step = stepAt(at + done, bytes - done);
            page(at + done).bytes.put(indexInPage(at + done), in.bytes, index + done, step);
        }
    }

    @Override
    public void copyTo(long at, Data target, long targetAt, long bytes, Staging staging) {
        for (long done = 0; done < bytes; ) {
            int step = stepAt(at + done, bytes - done);
            target.unpack(targetAt + done, page(at + done), indexInPage(at + done), step);
            done += step;
        }
    }

    @Override
    protected void copyFrom(Data source, long sourceAt, long at, long bytes, Staging staging) {
        for (long done = 0; done < bytes; ) {
            int step = stepAt(at + done, bytes - done);
            source.pack(sourceAt + done, page(at + done), indexInPage(at + done), step);
            done += step;
        }
    }

    @Override
    public long signature(long at, long bytes) {
        return signature;
    }

    @Override
    public long expected(long at, long bytes) {
        return Signature.BYTES;
    }

    private WireBuffer page(long at) {
        return pages[(int) (at >> PAGE_SHIFT)];
    }

    private static int indexInPage(long at) {
        return (int) (at & (PAGE_BYTES - 1));
    }

    private static int stepAt(long at, long bytes) {
        return (int) Math.min(bytes, PAGE_BYTES - indexInPage(at));
    }
}
