package org.mpj.internal.rma;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.RequestState;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.profile.Profiler;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.reduce.Operator;

/** One rank's end of a window. It sends each call to the memory or the messages that serve it. Safe from any thread. */
public final class WindowState<A> {
    /** As a target: every rank. */
    public static final int ALL = -1;

    static final String FLUSH = "flush";

    public final CommState comm;
    public final Fences fences;
    public final PscwEpochs pscw;

    final WindowLifecycle lifecycle;
    final Locks locks;

    private final ElementType element;
    private final long[] counts;
    private final WindowMemory memory;
    private final AccessArguments arguments;
    private final PendingAccesses pending;
    private final MappedParts mapped;

    /** Null in a dynamic window. */
    private final @Nullable Buf<A> local;

    /** Null except in a dynamic window. */
    private final @Nullable AttachedMemory attached;

    /** Null except in strict mode. */
    private final @Nullable PutLog putLog;

    /** Called under the progress lock. */
    WindowState(
            Communicator own,
            Windows windows,
            ElementType element,
            long[] counts,
            WindowMemory memory,
            @Nullable Buf<A> local,
            @Nullable AttachedMemory attached) {
        this.comm = Handles.state(own);
        this.element = element;
        this.counts = counts;
        this.memory = memory;
        this.local = local;
        this.attached = attached;
        this.arguments = new AccessArguments(comm, element, counts);
        this.pending = new PendingAccesses(comm, windows);
        this.lifecycle = new WindowLifecycle(this, own, windows, memory);
        this.locks = new Locks(this, windows, memory, pending);
        this.pscw = new PscwEpochs(this, own);
        this.putLog = comm.config.strict() ? new PutLog(own, windows.calls(), element.extent()) : null;
        this.fences = new Fences(this, putLog);
        this.mapped = new MappedParts(element.basic(), counts.length, comm.nameSupplier);
        for (int rank = 0; rank < counts.length; rank++) {
            watchIfShared(rank);
        }
    }

    /** No call on shared memory would notice its owner's death, so this rank needs a link to it. */
    private void watchIfShared(int rank) {
        AllocatedMemory allocation = memory.allocation(rank);
        if (allocation != null && counts[rank] > 0) {
            boolean alive = Windows.watch(comm.owner.messenger, comm.context.peer(rank)) == null;
            if (alive && putLog == null) {
                mapped.set(rank, new MappedPart(counts[rank], allocation, requireNonNull(memory.part(rank)).atomicity));
            }
        }
    }

    /** As in {@code put(target 1)}. */
    static String label(String call, int target) {
        return call + "(target " + CommState.show(target) + ")";
    }

    public long count(int rank) {
        comm.checkRank("count", "rank", rank);
        return counts[rank];
    }

    public Buf<A> local() {
        checkOpen("local");
        if (local == null) {
            throw new IllegalStateException(
                    comm.message("local", "a dynamic window has only the buffers that were attached"));
        }
        return local;
    }

    /** Null unless the window was allocated and this rank reaches that rank's part. */
    public @Nullable AllocatedMemory allocation(String call, int rank) {
        checkOpen(call);
        comm.checkRank(call, "rank", rank);
        return memory.allocation(rank);
    }

    public AttachedMemory attached(String call) {
        checkOpen(call);
        if (attached == null) {
            throw new IllegalStateException(comm.message(call, "the window is not dynamic"));
        }
        return attached;
    }

    // The calls. Each goes straight to a mapped part if it can, and else to perform. A request makes it nonblocking.

    public void put(
            String call,
            Buf<?> data,
            int rank,
            long offset,
            @Nullable Datatype<?> layout,
            @Nullable RequestState request) {
        if (layout != null || !mapped.tryCopy(data, rank, offset, true)) {
            perform(call, rank, arguments.check(call, Opcode.PUT, data, null, rank, offset, null, layout), request);
        }
    }

    public void get(
            String call,
            Buf<?> into,
            int rank,
            long offset,
            @Nullable Datatype<?> layout,
            @Nullable RequestState request) {
        if (layout != null || !mapped.tryCopy(into, rank, offset, false)) {
            perform(call, rank, arguments.check(call, Opcode.GET, null, into, rank, offset, null, layout), request);
        }
    }

    /** {@code old} is null unless the old values are wanted. */
    public void accumulate(
            String call,
            Buf<?> data,
            @Nullable Buf<?> old,
            int rank,
            long offset,
            Op<?> op,
            @Nullable Datatype<?> layout,
            @Nullable RequestState request) {
        if (op == Op.SUM && old == null && layout == null && mapped.tryAdd(data, rank, offset)) {
            return;
        }
        Opcode opcode = old == null ? Opcode.ACCUMULATE : Opcode.GET_AND_ACCUMULATE;
        perform(
                call,
                rank,
                arguments.check(call, opcode, data, old, rank, offset, requireNonNull(op, "op"), layout),
                request);
    }

    public void compareAndExchange(Buf<?> expected, Buf<?> value, Buf<?> old, int rank, long offset) {
        String call = "compareAndExchange";
        perform(call, rank, arguments.checkCompareAndExchange(call, expected, value, old, rank, offset), null);
    }

    /** A plain load, which the compiler may move as it does that of an array. */
    public double loadDouble(int rank, long offset) {
        MappedPart part = mapped.forValue(Primitive.DOUBLE, rank, offset);
        return part != null
                ? part.doubles.get(offset)
                : Double.longBitsToDouble(performOnValue("getDouble", Opcode.GET, Primitive.DOUBLE, rank, offset));
    }

    /** The {@link ValueBits} of one element, with acquire semantics. {@code shift} is the type's, as a constant that the compiler can use. */
    public long load(String call, Primitive type, int shift, int rank, long offset) {
        MappedPart part = mapped.forValue(type, rank, offset);
        long bits =
                part != null ? part.load(shift, offset << shift) : performOnValue(call, Opcode.GET, type, rank, offset);
        VarHandle.acquireFence();
        return bits;
    }

    public void store(String call, Primitive type, int shift, long bits, int rank, long offset) {
        MappedPart part = mapped.forValue(type, rank, offset);
        if (part != null) {
            part.store(shift, offset << shift, bits);
        } else {
            performOnValue(call, Opcode.PUT, type, rank, offset, bits);
        }
    }

    public long getAndAdd(long delta, int rank, long offset) {
        Primitive type = integerType("getAndAdd", delta, delta);
        MappedPart part = mapped.forValue(type, rank, offset);
        return part != null
                ? part.getAndAdd(type == Primitive.LONG, offset << type.shift, delta)
                : performOnValue("getAndAdd", Opcode.GET_AND_ACCUMULATE, type, rank, offset, delta);
    }

    public long compareAndExchange(long expected, long value, int rank, long offset) {
        Primitive type = integerType("compareAndExchange", expected, value);
        MappedPart part = mapped.forValue(type, rank, offset);
        return part != null
                ? part.compareAndExchange(type == Primitive.LONG, offset << type.shift, expected, value)
                : performOnValue(
                        "compareAndExchange", Opcode.COMPARE_AND_EXCHANGE, type, rank, offset, expected, value);
    }

    /** The type of an atomic call on integers, which must hold these operands. */
    private Primitive integerType(String call, long one, long other) {
        if (element.basic() != Primitive.INT) {
            return Primitive.LONG;
        } else if (one != (int) one || other != (int) other) {
            throw comm.badArgument(
                    call, "the window holds ints, but " + (one != (int) one ? one : other) + " does not fit in one");
        }
        return Primitive.INT;
    }

    private long performOnValue(String call, Opcode opcode, Primitive type, int rank, long offset, long... operands) {
        if (opcode.hasResult()) { // PROC_NULL has no value to give
            comm.checkRank(call, "target", rank);
        }
        Data result = opcode.hasResult() ? ValueBits.toData(type, 0) : ArrayData.EMPTY;
        perform(
                call,
                rank,
                arguments.checkValue(
                        call, opcode, Operator.SUM, type, rank, offset, ValueBits.toData(type, operands), result),
                null);
        return opcode.hasResult() ? ValueBits.of(type, result) : 0;
    }

    private void perform(String call, int rank, MemoryAccess access, @Nullable RequestState request) {
        checkOpen(call);
        if (rank == Comm.PROC_NULL || access.bytes() == 0) {
            return;
        }
        Profiler.addAccess(access.bytes(), comm.nameSupplier);
        WindowPart part = memory.part(rank);
        if (part != null && putLog == null) {
            apply(call, rank, part, access);
        } else {
            locked(call, () -> performLocked(call, rank, access, request));
        }
    }

    private void performLocked(String call, int rank, MemoryAccess access, @Nullable RequestState request) {
        WindowPart part = memory.part(rank);
        if (part == null && request != null) {
            pending.awaitRoom(rank);
        }
        checkOpen(call);
        if (putLog != null && access.opcode() == Opcode.PUT) {
            putLog.add(rank, access, !CallCounter.isPutOfBuffer(call));
        }
        if (part != null) {
            apply(call, rank, part, access);
            return;
        }
        RemoteAccess remote = pending.start(rank, access, request);
        if (request == null) {
            comm.progress.await(remote, Progress.FOREVER, false);
            Fault fault = remote.fault();
            if (fault != null) {
                throw comm.failure(label(call, rank), fault);
            }
        }
    }

    private void apply(String call, int rank, WindowPart part, MemoryAccess access) {
        Fault gone = comm.context.peer(rank).gone();
        if (gone != null) {
            throw comm.failure(label(call, rank), gone);
        }
        VarHandle.releaseFence();
        try {
            part.apply(access);
        } catch (RuntimeException e) {
            throw comm.failure(label(call, rank), MemoryAccess.faultOf(e));
        }
        VarHandle.fullFence();
    }

    // Synchronisation.

    /** Completes the calls so far to one target, or to {@link #ALL}. */
    public void flush(int target) {
        checkOpen(FLUSH);
        completeCalls(target, putLog != null);
    }

    /** Completes the calls so far, as the first step of a fence, an unlock or a close. A trace shows it only if any was pending. */
    void completeCalls() {
        completeCalls(ALL, false);
    }

    private void completeCalls(int target, boolean evenIfNone) {
        if (evenIfNone || pending.mayHaveAny()) {
            locked(FLUSH, () -> {
                RequestState failed = pending.flush(target);
                if (failed != null) {
                    failed.checkOutcome();
                }
            });
        }
        VarHandle.fullFence();
    }

    public Runnable lock(String call, int rank, boolean exclusive) {
        checkOpen(call);
        comm.checkRank(call, "target", rank);
        return locks.acquire(call, rank, exclusive);
    }

    /** A window over the program's own memory waits for the other ranks, so that none touches that memory after this returns. */
    public void close() {
        lifecycle.close(memory.allocation(comm.rank()) == null);
    }

    /** Lets go of the locks, and completes the calls so far. */
    void endCalls() {
        try {
            completeCalls();
        } finally {
            locked("close", () -> {
                forgetMappedParts();
                locks.withdrawAll();
                pending.flush(ALL);
            });
        }
    }

    void checkOpen(String call) {
        if (lifecycle.isClosed()) {
            throw new IllegalStateException(comm.message(
                    call, comm.owner.exit.hasBegun() ? "this rank has left the job" : "the window has been closed"));
        }
        comm.checkUsable(call);
    }

    /** Runs a call of the program's under the progress lock. It throws if the communicator is closed or revoked. */
    void locked(String call, Runnable body) {
        comm.call(call, () -> {
            comm.checkUsable(call);
            body.run();
            return body;
        });
    }

    // For the engine, under the progress lock.

    WindowPart ownPart() {
        return requireNonNull(memory.part(comm.rank()));
    }

    void forgetMappedParts() {
        mapped.clear();
    }

    void peerGone(Peer peer) {
        for (int rank = 0; rank < counts.length; rank++) {
            if (comm.context.peer(rank) == peer) {
                mapped.set(rank, null);
                locks.peerGone(peer);
            }
        }
    }

    /** For a rank that has ended, or a window that has been revoked. */
    void failCalls(Fault why) {
        locks.failAll(why);
        forgetMappedParts();
    }
}
