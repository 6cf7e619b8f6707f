package org.mpj.internal.schedule;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A schedule while it is being written. */
final class Draft {
    private static final Step AWAIT = new Step(Step.Action.AWAIT, 0, Span.EMPTY, Span.EMPTY, 0);

    final Call call;
    final Span input;
    final Span output;

    private final List<Step> steps = new ArrayList<>();
    private final List<Long> constants = new ArrayList<>();
    private int roundStart;
    private long scratchBytes;
    private Schedule.@Nullable Sequel sequel;

    Draft(Call call) {
        this.call = call;
        Span in = Span.of(Span.Area.INPUT, 0, call.inputBytes());
        Span out = Span.of(Span.Area.OUTPUT, 0, call.outputBytes());
        boolean inPlace = call.inPlaceAt() != Call.APART;
        input = inPlace && in.bytes() <= out.bytes() ? out.slice(call.inPlaceAt(), in.bytes()) : in;
        output = inPlace && in.bytes() > out.bytes() ? in.slice(call.inPlaceAt(), out.bytes()) : out;
    }

    Span scratch(long bytes) {
        Span span = Span.of(Span.Area.SCRATCH, scratchBytes, bytes);
        scratchBytes = Math.addExact(scratchBytes, bytes);
        return span;
    }

    Span constants(long[] numbers) {
        if (scratchBytes != (long) constants.size() * Long.BYTES) {
            throw new IllegalStateException("constants come before any other scratch memory");
        }
        Arrays.stream(numbers).forEach(constants::add);
        return scratch((long) numbers.length * Long.BYTES);
    }

    void add(Step step) {
        steps.add(step);
    }

    void endWith(Schedule.Sequel rest) {
        sequel = rest;
    }

    void endRound() {
        if (roundStart == steps.size()) {
            return;
        }
        Written later = new Written();
        for (int i = steps.size() - 1; i >= roundStart; i--) {
            Step step = steps.get(i);
            if (step.action().sends() && later.overlaps(step.source())) {
                steps.set(
                        i, new Step(Step.Action.SEND_VOLATILE, step.peer(), step.source(), Span.EMPTY, step.digest()));
            }
            later.add(step.target());
        }
        steps.add(AWAIT);
        roundStart = steps.size();
    }

    Schedule finish() {
        endRound();
        return new Schedule(List.copyOf(steps), scratchBytes, List.copyOf(constants), sequel);
    }

    /** The ranges that a round writes. No two of them overlap. */
    private static final class Written {
        private final Map<Span.Area, TreeMap<Long, Long>> endsByStart = new EnumMap<>(Span.Area.class);

        void add(Span span) {
            for (Span.Piece piece : span.pieces()) {
                endsByStart
                        .computeIfAbsent(piece.area(), area -> new TreeMap<>())
                        .merge(piece.at(), piece.end(), Math::max);
            }
        }

        boolean overlaps(Span span) {
            for (Span.Piece piece : span.pieces()) {
                TreeMap<Long, Long> ranges = endsByStart.get(piece.area());
                Map.Entry<Long, Long> last = ranges == null ? null : ranges.lowerEntry(piece.end());
                if (last != null && last.getValue() > piece.at()) {
                    return true;
                }
            }
            return false;
        }
    }
}
