package org.mpj.internal.datatype;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;

/** Values of one type that lie side by side: the common case, and the fast one. */
final class Contiguous extends Data {
    private final Storage storage;
    private final Primitive type;
    private final long start;
    private final long size;

    Contiguous(Storage storage, Primitive type, long start, long size) {
        this.storage = storage;
        this.type = type;
        this.start = start;
        this.size = size;
    }

    @Override
    public long bytes() {
        return size;
    }

    @Override
    public void read(long at, ByteBuffer out, int index, int bytes) {
        if (bytes > 0) {
            storage.read(type, start, at, out, index, bytes);
        }
    }

    @Override
    public void write(long at, ByteBuffer in, int index, int bytes) {
        if (bytes > 0) {
            storage.write(type, start, at, in, index, bytes);
        }
    }

    @Override
    public long signature(long at, long bytes) {
        return Signature.of(type);
    }

    @Override
    public void copyTo(long at, Data target, long targetAt, long bytes) {
        if (bytes == 0 || (target instanceof Contiguous other && copyValues(at, other, targetAt, bytes))) {
            return;
        }
        if (storage.isPacked(type)) {
            target.write(targetAt, packed(), (int) (start + at), (int) bytes);
        } else {
            target.copyFrom(this, at, targetAt, bytes);
        }
    }

    @Override
    void copyFrom(Data source, long sourceAt, long at, long bytes) {
        if (storage.isPacked(type)) {
            source.read(sourceAt, packed(), (int) (start + at), (int) bytes);
        } else {
            super.copyFrom(source, sourceAt, at, bytes);
        }
    }

    /** Copies whole values straight between two storages of their type. Returns false if these are not such. */
    private boolean copyValues(long at, Contiguous target, long targetAt, long bytes) {
        boolean alike = storage.element == type && target.storage.element == type;
        if (!alike || ((at | targetAt | bytes) & (type.bytes() - 1)) != 0) {
            return false;
        }
        int from = (int) ((start + at) >> type.shift);
        int to = (int) ((target.start + targetAt) >> type.shift);
        int count = (int) (bytes >> type.shift);
        if (storage instanceof ArrayStorage source && target.storage instanceof ArrayStorage sink) {
            System.arraycopy(source.array, from, sink.array, to, count);
            return true;
        }
        if (type == Primitive.BYTE) {
            return false; // the target may see its bytes as values in another byte order
        }
        Nio.copy(type, requireNonNull(storage.buffer()), from, requireNonNull(target.storage.buffer()), to, count);
        return true;
    }

    private ByteBuffer packed() {
        return (ByteBuffer) requireNonNull(storage.buffer());
    }

    @Override
    public boolean mayOverlap(Data other) {
        if (other instanceof Contiguous run) {
            long distance = Aliasing.distance(storage, run.storage);
            if (distance == Aliasing.SEPARATE || distance == Aliasing.UNKNOWN) {
                return distance == Aliasing.UNKNOWN && size > 0 && run.size > 0;
            }
            return Math.max(run.start + distance, start) < Math.min(run.start + distance + run.size, start + size);
        }
        return other.mayOverlap(this);
    }

    @Override
    boolean mayTouch(Storage other, long origin, Layout layout) {
        return Overlap.isPossible(storage, 0, new Run(type, start, size), other, origin, layout);
    }

    @Override
    void addTo(SelfOverlap search) {
        search.add(storage, start, new Run(type, 0, size));
    }
}
