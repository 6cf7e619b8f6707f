package org.mpj;

import java.util.function.Function;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.RequestState;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.p2p.Envelope;

/**
 * What a receive or a probe found ({@code MPI_Status}). A send or a collective has the empty status: source
 * {@link Comm#ANY_SOURCE}, tag {@link Comm#ANY_TAG} and no data.
 */
public final class Status {
    static final Function<Envelope, Status> OF = Status::of;

    private static final Status EMPTY =
            new Status(new Envelope.Copy(Comm.ANY_SOURCE, Comm.ANY_TAG, Signature.BYTES, 0, false));
    private static final Status NOBODY = new Status(Envelope.NOBODY);

    private final int source;
    private final int tag;
    private final long signature;
    private final long bytes;
    private final boolean cancelled;

    private Status(Envelope envelope) {
        this.source = envelope.source();
        this.tag = envelope.tag();
        this.signature = envelope.signature();
        this.bytes = envelope.bytes();
        this.cancelled = envelope.cancelled();
    }

    static Status of(Envelope envelope) {
        if (envelope == Envelope.NOBODY) {
            return NOBODY;
        }
        return new Status(envelope);
    }

    /** That of a complete request. A send or a collective allocates none. */
    static Status ofRequest(RequestState request) {
        return request.source() == Comm.ANY_SOURCE && !request.cancelled() ? EMPTY : new Status(request);
    }

    /** The sender's rank ({@code MPI_SOURCE}). */
    public int source() {
        return source;
    }

    /** The message's tag ({@code MPI_TAG}). */
    public int tag() {
        return tag;
    }

    /** The number of basic values that were sent ({@code MPI_Get_elements}). */
    public long elements() {
        return Signature.elements(signature, bytes);
    }

    /**
     * How many items of this type the message fills ({@code MPI_Get_count}).
     *
     * @throws IllegalArgumentException if it ends within an item, or holds other basic types. Bytes match anything
     */
    public long count(Datatype<?> type) {
        long size = type.sizeBytes();
        if (bytes != 0 && (size == 0 || bytes % size != 0)) {
            throw new IllegalArgumentException("the message's " + bytes + " bytes are no whole number of " + type);
        }
        if (bytes != 0
                && !Signature.fits(signature, Buf.layout(type, bytes / size).signature(0, bytes))) {
            throw new IllegalArgumentException(
                    "the message holds " + Signature.describe(signature, bytes) + ", which are not " + type);
        }
        return bytes == 0 ? 0 : bytes / size;
    }

    /** The length of the message's data. */
    public long bytes() {
        return bytes;
    }

    /** Whether the receive was cancelled, and so took no message ({@code MPI_Test_cancelled}). */
    public boolean cancelled() {
        return cancelled;
    }

    @Override
    public String toString() {
        return cancelled
                ? "Status(cancelled)"
                : "Status(source " + CommState.show(source) + ", tag " + CommState.show(tag) + ", "
                        + Signature.describe(signature, bytes) + ")";
    }
}
