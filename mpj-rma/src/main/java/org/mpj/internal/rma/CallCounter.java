package org.mpj.internal.rma;

import org.mpj.internal.progress.Observer;

/** Counts a rank's calls for its {@link PutLog}s. Guarded by the progress lock. */
final class CallCounter implements Observer {
    /** The calls that may tell another rank that this rank's earlier puts are done: all but flushes. */
    long signalling;

    /** The calls that may tell this rank that another rank's put is done: all but flushes and puts. */
    long learning;

    @Override
    public void entered(String call, String communicator) {
        if (!call.equals(WindowState.FLUSH)) {
            signalling++;
            learning += call.startsWith("put") || isPutOfBuffer(call) ? 0 : 1;
        }
    }

    /** False for the puts of one value, such as {@code putLong}. */
    static boolean isPutOfBuffer(String call) {
        return call.equals("put") || call.equals("iput");
    }
}
