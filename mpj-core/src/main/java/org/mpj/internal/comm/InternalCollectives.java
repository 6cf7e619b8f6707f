package org.mpj.internal.comm;

import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.reduce.Operator;
import org.mpj.internal.reduce.ReduceOp;
import org.mpj.internal.schedule.Collective;

/** The blocking collectives on a few numbers that the library makes for its own purposes. */
public final class InternalCollectives {
    private InternalCollectives() {}

    /** The numbers of all ranks, in rank order. */
    public static long[] allgather(CommState comm, long... own) {
        long[] all = new long[own.length * comm.size()];
        comm.collectives.run("allgather", Collective.ALLGATHER, Data.of(own), Data.of(all), null, 0);
        return all;
    }

    /** It works in place, and returns the same array. */
    public static long[] allreduce(CommState comm, Operator operator, long... values) {
        Data data = Data.of(values);
        comm.collectives.run("allreduce", Collective.ALLREDUCE, data, data, ReduceOp.of(operator), 0);
        return values;
    }

    public static long bcast(CommState comm, long value, int root) {
        return comm.collectives.runScalar(Collective.BCAST, Primitive.LONG, value, null, root);
    }
}
