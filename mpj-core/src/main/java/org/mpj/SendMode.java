package org.mpj;

import org.mpj.internal.comm.PointToPoint;

/** When a send completes. */
public enum SendMode {
    /** Once the buffer may be used again: at once for a small message, and for a large one when it is being received. */
    STANDARD(PointToPoint.Mode.STANDARD),
    /** Not before a receive has matched the message ({@code MPI_Ssend}). */
    SYNCHRONOUS(PointToPoint.Mode.SYNCHRONOUS),
    /**
     * With no receive, by copying the data to the heap if need be ({@code MPI_Bsend}). There is no buffer to attach. A sender that is
     * far ahead is slowed to its receiver's pace, in a nonblocking send too. If the receiver takes nothing, the sender pauses and then
     * goes on, with longer pauses as its heap fills.
     */
    BUFFERED(PointToPoint.Mode.BUFFERED);

    final PointToPoint.Mode internal;

    SendMode(PointToPoint.Mode internal) {
        this.internal = internal;
    }
}
