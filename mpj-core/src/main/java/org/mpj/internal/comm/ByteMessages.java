package org.mpj.internal.comm;

import java.util.List;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.progress.Progress;

/** Messages of bytes whose length the receiver does not know. */
public final class ByteMessages {
    private ByteMessages() {}

    /** Starts to receive one into a new array. */
    public static ValueRequest<byte[]> irecv(CommState comm, String call, int source, int tag) {
        byte[][] arrived = {{}};
        ValueRequest<byte[]> request = new ValueRequest<>(comm, call, List.of(), () -> arrived[0]);
        comm.pointToPoint.irecv(
                request,
                (long bytes) -> {
                    arrived[0] = (byte[]) Primitive.BYTE.newArray(bytes);
                    return Data.of(arrived[0]);
                },
                source,
                tag);
        return request;
    }

    /** Waits for a receive as a blocking one does: an interrupt ends it only while no message has matched. */
    public static <T> T await(ValueRequest<T> request) {
        try {
            try {
                request.settle("await", Progress.FOREVER, true);
            } catch (RuntimeException interrupted) {
                if (request.cancel()) {
                    throw interrupted;
                }
                request.settle("await", Progress.FOREVER, false);
            }
            return request.value();
        } catch (VirtualMachineError e) {
            request.comm.progress.fatalError = e; // the receive would swallow a message
            throw e;
        }
    }
}
