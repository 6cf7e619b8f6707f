package org.mpj;

import static java.util.Objects.requireNonNull;

import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.reduce.Combiner;
import org.mpj.internal.reduce.NumberKind;
import org.mpj.internal.reduce.Operator;
import org.mpj.internal.reduce.ReduceOp;
import org.mpj.internal.reduce.Reduction;

/**
 * How a reduction combines values ({@code MPI_Op}). The same inputs on the same placement of ranks give the same bits, on
 * every rank and in every run.
 *
 * <p>The built-in operations work element by element, on any datatype of a single basic type. Integers wrap round, and a
 * {@code char} counts as an unsigned integer. Any NaN that a reduction computes is {@link Double#NaN} or {@link Float#NaN}.
 * One that makes no sense for the type is an
 * {@link IllegalArgumentException}. {@linkplain Datatype#COMPLEX Complex numbers} have only {@link #SUM} and {@link #PROD}.
 *
 * @param <A> the array type that it applies to; {@code Object} for the built-in ones
 */
public final class Op<A> {
    /** The sum of numbers ({@code MPI_SUM}). */
    public static final Op<Object> SUM = builtIn(Operator.SUM);
    /** The product of numbers ({@code MPI_PROD}). */
    public static final Op<Object> PROD = builtIn(Operator.PROD);
    /** The smallest number, as {@link Math#min} finds it ({@code MPI_MIN}). */
    public static final Op<Object> MIN = builtIn(Operator.MIN);
    /** The largest number, as {@link Math#max} finds it ({@code MPI_MAX}). */
    public static final Op<Object> MAX = builtIn(Operator.MAX);
    /** Logical and, of booleans or of integers, where any but 0 is true and two combine to 1 or 0 ({@code MPI_LAND}). */
    public static final Op<Object> LAND = builtIn(Operator.LAND);
    /** Logical or, of the same types as {@link #LAND} ({@code MPI_LOR}). */
    public static final Op<Object> LOR = builtIn(Operator.LOR);
    /** Logical exclusive or, of the same types as {@link #LAND} ({@code MPI_LXOR}). */
    public static final Op<Object> LXOR = builtIn(Operator.LXOR);
    /** Bitwise and, of integers ({@code MPI_BAND}). */
    public static final Op<Object> BAND = builtIn(Operator.BAND);
    /** Bitwise or, of integers ({@code MPI_BOR}). */
    public static final Op<Object> BOR = builtIn(Operator.BOR);
    /** Bitwise exclusive or, of integers ({@code MPI_BXOR}). */
    public static final Op<Object> BXOR = builtIn(Operator.BXOR);
    /** The smallest integer, reading all as unsigned. */
    public static final Op<Object> UNSIGNED_MIN = builtIn(Operator.UNSIGNED_MIN);
    /** The largest integer, reading all as unsigned. */
    public static final Op<Object> UNSIGNED_MAX = builtIn(Operator.UNSIGNED_MAX);
    /**
     * The smallest value and its index; of equal values, the one with the smaller index ({@code MPI_MINLOC}). It takes (value, index) pairs in
     * one array, or a struct of a number and then an {@code int} or a {@code long}.
     */
    public static final Op<Object> MINLOC = builtIn(Operator.MINLOC);
    /** The largest value and its index, on the terms of {@link #MINLOC} ({@code MPI_MAXLOC}). */
    public static final Op<Object> MAXLOC = builtIn(Operator.MAXLOC);

    /** For the accumulates of a window: the new value takes the place of the old one ({@code MPI_REPLACE}). Reductions refuse it. */
    public static final Op<Object> REPLACE = builtIn(Operator.REPLACE);

    /** For the accumulates of a window: the old value stays, so that the call is an atomic read ({@code MPI_NO_OP}). Reductions refuse it. */
    public static final Op<Object> NO_OP = builtIn(Operator.NO_OP);

    /**
     * The arithmetic of a user's operation. It must be associative, and must neither communicate nor keep the arrays. It
     * may run on any of the rank's threads, the library's too.
     *
     * @param <A> the array type
     */
    @FunctionalInterface
    public interface Kernel<A> {
        /**
         * Sets {@code right = left op right} for a number of items. {@code leftAt} and {@code rightAt} are the array
         * indices of the first item's origin; each further item follows one extent later.
         */
        void combine(A left, int leftAt, A right, int rightAt, int items);
    }

    final ReduceOp internal;

    private Op(ReduceOp internal) {
        this.internal = internal;
    }

    private static Op<Object> builtIn(Operator operator) {
        return new Op<>(ReduceOp.of(operator));
    }

    /** An operation on single ints, on the terms of {@link #of}. */
    public static Op<int[]> ofInt(IntBinaryOperator operator) {
        requireNonNull(operator, "operator");
        return of(Datatype.INT, (left, leftAt, right, rightAt, items) -> {
            for (int i = 0; i < items; i++) {
                right[rightAt + i] = operator.applyAsInt(left[leftAt + i], right[rightAt + i]);
            }
        });
    }

    /** An operation on single longs, on the terms of {@link #of}. */
    public static Op<long[]> ofLong(LongBinaryOperator operator) {
        requireNonNull(operator, "operator");
        return of(Datatype.LONG, (left, leftAt, right, rightAt, items) -> {
            for (int i = 0; i < items; i++) {
                right[rightAt + i] = operator.applyAsLong(left[leftAt + i], right[rightAt + i]);
            }
        });
    }

    /** An operation on single doubles, on the terms of {@link #of}. */
    public static Op<double[]> ofDouble(DoubleBinaryOperator operator) {
        requireNonNull(operator, "operator");
        return of(Datatype.DOUBLE, (left, leftAt, right, rightAt, items) -> {
            for (int i = 0; i < items; i++) {
                right[rightAt + i] = operator.applyAsDouble(left[leftAt + i], right[rightAt + i]);
            }
        });
    }

    /**
     * An operation on whole items of a type ({@code MPI_Op_create}); the kernel never sees part of one. Ranks are combined
     * in rank order, unless the operation is declared {@link #commutative()}.
     */
    @SuppressWarnings("unchecked")
    public static <A> Op<A> of(Datatype<A> item, Kernel<A> kernel) {
        requireNonNull(kernel, "kernel");
        if (item.sizeBytes() == 0) {
            throw new IllegalArgumentException("an operation's item must hold some data");
        }
        if (!item.map.layout().isAlignedTo(item.element) || item.extentBytes() % item.element.bytes() != 0) {
            throw new IllegalArgumentException("the item's offsets and extent must be whole " + item.element + "s");
        }
        Reduction.Kernel untyped = (left, right, at, items) -> kernel.combine((A) left, at, (A) right, at, items);
        return new Op<>(
                ReduceOp.of(new Reduction(item.element, item.map.layout(), item.extentBytes(), untyped, false, null)));
    }

    /**
     * The same operation, declared to be commutative. MPJ may then combine the ranks in any fixed order, which allows
     * faster algorithms.
     */
    public Op<A> commutative() {
        return internal.operator() != null ? this : new Op<>(internal.commutative());
    }

    /** Sets {@code right = left op right}, item by item, with no communication ({@code MPI_Reduce_local}). */
    public <B extends A> void apply(Buf<B> left, Buf<B> right) {
        long bytes = left.sizeBytes();
        ReduceOp meant = internal.on(left.type().numberKind.matching(right.type().numberKind));
        Reduction reduction = meant.bind(left.data, 0, bytes);
        if (bytes != right.sizeBytes() || !reduction.isSameAs(meant.bind(right.data, 0, bytes))) {
            throw new IllegalArgumentException("the operands differ: " + left + " and " + right);
        }
        Combiner combiner =
                new Combiner(reduction, bytes).prepare(reduction, right.data, 0, right.data.writable(), 0, bytes, true);
        (left.data.mayOverlap(right.data) ? Buf.of(left.pack()).data : left.data).copyTo(0, combiner, 0, bytes);
        Throwable thrown = combiner.thrown();
        if (thrown != null) {
            throw new MpjException("the reduction operation threw: " + thrown, thrown);
        }
    }

    @Override
    public String toString() {
        return internal.toString();
    }

    /** A null argument is passed on, since the other ranks of a collective must learn that it is refused. */
    static @Nullable ReduceOp forPlainValues(@Nullable Op<?> op) {
        return op == null ? null : op.internal;
    }

    /** What it means for these buffers, which may hold complex numbers. */
    static @Nullable ReduceOp forBuffers(@Nullable Op<?> op, @Nullable Buf<?> mine, @Nullable Buf<?> result) {
        return op == null ? null : op.internal.on(numberKindOf(mine).matching(numberKindOf(result)));
    }

    /** For a reduction to a root, where a buffer that this rank does not use has no say. */
    static @Nullable ReduceOp forRoot(
            @Nullable Op<?> op, @Nullable Buf<?> mine, @Nullable Buf<?> result, CommState comm, int root) {
        if (root == CommState.ROOT) {
            return forBuffers(op, null, result);
        }
        return forBuffers(op, mine, comm.sides == null && root == comm.rank() ? result : null);
    }

    static @Nullable ReduceOp forBlocks(@Nullable Op<?> op, @Nullable Blocks<?> parts, @Nullable Buf<?> result) {
        if (op == null || op == SUM || parts == null) {
            return forPlainValues(op);
        }
        NumberKind numberKind = numberKindOf(result);
        for (int peer = 0; peer < parts.size(); peer++) {
            // Blocks that are cut from one buffer have one type.
            if (peer == 0 || parts.list.source(peer) != parts.list.source(peer - 1)) {
                numberKind = numberKind.matching(numberKindOf(parts.get(peer)));
            }
        }
        return op.internal.on(numberKind);
    }

    private static NumberKind numberKindOf(@Nullable Buf<?> buf) {
        return buf == null ? NumberKind.PLAIN : buf.type().numberKind;
    }
}
