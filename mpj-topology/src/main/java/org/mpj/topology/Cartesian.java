package org.mpj.topology;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.ObjectRequest;
import org.mpj.PersistentRequest;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.Problems;

/**
 * Ranks arranged as a grid, in row-major order ({@code MPI_Cart_create}). A rank's sources and destinations are the same:
 * two for each axis, the lower first, with {@link Comm#PROC_NULL} past an open edge. What a rank sends to its upper
 * neighbour arrives in that one's block for the lower.
 */
public final class Cartesian extends Topology {
    private final Grid grid;
    private final HaloCalls halos;

    private Cartesian(Communicator comm, Grid grid) {
        super(comm, Neighbors.ofGrid(grid.neighbors(comm.rank())));
        this.grid = grid;
        this.halos = new HaloCalls(comm, sources());
    }

    /** Starts to describe a grid of all of a communicator's ranks. */
    public static Builder over(Communicator comm) {
        return new Builder(requireNonNull(comm, "comm"));
    }

    /**
     * Replaces the zeros by dimensions that are as equal as they can be, the largest first, so that all multiply to
     * {@code ranks} ({@code MPI_Dims_create}).
     */
    public static int[] balancedDims(int ranks, int... dims) {
        return Grid.balance(ranks, dims);
    }

    /** The number of ranks along each axis ({@code MPI_Cart_get}). */
    public int[] dims() {
        return grid.dims.clone();
    }

    /** Which axes wrap round ({@code MPI_Cart_get}). */
    public boolean[] periodic() {
        return grid.periodic.clone();
    }

    /** This rank's coordinates. */
    public int[] coords() {
        return coords(comm().rank());
    }

    /** A rank's coordinates ({@code MPI_Cart_coords}). */
    public int[] coords(int rank) {
        if (rank < 0 || rank >= comm().size()) {
            throw new IllegalArgumentException("rank " + rank + " is not in a grid of " + comm().size());
        }
        return grid.coords(rank);
    }

    /**
     * The rank at these coordinates, which wrap round on a periodic axis ({@code MPI_Cart_rank}).
     *
     * @throws IllegalArgumentException if they lie past an open edge
     */
    public int rank(int... coords) {
        checkAxes(coords.length);
        int rank = grid.neighbor(0, coords);
        if (rank == Comm.PROC_NULL) {
            throw new IllegalArgumentException(
                    Arrays.toString(coords) + " lies outside the grid " + Arrays.toString(grid.dims));
        }
        return rank;
    }

    /** This rank's partners when data moves {@code step} ranks along an axis ({@code MPI_Cart_shift}). */
    public Shift shift(int axis, int step) {
        if (axis < 0 || axis >= grid.axes() || step == Integer.MIN_VALUE) {
            throw new IllegalArgumentException(
                    "a grid of " + grid.axes() + " axes has no shift by " + step + " along axis " + axis);
        }
        return new Shift(grid.along(comm().rank(), axis, -step), grid.along(comm().rank(), axis, step));
    }

    /** The rank at this offset from this one, diagonals too; {@link Comm#PROC_NULL} past an open edge. */
    public int neighbor(int... offsets) {
        checkAxes(offsets.length);
        return grid.neighbor(comm().rank(), offsets);
    }

    /**
     * This rank's even share of a global array. Where an axis does not divide, the first ranks along it have one cell more. The shape may
     * have more axes than the grid; the further ones are not split. It is local.
     */
    public Tile tile(int... shape) {
        if (shape.length < grid.axes() || Arrays.stream(shape).anyMatch(size -> size < 0)) {
            throw new IllegalArgumentException("the grid has " + grid.axes()
                    + " axes, and needs a size of 0 or more for each, but got " + Arrays.toString(shape));
        }
        return new Tile(shape.clone(), grid.dims, coords());
    }

    /**
     * Fills a field's ghost cells from the neighbours' fields, edges and corners too. The ghost cells are the outer {@code width} on both
     * sides of each of the grid's axes. Those past an open edge are left alone. The field may have further axes, as for the
     * components of a vector; those have no ghost cells.
     *
     * <p>It is collective, and all ranks give the same width. The first call with a width waits for all ranks, and later ones only for
     * neighbours. But a rank whose tile is just as thin as the halo also waits for those beyond it on that axis, whose tiles may be too thin.
     *
     * @param field a rectangular nested array, or a view with a {@linkplain Buf#shaped shape}
     * @throws IllegalArgumentException on every rank, if the halo is wider than some rank's tile. With tiles that do not come from {@link #tile},
     *     only that rank and its neighbours are sure to throw, unless the call is the first with its width
     */
    public void exchangeHalo(Buf<?> field, int width) {
        halos.exchange(field, width);
    }

    /**
     * Sets up an {@link #exchangeHalo} to be started many times. It waits for all ranks. The request stays with this field's outer array,
     * so a program that swaps two fields makes one for each. While it runs, the program may read the cells that are not ghosts, and write those that
     * lie more than {@code width} from the tile's edge.
     *
     * @throws IllegalArgumentException on every rank, if the halo is wider than some rank's tile
     */
    public PersistentRequest haloInit(Buf<?> field, int width) {
        return halos.init(field, width);
    }

    /** The grid of the ranks that differ from this one only along the kept axes ({@code MPI_Cart_sub}). Collective. It is closed by itself. */
    public Cartesian sub(boolean... keep) {
        refuse(comm(), "sub", Problems.disagreement(Handles.state(comm()), Arrays.toString(keep)));
        checkAxes(keep.length);
        int[] kept = IntStream.range(0, keep.length).filter(axis -> keep[axis]).toArray();
        int[] corner = coords();
        boolean[] periodic = new boolean[kept.length];
        for (int i = 0; i < kept.length; i++) {
            corner[kept[i]] = 0;
            periodic[i] = grid.periodic[kept[i]];
        }
        int[] dims = Arrays.stream(kept).map(axis -> grid.dims[axis]).toArray();
        Communicator part = comm().split(rank(corner), 0);
        part.setName(comm().name() + ".sub" + Arrays.toString(kept));
        return new Cartesian(part, new Grid(dims, periodic));
    }

    @Override
    public Cartesian dup() {
        return new Cartesian(comm().dup(), grid);
    }

    @Override
    public ObjectRequest<Cartesian> idup() {
        return Handles.andThen(comm().idup(), copy -> new Cartesian(copy, grid));
    }

    @Override
    public String toString() {
        return "Cartesian(" + Arrays.toString(coords()) + " in " + Arrays.toString(grid.dims) + ")";
    }

    private void checkAxes(int count) {
        if (count != grid.axes()) {
            throw new IllegalArgumentException(
                    "the grid has " + grid.axes() + " axes, and needs a value for each, but got " + count);
        }
    }

    /** The description of a grid. All ranks give the same. */
    public static final class Builder {
        private final Communicator parent;
        private int[] dims = {0};
        private boolean @Nullable [] periodic;
        private boolean reorder;

        private Builder(Communicator parent) {
            this.parent = parent;
        }

        /** The number of ranks along each axis. Zeros are filled in as by {@link #balancedDims}. The default is one axis. */
        public Builder dims(int... dims) {
            this.dims = dims.clone();
            return this;
        }

        /** Which axes wrap round. By default none does. */
        public Builder periodic(boolean... axes) {
            this.periodic = axes.clone();
            return this;
        }

        /** Lets the ranks be renumbered, so that each host holds a compact block and fewer edges cross hosts. */
        public Builder reorder() {
            this.reorder = true;
            return this;
        }

        /**
         * Makes the grid, on a new communicator. Collective.
         *
         * @throws IllegalArgumentException on every rank, if the dimensions do not multiply to the communicator's size
         */
        public Cartesian create() {
            boolean[] wraps = periodic != null ? periodic : new boolean[dims.length];
            String arguments =
                    Arrays.toString(dims) + ", periodic " + Arrays.toString(wraps) + (reorder ? ", reorder" : "");
            refuse(parent, "Cartesian.create", Problems.disagreement(Handles.state(parent), arguments));
            if (wraps.length != dims.length) {
                throw new IllegalArgumentException(
                        "periodic has " + wraps.length + " values for " + dims.length + " axes");
            }
            Grid grid = new Grid(balancedDims(parent.size(), dims), wraps);
            Communicator comm =
                    reorder ? RankReordering.reorder(parent, hosts -> GridPartitioner.cut(grid, hosts)) : parent.dup();
            comm.setName(parent.name() + ".grid");
            return new Cartesian(comm, grid);
        }
    }
}
