package org.mpj.internal.datatype;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values that a derived datatype, a box or a selection picks out of a storage. */
sealed class Scattered extends UserData permits NestedBoxData {
    /** As the extent: the items do not lie equally far apart. */
    static final long IRREGULAR = Long.MIN_VALUE;

    private final Storage storage;
    private final long origin;
    private final Layout item;
    private final long extent;

    /** Of all items, from the origin. */
    private final Layout layout;

    private final @Nullable CoveredRows rows;
    private final Mover packer = new Mover(false);
    private final Mover unpacker = new Mover(true);

    /** Whether it is known not to overlap itself. Threads that race find the same. */
    private boolean disjoint;

    Scattered(Storage storage, long origin, Layout item, long extent, Layout layout) {
        this.storage = storage;
        this.origin = origin;
        this.item = item;
        this.extent = extent;
        this.layout = layout;
        this.rows = CoveredRows.of(storage, this);
    }

    @Override
    public long bytes() {
        return layout.size;
    }

    @Override
    public void pack(long at, WireBuffer out, int index, int bytes) {
        if (bytes > 0) {
            layout.walk(origin, at, bytes, packer, out, index);
        }
    }

    @Override
    public void unpack(long at, WireBuffer in, int index, int bytes) {
        if (bytes > 0) {
            layout.walk(origin, at, bytes, unpacker, in, index);
        }
    }

    @Override
    public long signature(long at, long bytes) {
        return layout.signature(at, bytes);
    }

    @Override
    public Data writable() {
        if (extent == IRREGULAR) {
            requireDisjoint();
        }
        return super.writable();
    }

    @Override
    public boolean overlapsItself() {
        disjoint = disjoint || layout.isAscending() || !SelfOverlap.isIn(List.of(this), false);
        return !disjoint;
    }

    @Override
    public boolean contains(Data part, long at) {
        if (extent == IRREGULAR) {
            return super.contains(part, at);
        }
        return part instanceof Scattered that
                && storage.isSameAs(that.storage)
                && item == that.item
                && extent == that.extent
                && at % item.size == 0
                && originOf(at) == that.origin;
    }

    private long originOf(long at) {
        return origin + at / item.size * extent;
    }

    @Override
    Object memory() {
        return storage.identity();
    }

    @Override
    public Storage storage() {
        return storage;
    }

    @Override
    Layout layout() {
        return layout.shift(origin);
    }

    @Override
    public Layout item() {
        return item;
    }

    @Override
    public UserData range(long at, long bytes) {
        return extent == IRREGULAR
                ? Data.of(storage, item, layout.slice(at, bytes))
                : Data.of(storage, originOf(at), item, extent, bytes / item.size);
    }

    @Override
    @Nullable
    CoveredRows rows() {
        return rows;
    }

    /** Packs or unpacks what it visits. */
    private final class Mover implements Layout.Visitor {
        private final boolean writing;

        Mover(boolean writing) {
            this.writing = writing;
        }

        @Override
        public void run(Primitive type, long start, long from, long bytes, WireBuffer packed, int index) {
            if (writing) {
                storage.write(type, start, from, packed, index, (int) bytes);
            } else {
                storage.read(type, start, from, packed, index, (int) bytes);
            }
        }

        @Override
        public void runs(Run each, long start, long stride, long count, WireBuffer packed, int index) {
            if (each.size != each.type.bytes()) {
                for (long i = 0; i < count; i++) {
                    run(each.type, start + i * stride, 0, each.size, packed, index + (int) (i * each.size));
                }
            } else if (writing) {
                storage.writeSpaced(each.type, start, stride, (int) count, packed, index);
            } else {
                storage.readSpaced(each.type, start, stride, (int) count, packed, index);
            }
        }
    }
}
