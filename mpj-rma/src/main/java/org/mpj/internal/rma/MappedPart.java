package org.mpj.internal.rma;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.ChunkedStorage;

/**
 * An allocated part whose elements are basic values, for the calls that are one load, store, copy or atomic instruction. The caller has
 * checked the type and the bounds. Addresses count bytes.
 */
final class MappedPart {
    private static final VarHandle INT = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    final DoubleChunks doubles;

    private final long count;
    private final ByteBuffer[] chunks;

    private final ChunkedStorage storage;
    private final AtomicityLock atomicity;

    MappedPart(long count, AllocatedMemory allocation, AtomicityLock atomicity) {
        this.count = count;
        this.chunks = allocation.chunks;
        this.doubles = new DoubleChunks(chunks);
        this.storage = allocation.storage;
        this.atomicity = atomicity;
    }

    /** Whether it has so many elements from an offset on. */
    boolean holds(long offset, long elements) {
        return offset >= 0 && offset <= count - elements;
    }

    private ByteBuffer chunkAt(long address) {
        return chunks[(int) (address >> ChunkedStorage.CHUNK_SHIFT)];
    }

    /** The bits of a value of {@code 1 << shift} bytes. */
    long load(int shift, long address) {
        return ValueBits.get(chunkAt(address), ChunkedStorage.indexOf(address), shift);
    }

    void store(int shift, long address, long bits) {
        VarHandle.releaseFence();
        ValueBits.put(chunkAt(address), ChunkedStorage.indexOf(address), shift, bits);
    }

    /** Writes the data, or reads into it. */
    void copy(long address, ArrayData data, boolean writes) {
        VarHandle.releaseFence();
        long bytes = data.bytes();
        for (long done = 0, step; done < bytes; done += step) {
            int index = ChunkedStorage.indexOf(address + done);
            step = Math.min(bytes - done, ChunkedStorage.CHUNK_BYTES - index);
            if (writes) {
                data.pack(done, storage.chunkAt(address + done), index, (int) step);
            } else {
                data.unpack(done, storage.chunkAt(address + done), index, (int) step);
            }
        }
        VarHandle.fullFence();
    }

    /** For an int or a long. */
    long getAndAdd(boolean wide, long address, long delta) {
        ByteBuffer chunk = chunkAt(address);
        int index = ChunkedStorage.indexOf(address);
        atomicity.beginInstruction();
        try {
            return wide ? (long) LONG.getAndAdd(chunk, index, delta) : (int) INT.getAndAdd(chunk, index, (int) delta);
        } finally {
            atomicity.endInstruction();
        }
    }

    /** For an int or a long. */
    long compareAndExchange(boolean wide, long address, long expected, long value) {
        ByteBuffer chunk = chunkAt(address);
        int index = ChunkedStorage.indexOf(address);
        atomicity.beginInstruction();
        try {
            return wide
                    ? (long) LONG.compareAndExchange(chunk, index, expected, value)
                    : (int) INT.compareAndExchange(chunk, index, (int) expected, (int) value);
        } finally {
            atomicity.endInstruction();
        }
    }

    /** Adds the data, whose type {@linkplain SumLoops#hasLoopFor has a loop}. */
    void add(long address, ArrayData data) {
        if (data.count == 1 && data.array instanceof double[] values) {
            addDouble(address, values[data.first]);
        } else if (data.count == 1 && data.array instanceof long[] values) {
            getAndAdd(true, address, values[data.first]);
        } else if (data.count == 1 && data.array instanceof int[] values) {
            getAndAdd(false, address, values[data.first]);
        } else {
            addUnderLock(address, data);
        }
    }

    private void addUnderLock(long address, ArrayData data) {
        long bytes = data.bytes();
        for (long done = 0, step; done < bytes; done += step) {
            int index = ChunkedStorage.indexOf(address + done);
            step = Math.min(bytes - done, Math.min(SumLoops.MOST_BYTES, ChunkedStorage.CHUNK_BYTES - index));
            ByteBuffer sums = chunkAt(address + done).slice(index, (int) step).order(ByteOrder.LITTLE_ENDIAN);
            atomicity.lock();
            try {
                SumLoops.add(sums, data.array, data.first + (int) (done >> data.type.shift));
            } finally {
                atomicity.unlock();
            }
        }
    }

    private void addDouble(long address, double term) {
        ByteBuffer chunk = chunkAt(address);
        int index = ChunkedStorage.indexOf(address);
        atomicity.beginInstruction();
        try {
            long old;
            do {
                old = (long) LONG.getVolatile(chunk, index);
            } while (!LONG.compareAndSet(
                    chunk, index, old, Double.doubleToRawLongBits(Double.longBitsToDouble(old) + term)));
        } finally {
            atomicity.endInstruction();
        }
    }
}
