package org.mpj.internal.comm;

import org.mpj.internal.coll.CollectiveCall;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Planner;

/** One rank's neighbours, which give the collectives among neighbours their arguments and their steps. */
public interface Neighborhood extends Planner {
    /** Checks the arguments of such a collective, and sets them in the call. It is called under the progress lock. */
    void checkAndSet(CollectiveCall call, String name, Collective kind, Data in, Data out);
}
