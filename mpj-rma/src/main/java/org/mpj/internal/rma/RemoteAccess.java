package org.mpj.internal.rma;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.RequestState;
import org.mpj.internal.inspect.TargetedOperation;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;

/** An access that goes by messages, in pieces. It is complete when the target has answered all of them. */
final class RemoteAccess extends Operation implements TargetedOperation {
    final MemoryAccess access;

    /** How much of it has been sent. */
    long sentBytes;

    private final PendingAccesses owner;
    private final Context context;
    private final int target;
    private @Nullable RequestState request;
    private @Nullable Fault firstFault;

    RemoteAccess(PendingAccesses owner, Context context, int target, MemoryAccess access) {
        super(context.progress);
        this.owner = owner;
        this.context = context;
        this.target = target;
        this.access = access;
    }

    @Override
    public void start() {
        begin();
    }

    /** The id of the window at the target. */
    long windowId() {
        return context.remoteId(target);
    }

    /** Sets the request of the nonblocking call that has made the access. */
    void setRequest(RequestState request) {
        this.request = request;
    }

    void pieceFailed(Fault fault) {
        firstFault = firstFault != null ? firstFault : fault;
    }

    void finish() {
        if (!isMet()) {
            owner.finished(this, firstFault == null ? null : request);
            complete(firstFault);
        }
    }

    @Override
    public Context context() {
        return context;
    }

    @Override
    public int target() {
        return target;
    }

    @Override
    public List<Integer> awaitedRanks() {
        return List.of(target);
    }
}
