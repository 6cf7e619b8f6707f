package org.mpj.internal.comm;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.p2p.Envelope;
import org.mpj.internal.progress.Fault;

/** One communicator's sends and receives of single values, which come and go as the bits of a {@link Scalar}. Safe from any thread. */
public final class ScalarMessages {
    private final CommState comm;

    /** One for each type, of the last thread that has needed it. */
    private final @Nullable Scalar[] scalars = new Scalar[Primitive.values().length];

    public ScalarMessages(CommState comm) {
        this.comm = comm;
    }

    public void send(Primitive type, long bits, int dest, int tag) {
        Scalar scalar = Scalar.ofThisThread(scalars, type);
        scalar.set(bits);
        comm.pointToPoint.send(scalar.data, dest, tag, PointToPoint.Mode.STANDARD);
    }

    public long recv(Primitive type, int source, int tag) {
        Scalar scalar = Scalar.ofThisThread(scalars, type);
        long bytes = comm.pointToPoint.recv(scalar.data, source, tag, Envelope::bytes);
        if (source == Context.PROC_NULL) {
            return 0;
        }
        if (bytes != type.bytes()) {
            throw tooShort(type, bytes, source, tag);
        }
        return scalar.get();
    }

    private RuntimeException tooShort(Primitive type, long bytes, int source, int tag) {
        String message = bytes == 0 ? "is empty" : "holds " + Primitive.BYTE.amount(bytes);
        return comm.failure(
                CommState.describe("recv", "source", source, tag),
                Fault.of(Fault.Kind.TYPE_MISMATCH, "the message " + message + " but the call needs " + type.amount(1)));
    }
}
