package org.mpj.internal.rma;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.datatype.UserData;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.reduce.Operator;
import org.mpj.internal.reduce.ReduceOp;

/** Checks the arguments of the calls on one window, and makes {@link MemoryAccess}es of them. Safe from any thread. */
final class AccessArguments {
    private final CommState comm;
    private final ElementType element;
    private final long[] counts;

    /** The last datatype, and number of items, found to cover no byte twice. Threads that race only repeat the search. */
    private volatile @Nullable Disjoint disjoint;

    private record Disjoint(Datatype<?> type, long items) {}

    AccessArguments(CommState comm, ElementType element, long[] counts) {
        this.comm = comm;
        this.element = element;
        this.counts = counts;
    }

    /** A put, a get or an accumulate. An argument that the call lacks is null. */
    MemoryAccess check(
            String call,
            Opcode opcode,
            @Nullable Buf<?> data,
            @Nullable Buf<?> result,
            int rank,
            long offset,
            @Nullable Op<?> op,
            @Nullable Datatype<?> type) {
        Buf<?> measure = requireNonNull(result != null ? result : data);
        UserData values = Handles.data(measure);
        Layout layout = layoutFor(call, values, type);
        checkBounds(call, rank, offset, layout);

        Operator operator = Operator.NO_OP;
        long itemBytes = 1;
        if (op != null) {
            ReduceOp meant = Handles.op(op, measure.type(), type != null ? type : element.type());
            operator = builtIn(call, meant);
            itemBytes = operator.combines() ? itemBytes(call, meant, values, layout) : atomicUnitBytes(values, type);
        }
        Data operand =
                data == null || (op != null && operator == Operator.NO_OP) ? ArrayData.EMPTY : Handles.data(data);
        if (result != null && operand != ArrayData.EMPTY) {
            requireAlike(call, "the data", operand, "the buffer for the old values", values);
            operand = operand.mayOverlap(values) ? MemoryAccess.copyOf(operand) : operand;
        }
        if (type != null && operand.bytes() > 0) {
            requireDisjoint(call, type, layout);
        }
        return new MemoryAccess(
                opcode,
                operator,
                offset * element.extent(),
                layout,
                itemBytes,
                operand,
                result == null ? ArrayData.EMPTY : values.writable());
    }

    MemoryAccess checkCompareAndExchange(
            String call, Buf<?> expected, Buf<?> value, Buf<?> old, int rank, long offset) {
        UserData result = Handles.data(old);
        Primitive type = result.item().uniformType();
        if (type == null || result.bytes() != type.bytes()) {
            throw comm.badArgument(
                    call,
                    "each buffer must hold one basic value, but that for the old value holds " + result.describe());
        }
        Data operand = ArrayData.allocate(Primitive.BYTE, 2L * type.bytes());
        long at = 0;
        for (Buf<?> given : List.of(expected, value)) {
            requireAlike(
                    call,
                    at == 0 ? "the expected value" : "the new value",
                    Handles.data(given),
                    "the buffer for the old value",
                    result);
            Handles.data(given).copyTo(0, operand, at, type.bytes());
            at += type.bytes();
        }
        Layout layout = layoutFor(call, result, null);
        checkBounds(call, rank, offset, layout);
        return new MemoryAccess(
                Opcode.COMPARE_AND_EXCHANGE,
                Operator.NO_OP,
                offset * element.extent(),
                layout,
                1,
                operand,
                result.writable());
    }

    /** For a call on one element of a basic type. */
    MemoryAccess checkValue(
            String call,
            Opcode opcode,
            Operator operator,
            Primitive type,
            int rank,
            long offset,
            Data operand,
            Data result) {
        if (element.basic() != type) {
            throw mismatch(call, "the window's element is " + element.type());
        }
        checkBounds(call, rank, offset, Layout.of(type));
        return new MemoryAccess(opcode, operator, offset * element.extent(), Layout.of(type), 1, operand, result);
    }

    /** Where the data lies at the target, from the offset on. */
    private Layout layoutFor(String call, UserData data, @Nullable Datatype<?> given) {
        long bytes = data.bytes();
        Primitive uniform = data.item().uniformType();
        if (bytes == 0) {
            return MemoryAccess.NO_LAYOUT;
        } else if (given == null && element.basic() == Primitive.BYTE && uniform != null) {
            return Layout.of(uniform, bytes >> uniform.shift);
        }
        Datatype<?> type = given != null ? given : element.type();
        String what = given != null ? "the layout" : "the window's element";
        if (type.sizeBytes() == 0 || bytes % type.sizeBytes() != 0) {
            throw mismatch(
                    call,
                    "the buffer holds " + data.describe() + ", which is no whole number of " + what + ", " + type);
        }
        Layout layout;
        try {
            layout = Handles.map(type).layout().repeat(bytes / type.sizeBytes(), type.extentBytes());
        } catch (ArithmeticException e) {
            throw new IndexOutOfBoundsException(comm.message(call, what + " reaches further than a long can count"));
        }
        Primitive array = Handles.element(element.type());
        if (array != Primitive.BYTE && (layout.uniformType() != array || !layout.isAlignedTo(array))) {
            throw mismatch(
                    call,
                    "the window holds " + array + "s, but the layout has other types, or offsets that are no whole "
                            + array + "s");
        }
        long signature = layout.signature(0, bytes);
        if (!Signature.fits(data.signature(0, bytes), signature)) {
            throw mismatch(
                    call,
                    "the buffer holds " + data.describe() + ", but " + what + " makes "
                            + Signature.describe(signature, bytes));
        }
        return layout;
    }

    private void checkBounds(String call, int rank, long offset, Layout layout) {
        if (rank == Comm.PROC_NULL) {
            return;
        }
        comm.checkRank(call, "target", rank);
        long count = counts[rank];
        if (offset < 0 || offset > count) {
            throw new IndexOutOfBoundsException(
                    comm.message(call, "the call reaches element " + offset + ", but rank " + rank + " has " + count));
        }
        long address = offset * element.extent();
        if (layout.size() > 0 && (layout.low() < -address || layout.high() > element.span(count) - address)) {
            long first = offset + Math.floorDiv(layout.low(), element.extent());
            long last = offset + Math.floorDiv(layout.high() - 1, element.extent());
            throw new IndexOutOfBoundsException(comm.message(
                    call,
                    "the call reaches "
                            + (first == last ? "element " + first : "the elements from " + first + " to " + last)
                            + ", but rank " + rank + " has " + count));
        }
    }

    private Operator builtIn(String call, ReduceOp op) {
        Operator operator = op.operator();
        if (operator == null) {
            throw comm.badArgument(
                    call,
                    "the operation must be a built-in one, since the target may apply it; for any other, get and put under a lock");
        }
        return operator;
    }

    private long itemBytes(String call, ReduceOp op, UserData data, Layout layout) {
        long signature = layout.signature(0, layout.size());
        if (data.bytes() > 0 && data.signature(0, data.bytes()) != signature) {
            throw mismatch(
                    call,
                    "the buffer holds " + data.describe() + ", but the target "
                            + Signature.describe(signature, layout.size()));
        }
        try {
            return op.bind(data, 0, data.bytes()).item().size();
        } catch (IllegalArgumentException e) {
            throw comm.badArgument(call, String.valueOf(e.getMessage()));
        }
    }

    /**
     * The unit in which an atomic read or replacement is cut into pieces. The memory may hold pairs, such as complex numbers,
     * but these calls have no operation that says so. Two items always hold whole pairs, so the unit is two items of the first
     * type that is short enough: the layout's, the buffer's or the window's.
     */
    private long atomicUnitBytes(UserData data, @Nullable Datatype<?> layout) {
        for (long item : new long[] {
            layout == null ? 0 : layout.sizeBytes(),
            data.item().size(),
            element.type().sizeBytes()
        }) {
            if (item > 0 && item <= MemoryAccess.ATOMIC_PIECE_BYTES / 2) {
                return 2 * item;
            }
        }
        return 1;
    }

    private void requireAlike(String call, String name, Data data, String otherName, Data other) {
        if (data.bytes() != other.bytes() || data.signature(0, data.bytes()) != other.signature(0, other.bytes())) {
            throw mismatch(call, name + " holds " + data.describe() + ", but " + otherName + " " + other.describe());
        }
    }

    private void requireDisjoint(String call, Datatype<?> type, Layout layout) {
        Disjoint known = disjoint;
        long items = layout.size() / type.sizeBytes();
        if (known == null || known.type != type || known.items < items) {
            if (layout.overlapsItself()) {
                throw comm.badArgument(
                        call, "the layout covers an element of the target twice, so the call would lose a value");
            }
            disjoint = new Disjoint(type, items);
        }
    }

    private RuntimeException mismatch(String call, String problem) {
        return comm.failure(call, Fault.of(Fault.Kind.TYPE_MISMATCH, problem));
    }
}
