package org.mpj;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.engine.Arrival;
import org.mpj.internal.engine.Receive;

/**
 * A message that a matched probe has reserved ({@code MPI_Message}). No other probe or receive can see it. Receive it
 * once, with one of these methods.
 */
public final class Message {
    private final Scope scope;
    private final Status status;
    /** Null for the message of {@link Comm#PROC_NULL}. */
    private final @Nullable Arrival arrival;

    /** Guarded by the progress lock. */
    private boolean taken;

    Message(Scope scope, @Nullable Arrival arrival) {
        this.scope = scope;
        this.arrival = arrival;
        this.status = arrival == null ? Status.NOBODY : Status.of(arrival);
    }

    /** Its source, tag and size. */
    public Status status() {
        return status;
    }

    /** Receives it ({@code MPI_Mrecv}). */
    public Status recv(Buf<?> into) {
        return start("recv", into).awaitUninterruptibly();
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
        Label label = new Label(call, "source", status.source(), status.tag());
        Receive receive = new Receive(scope.context);
        receive.set(status.source(), status.tag(), into.writable(), 0, into.sizeBytes(), false);
        scope.progress.enter(call, scope.context);
        try {
            if (taken) {
                throw new IllegalStateException(
                        scope.message(label.toString(), "the message has been received already"));
            }
            taken = true;
            if (arrival == null) {
                receive.start();
            } else {
                receive.start(arrival);
            }
            return new PlainRequest(scope, label, receive, Data.EMPTY);
        } catch (Error e) {
            scope.progress.fatalError = e;
            throw e;
        } finally {
            scope.progress.exit();
        }
    }
}
