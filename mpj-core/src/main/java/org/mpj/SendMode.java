package org.mpj;

/** When a send completes. */
public enum SendMode {
    /** Once the buffer may be used again: at once for a small message, and for a large one when it is being received. */
    STANDARD,
    /** Not before a receive has matched the message ({@code MPI_Ssend}). */
    SYNCHRONOUS,
    /** At once, by copying the data to the heap if need be ({@code MPI_Bsend}). There is no buffer to attach. */
    BUFFERED
}
