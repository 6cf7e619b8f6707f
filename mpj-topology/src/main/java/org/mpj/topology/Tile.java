package org.mpj.topology;

import java.util.Arrays;
import org.mpj.Datatype;

/** One rank's share of a global array, from {@link Cartesian#tile}. Immutable. */
public final class Tile {
    private final int[] shape;
    private final int[] start;
    private final int[] size;

    Tile(int[] shape, int[] dims, int[] coords) {
        this.shape = shape;
        this.start = new int[shape.length];
        this.size = shape.clone();
        for (int axis = 0; axis < dims.length; axis++) {
            int each = shape[axis] / dims[axis];
            int larger = shape[axis] % dims[axis];
            start[axis] = coords[axis] * each + Math.min(coords[axis], larger);
            size[axis] = each + (coords[axis] < larger ? 1 : 0);
        }
    }

    /** The global index of its first cell, on each axis. */
    public int[] start() {
        return start.clone();
    }

    /** Its number of cells on each axis, without ghost cells. That is 0 for some ranks if an axis has more ranks than cells. */
    public int[] size() {
        return size.clone();
    }

    /** The tile within the row-major global array, as a file's view takes it ({@code MPI_Type_create_subarray}). */
    public <A> Datatype<A> layout(Datatype<A> element) {
        return element.subarray(shape, size, start);
    }

    @Override
    public String toString() {
        return "Tile(" + Arrays.toString(size) + " at " + Arrays.toString(start) + " of " + Arrays.toString(shape)
                + ")";
    }
}
