package org.mpj.internal.rma;

import java.nio.ReadOnlyBufferException;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Scratch;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.reduce.Operator;

/**
 * One call on a target's memory, with its arguments checked.
 *
 * @param operator the operation of an accumulate
 * @param address the origin of the layout, in bytes from the start of the target's part; or a lock's entry
 * @param itemBytes the unit in which the access may be cut into pieces; 1 if it may be cut between any two values
 * @param operand what is written or combined; else empty
 * @param result where the values go that are read; else empty
 */
record MemoryAccess(
        Opcode opcode, Operator operator, long address, Layout layout, long itemBytes, Data operand, Data result) {
    /** The most that an accumulate handles at once. It bounds how long a target is locked, and the memory that it needs. */
    static final int ATOMIC_PIECE_BYTES = 64 << 10;

    static final Layout NO_LAYOUT = Layout.of(Primitive.BYTE, 0);

    /** For {@link Opcode#LOCK} and {@link Opcode#UNLOCK}. */
    static MemoryAccess ofLockEntry(Opcode opcode, long entry) {
        return new MemoryAccess(opcode, Operator.NO_OP, entry, NO_LAYOUT, 1, ArrayData.EMPTY, ArrayData.EMPTY);
    }

    long bytes() {
        return layout.size();
    }

    /** The length of the piece that starts here. It cuts no value and no item. */
    long pieceBytes(long at, int mostBytes) {
        if (bytes() - at <= mostBytes) {
            return bytes() - at;
        }
        long end = at + mostBytes;
        long cut = layout.startOfValue(end - end % itemBytes);
        return (cut > at ? cut : layout.startOfValue(end)) - at;
    }

    /** A copy that shares no memory with the original. */
    static Data copyOf(Data data) {
        Data copy = new Scratch(data.bytes());
        data.copyTo(0, copy, 0, data.bytes());
        return copy;
    }

    /** The fault for what memory has thrown while it was accessed. */
    static Fault faultOf(RuntimeException thrown) {
        if (thrown instanceof ReadOnlyBufferException) {
            return Fault.of(Fault.Kind.OTHER, "the window's memory is read-only");
        }
        return thrown instanceof IndexOutOfBoundsException
                ? Fault.of(Fault.Kind.OUT_OF_BOUNDS, String.valueOf(thrown.getMessage()))
                : Fault.causedBy("cannot access the memory", thrown);
    }
}
