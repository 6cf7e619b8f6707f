package org.mpj;

import static java.util.Objects.requireNonNull;

import org.mpj.internal.reduce.Superaccumulator;

/**
 * A sum of doubles that is rounded only once, when its value is asked for. So the value does not depend on the order of the terms,
 * nor, with {@link Communicator#allreduce(ExactSum)}, on how they are shared among ranks.
 *
 * <pre>{@code
 * ExactSum sum = new ExactSum();
 * for (int i = 0; i < x.length; i++) {
 *     sum.add(x[i] * y[i]);
 * }
 * double dot = world.allreduce(sum);
 * }</pre>
 *
 * <p>It takes about 600 bytes, whatever the number of terms. It is mutable: while one thread adds to it, no other may use it.
 */
public final class ExactSum {
    final Superaccumulator terms = new Superaccumulator();

    /** A sum of no terms. */
    public ExactSum() {}

    /** Adds a term, and returns this sum. */
    public ExactSum add(double value) {
        terms.add(value);
        return this;
    }

    /**
     * Adds every double of a view, whatever its datatype, and returns this sum. Both parts of a {@linkplain Datatype#COMPLEX complex
     * number} are terms.
     */
    public ExactSum add(Buf<double[]> values) {
        terms.add(requireNonNull(values, "values").data);
        return this;
    }

    /**
     * The double nearest to the exact sum of the terms so far; of two that are equally near, the even one. More terms may follow.
     *
     * <p>Finite terms give an infinity only if their whole sum rounds to one, never because a partial sum is too large. A NaN among
     * the terms, or infinities of both signs, give {@link Double#NaN}; any other infinite term is the result. A zero is {@code -0.0}
     * only if there are terms and all are {@code -0.0}.
     */
    public double value() {
        return terms.value();
    }

    @Override
    public String toString() {
        return "ExactSum(" + value() + ")";
    }
}
