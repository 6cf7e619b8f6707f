package org.mpj.internal.coll;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Concatenation;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Scratch;
import org.mpj.internal.datatype.Snapshot;
import org.mpj.internal.datatype.Storage;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Schedule;
import org.mpj.internal.schedule.Span;

/** The memory behind a running schedule's spans. */
final class Areas {
    private final ScratchPool pool;
    private Data input = Data.EMPTY;
    private Data output = Data.EMPTY;
    private @Nullable Scratch snapshot;
    private @Nullable Scratch scratch;
    private boolean tracksTypes;

    Areas(ScratchPool pool) {
        this.pool = pool;
    }

    void open(Invocation invocation) {
        input = invocation.input();
        output = invocation.output();
        // Its blocks may each have types of their own, so a mixture that passes through says nothing of any one block.
        tracksTypes = invocation.call().collective() != Collective.ALLTOALLV;
        if (invocation.overlapping()) {
            snapshot = pool.take(input.bytes());
            input = new Snapshot(input, snapshot);
        }
    }

    /** Gives a schedule its scratch memory, in place of the last one's. */
    void prepare(Schedule schedule) {
        releaseScratch();
        if (schedule.scratchBytes() > 0) {
            scratch = pool.take(schedule.scratchBytes());
            List<Long> constants = schedule.constants();
            if (!constants.isEmpty()) {
                long[] numbers = constants.stream().mapToLong(Long::longValue).toArray();
                longs(numbers).copyTo(0, scratch, 0, (long) numbers.length * Long.BYTES);
            }
        }
    }

    void close() {
        releaseScratch();
        if (snapshot != null) {
            pool.giveBack(snapshot);
            snapshot = null;
        }
        input = Data.EMPTY;
        output = Data.EMPTY;
    }

    private void releaseScratch() {
        if (scratch != null) {
            pool.giveBack(scratch);
            scratch = null;
        }
    }

    /** The data that holds a span, from {@link #at} on. */
    Data data(Span span) {
        List<Span.Piece> pieces = span.pieces();
        if (pieces.size() < 2) {
            return pieces.isEmpty() ? Data.EMPTY : area(pieces.get(0).area());
        }
        List<Concatenation.Part> parts = new ArrayList<>(pieces.size());
        for (Span.Piece piece : pieces) {
            parts.add(new Concatenation.Part(area(piece.area()), piece.at(), piece.bytes()));
        }
        return new Concatenation(parts);
    }

    static long at(Span span) {
        return span.pieces().size() == 1 ? span.pieces().get(0).at() : 0;
    }

    long[] numbers(Span span) {
        long[] numbers = new long[Math.toIntExact(span.bytes() / Long.BYTES)];
        data(span).copyTo(at(span), longs(numbers), 0, span.bytes());
        return numbers;
    }

    /** Notes that data with this signature has been written to a span. */
    void noteTypes(Span target, long signature) {
        if (scratch != null && tracksTypes && target.touches(Span.Area.SCRATCH)) {
            scratch.noteTypes(signature);
        }
    }

    private Data area(Span.Area area) {
        return switch (area) {
            case INPUT -> input;
            case OUTPUT -> output;
            case SCRATCH -> requireNonNull(scratch);
        };
    }

    private static Data longs(long[] numbers) {
        return Data.of(Storage.ofArray(Primitive.LONG, numbers), Primitive.LONG, 0, (long) numbers.length * Long.BYTES);
    }
}
