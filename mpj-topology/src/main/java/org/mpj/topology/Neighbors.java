package org.mpj.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.mpj.Comm;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Planner;
import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * One rank's edges, and the one algorithm of the neighbour collectives: all receives, and then all sends, in one round.
 * Messages between two ranks pair up in order, so the k-th edge to a peer meets the k-th edge from it.
 */
final class Neighbors implements Planner {
    final int[] sources;
    final int[] destinations;

    private final IntUnaryOperator sendOrder;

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

    @Override
    public void plan(Call call, Steps steps) {
        List<Span> in = cut(steps.output(), call.received());
        List<Span> out = cut(steps.input(), call.sent());
        for (int edge = 0; edge < sources.length; edge++) {
            if (sources[edge] != Comm.PROC_NULL) {
                steps.receive(sources[edge], in.get(edge));
            }
        }
        for (int i = 0; i < destinations.length; i++) {
            int edge = sendOrder.applyAsInt(i);
            if (destinations[edge] != Comm.PROC_NULL) {
                steps.send(destinations[edge], out.get(edge));
            }
        }
    }

    private static List<Span> cut(Span whole, long[] sizes) {
        List<Span> blocks = new ArrayList<>();
        long start = 0;
        for (long size : sizes) {
            blocks.add(whole.slice(start, size));
            start += size;
        }
        return blocks;
    }
}
