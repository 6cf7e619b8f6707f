package org.mpj.internal.datatype;

import java.nio.ByteBuffer;

/** Values that a derived datatype picks out of a storage. */
final class Scattered extends Data {
    private final Storage storage;
    private final long origin;
    private final Layout layout;

    /** Whether it is known not to overlap itself. Threads that race find the same. */
    private boolean disjoint;

    Scattered(Storage storage, long origin, Layout layout) {
        this.storage = storage;
        this.origin = origin;
        this.layout = layout;
    }

    @Override
    public long bytes() {
        return layout.size;
    }

    @Override
    public void read(long at, ByteBuffer out, int index, int bytes) {
        if (bytes > 0) {
            layout.walk(origin, at, bytes, new Mover(out, index, false));
        }
    }

    @Override
    public void write(long at, ByteBuffer in, int index, int bytes) {
        if (bytes > 0) {
            layout.walk(origin, at, bytes, new Mover(in, index, true));
        }
    }

    @Override
    public long signature(long at, long bytes) {
        return layout.signature(at, bytes);
    }

    @Override
    public boolean mayOverlap(Data other) {
        return other.mayTouch(storage, origin, layout);
    }

    @Override
    boolean mayTouch(Storage other, long otherOrigin, Layout otherLayout) {
        return Overlap.isPossible(storage, origin, layout, other, otherOrigin, otherLayout);
    }

    @Override
    public boolean overlapsItself() {
        disjoint = disjoint || !SelfOverlap.isIn(this);
        return !disjoint;
    }

    @Override
    void addTo(SelfOverlap search) {
        search.add(storage, origin, layout);
    }

    /** Packs or unpacks what it visits. */
    private final class Mover implements Layout.Visitor {
        private final ByteBuffer packed;
        private final boolean writing;
        private int index;

        Mover(ByteBuffer packed, int index, boolean writing) {
            this.packed = packed;
            this.index = index;
            this.writing = writing;
        }

        @Override
        public void run(Primitive type, long start, long from, long bytes) {
            if (writing) {
                storage.write(type, start, from, packed, index, (int) bytes);
            } else {
                storage.read(type, start, from, packed, index, (int) bytes);
            }
            index += (int) bytes;
        }

        @Override
        public void runs(Primitive type, long start, long stride, long count, long bytesEach) {
            if (bytesEach != type.bytes()) {
                for (long i = 0; i < count; i++) {
                    run(type, start + i * stride, 0, bytesEach);
                }
                return;
            }
            if (writing) {
                storage.writeSpaced(type, start, stride, (int) count, packed, index);
            } else {
                storage.readSpaced(type, start, stride, (int) count, packed, index);
            }
            index += (int) (count * bytesEach);
        }
    }
}
