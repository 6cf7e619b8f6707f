package org.mpj.internal.trace;

/**
 * One moment in a rank's trace.
 *
 * @param nanos since 1970, on the world's common clock
 * @param name of the thread, the call or the peer
 * @param communicator of a call
 * @param tag of a message; negative in a collective
 * @param flow the same at both ends of a message
 */
public record TraceEvent(
        Kind kind, long nanos, int thread, String name, String communicator, int tag, long bytes, long flow) {
    public enum Kind {
        /** Names a thread, before its first other event. */
        THREAD,
        BEGIN,
        END,
        SENT,
        RECEIVED
    }
}
