package mpi;

import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.mpj.Buf;
import org.mpj.internal.datatype.DirectBuffers;
import org.mpj.rma.Window;

/**
 * The buffers that a rank has attached to a dynamic {@link Win}. In C, the displacement of each is its address. This API has no
 * call that tells an address, and its displacements are {@code int}s; so here each buffer follows the last that is still attached.
 */
final class WinAttachments {
    private record Attached(Buffer base, long offsetBytes, long endBytes) {}

    private static final int ALIGNMENT_BYTES = Long.BYTES;

    private final Window<Object> window;

    /** In the order of their offsets. */
    private final List<Attached> attached = new ArrayList<>();

    WinAttachments(Window<Object> window) {
        this.window = window;
    }

    /** Empty for a buffer on the heap, and if the JVM hides addresses. */
    static OptionalLong addressOf(Buffer base) {
        return base.isDirect() ? DirectBuffers.addressOf(base.duplicate().clear()) : OptionalLong.empty();
    }

    @SuppressWarnings("unchecked")
    synchronized void attach(Buffer base, int size) throws MPIException {
        MPIException.require(size >= 0, MPI.ERR_SIZE, "the size is negative");
        MPIException.require(indexOf(base) < 0, MPI.ERR_RMA_ATTACH, "the buffer is attached already");
        long end = attached.isEmpty() ? 0 : attached.get(attached.size() - 1).endBytes;
        long offset = end + Math.floorMod(-end, ALIGNMENT_BYTES);
        Buf<?> memory = WinBase.bytesOf(base, size);
        window.attach((Buf<Object>) memory, offset);
        // An empty buffer takes room too, since the library knows a buffer by its offset.
        attached.add(new Attached(base, offset, offset + Math.max(1, memory.sizeBytes())));
    }

    synchronized void detach(Buffer base) throws MPIException {
        int index = indexOf(base);
        MPIException.require(index >= 0, MPI.ERR_BASE, "the buffer is not attached");
        window.detach(attached.remove(index).offsetBytes);
    }

    /** As in C, any view that starts at the same address stands for a buffer. */
    @SuppressWarnings("ReferenceEquality") // a buffer's own equals compares contents
    private int indexOf(Buffer base) {
        OptionalLong address = addressOf(base);
        for (int i = 0; i < attached.size(); i++) {
            Buffer other = attached.get(i).base;
            if (other == base || (address.isPresent() && address.equals(addressOf(other)))) {
                return i;
            }
        }
        return -1;
    }
}
