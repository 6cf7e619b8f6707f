package org.mpj.internal.schedule;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A schedule while it is being written. */
final class ScheduleBuilder {
    private record Draft(Step.Action action, int peer, Span source, Span target, Size digest, boolean optional) {}

    final Call call;
    final Span input;
    final Span output;

    private final SizeProgram sizes = new SizeProgram();
    private final List<Step> steps = new ArrayList<>();
    private final List<Draft> round = new ArrayList<>();
    private final Map<Span.Area, Integer> areas = new HashMap<>();
    private final List<Schedule.Join> joins = new ArrayList<>();
    private Size scratchBytes = Size.ZERO;
    private int numbers;
    private int[] ownNumbers = {};

    ScheduleBuilder(Call call, int rank) {
        this.call = call;
        Span in = new Span(Span.Area.INPUT, Size.ZERO, Size.INPUT);
        Span out = new Span(Span.Area.OUTPUT, Size.ZERO, Size.OUTPUT);
        if (call.inPlace) {
            switch (call.collective) {
                case GATHER, ALLGATHER -> in = out.slice(Size.INPUT.times(rank), Size.INPUT);
                case GATHERV, ALLGATHERV -> in = out.slice(Size.receivedStart(rank), Size.INPUT);
                case SCATTER -> out = in.slice(Size.OUTPUT.times(rank), Size.OUTPUT);
                case SCATTERV -> out = in.slice(Size.sentStart(rank), Size.OUTPUT);
                default -> in = out;
            }
        }
        input = in;
        output = out;
        for (Span.Area area : List.of(Span.Area.INPUT, Span.Area.OUTPUT, Span.Area.SCRATCH, Span.Area.NUMBERS)) {
            areas.put(area, areas.size());
        }
    }

    /** Answers for the call at hand, and keeps the schedule from calls that would get the other answer. */
    boolean isAtMost(Size size, Size limit) {
        int left = sizes.indexOf(size);
        int right = sizes.indexOf(limit);
        SizeProgram.Compiled soFar = sizes.compile();
        long[] values = soFar.newValues();
        soFar.evaluate(call, new long[numbers], values);
        boolean atMost = values[left] <= values[right];
        sizes.indexOf(size.apply(atMost ? Size.Operator.REQUIRE_AT_MOST : Size.Operator.REQUIRE_ABOVE, limit));
        return atMost;
    }

    Span scratch(Size bytes) {
        Span span = new Span(Span.Area.SCRATCH, scratchBytes, bytes);
        scratchBytes = scratchBytes.plus(bytes);
        return span;
    }

    Span numbers(List<Size> own, int count) {
        numbers = count;
        ownNumbers = indexesOf(own);
        return new Span(Span.Area.NUMBERS, Size.ZERO, Size.of((long) count * Long.BYTES));
    }

    void add(Step.Action action, int peer, Span source, Span target, Size digest, boolean optional) {
        round.add(new Draft(action, peer, source, target, digest, optional));
    }

    void endRound() {
        if (round.isEmpty()) {
            return;
        }
        add(Step.Action.AWAIT, 0, Span.EMPTY, Span.EMPTY, Size.ZERO, false);
        Step[] compiled = new Step[round.size()];
        List<Span> writtenLater = new ArrayList<>();
        for (int i = compiled.length - 1; i >= 0; i--) {
            Draft draft = round.get(i);
            boolean overwritten = false;
            for (int later = 0; draft.action.sends() && later < writtenLater.size(); later++) {
                overwritten |= writtenLater.get(later).startsWith(draft.source);
            }
            compiled[i] = compile(overwritten ? Step.Action.SEND_VOLATILE : draft.action, draft);
            if (!draft.target.isEmpty()) {
                writtenLater.add(draft.target);
            }
        }
        steps.addAll(Arrays.asList(compiled));
        round.clear();
    }

    private Step compile(Step.Action action, Draft draft) {
        return new Step(
                action,
                draft.peer,
                indexOf(draft.source.area),
                sizes.indexOf(draft.source.at),
                indexOf(draft.target.area),
                sizes.indexOf(draft.target.at),
                sizes.indexOf((action.sends() ? draft.source : draft.target).bytes()),
                sizes.indexOf(draft.digest),
                draft.optional,
                draft.target.area.touchesScratch());
    }

    private int indexOf(Span.Area area) {
        Integer known = areas.get(area);
        if (known != null) {
            return known;
        }
        int[] partAreas = new int[area.parts.size()];
        int[] offsets = new int[partAreas.length];
        for (int part = 0; part < partAreas.length; part++) {
            partAreas[part] = indexOf(area.parts.get(part).area);
            offsets[part] = sizes.indexOf(area.parts.get(part).at);
        }
        joins.add(new Schedule.Join(partAreas, offsets, indexesOf(area.starts)));
        areas.put(area, areas.size());
        return areas.size() - 1;
    }

    private int[] indexesOf(List<Size> list) {
        int[] indexes = new int[list.size()];
        for (int i = 0; i < indexes.length; i++) {
            indexes[i] = sizes.indexOf(list.get(i));
        }
        return indexes;
    }

    Schedule build() {
        endRound();
        int scratch = sizes.indexOf(scratchBytes);
        return new Schedule(
                steps.toArray(new Step[0]), List.copyOf(joins), scratch, numbers, ownNumbers, sizes.compile());
    }
}
