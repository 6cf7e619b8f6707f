package org.mpj.internal.schedule;

import java.util.List;

/**
 * One rank's part in the collectives of one {@linkplain Call#shape() shape}, for all counts that lead to the same algorithm.
 * Immutable. Its offsets and lengths are indexes into an array of <em>values</em>, which {@link #evaluate} fills for each call.
 */
public final class Schedule {
    // The indexes of the areas that steps name. The joins follow them.
    public static final int INPUT = 0;
    public static final int OUTPUT = 1;
    public static final int SCRATCH = 2;
    public static final int NUMBERS = 3;
    public static final int FIRST_JOIN = 4;

    /** An area that consists of ranges of earlier ones: for each its area, its offset there and its start here; then the end. */
    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    public record Join(int[] areas, int[] offsets, int[] starts) {}

    /** They start in order, and the last is an {@link Step.Action#AWAIT}. */
    public final Step[] steps;

    public final List<Join> joins;

    /** The index of the value that is the size of the scratch memory; 0 if there is none. */
    public final int scratchBytesIndex;

    /** How many longs the area of the numbers has, and the values that the first of them start with. The others start as 1. */
    public final int numbers;

    public final int[] ownNumbers;

    private final SizeProgram.Compiled sizes;

    Schedule(
            Step[] steps,
            List<Join> joins,
            int scratchBytesIndex,
            int numbers,
            int[] ownNumbers,
            SizeProgram.Compiled sizes) {
        this.steps = steps;
        this.joins = joins;
        this.scratchBytesIndex = scratchBytesIndex;
        this.numbers = numbers;
        this.ownNumbers = ownNumbers;
        this.sizes = sizes;
    }

    /** {@code hosts} has a number for each rank, which it shares with the ranks on its host and no other. */
    public static Schedule plan(Planner planner, Call call, int rank, int[] hosts) {
        ScheduleBuilder builder = new ScheduleBuilder(call, rank);
        planner.plan(call.collective, call.root, new Steps(builder, rank, hosts));
        return builder.build();
    }

    public long[] newValues() {
        return sizes.newValues();
    }

    /** Fills the values for a call of its shape. Returns false if the call's counts need another schedule. */
    public boolean evaluate(Call call, long[] numbers, long[] values) {
        return sizes.evaluate(call, numbers, values);
    }
}
