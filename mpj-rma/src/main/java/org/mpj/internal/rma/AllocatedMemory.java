package org.mpj.internal.rma;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ChunkedStorage;
import org.mpj.spi.SharedRegions;

/** The memory of one part of an allocated window: in a shared region after its header, or else in direct buffers. */
public final class AllocatedMemory {
    private static final int PAGE_BYTES = 4096;
    private static final String CLOSED = "the memory is that of a window that has been closed";

    final ChunkedStorage storage;
    final ByteBuffer[] chunks;

    /** Null if only this process reaches it. */
    private final SharedRegions.@Nullable Region region;

    private final long start;
    private final long bytes;

    private AllocatedMemory(ByteBuffer[] chunks, SharedRegions.@Nullable Region region, long start, long bytes) {
        this.storage = new ChunkedStorage(chunks, CLOSED);
        this.chunks = chunks;
        this.region = region;
        this.start = start;
        this.bytes = bytes;
    }

    /** The length of a region for a header and so many bytes. */
    static long regionBytes(int headerBytes, long bytes) {
        return (headerBytes + PAGE_BYTES - 1L) / PAGE_BYTES * PAGE_BYTES + bytes;
    }

    static AllocatedMemory in(SharedRegions.Region region, int headerBytes, long bytes) throws IOException {
        long start = regionBytes(headerBytes, 0);
        ByteBuffer[] chunks = new ByteBuffer[chunksFor(bytes)];
        for (int i = 0; i < chunks.length; i++) {
            chunks[i] = map(region, start + ((long) i << ChunkedStorage.CHUNK_SHIFT), chunkBytes(i, bytes));
        }
        return new AllocatedMemory(chunks, region, start, bytes);
    }

    static ByteBuffer map(SharedRegions.Region region, long from, int bytes) throws IOException {
        return region.map(file -> file.map(FileChannel.MapMode.READ_WRITE, from, bytes))
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Throws {@link OutOfMemoryError} beyond the JVM's limit on direct buffers. */
    static AllocatedMemory unshared(long bytes) {
        List<ByteBuffer> chunks = new ArrayList<>();
        while (chunks.size() < chunksFor(bytes)) {
            chunks.add(
                    ByteBuffer.allocateDirect(chunkBytes(chunks.size(), bytes)).order(ByteOrder.LITTLE_ENDIAN));
        }
        return new AllocatedMemory(chunks.toArray(new ByteBuffer[0]), null, 0, bytes);
    }

    private static int chunksFor(long bytes) {
        return (int) (Math.max(0, bytes - 1) >> ChunkedStorage.CHUNK_SHIFT) + 1;
    }

    private static int chunkBytes(int chunk, long bytes) {
        return (int) Math.min(ChunkedStorage.CHUNK_BYTES, bytes - ((long) chunk << ChunkedStorage.CHUNK_SHIFT));
    }

    /** Maps a range of a file. */
    public interface RangeMapper<T> {
        T map(FileChannel file, long from, long bytes) throws IOException;
    }

    /**
     * The whole memory as one object: {@code ofBuffer} makes it if there is one chunk, and else {@code ofFile} maps the shared
     * region anew. Empty if there are several chunks and no region.
     */
    public <T> Optional<T> asOne(Function<ByteBuffer, T> ofBuffer, RangeMapper<T> ofFile) throws IOException {
        if (chunks.length == 1) {
            return Optional.of(ofBuffer.apply(chunks[0]));
        }
        return region == null ? Optional.empty() : Optional.of(region.map(file -> ofFile.map(file, start, bytes)));
    }
}
