package org.mpj.internal.datatype;

/** The values of a {@link NestedBox}. A range that cuts a value takes the general way. */
final class NestedBoxData extends Scattered {
    private final NestedBox box;
    private final Primitive type;

    NestedBoxData(Storage storage, Layout layout, NestedBox box) {
        super(storage, 0, Layout.of(storage.element), IRREGULAR, layout);
        this.box = box;
        this.type = storage.element;
    }

    @Override
    public void pack(long at, WireBuffer out, int index, int bytes) {
        if (type.isWholeValues(at, bytes)) {
            box.move(at >> type.shift, bytes >> type.shift, out, index, false);
        } else {
            super.pack(at, out, index, bytes);
        }
    }

    @Override
    public void unpack(long at, WireBuffer in, int index, int bytes) {
        if (type.isWholeValues(at, bytes)) {
            box.move(at >> type.shift, bytes >> type.shift, in, index, true);
        } else {
            super.unpack(at, in, index, bytes);
        }
    }

    @Override
    public void copyTo(long at, Data target, long targetAt, long bytes, Staging staging) {
        if (bytes == bytes() && target instanceof NestedBoxData other && box.isAlike(other.box)) {
            box.copyTo(other.box);
        } else {
            super.copyTo(at, target, targetAt, bytes, staging);
        }
    }
}
