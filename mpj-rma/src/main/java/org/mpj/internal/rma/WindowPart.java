package org.mpj.internal.rma;

import java.nio.ByteBuffer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Scratch;
import org.mpj.internal.datatype.Staging;
import org.mpj.internal.datatype.Storage;
import org.mpj.internal.datatype.UserData;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.reduce.Combiner;
import org.mpj.internal.reduce.Operator;
import org.mpj.internal.reduce.ReduceOp;
import org.mpj.internal.reduce.Reduction;

/** One rank's memory in a window, as seen by its owner or by another rank of its host. Safe from any thread. */
final class WindowPart {
    /** The bytes of a part. */
    interface Memory {
        /** Throws {@link IndexOutOfBoundsException} if there is no memory there. */
        UserData view(long address, Layout layout);

        /**
         * Throws {@link IndexOutOfBoundsException} unless there is memory from {@code low} up to {@code high}. Only a dynamic
         * window checks here; in any other, the origin has checked the bounds.
         */
        default void require(long low, long high) {}

        static Memory of(Storage storage, long origin) {
            return (address, layout) -> Data.of(storage, origin + address, layout, 0, 1);
        }
    }

    final AtomicityLock atomicity;
    final LockQueue lockQueue;

    private final Memory memory;

    // Guarded by the atomicity lock.
    private final Staging staging = new Staging();
    private @Nullable Combiner combiner;

    /** The header has {@link #headerBytes}, and starts as zeros. For the rest, see {@link AtomicityLock}. */
    WindowPart(Memory memory, ByteBuffer header, int processes, int own, IntPredicate isAlive) {
        int queueAt = AtomicityLock.bytes(processes);
        this.memory = memory;
        this.atomicity = new AtomicityLock(header, processes, own, isAlive);
        this.lockQueue = new LockQueue(header.slice(queueAt, header.capacity() - queueAt), atomicity);
    }

    /** A part that only this process reaches. */
    static WindowPart unshared(Memory memory, int ranks) {
        return new WindowPart(memory, ByteBuffer.allocateDirect(headerBytes(1, ranks)), 1, 0, process -> true);
    }

    static int headerBytes(int processes, int ranks) {
        return AtomicityLock.bytes(processes) + LockQueue.bytes(ranks);
    }

    void requireMemory(long low, long high) {
        memory.require(low, high);
    }

    UserData view(long address, Layout layout) {
        return memory.view(address, layout);
    }

    /** The access's own memory may lie in this part too. */
    void apply(MemoryAccess access) {
        UserData target = view(access.address(), access.layout());
        long bytes = access.bytes();
        Data operand = access.operand().mayOverlap(target) ? MemoryAccess.copyOf(access.operand()) : access.operand();
        Data result = access.result().mayOverlap(target) ? new Scratch(bytes) : access.result();
        if (access.opcode().operandBytes(access.operator(), bytes) > 0) {
            target.writable();
        }
        switch (access.opcode()) {
            case PUT -> operand.copyTo(0, target, 0, bytes);
            case GET -> target.copyTo(0, result, 0, bytes);
            case COMPARE_AND_EXCHANGE -> compareAndExchange(operand, target, result);
            default -> accumulate(access, operand, target, result);
        }
        if (result != access.result()) {
            result.copyTo(0, access.result(), 0, bytes);
        }
    }

    private void accumulate(MemoryAccess access, Data operand, UserData target, Data old) {
        Operator operator = access.operator();
        Reduction reduction = operator.combines() ? ReduceOp.of(operator).bind(target, 0, access.bytes()) : null;
        for (long at = 0, piece; at < access.bytes(); at += piece) {
            piece = access.pieceBytes(at, MemoryAccess.ATOMIC_PIECE_BYTES);
            atomicity.lock();
            try {
                if (access.opcode().hasResult()) {
                    target.copyTo(at, old, at, piece, staging);
                }
                if (reduction != null) {
                    combine(reduction, operand, target, at, piece);
                } else if (operator == Operator.REPLACE) {
                    operand.copyTo(at, target, at, piece, staging);
                }
            } finally {
                atomicity.unlock();
            }
        }
    }

    private void combine(Reduction reduction, Data operand, Data target, long at, long bytes) {
        if (combiner == null || !combiner.serves(reduction, bytes)) {
            combiner = new Combiner(reduction, bytes);
        }
        operand.copyTo(at, combiner.prepare(reduction, target, at, target, at, bytes, true), 0, bytes, staging);
    }

    private void compareAndExchange(Data operand, Data target, Data old) {
        int size = (int) target.bytes();
        WireBuffer values = WireBuffer.allocate(3 * size);
        operand.pack(0, values, 0, 2 * size);
        atomicity.lock();
        try {
            target.pack(0, values, 2 * size, size);
            if (values.bytes.slice(0, size).equals(values.bytes.slice(2 * size, size))) {
                target.unpack(0, values, size, size);
            }
        } finally {
            atomicity.unlock();
        }
        old.unpack(0, values, 2 * size, size);
    }
}
