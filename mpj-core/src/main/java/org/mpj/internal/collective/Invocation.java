package org.mpj.internal.collective;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.memory.Data;
import org.mpj.internal.reduce.Reduction;
import org.mpj.internal.schedule.Call;

/**
 * A call together with its memory.
 *
 * @param overlapping whether the output may overwrite the input, other than as the call's {@code inPlaceAt} says
 */
public record Invocation(
        Call call, Data input, Data output, @Nullable Reduction reduction, boolean overlapping) {}
