package org.mpj.internal.datatype;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Native memory that may be too long for one buffer. It lies in little-endian direct buffers of {@link #CHUNK_BYTES} each, but for the last. */
public final class ChunkedStorage extends Storage {
    public static final int CHUNK_SHIFT = 30;
    public static final int CHUNK_BYTES = 1 << CHUNK_SHIFT;

    private final String whenReleased;

    /** Null once it has been released. */
    private volatile WireBuffer @Nullable [] chunks;

    /** @param whenReleased the error of any use after {@link #release()} */
    public ChunkedStorage(ByteBuffer[] buffers, String whenReleased) {
        super(Primitive.BYTE, new Object());
        WireBuffer[] wrapped = new WireBuffer[buffers.length];
        Arrays.setAll(wrapped, i -> new WireBuffer(buffers[i]));
        this.chunks = wrapped;
        this.whenReleased = whenReleased;
    }

    /** The index in its chunk of the byte at an address. */
    public static int indexOf(long address) {
        return (int) address & (CHUNK_BYTES - 1);
    }

    /** Lets go of the buffers, so that their memory can be freed while views of this storage remain. */
    public void release() {
        chunks = null;
    }

    /** The chunk that holds the byte at an address. */
    public WireBuffer chunkAt(long address) {
        return chunks()[(int) (address >> CHUNK_SHIFT)];
    }

    private WireBuffer[] chunks() {
        WireBuffer[] current = chunks;
        if (current == null) {
            throw new IllegalStateException(whenReleased);
        }
        return current;
    }

    @Override
    protected Location location() {
        WireBuffer[] current = chunks;
        return current != null && current.length == 1 ? Nio.locationOf(current[0].bytes, element) : super.location();
    }

    @Override
    public boolean readOnly() {
        return false;
    }

    @Override
    protected @Nullable WireBuffer packed(Primitive type) {
        WireBuffer[] current = chunks();
        return current.length == 1 ? current[0] : null;
    }

    @Override
    protected void readRun(Primitive type, long address, WireBuffer out, int index, int bytes) {
        for (int done = 0, step; done < bytes; done += step) {
            int at = indexOf(address + done);
            step = Math.min(bytes - done, CHUNK_BYTES - at);
            out.bytes.put(index + done, chunkAt(address + done).bytes, at, step);
        }
    }

    @Override
    protected void writeRun(Primitive type, long address, WireBuffer in, int index, int bytes) {
        for (int done = 0, step; done < bytes; done += step) {
            int at = indexOf(address + done);
            step = Math.min(bytes - done, CHUNK_BYTES - at);
            chunkAt(address + done).bytes.put(at, in.bytes, index + done, step);
        }
    }

    @Override
    protected void readSpaced(Primitive type, long address, long stride, int count, WireBuffer out, int index) {
        int size = type.bytes();
        for (int i = 0; i < count; i++) {
            long at = address + i * stride;
            if (indexOf(at) <= CHUNK_BYTES - size) {
                Nio.copyValue(type, chunkAt(at).bytes, indexOf(at), out.bytes, index + i * size);
            } else {
                readRun(type, at, out, index + i * size, size);
            }
        }
    }

    @Override
    protected void writeSpaced(Primitive type, long address, long stride, int count, WireBuffer in, int index) {
        int size = type.bytes();
        for (int i = 0; i < count; i++) {
            long at = address + i * stride;
            if (indexOf(at) <= CHUNK_BYTES - size) {
                Nio.copyValue(type, in.bytes, index + i * size, chunkAt(at).bytes, indexOf(at));
            } else {
                writeRun(type, at, in, index + i * size, size);
            }
        }
    }
}
