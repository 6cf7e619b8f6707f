package org.mpj.internal.comm;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.p2p.Envelope;
import org.mpj.internal.p2p.Receive;
import org.mpj.internal.p2p.UnexpectedMessage;

/** A message that a probe has taken out of the queue, for one receive. */
public final class ReservedMessage {
    public final CommState comm;
    public final Envelope envelope;

    /** Null for the message of {@link Context#PROC_NULL}. */
    private final @Nullable UnexpectedMessage message;

    /** Guarded by the progress lock. */
    private boolean taken;

    ReservedMessage(CommState comm, Envelope envelope, @Nullable UnexpectedMessage message) {
        this.comm = comm;
        this.envelope = envelope;
        this.message = message;
    }

    /** Starts to receive it. The communicator may have been closed. */
    public void irecv(RequestState request, Data into) {
        Data target = into.writable();
        request.setPeer(RequestState.SOURCE, envelope.source(), envelope.tag());
        comm.progress.enter(request.call, comm.nameSupplier);
        try {
            if (taken) {
                throw new IllegalStateException(comm.message(request.label(), "the message has been received already"));
            }
            taken = true;
            Receive receive = comm.context.newReceive().set(envelope.source(), envelope.tag(), target);
            if (message == null) {
                receive.start();
            } else {
                receive.start(message);
            }
            request.follow(receive, ArrayData.EMPTY);
        } catch (Error e) {
            comm.progress.fatalError = e;
            throw e;
        } finally {
            comm.progress.exit();
        }
    }
}
