package org.mpj;

import org.mpj.internal.comm.PointToPoint;

/** When a send completes. */
public enum SendMode {
    /**
     * The send is complete when its buffer may be changed again ({@code MPI_Send}). For a message of up to 128 KiB,
     * that is at once, unless the receiver has fallen far behind. A longer message waits until a receive has matched
     * it. The properties {@code mpj.eager.limit} and {@code mpj.eager.budget} set those two limits.
     */
    STANDARD(PointToPoint.Mode.STANDARD),
    /** The send is not complete before a receive has matched the message ({@code MPI_Ssend}). */
    SYNCHRONOUS(PointToPoint.Mode.SYNCHRONOUS),
    /**
     * The send completes without a receive ({@code MPI_Bsend}). Data that cannot be sent yet is copied to the heap, so
     * there is no buffer to attach.
     *
     * <p>While a sender's copies exceed a limit, a further send waits, even a nonblocking one. That keeps the sender to
     * its receiver's pace. If the receiver takes nothing, the send goes on after a pause, and the limit rises. These
     * pauses are brief until the copies fill a quarter of the heap, or a smaller share if there are more than two
     * ranks. After that, each pause lasts a second or more.
     */
    BUFFERED(PointToPoint.Mode.BUFFERED);

    final PointToPoint.Mode internal;

    SendMode(PointToPoint.Mode internal) {
        this.internal = internal;
    }
}
