package org.mpj.internal.schedule;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A length or an offset in bytes, as a formula over the counts of a {@link Call}. Immutable.
 *
 * <p>Two sizes are equal if their formulas agree for all counts, however they were put together. To tell that, each carries a
 * <em>fingerprint</em>: its value, modulo 2<sup>64</sup>, when the counts are fixed random numbers.
 */
public final class Size {
    enum Operator {
        CONSTANT,
        /** One of the {@link SizeProgram}'s first values. */
        COUNT,
        SENT_START,
        RECEIVED_START,
        NUMBER,
        PLUS,
        MINUS,
        TIMES,
        DIVIDE,
        MIN,
        UP_TO,
        DIGEST,
        /** The left operand must be at most the right one, or the schedule does not fit the call. */
        REQUIRE_AT_MOST,
        REQUIRE_ABOVE
    }

    public static final Size ZERO = of(0);

    /** {@link Call#itemBytes}. */
    public static final Size ITEM = variable(Operator.COUNT, SizeProgram.ITEM);

    static final Size INPUT = variable(Operator.COUNT, SizeProgram.INPUT);
    static final Size OUTPUT = variable(Operator.COUNT, SizeProgram.OUTPUT);

    final Operator operator;
    final List<Size> operands;

    /** A constant's value, or a variable's index. */
    final long number;

    final long fingerprint;

    private Size(Operator operator, List<Size> operands, long number, long fingerprint) {
        this.operator = operator;
        this.operands = operands;
        this.number = number;
        this.fingerprint = fingerprint;
    }

    public static Size of(long constant) {
        return new Size(Operator.CONSTANT, List.of(), constant, constant);
    }

    /** An element of {@link Call#sentStarts}. */
    public static Size sentStart(int block) {
        return block == 0 ? ZERO : variable(Operator.SENT_START, block);
    }

    /** An element of {@link Call#receivedStarts}. */
    public static Size receivedStart(int block) {
        return block == 0 ? ZERO : variable(Operator.RECEIVED_START, block);
    }

    /** One of the {@link Steps#numbers}. */
    public static Size number(int index) {
        return variable(Operator.NUMBER, index);
    }

    private static Size variable(Operator operator, int index) {
        return new Size(operator, List.of(), index, mix(mix(0, operator.ordinal()), index));
    }

    public Size plus(Size other) {
        return new Size(Operator.PLUS, List.of(this, other), 0, fingerprint + other.fingerprint);
    }

    public Size minus(Size other) {
        return new Size(Operator.MINUS, List.of(this, other), 0, fingerprint - other.fingerprint);
    }

    public Size times(Size other) {
        return new Size(Operator.TIMES, List.of(this, other), 0, fingerprint * other.fingerprint);
    }

    public Size times(long factor) {
        return times(of(factor));
    }

    /** It rounds down. */
    public Size dividedBy(Size divisor) {
        return divisor.fingerprint == 1 ? this : apply(Operator.DIVIDE, divisor);
    }

    public Size min(Size other) {
        return apply(Operator.MIN, other);
    }

    /** Itself if it is at most the limit, and else 0. */
    public Size upTo(long limit) {
        return apply(Operator.UP_TO, of(limit));
    }

    Size apply(Operator operation, Size other) {
        return new Size(
                operation,
                List.of(this, other),
                0,
                mix(mix(mix(0, operation.ordinal()), fingerprint), other.fingerprint));
    }

    /** The finalizer of the SplitMix64 generator. */
    static long mix(long hash, long value) {
        long bits = hash + (value + 1) * 0x9E3779B97F4A7C15L;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Size size && fingerprint == size.fingerprint;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(fingerprint);
    }
}
