package org.mpj.internal.datatype;

/** Data as it was at one moment, with the types of the original. It can only be read, and can be taken again. */
public final class Snapshot extends Data {
    private final ScratchPool pool;
    private Data copy = ArrayData.EMPTY;
    private Data original = ArrayData.EMPTY;

    public Snapshot(ScratchPool pool) {
        this.pool = pool;
    }

    public Snapshot take(Data data) {
        copy = pool.take(data.bytes());
        original = data;
        data.copyTo(0, copy, 0, data.bytes(), pool.staging);
        return this;
    }

    /** Gives its memory back, if it has any. */
    public void release() {
        if (copy instanceof Scratch scratch) {
            pool.giveBack(scratch);
            copy = ArrayData.EMPTY;
            original = ArrayData.EMPTY;
        }
    }

    @Override
    public long bytes() {
        return original.bytes();
    }

    @Override
    public void pack(long at, WireBuffer out, int index, int bytes) {
        copy.pack(at, out, index, bytes);
    }

    @Override
    public void unpack(long at, WireBuffer in, int index, int bytes) {
        throw new UnsupportedOperationException("a snapshot cannot be written");
    }

    @Override
    public void copyTo(long at, Data target, long targetAt, long bytes, Staging staging) {
        copy.copyTo(at, target, targetAt, bytes, staging);
    }

    @Override
    public long signature(long at, long bytes) {
        return original.signature(at, bytes);
    }
}
