package org.mpj.internal.schedule;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Computes all the {@link Size}s of one schedule from a call's counts, each once, into an array of <em>values</em>. */
final class SizeProgram {
    // The indexes of the first values. The one at index 0 is 0.
    static final int INPUT = 1;
    static final int OUTPUT = 2;
    static final int ITEM = 3;

    /** {@code values[result] = values[left] operator values[right]}. A variable has its index in {@code left}. */
    private record Instruction(Size.Operator operator, int result, int left, int right) {}

    private final Map<Size, Integer> indexes = new HashMap<>();
    private final List<Size> sizes = new ArrayList<>();
    private final List<Instruction> instructions = new ArrayList<>();

    SizeProgram() {
        for (Size first : List.of(Size.ZERO, Size.INPUT, Size.OUTPUT, Size.ITEM)) {
            indexOf(first);
        }
    }

    /** Where a size will be among the values. It adds the instructions that this takes, with no recursion, since sums may be long. */
    int indexOf(Size wanted) {
        ArrayDeque<Size> open = new ArrayDeque<>(List.of(wanted));
        while (!indexes.containsKey(wanted)) {
            Size next = open.element();
            int before = open.size();
            for (Size operand : indexes.containsKey(next) ? List.<Size>of() : next.operands) {
                if (!indexes.containsKey(operand)) {
                    open.push(operand);
                }
            }
            if (open.size() == before && indexes.putIfAbsent(open.pop(), sizes.size()) == null) {
                append(next);
            }
        }
        return known(wanted);
    }

    private void append(Size size) {
        if (!size.operands.isEmpty()) {
            instructions.add(new Instruction(
                    size.operator, sizes.size(), known(size.operands.get(0)), known(size.operands.get(1))));
        } else if (size.operator != Size.Operator.CONSTANT && size.operator != Size.Operator.COUNT) {
            instructions.add(new Instruction(size.operator, sizes.size(), (int) size.number, 0));
        }
        sizes.add(size);
    }

    private int known(Size size) {
        return requireNonNull(indexes.get(size));
    }

    /** The program so far, without what was needed to write it. */
    Compiled compile() {
        long[] constants = new long[sizes.size()];
        for (int i = 0; i < constants.length; i++) {
            constants[i] = sizes.get(i).operator == Size.Operator.CONSTANT ? sizes.get(i).number : 0;
        }
        return new Compiled(constants, instructions.toArray(new Instruction[0]));
    }

    static final class Compiled {
        private final long[] constants;
        private final Instruction[] instructions;

        private Compiled(long[] constants, Instruction[] instructions) {
            this.constants = constants;
            this.instructions = instructions;
        }

        long[] newValues() {
            return constants.clone();
        }

        /** Returns false if the counts break a requirement. */
        boolean evaluate(Call call, long[] numbers, long[] values) {
            values[INPUT] = call.inputBytes;
            values[OUTPUT] = call.outputBytes;
            values[ITEM] = call.itemBytes;
            for (Instruction each : instructions) {
                long value = switch (each.operator) {
                    case SENT_START -> call.sentStarts[each.left];
                    case RECEIVED_START -> call.receivedStarts[each.left];
                    case NUMBER -> numbers[each.left];
                    case PLUS -> values[each.left] + values[each.right];
                    case MINUS -> values[each.left] - values[each.right];
                    case TIMES -> values[each.left] * values[each.right];
                    case DIVIDE -> values[each.left] / values[each.right];
                    case MIN -> Math.min(values[each.left], values[each.right]);
                    case UP_TO -> values[each.left] <= values[each.right] ? values[each.left] : 0;
                    case DIGEST -> Size.mix(values[each.left], values[each.right]) >>> 1;
                    case REQUIRE_AT_MOST -> values[each.left] <= values[each.right] ? 0 : -1;
                    case REQUIRE_ABOVE -> values[each.left] > values[each.right] ? 0 : -1;
                    case CONSTANT, COUNT -> values[each.result];
                };
                if (value < 0) {
                    return false;
                }
                values[each.result] = value;
            }
            return true;
        }
    }
}
