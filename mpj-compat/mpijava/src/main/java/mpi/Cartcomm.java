package mpi;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.mpj.compat.mpijava.RanksAndTags;
import org.mpj.topology.Cartesian;

/** A communicator whose ranks form a grid. */
public class Cartcomm extends Intracomm {
    private final Cartesian grid;

    Cartcomm(Cartesian grid) {
        super(grid.comm());
        this.grid = grid;
    }

    static int cells(int[] dims) {
        return MPI.call(() -> IntStream.of(dims).reduce(1, Math::multiplyExact));
    }

    /** Replaces the zeros. */
    public static void Dims_create(int nnodes, int[] dims) {
        System.arraycopy(MPI.call(() -> Cartesian.balancedDims(nnodes, dims)), 0, dims, 0, dims.length);
    }

    @Override
    public Object clone() {
        return new Cartcomm(MPI.call(grid::dup));
    }

    @Override
    public int Topo_test() {
        return MPI.CART;
    }

    public CartParms Get() {
        CartParms parms = new CartParms();
        parms.dims = grid.dims();
        parms.periods = grid.periodic();
        parms.coords = grid.coords();
        return parms;
    }

    public int Rank(int[] coords) {
        return MPI.call(() -> grid.rank(Arrays.copyOf(coords, Math.min(coords.length, grid.dims().length))));
    }

    public int[] Coords(int rank) {
        return MPI.call(() -> grid.coords(rank));
    }

    public ShiftParms Shift(int direction, int disp) {
        org.mpj.topology.Shift shift = MPI.call(() -> grid.shift(direction, disp));
        ShiftParms parms = new ShiftParms();
        parms.rank_source = RanksAndTags.theirRank(shift.source());
        parms.rank_dest = RanksAndTags.theirRank(shift.dest());
        return parms;
    }

    public Cartcomm Sub(boolean[] remainDims) {
        return new Cartcomm(collective("Sub", () -> grid.sub(Arrays.copyOf(remainDims, grid.dims().length))));
    }

    /** The rank that {@link #Create_cart} would give this one. */
    public int Map(int[] dims, boolean[] periods) {
        return Rank() < cells(dims) ? Rank() : MPI.UNDEFINED;
    }
}
