package org.mpj.internal.datatype;

import java.util.List;

/**
 * Memory as a message sees it: a string of packed little-endian bytes, any range of which can be read or written. Callers
 * keep within {@link #bytes()}.
 */
public abstract class Data {

    /** {@code count} items, the first of which is {@code origin} bytes into a storage. The caller has checked the bounds. */
    public static UserData of(Storage storage, long origin, Layout item, long extent, long count) {
        Layout all = item.repeat(count, extent);
        if (all instanceof Run run && run.size > 0) {
            return of(storage, run.type, origin + run.low, run.size);
        }
        // Empty data keeps its item too, since that tells which reductions apply to it.
        return item.size == 0 ? of(storage, storage.element, 0, 0) : new Scattered(storage, origin, item, extent, all);
    }

    /** Whole items that lie anywhere. {@code all} is from the start of the storage. */
    static UserData of(Storage storage, Layout item, Layout all) {
        if (all instanceof Run run && run.size > 0) {
            return of(storage, run.type, run.low, run.size);
        }
        return item.size == 0
                ? of(storage, storage.element, 0, 0)
                : new Scattered(storage, 0, item, Scattered.IRREGULAR, all);
    }

    /** Values side by side, from {@code start} bytes into a storage. */
    public static UserData of(Storage storage, Primitive type, long start, long bytes) {
        return storage.isArrayOf(type)
                ? new ArrayData(storage.identity(), type, (int) (start >> type.shift), (int) (bytes >> type.shift))
                : new Contiguous(storage, type, start, bytes);
    }

    public static UserData of(byte[] array) {
        return new ArrayData(array, Primitive.BYTE, 0, array.length);
    }

    public static UserData of(long[] array) {
        return new ArrayData(array, Primitive.LONG, 0, array.length);
    }

    /** The length of the packed data. */
    public abstract long bytes();

    /** Packs a range into {@code out} at {@code index}. */
    public abstract void pack(long at, WireBuffer out, int index, int bytes);

    /** Unpacks a range from {@code in} at {@code index}. */
    public abstract void unpack(long at, WireBuffer in, int index, int bytes);

    /** The {@link Signature} of a range, when it is sent. */
    public abstract long signature(long at, long bytes);

    /** The {@link Signature} that a message must fit, to be received into a range. */
    public long expected(long at, long bytes) {
        return signature(at, bytes);
    }

    /** As in "120 doubles". */
    public final String describe() {
        return Signature.describe(signature(0, bytes()), bytes());
    }

    /** Itself, to be received into. It throws if it cannot be. */
    public Data writable() {
        return this;
    }

    /** Copies a range to other data that it does not overlap. */
    public final void copyTo(long at, Data target, long targetAt, long bytes) {
        copyTo(at, target, targetAt, bytes, new Staging());
    }

    /** As {@link #copyTo(long, Data, long, long)}, for a caller that keeps the memory that a copy may pass through. */
    public void copyTo(long at, Data target, long targetAt, long bytes, Staging staging) {
        target.copyFrom(this, at, targetAt, bytes, staging);
    }

    /** Copies a range of other data into this. {@link #copyTo} calls it when the source has no faster way of its own. */
    protected void copyFrom(Data source, long sourceAt, long at, long bytes, Staging staging) {
        staging.copy(source, sourceAt, this, at, bytes);
    }

    /** Whether the two may share a byte of the user's memory. */
    public boolean mayOverlap(Data other) {
        return false;
    }

    /** Whether it lies in a nested array. If so, what was found out about its memory holds only until the program replaces a row. */
    public boolean isNested() {
        return false;
    }

    /** The user's memory that it consists of. */
    List<UserData> userParts() {
        return List.of();
    }

    /** Whether it certainly covers some byte of the user's memory twice. */
    public boolean overlapsItself() {
        return false;
    }

    /** Whether its bytes from {@code at} on are known to be the very memory of {@code part}, in the same order. */
    public boolean contains(Data part, long at) {
        return this == part && at == 0;
    }
}
