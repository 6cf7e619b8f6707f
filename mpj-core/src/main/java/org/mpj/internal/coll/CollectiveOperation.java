package org.mpj.internal.coll;

import java.util.List;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.progress.Operation;
import org.mpj.internal.schedule.Call;

/** An operation that a rank waits for within one collective call. */
public abstract class CollectiveOperation extends Operation {
    public final Context context;

    CollectiveOperation(Context context) {
        super(context.progress);
        this.context = context;
    }

    public abstract Call call();

    /** The members that it waits for now. */
    public abstract List<Integer> awaitedRanks();

    /** Whether the wait may end with no help from any program, if only with an error. */
    public boolean mayEndByItself() {
        return false;
    }
}
