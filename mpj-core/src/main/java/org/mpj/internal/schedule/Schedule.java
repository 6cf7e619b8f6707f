package org.mpj.internal.schedule;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in one collective. Immutable. Steps start in order, and the last is an {@link Step.Action#AWAIT}.
 *
 * @param constants numbers that fill the start of the scratch memory, as little-endian longs, before the first step
 * @param sequel what follows, if that depends on what the steps receive
 */
public record Schedule(
        List<Step> steps,
        long scratchBytes,
        List<Long> constants,
        @Nullable Sequel sequel) {
    /** Makes the rest of a schedule from the longs in a span of the first part's scratch memory. */
    public record Sequel(Span numbers, Function<long[], Schedule> rest) {}

    /** {@code hosts} has a number for each rank, which it shares with the ranks on its host and no other. */
    public static Schedule plan(Planner planner, Call call, int rank, int[] hosts) {
        Steps steps = new Steps(new Draft(call), rank, hosts);
        planner.plan(call, steps);
        return steps.draft.finish();
    }
}
