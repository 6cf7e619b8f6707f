package mpi;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;

/** The calls of a {@link Win} that move data. Each starts the library's nonblocking form, which the end of the epoch completes. */
abstract class WinTransfers extends WinBase {
    /** Where data lies at its target. */
    private record Target(int rank, long offsetBytes, Datatype type, long sizeBytes) {
        /** For a call that moves so many bytes. One that moves none reaches no memory, so its displacement may be any. */
        long offsetFor(long bytes) {
            return bytes == 0 ? 0 : offsetBytes;
        }

        @SuppressWarnings("unchecked")
        org.mpj.Datatype<Object> layoutFor(long bytes) throws MPIException {
            return (org.mpj.Datatype<Object>) (endsWithinItem(bytes, type) ? type.prefix(bytes) : type).layout();
        }
    }

    WinTransfers(Comm comm, long sizeBytes, long unitBytes, Opener opener) throws MPIException {
        super(comm, sizeBytes, unitBytes, opener);
    }

    private Target target(int rank, int disp, int count, Datatype type) throws MPIException {
        long itemBytes = Memory.layout(type).sizeBytes();
        MPIException.require(count >= 0, MPI.ERR_COUNT, "the target's count is negative");
        MPIException.require(disp >= 0, MPI.ERR_DISP, "the displacement is negative");
        long unitBytes = 0;
        if (rank != MPI.PROC_NULL) {
            epochs.requireAccessTo(checked(rank));
            unitBytes = unitsBytes[rank];
        }
        return new Target(rank, Math.multiplyExact(disp, unitBytes), type, Math.multiplyExact(count, itemBytes));
    }

    private static boolean endsWithinItem(long bytes, Datatype type) {
        return bytes > 0 && bytes % type.layout().sizeBytes() != 0;
    }

    private static void requireRoom(long dataBytes, long roomBytes) throws MPIException {
        if (dataBytes > roomBytes) {
            throw new MPIException(
                    MPI.ERR_TRUNCATE, "the data has " + dataBytes + " bytes, but there is room for " + roomBytes);
        }
    }

    /** A buffer that is too short must not be reported as a call beyond the window. */
    private static Buf<Object> view(@Nullable Buffer buffer, long count, Datatype type) throws MPIException {
        try {
            return Memory.view(buffer, count, type);
        } catch (IndexOutOfBoundsException e) {
            throw new MPIException(MPI.ERR_BUFFER, e);
        }
    }

    /** What goes to a target. As in a receive, the target may name more room than it needs. */
    private static Buf<Object> data(@Nullable Buffer buffer, int count, Datatype type, Target to) throws MPIException {
        Buf<Object> data = view(buffer, count, type);
        requireRoom(data.sizeBytes(), to.sizeBytes);
        return data;
    }

    /** The part of a buffer that so many bytes from a target fill. */
    private static Buf<Object> room(Buffer buffer, int count, Datatype type, long bytes) throws MPIException {
        long itemBytes = Memory.layout(type).sizeBytes();
        MPIException.require(count >= 0, MPI.ERR_COUNT, "the count is negative");
        requireRoom(bytes, count * itemBytes);
        return endsWithinItem(bytes, type)
                ? view(buffer, 1, type.prefix(bytes))
                : view(buffer, bytes == 0 ? 0 : bytes / itemBytes, type);
    }

    /** A call of the library's, given where the data lies at its target. */
    private interface Transfer<T> {
        T start(long offsetBytes, org.mpj.Datatype<Object> layout);
    }

    /** Moves as many bytes as {@code local} has. An argument that the library refuses is an error of the given class. */
    private static <T> T transfer(int errorClass, Buf<?> local, Target target, Transfer<T> transfer)
            throws MPIException {
        try {
            return transfer.start(target.offsetFor(local.sizeBytes()), target.layoutFor(local.sizeBytes()));
        } catch (IllegalArgumentException e) {
            throw new MPIException(errorClass, e);
        }
    }

    private Request request(org.mpj.Request started) {
        return new Request(new Request.Run(started, errhandler));
    }

    public void put(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        rPut(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
    }

    public Request rPut(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return request(call(() -> {
            Target to = target(targetRank, targetDisp, targetCount, targetType);
            Buf<Object> data = data(origin, orgCount, orgType, to);
            return transfer(MPI.ERR_TYPE, data, to, (offset, layout) -> window.iput(data, to.rank, offset, layout));
        }));
    }

    public void get(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        rGet(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
    }

    public Request rGet(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return request(call(() -> {
            Target from = target(targetRank, targetDisp, targetCount, targetType);
            Buf<Object> into = room(origin, orgCount, orgType, from.sizeBytes);
            return transfer(MPI.ERR_TYPE, into, from, (offset, layout) -> window.iget(into, from.rank, offset, layout));
        }));
    }

    public void accumulate(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        rAccumulate(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op);
    }

    public Request rAccumulate(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return request(call(() -> {
            MPIException.require(op != MPI.NO_OP, MPI.ERR_OP, "NO_OP is for the calls that also fetch");
            org.mpj.Op<Object> how = op.inWindow(targetType);
            Target to = target(targetRank, targetDisp, targetCount, targetType);
            Buf<Object> data = data(origin, orgCount, orgType, to);
            return transfer(
                    MPI.ERR_OP, data, to, (offset, layout) -> window.iaccumulate(data, to.rank, offset, how, layout));
        }));
    }

    public void getAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            Buffer result,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        rGetAccumulate(
                origin,
                orgCount,
                orgType,
                result,
                resultCount,
                resultType,
                targetRank,
                targetDisp,
                targetCount,
                targetType,
                op);
    }

    /** With {@link MPI#NO_OP}, the first three arguments are ignored. */
    public Request rGetAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            Buffer result,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return request(call(() -> {
            org.mpj.Op<Object> how = op.inWindow(targetType);
            Target at = target(targetRank, targetDisp, targetCount, targetType);
            Buf<Object> old = room(result, resultCount, resultType, at.sizeBytes);
            Buf<Object> data = op == MPI.NO_OP ? old : data(origin, orgCount, orgType, at);
            if (data.sizeBytes() == old.sizeBytes()) {
                return startGetAccumulate(data, old, at, how);
            }
            // The library fetches only the values that it combines. So this reads all, and then fetches those again.
            Buf<Object> oldOfCombined = room(result, resultCount, resultType, data.sizeBytes());
            startGetAccumulate(old, old, at, org.mpj.Op.NO_OP).await();
            return startGetAccumulate(data, oldOfCombined, at, how);
        }));
    }

    private org.mpj.Request startGetAccumulate(Buf<Object> data, Buf<Object> old, Target at, org.mpj.Op<Object> op)
            throws MPIException {
        return transfer(
                MPI.ERR_OP,
                old,
                at,
                (offset, layout) -> window.igetAndAccumulate(data, old, at.rank, offset, op, layout));
    }

    public void fetchAndOp(@Nullable Buffer origin, Buffer result, Datatype type, int targetRank, int targetDisp, Op op)
            throws MPIException {
        rGetAccumulate(origin, 1, type, result, 1, type, targetRank, targetDisp, 1, type, op);
    }

    /** It is complete when it returns. */
    public void compareAndSwap(
            Buffer origin, Buffer compare, Buffer result, Datatype type, int targetRank, int targetDisp)
            throws MPIException {
        run(() -> {
            Target at = target(targetRank, targetDisp, 1, type);
            MPIException.require(type.layout() == type.element, MPI.ERR_TYPE, "compareAndSwap needs a basic datatype");
            Buf<Object> value = view(origin, 1, type);
            Buf<Object> expected = view(compare, 1, type);
            Buf<Object> old = view(result, 1, type);
            transfer(MPI.ERR_TYPE, old, at, (offset, layout) -> {
                window.compareAndExchange(expected, value, old, at.rank, offset);
                return old;
            });
        });
    }
}
