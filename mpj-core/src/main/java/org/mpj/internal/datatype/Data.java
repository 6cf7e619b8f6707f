package org.mpj.internal.datatype;

import java.nio.ByteBuffer;

/**
 * Memory as a message sees it: a string of packed little-endian bytes, any range of which can be read or written.
 * Callers keep within {@link #bytes()}, and every {@link ByteBuffer} that they pass is little-endian.
 */
public abstract class Data {
    public static final Data EMPTY = of(new byte[0]);

    private static final int STAGING_BYTES = 8 << 10;

    /** The values that a layout covers, from {@code origin} bytes into a storage. The caller has checked the bounds. */
    public static Data of(Storage storage, long origin, Layout layout) {
        return layout instanceof Run run
                ? new Contiguous(storage, run.type, origin + run.low, run.size)
                : new Scattered(storage, origin, layout);
    }

    /** Values side by side, from {@code start} bytes into a storage. */
    public static Data of(Storage storage, Primitive type, long start, long bytes) {
        return new Contiguous(storage, type, start, bytes);
    }

    public static Data of(byte[] bytes) {
        return of(Storage.ofArray(Primitive.BYTE, bytes), Primitive.BYTE, 0, bytes.length);
    }

    /** The length of the packed data. */
    public abstract long bytes();

    /** Packs a range into {@code out} at {@code index}. */
    public abstract void read(long at, ByteBuffer out, int index, int bytes);

    /** Unpacks a range from {@code in} at {@code index}. */
    public abstract void write(long at, ByteBuffer in, int index, int bytes);

    /** The {@link Signature} of a range, when it is sent. */
    public abstract long signature(long at, long bytes);

    /** The {@link Signature} that a message must fit, to be received into a range. */
    public long expected(long at, long bytes) {
        return signature(at, bytes);
    }

    /** Copies a range to other data that it does not overlap. */
    public void copyTo(long at, Data target, long targetAt, long bytes) {
        target.copyFrom(this, at, targetAt, bytes);
    }

    /** The second half of {@link #copyTo}, for when the source knows no better way than to be read. */
    void copyFrom(Data source, long sourceAt, long at, long bytes) {
        ByteBuffer staging = Nio.allocate((int) Math.min(bytes, STAGING_BYTES));
        for (long done = 0; done < bytes; done += staging.capacity()) {
            int step = (int) Math.min(staging.capacity(), bytes - done);
            source.read(sourceAt + done, staging, 0, step);
            write(at + done, staging, 0, step);
        }
    }

    /** Whether the two may share a byte of the user's memory.  */
    public boolean mayOverlap(Data other) {
        return false;
    }

    /** Whether it certainly covers some byte of the user's memory twice. */
    public boolean overlapsItself() {
        return false;
    }

    /** Tells a search which bytes of the user's memory it covers. */
    void addTo(SelfOverlap search) {}

    /** Whether this may touch what a layout covers in a storage. */
    boolean mayTouch(Storage storage, long origin, Layout layout) {
        return false;
    }
}
