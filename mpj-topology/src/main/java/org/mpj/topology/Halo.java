package org.mpj.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.mpj.Comm;
import org.mpj.internal.coll.CollectiveCall;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Concatenation;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Shape;
import org.mpj.internal.datatype.UserData;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Size;
import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * The faces of a field, and the steps that exchange them. There is one round of two messages for each axis, the last axis first. A face
 * includes the ghost cells that earlier rounds have filled, so edges and corners arrive with no message of their own.
 *
 * <pre>
 * round 1   . . . . . .     round 2   g g g g g g      s: a face that is sent
 *           g s . . s g               s s s s s s      g: ghost cells that are received
 *           g s . . s g               . . . . . .
 *           g s . . s g               s s s s s s
 *           . . . . . .               g g g g g g
 * </pre>
 */
final class Halo extends Concatenation {
    // The blocks of each axis.
    private static final int LOWER_FACE = 0;
    private static final int UPPER_FACE = 1;
    private static final int LOWER_GHOSTS = 2;
    private static final int UPPER_GHOSTS = 3;
    private static final int BLOCKS_PER_AXIS = 4;

    private static final long DIGEST_FACTOR = 0x9E3779B97F4A7C15L;

    /** Where each block starts, and then where the last ends. */
    final long[] starts;

    /** After a 0, a digest for each axis of the width and of its faces' shape. Neighbours along that axis must have the same. */
    final long[] digests;

    private final Data[] blocks;

    /** The same cells as one piece of data, which is checked as a whole. */
    private final UserData all;

    private final Shape field;
    private final int width;

    /**
     * @param neighbors two for each axis, the lower first
     * @throws IllegalArgumentException if the field cannot have such a halo
     */
    Halo(Shape field, int width, int[] neighbors) {
        this.field = field;
        this.width = width;
        int axes = neighbors.length / 2;
        check(neighbors);
        List<Shape> parts = new ArrayList<>();
        this.digests = new long[axes + 1];
        for (int axis = 0; axis < axes; axis++) {
            long cells = cells(axis);
            // With no ghost cells a nested array may have no rows, and then cannot tell their length.
            for (int other = 0; width > 0 && other < field.axes(); other++) {
                long size = other == axis ? width : field.size(other);
                digests[axis + 1] = (digests[axis + 1] * DIGEST_FACTOR + size) & Long.MAX_VALUE;
            }
            boolean hasLower = neighbors[2 * axis] != Comm.PROC_NULL;
            boolean hasUpper = neighbors[2 * axis + 1] != Comm.PROC_NULL;
            boolean hasAny = hasLower || hasUpper;
            parts.add(slab(neighbors, axis, width, hasAny));
            parts.add(slab(neighbors, axis, cells, hasAny && cells > width)); // else the lower face serves both ways
            parts.add(slab(neighbors, axis, 0, hasLower));
            parts.add(slab(neighbors, axis, width + cells, hasUpper));
        }
        this.blocks = parts.stream().map(Shape::data).toArray(Data[]::new);
        this.starts =
                BlockList.startsOf(Stream.of(blocks).mapToLong(Data::bytes).toArray());
        this.all = field.data(parts);
    }

    private void check(int[] neighbors) {
        int axes = neighbors.length / 2;
        if (width < 0) {
            throw new IllegalArgumentException("the halo's width is " + width);
        } else if (field.axes() == 0) {
            throw new IllegalArgumentException("the field " + Shape.NO_SHAPE);
        } else if (field.axes() < axes) {
            throw new IllegalArgumentException("the grid has " + axes + " axes, but the field has the shape " + field
                    + "; shaped() gives it another");
        }
        for (int axis = 0; axis < axes; axis++) {
            boolean sends = neighbors[2 * axis] != Comm.PROC_NULL || neighbors[2 * axis + 1] != Comm.PROC_NULL;
            if (cells(axis) < (sends ? width : 0)) {
                throw new IllegalArgumentException(
                        "a halo of width " + width + " is wider than the tile on axis " + axis + ": the field's shape "
                                + field + " leaves " + Math.max(0, cells(axis)) + " between the ghost cells");
            }
        }
    }

    /** Without the ghost cells. */
    private long cells(int axis) {
        return field.size(axis) - 2L * width;
    }

    /** The cells from an index on along an axis, as many as the halo is wide; or none, if they are not needed. */
    private Shape slab(int[] neighbors, int along, long from, boolean needed) {
        long[] start = new long[field.axes()];
        long[] size = new long[field.axes()];
        for (int axis = 0; axis < size.length; axis++) {
            size[axis] = field.size(axis);
            if (axis == along) {
                start[axis] = needed ? from : 0;
                size[axis] = needed ? width : 0;
            } else if (axis < neighbors.length / 2) {
                boolean filled = axis > along;
                start[axis] = filled && neighbors[2 * axis] != Comm.PROC_NULL ? 0 : width;
                size[axis] -= start[axis] + (filled && neighbors[2 * axis + 1] != Comm.PROC_NULL ? 0 : width);
            }
        }
        return field.box(start, size);
    }

    @Override
    protected int parts() {
        return blocks.length;
    }

    @Override
    protected Data source(int block) {
        return blocks[block];
    }

    @Override
    protected long offset(int block) {
        return 0;
    }

    @Override
    protected long start(int block) {
        return starts[block];
    }

    @Override
    public Data writable() {
        all.checkMemoryIsWritable();
        return this;
    }

    @Override
    public boolean isNested() {
        return all.isNested();
    }

    boolean serves(Shape other, int otherWidth) {
        return width == otherWidth && field.isSameAs(other);
    }

    /** Sets the call of a rank that only tells its neighbours that it has failed. */
    static void setWithoutBlocks(CollectiveCall call, int[] neighbors) {
        long[] zeros = new long[neighbors.length / 2 * BLOCKS_PER_AXIS + 1];
        call.set(Collective.HALO, 0, ArrayData.EMPTY, ArrayData.EMPTY).inBlocks(zeros, zeros);
    }

    /**
     * Plans the exchange. A rank whose tile is exactly as thin as the halo receives from its upper neighbour before it sends.
     * Tiles only get smaller along an axis, so that neighbour's may be too thin, and its failure then passes down the axis to
     * every rank.
     */
    static void plan(Steps unchecked, int[] neighbors) {
        for (int axis = neighbors.length / 2 - 1; axis >= 0; axis--) {
            Steps steps = unchecked.checking(List.of(Size.sentStart(axis + 1)));
            int lower = neighbors[2 * axis];
            int upper = neighbors[2 * axis + 1];
            boolean thin = steps.isAtMost(block(steps, axis, UPPER_FACE).bytes(), 0);
            Span down = block(steps, axis, LOWER_FACE);
            Span up = thin ? down : block(steps, axis, UPPER_FACE);
            if (upper == steps.rank()) {
                steps.copy(down, block(steps, axis, UPPER_GHOSTS));
                steps.copy(up, block(steps, axis, LOWER_GHOSTS));
                continue;
            }
            if (upper != Comm.PROC_NULL) {
                steps.receive(upper, block(steps, axis, UPPER_GHOSTS));
            }
            if (thin && upper > steps.rank()) {
                steps.await();
            }
            if (lower != Comm.PROC_NULL) {
                steps.receive(lower, block(steps, axis, LOWER_GHOSTS));
                steps.send(lower, down);
            }
            if (upper != Comm.PROC_NULL) {
                steps.send(upper, up);
            }
            steps.await();
        }
    }

    private static Span block(Steps steps, int axis, int kind) {
        return NeighborExchange.block(steps.output(), Size::receivedStart, axis * BLOCKS_PER_AXIS + kind);
    }
}
