package org.mpj.foreign;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import org.mpj.Buf;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.internal.access.Handles;
import org.mpj.internal.datatype.Confinement;
import org.mpj.internal.rma.AllocatedMemory;
import org.mpj.internal.rma.WindowState;
import org.mpj.internal.rma.access.WindowHandles;
import org.mpj.rma.Window;

/**
 * Makes buffers of memory segments, and segments of windows.
 *
 * <pre>{@code
 * try (Arena arena = Arena.ofShared()) {
 *     MemorySegment field = arena.allocate(ValueLayout.JAVA_DOUBLE, 1L << 29);
 *     world.allreduce(Segments.buf(field, Datatype.DOUBLE), Op.SUM);
 * }
 * }</pre>
 */
public final class Segments {
    private Segments() {}

    /**
     * A view of a whole segment, as the items that fill it. It copies nothing. The segment may be native, mapped or over an array
     * of any type. It may be longer than 2 GiB, and needs no alignment.
     *
     * <p><b>Values.</b> They have the native byte order, as with {@link java.lang.foreign.ValueLayout#JAVA_DOUBLE} and in C. A
     * boolean is one byte. A view of bytes or of a struct takes any other type with {@link Buf#as}, in native order too.
     *
     * <p><b>Arenas.</b> Any thread of the rank may move the data, so the memory of {@link Arena#ofConfined()} is refused. The view does
     * not keep a shared arena open. If the arena is closed while a call or a request still needs the memory, that fails with an {@link
     * MpjException} whose root cause is the JDK's {@link IllegalStateException}. So do the receive of a message that could not be read, and
     * a collective on the ranks that depend on this one, which quote that cause. What they have received is then undefined, and the
     * communicator stays usable. A send whose data has already gone succeeds. {@link Buf#pack()} throws the JDK's exception itself.
     *
     * <p><b>Overlap.</b> A call finds the bytes that its two sides share through other segments, NIO buffers and arrays, and treats them
     * as it does in one array. It cannot tell that two mappings of one file are the same memory, so they must not be the two sides of a call.
     *
     * <p><b>Read-only memory.</b> A call that would write into it throws a {@link java.nio.ReadOnlyBufferException}.
     *
     * @param element the type of the items: a basic type, or a derived one as {@link Buf#asAll} takes it
     * @throws IllegalArgumentException if the arena is confined, or the segment is no whole number of items
     * @throws IllegalStateException if the arena is closed
     */
    public static <A> Buf<A> buf(MemorySegment memory, Datatype<A> element) {
        requireNonNull(memory, "memory");
        requireNonNull(element, "element");
        Confinement.requireShared(memory.isAccessibleBy(Confinement.OTHER_THREAD));
        if (!memory.scope().isAlive()) {
            throw new IllegalStateException("the arena of the segment is already closed");
        }
        return Handles.buf(SegmentStorage.of(Handles.element(element), memory), memory.byteSize(), element);
    }

    /**
     * A rank's part of an allocated window ({@code MPI_Win_shared_query}). Its values are little-endian, and its start is aligned for any
     * of them. Reads and writes of it are plain ones, on the terms of {@link Window}. The segment stays safe to use after the window is
     * closed, and keeps the memory from being freed for as long as it is reachable.
     *
     * @throws IllegalArgumentException unless the part {@linkplain Window#isShared is shared}; and for a part of over 1 GiB that lies in
     *     direct buffers, for lack of shared memory
     */
    public static MemorySegment of(Window<?> window, int rank) {
        String call = "Segments.of";
        WindowState<?> state = WindowHandles.state(window);
        AllocatedMemory part = state.allocation(call, rank);
        if (part == null) {
            throw state.comm.badArgument(
                    call, "the part of rank " + rank + " was not allocated, or is not in memory that this rank shares");
        }
        try {
            return part.asOne(
                            MemorySegment::ofBuffer,
                            (file, from, bytes) ->
                                    file.map(FileChannel.MapMode.READ_WRITE, from, bytes, Arena.ofAuto()))
                    .orElseThrow(() -> state.comm.badArgument(
                            call, "the part lies in several direct buffers, for lack of shared memory"));
        } catch (IOException e) {
            throw state.comm.failure(call, "cannot map the part of rank " + rank + ": " + e.getMessage());
        }
    }
}
