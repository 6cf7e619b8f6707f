package org.mpj.internal.datatype;

import java.nio.ByteBuffer;

/** Data as it was at one moment, with the types of the original. It can only be read. */
public final class Snapshot extends Data {
    private final Scratch copy;
    private final Data original;

    /** Copies the original into the given room. */
    public Snapshot(Data original, Scratch room) {
        original.copyTo(0, room, 0, original.bytes());
        this.copy = room;
        this.original = original;
    }

    @Override
    public long bytes() {
        return original.bytes();
    }

    @Override
    public void read(long at, ByteBuffer out, int index, int bytes) {
        copy.read(at, out, index, bytes);
    }

    @Override
    public void write(long at, ByteBuffer in, int index, int bytes) {
        throw new UnsupportedOperationException("a snapshot cannot be written");
    }

    @Override
    public void copyTo(long at, Data target, long targetAt, long bytes) {
        copy.copyTo(at, target, targetAt, bytes);
    }

    @Override
    public long signature(long at, long bytes) {
        return original.signature(at, bytes);
    }
}
