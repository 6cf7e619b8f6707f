package org.mpj.topology;

import java.util.function.IntUnaryOperator;

/** One rank's edges. Messages between two ranks pair up in order, so the k-th edge to a peer meets the k-th edge from it. */
final class Neighbors {
    final int[] sources;
    final int[] destinations;

    /** The edge to send on first, second and so on. */
    final IntUnaryOperator sendOrder;

    private Neighbors(int[] sources, int[] destinations, IntUnaryOperator sendOrder) {
        this.sources = sources;
        this.destinations = destinations;
        this.sendOrder = sendOrder;
    }

    static Neighbors ofGraph(int[] sources, int[] destinations) {
        return new Neighbors(sources, destinations, IntUnaryOperator.identity());
    }

    /**
     * Two for each axis, the lower first. What goes up arrives from below; so where both are the same rank, as on a ring of
     * one or two, the upper block must be sent first.
     */
    static Neighbors ofGrid(int[] both) {
        return new Neighbors(both, both, edge -> edge ^ 1);
    }
}
