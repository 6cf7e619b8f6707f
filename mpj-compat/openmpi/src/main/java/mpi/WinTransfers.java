package mpi;

import java.nio.Buffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;

/** The calls of a {@link Win} that move data. Each starts the library's nonblocking form, which the end of the epoch completes. */
abstract class WinTransfers extends WinBase {
    /** Where data lies at its target. */
    private record Target(int rank, long offsetBytes, org.mpj.Datatype<Object> layout, long sizeBytes) {}

    WinTransfers(Comm comm, long sizeBytes, long unitBytes, Opener opener) throws MPIException {
        super(comm, sizeBytes, unitBytes, opener);
    }

    @SuppressWarnings("unchecked")
    private Target target(int rank, int disp, int count, Datatype type) throws MPIException {
        org.mpj.Datatype<Object> layout = (org.mpj.Datatype<Object>) Memory.layout(type);
        MPIException.require(count >= 0, MPI.ERR_COUNT, "the target's count is negative");
        MPIException.require(disp >= 0, MPI.ERR_DISP, "the displacement is negative");
        long unitBytes = 0;
        if (rank != MPI.PROC_NULL) {
            epochs.requireAccessTo(checked(rank));
            unitBytes = unitsBytes[rank];
        }
        return new Target(
                rank, Math.multiplyExact(disp, unitBytes), layout, Math.multiplyExact(count, layout.sizeBytes()));
    }

    private static void requireRoom(long dataBytes, long roomBytes) throws MPIException {
        if (dataBytes > roomBytes) {
            throw new MPIException(
                    MPI.ERR_TRUNCATE, "the data has " + dataBytes + " bytes, but there is room for " + roomBytes);
        }
    }

    /** What goes to a target. As in a receive, the target may name more room than it needs. */
    private static Buf<Object> data(@Nullable Buffer buffer, int count, Datatype type, Target to) throws MPIException {
        Buf<Object> data = Memory.view(buffer, count, type);
        requireRoom(data.sizeBytes(), to.sizeBytes);
        return data;
    }

    /** As many items of a buffer as so many bytes from a target fill. */
    private static Buf<Object> room(Buffer buffer, int count, Datatype type, long bytes) throws MPIException {
        long itemBytes = Memory.layout(type).sizeBytes();
        MPIException.require(count >= 0, MPI.ERR_COUNT, "the count is negative");
        requireRoom(bytes, count * itemBytes);
        MPIException.require(
                bytes == 0 || bytes % itemBytes == 0,
                MPI.ERR_TYPE,
                "the target's data ends within an item of the origin's datatype");
        return Memory.view(buffer, bytes == 0 ? 0 : bytes / itemBytes, type);
    }

    /** Makes the library's call. An argument that it refuses is of this class. */
    private static <T> T transfer(int errorClass, Supplier<T> transfer) throws MPIException {
        try {
            return transfer.get();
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
            return transfer(MPI.ERR_TYPE, () -> window.iput(data, to.rank, to.offsetBytes, to.layout));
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
            return transfer(MPI.ERR_TYPE, () -> window.iget(into, from.rank, from.offsetBytes, from.layout));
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
            return transfer(MPI.ERR_OP, () -> window.iaccumulate(data, to.rank, to.offsetBytes, how, to.layout));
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
            return transfer(
                    MPI.ERR_OP, () -> window.igetAndAccumulate(data, old, at.rank, at.offsetBytes, how, at.layout));
        }));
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
            Buf<Object> value = Memory.view(origin, 1, type);
            Buf<Object> expected = Memory.view(compare, 1, type);
            Buf<Object> old = Memory.view(result, 1, type);
            transfer(MPI.ERR_TYPE, () -> {
                window.compareAndExchange(expected, value, old, at.rank, at.offsetBytes);
                return old;
            });
        });
    }
}
