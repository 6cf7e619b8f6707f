package org.mpj.internal.inspect;

import java.util.List;
import org.mpj.internal.p2p.Context;

/** An operation on another rank that is no message and no collective, as a report needs to know it. */
public interface TargetedOperation {
    Context context();

    /** The member that the program has named. */
    int target();

    /** The members that it is known to wait for. */
    List<Integer> awaitedRanks();
}
