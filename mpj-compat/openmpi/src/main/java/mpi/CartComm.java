package mpi;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.topology.Cartesian;
import org.mpj.topology.Shift;

/** A communicator whose ranks form a grid. */
public final class CartComm extends Intracomm {
    CartComm(@Nullable Object target) {
        super(target);
    }

    @Override
    Comm like(Object target) {
        return new CartComm(target);
    }

    @Override
    public CartComm clone() {
        return (CartComm) super.clone();
    }

    @Override
    public CartComm dup() throws MPIException {
        return (CartComm) super.dup();
    }

    @Override
    public CartComm iDup() throws MPIException {
        return (CartComm) super.iDup();
    }

    @Override
    public CartComm dupWithInfo(Info hints) throws MPIException {
        return (CartComm) super.dupWithInfo(hints);
    }

    private Cartesian grid() throws MPIException {
        return (Cartesian) target();
    }

    static int cells(int[] dims, Comm caller) throws MPIException {
        return caller.call(() -> {
            MPIException.require(
                    IntStream.of(dims).allMatch(length -> length > 0),
                    MPI.ERR_DIMS,
                    "every dimension must be 1 or more");
            return IntStream.of(dims).reduce(1, Math::multiplyExact);
        });
    }

    /** Replaces the zeros. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        System.arraycopy(
                Errhandler.ofTheWorld().call(MPI.ERR_DIMS, () -> Cartesian.balancedDims(nnodes, dims)),
                0,
                dims,
                0,
                dims.length);
    }

    public CartParms getTopo() throws MPIException {
        return call(() -> new CartParms(grid().dims(), grid().periodic(), grid().coords()));
    }

    public int getRank(int[] coords) throws MPIException {
        return call(() -> grid().rank(Arrays.copyOf(coords, Math.min(coords.length, grid().dims().length))));
    }

    public int[] getCoords(int rank) throws MPIException {
        return call(() -> grid().coords(rank));
    }

    public ShiftParms shift(int direction, int disp) throws MPIException {
        Shift shift = call(() -> grid().shift(direction, disp));
        return new ShiftParms(shift.source(), shift.dest());
    }

    public CartComm sub(boolean[] remainDims) throws MPIException {
        return child(new CartComm(
                collective("sub", () -> grid().sub(Arrays.copyOf(remainDims, grid().dims().length)))));
    }

    /** A rank that this one could have in such a grid. */
    public int map(int[] dims, boolean[] periods) throws MPIException {
        return getRank() < cells(dims, this) ? getRank() : MPI.UNDEFINED;
    }
}
