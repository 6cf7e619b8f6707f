package org.mpj;

import org.mpj.internal.comm.ReservedMessage;

/**
 * A message that a matched probe has reserved ({@code MPI_Message}). No other probe or receive can see it. Receive it
 * once, with one of these methods.
 */
public final class Message {
    private final ReservedMessage reserved;
    private final Status status;

    Message(ReservedMessage reserved) {
        this.reserved = reserved;
        this.status = Status.of(reserved.envelope);
    }

    /** Its source, tag and size. */
    public Status status() {
        return status;
    }

    /** Receives it ({@code MPI_Mrecv}). */
    public Status recv(Buf<?> into) {
        PlainRequest request = start("recv", into);
        request.awaitAndReport(false);
        return Status.of(request);
    }

    /** Receives it into a new array of just its size. For a derived type, the array holds the packed data. */
    public <A> A recv(Datatype<A> element) {
        Buf<A> array = Buf.allocate(element.elementType(), status.bytes() / element.element.bytes());
        recv(array);
        return array.array();
    }

    /** Starts to receive it ({@code MPI_Imrecv}). */
    public Request irecv(Buf<?> into) {
        return start("irecv", into);
    }

    private PlainRequest start(String call, Buf<?> into) {
        PlainRequest request = new PlainRequest(reserved.comm, call);
        reserved.irecv(request, into.data);
        return request;
    }
}
