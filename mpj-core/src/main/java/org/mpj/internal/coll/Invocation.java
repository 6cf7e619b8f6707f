package org.mpj.internal.coll;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.reduce.Reduction;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;

/**
 * A call together with its memory.
 *
 * @param overlapping whether the output may overwrite the input, other than as the call's {@code inPlaceAt} says
 * @param doom why this rank cannot do its part. It then only tells the ranks that would wait for it
 */
public record Invocation(
        Call call,
        Data input,
        Data output,
        @Nullable Reduction reduction,
        boolean overlapping,
        @Nullable Fault doom) {
    public Invocation(Call call, Data input, Data output, @Nullable Reduction reduction, boolean overlapping) {
        this(call, input, output, reduction, overlapping, null);
    }

    public static Invocation doomed(Call call, Fault why) {
        return new Invocation(call, Data.EMPTY, Data.EMPTY, null, false, why);
    }

    /** The memory that it reads and does not write. */
    public Data onlyRead(int rank) {
        if (call.collective() == Collective.BCAST) {
            return rank == call.root() ? output : Data.EMPTY;
        }
        return overlapping || call.inPlaceAt() != Call.APART || input.mayOverlap(output) ? Data.EMPTY : input;
    }
}
