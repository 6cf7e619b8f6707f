package org.mpj.internal.datatype;

import org.jspecify.annotations.Nullable;

/** Values of one type that lie side by side, in anything but an array of that type. */
final class Contiguous extends UserData {
    private final Storage storage;
    private final Primitive type;
    private final long start;
    private final long size;
    private final @Nullable CoveredRows rows;

    Contiguous(Storage storage, Primitive type, long start, long size) {
        this.storage = storage;
        this.type = type;
        this.start = start;
        this.size = size;
        this.rows = CoveredRows.of(storage, this);
    }

    @Override
    public long bytes() {
        return size;
    }

    @Override
    public void pack(long at, WireBuffer out, int index, int bytes) {
        if (bytes > 0) {
            storage.read(type, start, at, out, index, bytes);
        }
    }

    @Override
    public void unpack(long at, WireBuffer in, int index, int bytes) {
        if (bytes > 0) {
            storage.write(type, start, at, in, index, bytes);
        }
    }

    @Override
    public long signature(long at, long bytes) {
        return type.signature;
    }

    @Override
    public void copyTo(long at, Data target, long targetAt, long bytes, Staging staging) {
        WireBuffer packed = storage.packed(type);
        if (packed != null) {
            target.unpack(targetAt, packed, (int) (start + at), (int) bytes);
        } else if (storage instanceof NestedStorage nested && storage.element.isWholeValues(at, bytes)) {
            nested.copy(start + at, target, targetAt, bytes, staging, false);
        } else {
            target.copyFrom(this, at, targetAt, bytes, staging);
        }
    }

    @Override
    protected void copyFrom(Data source, long sourceAt, long at, long bytes, Staging staging) {
        WireBuffer packed = storage.packed(type);
        if (packed != null) {
            source.pack(sourceAt, packed, (int) (start + at), (int) bytes);
        } else if (storage instanceof NestedStorage nested
                && source instanceof ArrayData
                && storage.element.isWholeValues(at, bytes)) {
            nested.copy(start + at, source, sourceAt, bytes, staging, true);
        } else {
            super.copyFrom(source, sourceAt, at, bytes, staging);
        }
    }

    @Override
    @Nullable
    CoveredRows rows() {
        return rows;
    }

    @Override
    public boolean contains(Data part, long at) {
        return part instanceof Contiguous that
                && storage.isSameAs(that.storage)
                && type == that.type
                && start + at == that.start;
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
        return new Run(type, start, size);
    }

    @Override
    public Layout item() {
        return Layout.of(type);
    }

    @Override
    public UserData range(long at, long bytes) {
        return new Contiguous(storage, type, start + at, bytes);
    }
}
