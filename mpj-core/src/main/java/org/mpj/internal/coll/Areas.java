package org.mpj.internal.coll;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Concatenation;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Scratch;
import org.mpj.internal.datatype.ScratchPool;
import org.mpj.internal.datatype.Snapshot;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Schedule;
import org.mpj.internal.schedule.Step;

/** The memory behind the areas that a running schedule's steps name, and the values of its sizes. */
final class Areas {
    final long[] values;

    private final Schedule schedule;
    private final ScratchPool pool;
    private final long[] numbers;
    private final Data numbersData;
    private final Data[] joins;
    private final Snapshot snapshot;
    private Data input = ArrayData.EMPTY;
    private Data output = ArrayData.EMPTY;
    private @Nullable Scratch scratch;

    Areas(Schedule schedule, ScratchPool pool) {
        this.schedule = schedule;
        this.pool = pool;
        this.values = schedule.newValues();
        this.numbers = new long[schedule.numbers];
        this.numbersData = Data.of(numbers);
        this.snapshot = new Snapshot(pool);
        this.joins = new Data[schedule.joins.size()];
        for (int i = 0; i < joins.length; i++) {
            joins[i] = new Joined(schedule.joins.get(i));
        }
    }

    /** Computes the values for a call. Returns false if its counts need another schedule. */
    boolean evaluate(CollectiveCall call) {
        return schedule.evaluate(call, numbers, values);
    }

    /** Takes the memory for one run. */
    void open(Data in, Data out, boolean overlapping) {
        output = out;
        input = overlapping ? snapshot.take(in) : in;
        if (schedule.scratchBytesIndex != 0) {
            takeScratch();
        }
    }

    /** Gives the numbers the values that they start a run with. */
    void resetNumbers(CollectiveCall call) {
        Arrays.fill(numbers, 1);
        evaluate(call);
        for (int i = 0; i < schedule.ownNumbers.length; i++) {
            numbers[i] = values[schedule.ownNumbers[i]];
        }
        call.knowsExchangedSizes = false;
    }

    /** See {@link Step.Action#RESIZE}. */
    void resize(CollectiveCall call) {
        call.exchangedSizes =
                call.exchangedSizes.length == numbers.length ? call.exchangedSizes : new long[numbers.length];
        System.arraycopy(numbers, 0, call.exchangedSizes, 0, numbers.length);
        call.knowsExchangedSizes = true;
        evaluate(call);
        takeScratch();
    }

    private void takeScratch() {
        releaseScratch();
        scratch = pool.take(values[schedule.scratchBytesIndex]);
    }

    private void releaseScratch() {
        if (scratch != null) {
            pool.giveBack(scratch);
            scratch = null;
        }
    }

    void close() {
        releaseScratch();
        snapshot.release();
        input = ArrayData.EMPTY;
        output = ArrayData.EMPTY;
    }

    Data get(int area) {
        if (area <= Schedule.OUTPUT) {
            return area == Schedule.INPUT ? input : output;
        }
        if (area == Schedule.SCRATCH) {
            return scratch != null ? scratch : ArrayData.EMPTY;
        }
        return area == Schedule.NUMBERS ? numbersData : joins[area - Schedule.FIRST_JOIN];
    }

    void copy(Step step, CollectiveCall call) {
        Data source = get(step.sourceArea());
        long at = values[step.sourceAt()];
        long bytes = values[step.bytes()];
        source.copyTo(at, get(step.targetArea()), values[step.targetAt()], bytes, pool.staging);
        if (step.writesScratch()) {
            noteTypes(call, source.signature(at, bytes));
        }
    }

    /** Notes that data with this signature has been written to the scratch memory. */
    void noteTypes(CollectiveCall call, long signature) {
        // The blocks of an alltoallv may each have types of their own, so their mixture says nothing of any one block.
        if (scratch != null && call.collective != Collective.ALLTOALLV) {
            scratch.noteTypes(signature);
        }
    }

    private final class Joined extends Concatenation {
        private final Schedule.Join join;

        Joined(Schedule.Join join) {
            this.join = join;
        }

        @Override
        protected int parts() {
            return join.areas().length;
        }

        @Override
        protected Data source(int part) {
            return get(join.areas()[part]);
        }

        @Override
        protected long offset(int part) {
            return values[join.offsets()[part]];
        }

        @Override
        protected long start(int part) {
            return values[join.starts()[part]];
        }
    }
}
