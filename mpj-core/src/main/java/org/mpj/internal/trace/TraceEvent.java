package org.mpj.internal.trace;

/**
 * One moment in a rank's trace.
 *
 * @param nanos of {@link System#nanoTime()}; in a {@link TraceChunk}, since 1970 on the world's common clock
 * @param name of the thread, the call, the region or the peer
 * @param place of a call, as in {@code Solver.java:31}
 * @param communicator of a call
 * @param tag of a message; negative in a collective
 * @param flow the same at both ends of a message
 */
public record TraceEvent(
        Kind kind,
        long nanos,
        int thread,
        String name,
        String place,
        String communicator,
        int tag,
        long bytes,
        long flow) {
    public enum Kind {
        /** Names a thread, before its first other event. */
        THREAD,
        /** Begins a slice, as {@link #REGION} does. */
        CALL,
        REGION,
        END,
        SENT,
        RECEIVED
    }
}
