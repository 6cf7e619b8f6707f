package org.mpj.collectives;

import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * Fits any number of ranks to a hypercube. The first ranks pair up with their neighbours until the pairs and the
 * remaining ranks make a power of two; each of those is a <em>corner</em>. One rank of a pair works for both, and the
 * other is idle.
 *
 * <pre>
 * ranks      0 1   2 3   4   5
 * corners     0     1    2   3
 * </pre>
 */
final class Hypercube {
    private final Steps steps;
    private final int corners;
    private final int pairs;
    private final int requiredRank;

    /** @param requiredRank a rank that must not be idle */
    Hypercube(Steps steps, int requiredRank) {
        this.steps = steps;
        this.corners = Integer.highestOneBit(steps.size());
        this.pairs = steps.size() - corners;
        this.requiredRank = requiredRank;
    }

    int corners() {
        return corners;
    }

    int cornerOf(int rank) {
        return rank < 2 * pairs ? rank / 2 : rank - pairs;
    }

    /** The first of the one or two ranks at a corner. */
    int firstAt(int corner) {
        return corner + Math.min(corner, pairs);
    }

    private int workerAt(int corner) {
        return corner == cornerOf(requiredRank) ? requiredRank : firstAt(corner);
    }

    boolean isPaired() {
        return steps.rank() < 2 * pairs;
    }

    int partner() {
        return steps.rank() ^ 1;
    }

    boolean isIdle() {
        return workerAt(cornerOf(steps.rank())) != steps.rank();
    }

    /** The working ranks, numbered by corner. */
    Steps inOrder() {
        return steps.among(corners, cornerOf(steps.rank()), this::workerAt);
    }

    /** The working ranks, numbered by the {@link #bitReverse} of their corner. */
    Steps bitReversed() {
        return steps.among(corners, bitReverse(cornerOf(steps.rank())), number -> workerAt(bitReverse(number)));
    }

    /** A corner's number with its bits in reverse order. */
    int bitReverse(int corner) {
        return (int) (Integer.toUnsignedLong(Integer.reverse(corner)) >>> Integer.numberOfLeadingZeros(corners - 1));
    }

    /** Reduces each pair's vectors at its worker. Returns where a working rank's vector then is. */
    Span foldIn(Span input, Span work) {
        if (!isPaired()) {
            return input;
        }
        if (isIdle()) {
            steps.send(partner(), input);
        } else {
            steps.receiveInRankOrder(partner(), input, work);
        }
        steps.await();
        return work;
    }

    /** Passes a result from each pair's worker to the rank that was idle. */
    void foldOut(Span result) {
        if (isIdle()) {
            steps.receive(partner(), result);
        } else if (isPaired()) {
            steps.send(partner(), result);
        }
        steps.await();
    }
}
