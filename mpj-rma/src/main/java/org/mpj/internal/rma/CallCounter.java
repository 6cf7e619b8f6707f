package org.mpj.internal.rma;

import org.mpj.internal.progress.Observer;

/** Counts a rank's calls for its {@link PutLog}s. Guarded by the progress lock. */
final class CallCounter implements Observer {
    /** The calls through which another rank may learn that an earlier put is done. That is any but a flush. */
    long signalling;

    /** The calls through which this rank may learn that another's put is done. That is any but a flush or a put. */
    long learning;

    @Override
    public void entered(String call, String communicator) {
        if (!call.equals(WindowState.FLUSH)) {
            signalling++;
            learning += call.startsWith("put") || isPutOfBuffer(call) ? 0 : 1;
        }
    }

    /** The other puts are those of one value, such as {@code putLong}. */
    static boolean isPutOfBuffer(String call) {
        return call.equals("put") || call.equals("iput");
    }
}
