package org.mpj;

import org.mpj.internal.datatype.Signature;
import org.mpj.internal.engine.Arrival;
import org.mpj.internal.engine.Receive;

/**
 * What a receive or a probe found ({@code MPI_Status}). A send or a collective has the empty status: source
 * {@link Comm#ANY_SOURCE}, tag {@link Comm#ANY_TAG} and no data.
 */
public final class Status {
    static final Status EMPTY = new Status(Comm.ANY_SOURCE, Comm.ANY_TAG, Signature.BYTES, 0, false);
    static final Status NOBODY = new Status(Comm.PROC_NULL, Comm.ANY_TAG, Signature.BYTES, 0, false);

    private final int source;
    private final int tag;
    private final long signature;
    private final long bytes;
    private final boolean cancelled;

    private Status(int source, int tag, long signature, long bytes, boolean cancelled) {
        this.source = source;
        this.tag = tag;
        this.signature = signature;
        this.bytes = bytes;
        this.cancelled = cancelled;
    }

    static Status of(Receive done) {
        return new Status(done.source(), done.tag(), done.signature(), done.bytes(), done.cancelled());
    }

    static Status of(long signature, long bytes) {
        return new Status(Comm.ANY_SOURCE, Comm.ANY_TAG, signature, bytes, false);
    }

    static Status of(Arrival arrival) {
        return new Status(arrival.source(), arrival.tag(), arrival.signature(), arrival.bytes(), false);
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
                : "Status(source " + Scope.show(source) + ", tag " + Scope.show(tag) + ", "
                        + Signature.describe(signature, bytes) + ")";
    }
}
